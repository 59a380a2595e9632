/* Copies that the driver can make by itself. */
#include "core/check/backing.h"
#include "cuda/copy/transfer.h"

#include <texsurf/sparse.h>

enum {
    /* The driver reads an array into unaligned device memory rightly in rows up to this. */
    MOST_UNALIGNED_BYTES = 32 << 10
};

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

static bool has_layers(const texsurf_array *array)
{
    const txs_shape *shape = txs_shape_of(array->desc.shape);
    return shape->layered || shape->faces > 1;
}

/* A borrowed CUarray may be a level of a chain, and the driver does not tell. */
bool txs_driver_loses_origin(const txs_operand *operand, const txs_texels *texels)
{
    const texsurf_array *array = operand->array;
    return array && (uint64_t)operand->origin[0] * txs_texel_bytes(texels) >= TXS_LOST_X_BYTES &&
           has_layers(array) && (array->mipmapped || array->base.borrowed);
}

static bool misplaces(const txs_operand *operand, const txs_operand *other,
                      const txs_texels *texels)
{
    bool device_memory = !other->array && other->residence == TXS_THIS_DEVICE;
    return txs_driver_loses_origin(operand, texels) &&
           (!device_memory || txs_operand_holds_blocks(operand));
}

/* Within one array that has layers and no levels, the driver reads the target's layer. */
static bool confuses_layers(const txs_operand *to, const txs_operand *from)
{
    return to->array && from->array &&
           to->array->levels[to->level] == from->array->levels[from->level] &&
           has_layers(to->array) && !to->array->mipmapped && to->origin[2] != from->origin[2];
}

bool txs_driver_needs_host(const txs_operand *operand)
{
    const texsurf_array *array = operand->array;
    return array && texsurf_array_get_backing(array) == TEXSURF_BACKING_SPARSE &&
           txs_check_sparse_surfaces(&(txs_checker){0}, &array->desc, operand->level + 1);
}

static bool scrambles(const txs_operand *operand, const txs_operand *other)
{
    return (other->array || (other->residence != TXS_PAGEABLE && other->residence != TXS_PINNED)) &&
           txs_driver_needs_host(operand);
}

bool txs_driver_copies_rightly(const txs_transfer *transfer)
{
    const txs_operand *to = &transfer->to;
    const txs_operand *from = &transfer->from;
    const txs_texels *texels = &transfer->texels;
    return txs_driver_takes(transfer->context, to, texels) &&
           txs_driver_takes(transfer->context, from, texels) && !misplaces(to, from, texels) &&
           !misplaces(from, to, texels) && !confuses_layers(to, from) && !scrambles(to, from) &&
           !scrambles(from, to);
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

/* Past 32 KiB of such a row, the driver repeats the row's start, in managed memory too. */
static bool is_unaligned_read(const txs_transfer *transfer)
{
    const txs_operand *from = &transfer->from;
    if (!from->array || txs_operand_holds_blocks(from) || transfer->to.array ||
        transfer->to.residence == TXS_PAGEABLE || transfer->to.residence == TXS_PINNED)
        return false;
    driver_operand to = describe(&transfer->to, &transfer->texels);
    uint64_t x_bytes = (uint64_t)from->origin[0] * txs_texel_bytes(&transfer->texels);
    return ((to.address - x_bytes) | (uint64_t)to.pitch) % sizeof(uint32_t) != 0;
}

static CUresult queue_in_columns(const txs_transfer *transfer)
{
    uint64_t width = transfer->texels.count[0];
    uint64_t step = MOST_UNALIGNED_BYTES / txs_texel_bytes(&transfer->texels);
    CUresult result = CUDA_SUCCESS;
    for (uint64_t x = 0; x < width && result == CUDA_SUCCESS; x += step) {
        txs_transfer part = txs_transfer_columns(transfer, x, TXS_MIN(step, width - x));
        result = queue(&part);
    }
    return result;
}

texsurf_status txs_copy_by_driver(const txs_transfer *transfer, texsurf_error *err)
{
    CUresult result = is_unaligned_read(transfer) ? queue_in_columns(transfer) : queue(transfer);
    /* The driver has taken a pageable source on return, but promises nothing of such a target. */
    if (result == CUDA_SUCCESS && txs_operand_is_pageable(&transfer->to))
        result = txs_cu.stream_synchronize(transfer->stream);
    return txs_driver_status(result, "copy", err);
}
