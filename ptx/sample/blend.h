/* The steps in which the texture unit blends one channel of its texels. It is both C and CUDA C. */
#ifndef TXS_PTX_SAMPLE_BLEND_H
#define TXS_PTX_SAMPLE_BLEND_H

#include "sample/floats.h"

enum {
    TXS_UNORM_ONE = 65535,
    TXS_SNORM_ONE = 32767
};

/* Whether a channel is sRGB, which the filter blends as linear light. */
TXS_INLINE bool txs_is_light(txs_storage storage, uint32_t channel)
{
    return storage == TXS_STORAGE_SRGB8 && channel < 3;
}

/* The filter takes unorm in 16 bits, made by repeating the stored ones, and the rest as stored. */
TXS_INLINE uint32_t txs_filter_input(txs_storage storage, uint32_t channel, uint32_t code)
{
    if (storage == TXS_STORAGE_RGB10A2)
        return channel < 3 ? code << 6 | code >> 4 : code * 0x5555;
    bool byte = storage == TXS_STORAGE_UNORM8 || (storage == TXS_STORAGE_SRGB8 && channel == 3);
    return byte ? code * 0x101 : code;
}

TXS_INLINE int64_t txs_weigh_quad(const int32_t weights[4], const int64_t terms[4])
{
    return terms[0] * weights[0] + terms[1] * weights[1] + terms[2] * weights[2] +
           terms[3] * weights[3];
}

/* The float nearest to code / one. With one = 2^n - 1, none is near enough to a tie to err. */
TXS_INLINE uint32_t txs_quotient_bits(int64_t code, int32_t one)
{
    return texsurf_float_to_bits((float)((double)(code < -one ? -one : code) * (1.0 / one)));
}

TXS_INLINE uint32_t txs_widen_float(txs_storage storage, uint32_t bits)
{
    return storage == TXS_STORAGE_FLOAT ? bits : texsurf_float_to_bits(texsurf_half_to_float(bits));
}

TXS_INLINE int64_t txs_number_of_code(txs_storage storage, uint32_t code)
{
    return txs_storage_is_signed(storage) ? (int64_t)(int32_t)code : code;
}

TXS_INLINE int64_t txs_weigh_codes(txs_storage storage, const int32_t weights[4],
                                   const uint32_t codes[4])
{
    const int64_t numbers[4] = {
        txs_number_of_code(storage, codes[0]), txs_number_of_code(storage, codes[1]),
        txs_number_of_code(storage, codes[2]), txs_number_of_code(storage, codes[3])};
    return txs_weigh_quad(weights, numbers);
}

/* The result for a sum of weighted codes, whose weights have so many bits beyond a step. */
TXS_INLINE uint32_t txs_round_integers(txs_storage storage, int64_t sum, int finer_bits)
{
    int64_t eighths = sum * 8 >> finer_bits;
    sum >>= finer_bits;
    /* Integers of 32 bits are rounded down, and narrower ones to the nearest. */
    if (txs_storage_is_integer(storage))
        return (uint32_t)((sum + (txs_storage_bits(storage) < 32 ? TXS_HALF : 0)) >> TXS_STEP_BITS);
    /* 8-bit snorm is widened after the sum, by shifts that come close to 32767 / (127 * 256). */
    if (storage == TXS_STORAGE_SNORM8)
        return txs_quotient_bits((eighths + (sum >> 4) + (sum >> 12) + 4) >> 3, TXS_SNORM_ONE);
    return txs_quotient_bits((sum + TXS_HALF) >> TXS_STEP_BITS,
                             storage == TXS_STORAGE_SNORM16 ? TXS_SNORM_ONE : TXS_UNORM_ONE);
}

TXS_INLINE int txs_cut_quad(txs_storage storage, const int32_t weights[4], const uint32_t texels[4],
                            int64_t cut[4])
{
    return storage == TXS_STORAGE_SRGB8
               ? txs_cut_light(texels, weights, cut)
               : txs_cut_floats(txs_float_type_of(storage), texels, weights, cut);
}

/* What decides a blend of floats whose sum is 0 or not finite. It starts as zeros. */
typedef struct txs_specials {
    uint32_t infinity;
    bool nan;
    bool rules_out_minus_zero;
} txs_specials;

/* For each texel that has a share. */
TXS_INLINE void txs_note_special(txs_float_type type, uint32_t bits, txs_specials *found)
{
    uint32_t size = bits & (txs_sign_bit(type) - 1);
    bool is_zero = type.subnormals ? size == 0 : size >> type.fraction_bits == 0;
    found->rules_out_minus_zero |= !is_zero || size == bits;
    if (size >= txs_infinity(type)) {
        found->nan |= size > txs_infinity(type) || (found->infinity && found->infinity != bits);
        found->infinity = bits;
    }
}

TXS_INLINE uint32_t txs_special_result(txs_float_type type, txs_specials found)
{
    if (found.infinity)
        return found.nan ? txs_sign_bit(type) - 1 : found.infinity;
    return found.rules_out_minus_zero ? 0 : txs_sign_bit(type);
}

#endif
