#include "cuda/runtime/retired.h"

#include "cuda/runtime/object.h"

#include <texsurf/stream.h>

void txs_retire(txs_object *object)
{
    txs_retired *retired = &object->context->retired;
    atomic_fetch_add(&retired->objects, 1);
    atomic_fetch_add(&retired->bytes, object->bytes);
    txs_object *newest = atomic_load(&retired->newest);
    do
        object->next_retired = newest;
    while (!atomic_compare_exchange_weak(&retired->newest, &newest, object));
}

static texsurf_status get_guard(texsurf_context *context, CUstream *out, texsurf_error *err)
{
    *out = atomic_load(&context->retired.guard);
    if (*out)
        return TEXSURF_OK;

    txs_scope scope;
    TXS_TRY(txs_enter(context, &scope, err));
    CUresult result = txs_cu.stream_create(out, CU_STREAM_NON_BLOCKING, 0);
    CUstream first = NULL;
    if (result == CUDA_SUCCESS &&
        !atomic_compare_exchange_strong(&context->retired.guard, &first, *out)) {
        txs_cu.stream_destroy(*out);
        *out = first;
    }
    txs_leave(&scope);
    return txs_driver_status(result, "create a stream", err);
}

texsurf_status txs_guard_use_elsewhere(texsurf_context *owner, texsurf_context *user,
                                       struct CUstream_st *stream, texsurf_error *err)
{
    if (owner->handle == user->handle)
        return TEXSURF_OK;

    /* A captured stream runs nothing, and a graph's owner keeps its objects alive. */
    bool capturing;
    if (txs_is_capturing(stream, &capturing, NULL) == TEXSURF_OK && capturing)
        return TEXSURF_OK;

    CUstream guard;
    if (get_guard(owner, &guard, NULL) == TEXSURF_OK &&
        texsurf_stream_wait(owner, guard, user, stream, NULL) == TEXSURF_OK)
        return TEXSURF_OK;
    /* The work cannot be taken back, so it must not outlast the call. */
    return txs_driver_status(txs_cu.stream_synchronize(stream), "wait for the stream", err);
}

/* Append what has been retired to the ordered list, where children come before their parents. */
static void take_newest(txs_retired *retired)
{
    txs_object **end = &retired->oldest;
    while (*end)
        end = &(*end)->next_retired;

    for (txs_object *object = atomic_exchange(&retired->newest, NULL), *older; object;
         object = older) {
        older = object->next_retired;
        object->next_retired = *end;
        *end = object;
    }
}

static void destroy_handles(texsurf_context *context, bool last)
{
    for (txs_object *object = context->retired.oldest; object; object = object->next_retired)
        object->class->destroy(object);
    if (!last)
        return;
    txs_builtins_unload(&context->builtins);
    txs_lanes_destroy(&context->lanes);
    CUstream guard = atomic_load(&context->retired.guard);
    if (guard)
        txs_cu.stream_destroy(guard);
}

/* Whether an attempt to wait for the context shows that none of its work will run any more. */
static bool is_idle(CUresult result)
{
    texsurf_status status = txs_driver_status(result, "wait", NULL);
    return status == TEXSURF_OK || status == TEXSURF_E_CONTEXT_LOST || status == TEXSURF_E_FORKED;
}

typedef enum extent {
    RETIRED_OBJECTS,
    EVERYTHING,
    EVERYTHING_REGARDLESS, /* Even if the wait fails. */
} extent;

/* The list is taken before the wait, so that the wait covers all its users. */
static CUresult wait_and_destroy(texsurf_context *context, extent extent)
{
    take_newest(&context->retired);
    txs_scope scope;
    CUresult result = txs_push(context, &scope);
    if (result != CUDA_SUCCESS)
        return result;

    CUstreamCaptureMode mode = txs_relax_capture();
    result = txs_cu.ctx_synchronize();
    if (is_idle(result) || extent == EVERYTHING_REGARDLESS)
        destroy_handles(context, extent != RETIRED_OBJECTS);
    txs_restore_capture(mode);
    txs_leave(&scope);
    return result;
}

