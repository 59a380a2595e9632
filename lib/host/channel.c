#include "host/channel.h"

#include "host/block.h"

#include <texsurf/texel.h>

#include <math.h>
#include <string.h>

static const double half_max = 65504;

static uint32_t mask_of(uint32_t bits)
{
    return UINT32_MAX >> (32 - bits);
}

static void set_float_range(txs_channel *channel)
{
    channel->coding = channel->bits == 16 ? TXS_CODING_HALF : TXS_CODING_FLOAT;
    channel->high = channel->bits == 16 ? half_max : FLT_MAX;
    channel->low = -channel->high;
    channel->opaque = 1;
}

static void set_integer_range(txs_channel *channel, const txs_format *format, txs_scale scale)
{
    bool is_signed =
        format->number == TEXSURF_NUMBER_SNORM || format->number == TEXSURF_NUMBER_SINT;
    if (scale == TXS_BY_VALUE && !txs_format_is_integer(format)) {
        channel->high = 1;
        channel->low = is_signed ? -1 : 0;
    } else {
        channel->high = mask_of(txs_format_is_block(format) ? 8 : channel->bits) >> is_signed;
        channel->low = is_signed ? -channel->high - 1 : 0;
    }
    channel->unit = (mask_of(channel->bits) >> is_signed) / channel->high;
    channel->opaque = channel->high;
}

txs_channel txs_channel_of(texsurf_format format, uint32_t index, txs_scale scale)
{
    const txs_format *row = txs_format_of(format);
    const txs_format *plain = txs_format_of(txs_block_plain_format(format));
    bool packed = plain->channel_bits == 0;
    txs_channel channel = {
        .bits = packed ? texsurf_rgb10a2_bits(index) : plain->channel_bits,
        .offset = index * (packed ? texsurf_rgb10a2_bits(0) : plain->channel_bits),
        .texel_bytes = plain->block_bytes,
    };
    if (row->number == TEXSURF_NUMBER_FLOAT)
        set_float_range(&channel);
    else
        set_integer_range(&channel, row, scale);
    if (row->srgb && index < 3 && scale == TXS_BY_VALUE)
        channel.coding = TXS_CODING_SRGB;
    return channel;
}

/* Callers pass constant bytes, so that each width gets a loop of its own. */
static inline void load_words(const unsigned char *first, size_t stride, size_t bytes,
                              uint32_t count, uint32_t *codes)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t word = 0;
        memcpy(&word, first + i * stride, bytes);
        codes[i] = word;
    }
}

static inline void store_words(unsigned char *first, size_t stride, size_t bytes, uint32_t count,
                               const uint32_t *codes)
{
    for (uint32_t i = 0; i < count; i++)
        memcpy(first + i * stride, &codes[i], bytes);
}

static void load_codes(const txs_channel *channel, const unsigned char *texels, uint32_t count,
                       uint32_t *codes)
{
    const unsigned char *first = texels + channel->offset / 8;
    switch (channel->bits) {
    case 8:
        load_words(first, channel->texel_bytes, 1, count, codes);
        break;
    case 16:
        load_words(first, channel->texel_bytes, 2, count, codes);
        break;
    case 32:
        load_words(first, channel->texel_bytes, 4, count, codes);
        break;
    default:
        load_words(texels, 4, 4, count, codes);
        for (uint32_t i = 0; i < count; i++)
            codes[i] = codes[i] >> channel->offset & mask_of(channel->bits);
    }
}

static void store_codes(const txs_channel *channel, unsigned char *texels, uint32_t count,
                        const uint32_t *codes)
{
    unsigned char *first = texels + channel->offset / 8;
    switch (channel->bits) {
    case 8:
        store_words(first, channel->texel_bytes, 1, count, codes);
        break;
    case 16:
        store_words(first, channel->texel_bytes, 2, count, codes);
        break;
    case 32:
        store_words(first, channel->texel_bytes, 4, count, codes);
        break;
    default:
        for (uint32_t i = 0; i < count; i++) {
            uint32_t word;
            memcpy(&word, texels + 4 * i, sizeof word);
            word &= ~(mask_of(channel->bits) << channel->offset);
            word |= codes[i] << channel->offset;
            memcpy(texels + 4 * i, &word, sizeof word);
        }
    }
}

static void read_integers(txs_channel channel, const uint32_t *codes, uint32_t count,
                          double *numbers)
{
    uint32_t sign = channel.low < 0 ? 1U << (channel.bits - 1) : 0;
    for (uint32_t i = 0; i < count; i++) {
        double number = (double)((int64_t)(codes[i] ^ sign) - sign) / channel.unit;
        numbers[i] = number > channel.low ? number : channel.low; /* Two snorm codes mean -1. */
    }
}

