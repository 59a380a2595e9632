/* Views: a range of levels and layers, read as some format. */
#include "core/check/array.h"
#include "core/check/texture.h"

/* A range that is refused becomes one that exists, so that checking can go on. */
static void resolve_range(txs_checker *checker, texsurf_rule rule, const char *noun,
                          uint32_t *first, uint32_t *count, uint32_t total)
{
    if (*first >= total) {
        txs_refuse(checker, rule, "view.%s is %u; there are %ss 0 to %u: name one of those", noun,
                   *first, noun, total - 1);
        *first = *count = 0;
    }
    if (*count > total - *first)
        txs_refuse(checker, rule,
                   "view.%ss is %u from %s %u; there are %u from there on: use 0 for all of them",
                   noun, *count, noun, *first, total - *first);
    if (*count == 0 || *count > total - *first)
        *count = total - *first;
}

static void resolve_levels(txs_checker *checker, texsurf_view *view, uint32_t total,
                           bool mip_filter)
{
    if (view->levels == TEXSURF_LEVELS_ALL)
        view->levels = 0;
    if (!mip_filter && view->levels > 1)
        txs_refuse(checker, TEXSURF_RULE_MIP_FILTER_NEEDED,
                   "view.levels is %u; with no mip filter there is one level: set "
                   "sampler.mip_filter, or leave it at 0",
                   view->levels);
    if (!mip_filter)
        view->levels = 1;
    resolve_range(checker, TEXSURF_RULE_LEVEL_RANGE, "level", &view->level, &view->levels, total);
}

bool txs_check_view_size(txs_checker *checker, const txs_format *shown, const txs_format *stored)
{
    if (shown->block_bytes != stored->block_bytes) {
        txs_refuse(checker, TEXSURF_RULE_VIEW_SIZE,
                   "view.format is %s, of %u bytes; the array's %s has %u: use a format of that "
                   "size",
                   shown->name, shown->block_bytes, stored->name, stored->block_bytes);
        return false;
    }
    if (txs_format_is_block(stored) && !txs_format_is_block(shown)) {
        txs_refuse(checker, TEXSURF_RULE_VIEW_FORMAT,
                   "view.format is %s; an array of %s cannot be seen as plain texels: create it as "
                   "%s, and view that as %s",
                   shown->name, stored->name, shown->name, stored->name);
        return false;
    }
    return true;
}

/* Each stored texel is a block. That must stay so on every level, as both sizes are halved. */
static void widen_to_blocks(txs_checker *checker, texsurf_array_desc *seen, uint32_t first_level)
{
    const txs_format *format = txs_format_of(seen->format);
    texsurf_array_desc stored = *seen;
    if (__builtin_mul_overflow(stored.width, format->block_edge, &seen->width) ||
        __builtin_mul_overflow(stored.height, format->block_edge, &seen->height)) {
        txs_refuse(checker, TEXSURF_RULE_SIZE_OVERFLOW,
                   "view.format is %s over %ux%u blocks; sizes must fit 32 bits: use fewer",
                   format->name, stored.width, stored.height);
        return;
    }
    if (txs_shape_of(seen->shape)->axes == 1)
        seen->height = 1;

    for (uint32_t level = 1; level < seen->levels; level++) {
        texsurf_array_desc texels = txs_desc_of_level(seen, level);
        texsurf_array_desc blocks = txs_desc_of_level(&stored, level);
        if (txs_format_blocks(format, texels.width) == blocks.width &&
            txs_format_blocks(format, texels.height) == blocks.height)
            continue;
        txs_refuse(checker, TEXSURF_RULE_VIEW_BLOCK_LEVELS,
                   "level %u would show %ux%u texels of %s; it holds only %ux%u blocks: set "
                   "view.levels to %u or less",
                   first_level + level, texels.width, texels.height, format->name, blocks.width,
                   blocks.height, level);
        return;
    }
}

texsurf_array_desc txs_view_resolve(txs_checker *checker, texsurf_view *view,
                                    const texsurf_array_desc *array, bool mip_filter)
{
    const txs_format *stored = txs_format_of(array->format);
    resolve_levels(checker, view, array->levels, mip_filter);
    resolve_range(checker, TEXSURF_RULE_LAYER_RANGE, "layer", &view->layer, &view->layers,
                  array->layers);
    if (!view->format || txs_check_format(checker, "view.format", view->format) != TEXSURF_OK ||
        !txs_check_view_size(checker, txs_format_of(view->format), stored))
        view->format = array->format;

    texsurf_array_desc seen = txs_desc_of_level(array, view->level);
    seen.format = view->format;
    seen.layers = view->layers;
    seen.levels = view->levels;
    if (mip_filter)
        seen.flags |= array->flags & TEXSURF_ARRAY_MIPMAPPED;
    if (txs_format_of(view->format)->block_edge > stored->block_edge)
        widen_to_blocks(checker, &seen, view->level);
    return seen;
}

void txs_check_view_formats(txs_checker *checker, const txs_format *shown, const txs_format *stored)
{
    bool blocks_from_integers = stored->number == TEXSURF_NUMBER_UINT && stored->channel_bits == 32;
    if (txs_format_is_block(stored))
        txs_refuse(checker, TEXSURF_RULE_VIEW_FORMAT,
                   "the array's format is %s; the driver has no view of another format, or of some "
                   "levels or layers, on block formats: skip levels with sampler.min_lod, or "
                   "create the array as %s and view that",
                   stored->name, txs_block_carrier(stored));
    else if (txs_format_is_block(shown) && !blocks_from_integers)
        txs_refuse(checker, TEXSURF_RULE_VIEW_FORMAT,
                   "view.format is %s on an array of %s; the driver takes blocks from %s only: "
                   "create the array as that",
                   shown->name, stored->name, txs_block_carrier(shown));
    else if (!shown->driver_view_format)
        txs_refuse(checker, TEXSURF_RULE_VIEW_FORMAT,
                   "the view's format is %s; the driver has no views in that format: show all "
                   "layers of such an array, from level 0 on or one level with no mip filter",
                   shown->name);
}

bool txs_plan_needs_view(const txs_texture_plan *plan, const texsurf_array_desc *array)
{
    return txs_format_of(plan->view.format)->driver_view_format !=
               txs_format_of(array->format)->driver_view_format ||
           plan->view.layers != array->layers || (plan->sampler.mip_filter && plan->view.level);
}
