/* A context's pinned memory for large copies of pageable memory. It is made on first use. */
#ifndef TXS_CUDA_RUNTIME_POOL_H
#define TXS_CUDA_RUNTIME_POOL_H

#include "cuda/runtime/driver.h"

#include <stdatomic.h>

enum {
    TXS_POOL_MAX_THREADS = 16,
    TXS_POOL_THREAD_SLOTS = 2, /* The CPU works on one while the GPU works on the other. */
    TXS_POOL_SLOT_BYTES = 2 << 20,
};

typedef struct txs_pool {
    atomic_bool taken;
    unsigned char *memory;
    CUstream streams[TXS_POOL_MAX_THREADS * TXS_POOL_THREAD_SLOTS]; /* One for each slot. */
} txs_pool;

/* False if another copy has it, or if it cannot be made. The context must be current. */
bool txs_pool_take(txs_pool *pool, uint32_t threads);
void txs_pool_give_back(txs_pool *pool);

void txs_pool_destroy(txs_pool *pool);

#endif
