#include "host/pack.h"

#include "host/float_mode.h"

#include <texsurf/texel.h>

#include <float.h>
#include <string.h>

static const uint64_t infinity_bits = 0x7FF0000000000000;

/* By its bits, which no compiler flag reasons away. Above infinity's lie the NaNs. */
static uint64_t magnitude_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & INT64_MAX;
}

/* NaN counts as 0. */
static double clamp(double value, double low, double high)
{
    if (magnitude_bits(value) > infinity_bits)
        return 0;
    return value < low ? low : value > high ? high : value;
}

/* Halves away from zero, in two's complement. */
static uint32_t nearest_integer(double value)
{
    int64_t halves = (int64_t)(value * 2);
    return (uint32_t)((halves + (halves < 0 ? -1 : 1)) / 2);
}

/* Finite values stay finite. */
static uint32_t nearest_float(double value, double largest)
{
    bool inside =
        magnitude_bits(value) <= magnitude_bits(largest) || magnitude_bits(value) >= infinity_bits;
    return texsurf_float_to_bits((float)(inside ? value : clamp(value, -largest, largest)));
}

static uint32_t nearest_half(double value)
{
    /* An inexact float is made odd, towards the value, so that it cannot pass for a tie. */
    uint32_t bits = nearest_float(value, 65504);
    uint64_t rounded = magnitude_bits(texsurf_bits_to_float(bits));
    uint64_t exact = magnitude_bits(value);
    if (exact < infinity_bits && rounded != exact)
        bits = (rounded > exact ? bits - 1 : bits) | 1;
    return texsurf_float_to_half(texsurf_bits_to_float(bits));
}

static uint32_t pack_channel(const txs_format *format, uint32_t channel, uint32_t bits,
                             double value)
{
    double top = (double)(UINT32_MAX >> (32 - bits));
    double signed_top = (top - 1) / 2;
    if (format->srgb && channel < 3)
        return texsurf_light_to_srgb((unsigned)(clamp(value, 0, 1) * TEXSURF_SRGB_ONE));
    switch (format->number) {
    case TEXSURF_NUMBER_UNORM:
        return nearest_integer(clamp(value, 0, 1) * top);
    case TEXSURF_NUMBER_SNORM:
        return nearest_integer(clamp(value, -1, 1) * signed_top);
    case TEXSURF_NUMBER_UINT:
        return nearest_integer(clamp(value, 0, top));
    case TEXSURF_NUMBER_SINT:
        return nearest_integer(clamp(value, -signed_top - 1, signed_top));
    default:
        return bits == 16 ? nearest_half(value) : nearest_float(value, FLT_MAX);
    }
}

static void pack_texel(const txs_format *format, const double value[4], unsigned char *texel)
{
    uint32_t words[4] = {0};
    uint32_t position = 0;
    for (uint32_t channel = 0; channel < format->channels; channel++) {
        uint32_t bits = format->channel_bits ? format->channel_bits : texsurf_rgb10a2_bits(channel);
        uint32_t code = pack_channel(format, channel, bits, value[channel]);
        words[position / 32] |= (code & UINT32_MAX >> (32 - bits)) << position % 32;
        position += bits;
    }
    memcpy(texel, words, sizeof words);
}

texsurf_status txs_pack_clear_value(texsurf_format format, const double value[4],
                                    unsigned char texel[TXS_MAX_BLOCK_BYTES], texsurf_error *err)
{
    const txs_format *row = txs_format_of(format);
    memset(texel, 0, TXS_MAX_BLOCK_BYTES);
    if (!value)
        return TEXSURF_OK;
    if (txs_format_is_block(row))
        return txs_fail_rule(err, TEXSURF_RULE_CLEAR_BLOCKS,
                             "value is set and format is %s; blocks can only be cleared to zero "
                             "bits: pass NULL, or write encoded blocks",
                             row->name);

    txs_float_mode callers = txs_float_mode_set_default();
    pack_texel(row, value, texel);
    txs_float_mode_swap(callers);
    return TEXSURF_OK;
}
