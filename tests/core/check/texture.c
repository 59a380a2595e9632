/* Samplers, views and batches. */
#include "core/check/checks.h"
#include "core/model/small_desc.h"

#include <math.h>

#define DESC(kind, texel, ...)                                                                     \
    *TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_##kind, .format = TEXSURF_FORMAT_##texel,           \
                        __VA_ARGS__)
#define MIPS .mip_filter = TEXSURF_MIP_FILTER_NEAREST, .normalized = 1
#define WITH_SAMPLER(...) check(TEXSURF_SAMPLER(__VA_ARGS__), NULL)
#define WITH_VIEW(...) check(NULL, TEXSURF_VIEW(__VA_ARGS__))
#define WITH_MIP_VIEW(...) check(TEXSURF_SAMPLER(MIPS), TEXSURF_VIEW(__VA_ARGS__))

static texsurf_array_desc array;
static txs_texture_plan plan;

static texsurf_status check(const texsurf_sampler *sampler, const texsurf_view *view)
{
    txs_checker checker = {.err = &err};
    texsurf_array_desc resolved;
    ASSERT_OK(txs_check_array(&checker, texsurf_profile_get_builtin(), &array, &resolved));
    txs_check_texture(&checker, texsurf_profile_get_builtin(), &resolved, sampler, view, &plan);
    ck_assert_uint_eq(texsurf_check_texture(NULL, &array, sampler, view, NULL, NULL),
                      checker.status);
    return checker.status;
}

/* Of one texel, in any shape. */
static void set_shape(int shape, texsurf_format format)
{
    array = *TEXSURF_ARRAY_DESC(.shape = (texsurf_shape)shape, .format = format, .width = 1,
                                .height = 1, .depth = 1);
}

START_TEST(wrap_and_mirror_need_normalized_coordinates)
{
    set_shape(_i, TEXSURF_FORMAT_R32F);
    const txs_shape *shape = txs_shape_of(array.shape);
    for (uint32_t field = 0; field < 4; field++) {
        for (texsurf_address mode = 0; mode <= TEXSURF_ADDRESS_BORDER; mode++) {
            texsurf_sampler sampler = *TEXSURF_SAMPLER(.normalized = 1);
            texsurf_address *fields[] = {&sampler.address, &sampler.address_x, &sampler.address_y,
                                         &sampler.address_z};
            *fields[field] = mode;
            ASSERT_OK(check(&sampler, NULL));
            sampler.normalized = 0;
            bool repeats = mode == TEXSURF_ADDRESS_WRAP || mode == TEXSURF_ADDRESS_MIRROR;
            if (repeats && field <= shape->axes && shape->faces == 1)
                ASSERT_RULE(check(&sampler, NULL), ADDRESS_NORMALIZED);
            else
                ASSERT_OK(check(&sampler, NULL));
        }
    }
}
END_TEST

START_TEST(unused_axes_are_clamped)
{
    set_shape(_i, TEXSURF_FORMAT_R32F);
    ASSERT_OK(WITH_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, .address = TEXSURF_ADDRESS_BORDER));
    const texsurf_address modes[] = {plan.sampler.address_x, plan.sampler.address_y,
                                     plan.sampler.address_z};
    for (uint32_t axis = 0; axis < 3; axis++)
        ck_assert_uint_eq(modes[axis], axis < txs_shape_of(array.shape)->axes
                                           ? TEXSURF_ADDRESS_BORDER
                                           : TEXSURF_ADDRESS_CLAMP);
}
END_TEST

START_TEST(only_cubes_have_seams_or_do_without_normalized_mips)
{
    set_shape(_i, TEXSURF_FORMAT_R8);
    if (_i >= TEXSURF_SHAPE_CUBE) {
        ASSERT_OK(WITH_SAMPLER(.seamless = 1, .mip_filter = TEXSURF_MIP_FILTER_LINEAR));
    } else {
        ASSERT_RULE(WITH_SAMPLER(.seamless = 1), SEAMLESS_SHAPE);
        ASSERT_RULE(WITH_SAMPLER(.mip_filter = TEXSURF_MIP_FILTER_LINEAR), MIP_NORMALIZED);
    }
}
END_TEST

