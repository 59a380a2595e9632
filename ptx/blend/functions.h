/*
 * The few functions of floats that filters need, since the library has no libm. It is both C and
 * CUDA C.
 */
#ifndef TXS_PTX_BLEND_FUNCTIONS_H
#define TXS_PTX_BLEND_FUNCTIONS_H

#include "resample/interpolation.h"

#ifndef __cplusplus
#include <stdbool.h>
#endif

/* Registers take no index, so each loop over a small array is unrolled. */
#ifdef __CUDA_ARCH__
#define TXS_UNROLL _Pragma("unroll")
#define TXS_KEEP_LOOP _Pragma("unroll 1")
#else
#define TXS_UNROLL _Pragma("GCC unroll 9")
#define TXS_KEEP_LOOP
#endif

TEXSURF_TEXEL_FN float txs_magnitude(float value)
{
#ifdef __CUDA_ARCH__
    return fabsf(value);
#else
    return __builtin_fabsf(value);
#endif
}

/* These two give b if a is NaN. */
TEXSURF_TEXEL_FN float txs_lesser(float a, float b)
{
#ifdef __CUDA_ARCH__
    return fminf(a, b);
#else
    return a < b ? a : b;
#endif
}

TEXSURF_TEXEL_FN float txs_greater(float a, float b)
{
#ifdef __CUDA_ARCH__
    return fmaxf(a, b);
#else
    return a > b ? a : b;
#endif
}

TEXSURF_TEXEL_FN float txs_held(float value, float low, float high)
{
    return txs_lesser(txs_greater(value, low), high);
}

/* For a value that fits an int. */
TEXSURF_TEXEL_FN int txs_floor(float value)
{
#ifdef __CUDA_ARCH__
    return __float2int_rd(value);
#else
    return (int)value - ((float)(int)value > value);
#endif
}

TEXSURF_TEXEL_FN float txs_dot(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The nearest float to the square root of a finite value; 0 for one below the normal floats. */
TEXSURF_TEXEL_FN float txs_root(float value)
{
    if (!(value >= 0x1p-126F))
        return 0;
#ifdef __CUDA_ARCH__
    return __fsqrt_rn(value);
#else
    /* Halving the exponent guesses the inverse root, and Newton's steps square the error. */
    double inverse = texsurf_bits_to_float(0x5F400000U - (texsurf_float_to_bits(value) >> 1));
    for (int step = 0; step < 5; step++)
        inverse *= 1.5 - 0.5 * value * inverse * inverse;
    return (float)(value * inverse);
#endif
}

/* The next three give the same bits on CPU and GPU, since no product is fused with a sum. */
TEXSURF_TEXEL_FN float txs_plus_product(float sum, float a, float b)
{
    return sum + txs_float_product(a, b);
}

/* For a normal float above 0. */
TEXSURF_TEXEL_FN float txs_logarithm(float value)
{
    /* The fraction is taken from 0.71 to 1.41, where the series of atanh is short. */
    unsigned bits = texsurf_float_to_bits(value) + (0x3F800000U - 0x3F3504F3U);
    float fraction = texsurf_bits_to_float((bits & 0x7FFFFFU) + 0x3F3504F3U);
    float ratio = (fraction - 1) / (fraction + 1), square = txs_float_product(ratio, ratio);
    float series = txs_plus_product(0.4F, square, 0.2985F);
    series = txs_plus_product(2, square, txs_plus_product(2.0F / 3, square, series));
    return txs_plus_product(txs_float_product(ratio, series), (float)((int)(bits >> 23) - 127),
                            0.69314718F);
}

/* Within 1e-6 of itself, for a finite base above 0. It is held below the largest float. */
TEXSURF_TEXEL_FN float txs_power(float base, float exponent)
{
    float logarithm = txs_lesser(txs_float_product(txs_logarithm(base), exponent), 88);
    int doublings = txs_floor(txs_plus_product(0.5F, logarithm, 1.44269504F));
    float rest = txs_plus_product(logarithm, (float)doublings, -0.69314718F);
    float series = 1;
    TXS_UNROLL
    for (int term = 6; term > 0; term--)
        series = txs_plus_product(1, txs_float_product(rest, 1.0F / (float)term), series);
    return txs_float_product(series, texsurf_bits_to_float((unsigned)(doublings + 127) << 23));
}

#define TXS_TURN 6.28318531F

/* The sine of so many turns, from -3/4 to 3/4. */
TEXSURF_TEXEL_FN float txs_sine(float turns)
{
    float angle = TXS_TURN * (turns > 0.25F    ? 0.5F - turns
                              : turns < -0.25F ? -0.5F - turns
                                               : turns);
    float series = 1;
    TXS_UNROLL
    for (int power = 13; power > 1; power -= 2)
        series = 1 - series * (angle * angle) * (1.0F / (float)(power * (power - 1)));
    return angle * series;
}

/* atan2 in turns, from -1/2 to 1/2. */
TEXSURF_TEXEL_FN float txs_angle(float y, float x)
{
    float across = txs_magnitude(x), up = txs_magnitude(y);
    float slope = txs_lesser(across, up) / txs_greater(txs_greater(across, up), 0x1p-126F);
    bool steep = slope > 0.41421356F;
    slope = steep ? (slope - 1) / (slope + 1) : slope;
    float series = 0;
    TXS_UNROLL
    for (int power = 15; power > 0; power -= 2)
        series = 1.0F / (float)power - series * (slope * slope);
    float turns = slope * series * (1 / TXS_TURN) + (steep ? 0.125F : 0);
    turns = up > across ? 0.25F - turns : turns;
    turns = x < 0 ? 0.5F - turns : turns;
    return y < 0 ? -turns : turns;
}

#endif
