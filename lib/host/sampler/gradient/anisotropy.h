/* The taps that an anisotropic fetch takes in one level. */
#ifndef TXS_HOST_SAMPLER_GRADIENT_ANISOTROPY_H
#define TXS_HOST_SAMPLER_GRADIENT_ANISOTROPY_H

#include "host/sampler/state.h"

enum {
    TXS_MAX_TAPS = 16,
    TXS_MAX_TAP_BITS = 2 /* The bits by which a tap's weight is finer than a step. */
};

/* They lie in a line, evenly to either side of the sample's position. */
typedef struct txs_taps {
    int count;
    int32_t stride[2]; /* Half the way from one to the next, in steps of a texel. */
    int bits;          /* Weights count in steps, halved so many times. */
    int32_t weights[TXS_MAX_TAPS];
} txs_taps;

/*
 * `ratio` is the logarithm of the footprint's length over the taps' spacing, and `spacing` that of
 * the spacing in texels. They and the level's weight count steps. `direction` is a txs_ellipse's.
 */
txs_taps txs_spread_taps(const int32_t direction[2], int32_t ratio, int32_t spacing,
                         int32_t weight);

/* The direction of a vector whose components have sizes below 32, at a length of about 64. */
void txs_find_direction(const uint32_t tops[2], const bool negative[2], int32_t direction[2]);

#endif
