/* A context's pinned memory for copies of pageable memory. Each thread at work holds one lane. */
#ifndef TXS_CUDA_RUNTIME_LANES_H
#define TXS_CUDA_RUNTIME_LANES_H

#include "cuda/runtime/driver.h"

#include <stdatomic.h>

enum {
    TXS_MAX_COPY_THREADS = 16,
    TXS_LANES_A_THREAD = 2, /* So that several callers find lanes beside the context's threads. */
    TXS_LANE_SLOTS = 2,     /* The CPU works on one while the GPU works on the other. */
    /* The bus idles for some microseconds between the driver's copies. */
    TXS_SLOT_BYTES = 2 << 20,
};

/* Made on first use. */
typedef struct txs_lane {
    atomic_bool busy;
    unsigned char *memory;
    CUstream streams[TXS_LANE_SLOTS];
} txs_lane;

typedef struct txs_lanes {
    txs_lane lanes[TXS_MAX_COPY_THREADS * TXS_LANES_A_THREAD];
} txs_lanes;

/* NULL if all that so many threads allow are busy, or if none can be made in the current context.
 */
txs_lane *txs_lane_take(txs_lanes *lanes, uint32_t threads);
void txs_lane_give_back(txs_lane *lane);

void txs_lanes_destroy(txs_lanes *lanes);

#endif
