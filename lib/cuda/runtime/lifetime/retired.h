/*
 * The books of released objects; collect.h decides when to act on them.
 *
 * An object whose last reference is gone is retired. It falls idle once nothing holds it any more:
 * no child, no mark of a release in stream order and, if it had a plain release, no work that the
 * context had by then. An idle object is destroyed, unless that would wait. Then it is a spare,
 * which a create may take over.
 */
#ifndef TXS_CUDA_RUNTIME_LIFETIME_RETIRED_H
#define TXS_CUDA_RUNTIME_LIFETIME_RETIRED_H

#include "cuda/runtime/lifetime/marks.h"

#include <pthread.h>
#include <stdatomic.h>

struct txs_object;
struct txs_object_class;

typedef struct txs_amount {
    atomic_uint objects;
    _Atomic uint64_t bytes;
} txs_amount;

typedef struct txs_object_queue {
    struct txs_object *first;
    struct txs_object *last;
} txs_object_queue;

typedef struct txs_retired {
    txs_amount all;
    txs_amount waiting_to_end; /* Those whose destruction waits for the GPU. */
    txs_amount unmarked;       /* Those that need a mark of all streams, and have none yet. */
    atomic_uint destroyed;
    atomic_bool is_pollable; /* A poll may find something to do. */

    /* Pushed without a lock, so that a plain release cannot block. */
    _Atomic(struct txs_object *) newest;
    _Atomic(struct txs_object *) lent; /* Destroyed, but for the end of their loans. */

    /* It guards what follows, and is never held over a wait for the GPU or a loan's callback. */
    pthread_mutex_t lock;
    txs_object_queue unmarked_objects;
    txs_marks marks;
    txs_object_queue idle;
    struct txs_object *spares;
} txs_retired;

void txs_retire(struct txs_object *object);

/* Hold a live object until the work now queued on the stream is done. The context is current. */
texsurf_status txs_retired_mark_stream(struct txs_object *object, CUstream stream,
                                       texsurf_error *err);

/* What a wait for the whole context, or a mark of it, will cover if it starts after this. */
typedef struct txs_backlog {
    txs_object_queue unmarked;
    uint64_t marks;
} txs_backlog;

/*
 * Only one thread at a time may hold the backlog, and it must pass it to one of the next three
 * calls.
 */
txs_backlog txs_retired_take_backlog(txs_retired *retired);
void txs_retired_put_back(txs_retired *retired, const txs_backlog *backlog);
bool txs_retired_mark_backlog(txs_retired *retired, const txs_backlog *backlog, CUcontext context);
void txs_retired_settle(txs_retired *retired, const txs_backlog *backlog, bool driver_is_reachable);

/* Deal with up to so many objects that have fallen idle. The context must be current. */
CUresult txs_retired_poll(txs_retired *retired, uint32_t most);

/* A spare that the class finds fit for this input, which is then no longer retired; or NULL. */
struct txs_object *txs_retired_take_spare(txs_retired *retired,
                                          const struct txs_object_class *class, const void *input);

/* This waits for running kernels. The context must be current, if the driver can be reached. */
void txs_retired_destroy_spares(txs_retired *retired, bool driver_is_reachable);

/* Call the callbacks that are due, unless this thread is in the middle of a call's work. */
void txs_retired_end_loans(txs_retired *retired);

#endif
