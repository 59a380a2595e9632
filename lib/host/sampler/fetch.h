/* From the indices of a footprint's texels to their bytes, decoding blocks on the way. */
#ifndef TXS_HOST_SAMPLER_FETCH_H
#define TXS_HOST_SAMPLER_FETCH_H

#include "host/sampler/footprint.h"

enum {
    /* Samples that go through each stage together, so that their loads overlap. */
    TXS_FETCH_RUN = TXS_MAX_PATCHES / 2,
    TXS_CACHED_BLOCKS = 64
};

/* One thread's decoded blocks, and the texels that a run of footprints takes from them. */
typedef struct txs_block_cache {
    const unsigned char *blocks[TXS_CACHED_BLOCKS];
    unsigned char decoded[TXS_CACHED_BLOCKS][TXS_MAX_DECODED_BYTES];
    unsigned char taken[TXS_FETCH_RUN * 16][TXS_MAX_DECODED_BYTES / TXS_BLOCK_TEXELS];
} txs_block_cache;

void txs_block_cache_clear(txs_block_cache *cache);

/* For up to TXS_MAX_PATCHES patches in all. Their texels stay valid until the cache is next used.
 */
void txs_fetch_texels(const txs_sampler_state *state, txs_block_cache *cache,
                      txs_footprint *footprints, size_t count);

/* The x, y and slice of a texel's index. */
static inline void txs_split_index(const txs_sampled_level *level, int64_t index, uint32_t at[3])
{
    int64_t row = index / level->size[0];
    at[0] = (uint32_t)(index % level->size[0]);
    at[1] = (uint32_t)(row % level->size[1]);
    at[2] = (uint32_t)(row / level->size[1]);
}

#endif
