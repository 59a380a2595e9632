#include "host/image/channel.h"

#include "host/blocks/block.h"

static const double half_max = 65504;

static void set_integer_range(txs_channel *channel, const txs_format *format, txs_scale scale)
{
    bool is_signed = txs_storage_is_signed(channel->storage);
    uint32_t bits = channel->storage == TXS_STORAGE_RGB10A2 ? texsurf_rgb10a2_bits(channel->index)
                                                            : txs_storage_bits(channel->storage);
    uint32_t top = UINT32_MAX >> (32 - bits + is_signed);
    if (scale == TXS_BY_VALUE && !txs_format_is_integer(format)) {
        channel->high = 1;
        channel->low = is_signed ? -1 : 0;
    } else {
        channel->high = txs_format_is_block(format) ? (uint32_t)UINT8_MAX >> is_signed : top;
        channel->low = is_signed ? -channel->high - 1 : 0;
    }
    channel->code_of_one = top / channel->high;
    channel->opaque = channel->high;
}

txs_channel txs_channel_of(texsurf_format format, uint32_t index, txs_scale scale)
{
    const txs_format *plain = txs_format_of(txs_block_plain_format(format));
    txs_channel channel = {
        .storage = txs_storage_of(plain), .index = index, .channels = plain->channels};
    if (plain->srgb && (index == 3 || scale == TXS_AS_STORED))
        channel.storage = TXS_STORAGE_UNORM8;
    if (txs_storage_is_float(channel.storage)) {
        channel.high = channel.storage == TXS_STORAGE_HALF ? half_max : FLT_MAX;
        channel.low = -channel.high;
        channel.opaque = 1;
    } else {
        set_integer_range(&channel, txs_format_of(format), scale);
    }
    return channel;
}

TXS_INLINE double number_of(txs_storage storage, const txs_channel *channel, int64_t code)
{
    if (storage == TXS_STORAGE_FLOAT)
        return texsurf_bits_to_float((uint32_t)code);
    if (storage == TXS_STORAGE_HALF)
        return texsurf_half_to_float((uint32_t)code);
    if (storage == TXS_STORAGE_SRGB8)
        return texsurf_srgb_light[code] / (double)TEXSURF_SRGB_ONE;
    double number = (double)code / channel->code_of_one;
    return number > channel->low ? number : channel->low; /* Two snorm codes mean -1. */
}

TXS_INLINE void read_run(txs_storage storage, txs_channel channel, const unsigned char *texels,
                         uint32_t count, double *numbers)
{
    for (size_t x = 0; x < count; x++) {
        int64_t code = txs_load_code(storage, texels, x, channel.channels, channel.index);
        numbers[x] = number_of(storage, &channel, code);
    }
}

void txs_channel_read(const txs_channel *channel, const unsigned char *texels, uint32_t count,
                      double *numbers)
{
    switch (channel->storage) {
#define READ(name)                                                                                 \
    case TXS_STORAGE_##name:                                                                       \
        read_run(TXS_STORAGE_##name, *channel, texels, count, numbers);                            \
        break;
        TXS_EACH_STORAGE(READ)
#undef READ
    }
}

/* Floats keep infinities and NaN. */
TXS_INLINE double clamp(txs_storage storage, const txs_channel *channel, double number,
                        txs_losses *losses)
{
    if (txs_storage_is_float(storage) && !txs_is_finite(number))
        return number;
    if (txs_is_nan(number)) {
        losses->nans++;
        return 0;
    }
    double raised = number > channel->low ? number : channel->low;
    double clamped = raised < channel->high ? raised : channel->high;
    losses->clamped += clamped != number;
    return clamped;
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

TXS_INLINE uint32_t code_of(txs_storage storage, const txs_channel *channel, double number)
{
    if (storage == TXS_STORAGE_FLOAT)
        return texsurf_float_to_bits((float)number);
    if (storage == TXS_STORAGE_HALF)
        return nearest_half(number);
    if (storage == TXS_STORAGE_SRGB8)
        return texsurf_light_to_srgb((unsigned)(number * TEXSURF_SRGB_ONE));
    return nearest_integer(number * channel->code_of_one);
}

TXS_INLINE txs_losses write_run(txs_storage storage, txs_channel channel, unsigned char *texels,
                                uint32_t count, const double *numbers, txs_losses losses)
{
    for (size_t x = 0; x < count; x++) {
        uint32_t code = code_of(storage, &channel, clamp(storage, &channel, numbers[x], &losses));
        txs_store_code(storage, texels, x, channel.channels, channel.index, code);
    }
    return losses;
}

void txs_channel_write(const txs_channel *channel, unsigned char *texels, uint32_t count,
                       const double *numbers, txs_losses *losses)
{
    switch (channel->storage) {
#define WRITE(name)                                                                                \
    case TXS_STORAGE_##name:                                                                       \
        *losses = write_run(TXS_STORAGE_##name, *channel, texels, count, numbers, *losses);        \
        break;
        TXS_EACH_STORAGE(WRITE)
#undef WRITE
    }
}

bool txs_channels_alike(const txs_channel *a, const txs_channel *b)
{
    return a->storage == b->storage && a->code_of_one == b->code_of_one;
}

TXS_INLINE void copy_run(txs_storage storage, txs_channel to, unsigned char *to_texels,
                         txs_channel from, const unsigned char *from_texels, uint32_t count)
{
    for (size_t x = 0; x < count; x++) {
        int64_t code = txs_load_code(storage, from_texels, x, from.channels, from.index);
        txs_store_code(storage, to_texels, x, to.channels, to.index, (uint32_t)code);
    }
}

void txs_channel_copy(const txs_channel *to, unsigned char *to_texels, const txs_channel *from,
                      const unsigned char *from_texels, uint32_t count)
{
    switch (to->storage) {
#define COPY(name)                                                                                 \
    case TXS_STORAGE_##name:                                                                       \
        copy_run(TXS_STORAGE_##name, *to, to_texels, *from, from_texels, count);                   \
        break;
        TXS_EACH_STORAGE(COPY)
#undef COPY
    }
}
