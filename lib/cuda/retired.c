#include "cuda/retired.h"

#include "cuda/object.h"

#include <texsurf/stream.h>

void txs_retired_init(txs_retired *retired)
{
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&retired->collecting, &recursive);
    pthread_mutexattr_destroy(&recursive);
}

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

texsurf_status txs_guard_foreign_use(texsurf_context *owner, texsurf_context *user,
                                     struct CUstream_st *stream, texsurf_error *err)
{
    if (owner->handle == user->handle)
        return TEXSURF_OK;

    /* A captured stream runs nothing, and a graph's owner keeps its objects alive. */
    bool capturing;
    TXS_TRY(txs_is_capturing(stream, &capturing, err));
    if (capturing)
        return TEXSURF_OK;

    CUstream guard;
    TXS_TRY(get_guard(owner, &guard, err));
    return texsurf_stream_wait(owner, guard, user, stream, err);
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

/* Objects are destroyed with the context current, but loans end under the caller's own. */
static void finish_oldest(texsurf_context *context)
{
    txs_retired *retired = &context->retired;
    txs_object *objects = retired->oldest;
    retired->oldest = NULL;

    txs_scope scope;
    if (txs_enter(context, &scope, NULL) == TEXSURF_OK) {
        CUstreamCaptureMode mode = txs_relax_capture();
        for (txs_object *object = objects; object; object = object->next_retired)
            object->class->destroy(object);
        txs_restore_capture(mode);
        txs_leave(&scope);
    }
    for (txs_object *object = objects, *next; object; object = next) {
        next = object->next_retired;
        atomic_fetch_sub(&retired->objects, 1);
        atomic_fetch_sub(&retired->bytes, object->bytes);
        txs_object_free(object);
    }
}

/* With the mutex held. The list is taken before the wait, so the wait covers all its users. */
static texsurf_status collect(texsurf_context *context, texsurf_error *err)
{
    take_newest(&context->retired);
    texsurf_status status = texsurf_context_synchronize(context, err);
    if (status == TEXSURF_OK || status == TEXSURF_E_CONTEXT_LOST || status == TEXSURF_E_FORKED)
        finish_oldest(context);
    return status;
}

/*
 * A loan's callback may drop the last reference to the context, so hold one more. In a forked
 * child the mutex may belong to a thread that is gone, so first see that the driver answers.
 */
texsurf_status texsurf_context_collect(texsurf_context *context, texsurf_error *err)
{
    TXS_REQUIRE(context, err);
    CUcontext current;
    TXS_TRY(txs_driver_status(txs_cu.ctx_get_current(&current), "collect", err));

    texsurf_context_retain(context);
    pthread_mutex_lock(&context->retired.collecting);
    texsurf_status status = collect(context, err);
    pthread_mutex_unlock(&context->retired.collecting);
    texsurf_context_release(context);
    return status;
}

/* A wait would ruin a capture. The driver tells of those on streams that take turns with NULL. */
static bool may_collect_unasked(texsurf_context *context)
{
    txs_scope scope;
    if (context->desc.flags & TEXSURF_CONTEXT_MANUAL_COLLECT ||
        txs_enter(context, &scope, NULL) != TEXSURF_OK)
        return false;
    CUstreamCaptureStatus capture;
    CUresult result = txs_cu.stream_is_capturing(CU_STREAM_LEGACY, &capture);
    txs_leave(&scope);
    return result != CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
}

static bool is_due(texsurf_context *context)
{
    return atomic_load(&context->retired.objects) > context->desc.max_retired_objects ||
           atomic_load(&context->retired.bytes) > context->desc.max_retired_bytes;
}

void txs_collect_if_due(texsurf_context *context)
{
    if (!is_due(context) || !may_collect_unasked(context))
        return;
    /* Waiting for another thread's collect keeps this one from outrunning the bound. */
    pthread_mutex_lock(&context->retired.collecting);
    if (is_due(context))
        collect(context, NULL);
    pthread_mutex_unlock(&context->retired.collecting);
}

bool txs_collect_for_memory(texsurf_context *context)
{
    return atomic_load(&context->retired.objects) > 0 && may_collect_unasked(context) &&
           texsurf_context_collect(context, NULL) == TEXSURF_OK;
}

void txs_retired_finish(texsurf_context *context)
{
    txs_retired *retired = &context->retired;
    take_newest(retired);
    texsurf_context_synchronize(context, NULL);
    finish_oldest(context);
    CUstream guard = atomic_load(&retired->guard);
    if (guard)
        txs_cu.stream_destroy(guard);
    pthread_mutex_destroy(&retired->collecting);
}