START_TEST(every_format_can_be_blended)
{
    for (texsurf_format format = 1; format <= LAST_FORMAT; format++) {
        set_shape(TEXSURF_SHAPE_2D, format);
        ASSERT_OK(WITH_SAMPLER(.filter = TEXSURF_FILTER_LINEAR));
        ASSERT_OK(WITH_SAMPLER(.mip_filter = TEXSURF_MIP_FILTER_LINEAR, .normalized = 1));
    }
}
END_TEST

START_TEST(a_border_is_a_value_of_the_format)
{
    static const struct {
        texsurf_format format;
        double least, most, step;
    } ranges[] = {
        {TEXSURF_FORMAT_R8, 0, 1, 0.01},
        {TEXSURF_FORMAT_BC4_SNORM, -1, 1, 0.01},
        {TEXSURF_FORMAT_R8_UINT, 0, 255, 1},
        {TEXSURF_FORMAT_R16_SINT, -32768, 32767, 1},
        {TEXSURF_FORMAT_R32_UINT, 0, UINT32_MAX, 1},
        {TEXSURF_FORMAT_R32_SINT, INT32_MIN, INT32_MAX, 1},
    };
#define WITH_BORDER(value) WITH_SAMPLER(.address = TEXSURF_ADDRESS_BORDER, .border = {value, 1e30})
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        set_shape(TEXSURF_SHAPE_2D, ranges[i].format);
        ASSERT_OK(WITH_BORDER(ranges[i].least));
        ASSERT_OK(WITH_BORDER(ranges[i].most));
        ASSERT_RULE(WITH_BORDER(ranges[i].least - ranges[i].step), BORDER_RANGE);
        ASSERT_RULE(WITH_BORDER(ranges[i].most + ranges[i].step), BORDER_RANGE);
        ASSERT_RULE(WITH_BORDER(NAN), BORDER_RANGE);
    }
    ASSERT_RULE(WITH_BORDER(0.5), BORDER_RANGE);
    set_shape(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RG32F);
    ASSERT_OK(WITH_BORDER(NAN));
}
END_TEST

START_TEST(a_mip_filter_sees_every_level)
{
    rng rng = {1};
    for (int i = 0; i < 200; i++) {
        array = small_desc(&rng, TEXSURF_FORMAT_RG16, 300);
        uint32_t first = random_between(&rng, 0, array.levels - 1);
        ASSERT_OK(WITH_MIP_VIEW(.level = first));
        ck_assert_float_eq(plan.sampler.max_lod, (float)(array.levels - 1 - first));
        ASSERT_OK(WITH_MIP_VIEW(.level = first, .levels = array.levels - first));
        ASSERT_RULE(WITH_MIP_VIEW(.level = first, .levels = array.levels - first + 1), LEVEL_RANGE);
        ASSERT_RULE(WITH_VIEW(.level = array.levels), LEVEL_RANGE);
        ASSERT_OK(WITH_VIEW(.layer = array.layers - 1));
        ASSERT_RULE(WITH_VIEW(.layer = array.layers), LAYER_RANGE);
        ASSERT_RULE(WITH_VIEW(.layers = array.layers + 1), LAYER_RANGE);
    }
}
END_TEST

