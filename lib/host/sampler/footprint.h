/* Which texels a sample takes, and with what weights. The format plays no part in this. */
#ifndef TXS_HOST_SAMPLER_FOOTPRINT_H
#define TXS_HOST_SAMPLER_FOOTPRINT_H

#include "host/sampler/gradient/anisotropy.h"
#include "host/sampler/gradient/gradient.h"

/* Two texels by two, in the order (0, 0), (1, 0), (0, 1), (1, 1). */
typedef struct txs_quad {
    int64_t index[4];              /* (slice * height + y) * width + x */
    const unsigned char *texel[4]; /* Filled in by the fetch; NULL for no texel. */
    int32_t weight[4];
    /* A bit for each texel that has a share in the sample, even one that rounds to nothing. */
    uint32_t shares;
} txs_quad;

/* What a sample takes from one place in one level: a quad from each slice that has any weight. */
typedef struct txs_patch {
    uint32_t level;
    uint32_t count;
    int32_t offset[2]; /* Of an anisotropic tap from the position, in steps. */
    txs_quad quads[2];
} txs_patch;

enum {
    TXS_MAX_PATCHES = 2 * TXS_MAX_TAPS
};

/* The weights of all its texels add up to TXS_ONE << bits. */
typedef struct txs_footprint {
    uint32_t count;
    int bits;
    txs_patch *patches;
    bool meets_hole; /* Found by the fetch. */
} txs_footprint;

/* A row of coordinates, as far as it is the same for all levels. */
typedef struct txs_place {
    uint32_t coordinates[3]; /* The bits of floats. On a cube's face they run from -1 to 1. */
    uint32_t layer;
    uint32_t face;
    uint32_t lod;
    txs_ellipse ellipse; /* For a fetch by gradient. */
} txs_place;

/* A row holds the bits of floats. It takes two patches at most, unless there is anisotropy. */
txs_footprint txs_find_footprint(const txs_sampler_state *state, const uint32_t *row,
                                 txs_patch *patches);

/* Its steps, for an explanation to show. */
txs_place txs_find_place(const txs_sampler_state *state, const uint32_t *row);

/* In steps from the centre of its level's first texel. Axes that the shape lacks are at 0. */
void txs_find_patch_position(const txs_sampler_state *state, const txs_place *place,
                             const txs_patch *patch, int64_t position[3]);

/* Share a weight among the texels around a position of the patch's level. */
void txs_find_patch(const txs_sampler_state *state, const txs_place *place,
                    const int64_t position[3], int32_t weight, txs_patch *patch);

#endif
