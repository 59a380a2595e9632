/* Released objects, which wait for their context to fall idle. */
#ifndef TXS_CUDA_RUNTIME_RETIRED_H
#define TXS_CUDA_RUNTIME_RETIRED_H

#include <texsurf/context.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

struct txs_object;

typedef struct txs_retired {
    _Atomic(struct txs_object *) newest; /* Pushed without a lock, so a release cannot block. */
    atomic_uint objects;
    _Atomic uint64_t bytes;
    atomic_uint collects; /* That destroyed something. */
    /* Held over the wait and the destroying, but never over a loan's callback. */
    pthread_mutex_t collecting;
    struct txs_object *oldest; /* Taken from newest and put in order; guarded by the mutex. */
    /* Made on first use. It waits for work in other contexts that uses this one's objects. */
    _Atomic(struct CUstream_st *) guard;
} txs_retired;

void txs_retire(struct txs_object *object);

/*
 * Work that was just queued in another context, which is current, uses an object of owner: make
 * owner's next collect wait for it too.
 */
texsurf_status txs_guard_use_elsewhere(texsurf_context *owner, texsurf_context *user,
                                       struct CUstream_st *stream, texsurf_error *err);

/* What texsurf_context_collect does for the context's own list. */
texsurf_status txs_collect(texsurf_context *context, texsurf_error *err);

/* Collect if the list has outgrown its bound and the embedder allows it. */
void txs_collect_if_due(texsurf_context *context);

/*
 * Collect if that is allowed and may free memory. True if any thread has done so since the count
 * of collects was as given.
 */
bool txs_collect_for_memory(texsurf_context *context, unsigned collects);

/*
 * As the context ends, destroy the list and the library's own handles, come what may. False, with
 * nothing done, if a capture forbids the wait.
 */
bool txs_collect_last(texsurf_context *context);

#endif
