/* Textures on arrays and images, and batches of samples from any texture. */
#include "core/check/texture.h"

#include "core/base/abi.h"
#include "core/check/array.h"
#include "core/check/backing.h"
#include "core/check/chain.h"

bool txs_checker_read(txs_checker *checker, void *ours, size_t our_size, const void *theirs,
                      const char *name)
{
    texsurf_error failure;
    if (txs_struct_read(ours, our_size, theirs, name, &failure) == TEXSURF_OK)
        return true;
    txs_checker_add(checker, &failure);
    return false;
}

void txs_check_view_limits(txs_checker *checker, const texsurf_profile *profile,
                           const texsurf_array_desc *seen, const texsurf_array_desc *array)
{
    if (txs_texture_size_fits(profile, array) && !txs_texture_size_fits(profile, seen))
        txs_refuse(checker, TEXSURF_RULE_VIEW_LIMIT,
                   "the view shows %ux%u texels of %s; no %s texture of this device is that large: "
                   "split the blocks over several arrays",
                   seen->width, seen->height, txs_format_of(seen->format)->name,
                   txs_shape_of(seen->shape)->name);
}

bool txs_plan_needs_chain(const txs_texture_plan *plan, const texsurf_array_desc *array)
{
    uint32_t slices = plan->view.layers * txs_shape_of(array->shape)->faces;
    uint32_t chained = txs_chain_reachable_levels(array, txs_format_of(array->format));
    return slices > 1 && chained > 1 && plan->view.level < chained;
}

void txs_check_plan_offsets(txs_checker *checker, const texsurf_array_desc *array,
                            const txs_texture_plan *plan)
{
    txs_check_chain_offsets(checker, array, txs_format_of(array->format), plan->view.level,
                            plan->view.level + txs_lod_last_level(plan->sampler.max_lod));
}

static void check_buildable(txs_checker *checker, const texsurf_profile *profile,
                            const texsurf_array_desc *array, const txs_texture_plan *plan)
{
    const txs_format *stored = txs_format_of(array->format);
    const txs_format *shown = txs_format_of(plan->view.format);
    if (txs_plan_needs_view(plan, array)) {
        txs_check_view_formats(checker, shown, stored);
        txs_check_view_limits(checker, profile, &plan->seen, array);
    } else if (txs_format_is_block(stored) && stored->srgb && !shown->srgb) {
        txs_refuse(checker, TEXSURF_RULE_VIEW_FORMAT,
                   "view.format is %s; the driver reads an array of %s as sRGB only: create it as "
                   "%s, which can be viewed as either",
                   shown->name, stored->name, shown->name);
    }
    if (!plan->sampler.mip_filter && !txs_plan_needs_chain(plan, array))
        return;
    if (!plan->sampler.mip_filter && !plan->sampler.normalized)
        txs_refuse(checker, TEXSURF_RULE_MIP_NORMALIZED,
                   "sampler.normalized is 0; several layers of an array with %u levels can be read "
                   "only through its chain, which needs normalized coordinates: set it, or show "
                   "one layer, or use an array of one level",
                   array->levels);
    if (txs_chain_count_tails(array) == 0)
        txs_check_plan_offsets(checker, array, plan);
}

texsurf_status txs_check_texture(txs_checker *checker, const texsurf_profile *profile,
                                 const texsurf_array_desc *array, const texsurf_sampler *sampler,
                                 const texsurf_view *view, txs_texture_plan *out)
{
    *out = (txs_texture_plan){.resource = TEXSURF_RESOURCE_ARRAY};
    if (!txs_checker_read(checker, &out->sampler, sizeof out->sampler, sampler, "sampler") ||
        !txs_checker_read(checker, &out->view, sizeof out->view, view, "view"))
        return txs_failed(checker->status);

    out->seen = txs_view_resolve(checker, &out->view, array, out->sampler.mip_filter);
    txs_sampler_resolve(checker, &out->sampler, array->shape, txs_format_of(out->seen.format),
                        out->seen.levels);
    if (profile)
        check_buildable(checker, profile, array, out);
    return checker->status;
}

