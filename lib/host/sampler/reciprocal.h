/* The GPU's approximate reciprocal, by which a kernel scales a cube's direction. */
#ifndef TXS_HOST_SAMPLER_RECIPROCAL_H
#define TXS_HOST_SAMPLER_RECIPROCAL_H

#include <stdint.h>

/* `rcp.approx.ftz.f32`, from the bits of a float that is neither negative nor NaN. */
uint32_t txs_reciprocal(uint32_t bits);

#endif
