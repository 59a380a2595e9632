/* Vulkan's images as arrays, and each import that the driver would accept and get wrong. */
#include "core/check/vulkan.h"
#include "file/types/codes.h"

#include <cuda.h>

enum {
    TYPE_2D = 1,
    TYPE_3D = 2,
    RGBA8_UNORM = 37,
    CUBE_COMPATIBLE = 0x10,
};

/* Six layers of 256x256 with all their levels. */
static texsurf_vulkan_image chain(void)
{
    return *TEXSURF_VULKAN_IMAGE(.type = TYPE_2D, .format = RGBA8_UNORM, .width = 256,
                                 .height = 256, .depth = 1, .levels = 9, .layers = 6,
                                 .size = 2113536);
}

static texsurf_status check(const texsurf_vulkan_memory *memory, const texsurf_vulkan_image *image)
{
    return texsurf_check_vulkan_image(NULL, memory, image, NULL, &err);
}

#define ASSERT_IMAGE(change, rule)                                                                 \
    do {                                                                                           \
        texsurf_vulkan_image image = chain();                                                      \
        (change);                                                                                  \
        ASSERT_RULE(check(NULL, &image), rule);                                                    \
    } while (0)

static texsurf_array_desc translate(const texsurf_vulkan_image *image)
{
    txs_shared_array array;
    ASSERT_OK(txs_check_vulkan_image(&(txs_checker){.err = &err}, texsurf_profile_get_builtin(),
                                     image, &array));
    return array.desc;
}

START_TEST(every_shape_and_format_goes_there_and_back)
{
    texsurf_shape shape = (texsurf_shape)_i;
    const txs_shape *row = txs_shape_of(shape);
    for (texsurf_format format = 1; format <= LAST_FORMAT; format++) {
        texsurf_array_desc desc =
            *TEXSURF_ARRAY_DESC(.shape = shape, .format = format, .width = 40,
                                .height = row->axes > 1 ? 40 : 1, .depth = row->axes > 2 ? 7 : 1,
                                .layers = row->layered ? 6 : 1, .levels = 1 + format % 6);
        if (texsurf_check_array(NULL, &desc, NULL, NULL) != TEXSURF_OK)
            continue;
        texsurf_vulkan_image image;
        ASSERT_OK(texsurf_array_desc_to_vulkan(&desc, &image, sizeof image, &err));
        ck_assert_uint_eq(image.format, codes[format].vulkan);
        ck_assert_uint_eq(image.layers, desc.layers * row->faces);
        texsurf_array_desc back = translate(&image);
        ck_assert(back.flags & TEXSURF_ARRAY_MIPMAPPED);
        back.flags = 0;
        ck_assert_mem_eq(&back, &desc, sizeof desc);
    }
}
END_TEST

START_TEST(only_whole_compatible_cubes_are_cubes)
{
    texsurf_vulkan_image image = chain();
    ck_assert_uint_eq(translate(&image).shape, TEXSURF_SHAPE_2D_LAYERED);
    image.flags = CUBE_COMPATIBLE;
    ck_assert_uint_eq(translate(&image).shape, TEXSURF_SHAPE_CUBE);
    image.size = image.size / 6 * 7;
    image.layers = 7;
    ck_assert_uint_eq(translate(&image).shape, TEXSURF_SHAPE_2D_LAYERED);
}
END_TEST

START_TEST(images_that_would_be_misread_are_refused)
{
    ASSERT_IMAGE(image.tiling = 1, VULKAN_IMAGE);
    ASSERT_SAYS("pitched buffer");
    ASSERT_IMAGE(image.format = 44, VULKAN_IMAGE);
    ASSERT_SAYS("blue first");
    ASSERT_IMAGE(image.samples = 4, VULKAN_IMAGE);
    ASSERT_IMAGE(image.flags = 1, VULKAN_IMAGE);
    ASSERT_IMAGE(image.format = 23, FORMAT);
    ASSERT_IMAGE(image.format = 0, FORMAT);
    ASSERT_IMAGE(image.type = 3, SHAPE);
    ASSERT_IMAGE(image.type = 0, UNUSED_AXIS);
    ASSERT_IMAGE(image.type = TYPE_3D, UNUSED_AXIS);
    ASSERT_IMAGE(image.levels = 0, SIZE_ZERO);
    ASSERT_IMAGE(image.layers = 0, SIZE_ZERO);
    ASSERT_IMAGE(image.size = 0, SIZE_ZERO);
    ASSERT_IMAGE(image.levels = 10, LEVEL_COUNT);
    ASSERT_IMAGE(image.format = 124, FORMAT);
    ASSERT_RULE(check(NULL, NULL), NULL_ARG);
}
END_TEST

