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

/* Registers take no index, so a kernel must unroll each loop over a small array. */
#ifdef __CUDA_ARCH__
#define TXS_UNROLL _Pragma("unroll")
#define TXS_KEEP_LOOP _Pragma("unroll 1")
#else
#define TXS_UNROLL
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

#endif