START_TEST(sampler_values_stay_in_range)
{
    array = DESC(2D, R8, .width = 16, .height = 16, .levels = 5);
    ASSERT_OK(WITH_SAMPLER(MIPS, .lod_bias = -15, .min_lod = 4, .max_lod = INFINITY,
                           .max_anisotropy = 16));
    ASSERT_RULE(WITH_SAMPLER(MIPS, .lod_bias = 15.5F), LOD_RANGE);
    ASSERT_RULE(WITH_SAMPLER(MIPS, .lod_bias = NAN), LOD_RANGE);
    ASSERT_RULE(WITH_SAMPLER(MIPS, .max_lod = -1), LOD_RANGE);
    ASSERT_RULE(WITH_SAMPLER(MIPS, .min_lod = 2, .max_lod = 1), LOD_RANGE);
    ASSERT_RULE(WITH_SAMPLER(.max_anisotropy = 17), ANISOTROPY_RANGE);
    ASSERT_RULE(WITH_SAMPLER(.min_lod = 1), MIP_FILTER_NEEDED);
    ASSERT_RULE(WITH_VIEW(.levels = 2), MIP_FILTER_NEEDED);
    ASSERT_RULE(WITH_SAMPLER(.address_z = TEXSURF_ADDRESS_LAYERS + 1), UNKNOWN_VALUE);
}
END_TEST

START_TEST(a_chain_of_layers_ends_at_4_gib)
{
    array = DESC(2D, RGBA32F, .width = 16384, .height = 16384, .levels = 15);
    ASSERT_OK(WITH_SAMPLER(MIPS));
    array = DESC(3D, R32F, .width = 1100, .height = 1100, .depth = 1100, .levels = 2);
    ASSERT_OK(WITH_SAMPLER(MIPS));
    array = DESC(2D_LAYERED, RGBA32F, .width = 4096, .height = 4096, .layers = 24, .levels = 13);
    ASSERT_OK(WITH_SAMPLER(MIPS));

    array = DESC(3D, RGBA32F, .width = 8192, .height = 8192, .depth = 5, .levels = 14);
    ASSERT_RULE(WITH_SAMPLER(MIPS), CHAIN_OFFSET);
    ASSERT_SAYS("level 1 starts 4 GiB");
    for (uint32_t level = 0; level < array.levels; level++)
        ASSERT_OK(WITH_VIEW(.level = level));

    array = DESC(2D_LAYERED, RGBA32F, .width = 15000, .height = 15000, .layers = 2,
                 .levels = TEXSURF_LEVELS_ALL);
    ASSERT_OK(WITH_MIP_VIEW(.levels = 2));
    ASSERT_OK(WITH_SAMPLER(MIPS, .max_lod = 1));
    ASSERT_RULE(WITH_SAMPLER(MIPS, .max_lod = 1.25F), CHAIN_OFFSET);
    ASSERT_SAYS("level 2 starts");
    ASSERT_RULE(WITH_MIP_VIEW(.level = 5), CHAIN_OFFSET);
}
END_TEST

START_TEST(views_keep_the_size_of_a_texel)
{
    for (texsurf_format stored = 1; stored <= TEXSURF_FORMAT_RGBA8_SRGB; stored++) {
        set_shape(TEXSURF_SHAPE_2D, stored);
        for (texsurf_format shown = 1; shown <= TEXSURF_FORMAT_RGBA8_SRGB; shown++) {
            if (txs_format_of(stored)->block_bytes == txs_format_of(shown)->block_bytes)
                ASSERT_OK(WITH_VIEW(.format = shown));
            else
                ASSERT_RULE(WITH_VIEW(.format = shown), VIEW_SIZE);
        }
    }
}
END_TEST

START_TEST(views_that_the_driver_lacks)
{
    array = DESC(2D_LAYERED, BC1, .width = 8, .height = 8, .layers = 2, .levels = 2);
    ASSERT_OK(check(TEXSURF_SAMPLER(.normalized = 1), TEXSURF_VIEW(.level = 1)));
    ASSERT_OK(WITH_MIP_VIEW(.levels = 1));
    ASSERT_RULE(WITH_VIEW(.layer = 1), VIEW_FORMAT);
    ASSERT_RULE(WITH_VIEW(.format = TEXSURF_FORMAT_BC4), VIEW_FORMAT);
    ASSERT_RULE(WITH_VIEW(.format = TEXSURF_FORMAT_RG32_UINT), VIEW_FORMAT);

    array.layers = 1;
    ASSERT_OK(WITH_VIEW(.format = TEXSURF_FORMAT_BC1_SRGB));
    array.format = TEXSURF_FORMAT_BC1_SRGB;
    ASSERT_RULE(WITH_VIEW(.format = TEXSURF_FORMAT_BC1), VIEW_FORMAT);

    array.layers = 2;
    array.format = TEXSURF_FORMAT_RGBA8;
    ASSERT_RULE(WITH_MIP_VIEW(.format = TEXSURF_FORMAT_RGB10A2), VIEW_FORMAT);
    ASSERT_OK(WITH_VIEW(.format = TEXSURF_FORMAT_R32F, .layers = 1));
    ASSERT_RULE(WITH_VIEW(.format = TEXSURF_FORMAT_R32F), MIP_NORMALIZED);
}
END_TEST

