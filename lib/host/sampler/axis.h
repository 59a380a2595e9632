/* Along one axis: from a coordinate to a position, under a sampler's state. */
#ifndef TXS_HOST_SAMPLER_AXIS_H
#define TXS_HOST_SAMPLER_AXIS_H

#include "host/sampler/footprint.h"

/* In half steps from the level's edge. */
TXS_INLINE int64_t txs_distance_from_edge(const txs_sampler_state *state,
                                          const txs_sampled_level *level, uint32_t axis,
                                          uint32_t coordinate)
{
    if (!state->normalized)
        return txs_float_to_fixed(coordinate, TXS_STEP_BITS + 1);

    uint32_t bits = level->coordinate_bits[axis];
    int64_t one = INT64_C(1) << bits;
    int64_t fixed = state->shape.faces > 1
                        ? txs_clamp(txs_float_to_fixed(coordinate, bits - 1) + one / 2, 0, one)
                        : txs_float_to_fixed(coordinate, bits);
    return txs_scale_to_half_steps(fixed, bits, level->size[axis], state->address[axis]);
}

/* An anisotropic tap stays within the first period. */
static inline int64_t txs_move_along(const txs_sampler_state *state, uint32_t axis, int64_t size,
                                     int64_t half_steps)
{
    int64_t period = size << (TXS_STEP_BITS + 1);
    if (state->seamless)
        return half_steps;
    if (state->address[axis] == TEXSURF_ADDRESS_MIRROR)
        period *= 2;
    else if (state->address[axis] != TEXSURF_ADDRESS_WRAP)
        return half_steps;
    return (half_steps % period + period) % period;
}

/* In steps from the centre of the level's first texel, as the offset counts them. */
TXS_INLINE int64_t txs_position_on_axis(const txs_sampler_state *state,
                                        const txs_sampled_level *level, uint32_t axis,
                                        uint32_t coordinate, int64_t offset)
{
    int64_t half_steps = txs_distance_from_edge(state, level, axis, coordinate);
    if (offset != 0)
        half_steps = txs_move_along(state, axis, level->size[axis], half_steps + 2 * offset);
    int64_t position = state->linear ? txs_steps_from_centre(half_steps)
                                     : (half_steps >> (TXS_STEP_BITS + 1)) * TXS_ONE;
    if (state->address[axis] == TEXSURF_ADDRESS_CLAMP && !state->seamless && !state->gathers)
        return txs_clamp(position, 0, ((int64_t)level->size[axis] - 1) * TXS_ONE);
    return position;
}

#endif
