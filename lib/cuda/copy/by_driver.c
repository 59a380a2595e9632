/* Copies that the driver can make by itself. */
#include "cuda/copy/transfer.h"

/* One operand in the words of CUDA_MEMCPY3D. */
typedef struct driver_operand {
    CUmemorytype type;
    CUarray array;
    size_t origin[3]; /* x counts bytes. */
    uint64_t address;
    int64_t pitch;
    int64_t height;
} driver_operand;

static int64_t row_bytes(const txs_texels *texels)
{
    return (int64_t)texels->count[0] * txs_texel_bytes(texels);
}

static driver_operand describe(const txs_operand *operand, const txs_texels *texels)
{
    if (operand->array)
        return (driver_operand){
            .type = CU_MEMORYTYPE_ARRAY,
            .array = operand->array->levels[operand->level],
            .origin = {(size_t)operand->origin[0] * txs_texel_bytes(texels), operand->origin[1],
                       operand->origin[2]},
        };

    driver_operand memory = {
        .type = operand->residence == TXS_PAGEABLE      ? CU_MEMORYTYPE_HOST
                : operand->residence == TXS_THIS_DEVICE ? CU_MEMORYTYPE_DEVICE
                                                        : CU_MEMORYTYPE_UNIFIED,
        .address = operand->span.address,
        .pitch = row_bytes(texels),
        .height = (int64_t)texels->count[1],
    };
    if (texels->count[1] > 1 || texels->count[2] > 1)
        memory.pitch = operand->span.stride[texels->count[1] > 1 ? 1 : 2];
    if (texels->count[2] > 1 && memory.pitch != 0)
        memory.height = operand->span.stride[2] / memory.pitch;
    return memory;
}

static bool is_contiguous(const driver_operand *operand, const txs_texels *texels)
{
    return !operand->array && operand->pitch == row_bytes(texels) &&
           operand->height == (int64_t)texels->count[1];
}

bool txs_driver_takes(const texsurf_context *context, const txs_operand *operand,
                      const txs_texels *texels)
{
    if (operand->array)
        return true;
    if (operand->fill || operand->partly_pinned ||
        !txs_span_has_packed_rows(&operand->span, texels))
        return false;

    driver_operand memory = describe(operand, texels);
    bool one_row = texels->count[1] == 1 && texels->count[2] == 1;
    return one_row ||
           (memory.pitch >= row_bytes(texels) && memory.height >= (int64_t)texels->count[1] &&
            (uint64_t)memory.pitch <= context->profile.limits[TEXSURF_LIMIT_COPY_PITCH] &&
            (texels->count[2] == 1 || operand->span.stride[2] % memory.pitch == 0));
}

/*
 * Measured with driver 580: in a mipmapped array with layers, an x of 64 KiB or more is taken as 0.
 * A borrowed CUarray may be a level of one, so all arrays with layers or faces get the doubt.
 */
bool txs_driver_loses_origin(const txs_operand *operand, const txs_texels *texels)
{
    const uint64_t least_lost = 65536;
    if (!operand->array || (uint64_t)operand->origin[0] * txs_texel_bytes(texels) < least_lost)
        return false;
    const txs_shape *shape = txs_shape_of(operand->array->desc.shape);
    return shape->layered || shape->faces > 1;
}

/* CUDA_MEMCPY3D and CUDA_MEMCPY3D_PEER have these fields in common. */
#define OPERAND_FIELDS(prefix, operand)                                                            \
    .prefix##MemoryType = (operand).type, .prefix##Array = (operand).array,                        \
    .prefix##XInBytes = (operand).origin[0], .prefix##Y = (operand).origin[1],                     \
    .prefix##Z = (operand).origin[2], .prefix##Host = (void *)(uintptr_t)(operand).address,        \
    .prefix##Device = (operand).address, .prefix##Pitch = (size_t)(operand).pitch,                 \
    .prefix##Height = (size_t)(operand).height

#define COPY_FIELDS(to, from, texels)                                                              \
    OPERAND_FIELDS(dst, to), OPERAND_FIELDS(src, from), .WidthInBytes = (size_t)row_bytes(texels), \
                                                        .Height = (texels)->count[1],              \
                                                        .Depth = (texels)->count[2]

static CUresult queue(const txs_transfer *transfer)
{
    const txs_texels *texels = &transfer->texels;
    driver_operand to = describe(&transfer->to, texels);
    driver_operand from = describe(&transfer->from, texels);

    /* Many short rows are far slower than one long one. */
    if (is_contiguous(&to, texels) && is_contiguous(&from, texels))
        return txs_cu.memcpy_async(to.address, from.address,
                                   (size_t)row_bytes(texels) * texels->count[1] * texels->count[2],
                                   transfer->stream);

    const texsurf_context *source = transfer->from.owner;
    if (from.array && source->device != transfer->context->device) {
        CUDA_MEMCPY3D_PEER copy = {COPY_FIELDS(to, from, texels), .srcContext = source->handle,
                                   .dstContext = transfer->context->handle};
        return txs_cu.memcpy_3d_peer_async(&copy, transfer->stream);
    }
    return txs_cu.memcpy_3d_async(&(CUDA_MEMCPY3D){COPY_FIELDS(to, from, texels)},
                                  transfer->stream);
}

texsurf_status txs_copy_by_driver(const txs_transfer *transfer, texsurf_error *err)
{
    CUresult result = queue(transfer);
    /* The driver has taken a pageable source on return, but promises nothing of such a target. */
    if (result == CUDA_SUCCESS && txs_operand_is_pageable(&transfer->to))
        result = txs_cu.stream_synchronize(transfer->stream);
    return txs_driver_status(result, "copy", err);
}
