/* Along one axis: from a coordinate to a position, two texels, and the split of a weight. */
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
    if (state->address[axis] == TEXSURF_ADDRESS_WRAP)
        fixed &= one - 1;
    else if (state->address[axis] == TEXSURF_ADDRESS_MIRROR)
        fixed &= 2 * one - 1;
    else
        fixed = txs_clamp(fixed, -64 * one, 64 * one); /* No tap comes back from there. */
    return fixed * level->size[axis] >> (bits - TXS_STEP_BITS - 1);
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
    int64_t position = state->linear ? ((half_steps + 1) >> 1) - TXS_HALF
                                     : (half_steps >> (TXS_STEP_BITS + 1)) * TXS_ONE;
    if (state->address[axis] == TEXSURF_ADDRESS_CLAMP && !state->seamless && !state->gathers)
        return txs_clamp(position, 0, ((int64_t)level->size[axis] - 1) * TXS_ONE);
    return position;
}

/* With wrap and mirror, a position lies within half a texel of the first period. */
TXS_INLINE int64_t txs_apply_address(texsurf_address mode, int64_t i, int64_t size)
{
    if ((uint64_t)i < (uint64_t)size)
        return i;
    switch (mode) {
    case TEXSURF_ADDRESS_BORDER:
        return TXS_NO_TEXEL;
    case TEXSURF_ADDRESS_WRAP:
        return i < 0 ? size - 1 : 0;
    case TEXSURF_ADDRESS_MIRROR:
        return i < 0 || i >= 2 * size ? 0 : 2 * size - 1 - i;
    default:
        return i < 0 ? 0 : size - 1;
    }
}

/* A fraction of a weight, to the nearest step, halves up. The other side gets what is left. */
TXS_INLINE int32_t txs_part_of(int32_t weight, int32_t fraction)
{
    return (weight * fraction + TXS_HALF) >> TXS_STEP_BITS;
}

/* Among the four texels of a quad. */
TXS_INLINE void txs_share_weight(int32_t weight, int32_t across, int32_t down, int32_t weights[4])
{
    int32_t right = txs_part_of(weight, across);
    int32_t left = weight - right;
    weights[0] = txs_part_of(left, TXS_ONE - down);
    weights[2] = left - weights[0];
    weights[3] = txs_part_of(right, down);
    weights[1] = right - weights[3];
}

#endif
