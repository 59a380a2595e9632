/* The filter's floating point, which is integer arithmetic with an exponent for each quad. */
#ifndef TXS_HOST_FLOATS_H
#define TXS_HOST_FLOATS_H

#include "host/unit.h"

/* What a quad keeps below the last bit of its largest texel. */
enum {
    TXS_GUARD_BITS = 4
};

typedef struct txs_float_type {
    int fraction_bits;
    int exponent_bits;
    bool subnormals; /* Without them, one counts as zero, in texels and in results. */
} txs_float_type;

TXS_INLINE txs_float_type txs_float_type_of(txs_storage storage)
{
    return storage == TXS_STORAGE_FLOAT ? (txs_float_type){23, 8, false}
                                        : (txs_float_type){10, 5, true};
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
    return exponent - bias - type.fraction_bits - TXS_GUARD_BITS;
}

TXS_INLINE int64_t txs_shift_down(int64_t value, int bits)
{
    return value >> (bits < 63 ? bits : 63);
}

/*
 * Cut a quad's texels towards zero, to integers on one scale, and give its biased exponent: the
 * largest among the texels that have any weight. What the others become does not matter.
 */
TXS_INLINE int txs_cut_quad(txs_float_type type, const uint32_t texels[4], const int32_t weights[4],
                            int64_t cut[4])
{
    const uint32_t leading_one = 1U << type.fraction_bits;
    int exponents[4];
    int largest = 1;
#pragma GCC unroll 4
    for (int tap = 0; tap < 4; tap++) {
        exponents[tap] = (int)((texels[tap] & txs_infinity(type)) >> type.fraction_bits);
        int counted = weights[tap] ? exponents[tap] : 0;
        largest = counted > largest ? counted : largest;
    }
#pragma GCC unroll 4
    for (int tap = 0; tap < 4; tap++) {
        uint32_t fraction = texels[tap] & (leading_one - 1);
        uint32_t subnormal = type.subnormals ? fraction << 1 : 0;
        uint32_t significand = exponents[tap] ? leading_one | fraction : subnormal;
        uint32_t below = (uint32_t)(largest - exponents[tap]);
        int64_t size = significand << TXS_GUARD_BITS >> (below < 31 ? below : 31);
        int64_t negative = -(int64_t)((texels[tap] & txs_sign_bit(type)) != 0);
        cut[tap] = (size ^ negative) - negative;
    }
    return largest;
}

/* The bits of a sum of weights times cut texels, which is not 0. Halves round away from zero. */
TXS_INLINE uint32_t txs_round_sum(txs_float_type type, int64_t sum, int exponent)
{
    uint32_t sign = sum < 0 ? txs_sign_bit(type) : 0;
    uint64_t size = (uint64_t)(sum < 0 ? -sum : sum);
    int top = 63 - __builtin_clzll(size);
    int field = exponent + top - type.fraction_bits - TXS_GUARD_BITS - TXS_STEP_BITS;
    int dropped = top - type.fraction_bits;
    if (type.subnormals && field < 1) {
        dropped += 1 - field;
        field = 1;
    }

    /* The leading bit, and a carry out of the rounding, add to the exponent. */
    uint64_t rounded = dropped > 0 ? ((size >> (dropped - 1)) + 1) >> 1 : size << -dropped;
    int64_t leading_one = INT64_C(1) << type.fraction_bits;
    int64_t bits = (field - 1) * leading_one + (int64_t)rounded;
    return sign | (type.subnormals || bits >= leading_one ? (uint32_t)bits : 0);
}

#endif