/* What Vulkan required on an H200: type, format, width, height, depth, levels, layers and size. */
static const uint32_t required[][8] = {
    {0, 20, 8192, 1, 1, 5, 1, 264192},    {1, 97, 1023, 1, 1, 6, 1, 131584},
    {2, 13, 3, 4, 44, 4, 1, 54784},       {0, 13, 774, 1, 1, 4, 3, 49152},
    {1, 41, 8191, 16, 1, 12, 3, 2362368}, {1, 82, 10, 10, 1, 2, 6, 15360},
    {1, 83, 107, 107, 1, 3, 24, 1966080}, {1, 95, 10, 10, 1, 4, 12, 43008},
    {1, 81, 11, 11, 1, 4, 12, 36864},     {1, 92, 42, 42, 1, 6, 12, 417792},
    {1, 75, 1, 43, 1, 6, 3, 36864},       {1, 96, 85, 85, 1, 7, 24, 3047424},
    {1, 101, 86, 86, 1, 5, 12, 1572864},  {1, 142, 3, 40, 1, 5, 2, 8192},
    {1, 78, 32, 19, 1, 1, 4, 16384},      {2, 141, 65, 63, 1, 1, 1, 5120},
};

START_TEST(sizes_are_vulkans_to_the_byte)
{
    const uint32_t *row = required[_i];
    texsurf_vulkan_image image = {sizeof image, 0,      row[0], row[1], row[2],
                                  row[3],       row[4], row[5], row[6], .size = row[7]};
    ASSERT_OK(check(NULL, &image));
    image.size = row[7] - 512;
    ASSERT_RULE(check(NULL, &image), SHARED_LAYOUT);
    image.size = (row[7] | 0xfffff) + 1;
    ASSERT_RULE(check(NULL, &image), SHARED_LAYOUT);
    image.alignment = 1 << 20;
    ASSERT_OK(check(NULL, &image));
}
END_TEST

START_TEST(the_size_exposes_a_wrong_description)
{
    ASSERT_IMAGE(image.levels = 1, SHARED_LAYOUT);
    ASSERT_IMAGE(image.width = 200, SHARED_LAYOUT);
    ASSERT_IMAGE(image.height = 512, SHARED_LAYOUT);
    ASSERT_IMAGE(image.layers = 5, SHARED_LAYOUT);
    ASSERT_IMAGE(image.format = 16, SHARED_LAYOUT);
    ASSERT_IMAGE((image.type = TYPE_3D, image.depth = 6, image.layers = 1), SHARED_LAYOUT);
}
END_TEST

START_TEST(an_image_lies_aligned_within_its_memory)
{
    const texsurf_vulkan_image image = chain();
    ASSERT_OK(check(TEXSURF_VULKAN_MEMORY(.size = image.size, .dedicated = 1), &image));
    ASSERT_OK(check(TEXSURF_VULKAN_MEMORY(.size = image.size + 1024, .offset = 1024), &image));
    ASSERT_RULE(check(TEXSURF_VULKAN_MEMORY(.size = image.size + 1023, .offset = 1024), &image),
                MEMORY_BOUNDS);
    ASSERT_RULE(check(TEXSURF_VULKAN_MEMORY(.size = 1 << 30, .offset = -UINT64_C(1024)), &image),
                MEMORY_BOUNDS);
    ASSERT_RULE(check(TEXSURF_VULKAN_MEMORY(.size = 1 << 30, .offset = 1040), &image),
                SHARED_LAYOUT);
    ASSERT_RULE(
        check(TEXSURF_VULKAN_MEMORY(.size = 1 << 30, .offset = 1024, .dedicated = 1), &image),
        CONFLICTING_FIELDS);
}
END_TEST

/* Its levels from 4 GiB on would lie over level 0, and no shorter chain can stand in for them. */
START_TEST(a_huge_chain_is_shared_only_if_all_levels_can_be_reached)
{
    texsurf_vulkan_image image;
    for (uint32_t layers = 1; layers <= 2; layers++) {
        ASSERT_OK(texsurf_array_desc_to_vulkan(
            TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D_LAYERED, .format = TEXSURF_FORMAT_RGBA32F,
                               .width = 16384, .height = 16384, .layers = layers, .levels = 3),
            &image, sizeof image, &err));
        if (layers == 1)
            ASSERT_OK(check(NULL, &image));
    }
    ASSERT_RULE(check(NULL, &image), CHAIN_OFFSET);
}
END_TEST

typedef struct raw_import {
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC memory;
    CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC mapping;
    texsurf_vulkan_image image;
    bool knows_image;
} raw_import;

