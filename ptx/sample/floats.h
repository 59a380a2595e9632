/*
 * The texture unit's floating point, which is integer arithmetic with an exponent for each quad. It
 * is both C and CUDA C.
 */
#ifndef TXS_PTX_SAMPLE_FLOATS_H
#define TXS_PTX_SAMPLE_FLOATS_H

#include "blend/functions.h"
#include "sample/weights.h"

typedef struct txs_float_type {
    int fraction_bits;
    int exponent_bits;
    int cut_bits;    /* The fraction bits that a quad keeps of its largest texel. */
    bool subnormals; /* If false, a subnormal counts as zero, in texels and in results. */
} txs_float_type;

TXS_INLINE txs_float_type txs_float_type_of(txs_storage storage)
{
    const txs_float_type word = {23, 8, 27, false};
    const txs_float_type half = {10, 5, storage == TXS_STORAGE_SRGB8 ? 7 : 14, true};
    return storage == TXS_STORAGE_FLOAT ? word : half;
}

TXS_INLINE uint32_t txs_sign_bit(txs_float_type type)
{
    return 1U << (type.fraction_bits + type.exponent_bits);
}

TXS_INLINE uint32_t txs_infinity(txs_float_type type)
{
    return txs_sign_bit(type) - (1U << type.fraction_bits);
}

/* The power of two that a cut texel's last bit is worth, at a biased exponent. */
TXS_INLINE int txs_cut_power(txs_float_type type, int exponent)
{
    int bias = (1 << (type.exponent_bits - 1)) - 1;
    return exponent - bias - type.cut_bits;
}

TXS_INLINE int txs_larger(int a, int b)
{
    return a > b ? a : b;
}

TXS_INLINE int64_t txs_shift_down(int64_t value, int bits)
{
    return value >> (bits < 63 ? bits : 63);
}

/*
 * Cut a quad's texels towards zero, to integers on one scale, and give its biased exponent: the
 * largest among the texels that have any weight. What the others become does not matter.
 */
TXS_INLINE int txs_cut_floats(txs_float_type type, const uint32_t texels[4],
                              const int32_t weights[4], int64_t cut[4])
{
    const uint32_t leading_one = 1U << type.fraction_bits;
    int exponents[4];
    int largest = 1;
    TXS_UNROLL
    for (int tap = 0; tap < 4; tap++) {
        exponents[tap] = (int)((texels[tap] & txs_infinity(type)) >> type.fraction_bits);
        int counted = weights[tap] ? exponents[tap] : 0;
        largest = txs_larger(counted, largest);
    }
    TXS_UNROLL
    for (int tap = 0; tap < 4; tap++) {
        uint32_t fraction = texels[tap] & (leading_one - 1);
        uint32_t subnormal = type.subnormals ? fraction << 1 : 0;
        uint32_t significand = exponents[tap] ? leading_one | fraction : subnormal;
        uint32_t below = (uint32_t)(largest - exponents[tap]);
        int64_t size =
            significand << (type.cut_bits - type.fraction_bits) >> (below < 31 ? below : 31);
        int64_t negative = -(int64_t)((texels[tap] & txs_sign_bit(type)) != 0);
        cut[tap] = (size ^ negative) - negative;
    }
    return largest;
}

enum {
    TXS_LIGHT_BITS = 16,
    TXS_LIGHT_ONE = 1 << TXS_LIGHT_BITS
};

/* The hardware's sRGB table is the curve rounded to 8 bits, with one exponent for every 8 codes. */
TXS_INLINE int txs_light_shift(uint32_t code)
{
    return 2 + (code >= 32) + (code >= 48) + (code >= 64) + (code >= 96) + (code >= 136) +
           (code >= 184) + (code >= 248);
}

/* In units of 1 / TXS_LIGHT_ONE. */
TXS_INLINE int64_t txs_light_of(uint32_t code)
{
    int shift = txs_light_shift(code);
    uint64_t doubled = (uint64_t)texsurf_srgb_light[code] << (TXS_LIGHT_BITS + 1 - shift);
    return (int64_t)((doubled / TEXSURF_SRGB_ONE + 1) >> 1 << shift);
}

/* As txs_cut_floats(), for sRGB codes. */
TXS_INLINE int txs_cut_light(const uint32_t codes[4], const int32_t weights[4], int64_t cut[4])
{
    uint32_t brightest = 0;
    for (int tap = 0; tap < 4; tap++)
        brightest = weights[tap] && codes[tap] > brightest ? codes[tap] : brightest;
    int shift = txs_light_shift(brightest);
    for (int tap = 0; tap < 4; tap++)
        cut[tap] = txs_light_of(codes[tap]) >> shift;
    return shift - TXS_LIGHT_BITS - txs_cut_power(txs_float_type_of(TXS_STORAGE_SRGB8), 0);
}

/* Weights times cut texels, at a biased exponent that is a multiple of 4. */
typedef struct txs_sum {
    int64_t value;
    int exponent;
} txs_sum;

TXS_INLINE txs_sum txs_sum_of_quad(int64_t value, int exponent)
{
    txs_sum sum = {value * (1 << (exponent & 3)), exponent & ~3};
    return sum;
}

/* The total so far and a level's two slices. Each is rounded down to the largest exponent. */
TXS_INLINE txs_sum txs_add_sums(txs_sum total, txs_sum near, txs_sum far)
{
    int exponent = txs_larger(near.exponent, far.exponent);
    exponent = txs_larger(total.exponent, exponent);
    txs_sum sum = {txs_shift_down(total.value, exponent - total.exponent) +
                       txs_shift_down(near.value, exponent - near.exponent) +
                       txs_shift_down(far.value, exponent - far.exponent),
                   exponent};
    return sum;
}

/* The same for any number of quads. */
TXS_INLINE txs_sum txs_add_quads(txs_sum total, const txs_sum *quads, uint32_t count)
{
    txs_sum sum = {0, total.exponent};
    for (uint32_t i = 0; i < count; i++)
        sum.exponent = txs_larger(sum.exponent, quads[i].exponent);
    sum.value = txs_shift_down(total.value, sum.exponent - total.exponent);
    for (uint32_t i = 0; i < count; i++)
        sum.value += txs_shift_down(quads[i].value, sum.exponent - quads[i].exponent);
    return sum;
}

/* The bits of a sum that is not 0. Halves round away from zero. */
TXS_INLINE uint32_t txs_round_sum(txs_float_type type, txs_sum sum)
{
    uint32_t sign = sum.value < 0 ? txs_sign_bit(type) : 0;
    uint64_t size = (uint64_t)(sum.value < 0 ? -sum.value : sum.value);
#ifdef __CUDA_ARCH__
    int top = 63 - __clzll((int64_t)size);
#else
    int top = 63 - __builtin_clzll(size);
#endif
    int field = sum.exponent + top - type.cut_bits - TXS_STEP_BITS;
    int dropped = top - type.fraction_bits;
    if (type.subnormals && field < 1) {
        dropped += 1 - field;
        field = 1;
    }

    /* The leading bit, and a carry out of the rounding, add to the exponent. */
    uint64_t rounded = dropped > 0 ? ((size >> (dropped - 1)) + 1) >> 1 : size << -dropped;
    int64_t leading_one = (int64_t)1 << type.fraction_bits;
    int64_t bits = (field - 1) * leading_one + (int64_t)rounded;
    return sign | (type.subnormals || bits >= leading_one ? (uint32_t)bits : 0);
}

#endif
