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
#include "sample/weights.h"

#include <texsurf/tile_finder.h>

/* The longest row: a direction, a layer and two gradients. */
enum {
    TXS_MAX_COLUMNS = 10
};

typedef struct txs_sampled_level {
    const unsigned char *data; /* Of the first layer that is seen. */
    uint32_t size[3];
    uint32_t coordinate_bits[3]; /* The fraction bits that a normalized coordinate keeps. */
} txs_sampled_level;

typedef struct txs_gradient_rules {
    int32_t most_ratio; /* The logarithm of the greatest anisotropy, or 0 if none applies. */
    /* Gradients count texels of the chain's level 0, from which a view skips so many steps. */
    uint32_t scale[3];
    int32_t skipped_lod;
} txs_gradient_rules;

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
    txs_gradient_rules gradients; /* Zeros for any other fetch. */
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

txs_gradient_rules txs_gradient_rules_of(const txs_texture_plan *texture,
                                         const texsurf_array_desc *array);

/* A level of detail as the sampler keeps it. */
int32_t txs_lod_steps(float lod);

#endif
