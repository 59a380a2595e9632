/* The tiles of the kernels that scale by the area or the Lanczos filter. */
#ifndef TXS_CUDA_OPS_SCALE_TILE_H
#define TXS_CUDA_OPS_SCALE_TILE_H

#include "blend/job.h"
#include "core/check/resampling.h"

/* Fill in how a job is cut up, from its map. Returns how many times four values a run has. */
uint32_t txs_choose_scaling_tiles(const txs_resample_plan *plan, uint32_t channels,
                                  txs_blend_job *job);

/* The TXS_BLEND_TRAITS that give the kernel no more code than those tiles need. */
unsigned txs_scaling_traits(const txs_resample_plan *plan, const txs_blend_job *job,
                            uint32_t run_quads);

#endif
