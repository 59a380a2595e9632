/* Released objects, which wait for their context to fall idle. */
#ifndef TXS_CUDA_RETIRED_H
#define TXS_CUDA_RETIRED_H

#include <texsurf/context.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

struct txs_object;

typedef struct txs_retired {
    _Atomic(struct txs_object *) newest; /* Pushed without a lock, so a release cannot block. */
    atomic_uint objects;
    _Atomic uint64_t bytes;
    /* Held while collecting. Recursive, since a loan's callback may release and collect. */
    pthread_mutex_t collecting;
    struct txs_object *oldest; /* Taken from newest and put in order; guarded by the mutex. */
    /* Made on first use. It waits for work in other contexts that uses this one's objects. */
    _Atomic(struct CUstream_st *) guard;
} txs_retired;

void txs_retired_init(txs_retired *retired);

void txs_retire(struct txs_object *object);

/*
 * Work that was just queued in another context uses an object of owner: make owner's next
 * collect wait for it too.
 */
texsurf_status txs_guard_foreign_use(texsurf_context *owner, texsurf_context *user,
                                     struct CUstream_st *stream, texsurf_error *err);

/* Collect if the list has outgrown its bound and the embedder allows it. */
void txs_collect_if_due(texsurf_context *context);

/* Collect if that is allowed and may free memory. True if it did. */
bool txs_collect_for_memory(texsurf_context *context);

/* Empty the list come what may, as the context ends. */
void txs_retired_finish(texsurf_context *context);

#endif
