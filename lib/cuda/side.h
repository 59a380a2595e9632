/* One side of a copy: part of an array's level, memory, or a texel to repeat. */
#ifndef TXS_CUDA_SIDE_H
#define TXS_CUDA_SIDE_H

#include "core/span.h"
#include "cuda/pointer.h"
#include "cuda/resources.h"

typedef struct txs_side {
    texsurf_array *array;
    uint32_t level;
    uint32_t origin[3]; /* In the units of a txs_box. */

    const unsigned char *fill;

    txs_span span;
    txs_residence residence;
    bool partly_pinned;     /* Pageable in effect, but the driver's copies refuse it. */
    uint64_t kernel_offset; /* What kernels add to the span's addresses. */
    texsurf_context *owner; /* Of the array or buffer; NULL for bare addresses. */
} txs_side;

/*
 * Check a caller's texsurf_source or texsurf_target for so many texels, and find out where it lies.
 * The context must be current.
 */
texsurf_status txs_side_locate(const texsurf_context *context, CUstream stream, const void *memory,
                               const char *name, const txs_texels *texels, txs_side *out,
                               texsurf_error *err);

/* The second half of that, for a side whose span is set. */
texsurf_status txs_side_place(const texsurf_context *context, CUstream stream, bool on_host,
                              const char *name, txs_side *side, texsurf_error *err);

/* The same side, starting so many texels further on. */
txs_side txs_side_advance(const txs_side *side, uint64_t x, uint64_t y, uint64_t z);

/* Whether the context's kernels can read and write it. */
bool txs_side_suits_kernels(const texsurf_context *context, const txs_side *side);

/*
 * Call after queuing work on the side, which may be another context's. It passes a failure on:
 * part of the work may have been queued all the same.
 */
static inline texsurf_status txs_side_guard(const txs_side *side, texsurf_context *context,
                                            CUstream stream, texsurf_status so_far,
                                            texsurf_error *err)
{
    if (!side->owner)
        return so_far;
    texsurf_status status =
        txs_guard_foreign_use(side->owner, context, stream, so_far == TEXSURF_OK ? err : NULL);
    return so_far != TEXSURF_OK ? so_far : status;
}

static inline bool txs_side_is_memory(const txs_side *side)
{
    return !side->array && !side->fill;
}

static inline bool txs_side_is_pageable(const txs_side *side)
{
    return txs_side_is_memory(side) && side->residence == TXS_PAGEABLE;
}

static inline bool txs_side_is_on_device(const txs_side *side)
{
    return side->array || side->residence == TXS_THIS_DEVICE;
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
