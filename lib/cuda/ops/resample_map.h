/* How the map of a resampling moves through its source, as far as the choice of tiles cares. */
#ifndef TXS_CUDA_OPS_RESAMPLE_MAP_H
#define TXS_CUDA_OPS_RESAMPLE_MAP_H

#include "cuda/ops/resample_tile.h"

typedef struct txs_tiling_problem {
    const txs_resample_plan *plan;
    double slopes[3][3]; /* Of each coordinate along each axis of the target. */
    uint64_t target_texels;
    unsigned taps, sample_taps; /* Along one axis, and along all together. */
    unsigned source_bytes, target_bytes;
    txs_tile_limits limits;
    unsigned walk;
    bool is_straight; /* The walk moves only its own axis of the source. */
    bool slides;
} txs_tiling_problem;

/* The texels of the source for each of the target, and whether those are many. */
double txs_shrinking_of(const txs_tiling_problem *work);
bool txs_shrinks(const txs_tiling_problem *work);

/* Whether a matrix takes most of the target beyond the ends of axes whose address mode `counts`. */
bool txs_lies_mostly_outside(const txs_tiling_problem *work, int (*counts)(unsigned mode));

/* Whether a matrix is so steep that neighbours share no row of their many taps. */
bool txs_scatters(const txs_tiling_problem *work);

#endif
