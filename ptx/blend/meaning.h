/* Between what texels store and what may be blended. It is both C and CUDA C. */
#ifndef TXS_PTX_BLEND_MEANING_H
#define TXS_PTX_BLEND_MEANING_H

#include "blend/functions.h"

enum {
    TXS_MEANS_SRGB = 1,
    TXS_MEANS_SRGB_BYTES = 2, /* The same for codes of 8 bits, which have a table. */
    TXS_MEANS_ANY_SRGB = 3,
    TXS_MEANS_WEIGHTED = 4, /* Colours count by their alpha. */
};

/* What is not finite stays as it is, and the straight part of the curve goes on below 0. */
TEXSURF_TEXEL_FN float txs_light_of_value(unsigned meaning, float value)
{
    if (meaning & TXS_MEANS_SRGB_BYTES)
        return texsurf_srgb_to_float((unsigned)txs_plus_product(0.5F, value, 255) & 0xFF);
    if (!(value > 0.04045F && value <= 0x1p100F))
        return txs_float_product(value, 1 / 12.92F);
    return txs_power(txs_float_product(value + 0.055F, 1 / 1.055F), 2.4F);
}

TEXSURF_TEXEL_FN float txs_value_of_light(float light)
{
    if (!(light > 0.0031308F && light <= 0x1p127F))
        return txs_float_product(light, 12.92F);
    return txs_plus_product(-0.055F, txs_power(light, 1 / 2.4F), 1.055F);
}

/* Alpha is the last of two or four channels. Four values may hold several texels. */
TEXSURF_TEXEL_FN bool txs_is_alpha(int value, int channels)
{
    return channels > 1 && (value & (channels - 1)) == channels - 1;
}

TEXSURF_TEXEL_FN float txs_alpha_beside(const float values[4], int value, int channels)
{
    return channels == 2 && value < 2 ? values[1] : values[3];
}

/* A clear texel lends no colour, not even a NaN. */
TEXSURF_TEXEL_FN void txs_to_blendable(unsigned meaning, int channels, float values[4])
{
    TXS_UNROLL
    for (int i = 0; i < 4; i++) {
        float alpha = txs_alpha_beside(values, i, channels);
        if (txs_is_alpha(i, channels))
            continue;
        if (meaning & TXS_MEANS_ANY_SRGB)
            values[i] = txs_light_of_value(meaning, values[i]);
        if (meaning & TXS_MEANS_WEIGHTED)
            values[i] = alpha == 0 ? 0 : values[i] * alpha;
    }
}

TEXSURF_TEXEL_FN void txs_from_blendable(unsigned meaning, int channels, float values[4])
{
    TXS_UNROLL
    for (int i = 0; i < 4; i++) {
        float alpha = txs_alpha_beside(values, i, channels);
        if (txs_is_alpha(i, channels))
            continue;
        if (meaning & TXS_MEANS_WEIGHTED)
            values[i] = alpha > 0 ? values[i] / alpha : 0;
        if (meaning & TXS_MEANS_ANY_SRGB)
            values[i] = txs_value_of_light(values[i]);
    }
}

#endif
