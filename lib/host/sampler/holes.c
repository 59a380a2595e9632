#include "host/sampler/holes.h"

#include "core/check/backing.h"
#include "host/sampler/fetch.h"

static void set_sampler(texsurf_tile_finder *finder, const txs_texture_plan *texture)
{
    const texsurf_sampler *sampler = &texture->sampler;
    const texsurf_address modes[] = {sampler->address_x, sampler->address_y, sampler->address_z};
    for (unsigned axis = 0; axis < TXS_COUNT(modes); axis++) {
        finder->wraps |= (unsigned)(modes[axis] == TEXSURF_ADDRESS_WRAP) << axis;
        finder->mirrors |= (unsigned)(modes[axis] == TEXSURF_ADDRESS_MIRROR) << axis;
        finder->borders |= (unsigned)(modes[axis] == TEXSURF_ADDRESS_BORDER) << axis;
    }
    finder->normalized = sampler->normalized;
    finder->linear = sampler->filter == TEXSURF_FILTER_LINEAR;
    if (sampler->mip_filter == TEXSURF_MIP_FILTER_NONE)
        return;
    finder->nearest_level = sampler->mip_filter == TEXSURF_MIP_FILTER_NEAREST;
    finder->lod_bias = txs_lod_steps(sampler->lod_bias);
    finder->min_lod = txs_lod_steps(sampler->min_lod);
    finder->max_lod = txs_lod_steps(sampler->max_lod);
}

static void set_gradients(texsurf_tile_finder *finder, const texsurf_tiling *tiling,
                          const txs_texture_plan *texture)
{
    texsurf_array_desc array = txs_tiling_desc(tiling);
    txs_gradient_rules rules = txs_gradient_rules_of(texture, &array);
    finder->most_ratio = rules.most_ratio;
    finder->skipped_lod = rules.skipped_lod;
    for (uint32_t axis = 0; axis < txs_shape_of(array.shape)->axes; axis++)
        finder->gradient_scale[axis] = (float)rules.scale[axis];
}

static txs_tile_box tiles_at_origin(const texsurf_tiling *tiling, uint32_t level, uint32_t layer)
{
    return txs_tiles_of_box(tiling, &(txs_box){level, {0, 0, layer}, {1, 1, 1}, 1});
}

texsurf_status txs_tile_finder_set_up(texsurf_tile_finder *finder, const texsurf_tiling *tiling,
                                      const txs_texture_plan *texture, texsurf_error *err)
{
    const texsurf_array_desc *seen = &texture->seen;
    const texsurf_view *view = &texture->view;
    if (seen->levels > TXS_COUNT(finder->levels))
        return txs_fail_rule(err, TEXSURF_RULE_NOT_MODELLED,
                             "the texture has %u levels; tiles are found in %zu at most: show "
                             "fewer",
                             seen->levels, TXS_COUNT(finder->levels));

    /* A view may show each stored texel as a block. */
    uint32_t scale =
        txs_format_of(seen->format)->block_edge / txs_format_of(tiling->format)->block_edge;
    *finder = (texsurf_tile_finder){
        .size = {seen->width, seen->height, seen->depth},
        .tile_shift = {(unsigned)__builtin_ctz(tiling->tile_width * scale),
                       (unsigned)__builtin_ctz(tiling->tile_height * scale),
                       (unsigned)__builtin_ctz(tiling->tile_depth)},
        .layers = seen->layers,
        .tail_level = tiling->tail_level - TXS_MIN(tiling->tail_level, view->level),
        .tail_first = tiles_at_origin(tiling, tiling->tail_level, view->layer).first,
        .tail_tiles = tiling->tail_tiles,
        .tail_step = tiling->tails > 1 ? tiling->tail_tiles : 0,
    };
    set_sampler(finder, texture);
    set_gradients(finder, tiling, texture);
    for (uint32_t i = 0; i < seen->levels; i++) {
        txs_sampled_level level = txs_sampled_level_of(seen, i);
        finder->levels[i].first = tiles_at_origin(tiling, view->level + i, view->layer).first;
        for (int axis = 0; axis < 3; axis++)
            finder->levels[i].bits[axis] = (unsigned char)level.coordinate_bits[axis];
    }
    return TEXSURF_OK;
}

