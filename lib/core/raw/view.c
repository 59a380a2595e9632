/* CUDA_RESOURCE_VIEW_DESC. */
#include "core/check/texture.h"
#include "core/raw/raw.h"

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

static void check_layers(txs_checker *checker, const txs_cu_view *view,
                         const texsurf_array_desc *array)
{
    const txs_shape *shape = txs_shape_of(array->shape);
    uint32_t total = shape->layered ? array->layers * shape->faces : 1;
    if (check_range(checker, TEXSURF_RULE_LAYER_RANGE, "Layer", view->first_layer, view->last_layer,
                    total) &&
        view->first_layer % shape->faces)
        txs_refuse(checker, TEXSURF_RULE_LAYER_RANGE,
                   "view.firstLayer is %u; it counts faces, and must start a cube: use a multiple "
                   "of 6",
                   view->first_layer);
}

txs_raw_seen txs_raw_view_resolve(txs_checker *checker, const texsurf_profile *profile,
                                  const txs_cu_view *view, const txs_raw_storage *storage)
{
    const texsurf_array_desc *array = &storage->array.desc;
    if (!view)
        return (txs_raw_seen){*array, storage->array.format.family == TXS_FAMILY_CLASSIC};

    const txs_format *stored = txs_format_of(array->format);
    texsurf_view ours = txs_decode_view_ranges(view, array);
    /* Integers are taken as integers, and blocks as not sRGB: the texture's flags say the rest. */
    ours.format = txs_decode_view_format(view->format, TXS_CU_TEXTURE_READ_AS_INTEGER);
    if (!ours.format)
        txs_refuse(checker, TEXSURF_RULE_FORMAT,
                   "view.format is 0x%x; a view needs a format, even the array's own: use a "
                   "CU_RES_VIEW_FORMAT_ constant other than NONE",
                   view->format);
    if (ours.format && txs_check_view_size(checker, txs_format_of(ours.format), stored)) {
        txs_check_view_formats(checker, txs_format_of(ours.format), stored);
        if (!txs_format_is_block(stored))
            check_extent(checker, view, array, txs_format_of(ours.format));
    } else {
        ours.format = TEXSURF_FORMAT_NONE;
    }
    check_range(checker, TEXSURF_RULE_LEVEL_RANGE, "MipmapLevel", view->first_level,
                view->last_level, array->levels);
    check_layers(checker, view, array);
    for (size_t i = 0; i < TXS_COUNT(view->reserved); i++)
        txs_raw_check_reserved(checker, "view.reserved", view->reserved[i]);

    texsurf_array_desc seen = txs_view_resolve(checker, &ours, array, true);
    txs_check_view_limits(checker, profile, &seen, array);
    return (txs_raw_seen){seen, true};
}
