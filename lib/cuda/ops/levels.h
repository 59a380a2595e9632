/* Mip levels whose texels have a meaning, on the GPU. The context must be current. */
#ifndef TXS_CUDA_OPS_LEVELS_H
#define TXS_CUDA_OPS_LEVELS_H

#include "cuda/resource/resources.h"
#include "host/resample/levels.h"

texsurf_status txs_launch_reductions(const txs_level_plan *plan, texsurf_array *array,
                                     CUstream stream, texsurf_error *err);
texsurf_status txs_launch_coverage(const txs_level_plan *plan, texsurf_array *array,
                                   CUstream stream, texsurf_error *err);

#endif