void txs_channel_read(const txs_channel *channel, const unsigned char *texels, uint32_t count,
                      double *numbers)
{
    uint32_t codes[TXS_RUN_TEXELS];
    load_codes(channel, texels, count, codes);
    switch (channel->coding) {
    case TXS_CODING_INTEGER:
        read_integers(*channel, codes, count, numbers);
        break;
    case TXS_CODING_SRGB:
        for (uint32_t i = 0; i < count; i++)
            numbers[i] = texsurf_srgb_light[codes[i]] / (double)TEXSURF_SRGB_ONE;
        break;
    case TXS_CODING_HALF:
        for (uint32_t i = 0; i < count; i++)
            numbers[i] = texsurf_half_to_float(codes[i]);
        break;
    case TXS_CODING_FLOAT:
        for (uint32_t i = 0; i < count; i++)
            numbers[i] = texsurf_bits_to_float(codes[i]);
        break;
    }
}

/* The nearest number that the channel has, but for rounding. Floats keep infinities and NaN. */
static inline double clamp(const txs_channel *channel, double number, txs_losses *losses)
{
    if (number >= channel->low && number <= channel->high)
        return number;
    bool is_float = channel->coding == TXS_CODING_HALF || channel->coding == TXS_CODING_FLOAT;
    if (is_float && !txs_is_finite(number))
        return number;
    if (isnan(number)) {
        losses->nans++;
        return 0;
    }
    losses->clamped++;
    return number < channel->low ? channel->low : channel->high;
}

/* Halves away from zero, in two's complement. */
static inline uint32_t nearest_integer(double number)
{
    int64_t halves = (int64_t)(2 * number);
    return (uint32_t)((halves + (halves >= 0)) >> 1);
}

/* Cutting to a float's precision marks what it drops, so that nothing passes for a tie. */
static inline uint32_t nearest_half(double number)
{
    const uint64_t dropped = (UINT64_C(1) << (DBL_MANT_DIG - FLT_MANT_DIG)) - 1;
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    bits = (bits | ((bits & dropped) + dropped)) & ~dropped;
    memcpy(&number, &bits, sizeof bits);
    return texsurf_float_to_half((float)number);
}

static void encode(const txs_channel *channel, const double *numbers, uint32_t count,
                   uint32_t *codes, txs_losses *losses)
{
    switch (channel->coding) {
    case TXS_CODING_INTEGER:
        for (uint32_t i = 0; i < count; i++)
            codes[i] = nearest_integer(clamp(channel, numbers[i], losses) * channel->unit);
        break;
    case TXS_CODING_SRGB:
        for (uint32_t i = 0; i < count; i++) {
            double light = clamp(channel, numbers[i], losses) * TEXSURF_SRGB_ONE;
            codes[i] = texsurf_light_to_srgb((unsigned)light);
        }
        break;
    case TXS_CODING_HALF:
        for (uint32_t i = 0; i < count; i++)
            codes[i] = nearest_half(clamp(channel, numbers[i], losses));
        break;
    case TXS_CODING_FLOAT:
        for (uint32_t i = 0; i < count; i++)
            codes[i] = texsurf_float_to_bits((float)clamp(channel, numbers[i], losses));
        break;
    }
}

void txs_channel_write(const txs_channel *channel, unsigned char *texels, uint32_t count,
                       const double *numbers, txs_losses *losses)
{
    uint32_t codes[TXS_RUN_TEXELS];
    encode(channel, numbers, count, codes, losses);
    store_codes(channel, texels, count, codes);
}

void txs_channel_fill(const txs_channel *channel, unsigned char *texels, uint32_t count,
                      double number)
{
    uint32_t codes[TXS_RUN_TEXELS];
    encode(channel, &number, 1, codes, &(txs_losses){0});
    for (uint32_t i = 1; i < count; i++)
        codes[i] = codes[0];
    store_codes(channel, texels, count, codes);
}

static bool coded_alike(const txs_channel *a, const txs_channel *b)
{
    return a->coding == b->coding && a->bits == b->bits && a->low == b->low && a->unit == b->unit;
}

void txs_channel_copy(const txs_channel *to, unsigned char *to_texels, const txs_channel *from,
                      const unsigned char *from_texels, uint32_t count, txs_losses *losses)
{
    if (coded_alike(to, from)) {
        uint32_t codes[TXS_RUN_TEXELS];
        load_codes(from, from_texels, count, codes);
        store_codes(to, to_texels, count, codes);
    } else {
        double numbers[TXS_RUN_TEXELS];
        txs_channel_read(from, from_texels, count, numbers);
        txs_channel_write(to, to_texels, count, numbers, losses);
    }
}
