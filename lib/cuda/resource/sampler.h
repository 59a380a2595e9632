/* Samplers as the driver's texture descriptor. */
#ifndef TXS_CUDA_RESOURCE_SAMPLER_H
#define TXS_CUDA_RESOURCE_SAMPLER_H

#include "core/check/checks.h"
#include "cuda/runtime/driver.h"

CUDA_TEXTURE_DESC txs_sampler_to_driver(const txs_texture_plan *plan);

#endif
