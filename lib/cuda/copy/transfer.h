/* Moving texels from one operand to another. The context must be current, and no count 0. */
#ifndef TXS_CUDA_COPY_TRANSFER_H
#define TXS_CUDA_COPY_TRANSFER_H

#include "core/check/chain.h"
#include "core/model/region.h"
#include "cuda/copy/operand.h"

typedef struct txs_transfer {
    texsurf_context *context;
    CUstream stream;
    txs_operand to;
    txs_operand from;
    txs_texels texels;
} txs_transfer;

/* The columns from x on, as a copy of their own. */
static inline txs_transfer txs_transfer_columns(const txs_transfer *transfer, uint64_t x,
                                                uint64_t count)
{
    txs_transfer part = *transfer;
    part.to = txs_operand_advance(&transfer->to, x, 0, 0);
    part.from = txs_operand_advance(&transfer->from, x, 0, 0);
    part.texels.count[0] = count;
    return part;
}

/* A box of it, likewise. */
static inline txs_transfer txs_transfer_box(const txs_transfer *transfer, const txs_box *box)
{
    const uint32_t *at = box->origin;
    txs_transfer part = *transfer;
    part.to = txs_operand_advance(&transfer->to, at[0], at[1], at[2]);
    part.from = txs_operand_advance(&transfer->from, at[0], at[1], at[2]);
    for (int axis = 0; axis < 3; axis++)
        part.texels.count[axis] = box->count[axis];
    return part;
}

/* By the fastest way that can do it, through temporary memory if there is no other. */
texsurf_status txs_transfer_run(const txs_transfer *transfer, texsurf_error *err);

/* Only some boxes of it, outside any capture. Threads share boxes that are too small to cut. */
texsurf_status txs_transfer_boxes(const txs_transfer *transfer, const txs_box *boxes, size_t count,
                                  texsurf_error *err);

typedef enum txs_direction {
    TXS_INTO_ARRAY,
    TXS_OUT_OF_ARRAY
} txs_direction;

/* The same between a box, whose slices need not follow one another, and memory. */
texsurf_status txs_array_exchange(texsurf_array *array, const txs_box *box,
                                  const txs_operand *memory, txs_direction direction,
                                  CUstream stream, texsurf_error *err);

/* Refuse an operand that a capture of the stream could not record, before anything is queued. */
texsurf_status txs_check_capture(const txs_operand *operand, const char *name, CUstream stream,
                                 texsurf_error *err);

/* The driver's own copy: packed rows, at a positive pitch that also divides the slices' stride. */
bool txs_driver_takes(const texsurf_context *context, const txs_operand *operand,
                      const txs_texels *texels);
texsurf_status txs_copy_by_driver(const txs_transfer *transfer, texsurf_error *err);

/* Whether it takes both operands, and has no known fault for them. */
bool txs_driver_copies_rightly(const txs_transfer *transfer);

/*
 * In a chain with layers, the driver takes an x of 64 KiB or more as that much less. It is right
 * only between plain texels and device memory.
 */
bool txs_driver_loses_origin(const txs_operand *operand, const txs_texels *texels);

/* A sparse array whose surfaces are wrong is copied rightly only to and from host memory. */
bool txs_driver_needs_host(const txs_operand *operand);

/*
 * Copies by our kernels, for operands that they can reach. A wide kernel moves several texels with
 * each access.
 */
bool txs_kernels_beat_driver(const txs_transfer *transfer);
bool txs_kernels_are_wide(const txs_transfer *transfer);
texsurf_status txs_copy_by_kernel(const txs_transfer *transfer, texsurf_error *err);

/* The fallback where no kernel can load, between memories. A fill's target must be tight. */
texsurf_status txs_copy_without_kernels(const txs_transfer *transfer, texsurf_error *err);

/*
 * Copies of pageable memory through pinned lanes. txs_lane_for gives NULL if another way is better.
 * The copy takes one box or more, or everything if `boxes` is NULL and their count 1.
 */
txs_lane *txs_lane_for(const txs_transfer *transfer);
texsurf_status txs_copy_by_lanes(const txs_transfer *transfer, const txs_box *boxes,
                                 size_t box_count, txs_lane *lane, texsurf_error *err);

#endif