START_TEST(integers_seen_as_blocks)
{
    array = DESC(2D, RG32_UINT, .width = 6, .height = 4, .levels = 3);
    ASSERT_OK(WITH_MIP_VIEW(.format = TEXSURF_FORMAT_BC1, .levels = 2));
    ck_assert(plan.seen.width == 24 && plan.seen.height == 16);
    ASSERT_RULE(WITH_MIP_VIEW(.format = TEXSURF_FORMAT_BC1), VIEW_BLOCK_LEVELS);
    array = DESC(2D, RG32F, .width = 6, .height = 4);
    ASSERT_RULE(WITH_VIEW(.format = TEXSURF_FORMAT_BC1), VIEW_FORMAT);
    array = DESC(2D, RG32_UINT, .width = 32769, .height = 4);
    ASSERT_RULE(WITH_VIEW(.format = TEXSURF_FORMAT_BC1), VIEW_LIMIT);
}
END_TEST

#define BATCH(...)                                                                                 \
    txs_check_batch(&(txs_checker){.err = &err}, &plan, TEXSURF_BATCH(__VA_ARGS__),                \
                    &(txs_batch_plan){0})

START_TEST(a_fetch_suits_its_texture)
{
    set_shape(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RG8);
    ASSERT_OK(check(NULL, NULL));
    ASSERT_RULE(BATCH(.fetch = TEXSURF_FETCH_GATHER), GATHER_FLAG);
    array.flags = TEXSURF_ARRAY_GATHER;
    ASSERT_OK(check(NULL, NULL));
    ASSERT_OK(BATCH(.fetch = TEXSURF_FETCH_GATHER, .gather_channel = 1));
    ASSERT_RULE(BATCH(.fetch = TEXSURF_FETCH_GATHER, .gather_channel = 2), GATHER_CHANNEL);
    ASSERT_RULE(BATCH(.gather_channel = 1), CONFLICTING_FIELDS);

    set_shape(TEXSURF_SHAPE_CUBE, TEXSURF_FORMAT_RG8);
    ASSERT_OK(check(NULL, NULL));
    ASSERT_RULE(BATCH(.fetch = TEXSURF_FETCH_GATHER), FETCH_SHAPE);
    ASSERT_OK(BATCH(.fetch = TEXSURF_FETCH_GRADIENT));
}
END_TEST

SUITE("check_texture")
{
    tcase_add_loop_test(tests, wrap_and_mirror_need_normalized_coordinates, 1, LAST_SHAPE + 1);
    tcase_add_loop_test(tests, unused_axes_are_clamped, 1, LAST_SHAPE + 1);
    tcase_add_loop_test(tests, only_cubes_have_seams_or_do_without_normalized_mips, 1,
                        LAST_SHAPE + 1);
    tcase_add_test(tests, every_format_can_be_blended);
    tcase_add_test(tests, a_border_is_a_value_of_the_format);
    tcase_add_test(tests, a_mip_filter_sees_every_level);
    tcase_add_test(tests, sampler_values_stay_in_range);
    tcase_add_test(tests, a_chain_of_layers_ends_at_4_gib);
    tcase_add_test(tests, views_keep_the_size_of_a_texel);
    tcase_add_test(tests, views_that_the_driver_lacks);
    tcase_add_test(tests, integers_seen_as_blocks);
    tcase_add_test(tests, a_fetch_suits_its_texture);
}
