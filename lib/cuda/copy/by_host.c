/*
 * The stand-in for our kernels where the driver cannot read their PTX: it brings both operands to
 * the host, the CPU copies there, and the target goes back. That is slow, and waits for the stream.
 */
#include "cuda/copy/transfer.h"

#include "host/image/strided.h"

#include <stdlib.h>

/* The host's copy of an array's texels, or of all bytes from a memory's first texel to its last. */
typedef struct mirror {
    const txs_operand *operand;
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
    txs_span span = txs_operand_is_memory(operand) ? operand->span : txs_span_tight(0, texels);
    *out = (mirror){operand, .size = texels->channel_bytes, .first = span.address, .span = span};
    if (operand->fill) {
        out->span =
            (txs_span){(uintptr_t)operand->fill, span.channels, span.stride_channel, .low = 0};
        return TEXSURF_OK;
    }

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
    if (with->operand->array) {
        txs_operand host = {.span = with->span, .residence = TXS_PAGEABLE};
        txs_transfer leg = *transfer;
        leg.to = to_host ? host : *with->operand;
        leg.from = to_host ? *with->operand : host;
        return txs_copy_by_driver(&leg, err);
    }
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
    if (!transfer->from.fill)
        TXS_TRY(exchange(transfer, from, true, err));
    /* The bytes between its texels must go back as they are. */
    if (!transfer->to.array)
        TXS_TRY(exchange(transfer, to, true, err));
    txs_copy_strided(&to->span, &from->span, &transfer->texels);
    return exchange(transfer, to, false, err);
}

texsurf_status txs_copy_by_host(const txs_transfer *transfer, texsurf_error *err)
{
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
