/* The source or the target of a copy: part of an array's level, memory, or a texel to repeat. */
#ifndef TXS_CUDA_COPY_OPERAND_H
#define TXS_CUDA_COPY_OPERAND_H

#include "core/model/span.h"
#include "cuda/resource/resources.h"
#include "cuda/runtime/pointer.h"

typedef struct txs_operand {
    texsurf_array *array;
    uint32_t level;
    uint32_t origin[3];       /* In the units of a txs_box. */
    texsurf_texture *texture; /* To read it through, in place of one that it keeps. */

    const unsigned char *fill;

    txs_span span;
    txs_residence residence;
    bool partly_pinned;     /* Pageable in effect, but the driver's copies refuse it. */
    uint64_t kernel_offset; /* What kernels add to the span's addresses. */
    texsurf_context *owner; /* Of the array or buffer; NULL for bare addresses. */
} txs_operand;

/*
 * Check a caller's texsurf_source or texsurf_target for so many texels, and find out where it lies.
 * The context must be current.
 */
texsurf_status txs_operand_locate(const texsurf_context *context, CUstream stream,
                                  const void *memory, const char *name, const txs_texels *texels,
                                  txs_operand *out, texsurf_error *err);

/* The second half of that, for an operand whose span is set. */
texsurf_status txs_operand_place(const texsurf_context *context, CUstream stream, bool on_host,
                                 const char *name, txs_operand *operand, texsurf_error *err);

/* The same operand, starting so many texels further on. */
txs_operand txs_operand_advance(const txs_operand *operand, uint64_t x, uint64_t y, uint64_t z);

/* Whether the context's kernels can read and write it. */
bool txs_operand_suits_kernels(const texsurf_context *context, const txs_operand *operand);

/*
 * Call after queuing work on the operand, which may be another context's. It passes a failure on:
 * part of the work may have been queued all the same.
 */
static inline texsurf_status txs_operand_guard(const txs_operand *operand, texsurf_context *context,
                                               CUstream stream, texsurf_status so_far,
                                               texsurf_error *err)
{
    if (!operand->owner)
        return so_far;
    texsurf_status status =
        txs_guard_use_elsewhere(operand->owner, context, stream, so_far == TEXSURF_OK ? err : NULL);
    return so_far != TEXSURF_OK ? so_far : status;
}

static inline bool txs_operand_is_memory(const txs_operand *operand)
{
    return !operand->array && !operand->fill;
}

static inline bool txs_operand_is_pageable(const txs_operand *operand)
{
    return txs_operand_is_memory(operand) && operand->residence == TXS_PAGEABLE;
}

static inline bool txs_operand_holds_blocks(const txs_operand *operand)
{
    return operand->array && txs_format_is_block(txs_format_of(operand->array->desc.format));
}

static inline bool txs_operand_is_on_device(const txs_operand *operand)
{
    return operand->array || operand->residence == TXS_THIS_DEVICE;
}

static inline uint32_t txs_texel_bytes(const txs_texels *texels)
{
    return texels->channels * texels->channel_bytes;
}

static inline uint64_t txs_texels_bytes(const txs_texels *texels)
{
    return txs_texel_bytes(texels) * texels->count[0] * texels->count[1] * texels->count[2];
}

#endif
