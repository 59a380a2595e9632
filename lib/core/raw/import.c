/* CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC. */
#include "core/check/array.h"
#include "core/check/vulkan.h"
#include "core/raw/raw.h"

static void check_against(txs_checker *checker, const txs_cu_array3d *given, uint32_t levels,
                          const txs_shared_array *image)
{
    texsurf_driver_array right = txs_driver_array(&image->desc);
    uint32_t right_levels = txs_shared_levels(&image->desc);
    const txs_format *stored = txs_format_of(image->desc.format);
    const txs_format *named = txs_format_of(txs_decode_format(given->format, given->channels).like);
    bool has_layers = right.flags & (TXS_CU_ARRAY_LAYERED | TXS_CU_ARRAY_CUBEMAP);
    bool says_layers = given->flags & (TXS_CU_ARRAY_LAYERED | TXS_CU_ARRAY_CUBEMAP);
    /* One layer lies as a plain image does, and may leave out levels. */
    size_t depth = says_layers && given->depth == 1 ? 0 : given->depth;
    if (given->width == right.width && given->height == right.height && depth == right.depth &&
        (depth == 0 || says_layers == has_layers) && named->block_bytes == stored->block_bytes &&
        named->block_edge == stored->block_edge &&
        (has_layers ? levels == right_levels : levels <= right_levels))
        return;
    txs_refuse(checker, TEXSURF_RULE_SHARED_LAYOUT,
               "the array is not laid out as the image is, and would scramble it: use Width %u, "
               "Height %u, Depth %u, %s with %u channels, Flags 0x%x and numLevels %u",
               right.width, right.height, right.depth, texsurf_driver_format_get_name(right.format),
               right.channels, right.flags, right_levels);
}

/* Gives the least bytes that the array can take. */
static uint64_t check_array(txs_checker *checker, const texsurf_profile *profile,
                            const txs_cu_mapping *mapping)
{
    txs_cu_array3d array = mapping->array;
    if (mapping->levels == 0)
        txs_refuse(checker, TEXSURF_RULE_LEVEL_COUNT,
                   "numLevels is 0, with which the driver corrupts the heap: give the image's "
                   "mipLevels");
    const uint32_t barred =
        TXS_CU_ARRAY_DEPTH_TEXTURE | TXS_CU_ARRAY_SPARSE | TXS_CU_ARRAY_DEFERRED_MAPPING;
    if (array.flags & barred)
        txs_refuse(checker, TEXSURF_RULE_ARRAY_FLAGS,
                   "Flags has 0x%x; an imported array is neither sparse nor deferred, and holds "
                   "depth as one plain channel: leave that out",
                   array.flags & barred);
    array.flags &= ~(barred | TXS_CU_ARRAY_COLOR_ATTACHMENT);

    uint32_t levels = TXS_MAX(mapping->levels, 1);
    texsurf_error failure;
    if (texsurf_check_raw_mipmapped(profile, &array, sizeof array, levels, NULL, &failure))
        txs_checker_add(checker, &failure);
    txs_raw_array found;
    if (!txs_raw_array_describe(&(txs_checker){0}, &array, sizeof array, levels, &found))
        return 0;
    if (found.desc.levels < txs_shared_levels(&found.desc))
        txs_refuse(
            checker, TEXSURF_RULE_SHARED_LAYOUT,
            "numLevels is %u; Vulkan spaces layers and faces as if they had whole chains, so "
            "all but the first would be scrambled: give %u, and leave the rest unused",
            levels, txs_shared_levels(&found.desc));
    return txs_desc_bytes(&found.desc);
}

texsurf_status texsurf_check_raw_import(const texsurf_profile *profile, const void *memory,
                                        size_t memory_size, const void *mapping,
                                        size_t mapping_size, const texsurf_vulkan_image *image,
                                        texsurf_report *report, texsurf_error *err)
{
    txs_checker checker = {.err = err, .report = report};
    txs_cu_external_memory imported = {.size = UINT64_MAX};
    txs_cu_mapping given;
    if ((memory && !txs_raw_take(&checker, &imported, sizeof imported, memory, memory_size,
                                 "CUDA_EXTERNAL_MEMORY_HANDLE_DESC")) ||
        !txs_raw_take(&checker, &given, sizeof given, mapping, mapping_size,
                      "CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC"))
        return checker.status;
    profile = txs_profile_or_builtin(profile);

    txs_shared_array made = {0};
    if (image && txs_check_vulkan_image(&checker, profile, image, &made) == TEXSURF_OK)
        check_against(&checker, &given.array, given.levels, &made);
    if (!image && given.array.depth == 1 && !(given.array.flags & TXS_CU_ARRAY_LAYERED))
        txs_refuse(&checker, TEXSURF_RULE_SHARED_LAYOUT,
                   "Depth is 1, which makes a volume, and would scramble a 2D image: use 0, unless "
                   "the image's type is 3D");
    for (size_t i = 0; i < TXS_COUNT(given.reserved); i++)
        txs_raw_check_reserved(&checker, "reserved", given.reserved[i]);

    uint64_t bytes = check_array(&checker, profile, &given);
    txs_check_vulkan_memory(&checker,
                            TEXSURF_VULKAN_MEMORY(.size = imported.size, .offset = given.offset,
                                                  .dedicated = imported.flags & TXS_CU_DEDICATED),
                            bytes, &(texsurf_vulkan_memory){0});
    return txs_check_image_offset(&checker, given.offset, made.alignment);
}
