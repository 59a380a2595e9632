#include "cuda/runtime/pool.h"

#include "cuda/runtime/context.h"

static bool complete(txs_pool *pool, size_t slots)
{
    for (size_t i = 0; i < slots; i++) {
        CUstream stream;
        if (pool->streams[i])
            continue;
        if (txs_cu.stream_create(&stream, CU_STREAM_NON_BLOCKING, 0) != CUDA_SUCCESS)
            return false;
        pool->streams[i] = stream;
    }
    void *memory;
    if (txs_cu.mem_host_alloc(&memory, slots * TXS_POOL_SLOT_BYTES, 0) != CUDA_SUCCESS)
        return false;
    pool->memory = memory;
    return true;
}

bool txs_pool_take(txs_pool *pool, uint32_t threads)
{
    if (atomic_exchange(&pool->taken, true))
        return false;
    CUstreamCaptureMode mode = txs_relax_capture();
    bool ready = pool->memory || complete(pool, (size_t)threads * TXS_POOL_THREAD_SLOTS);
    txs_restore_capture(mode);
    if (!ready)
        txs_pool_give_back(pool);
    return ready;
}

void txs_pool_give_back(txs_pool *pool)
{
    atomic_store(&pool->taken, false);
}

void txs_pool_destroy(txs_pool *pool)
{
    if (pool->memory)
        txs_cu.mem_free_host(pool->memory);
    for (size_t i = 0; i < sizeof pool->streams / sizeof(CUstream) && pool->streams[i]; i++)
        txs_cu.stream_destroy(pool->streams[i]);
}
