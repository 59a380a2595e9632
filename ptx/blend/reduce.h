/*
 * One texel of a mip level whose channels have a meaning. No product is fused with a sum, so the
 * CPU and the GPU give the same bits. It is both C and CUDA C.
 */
#ifndef TXS_PTX_BLEND_REDUCE_H
#define TXS_PTX_BLEND_REDUCE_H

#include "blend/level.h"
#include "blend/source.h"

/* Ties go to even, so that a chain does not drift. */
TEXSURF_TEXEL_FN float txs_nearest_code(float number)
{
    int below = txs_floor(number);
    float rest = number - (float)below;
    return (float)(below + (rest > 0.5F || (rest == 0.5F && below & 1)));
}

TEXSURF_TEXEL_FN float txs_squared_length(const float vector[3])
{
    float sum = txs_plus_product(txs_float_product(vector[0], vector[0]), vector[1], vector[1]);
    return txs_plus_product(sum, vector[2], vector[2]);
}

/* Whether a channel is summed as its code, which makes the sum exact. */
TEXSURF_TEXEL_FN bool txs_sums_codes(const txs_level_rule *rule, int channel)
{
    bool plain = rule->normals ? channel == 3
                               : !(rule->meaning & TXS_MEANS_ANY_SRGB) ||
                                     txs_is_alpha(channel, rule->channels);
    return plain && rule->top[channel] != 0;
}

/* A normal of two channels has the z that gives it length 1. */
TEXSURF_TEXEL_FN void txs_to_summable(const txs_level_rule *rule, float values[4])
{
    TXS_UNROLL
    for (int c = 0; c < 4; c++) {
        if (txs_sums_codes(rule, c))
            values[c] = txs_nearest_code(txs_float_product(values[c], rule->top[c]));
        else if (rule->normals && rule->is_unsigned)
            values[c] = txs_plus_product(-1, values[c], 2);
    }
    if (rule->normals && rule->channels == 2) {
        values[2] = 0;
        values[2] = txs_root(1 - txs_squared_length(values));
    }
}

/* Normals that cancel give the flat one. */
TEXSURF_TEXEL_FN void txs_restore_normal(const txs_level_rule *rule, float means[4])
{
    float length = txs_root(txs_lesser(txs_squared_length(means), 0x1p127F));
    TXS_UNROLL
    for (int c = 0; c < 3; c++) {
        means[c] = length > 0 ? means[c] / length : (float)(c == 2);
        if (rule->is_unsigned)
            means[c] = txs_plus_product(0.5F, means[c], 0.5F);
    }
}

TEXSURF_TEXEL_FN void txs_from_summable(const txs_level_rule *rule, float means[4])
{
    if (rule->normals)
        txs_restore_normal(rule, means);
    txs_from_blendable(rule->meaning & TXS_MEANS_ANY_SRGB, rule->channels, means);
    TXS_UNROLL
    for (int c = 0; c < 4; c++) {
        if (txs_sums_codes(rule, c))
            means[c] = txs_nearest_code(means[c]) / rule->top[c];
    }
}

TEXSURF_TEXEL_FN float txs_mip_weight(texsurf_mip_taps taps, unsigned tap)
{
    return (float)(tap == 0 ? taps.weight[0] : tap == 1 ? taps.weight[1] : taps.weight[2]);
}

/*
 * The source gives light for sRGB, and leaves the weighting by alpha to this. Where all texels are
 * clear their plain mean stands, since a texture's filter will still blend that colour.
 */
TEXSURF_TEXEL_FN void txs_reduce_texel(const txs_level_rule *rule, const txs_level_step *step,
                                       const txs_blend_source *source, const int at[3],
                                       float means[4])
{
    texsurf_mip_taps x = texsurf_mip_footprint((unsigned)step->above[0], (unsigned)at[0]);
    texsurf_mip_taps y = texsurf_mip_footprint((unsigned)step->above[1], (unsigned)at[1]);
    texsurf_mip_taps z = texsurf_mip_footprint((unsigned)step->above[2], (unsigned)at[2]);
    float plain[4] = {0}, weighted[4] = {0}, total = 0, alpha = 0;
    TXS_KEEP_LOOP
    for (unsigned row = 0; row < y.count * z.count; row++) {
        unsigned k = row >= 2 * y.count ? 2 : row >= y.count, j = row - k * y.count;
        float row_weight = txs_float_product(txs_mip_weight(y, j), txs_mip_weight(z, k));
        TXS_KEEP_LOOP
        for (unsigned i = 0; i < x.count; i++) {
            const int tap[] = {2 * at[0] + (int)i, 2 * at[1] + (int)j,
                               step->above[2] > 1 ? 2 * at[2] + (int)k : at[2]};
            float values[4] = {0}, weight = txs_float_product(row_weight, txs_mip_weight(x, i));
            txs_read_values(source, tap, values);
            txs_to_summable(rule, values);
            float share = txs_float_product(weight, txs_alpha_beside(values, 0, rule->channels));
            total += weight;
            alpha += share;
            TXS_UNROLL
            for (int c = 0; c < 4; c++) {
                plain[c] = txs_plus_product(plain[c], weight, values[c]);
                weighted[c] = txs_plus_product(weighted[c], share, share == 0 ? 0 : values[c]);
            }
        }
    }
    TXS_UNROLL
    for (int c = 0; c < 4; c++) {
        bool by_alpha =
            rule->meaning & TXS_MEANS_WEIGHTED && alpha > 0 && !txs_is_alpha(c, rule->channels);
        means[c] = (by_alpha ? weighted[c] : plain[c]) / (by_alpha ? alpha : total);
    }
    txs_from_summable(rule, means);
}

#endif
