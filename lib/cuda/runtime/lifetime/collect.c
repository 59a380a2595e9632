#include "cuda/runtime/lifetime/collect.h"

#include "cuda/runtime/object.h"

#include <texsurf/stream.h>

enum {
    DEFAULT_OBJECTS = 4096,
    DEFAULT_BYTES = 256 << 20,
    /* A poll that nobody asked for leaves the rest to later calls, so that none takes long. */
    MOST_IN_PASSING = 64,
};

void txs_collector_init(texsurf_context *context)
{
    uint32_t objects = context->desc.max_retired_objects;
    uint64_t bytes = context->desc.max_retired_bytes;
    txs_collector *collector = &context->collector;
    collector->usual =
        (txs_bound){objects ? objects : DEFAULT_OBJECTS, bytes ? bytes : DEFAULT_BYTES};
    collector->total =
        (txs_bound){objects ? objects : TXS_MOST_AWAITING, bytes ? bytes : UINT64_MAX};
    pthread_mutex_init(&collector->collecting, NULL);
    pthread_mutex_init(&context->retired.lock, NULL);
    pthread_mutex_init(&context->idle_handles.lock, NULL);
    pthread_mutex_init(&context->temporaries.of_graphs.lock, NULL);
}

void txs_collector_dispose(texsurf_context *context)
{
    pthread_mutex_destroy(&context->temporaries.of_graphs.lock);
    pthread_mutex_destroy(&context->idle_handles.lock);
    pthread_mutex_destroy(&context->retired.lock);
    pthread_mutex_destroy(&context->collector.collecting);
}

static texsurf_status get_guard(texsurf_context *context, CUstream *out, texsurf_error *err)
{
    *out = atomic_load(&context->collector.guard);
    if (*out)
        return TEXSURF_OK;

    txs_scope scope;
    TXS_TRY(txs_enter(context, &scope, err));
    CUresult result = txs_cu.stream_create(out, CU_STREAM_NON_BLOCKING, 0);
    CUstream first = NULL;
    if (result == CUDA_SUCCESS &&
        !atomic_compare_exchange_strong(&context->collector.guard, &first, *out)) {
        txs_cu.stream_destroy(*out);
        *out = first;
    }
    txs_leave(&scope);
    return txs_driver_status(result, "create a stream", err);
}

texsurf_status txs_guard_use_elsewhere(texsurf_context *owner, texsurf_context *user,
                                       CUstream stream, texsurf_error *err)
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

static bool exceeds(const txs_amount *tally, txs_bound bound)
{
    return atomic_load(&tally->objects) > bound.objects || atomic_load(&tally->bytes) > bound.bytes;
}

static bool needs_mark(const texsurf_context *context)
{
    return exceeds(&context->retired.unmarked, context->collector.usual);
}

static bool is_overfull(const texsurf_context *context)
{
    return exceeds(&context->retired.waiting_to_end, context->collector.usual) ||
           exceeds(&context->retired.all, context->collector.total);
}

static CUresult poll(texsurf_context *context, uint32_t most)
{
    txs_scope scope;
    CUresult result = txs_push(context, &scope);
    if (result != CUDA_SUCCESS)
        return result;
    result = txs_retired_poll(&context->retired, most);
    txs_leave(&scope);
    return result;
}

texsurf_status txs_poll(texsurf_context *context, texsurf_error *err)
{
    CUresult result = poll(context, UINT32_MAX);
    txs_retired_end_loans(&context->retired);
    return txs_driver_status(result, "poll", err);
}

void txs_poll_quietly(texsurf_context *context)
{
    if (atomic_load(&context->retired.is_pollable))
        poll(context, is_overfull(context) ? UINT32_MAX : MOST_IN_PASSING);
}

static void destroy_own_handles(texsurf_context *context)
{
    txs_builtins_unload(&context->builtins);
    txs_lanes_destroy(&context->lanes);
    txs_temporaries_destroy(&context->temporaries);
    CUstream guard = atomic_load(&context->collector.guard);
    if (guard)
        txs_cu.stream_destroy(guard);
}

