/* BC1 to BC5, whose texels index a palette that is blended from two endpoints. */
#ifndef TXS_HOST_BLOCKS_S3TC_H
#define TXS_HOST_BLOCKS_S3TC_H

#include "host/blocks/block_bits.h"

/* Each writes 16 texels of rgba8. */
void txs_decode_bc1(const unsigned char *block, texsurf_decoding decoding, void *texels);
void txs_decode_bc2(const unsigned char *block, texsurf_decoding decoding, void *texels);
void txs_decode_bc3(const unsigned char *block, texsurf_decoding decoding, void *texels);

/* BC4 is one channel and BC5 two, each of 8 bytes. Writes 16 texels of 16-bit channels. */
void txs_decode_rgtc(const unsigned char *block, uint32_t channels, bool is_signed,
                     texsurf_decoding decoding, void *texels);

#endif
