/* Decoding BC1 to BC7, one block of 4x4 texels at a time. */
#ifndef TXS_HOST_BLOCKS_BLOCK_H
#define TXS_HOST_BLOCKS_BLOCK_H

#include "core/model/format.h"

#include <texsurf/convert.h>

enum {
    TXS_BLOCK_EDGE = 4,
    TXS_BLOCK_TEXELS = TXS_BLOCK_EDGE * TXS_BLOCK_EDGE
};

/*
 * Writes a block's texels in rows, packed tightly in the codec's plain format. Neither pointer
 * needs any alignment, and every pattern of bits is a block.
 */
typedef void txs_block_decoder(const unsigned char *block, void *texels);

/*
 * The texture unit decodes a block to texels of a plain format, and filters those: rgba8 or
 * rgba8-srgb for BC1 to BC3 and BC7; r16 or rg16, unorm or snorm, for BC4 and BC5; and rgba16f
 * with an alpha of 1 for BC6H.
 */
typedef struct txs_block_codec {
    texsurf_format plain;
    txs_block_decoder *decode;
} txs_block_codec;

/* The texels of any block fit in this many bytes. */
enum {
    TXS_MAX_DECODED_BYTES = TXS_BLOCK_TEXELS * 8
};

/* The codec of a block format. Samplers want TEXSURF_DECODING_HARDWARE. */
txs_block_codec txs_block_codec_of(texsurf_format format, texsurf_decoding decoding);

/* The plain format of a block format's codec. A plain format is its own. */
texsurf_format txs_block_plain_format(texsurf_format format);

#endif
