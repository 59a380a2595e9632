/*
 * The texture unit's way from a coordinate to two texels and their weights. It is both C and CUDA
 * C.
 */
#ifndef TXS_PTX_SAMPLE_WEIGHTS_H
#define TXS_PTX_SAMPLE_WEIGHTS_H

#include "resample/interpolation.h"
#include "sample/storage.h"

/* Positions, weights and levels of detail count in steps of 1 / TXS_ONE. */
enum {
    TXS_STEP_BITS = 8,
    TXS_ONE = 1 << TXS_STEP_BITS,
    TXS_HALF = TXS_ONE / 2
};

TEXSURF_TEXEL_FN int64_t txs_clamp(int64_t value, int64_t low, int64_t high)
{
    return value < low ? low : value > high ? high : value;
}

/* Floats are taken apart as integers, which no compiler flag can change. */
enum {
    TXS_FLOAT_FRACTION_BITS = 23,
    TXS_FLOAT_BIAS = 127,
    TXS_FLOAT_INFINITY = 0x7F800000
};

TEXSURF_TEXEL_FN uint32_t txs_float_magnitude(uint32_t bits)
{
    return bits & 0x7FFFFFFF;
}

TEXSURF_TEXEL_FN bool txs_float_is_nan(uint32_t bits)
{
    return txs_float_magnitude(bits) > TXS_FLOAT_INFINITY;
}

/*
 * A float rounded down to so many fraction bits, 23 at most. NaN and subnormals are 0. From 2^33
 * on, where every float is a multiple of 1024 and lies outside every image, it only stays so.
 */
TEXSURF_TEXEL_FN int64_t txs_float_to_fixed(uint32_t bits, uint32_t fraction_bits)
{
    int64_t exponent = txs_float_magnitude(bits) >> TXS_FLOAT_FRACTION_BITS;
    if (exponent == 0 || txs_float_is_nan(bits))
        return 0;
    int64_t significand = (int64_t)((bits & 0x7FFFFF) | 0x800000) << 34;
    int64_t shift = TXS_FLOAT_BIAS + TXS_FLOAT_FRACTION_BITS + 34 - exponent - fraction_bits;
    return (bits >> 31 ? -significand : significand) >> txs_clamp(shift, 24 - fraction_bits, 63);
}

/* The same, rounded towards zero. */
TEXSURF_TEXEL_FN int64_t txs_float_truncate(uint32_t bits, uint32_t fraction_bits)
{
    int64_t size = txs_float_to_fixed(txs_float_magnitude(bits), fraction_bits);
    return bits >> 31 ? -size : size;
}

enum {
    TXS_LEAST_COORDINATE_BITS = 21
};

/* From a normalized coordinate with so many fraction bits, to half steps from the edge. */
TXS_INLINE int64_t txs_scale_to_half_steps(int64_t fixed, uint32_t bits, uint32_t size,
                                           unsigned mode)
{
    int64_t one = (int64_t)1 << bits;
    if (mode == TXS_WRAP)
        fixed &= one - 1;
    else if (mode == TXS_MIRROR)
        fixed &= 2 * one - 1;
    else
        fixed = txs_clamp(fixed, -64 * one, 64 * one); /* No tap comes back from there. */
    return fixed * size >> (bits - TXS_STEP_BITS - 1);
}

/* The linear filter's position, which counts from the centre of the first texel. */
TXS_INLINE int64_t txs_steps_from_centre(int64_t half_steps)
{
    return ((half_steps + 1) >> 1) - TXS_HALF;
}

/* In place of a texel's index: the border, or the texel that a cube's corner lacks. */
#define TXS_NO_TEXEL ((int64_t)-1)

/* With wrap and mirror, a position lies within half a texel of the first period. */
TXS_INLINE int64_t txs_apply_address(unsigned mode, int64_t i, int64_t size)
{
    if ((uint64_t)i < (uint64_t)size)
        return i;
    switch (mode) {
    case TXS_BORDER:
        return TXS_NO_TEXEL;
    case TXS_WRAP:
        return i < 0 ? size - 1 : 0;
    case TXS_MIRROR:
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