uint32_t texsurf_batch_get_columns(texsurf_shape shape, texsurf_mip_filter mip_filter,
                                   texsurf_fetch fetch)
{
    const txs_shape *row = txs_shape_of(shape);
    if (!row->name)
        return 0;
    uint32_t coordinates = row->faces > 1 ? 3 : row->axes;
    uint32_t columns = coordinates + row->layered;
    if (fetch == TEXSURF_FETCH_GRADIENT)
        return columns + 2 * coordinates;
    return columns + (fetch == TEXSURF_FETCH_SAMPLE && mip_filter != TEXSURF_MIP_FILTER_NONE);
}

static const char *texture_kind(const txs_texture_plan *texture)
{
    return texture->resource == TEXSURF_RESOURCE_LINEAR ? "linear memory"
                                                        : txs_shape_of(texture->seen.shape)->name;
}

static void check_gather(txs_checker *checker, const txs_texture_plan *texture, uint32_t channel)
{
    const txs_format *format = txs_format_of(texture->seen.format);
    if (texture->seen.shape != TEXSURF_SHAPE_2D)
        txs_refuse(checker, TEXSURF_RULE_FETCH_SHAPE,
                   "batch.fetch is gather and the texture is %s; gather needs 2d: sample instead",
                   texture_kind(texture));
    else if (!(texture->seen.flags & TEXSURF_ARRAY_GATHER))
        txs_refuse(checker, TEXSURF_RULE_GATHER_FLAG,
                   "batch.fetch is gather; that needs an array with the gather flag: create one "
                   "with TEXSURF_ARRAY_GATHER");
    if (channel >= format->channels)
        txs_refuse(checker, TEXSURF_RULE_GATHER_CHANNEL,
                   "batch.gather_channel is %u; %s has channels 0 to %u: name one of those",
                   channel, format->name, format->channels - 1);
}

static void check_fetch(txs_checker *checker, const txs_texture_plan *texture,
                        const texsurf_batch *batch)
{
    if (batch->fetch == TEXSURF_FETCH_GATHER) {
        check_gather(checker, texture, batch->gather_channel);
        return;
    }
    if (batch->fetch > TEXSURF_FETCH_GRADIENT)
        txs_refuse(checker, TEXSURF_RULE_UNKNOWN_VALUE,
                   "batch.fetch is %u; its values end at %d: use a TEXSURF_FETCH_ constant",
                   batch->fetch, TEXSURF_FETCH_GRADIENT);
    if (batch->gather_channel)
        txs_refuse(checker, TEXSURF_RULE_CONFLICTING_FIELDS,
                   "batch.gather_channel is %u and the fetch is no gather: leave it at 0",
                   batch->gather_channel);
    if (batch->fetch == TEXSURF_FETCH_GRADIENT && texture->resource == TEXSURF_RESOURCE_LINEAR)
        txs_refuse(checker, TEXSURF_RULE_FETCH_SHAPE,
                   "batch.fetch is gradient and the texture is %s, which takes none: sample "
                   "instead",
                   texture_kind(texture));
}

texsurf_status txs_check_batch(txs_checker *checker, const txs_texture_plan *texture,
                               const texsurf_batch *batch, txs_batch_plan *out)
{
    *out = (txs_batch_plan){0};
    if (!batch)
        return txs_refuse(checker, TEXSURF_RULE_NULL_ARG, "batch is NULL");
    if (!txs_checker_read(checker, &out->batch, sizeof out->batch, batch, "batch"))
        return txs_failed(checker->status);

    check_fetch(checker, texture, &out->batch);
    texsurf_fetch fetch = out->batch.fetch;
    out->columns =
        texsurf_batch_get_columns(texture->seen.shape, texture->sampler.mip_filter, fetch);
    out->results =
        fetch == TEXSURF_FETCH_GATHER ? 4 : txs_format_of(texture->seen.format)->channels;
    if (out->batch.report_residency &&
        !txs_can_have_backing(texture->seen.shape, TEXSURF_BACKING_SPARSE))
        txs_refuse(checker, TEXSURF_RULE_SPARSE_SHAPE,
                   "batch.report_residency is set and the texture is %s, which cannot have holes: "
                   "leave it at 0",
                   texture_kind(texture));
    out->results += out->batch.report_residency != 0;
    return checker->status;
}