static txs_object *take_destroyed(txs_retired *retired)
{
    txs_object *objects = retired->oldest;
    retired->oldest = NULL;
    for (const txs_object *object = objects; object; object = object->next_retired) {
        atomic_fetch_sub(&retired->objects, 1);
        atomic_fetch_sub(&retired->bytes, object->bytes);
    }
    return objects;
}

static void free_objects(txs_object *objects)
{
    for (txs_object *next; objects; objects = next) {
        next = objects->next_retired;
        txs_object_free(objects);
    }
}

static bool is_due(texsurf_context *context)
{
    return atomic_load(&context->retired.objects) > context->desc.max_retired_objects ||
           atomic_load(&context->retired.bytes) > context->desc.max_retired_bytes;
}

/*
 * Loans end last, under the caller's own context and with no lock held: a callback may release,
 * collect, or take a lock that another releasing thread holds, as Python's is.
 */
static CUresult collect(texsurf_context *context, bool only_if_due)
{
    txs_retired *retired = &context->retired;
    CUresult result = CUDA_SUCCESS;
    txs_object *destroyed = NULL;
    pthread_mutex_lock(&retired->collecting);
    if (!only_if_due || is_due(context)) {
        result = wait_and_destroy(context, RETIRED_OBJECTS);
        if (is_idle(result)) {
            atomic_fetch_add(&retired->collects, retired->oldest != NULL);
            destroyed = take_destroyed(retired);
        }
    }
    pthread_mutex_unlock(&retired->collecting);
    free_objects(destroyed);
    return result;
}

/* In a forked child the mutex may belong to a thread that is gone, so first try the driver. */
texsurf_status txs_collect(texsurf_context *context, texsurf_error *err)
{
    CUcontext current;
    CUresult result = txs_cu.ctx_get_current(&current);
    if (result != CUDA_ERROR_NOT_INITIALIZED)
        result = collect(context, false);
    return txs_driver_status(result, "collect", err);
}

/* A wait would ruin a capture. The driver tells of those on streams that take turns with NULL. */
static CUresult look_for_capture(const texsurf_context *context)
{
    txs_scope scope;
    CUresult result = txs_push(context, &scope);
    if (result != CUDA_SUCCESS)
        return result;
    CUstreamCaptureStatus capture;
    result = txs_cu.stream_is_capturing(CU_STREAM_LEGACY, &capture);
    txs_leave(&scope);
    return result;
}

static bool is_capture(CUresult result)
{
    return result == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT ||
           result == CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED ||
           result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
}

static bool may_collect_unasked(const texsurf_context *context)
{
    if (context->desc.flags & TEXSURF_CONTEXT_MANUAL_COLLECT)
        return false;
    CUresult result = look_for_capture(context);
    return !is_capture(result) && result != CUDA_ERROR_NOT_INITIALIZED;
}

/* Waiting for another thread's collect keeps this one from outrunning the bound. */
void txs_collect_if_due(texsurf_context *context)
{
    if (is_due(context) && may_collect_unasked(context))
        collect(context, true);
}

bool txs_collect_for_memory(texsurf_context *context, unsigned collects)
{
    if (atomic_load(&context->retired.objects) > 0 && may_collect_unasked(context))
        collect(context, false);
    return atomic_load(&context->retired.collects) != collects;
}

bool txs_collect_last(texsurf_context *context)
{
    if (is_capture(look_for_capture(context)))
        return false;
    CUresult result = wait_and_destroy(context, EVERYTHING);
    if (is_capture(result))
        return false;
    /* A context that fails a second wait is beyond use, whatever the driver calls the cause. */
    if (!is_idle(result))
        wait_and_destroy(context, EVERYTHING_REGARDLESS);
    free_objects(take_destroyed(&context->retired));
    return true;
}
