/*
 * A model of the texture unit, which docs/sampling.md explains. A sample passes three stages:
 * footprint.h finds its texels and their weights, fetch.h finds their bytes, and filter.h blends
 * them. All three run in the default mode of float_mode.h.
 */
#ifndef TXS_HOST_SAMPLER_STATE_H
#define TXS_HOST_SAMPLER_STATE_H

#include "core/check/checks.h"
#include "host/blocks/block.h"
#include "host/image/image.h"
#include "host/image/stored.h"

#include <texsurf/tile_finder.h>

/* Positions, weights and levels of detail count in steps of 1 / TXS_ONE. */
enum {
    TXS_STEP_BITS = 8,
    TXS_ONE = 1 << TXS_STEP_BITS,
    TXS_HALF = TXS_ONE / 2
};

/* The longest row: a direction, a layer and two gradients. */
enum {
    TXS_MAX_COLUMNS = 10
};

typedef struct txs_sampled_level {
    const unsigned char *data; /* Of the first layer that is seen. */
    uint32_t size[3];
    uint32_t coordinate_bits[3]; /* The fraction bits that a normalized coordinate keeps. */
} txs_sampled_level;

/* All that the samples of a batch have in common. */
typedef struct txs_sampler_state {
    txs_shape shape;
    uint32_t layers;
    uint32_t coordinates; /* The columns before the layer. */
    texsurf_address address[3];
    bool normalized;
    bool linear;   /* Takes two texels on each axis, as a gather does. */
    bool seamless; /* Only if linear. */
    bool gathers;
    bool by_gradient;
    bool filters; /* Without any blending, a texel passes the filter by. */

    texsurf_mip_filter mip_filter;
    int32_t lod_bias, min_lod, max_lod;
    int32_t most_ratio; /* The logarithm of the greatest anisotropy, or 0 if none applies. */
    /* Gradients count texels of the chain's level 0, from which a view skips so many steps. */
    uint32_t gradient_scale[3];
    int32_t skipped_lod;
    txs_sampled_level levels[TXS_MAX_LEVELS];

    const txs_format *format;
    txs_block_decoder *decode; /* NULL for a plain format. */
    txs_storage storage;       /* These two describe a texel once it is decoded. */
    uint32_t texel_bytes;
    uint32_t border[4]; /* As the filter takes a channel. */

    txs_texture_plan texture;
    txs_batch_plan plan;

    /* These two are set if the batch has a table of resident tiles. */
    texsurf_tile_finder finder;
    _Alignas(TXS_MAX_BLOCK_BYTES) unsigned char hole[TXS_MAX_BLOCK_BYTES]; /* A decoded texel. */
} txs_sampler_state;

/* Check the arguments of a sampling call, and work out the state from them. */
texsurf_status txs_sampler_state_set_up(txs_sampler_state *state, const texsurf_image *image,
                                        const texsurf_sampler *sampler, const texsurf_view *view,
                                        const texsurf_batch *batch, texsurf_error *err);

/* One of those checks, for a caller that must fail before it starts to sample. */
texsurf_status txs_sampler_state_check_length(const txs_texture_plan *texture, texsurf_error *err);

/* One of the levels that a texture shows, without its data. */
txs_sampled_level txs_sampled_level_of(const texsurf_array_desc *seen, uint32_t level);

/* A level of detail as the sampler keeps it. */
int32_t txs_lod_steps(float lod);

static inline int64_t txs_clamp(int64_t value, int64_t low, int64_t high)
{
    return value < low ? low : value > high ? high : value;
}

/* Floats are taken apart as integers, which no compiler flag can change. */
enum {
    TXS_FLOAT_FRACTION_BITS = 23,
    TXS_FLOAT_BIAS = 127,
    TXS_FLOAT_INFINITY = 0x7F800000
};

static inline uint32_t txs_float_magnitude(uint32_t bits)
{
    return bits & INT32_MAX;
}

static inline bool txs_float_is_nan(uint32_t bits)
{
    return txs_float_magnitude(bits) > TXS_FLOAT_INFINITY;
}

/*
 * A float rounded down to so many fraction bits, 23 at most. NaN and subnormals are 0. From 2^33
 * on, where every float is a multiple of 1024 and lies outside every image, it only stays so.
 */
static inline int64_t txs_float_to_fixed(uint32_t bits, uint32_t fraction_bits)
{
    int64_t exponent = txs_float_magnitude(bits) >> TXS_FLOAT_FRACTION_BITS;
    if (exponent == 0 || txs_float_is_nan(bits))
        return 0;
    int64_t significand = (int64_t)((bits & 0x7FFFFF) | 0x800000) << 34;
    int64_t shift = TXS_FLOAT_BIAS + TXS_FLOAT_FRACTION_BITS + 34 - exponent - fraction_bits;
    return (bits >> 31 ? -significand : significand) >> txs_clamp(shift, 24 - fraction_bits, 63);
}

/* The same, rounded towards zero. */
static inline int64_t txs_float_truncate(uint32_t bits, uint32_t fraction_bits)
{
    int64_t size = txs_float_to_fixed(txs_float_magnitude(bits), fraction_bits);
    return bits >> 31 ? -size : size;
}

#endif
