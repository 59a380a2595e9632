/* The checks of the driver's own descriptors: their layouts, and what callers say of handles. */
#include "core/raw/raw.h"
#include "support/test.h"

#include <cuda.h>

#define SAME_FIELD(ours, field, theirs, name)                                                      \
    _Static_assert(sizeof(ours) == sizeof(theirs) &&                                               \
                       offsetof(ours, field) == offsetof(theirs, name) &&                          \
                       sizeof(((ours *)0)->field) == sizeof(((theirs *)0)->name),                  \
                   #theirs "::" #name)

/* The replay of the driver's verdicts covers the rest, as its trials are built from cuda.h. */
SAME_FIELD(txs_cu_array2d, channels, CUDA_ARRAY_DESCRIPTOR, NumChannels);
SAME_FIELD(txs_cu_array3d, flags, CUDA_ARRAY3D_DESCRIPTOR, Flags);
SAME_FIELD(txs_cu_external_memory, flags, CUDA_EXTERNAL_MEMORY_HANDLE_DESC, flags);
SAME_FIELD(txs_cu_mapping, levels, CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC, numLevels);
SAME_FIELD(txs_cu_resource, width, CUDA_RESOURCE_DESC, res.linear.sizeInBytes);
SAME_FIELD(txs_cu_resource, pitch, CUDA_RESOURCE_DESC, res.pitch2D.pitchInBytes);
SAME_FIELD(txs_cu_resource, flags, CUDA_RESOURCE_DESC, flags);
SAME_FIELD(txs_cu_sampler, border, CUDA_TEXTURE_DESC, borderColor);
SAME_FIELD(txs_cu_view, last_layer, CUDA_RESOURCE_VIEW_DESC, lastLayer);
SAME_FIELD(txs_cu_copy2d, target.pitch, CUDA_MEMCPY2D, dstPitch);
SAME_FIELD(txs_cu_copy3d, target.height, CUDA_MEMCPY3D, dstHeight);
SAME_FIELD(txs_cu_copy3d, target.height, CUDA_MEMCPY3D_PEER, dstHeight);
SAME_FIELD(txs_cu_map_entry, tail.size, CUarrayMapInfo, subresource.miptail.size);
SAME_FIELD(txs_cu_map_entry, reserved, CUarrayMapInfo, reserved);

static const CUDA_ARRAY3D_DESCRIPTOR plane = {
    8, 4, 0, CU_AD_FORMAT_FLOAT, 1, CUDA_ARRAY3D_SURFACE_LDST};
static const CUDA_RESOURCE_DESC on_array = {.res.array.hArray = (CUarray)&plane};

#define PLANE(...) TEXSURF_STORAGE(.desc = &plane, .desc_size = sizeof plane, __VA_ARGS__)

START_TEST(what_the_library_asks_for_passes)
{
    for (texsurf_format format = 1; format <= LAST_FORMAT; format++) {
        const texsurf_array_desc *desc =
            TEXSURF_ARRAY_DESC(.shape = (texsurf_shape)_i, .format = format, .width = 1,
                               .height = 1, .depth = 1);
        texsurf_driver_array asked;
        if (texsurf_array_desc_to_driver(NULL, desc, &asked, sizeof asked, &err) != TEXSURF_OK) {
            ck_assert_uint_eq(err.rule, TEXSURF_RULE_BLOCK_SHAPE);
            continue;
        }
        CUDA_ARRAY3D_DESCRIPTOR raw = {asked.width,    asked.height,
                                       asked.depth,    (CUarray_format)asked.format,
                                       asked.channels, asked.flags};
        ASSERT_OK(texsurf_check_raw_array(NULL, &raw, sizeof raw, NULL, &err));
    }
}
END_TEST

START_TEST(any_profile_serves)
{
    texsurf_profile small = *texsurf_profile_get_builtin();
    small.limits[TEXSURF_LIMIT_TEXTURE_2D_WIDTH] = 7;
    ASSERT_RULE(texsurf_check_raw_array(&small, &plane, sizeof plane, NULL, &err), SIZE_LIMIT);
    ASSERT_OK(texsurf_check_raw_mipmapped(&small, &plane, sizeof plane, 4, NULL, &err));
}
END_TEST

START_TEST(the_newest_formats_need_their_driver)
{
    texsurf_profile newer = *texsurf_profile_get_builtin();
    newer.limits[TEXSURF_LIMIT_DRIVER_VERSION] = 13010;
    for (uint32_t format = 0x51; format <= 0x5e; format++) {
        CUDA_ARRAY_DESCRIPTOR desc = {8, 8, (CUarray_format)format, format <= 0x52 ? 4 : 3};
        ASSERT_OK(texsurf_check_raw_array(&newer, &desc, sizeof desc, NULL, &err));
        ASSERT_RULE(texsurf_check_raw_array(NULL, &desc, sizeof desc, NULL, &err), FORMAT_DEVICE);
        ASSERT_SAYS("CUDA 13.1; the driver has 13.0");
    }
    ck_assert_str_eq(texsurf_driver_format_get_name(0x5a), "CU_AD_FORMAT_UINT16_PLANAR_420");
    ck_assert_ptr_null(texsurf_driver_format_get_name(0x5f));
}
END_TEST

START_TEST(a_struct_comes_with_its_size)
{
    CUDA_TEXTURE_DESC sampler = {0};
    ASSERT_RULE(texsurf_check_raw_array(NULL, NULL, sizeof plane, NULL, &err), NULL_ARG);
    ASSERT_RULE(texsurf_check_raw_array(NULL, &plane, sizeof(void *), NULL, &err), STRUCT_SIZE);
    ASSERT_RULE(texsurf_check_raw_copy(NULL, &plane, sizeof plane, NULL, NULL, NULL, &err),
                STRUCT_SIZE);
    ASSERT_RULE(texsurf_check_raw_texture(NULL, &sampler, sizeof sampler, &on_array,
                                          sizeof on_array, NULL, 0, NULL, NULL, &err),
                STRUCT_SIZE);
    ASSERT_SAYS("CUDA_RESOURCE_DESC");
}
END_TEST

static texsurf_status check_surface(const texsurf_storage *storage)
{
    return texsurf_check_raw_surface(NULL, &on_array, sizeof on_array, storage, NULL, &err);
}

START_TEST(storage_says_what_a_handle_is)
{
    ASSERT_OK(check_surface(NULL));
    ASSERT_OK(check_surface(PLANE(.kind = TEXSURF_STORAGE_LEVEL, .levels = 99, .level = 3)));
    ASSERT_RULE(check_surface(PLANE(.kind = TEXSURF_STORAGE_LEVEL, .levels = 99, .level = 4)),
                LEVEL_RANGE);
    ASSERT_RULE(check_surface(PLANE(.kind = TEXSURF_STORAGE_MIPMAPPED)), HANDLE_KIND);
    ASSERT_RULE(check_surface(PLANE(.kind = TEXSURF_STORAGE_DEVICE)), HANDLE_KIND);
    ASSERT_RULE(check_surface(PLANE(.kind = TEXSURF_STORAGE_TILE_POOL + 1)), UNKNOWN_VALUE);
    ASSERT_RULE(check_surface(TEXSURF_STORAGE(.kind = TEXSURF_STORAGE_ARRAY)), STORAGE_DESC);
}
END_TEST

START_TEST(a_copy_onto_itself_is_refused)
{
    CUDA_MEMCPY2D copy = {
        .srcMemoryType = CU_MEMORYTYPE_ARRAY,
        .srcArray = on_array.res.array.hArray,
        .dstMemoryType = CU_MEMORYTYPE_ARRAY,
        .dstArray = on_array.res.array.hArray,
        .WidthInBytes = 16,
        .Height = 4,
        .dstXInBytes = 16,
    };
    const texsurf_storage *array = PLANE(.kind = TEXSURF_STORAGE_ARRAY);
    ASSERT_OK(texsurf_check_raw_copy(NULL, &copy, sizeof copy, array, array, NULL, &err));
    copy.dstXInBytes = 12;
    ASSERT_RULE(texsurf_check_raw_copy(NULL, &copy, sizeof copy, array, array, NULL, &err),
                COPY_OVERLAP);
}
END_TEST

START_TEST(storage_is_described_in_our_terms)
{
    const CUDA_ARRAY3D_DESCRIPTOR cubes = {
        16, 16, 12, CU_AD_FORMAT_SIGNED_INT16, 2, CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_LAYERED};
    texsurf_storage *storage = TEXSURF_STORAGE(.kind = TEXSURF_STORAGE_MIPMAPPED, .desc = &cubes,
                                               .desc_size = sizeof cubes, .levels = 99, .level = 3);
    texsurf_array_desc desc;
    ASSERT_OK(texsurf_storage_get_desc(storage, &desc, sizeof desc, &err));
    ck_assert(desc.shape == TEXSURF_SHAPE_CUBE_LAYERED && desc.format == TEXSURF_FORMAT_RG16_SINT);
    ck_assert(desc.width == 16 && desc.layers == 2 && desc.levels == 5);

    storage->kind = TEXSURF_STORAGE_LEVEL;
    ASSERT_OK(texsurf_storage_get_desc(storage, &desc, sizeof desc, &err));
    ck_assert(desc.width == 2 && desc.layers == 2 && desc.levels == 1);
    storage->level = 5;
    ASSERT_RULE(texsurf_storage_get_desc(storage, &desc, sizeof desc, &err), LEVEL_RANGE);
    storage->kind = TEXSURF_STORAGE_DEVICE;
    ASSERT_RULE(texsurf_storage_get_desc(storage, &desc, sizeof desc, &err), HANDLE_KIND);
}
END_TEST

SUITE("raw")
{
    tcase_add_loop_test(tests, what_the_library_asks_for_passes, 1, LAST_SHAPE + 1);
    tcase_add_test(tests, any_profile_serves);
    tcase_add_test(tests, the_newest_formats_need_their_driver);
    tcase_add_test(tests, a_struct_comes_with_its_size);
    tcase_add_test(tests, storage_says_what_a_handle_is);
    tcase_add_test(tests, storage_is_described_in_our_terms);
    tcase_add_test(tests, a_copy_onto_itself_is_refused);
}
