/* The tiles of the kernels that scale by the area or the Lanczos filter. */
#ifndef TXS_CUDA_OPS_SCALE_TILE_H
#define TXS_CUDA_OPS_SCALE_TILE_H

#include "blend/job.h"
#include "core/check/resampling.h"

/* Fill in how a job is cut up, from its map. Returns how many times four values a run has. */
uint32_t txs_choose_scaling_tiles(const txs_resample_plan *plan, uint32_t channels,
                                  txs_blend_job *job);

#endif