typedef enum extent {
    RETIRED_OBJECTS,
    EVERYTHING,
    EVERYTHING_REGARDLESS, /* Destroy the objects even if the wait fails. */
} extent;

static CUresult wait_and_destroy(texsurf_context *context, extent extent)
{
    txs_retired *retired = &context->retired;
    txs_graph_memories_retire(&context->temporaries.of_graphs, extent != RETIRED_OBJECTS);
    txs_backlog backlog = txs_retired_take_backlog(retired);
    txs_scope scope;
    CUresult result = txs_push(context, &scope);
    bool reachable = result == CUDA_SUCCESS;
    if (reachable)
        result = txs_cu.ctx_synchronize();

    if (txs_shows_idle(result) || extent == EVERYTHING_REGARDLESS) {
        txs_retired_settle(retired, &backlog, reachable);
        txs_handles_destroy_all(&context->idle_handles, reachable);
        txs_retired_destroy_spares(retired, reachable);
        if (reachable && extent == RETIRED_OBJECTS)
            txs_temporaries_trim(&context->temporaries);
        else if (reachable)
            destroy_own_handles(context);
    } else {
        txs_retired_put_back(retired, &backlog);
    }
    if (reachable)
        txs_leave(&scope);
    return result;
}

static CUresult collect(texsurf_context *context)
{
    pthread_mutex_lock(&context->collector.collecting);
    CUresult result = wait_and_destroy(context, RETIRED_OBJECTS);
    pthread_mutex_unlock(&context->collector.collecting);
    txs_retired_end_loans(&context->retired);
    return result;
}

