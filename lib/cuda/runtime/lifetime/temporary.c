#include "cuda/runtime/lifetime/temporary.h"

#include "cuda/runtime/context.h"

enum {
    /* What the pool keeps between uses, since fresh memory costs far more than a small copy. */
    KEPT_BYTES = 64 << 20
};

/*
 * The device's own pool is the host program's to tune, and may make a stream wait for another in
 * order to reuse its memory.
 */
static CUresult create_pool(CUdevice device, CUmemoryPool *out)
{
    CUmemPoolProps wanted = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                             .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device}};
    CUresult result = txs_cu.pool_create(out, &wanted);
    if (result != CUDA_SUCCESS)
        return result;
    result = txs_cu.pool_set_attribute(*out, CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES,
                                       &(int){0});
    if (result == CUDA_SUCCESS)
        result = txs_cu.pool_set_attribute(*out, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD,
                                           &(cuuint64_t){KEPT_BYTES});
    if (result != CUDA_SUCCESS)
        txs_cu.pool_destroy(*out);
    return result;
}

static CUresult take_from_pool(texsurf_context *context, uint64_t bytes, CUstream stream,
                               CUdeviceptr *out)
{
    _Atomic(CUmemoryPool) *shared = &context->temporaries.pool;
    if (!atomic_load(shared)) {
        CUmemoryPool pool;
        CUresult result = create_pool(context->device, &pool);
        if (result != CUDA_SUCCESS)
            return result;
        if (!atomic_compare_exchange_strong(shared, &(CUmemoryPool){NULL}, pool))
            txs_cu.pool_destroy(pool);
    }
    return txs_cu.pool_allocate(out, bytes, atomic_load(shared), stream);
}

texsurf_status txs_temporary_take(texsurf_context *context, uint64_t bytes, CUstream stream,
                                  CUdeviceptr *out, texsurf_error *err)
{
    bool capturing;
    TXS_TRY(txs_is_capturing(stream, &capturing, err));
    if (capturing)
        return txs_graph_memory_take(context, bytes, stream, out, err);

    CUdeviceptr address = 0;
    CUresult result;
    txs_shortage shortage = txs_shortage_begin(context);
    do {
        result = take_from_pool(context, bytes, stream, &address);
        if (result != CUDA_ERROR_NOT_SUPPORTED)
            continue;
        if (context->desc.flags & TEXSURF_CONTEXT_NEVER_STALL)
            return txs_fail_rule(err, TEXSURF_RULE_WOULD_STALL,
                                 "this work needs temporary memory, and on a device without memory "
                                 "pools, freeing that waits for every running kernel: use packed "
                                 "and aligned device memory, or capture the work in a graph");
        result = txs_cu.mem_alloc(&address, bytes);
    } while (result == CUDA_ERROR_OUT_OF_MEMORY && txs_shortage_relieve(&shortage));
    TXS_TRY(txs_allocation_status(result, "temporary memory", bytes, err));
    *out = address;
    return TEXSURF_OK;
}

texsurf_status txs_temporary_give_back(texsurf_context *context, CUdeviceptr address,
                                       CUstream stream, texsurf_status so_far, texsurf_error *err)
{
    if (!address || txs_graph_memory_give_back(&context->temporaries.of_graphs, address))
        return so_far;
    CUresult result = txs_cu.mem_free_async(address, stream);
    if (result == CUDA_ERROR_NOT_SUPPORTED) {
        CUresult waited = txs_cu.stream_synchronize(stream);
        result = txs_cu.mem_free(address);
        result = waited != CUDA_SUCCESS ? waited : result;
    }
    return so_far != TEXSURF_OK ? so_far : txs_driver_status(result, "free temporary memory", err);
}

void txs_temporaries_trim(txs_temporaries *temporaries)
{
    CUmemoryPool pool = atomic_load(&temporaries->pool);
    if (pool)
        txs_cu.pool_trim(pool, 0);
}

void txs_temporaries_destroy(txs_temporaries *temporaries)
{
    CUmemoryPool pool = atomic_load(&temporaries->pool);
    if (pool)
        txs_cu.pool_destroy(pool);
}
