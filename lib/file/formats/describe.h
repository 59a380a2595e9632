/* libtexsurf's facts about formats and descriptors, as values. */
#ifndef TXS_FILE_FORMATS_DESCRIBE_H
#define TXS_FILE_FORMATS_DESCRIBE_H

#include "core/model/layout.h"
#include "host/image/keys.h"

#include <texsurf/image.h>
#include <texsurf/texel.h>

#include <stdbool.h>
#include <string.h>

enum {
    TXS_CUBE_FACES = 6
};

static inline texsurf_format_info txs_format_info(texsurf_format format)
{
    texsurf_format_info info;
    texsurf_format_get_info(format, &info, sizeof info);
    return info;
}

/* The plain format of these channels, or of four for three. 0 if there is none. */
static inline texsurf_format txs_plain_format(uint32_t channels, uint32_t bits,
                                              texsurf_number number)
{
    texsurf_format format = TEXSURF_FORMAT_NONE;
    texsurf_format_find(channels == 3 ? 4 : channels, bits, number, &format, NULL);
    return format;
}

/* What a file that knows only UINT, SINT and FLOAT calls such numbers. */
static inline texsurf_number txs_stored_number(texsurf_number number)
{
    if (number == TEXSURF_NUMBER_UNORM)
        return TEXSURF_NUMBER_UINT;
    return number == TEXSURF_NUMBER_SNORM ? TEXSURF_NUMBER_SINT : number;
}

/* The format that such a file loads as. Short integers are normalized, so that they filter. */
static inline texsurf_format txs_usual_format(uint32_t channels, uint32_t bits,
                                              texsurf_number number)
{
    if (bits < 32 && number != TEXSURF_NUMBER_FLOAT)
        number = number == TEXSURF_NUMBER_SINT ? TEXSURF_NUMBER_SNORM : TEXSURF_NUMBER_UNORM;
    return txs_plain_format(channels, bits, number);
}

/* The N of BCN, or 0 for a plain format. */
static inline uint32_t txs_block_family(texsurf_format format)
{
    const txs_format *row = txs_format_of(format);
    return txs_format_is_block(row) ? row->encoding : 0;
}

/* Whether texels can be stored as RGB, by leaving out the bytes of alpha. */
static inline bool txs_has_four_separate_channels(texsurf_format format)
{
    const txs_format *row = txs_format_of(format);
    return row->channels == 4 && txs_format_has_separate_channels(row);
}

/* For a plain format. */
static inline uint32_t txs_channel_bits(texsurf_format format, uint32_t channel)
{
    const txs_format *row = txs_format_of(format);
    return row->encoding == TXS_ENCODING_RGB10A2 ? texsurf_rgb10a2_bits(channel)
                                                 : row->channel_bits;
}

/* desc has been resolved, here and below. */
static inline texsurf_level_info txs_level_info(const texsurf_array_desc *desc, uint32_t level)
{
    texsurf_level_info info = {0};
    texsurf_array_desc_get_level(desc, level, &info, sizeof info, NULL);
    return info;
}

static inline uint64_t txs_image_bytes(const texsurf_array_desc *desc)
{
    texsurf_level_info last = txs_level_info(desc, desc->levels - 1);
    return last.offset + last.bytes;
}

/* Slices, layers and faces together. */
static inline uint64_t txs_planes(const texsurf_array_desc *desc)
{
    return (uint64_t)desc->depth * desc->layers * txs_shape_of(desc->shape)->faces;
}

/* An image of one texel, for the sake of its sorted keys and values. */
static inline texsurf_status txs_metadata_create(texsurf_image **out, texsurf_error *err)
{
    return texsurf_image_create(
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D, .format = TEXSURF_FORMAT_R8, .width = 1), out,
        err);
}

/* Whether the key says how to view the texels. */
static inline bool txs_is_view_key(const char *key)
{
    return strcmp(key, TXS_KEY_ORIENTATION) == 0 || strcmp(key, TXS_KEY_SWIZZLE) == 0 ||
           strcmp(key, TXS_KEY_ALPHA) == 0;
}

/* One channel is shown as grey whether or not a key says so. */
static inline bool txs_is_plain_grey(const texsurf_image *metadata, texsurf_format format)
{
    return txs_format_info(format).channels == 1 && txs_grey_channels(metadata) == 1;
}

#endif
