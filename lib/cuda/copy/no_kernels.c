/*
 * The stand-in for our kernels where they cannot load. The driver fills memory. For other layouts
 * both memories come to the host, the CPU copies, and the target goes back, which is slow and
 * waits.
 */
#include "cuda/copy/transfer.h"

#include "host/image/strided.h"

#include <stdlib.h>

/* The host's copy of all bytes from a memory's first texel to its last. */
typedef struct mirror {
    void *bytes;
    uint64_t size;
    uint64_t first; /* The address that `bytes` stands for. */
    txs_span span;
} mirror;

static void include_axis(mirror *of, int64_t stride, uint64_t count)
{
    uint64_t reach = (uint64_t)imaxabs(stride) * (count - 1);
    of->first -= stride < 0 ? reach : 0;
    of->size += reach;
}

static texsurf_status make_mirror(const txs_operand *operand, const txs_texels *texels, mirror *out,
                                  texsurf_error *err)
{
    txs_span span = operand->span;
    *out = (mirror){.size = texels->channel_bytes, .first = span.address, .span = span};
    include_axis(out, span.stride_channel, span.channels);
    for (int axis = 0; axis < 3; axis++)
        include_axis(out, span.stride[axis], texels->count[axis]);
    out->bytes = malloc(out->size);
    out->span.address += (uintptr_t)out->bytes - out->first;
    return out->bytes ? TEXSURF_OK : txs_fail_nomem(err, out->size);
}

static texsurf_status exchange(const txs_transfer *transfer, const mirror *with, bool to_host,
                               texsurf_error *err)
{
    CUdeviceptr host = (uintptr_t)with->bytes;
    CUresult result = txs_cu.memcpy_async(
        to_host ? host : with->first, to_host ? with->first : host, with->size, transfer->stream);
    if (result == CUDA_SUCCESS)
        result = txs_cu.stream_synchronize(transfer->stream);
    return txs_driver_status(result, "copy", err);
}

static texsurf_status copy_mirrors(const txs_transfer *transfer, mirror *to, mirror *from,
                                   texsurf_error *err)
{
    TXS_TRY(make_mirror(&transfer->to, &transfer->texels, to, err));
    TXS_TRY(make_mirror(&transfer->from, &transfer->texels, from, err));
    TXS_TRY(exchange(transfer, from, true, err));
    /* The bytes between its texels must go back as they are. */
    TXS_TRY(exchange(transfer, to, true, err));
    txs_copy_strided(&to->span, &from->span, &transfer->texels);
    return exchange(transfer, to, false, err);
}

/* The first texel is set byte by byte, and then what is filled doubles with each copy. */
static CUresult fill_run(const txs_transfer *transfer, uint64_t bytes)
{
    CUdeviceptr start = transfer->to.span.address;
    uint64_t done = 0;
    CUresult result = CUDA_SUCCESS;
    for (; done < txs_texel_bytes(&transfer->texels) && result == CUDA_SUCCESS; done++)
        result = txs_cu.memset_async(start + done, transfer->from.fill[done], 1, transfer->stream);
    for (; done < bytes && result == CUDA_SUCCESS; done *= 2)
        result =
            txs_cu.memcpy_async(start + done, start, TXS_MIN(done, bytes - done), transfer->stream);
    return result;
}

/* Only the library's own memory is filled, whose rows are packed and in order, but may lie apart.
 */
static CUresult fill(const txs_transfer *transfer)
{
    const txs_span *span = &transfer->to.span;
    const uint64_t *count = transfer->texels.count;
    uint64_t row_bytes = count[0] * txs_texel_bytes(&transfer->texels);
    uint64_t bytes = txs_texels_bytes(&transfer->texels);
    if (txs_span_at(span, 0, count[1] - 1, count[2] - 1) + row_bytes == span->address + bytes)
        return fill_run(transfer, bytes);

    CUresult result = fill_run(transfer, row_bytes);
    for (uint64_t row = 1; row < count[1] * count[2] && result == CUDA_SUCCESS; row++)
        result = txs_cu.memcpy_async(txs_span_at(span, 0, row % count[1], row / count[1]),
                                     span->address, row_bytes, transfer->stream);
    return result;
}

texsurf_status txs_copy_without_kernels(const txs_transfer *transfer, texsurf_error *err)
{
    if (transfer->from.fill)
        return txs_driver_status(fill(transfer), "clear", err);

    bool capturing;
    TXS_TRY(txs_is_capturing(transfer->stream, &capturing, err));
    if (capturing) /* A graph cannot wait, so let the kernel's failure say what to do. */
        return txs_copy_by_kernel(transfer, err);

    mirror to = {0};
    mirror from = {0};
    texsurf_status status = copy_mirrors(transfer, &to, &from, err);
    free(to.bytes);
    free(from.bytes);
    return status;
}
