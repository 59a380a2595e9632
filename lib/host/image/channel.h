/*
 * One channel of a run of texels, to and from doubles, which hold any channel's numbers exactly.
 * Call these in the default mode of float_mode.h.
 */
#ifndef TXS_HOST_IMAGE_CHANNEL_H
#define TXS_HOST_IMAGE_CHANNEL_H

#include "host/image/stored.h"

#include <float.h>

/* What the numbers mean for a normalized format. For the others the two are the same. */
typedef enum txs_scale {
    TXS_BY_VALUE, /* As a sample returns them. */
    TXS_AS_STORED /* The codes, which for BC4 and BC5 are those of 8 bits, with a fraction. */
} txs_scale;

typedef struct txs_channel {
    txs_storage storage;
    uint32_t index;
    uint32_t channels;  /* Of a texel. */
    double low, high;   /* The least and the greatest finite number. */
    double code_of_one; /* The integer code of the number 1. */
    double opaque;      /* The number that is opaque in an alpha channel. */
} txs_channel;

/* What writing has changed beyond rounding. */
typedef struct txs_losses {
    uint64_t clamped;
    uint64_t nans; /* That became 0. */
} txs_losses;

/* For a block format, this is a channel of the texels that it decodes to. */
txs_channel txs_channel_of(texsurf_format format, uint32_t index, txs_scale scale);

void txs_channel_read(const txs_channel *channel, const unsigned char *texels, uint32_t count,
                      double *numbers);

/* Round and clamp as texsurf_image_convert() says. Write a texel's channels from the first on. */
void txs_channel_write(const txs_channel *channel, unsigned char *texels, uint32_t count,
                       const double *numbers, txs_losses *losses);

/* Whether every code means the same in both. */
bool txs_channels_alike(const txs_channel *a, const txs_channel *b);

/* Move the codes between channels that are alike. */
void txs_channel_copy(const txs_channel *to, unsigned char *to_texels, const txs_channel *from,
                      const unsigned char *from_texels, uint32_t count);

/* These go by the bits, which no compiler flag reasons away. Above infinity's lie the NaNs. */
#define TXS_INFINITY_BITS UINT64_C(0x7FF0000000000000)

static inline uint64_t txs_magnitude_bits(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits & INT64_MAX;
}

static inline bool txs_is_finite(double number)
{
    return txs_magnitude_bits(number) < TXS_INFINITY_BITS;
}

static inline bool txs_is_nan(double number)
{
    return txs_magnitude_bits(number) > TXS_INFINITY_BITS;
}

#endif
