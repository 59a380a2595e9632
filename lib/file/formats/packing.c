#include "file/formats/packing.h"

#include <texsurf/texel.h>

enum {
    ALPHA = 3,
    MAX_TEXEL_BYTES = 16,
    HALF_MAGNITUDE_BITS = 15,
    FLOAT_BIAS = 127,
    FLOAT_MANTISSA_BITS = 23,
    RGB9E5_BIAS = 15 + 9, /* Of the exponent, and for the mantissa's bits. */
};

txs_packing txs_packing_rgb(uint32_t channel_bits)
{
    txs_packing packing = {.bytes = 3 * channel_bits / 8};
    for (uint32_t c = 0; c < 3; c++)
        packing.channels[c] = (txs_field){c * channel_bits, channel_bits};
    return packing;
}

txs_packing txs_packing_of(texsurf_format format)
{
    texsurf_format_info info = txs_format_info(format);
    txs_packing packing = {.bytes = info.block_bytes};
    for (uint32_t c = 0, shift = 0; c < info.channels; c++) {
        uint32_t bits = txs_channel_bits(format, c);
        packing.channels[c] = (txs_field){shift, bits};
        shift += bits;
    }
    return packing;
}

static bool fits_rgb10a2(const txs_packing *packing)
{
    const txs_field *channels = packing->channels;
    return channels[0].bits == 10 && channels[1].bits == 10 && channels[2].bits == 10 &&
           (channels[ALPHA].bits == 2 || channels[ALPHA].bits == 0);
}

static texsurf_format narrowest_format(const txs_packing *packing, texsurf_number number)
{
    uint32_t channels = 0;
    uint32_t bits = 8;
    for (uint32_t c = 0; c < 4; c++) {
        if (packing->channels[c].bits > 0)
            channels = c + 1;
        while (bits < packing->channels[c].bits)
            bits *= 2;
    }
    if (channels == 0)
        return TEXSURF_FORMAT_NONE;
    /* Padding can make the stored texel the larger one. */
    while (channels < 4 && channels * bits < 8 * packing->bytes)
        channels++;
    return txs_plain_format(channels, bits, number);
}

texsurf_format txs_packing_choose_format(txs_packing *packing, texsurf_number number, bool srgb)
{
    texsurf_format format = narrowest_format(packing, number);
    if (number == TEXSURF_NUMBER_UNORM && fits_rgb10a2(packing))
        format = TEXSURF_FORMAT_RGB10A2;
    else if (srgb && txs_format_info(format).channel_bits == 8)
        format = TEXSURF_FORMAT_RGBA8_SRGB;

    txs_packing own = txs_packing_of(format);
    if (memcmp(packing, &own, sizeof own) == 0)
        *packing = (txs_packing){0};
    return format;
}

uint64_t txs_packing_stored_bytes(const txs_packing *packing, texsurf_format format,
                                  uint64_t image_bytes)
{
    if (packing->bytes == 0)
        return image_bytes;
    return image_bytes / txs_format_info(format).block_bytes * packing->bytes;
}

static uint64_t largest_code(uint32_t bits)
{
    return (UINT64_C(1) << bits) - 1;
}

/* The texel is followed by spare bytes, so that any field can be reached as one word. */
static uint64_t get_field(const unsigned char *texel, txs_field field)
{
    uint64_t word;
    memcpy(&word, texel + field.shift / 8, sizeof word);
    return word >> field.shift % 8 & largest_code(field.bits);
}

static void put_field(unsigned char *texel, txs_field field, uint64_t code)
{
    uint64_t word;
    memcpy(&word, texel + field.shift / 8, sizeof word);
    word |= (code & largest_code(field.bits)) << field.shift % 8;
    memcpy(texel + field.shift / 8, &word, sizeof word);
}

static uint64_t opaque_code(texsurf_number number, uint32_t bits)
{
    if (number == TEXSURF_NUMBER_FLOAT)
        return bits == 16 ? texsurf_float_to_half(1) : texsurf_float_to_bits(1);
    bool is_signed = number == TEXSURF_NUMBER_SNORM || number == TEXSURF_NUMBER_SINT;
    return largest_code(bits) >> is_signed;
}

