#include "host/sampler/state.h"

#include "host/image/float_mode.h"
#include "host/sampler/border.h"
#include "host/sampler/holes.h"

enum {
    LONGEST_AXIS = 1 << 17 /* Of any texture on an array. */
};

/* The bits that a normalized coordinate keeps go by the size, and would here be a guess. */
texsurf_status txs_sampler_state_check_length(const txs_texture_plan *texture, texsurf_error *err)
{
    const texsurf_array_desc *seen = &texture->seen;
    uint32_t longest = TXS_MAX(seen->width, seen->height);
    longest = TXS_MAX(longest, seen->depth);
    if (texture->sampler.normalized && longest > LONGEST_AXIS)
        return txs_fail_rule(
            err, TEXSURF_RULE_NOT_MODELLED,
            "an axis has %u texels; the CPU has a model of normalized coordinates, as wrap and "
            "mirror need, for up to %d: use texel coordinates, or the exact filter",
            longest, LONGEST_AXIS);
    return TEXSURF_OK;
}

static texsurf_status check_modelled(const txs_texture_plan *texture, texsurf_error *err)
{
    const texsurf_sampler *sampler = &texture->sampler;
    if (sampler->max_anisotropy > 1 && sampler->trilinear_shortcut &&
        sampler->mip_filter == TEXSURF_MIP_FILTER_LINEAR)
        return txs_fail_rule(err, TEXSURF_RULE_NOT_MODELLED,
                             "sampler.max_anisotropy is %u, with the trilinear shortcut; the CPU "
                             "has no model of the two together: leave one out, or sample on a GPU",
                             sampler->max_anisotropy);
    return txs_sampler_state_check_length(texture, err);
}

/* Any image can gather, and then stands for an array with the flag. */
static texsurf_status check_batch(txs_checker *checker, txs_texture_plan *texture,
                                  const texsurf_batch *batch, txs_batch_plan *plan)
{
    txs_texture_plan flagged = *texture;
    flagged.seen.flags |= TEXSURF_ARRAY_GATHER;
    TXS_TRY(txs_check_batch(checker, &flagged, batch, plan));
    if (plan->batch.fetch == TEXSURF_FETCH_GATHER)
        *texture = flagged;
    return TEXSURF_OK;
}

/*
 * A normalized coordinate keeps 21 fraction bits, and one more for each of two sizes that the level
 * exceeds. A long z counts for all axes, a long x or y for those two.
 */
static void set_coordinate_bits(txs_sampled_level *level, const texsurf_array_desc *seen)
{
    bool plain = seen->shape <= TEXSURF_SHAPE_2D &&
                 !(seen->flags & (TEXSURF_ARRAY_MIPMAPPED | TEXSURF_ARRAY_GATHER));
    uint32_t longest = TXS_MAX(level->size[0], level->size[1]);
    const uint32_t least = TXS_LEAST_COORDINATE_BITS;
    uint32_t across = least + (longest > 8192) + (longest > (plain ? 65536 : 16384));
    uint32_t along = least + (level->size[2] > 2300) + (level->size[2] > 16384);
    level->coordinate_bits[0] = level->coordinate_bits[1] = TXS_MAX(across, along);
    level->coordinate_bits[2] = along;
}

txs_sampled_level txs_sampled_level_of(const texsurf_array_desc *seen, uint32_t level)
{
    texsurf_array_desc one = txs_desc_of_level(seen, level);
    txs_sampled_level sampled = {.size = {one.width, one.height, one.depth}};
    set_coordinate_bits(&sampled, seen);
    return sampled;
}

static void set_levels(txs_sampler_state *state, const texsurf_image *image,
                       const txs_texture_plan *texture)
{
    for (uint32_t i = 0; i < texture->seen.levels; i++) {
        texsurf_level_info stored = txs_desc_level(&image->desc, texture->view.level + i);
        state->levels[i] = txs_sampled_level_of(&texture->seen, i);
        state->levels[i].data =
            txs_image_slice(image, &stored, (uint64_t)texture->view.layer * stored.faces);
    }
}

int32_t txs_lod_steps(float lod)
{
    return (int32_t)txs_float_truncate(texsurf_float_to_bits(lod), TXS_STEP_BITS);
}

