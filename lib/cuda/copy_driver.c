/* Copies that the driver can make by itself. */
#include "cuda/transfer.h"

/* One side in the words of CUDA_MEMCPY3D. */
typedef struct driver_side {
    CUmemorytype type;
    CUarray array;
    size_t origin[3]; /* x counts bytes. */
    uint64_t address;
    int64_t pitch;
    int64_t height;
} driver_side;

static int64_t row_bytes(const txs_texels *texels)
{
    return (int64_t)texels->count[0] * txs_texel_bytes(texels);
}

static driver_side describe(const txs_side *side, const txs_texels *texels)
{
    if (side->array)
        return (driver_side){
            .type = CU_MEMORYTYPE_ARRAY,
            .array = side->array->levels[side->level],
            .origin = {(size_t)side->origin[0] * txs_texel_bytes(texels), side->origin[1],
                       side->origin[2]},
        };

    driver_side memory = {
        .type = side->residence == TXS_PAGEABLE      ? CU_MEMORYTYPE_HOST
                : side->residence == TXS_THIS_DEVICE ? CU_MEMORYTYPE_DEVICE
                                                     : CU_MEMORYTYPE_UNIFIED,
        .address = side->span.address,
        .pitch = row_bytes(texels),
        .height = (int64_t)texels->count[1],
    };
    if (texels->count[1] > 1 || texels->count[2] > 1)
        memory.pitch = side->span.stride[texels->count[1] > 1 ? 1 : 2];
    if (texels->count[2] > 1 && memory.pitch != 0)
        memory.height = side->span.stride[2] / memory.pitch;
    return memory;
}

static bool is_contiguous(const driver_side *side, const txs_texels *texels)
{
    return !side->array && side->pitch == row_bytes(texels) &&
           side->height == (int64_t)texels->count[1];
}

bool txs_driver_takes(const texsurf_context *context, const txs_side *side,
                      const txs_texels *texels)
{
    if (side->array)
        return true;
    if (side->fill || side->partly_pinned || !txs_span_has_packed_rows(&side->span, texels))
        return false;

    driver_side memory = describe(side, texels);
    bool one_row = texels->count[1] == 1 && texels->count[2] == 1;
    return one_row ||
           (memory.pitch >= row_bytes(texels) && memory.height >= (int64_t)texels->count[1] &&
            (uint64_t)memory.pitch <= context->profile.limits[TEXSURF_LIMIT_COPY_PITCH] &&
            (texels->count[2] == 1 || side->span.stride[2] % memory.pitch == 0));
}

/*
 * Measured with driver 580: in a mipmapped array with layers, an x of 64 KiB or more is taken as 0.
 * A borrowed CUarray may be a level of one, so all arrays with layers or faces get the doubt.
 */
bool txs_driver_loses_origin(const txs_side *side, const txs_texels *texels)
{
    const uint64_t least_lost = 65536;
    if (!side->array || (uint64_t)side->origin[0] * txs_texel_bytes(texels) < least_lost)
        return false;
    const txs_shape *shape = txs_shape_of(side->array->desc.shape);
    return shape->layered || shape->faces > 1;
}

/* CUDA_MEMCPY3D and CUDA_MEMCPY3D_PEER have these fields in common. */
#define SIDE_FIELDS(prefix, side)                                                                  \
    .prefix##MemoryType = (side).type, .prefix##Array = (side).array,                              \
    .prefix##XInBytes = (side).origin[0], .prefix##Y = (side).origin[1],                           \
    .prefix##Z = (side).origin[2], .prefix##Host = (void *)(uintptr_t)(side).address,              \
    .prefix##Device = (side).address, .prefix##Pitch = (size_t)(side).pitch,                       \
    .prefix##Height = (size_t)(side).height

#define COPY_FIELDS(to, from, texels)                                                              \
    SIDE_FIELDS(dst, to), SIDE_FIELDS(src, from), .WidthInBytes = (size_t)row_bytes(texels),       \
                                                  .Height = (texels)->count[1],                    \
                                                  .Depth = (texels)->count[2]

static CUresult queue(const txs_transfer *transfer)
{
    const txs_texels *texels = &transfer->texels;
    driver_side to = describe(&transfer->to, texels);
    driver_side from = describe(&transfer->from, texels);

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
    if (result == CUDA_SUCCESS && txs_side_is_pageable(&transfer->to))
        result = txs_cu.stream_synchronize(transfer->stream);
    return txs_driver_status(result, "copy", err);
}