texsurf_status texsurf_tile_finder_init(const texsurf_tiling *tiling,
                                        const texsurf_sampler *sampler, const texsurf_view *view,
                                        texsurf_tile_finder *out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    texsurf_tiling ours;
    TXS_TRY(txs_tiling_read(&ours, tiling, err));
    if (ours.backing != TEXSURF_BACKING_SPARSE)
        return txs_fail_rule(err, TEXSURF_RULE_BACKING_KIND,
                             "the array is deferred, so a fetch needs all of it: make it sparse");
    texsurf_array_desc array = txs_tiling_desc(&ours);
    array.flags = array.levels > 1 ? TEXSURF_ARRAY_MIPMAPPED : 0;
    txs_texture_plan texture;
    TXS_TRY(txs_check_texture(&(txs_checker){.err = err}, NULL, &array, sampler, view, &texture));
    return txs_tile_finder_set_up(out, &ours, &texture, err);
}

static texsurf_status check_tails(const texsurf_tiling *tiling, const uint8_t *resident,
                                  texsurf_error *err)
{
    for (uint32_t tail = 0; tail < tiling->tails; tail++) {
        txs_tile_box tiles = tiles_at_origin(tiling, tiling->tail_level, tail);
        uint32_t holes = txs_count_holes(resident, &tiles, &(uint32_t){0});
        if (holes != 0 && holes != tiling->tail_tiles)
            return txs_fail_rule(err, TEXSURF_RULE_NOT_MODELLED,
                                 "%u of the %u tiles of a tail are holes; the CPU has no model of "
                                 "where texels lie in a tail: map all of it, or none",
                                 holes, tiling->tail_tiles);
    }
    return TEXSURF_OK;
}

texsurf_status txs_holes_set_up(txs_sampler_state *state, const texsurf_array_desc *image,
                                texsurf_error *err)
{
    const texsurf_batch *batch = &state->plan.batch;
    texsurf_array_desc array = *image;
    array.flags &= TEXSURF_ARRAY_MIPMAPPED;
    texsurf_tiling tiling;
    TXS_TRY(texsurf_tiling_from_desc(NULL, &array, TEXSURF_BACKING_SPARSE, &tiling, sizeof tiling,
                                     err));
    TXS_TRY(txs_fit_tails(&tiling, "batch.tile_count", batch->tile_count, err));
    TXS_TRY(check_tails(&tiling, batch->resident, err));

    static const unsigned char zeros[TXS_MAX_BLOCK_BYTES];
    unsigned char decoded[TXS_MAX_DECODED_BYTES] = {0};
    if (state->decode)
        state->decode(zeros, decoded);
    memcpy(state->hole, decoded, sizeof state->hole);
    return txs_tile_finder_set_up(&state->finder, &tiling, &state->texture, err);
}

static bool is_hole(const txs_sampler_state *state, uint32_t level, int64_t index)
{
    uint32_t at[3];
    txs_split_index(&state->levels[level], index, at);
    uint32_t layer = state->shape.layered ? at[2] : 0;
    at[2] -= layer;
    return !state->plan.batch.resident[texsurf_finder_tile(&state->finder, level, at, layer)];
}

void txs_apply_holes(const txs_sampler_state *state, txs_footprint *footprint)
{
    for (txs_patch *patch = footprint->patches; patch < footprint->patches + footprint->count;
         patch++) {
        for (uint32_t i = 0; i < 4 * patch->count; i++) {
            txs_quad *quad = &patch->quads[i / 4];
            uint32_t tap = i % 4;
            if (!quad->texel[tap] || !is_hole(state, patch->level, quad->index[tap]))
                continue;
            quad->texel[tap] = state->hole;
            footprint->meets_hole |= state->gathers || quad->weight[tap] != 0;
        }
    }
}
