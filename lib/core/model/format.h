/* The table of formats, as the library itself reads it. */
#ifndef TXS_CORE_MODEL_FORMAT_H
#define TXS_CORE_MODEL_FORMAT_H

#include "core/base/fail.h"

#include <texsurf/format.h>

enum {
    TXS_MAX_BLOCK_BYTES = 16
};

typedef struct txs_format {
    const char *name;
    uint32_t channels;
    uint32_t channel_bits; /* 0 if packed or compressed. */
    uint32_t block_bytes;
    uint32_t block_edge;
    texsurf_number number;
    bool srgb;
    uint32_t driver_format;      /* CUarray_format */
    uint32_t driver_view_format; /* CUresourceViewFormat, or 0 if it has none. */
} txs_format;

/* The row of a format. For a value that is none, a row of zeros. */
const txs_format *txs_format_of(texsurf_format format);

/* Refuse a value that is no format. */
texsurf_status txs_check_format(txs_checker *checker, const char *field, texsurf_format format);

static inline bool txs_format_is_block(const txs_format *format)
{
    return format->block_edge > 1;
}

static inline bool txs_format_is_integer(const txs_format *format)
{
    return format->number == TEXSURF_NUMBER_UINT || format->number == TEXSURF_NUMBER_SINT;
}

/* The texels or blocks that cover a length in texels. */
static inline uint32_t txs_format_blocks(const txs_format *format, uint32_t texels)
{
    return texels / format->block_edge + (texels % format->block_edge != 0);
}

#endif