static raw_import right_import(void)
{
    return (raw_import){
        .memory.size = 8 << 20,
        .mapping = {.arrayDesc = {256, 256, 6, CU_AD_FORMAT_UNSIGNED_INT8, 4,
                                  CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_COLOR_ATTACHMENT},
                    .numLevels = 9},
        .image = chain(),
    };
}

static texsurf_status check_raw(const raw_import *raw)
{
    return texsurf_check_raw_import(NULL, &raw->memory, sizeof raw->memory, &raw->mapping,
                                    sizeof raw->mapping, raw->knows_image ? &raw->image : NULL,
                                    NULL, &err);
}

#define ASSERT_RAW(knows, change, rule)                                                            \
    do {                                                                                           \
        raw_import raw = right_import();                                                           \
        CUDA_ARRAY3D_DESCRIPTOR *array = &raw.mapping.arrayDesc;                                   \
        raw.knows_image = (knows);                                                                 \
        ASSERT_OK(check_raw(&raw));                                                                \
        (void)array, (change);                                                                     \
        ASSERT_RULE(check_raw(&raw), rule);                                                        \
    } while (0)

START_TEST(raw_imports_are_checked_by_themselves)
{
    ASSERT_RAW(false, raw.mapping.numLevels = 0, LEVEL_COUNT);
    ASSERT_RAW(false, raw.mapping.numLevels = 4, SHARED_LAYOUT);
    ASSERT_SAYS("give 9");
    ASSERT_RAW(false, raw.mapping.offset = 16, SHARED_LAYOUT);
    ASSERT_RAW(false, (array->Depth = 1, array->Flags = 0), SHARED_LAYOUT);
    ASSERT_RAW(false, raw.memory.size = 1 << 20, MEMORY_BOUNDS);
    ASSERT_RAW(false, (raw.memory.flags = 1, raw.mapping.offset = 1024), CONFLICTING_FIELDS);
    ASSERT_RAW(false, array->Flags |= CUDA_ARRAY3D_DEPTH_TEXTURE, ARRAY_FLAGS);
    ASSERT_RAW(false, (array->Format = CU_AD_FORMAT_BC7_UNORM, array->Flags |= 2), SURFACE_FORMAT);
    ASSERT_RAW(false, array->NumChannels = 3, CHANNEL_COUNT);
    ASSERT_RAW(false, raw.mapping.reserved[15] = 1, RESERVED_FIELD);
}
END_TEST

START_TEST(raw_imports_are_held_to_their_image)
{
    ASSERT_RAW(true, raw.mapping.numLevels = 1, SHARED_LAYOUT);
    ASSERT_SAYS("numLevels 9");
    ASSERT_RAW(true, array->Flags = 0, SHARED_LAYOUT);
    ASSERT_RAW(true, array->Width = 255, SHARED_LAYOUT);
    ASSERT_RAW(true, array->Height = 128, SHARED_LAYOUT);
    ASSERT_RAW(true, array->NumChannels = 2, SHARED_LAYOUT);
    ASSERT_RAW(true, raw.image.tiling = 1, VULKAN_IMAGE);
    ASSERT_RAW(true, raw.image.format = 50, VULKAN_IMAGE);

    /* With one layer, too few levels do no harm. */
    raw_import raw = right_import();
    ASSERT_OK(texsurf_array_desc_to_vulkan(
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_RGBA8, .width = 256,
                           .height = 256, .levels = 9),
        &raw.image, sizeof raw.image, &err));
    raw.knows_image = true;
    raw.mapping.numLevels = 1;
    raw.mapping.arrayDesc.Depth = 1;
    ASSERT_OK(check_raw(&raw));
    raw.mapping.arrayDesc.Flags = 0;
    ASSERT_RULE(check_raw(&raw), SHARED_LAYOUT);
    raw.mapping.arrayDesc.Depth = 0;
    ASSERT_OK(check_raw(&raw));
}
END_TEST

SUITE("vulkan")
{
    tcase_add_loop_test(tests, every_shape_and_format_goes_there_and_back, 1, LAST_SHAPE + 1);
    tcase_add_test(tests, only_whole_compatible_cubes_are_cubes);
    tcase_add_test(tests, images_that_would_be_misread_are_refused);
    tcase_add_loop_test(tests, sizes_are_vulkans_to_the_byte, 0, COUNT_OF(required));
    tcase_add_test(tests, the_size_exposes_a_wrong_description);
    tcase_add_test(tests, an_image_lies_aligned_within_its_memory);
    tcase_add_test(tests, a_huge_chain_is_shared_only_if_all_levels_can_be_reached);
    tcase_add_test(tests, raw_imports_are_checked_by_themselves);
    tcase_add_test(tests, raw_imports_are_held_to_their_image);
}