/* In a forked child a mutex may belong to a thread that is gone, so first try the driver. */
texsurf_status txs_collect(texsurf_context *context, texsurf_error *err)
{
    CUcontext current;
    CUresult result = txs_cu.ctx_get_current(&current);
    if (result != CUDA_ERROR_NOT_INITIALIZED)
        result = collect(context);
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

static bool may_wait_unasked(const texsurf_context *context)
{
    return !(context->desc.flags & (TEXSURF_CONTEXT_MANUAL_COLLECT | TEXSURF_CONTEXT_NEVER_STALL));
}

static bool may_collect_unasked(const texsurf_context *context)
{
    if (!may_wait_unasked(context))
        return false;
    CUresult result = look_for_capture(context);
    return !is_capture(result) && result != CUDA_ERROR_NOT_INITIALIZED;
}

/* Like a wait, this ruins a capture, so it is done only where a wait would be allowed and due. */
static bool mark_all_streams(texsurf_context *context)
{
    txs_scope scope;
    if (txs_push(context, &scope) != CUDA_SUCCESS)
        return false;
    txs_backlog backlog = txs_retired_take_backlog(&context->retired);
    bool marked = txs_retired_mark_backlog(&context->retired, &backlog, context->handle);
    txs_leave(&scope);
    return marked;
}

/*
 * Take the lock even if another thread is collecting: otherwise this thread could go on releasing
 * objects, far past the bounds.
 */
static void keep_bounds(texsurf_context *context)
{
    pthread_mutex_lock(&context->collector.collecting);
    if (is_overfull(context) || (needs_mark(context) && !mark_all_streams(context)))
        wait_and_destroy(context, RETIRED_OBJECTS);
    pthread_mutex_unlock(&context->collector.collecting);
}

void txs_collect_if_due(texsurf_context *context)
{
    if (context->desc.flags & TEXSURF_CONTEXT_MANUAL_COLLECT)
        return;
    txs_poll_quietly(context);
    if ((needs_mark(context) || is_overfull(context)) && may_collect_unasked(context)) {
        keep_bounds(context);
        txs_poll_quietly(context);
    }
    txs_retired_end_loans(&context->retired);
}

texsurf_status txs_check_bounds(texsurf_context *context, bool waits_to_end, bool is_lent,
                                texsurf_error *err)
{
    uint32_t flags = context->desc.flags;
    if (!(flags & TEXSURF_CONTEXT_NEVER_STALL) || flags & TEXSURF_CONTEXT_MANUAL_COLLECT)
        return TEXSURF_OK;
    if (is_overfull(context))
        txs_poll_quietly(context);

    const txs_amount *tally = &context->retired.all;
    txs_bound bound = context->collector.total;
    const char *remedy = "release in stream order and let the streams catch up, or call "
                         "texsurf_context_collect";
    if (!waits_to_end && !is_lent)
        bound.bytes = UINT64_MAX;
    if (waits_to_end && exceeds(&context->retired.waiting_to_end, context->collector.usual)) {
        tally = &context->retired.waiting_to_end;
        bound = context->collector.usual;
        remedy = "call texsurf_context_collect, or release in stream order and create equal ones, "
                 "which are reused";
    }
    if (!exceeds(tally, bound))
        return TEXSURF_OK;
    bool too_many = atomic_load(&tally->objects) > bound.objects;
    return txs_fail_rule(err, TEXSURF_RULE_WOULD_STALL,
                         "%" PRIu64 " released %s are left; max_retired_%s is %" PRIu64
                         ", and the context may not wait to end them: %s",
                         too_many ? atomic_load(&tally->objects) : atomic_load(&tally->bytes),
                         too_many ? "objects" : "bytes", too_many ? "objects" : "bytes",
                         too_many ? bound.objects : bound.bytes, remedy);
}

txs_shortage txs_shortage_begin(texsurf_context *context)
{
    return (txs_shortage){context, .destroyed = atomic_load(&context->retired.destroyed)};
}

/* Unlike a collect, this never synchronizes the context, and so disturbs no capture. */
static void free_idle_memory(texsurf_context *context)
{
    txs_scope scope;
    if (txs_push(context, &scope) != CUDA_SUCCESS)
        return;
    txs_graph_memories_retire(&context->temporaries.of_graphs, false);
    txs_retired_poll(&context->retired, UINT32_MAX);
    if (may_wait_unasked(context))
        txs_retired_destroy_spares(&context->retired, true);
    txs_temporaries_trim(&context->temporaries);
    txs_leave(&scope);
    if (!(context->desc.flags & TEXSURF_CONTEXT_MANUAL_COLLECT))
        txs_retired_end_loans(&context->retired);
}

/*
 * A retry is worthwhile after another thread has freed something too, and after trimming a pool,
 * which does not tell how much it gave back.
 */
bool txs_shortage_relieve(txs_shortage *shortage)
{
    texsurf_context *context = shortage->context;
    txs_retired *retired = &context->retired;
    bool has_pool = atomic_load(&context->temporaries.pool) != NULL;
    while (shortage->steps < (shortage->in_capture ? 1 : 2)) {
        if (shortage->steps++ == 0)
            free_idle_memory(context);
        else if ((has_pool || atomic_load(&retired->all.objects)) && may_collect_unasked(context))
            collect(context);
        unsigned before = shortage->destroyed;
        shortage->destroyed = atomic_load(&retired->destroyed);
        if (has_pool || shortage->destroyed != before)
            return true;
    }
    return false;
}

bool txs_collect_last(texsurf_context *context)
{
    CUresult result = look_for_capture(context);
    if (is_capture(result))
        return false;
    /* No other thread has the context now, but in a forked child a lock may have been left held. */
    if (result == CUDA_ERROR_NOT_INITIALIZED)
        txs_collector_init(context);
    result = wait_and_destroy(context, EVERYTHING);
    if (is_capture(result))
        return false;
    /* A context that fails a second wait is beyond use, whatever the driver calls the cause. */
    if (!txs_shows_idle(result))
        wait_and_destroy(context, EVERYTHING_REGARDLESS);
    txs_retired_end_loans(&context->retired);
    return true;
}