static void set_sampler(txs_sampler_state *state, const texsurf_sampler *sampler)
{
    state->gathers = state->plan.batch.fetch == TEXSURF_FETCH_GATHER;
    state->by_gradient = state->plan.batch.fetch == TEXSURF_FETCH_GRADIENT;
    state->linear = sampler->filter == TEXSURF_FILTER_LINEAR || state->gathers;
    bool chain = state->texture.seen.flags & TEXSURF_ARRAY_MIPMAPPED;
    state->filters = state->linear || (chain && sampler->mip_filter == TEXSURF_MIP_FILTER_LINEAR);
    /* Even a single tap then goes through the filter, except in a volume. */
    state->filters |= sampler->max_anisotropy > 1 && state->texture.seen.shape != TEXSURF_SHAPE_3D;
    state->seamless = sampler->seamless && state->linear;
    state->normalized = sampler->normalized;
    state->address[0] = sampler->seamless ? TEXSURF_ADDRESS_CLAMP : sampler->address_x;
    state->address[1] = sampler->seamless ? TEXSURF_ADDRESS_CLAMP : sampler->address_y;
    state->address[2] = sampler->address_z;

    state->mip_filter = state->gathers ? TEXSURF_MIP_FILTER_NONE : sampler->mip_filter;
    state->lod_bias = txs_lod_steps(sampler->lod_bias);
    state->min_lod = txs_lod_steps(sampler->min_lod);
    state->max_lod = txs_lod_steps(sampler->max_lod);
}

txs_gradient_rules txs_gradient_rules_of(const txs_texture_plan *texture,
                                         const texsurf_array_desc *array)
{
    /* By half the greatest anisotropy. */
    static const int32_t ratios[] = {0, 256, 512, 656, 768, 848, 912, 912, 1024};
    texsurf_shape shape = texture->seen.shape;
    bool has_anisotropy = shape != TEXSURF_SHAPE_3D && shape != TEXSURF_SHAPE_1D_LAYERED;
    bool skips = texture->view.level > 0 &&
                 (texture->sampler.mip_filter || txs_plan_needs_chain(texture, array));
    txs_gradient_rules rules = {
        .most_ratio = has_anisotropy ? ratios[texture->sampler.max_anisotropy / 2] : 0,
        .skipped_lod = skips ? (int32_t)texture->view.level * TXS_ONE : 0,
    };
    const texsurf_array_desc *first = skips ? array : &texture->seen;
    const uint32_t sizes[] = {first->width, first->height, first->depth};
    for (int axis = 0; axis < 3; axis++)
        rules.scale[axis] = texture->sampler.normalized ? sizes[axis] : 1;
    return rules;
}

static void set_format(txs_sampler_state *state, texsurf_format format, const double border[4])
{
    const txs_format *plain = txs_format_of(txs_block_plain_format(format));
    state->format = txs_format_of(format);
    state->decode = txs_format_is_block(state->format)
                        ? txs_block_codec_of(format, TEXSURF_DECODING_HARDWARE).decode
                        : NULL;
    state->storage = txs_storage_of(plain);
    state->texel_bytes = plain->block_bytes;

    txs_float_mode callers = txs_float_mode_set_default();
    for (uint32_t channel = 0; channel < 4; channel++)
        state->border[channel] = txs_border_channel(state->storage, channel, &border[channel]);
    txs_float_mode_swap(callers);
}

texsurf_status txs_sampler_state_set_up(txs_sampler_state *state, const texsurf_image *image,
                                        const texsurf_sampler *sampler, const texsurf_view *view,
                                        const texsurf_batch *batch, texsurf_error *err)
{
    TXS_REQUIRE(image, err);
    txs_checker checker = {.err = err};
    txs_texture_plan *texture = &state->texture;
    TXS_TRY(txs_check_texture(&checker, NULL, &image->desc, sampler, view, texture));
    TXS_TRY(check_batch(&checker, texture, batch, &state->plan));
    TXS_TRY(check_modelled(texture, err));

    state->shape = *txs_shape_of(texture->seen.shape);
    state->layers = texture->seen.layers;
    state->coordinates = state->shape.faces > 1 ? 3 : state->shape.axes;
    set_sampler(state, &texture->sampler);
    state->gradients =
        state->by_gradient ? txs_gradient_rules_of(texture, &image->desc) : (txs_gradient_rules){0};
    set_levels(state, image, texture);
    set_format(state, texture->seen.format, texture->sampler.border);
    return state->plan.batch.resident ? txs_holes_set_up(state, &image->desc, err) : TEXSURF_OK;
}
