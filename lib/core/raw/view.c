/* CUDA_RESOURCE_VIEW_DESC. */
#include "core/check/texture.h"
#include "core/raw/raw.h"

/* Integers are taken as integers, and blocks as not sRGB: the texture's flags say the rest. */
static texsurf_format to_format(txs_checker *checker, uint32_t view_format)
{
    for (texsurf_format format = 1; view_format && txs_format_of(format)->name; format++) {
        const txs_format *row = txs_format_of(format);
        bool by_flags = row->srgb || (row->channel_bits && (row->number == TEXSURF_NUMBER_UNORM ||
                                                            row->number == TEXSURF_NUMBER_SNORM));
        if (row->driver_view_format == view_format && !by_flags)
            return format;
    }
    txs_refuse(checker, TEXSURF_RULE_FORMAT,
               "view.format is 0x%x; a view needs a format, even the array's own: use a "
               "CU_RES_VIEW_FORMAT_ constant other than NONE",
               view_format);
    return TEXSURF_FORMAT_NONE;
}

static void check_extent(txs_checker *checker, const txs_cu_view *view,
                         const texsurf_array_desc *array, const txs_format *shown)
{
    texsurf_driver_array stored = txs_driver_array(array);
    uint64_t width = (uint64_t)stored.width * shown->block_edge;
    uint64_t height = (uint64_t)stored.height * shown->block_edge;
    bool same = txs_raw_narrow(checker, "view.width", view->width) == width;
    same &= txs_raw_narrow(checker, "view.height", view->height) == height;
    same &= txs_raw_narrow(checker, "view.depth", view->depth) == stored.depth;
    if (!same)
        txs_refuse(checker, TEXSURF_RULE_VIEW_EXTENT,
                   "the view's size is %zux%zux%zu; whichever levels and layers it shows, it must "
                   "be that of the whole array as %s: use %" PRIu64 "x%" PRIu64 "x%u",
                   view->width, view->height, view->depth, shown->name, width, height,
                   stored.depth);
}

static bool check_range(txs_checker *checker, texsurf_rule rule, const char *noun, uint32_t first,
                        uint32_t last, uint32_t total)
{
    if (first <= last && last < total)
        return true;
    txs_refuse(checker, rule,
               "view.first%s is %u and view.last%s is %u; both are included, and the array has 0 "
               "to %u: name a range of those",
               noun, first, noun, last, total - 1);
    return false;
}

/* Of layered cubes, the first layer counts faces, and the length of the range whole cubes. */
static void take_layers(txs_checker *checker, texsurf_view *ours, const txs_cu_view *view,
                        const texsurf_array_desc *array)
{
    const txs_shape *shape = txs_shape_of(array->shape);
    uint32_t total = shape->layered ? array->layers * shape->faces : 1;
    if (!check_range(checker, TEXSURF_RULE_LAYER_RANGE, "Layer", view->first_layer,
                     view->last_layer, total))
        return;
    if (view->first_layer % shape->faces)
        txs_refuse(checker, TEXSURF_RULE_LAYER_RANGE,
                   "view.firstLayer is %u; it counts faces, and must start a cube: use a multiple "
                   "of 6",
                   view->first_layer);
    ours->layer = view->first_layer / shape->faces;
    uint32_t count = view->last_layer - view->first_layer + 1;
    ours->layers = count < array->layers - ours->layer ? count : 0;
}

txs_raw_seen txs_raw_view_resolve(txs_checker *checker, const texsurf_profile *profile,
                                  const txs_cu_view *view, const txs_raw_storage *storage)
{
    const texsurf_array_desc *array = &storage->array.desc;
    if (!view)
        return (txs_raw_seen){*array, 0, storage->array.format.family == TXS_FAMILY_CLASSIC};

    const txs_format *stored = txs_format_of(array->format);
    texsurf_view ours = {.format = to_format(checker, view->format)};
    if (ours.format && txs_check_view_size(checker, txs_format_of(ours.format), stored)) {
        txs_check_view_formats(checker, txs_format_of(ours.format), stored);
        if (!txs_format_is_block(stored))
            check_extent(checker, view, array, txs_format_of(ours.format));
    } else {
        ours.format = TEXSURF_FORMAT_NONE;
    }
    if (check_range(checker, TEXSURF_RULE_LEVEL_RANGE, "MipmapLevel", view->first_level,
                    view->last_level, array->levels)) {
        ours.level = view->first_level;
        ours.levels = view->last_level - view->first_level + 1;
    }
    take_layers(checker, &ours, view, array);
    for (size_t i = 0; i < TXS_COUNT(view->reserved); i++)
        txs_raw_check_reserved(checker, "view.reserved", view->reserved[i]);

    texsurf_array_desc seen = txs_view_resolve(checker, &ours, array, true);
    txs_check_view_limits(checker, profile, &seen, array);
    return (txs_raw_seen){seen, ours.level, true};
}
