/*
 * The linear filter on a part of a source in plain memory, with the bits that the texture unit
 * gives for the whole. It is both C and CUDA C.
 */
#ifndef TXS_PTX_RESAMPLE_LINEAR_H
#define TXS_PTX_RESAMPLE_LINEAR_H

#include "sample/blend.h"

/* From the edge. Without `bits`, the coordinate counts texels. */
TXS_INLINE int64_t txs_half_steps_of(float coordinate, uint32_t bits, uint32_t size, unsigned mode)
{
    int64_t fixed =
        txs_float_to_fixed(texsurf_float_to_bits(coordinate), bits ? bits : TXS_STEP_BITS + 1);
    return bits ? txs_scale_to_half_steps(fixed, bits, size, mode) : fixed;
}

typedef struct txs_linear_taps {
    int texels[2];    /* Of the part, or TXS_NO_TEXEL for the border. */
    int32_t fraction; /* The second one's weight, in steps. */
} txs_linear_taps;

/* A texel that the part lacks has no share in a sample that is kept, so any other stands in. */
TXS_INLINE txs_linear_taps txs_find_linear_taps(txs_whole_axis whole, int part_size, unsigned mode,
                                                float coordinate)
{
    int64_t position = txs_steps_from_centre(
        txs_half_steps_of(coordinate, whole.coordinate_bits, whole.size, mode));
    if (mode == TXS_CLAMP)
        position = txs_clamp(position, 0, ((int64_t)whole.size - 1) * TXS_ONE);

    txs_linear_taps taps = {{0, 0}, (int32_t)(position & (TXS_ONE - 1))};
    TXS_UNROLL
    for (int tap = 0; tap < 2; tap++) {
        int texel = (int)txs_apply_address(mode, (position >> TXS_STEP_BITS) + tap, whole.size);
        int held = txs_larger(texel - whole.start, 0) + whole.head;
        taps.texels[tap] = texel < whole.head ? texel : held < part_size ? held : part_size - 1;
    }
    return taps;
}

/* The bits of one channel's sample, from its txs_filter_input() at eight taps, x running fastest.
 */
TXS_INLINE uint32_t txs_blend_linear_taps(txs_storage storage, uint32_t channel,
                                          const uint32_t inputs[8], const int32_t fractions[3])
{
    int32_t weights[8];
    txs_share_weight(TXS_ONE - fractions[2], fractions[0], fractions[1], weights);
    txs_share_weight(fractions[2], fractions[0], fractions[1], weights + 4);
    bool floats = txs_storage_is_float(storage);
    if (!floats && !txs_is_light(storage, channel))
        return txs_round_integers(storage,
                                  txs_weigh_codes(storage, weights, inputs) +
                                      txs_weigh_codes(storage, weights + 4, inputs + 4),
                                  0);

    txs_sum slices[2] = {{0, 0}, {0, 0}}, total = {0, 0};
    TXS_UNROLL
    for (int z = 0; z < 2; z++) {
        int64_t cut[4];
        int exponent = txs_cut_quad(storage, weights + 4 * z, inputs + 4 * z, cut);
        if (z == 0 || fractions[2] != 0)
            slices[z] = txs_sum_of_quad(txs_weigh_quad(weights + 4 * z, cut), exponent);
    }
    total = txs_add_sums(total, slices[0], slices[1]);

    txs_float_type type = txs_float_type_of(storage);
    txs_specials found = {0, false, !floats};
    int shares = (fractions[0] != 0) | (fractions[1] != 0) << 1 | (fractions[2] != 0) << 2;
    TXS_UNROLL
    for (int tap = 0; tap < 8; tap++) {
        if (floats && (tap & ~shares) == 0)
            txs_note_special(type, inputs[tap], &found);
    }
    /* The GPU's own widening would fill a half's NaN up with ones. */
    if (storage == TXS_STORAGE_HALF && found.nan)
        return 0x7FFFE000;
    return txs_widen_float(storage, total.value != 0 && !found.infinity
                                        ? txs_round_sum(type, total)
                                        : txs_special_result(type, found));
}

#endif
