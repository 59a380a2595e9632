/* The table of formats, as the library itself reads it. */
#ifndef TXS_CORE_MODEL_FORMAT_H
#define TXS_CORE_MODEL_FORMAT_H

#include "core/base/arithmetic.h"
#include "core/base/fail.h"

#include <texsurf/format.h>

enum {
    TXS_MAX_BLOCK_BYTES = 16
};

/* How texels are stored. Each block family has the number in its name. */
typedef enum txs_encoding {
    TXS_ENCODING_CHANNELS, /* Each channel is a number of its own. */
    TXS_ENCODING_BC1,
    TXS_ENCODING_BC2,
    TXS_ENCODING_BC3,
    TXS_ENCODING_BC4,
    TXS_ENCODING_BC5,
    TXS_ENCODING_BC6,
    TXS_ENCODING_BC7,
    TXS_ENCODING_RGB10A2,
} txs_encoding;

typedef struct txs_format {
    const char *name;
    txs_encoding encoding;
    uint32_t channels;
    uint32_t channel_bits; /* For TXS_ENCODING_CHANNELS, and otherwise 0. */
    uint32_t word_bytes;   /* The bytes that a byte order reverses: 1 for blocks. */
    uint32_t block_bytes;  /* Of a texel, or of a block. */
    uint32_t block_edge;
    texsurf_number number;
    bool srgb;
    uint32_t driver_format;      /* CUarray_format */
    uint32_t driver_view_format; /* CUresourceViewFormat, or 0 if it has none. */
    uint32_t vulkan_format;      /* VkFormat */
} txs_format;

/* The row of a format. For a value that is none, a row of zeros. */
const txs_format *txs_format_of(texsurf_format format);

/* Refuse a value that is no format. */
texsurf_status txs_check_format(txs_checker *checker, const char *field, texsurf_format format);

static inline bool txs_format_is_block(const txs_format *format)
{
    return format->block_edge > 1;
}

static inline bool txs_format_has_separate_channels(const txs_format *format)
{
    return format->encoding == TXS_ENCODING_CHANNELS;
}

static inline bool txs_format_is_integer(const txs_format *format)
{
    return format->number == TEXSURF_NUMBER_UINT || format->number == TEXSURF_NUMBER_SINT;
}

/* The texels or blocks that cover a length in texels. */
static inline uint32_t txs_format_blocks(const txs_format *format, uint32_t texels)
{
    return (uint32_t)txs_divide_up(texels, format->block_edge);
}

#endif
