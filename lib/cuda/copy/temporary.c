/* Device memory for the length of some work: from the device's pool, if it has one. */
#include "cuda/copy/transfer.h"

static texsurf_status refuse_in_capture(CUstream stream, texsurf_error *err)
{
    bool capturing;
    TXS_TRY(txs_is_capturing(stream, &capturing, err));
    if (capturing)
        return txs_fail(err, TEXSURF_E_UNSUPPORTED,
                        "this work needs temporary memory, which a graph can hold only on a device "
                        "with memory pools: do it outside the capture");
    return TEXSURF_OK;
}

texsurf_status txs_temporary_take(uint64_t bytes, CUstream stream, CUdeviceptr *out,
                                  texsurf_error *err)
{
    CUdeviceptr address;
    CUresult result = txs_cu.mem_alloc_async(&address, bytes, stream);
    if (result == CUDA_ERROR_NOT_SUPPORTED) {
        TXS_TRY(refuse_in_capture(stream, err));
        result = txs_cu.mem_alloc(&address, bytes);
    }
    TXS_TRY(txs_allocation_status(result, "temporary memory", bytes, err));
    *out = address;
    return TEXSURF_OK;
}

texsurf_status txs_temporary_give_back(CUdeviceptr address, CUstream stream, texsurf_status so_far,
                                       texsurf_error *err)
{
    if (!address)
        return so_far;
    CUresult result = txs_cu.mem_free_async(address, stream);
    if (result == CUDA_ERROR_NOT_SUPPORTED) {
        CUresult waited = txs_cu.stream_synchronize(stream);
        result = txs_cu.mem_free(address);
        result = waited != CUDA_SUCCESS ? waited : result;
    }
    return so_far != TEXSURF_OK ? so_far : txs_driver_status(result, "free temporary memory", err);
}
