/* Descriptors and the sizes of levels. */
#include "core/model/small_desc.h"

static texsurf_array_desc resolved;

#define RESOLVE(shape_name, ...)                                                                   \
    texsurf_array_desc_resolve(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_##shape_name,             \
                                                  .format = TEXSURF_FORMAT_RGBA32F, __VA_ARGS__),  \
                               &resolved, sizeof resolved, &err)

static uint64_t count_blocks(uint32_t texels, uint32_t edge)
{
    uint64_t blocks = 0;
    for (uint32_t at = 0; at < texels; at += edge)
        blocks++;
    return blocks;
}

static void compare_chain(const texsurf_array_desc *desc)
{
    const txs_format *format = txs_format_of(desc->format);
    uint32_t faces = strstr(texsurf_shape_get_name(desc->shape), "cube") ? 6 : 1;
    texsurf_level_info expected = {sizeof expected, desc->width,  desc->height,
                                   desc->depth,     desc->layers, .faces = faces};
    texsurf_level_info info;
    uint32_t level = 0;
    for (bool more = true; more; level++) {
        expected.row_bytes = count_blocks(expected.width, format->block_edge) * format->block_bytes;
        expected.slice_bytes =
            count_blocks(expected.height, format->block_edge) * expected.row_bytes;
        expected.bytes = expected.slice_bytes * expected.depth * desc->layers * faces;
        ASSERT_OK(texsurf_array_desc_get_level(desc, level, &info, sizeof info, &err));
        ck_assert(memcmp(&info, &expected, sizeof info) == 0);

        more = expected.width * expected.height * expected.depth > 1;
        expected.offset += expected.bytes;
        expected.width = expected.width > 1 ? expected.width / 2 : 1;
        expected.height = expected.height > 1 ? expected.height / 2 : 1;
        expected.depth = expected.depth > 1 ? expected.depth / 2 : 1;
    }
    ck_assert_uint_eq(desc->levels, level);
    ck_assert_uint_eq(txs_desc_bytes(desc), expected.offset);
    ASSERT_RULE(texsurf_array_desc_get_level(desc, level, &info, sizeof info, &err), LEVEL_RANGE);
}

START_TEST(levels_halve_down_to_one_texel)
{
    rng rng = {1};
    for (uint32_t i = 0; i < 20 * LAST_FORMAT; i++) {
        texsurf_array_desc desc = small_desc(&rng, 1 + i % LAST_FORMAT, 300);
        compare_chain(&desc);
    }
}
END_TEST

START_TEST(defaults_are_spelled_out)
{
    ASSERT_OK(RESOLVE(CUBE_LAYERED, .width = 5));
    ck_assert(resolved.height == 5 && resolved.depth == 1 && resolved.layers == 1);
    ck_assert(resolved.levels == 1 && resolved.flags == 0);
    ASSERT_OK(RESOLVE(1D, .width = 5, .levels = 2));
    ck_assert(resolved.height == 1 && resolved.flags == TEXSURF_ARRAY_MIPMAPPED);
}
END_TEST

START_TEST(shapes_are_never_inferred)
{
    ASSERT_RULE(RESOLVE(NONE, .width = 4), SHAPE);
    ASSERT_RULE(RESOLVE(1D, .width = 0), SIZE_ZERO);
    ASSERT_RULE(RESOLVE(3D, .width = 4, .depth = 4), SIZE_ZERO);
    ASSERT_SAYS("height is 0");
    ASSERT_RULE(RESOLVE(1D, .width = 4, .height = 2), UNUSED_AXIS);
    ASSERT_RULE(RESOLVE(1D_LAYERED, .width = 4, .depth = 2), UNUSED_AXIS);
    ASSERT_RULE(RESOLVE(2D, .width = 4, .height = 4, .layers = 2), UNUSED_AXIS);
    ASSERT_OK(RESOLVE(1D, .width = 4, .height = 1, .depth = 1, .layers = 1));
    ASSERT_RULE(RESOLVE(CUBE, .width = 4, .height = 5), CUBE_SQUARE);
    ASSERT_OK(RESOLVE(CUBE, .width = 4, .height = 4));
    ASSERT_RULE(RESOLVE(1D, .width = 4, .flags = 8), UNKNOWN_VALUE);

    texsurf_shape shape;
    for (texsurf_shape each = 1; each <= LAST_SHAPE; each++) {
        ASSERT_OK(texsurf_shape_from_name(texsurf_shape_get_name(each), &shape, &err));
        ck_assert_uint_eq(shape, each);
    }
    ASSERT_RULE(texsurf_shape_from_name("4d", &shape, &err), SHAPE);
}
END_TEST

START_TEST(layers_do_not_lengthen_the_chain)
{
    ASSERT_OK(RESOLVE(2D_LAYERED, .width = 4, .height = 7, .layers = 64, .levels = 3));
    ASSERT_RULE(RESOLVE(2D_LAYERED, .width = 4, .height = 7, .layers = 64, .levels = 4),
                LEVEL_COUNT);
    ASSERT_OK(RESOLVE(3D, .width = 4, .height = 7, .depth = 64, .levels = 7));
}
END_TEST

START_TEST(bytes_never_overflow)
{
    rng rng = {2};
    uint32_t refused = 0;
    for (int i = 0; i < 2000; i++) {
        uint32_t sizes[3];
        for (int axis = 0; axis < 3; axis++)
            sizes[axis] = UINT32_MAX >> random_between(&rng, 0, 24);
        long double bytes = 16.0L * sizes[0] * sizes[1] * sizes[2];
        if (RESOLVE(3D, .width = sizes[0], .height = sizes[1], .depth = sizes[2],
                    .levels = TEXSURF_LEVELS_ALL) == TEXSURF_OK) {
            ck_assert(txs_desc_bytes(&resolved) >= bytes && txs_desc_bytes(&resolved) <= INT64_MAX);
            continue;
        }
        ck_assert(err.rule == TEXSURF_RULE_SIZE_OVERFLOW && bytes >= 0x1p61L);
        refused++;
    }
    ck_assert(refused > 200 && refused < 1800);
    ASSERT_RULE(RESOLVE(CUBE_LAYERED, .width = 1, .layers = UINT32_MAX / 6 + 1), SIZE_OVERFLOW);
}
END_TEST

SUITE("layout")
{
    tcase_add_test(tests, levels_halve_down_to_one_texel);
    tcase_add_test(tests, defaults_are_spelled_out);
    tcase_add_test(tests, shapes_are_never_inferred);
    tcase_add_test(tests, layers_do_not_lengthen_the_chain);
    tcase_add_test(tests, bytes_never_overflow);
}
