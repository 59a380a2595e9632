#include "host/sampler/fetch.h"

#include "host/sampler/holes.h"

void txs_block_cache_clear(txs_block_cache *cache)
{
    memset((void *)cache->blocks, 0, sizeof cache->blocks);
}

static void point_at_texels(const txs_sampled_level *level, int64_t texel_bytes, txs_quad *quad)
{
    const unsigned char *data = level->data;
#pragma GCC unroll 4
    for (int tap = 0; tap < 4; tap++) {
        int64_t index = quad->index[tap];
        quad->texel[tap] = index == TXS_NO_TEXEL ? NULL : data + index * texel_bytes;
    }
    __builtin_prefetch(quad->texel[0]);
    __builtin_prefetch(quad->texel[2]);
}

static const unsigned char *decoded_texel(const txs_sampler_state *state,
                                          const txs_sampled_level *level, txs_block_cache *cache,
                                          int64_t index)
{
    uint32_t at[3];
    txs_split_index(level, index, at);
    uint64_t column = at[0] / TXS_BLOCK_EDGE;
    uint64_t row =
        (uint64_t)at[2] * txs_format_blocks(state->format, level->size[1]) + at[1] / TXS_BLOCK_EDGE;
    uint64_t nth = row * txs_format_blocks(state->format, level->size[0]) + column;
    const unsigned char *block = level->data + nth * state->format->block_bytes;

    /* Blocks that are neighbours never share a slot. */
    size_t slot = (column + row * 11) % TXS_CACHED_BLOCKS;
    if (cache->blocks[slot] != block) {
        cache->blocks[slot] = block;
        state->decode(block, cache->decoded[slot]);
    }
    uint32_t texel = at[1] % TXS_BLOCK_EDGE * TXS_BLOCK_EDGE + at[0] % TXS_BLOCK_EDGE;
    return cache->decoded[slot] + texel * state->texel_bytes;
}

/* Copies them, as a later texel of the run may take the slot of their block. */
static void decode_texels(const txs_sampler_state *state, const txs_sampled_level *level,
                          txs_block_cache *cache, txs_quad *quad, size_t *taken)
{
    for (int tap = 0; tap < 4; tap++) {
        quad->texel[tap] = NULL;
        if (quad->index[tap] == TXS_NO_TEXEL || !(state->gathers || quad->shares >> tap & 1))
            continue;
        const unsigned char *texel = decoded_texel(state, level, cache, quad->index[tap]);
        quad->texel[tap] = memcpy(cache->taken[(*taken)++], texel, state->texel_bytes);
    }
}

void txs_fetch_texels(const txs_sampler_state *state, txs_block_cache *cache,
                      txs_footprint *footprints, size_t count)
{
    size_t taken = 0;
    for (txs_footprint *footprint = footprints; footprint < footprints + count; footprint++) {
        for (uint32_t i = 0; i < footprint->count; i++) {
            txs_patch *patch = &footprint->patches[i];
            const txs_sampled_level *level = &state->levels[patch->level];
            for (uint32_t z = 0; z < patch->count; z++) {
                if (state->decode)
                    decode_texels(state, level, cache, &patch->quads[z], &taken);
                else
                    point_at_texels(level, state->texel_bytes, &patch->quads[z]);
            }
        }
        if (state->plan.batch.resident)
            txs_apply_holes(state, footprint);
    }
}
