/* When a context polls, marks or waits for its retired objects. */
#ifndef TXS_CUDA_RUNTIME_LIFETIME_COLLECT_H
#define TXS_CUDA_RUNTIME_LIFETIME_COLLECT_H

#include "cuda/runtime/driver.h"

#include <texsurf/context.h>

#include <pthread.h>
#include <stdatomic.h>

enum {
    TXS_MOST_AWAITING = 65536
};

typedef struct txs_bound {
    uint32_t objects;
    uint64_t bytes;
} txs_bound;

typedef struct txs_collector {
    txs_bound usual; /* Bounds objects that have no mark, and those whose end waits. */
    txs_bound total; /* Bounds all objects. It equals `usual` if the caller named a bound. */
    /* Held over a wait or a mark of the whole context, but never over a loan's callback. */
    pthread_mutex_t collecting;
    /* Made on first use. It waits for work in other contexts that uses this one's objects. */
    _Atomic(CUstream) guard;
} txs_collector;

void txs_collector_init(texsurf_context *context);
void txs_collector_dispose(texsurf_context *context);

/*
 * Work that was just queued in another context, which is current, uses an object of owner: make
 * owner's next collect wait for it too.
 */
texsurf_status txs_guard_use_elsewhere(texsurf_context *owner, texsurf_context *user,
                                       CUstream stream, texsurf_error *err);

/* What texsurf_context_collect and texsurf_context_poll do for the context's own objects. */
texsurf_status txs_collect(texsurf_context *context, texsurf_error *err);
texsurf_status txs_poll(texsurf_context *context, texsurf_error *err);

/* After a release: poll, mark or wait, as the bounds need and the context's flags allow. */
void txs_collect_if_due(texsurf_context *context);

/* Poll, and end no loan. */
void txs_poll_quietly(texsurf_context *context);

/* Where no collect may keep the bounds, refuse an object of a kind that has outgrown its own. */
texsurf_status txs_check_bounds(texsurf_context *context, bool waits_to_end, bool is_lent,
                                texsurf_error *err);

/* The steps that have been taken to find memory for one allocation. */
typedef struct txs_shortage {
    texsurf_context *context;
    unsigned destroyed;
    unsigned steps;
    bool in_capture;
} txs_shortage;

/*
 * Call txs_shortage_begin before an allocation, and txs_shortage_relieve after each failure. That
 * frees what it can, and returns true if another try may succeed.
 */
txs_shortage txs_shortage_begin(texsurf_context *context);
bool txs_shortage_relieve(txs_shortage *shortage);

/*
 * As the context ends, destroy its objects and the library's own handles, come what may. False,
 * with nothing done, if a capture forbids the wait.
 */
bool txs_collect_last(texsurf_context *context);

#endif
