/* The box of the source that a tile stages in shared memory. */
#ifndef TXS_CUDA_OPS_RESAMPLE_BOX_H
#define TXS_CUDA_OPS_RESAMPLE_BOX_H

#include "core/base/arithmetic.h"
#include "cuda/ops/resample_map.h"

enum {
    /* Every GPU has 48 KiB, and the kernels need a little besides. */
    TXS_MOST_TILE_SHARED = 47 << 10
};

/* Rows that lie an odd multiple apart start in different banks. */
static inline uint64_t txs_odd_multiple(uint64_t least, uint64_t of)
{
    return (txs_divide_up(least, of) | 1) * of;
}

/* False if the box does not fit in that room, beside the tile, or would not pay. */
bool txs_add_box(const txs_tiling_problem *work, unsigned room, txs_resample_tile *tile);

/* Keep the taps of a warp in different banks, as far as the room allows. */
void txs_pad_box(const txs_tiling_problem *work, txs_resample_tile *tile);

#endif