/* The code of `to` bits whose value is that of a code of `from` bits, or the nearest to it. */
static uint64_t widen_code(uint64_t code, uint32_t from, uint32_t to, texsurf_number number)
{
    if (from == to || number == TEXSURF_NUMBER_UINT)
        return code;
    if (number == TEXSURF_NUMBER_UNORM)
        return (code * largest_code(to) + largest_code(from) / 2) / largest_code(from);
    /* Floats of 10 and 11 bits are halves without the sign and the last of the mantissa. */
    if (number == TEXSURF_NUMBER_FLOAT)
        return code << (HALF_MAGNITUDE_BITS - from);

    bool negative = code >> (from - 1);
    uint64_t magnitude = negative ? largest_code(from) + 1 - code : code;
    if (number == TEXSURF_NUMBER_SNORM) {
        uint64_t one = largest_code(from) >> 1;
        magnitude = magnitude >= one ? (largest_code(to) >> 1)
                                     : (magnitude * (largest_code(to) >> 1) + one / 2) / one;
    }
    return negative ? 0 - magnitude : magnitude;
}

/* Exact: a half has every value that RGB9E5 has. */
static uint64_t scale_to_half(uint64_t mantissa, uint64_t exponent)
{
    unsigned scale = (unsigned)(exponent + FLOAT_BIAS - RGB9E5_BIAS) << FLOAT_MANTISSA_BITS;
    return texsurf_float_to_half((float)mantissa * texsurf_bits_to_float(scale));
}

static void widen_fields(const txs_packing *from, const txs_packing *to, texsurf_number number,
                         const unsigned char *blank, unsigned char *data, uint64_t count)
{
    unsigned char stored[MAX_TEXEL_BYTES + sizeof(uint64_t)] = {0};
    unsigned char texel[MAX_TEXEL_BYTES + sizeof(uint64_t)] = {0};
    for (uint64_t i = count; i-- > 0;) {
        memcpy(stored, data + i * from->bytes, from->bytes);
        memcpy(texel, blank, MAX_TEXEL_BYTES);
        for (uint32_t c = 0; c < 4; c++) {
            txs_field field = from->channels[c];
            if (field.bits == 0)
                continue;
            uint64_t code = get_field(stored, field);
            put_field(texel, to->channels[c],
                      from->exponent.bits
                          ? scale_to_half(code, get_field(stored, from->exponent))
                          : widen_code(code, field.bits, to->channels[c].bits, number));
        }
        memcpy(data + i * to->bytes, texel, to->bytes);
    }
}

/* The common case, such as BGRA. Inlined with a constant size, for plain loads and stores. */
static inline void move_channels(const txs_packing *from, const unsigned char *blank, size_t size,
                                 unsigned char *data, uint64_t count)
{
    const txs_packing packing = *from;
    for (uint64_t i = count; i-- > 0;) {
        uint32_t texel[4];
#pragma GCC unroll 4
        for (size_t c = 0; c < 4; c++) {
            txs_field field = packing.channels[c];
            texel[c] = 0;
            memcpy(&texel[c],
                   field.bits ? data + i * packing.bytes + field.shift / 8 : blank + c * size,
                   size);
        }
#pragma GCC unroll 4
        for (size_t c = 0; c < 4; c++)
            memcpy(data + (4 * i + c) * size, &texel[c], size);
    }
}

static bool has_whole_channels(const txs_packing *packing, const texsurf_format_info *info)
{
    for (uint32_t c = 0; c < 4; c++) {
        txs_field field = packing->channels[c];
        if (field.bits != 0 && (field.bits != info->channel_bits || field.shift % 8 != 0))
            return false;
    }
    return info->channels == 4;
}

void txs_packing_widen(const txs_packing *packing, texsurf_number number, texsurf_format format,
                       void *data, uint64_t image_bytes)
{
    if (packing->bytes == 0)
        return;
    texsurf_format_info info = txs_format_info(format);
    txs_packing own = txs_packing_of(format);
    unsigned char blank[MAX_TEXEL_BYTES + sizeof(uint64_t)] = {0};
    if (info.channels == 4 && packing->channels[ALPHA].bits == 0)
        put_field(blank, own.channels[ALPHA], opaque_code(info.number, own.channels[ALPHA].bits));

    /* From the last texel back, so that none is overwritten before it is read. */
    uint64_t count = image_bytes / info.block_bytes;
    if (!has_whole_channels(packing, &info))
        widen_fields(packing, &own, number, blank, data, count);
    else if (info.channel_bits == 8)
        move_channels(packing, blank, 1, data, count);
    else if (info.channel_bits == 16)
        move_channels(packing, blank, 2, data, count);
    else
        move_channels(packing, blank, 4, data, count);
}

void txs_packing_look_up(const txs_packing *packing, const txs_palette *palette, void *data,
                         uint64_t image_bytes)
{
    bool has_alpha = packing->channels[ALPHA].bits > 0;
    unsigned char *end = (unsigned char *)data + image_bytes;
    for (unsigned char *texel = data; texel < end; texel += 4) {
        unsigned char alpha = texel[ALPHA];
        memcpy(texel, palette->colours[texel[0]], 4);
        if (has_alpha)
            texel[ALPHA] = alpha;
    }
}
