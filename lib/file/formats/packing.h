/* Texels as files store them, and how they become ours. */
#ifndef TXS_FILE_FORMATS_PACKING_H
#define TXS_FILE_FORMATS_PACKING_H

#include "file/formats/describe.h"

/* A channel's place in a little-endian texel. It has no bits if the texel lacks it. */
typedef struct txs_field {
    uint32_t shift, bits;
} txs_field;

/* All zeros says that texels are stored as their format has them. */
typedef struct txs_packing {
    uint32_t bytes;        /* Never more than the format's, so that texels widen in place. */
    txs_field channels[4]; /* Red, green, blue and alpha. */
    txs_field exponent;    /* Shared by the channels of RGB9E5. */
} txs_packing;

/* The fields of one of our plain formats. */
txs_packing txs_packing_of(texsurf_format format);

/* Three channels of whole bytes, in order. */
txs_packing txs_packing_rgb(uint32_t channel_bits);

/*
 * The narrowest format that holds the channels, or 0 if there is none. The packing is zeroed if it
 * is that format's own.
 */
texsurf_format txs_packing_choose_format(txs_packing *packing, texsurf_number number, bool srgb);

/* What the file stores of the texels that take image_bytes in the format. */
uint64_t txs_packing_stored_bytes(const txs_packing *packing, texsurf_format format,
                                  uint64_t image_bytes);

/*
 * Turn the stored texels at the start of data into image_bytes of the format's. `number` is what
 * the file's bits mean, which the caller's format may reinterpret.
 */
void txs_packing_widen(const txs_packing *packing, texsurf_number number, texsurf_format format,
                       void *data, uint64_t image_bytes);

typedef struct txs_palette {
    unsigned char colours[256][4];
} txs_palette;

/* Replace rgba8 texels, whose red is an index, by its colour. They keep any alpha of their own. */
void txs_packing_look_up(const txs_packing *packing, const txs_palette *palette, void *data,
                         uint64_t image_bytes);

#endif
