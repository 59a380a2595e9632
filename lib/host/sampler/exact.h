/* What a sample would be if nothing were rounded on the way: in doubles, for explanations. */
#ifndef TXS_HOST_SAMPLER_EXACT_H
#define TXS_HOST_SAMPLER_EXACT_H

#include "host/sampler/footprint.h"

/* The value that a channel of a fetched texel stands for, or the border's if it is NULL. */
double txs_exact_texel(const txs_sampler_state *state, const unsigned char *texel,
                       uint32_t channel);

static inline bool txs_axis_repeats(const txs_sampler_state *state, uint32_t axis)
{
    return state->address[axis] == TEXSURF_ADDRESS_WRAP ||
           state->address[axis] == TEXSURF_ADDRESS_MIRROR;
}

/* In texels from the level's edge; within the first period, if the axis repeats. */
double txs_exact_distance(const txs_sampler_state *state, const uint32_t *row, uint32_t level,
                          uint32_t axis);

/* By gradient, it takes the hardware's level of detail, and knows no anisotropy. */
void txs_exact_sample(const txs_sampler_state *state, const uint32_t *row, double values[4]);

#endif
