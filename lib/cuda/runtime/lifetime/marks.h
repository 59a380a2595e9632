/* Events that show when the work that may use a released object is done. */
#ifndef TXS_CUDA_RUNTIME_LIFETIME_MARKS_H
#define TXS_CUDA_RUNTIME_LIFETIME_MARKS_H

#include "cuda/runtime/driver.h"

#include <limits.h>

/* In place of a stream's id: the mark lies after all work of the context. */
#define TXS_ALL_STREAMS ULLONG_MAX

typedef struct txs_mark {
    CUevent event;
    unsigned long long stream;
    uint64_t serial;
    struct txs_object *held; /* One object; or for all streams, a list. */
    struct txs_mark *next;
    /* These two are kept in the first mark of a queue. */
    struct txs_mark *last;
    struct txs_mark *next_queue;
} txs_mark;

/*
 * A stream reaches its marks in order. So each stream has a queue, and a poll asks about the first
 * of each, however many wait. The owner provides the lock.
 */
typedef struct txs_marks {
    txs_mark *queues;
    txs_mark *unused;
    uint32_t unused_count;
    uint64_t added;
    uint64_t taken;
} txs_marks;

/* A mark with an event, for the caller to record. The context must be current. */
texsurf_status txs_marks_obtain(txs_marks *marks, txs_mark **out, texsurf_error *err);
void txs_marks_recycle(txs_marks *marks, txs_mark *mark, bool driver_is_reachable);

void txs_marks_add(txs_marks *marks, txs_mark *mark);

/* Take a list of the first so many that were ever added, as far as they are still there. */
txs_mark *txs_marks_take_first(txs_marks *marks, uint64_t added);

/* Take up to so many that the GPU has reached. A failure of the driver is stored in `result`. */
txs_mark *txs_marks_take_reached(txs_marks *marks, uint32_t most, CUresult *result);

void txs_marks_free_unused(txs_marks *marks, bool driver_is_reachable);

#endif
