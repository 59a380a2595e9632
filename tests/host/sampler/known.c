/* Samples whose values are known beforehand. The CPU and the GPU must both give them. */
#include "host/sampler/known.h"

#include <float.h>
#include <math.h>

#define LINEAR(...) TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, __VA_ARGS__)
#define DESC(kind, type, ...)                                                                      \
    TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_##kind, .format = TEXSURF_FORMAT_##type, __VA_ARGS__)
#define PAIR(type) DESC(1D, type, .width = 2)
#define AT(...) ((const float[5]){__VA_ARGS__})

typedef union sample {
    float floats[4];
    uint32_t words[4];
} sample;

/* One sample of an image on `texels`. */
typedef struct subject {
    const texsurf_array_desc *desc;
    void *texels;
    size_t size;
    const texsurf_sampler *sampler;
    const texsurf_view *view;
    texsurf_fetch fetch;
} subject;

#define SUBJECT(array_desc, data, ...)                                                             \
    (&(subject){.desc = (array_desc), .texels = (data), .size = sizeof(data), __VA_ARGS__})

static texsurf_status try_sample(const subject *subject, const float row[5], sample *out)
{
    texsurf_image *image;
    ASSERT_OK(
        texsurf_image_wrap(subject->desc, subject->texels, subject->size, NULL, &image, &err));
    texsurf_status status = sample_image(image, subject->sampler, subject->view,
                                         TEXSURF_BATCH(.count = 1, .fetch = subject->fetch),
                                         TEXSURF_SOURCE(.host = row, .size = 5 * sizeof *row),
                                         TEXSURF_TARGET(.host = out, .size = sizeof *out));
    texsurf_image_release(image);
    return status;
}

static sample sample_of(const subject *subject, const float row[5])
{
    sample result = {0};
    ASSERT_OK(try_sample(subject, row, &result));
    return result;
}

static float red_of(const subject *subject, const float row[5])
{
    return sample_of(subject, row).floats[0];
}

START_TEST(the_format_decides_between_integer_and_normalized)
{
    uint8_t texels[2 * 4 * 8];
    memset(texels, 20, sizeof texels);
    subject *integers = SUBJECT(DESC(3D, R8_UINT, .width = 2, .height = 4, .depth = 8), texels, );
    subject *unorms = SUBJECT(DESC(3D, R8, .width = 2, .height = 4, .depth = 8), texels, );
    ck_assert_uint_eq(sample_of(integers, AT(1, 2, 7)).words[0], 20);
    ck_assert_float_eq(red_of(unorms, AT(1, 2, 7)), 20.0F / 255);
    ck_assert_float_eq_tol(red_of(unorms, AT(1, 2, 7)), 0.0784314F, 5e-8F);

    unorms->view = TEXSURF_VIEW(.format = TEXSURF_FORMAT_R8_UINT);
    ck_assert_uint_eq(sample_of(unorms, AT(0, 0, 0)).words[0], 20);
}
END_TEST

START_TEST(integers_of_32_bits_have_no_normalized_read)
{
    texsurf_format format;
    ck_assert_uint_ne(texsurf_format_find(1, 32, TEXSURF_NUMBER_UNORM, &format, &err), TEXSURF_OK);
    ck_assert_uint_ne(texsurf_format_from_name("r32", &format, &err), TEXSURF_OK);
    ASSERT_SAYS("r32-uint");

    uint32_t texels[] = {1, UINT32_MAX};
    subject *pair = SUBJECT(PAIR(R32_UINT), texels, );
    ck_assert_uint_eq(sample_of(pair, AT(0.5F)).words[0], 1);
    ck_assert_uint_eq(sample_of(pair, AT(1.5F)).words[0], UINT32_MAX);
}
END_TEST

START_TEST(narrow_integers_are_blended_to_the_nearest)
{
    uint8_t bytes[] = {10, 211};
    const uint32_t blends[] = {10, 35, 60, 85, 111, 136, 161, 186, 211};
    subject *pair = SUBJECT(PAIR(R8_UINT), bytes, .sampler = LINEAR());
    for (size_t i = 0; i < COUNT_OF(blends); i++)
        ck_assert_uint_eq(sample_of(pair, AT(0.5F + (float)i / 8)).words[0], blends[i]);

    int16_t shorts[] = {INT16_MIN, INT16_MIN + 1};
    pair = SUBJECT(PAIR(R16_SINT), shorts, .sampler = LINEAR());
    ck_assert_int_eq((int32_t)sample_of(pair, AT(1)).words[0], INT16_MIN + 1);
}
END_TEST

START_TEST(integers_of_32_bits_are_blended_downward)
{
    uint32_t texels[] = {1, 0xDEADBEEF};
    subject *pair = SUBJECT(PAIR(R32_UINT), texels, .sampler = LINEAR());
    ck_assert_uint_eq(sample_of(pair, AT(0.75F)).words[0], 0x37AB6FBC);
    pair->desc = PAIR(R32_SINT);
    ck_assert_uint_eq(sample_of(pair, AT(0.75F)).words[0], 0xF7AB6FBC);
}
END_TEST

START_TEST(weights_have_8_fraction_bits)
{
    float texels[] = {1, 2};
    subject *pair = SUBJECT(PAIR(R32F), texels, .sampler = LINEAR(.normalized = 1));
    ck_assert_float_eq(red_of(pair, AT(0.30F)), 1.1015625F);
    ck_assert_float_eq(red_of(pair, AT(0.35F)), 1.19921875F);
    ck_assert_float_eq(red_of(pair, AT(0.40F)), 1.30078125F);
    ck_assert_float_eq(red_of(pair, AT(0.45F)), 1.3984375F);
}
END_TEST

START_TEST(unorm_is_filtered_in_16_bits)
{
    uint8_t bytes[] = {11, 12};
    uint16_t shorts[] = {11, 12};
    float between_bytes = red_of(SUBJECT(PAIR(R8), bytes, .sampler = LINEAR()), AT(1));
    ck_assert_float_eq(between_bytes, 2956.0F / 65535);
    ck_assert_float_eq_tol(between_bytes, 11.5F / 255, 1e-5F);
    ck_assert_float_eq(red_of(SUBJECT(PAIR(R16), shorts, .sampler = LINEAR()), AT(1)),
                       12.0F / 65535);
}
END_TEST

START_TEST(centres_lie_at_halves)
{
    float texels[] = {0.2F, 1.5F};
    subject *pair = SUBJECT(PAIR(R32F), texels, .sampler = LINEAR());
    ck_assert_float_eq(red_of(pair, AT(0.5F)), 0.2F);
    ck_assert_float_eq_tol(red_of(pair, AT(1)), 0.85F, 1e-7F);
    ck_assert_float_eq(red_of(pair, AT(1.5F)), 1.5F);
}
END_TEST

START_TEST(srgb_comes_from_a_coarse_table)
{
    uint8_t texel[] = {0, 128, 255, 128};
    sample got = sample_of(SUBJECT(DESC(1D, RGBA8_SRGB, .width = 1), texel, ), AT(0));
    const float wanted[] = {0, 0.2158203125F, 1, 128.0F / 255};
    ck_assert_mem_eq(got.floats, wanted, sizeof wanted);
}
END_TEST

START_TEST(a_gather_goes_round_from_the_lower_left)
{
    float texels[] = {1, 2, 3, 4};
    subject *quad = SUBJECT(DESC(2D, R32F, .width = 2, .height = 2, .flags = TEXSURF_ARRAY_GATHER),
                            texels, .fetch = TEXSURF_FETCH_GATHER);
    sample got = sample_of(quad, AT(1, 1));
    const float wanted[] = {3, 4, 2, 1};
    ck_assert_mem_eq(got.floats, wanted, sizeof wanted);
}
END_TEST

START_TEST(bias_comes_before_the_clamps)
{
    float texels[] = {0, 0, 0, 0, 1, 1, 2};
    subject *chain =
        SUBJECT(DESC(1D, R32F, .width = 4, .levels = 3), texels,
                .sampler = LINEAR(.normalized = 1, .lod_bias = 0.5F, .min_lod = 0.25F,
                                  .mip_filter = TEXSURF_MIP_FILTER_LINEAR, .max_lod = 1.75F));
    ck_assert_float_eq(red_of(chain, AT(0.5F, -1)), 0.25F);
    ck_assert_float_eq(red_of(chain, AT(0.5F, 0.125F)), 0.625F);
    ck_assert_float_eq(red_of(chain, AT(0.5F, 1.5F)), 1.75F);
}
END_TEST

START_TEST(a_seamless_cube_blends_its_faces)
{
    float faces[] = {1, 0, 4, 0, 16, 0};
    subject *cube = SUBJECT(DESC(CUBE, R32F, .width = 1), faces, .sampler = LINEAR());
    ck_assert_float_eq(red_of(cube, AT(1, 1, 0)), 4);
    ck_assert_float_eq(red_of(cube, AT(1, 1, 1)), 16);
    cube->sampler = LINEAR(.seamless = 1);
    ck_assert_float_eq(red_of(cube, AT(1, 1, 0)), 2.5F);
    ck_assert_float_eq(red_of(cube, AT(1, 1, 1)), (85 * 1 + 85 * 4 + 86 * 16) / 256.0F);
}
END_TEST

START_TEST(special_texels_count_only_where_they_have_a_share)
{
    float texels[] = {1, INFINITY, -INFINITY, FLT_TRUE_MIN};
    subject *line = SUBJECT(DESC(1D, R32F, .width = 4), texels, .sampler = LINEAR());
    ck_assert_float_eq(red_of(line, AT(0.5F)), 1);
    ck_assert_float_eq(red_of(line, AT(0.51F)), INFINITY);
    ck_assert_uint_eq(sample_of(line, AT(2)).words[0], 0x7FFFFFFF);
    ck_assert_float_eq(red_of(line, AT(3.5F)), 0);
    line->sampler = NULL;
    ck_assert_float_eq(red_of(line, AT(3.5F)), FLT_TRUE_MIN);
}
END_TEST

START_TEST(special_coordinates_stay_in_the_image)
{
    float texels[] = {1, 2};
    subject *pair = SUBJECT(PAIR(R32F), texels, .sampler = LINEAR());
    ck_assert_float_eq(red_of(pair, AT(NAN)), 1);
    ck_assert_float_eq(red_of(pair, AT(-INFINITY)), 1);
    ck_assert_float_eq(red_of(pair, AT(INFINITY)), 2);
    pair->sampler = LINEAR(.normalized = 1, .address = TEXSURF_ADDRESS_WRAP);
    ck_assert_float_eq(red_of(pair, AT(FLT_MAX)), 1.5F);
}
END_TEST

START_TEST(a_layer_out_of_range_is_clamped)
{
    float layers[] = {1, 2, 3};
    subject *lines = SUBJECT(DESC(1D_LAYERED, R32F, .width = 1, .layers = 3), layers, .view = NULL);
    ck_assert_float_eq(red_of(lines, AT(0.5F, -1)), 1);
    ck_assert_float_eq(red_of(lines, AT(0.5F, 1.9F)), 2);
    ck_assert_float_eq(red_of(lines, AT(0.5F, 3)), 3);
    ck_assert_float_eq(red_of(lines, AT(0.5F, 1000)), 3);
}
END_TEST

/* The last size of an axis before normalized coordinates gain a bit, and the bits up to there. */
static const struct {
    texsurf_shape shape;
    uint32_t flags, axis, size;
    int bits;
} thresholds[] = {
    {TEXSURF_SHAPE_1D, 0, 0, 8192, 21},
    {TEXSURF_SHAPE_1D, 0, 0, 65536, 22},
    {TEXSURF_SHAPE_2D, TEXSURF_ARRAY_GATHER, 1, 16384, 22},
    {TEXSURF_SHAPE_2D_LAYERED, 0, 0, 16384, 22},
    {TEXSURF_SHAPE_3D, 0, 2, 2300, 21},
    {TEXSURF_SHAPE_3D, 0, 2, 16384, 22},
};

START_TEST(long_axes_keep_more_bits_of_a_coordinate)
{
    static uint32_t indices[65537];
    for (uint32_t i = 0; i < COUNT_OF(indices); i++)
        indices[i] = i;
    uint32_t axis = thresholds[_i / 2].axis;
    uint32_t size[3] = {1, 1, 1};
    size[axis] = thresholds[_i / 2].size + (uint32_t)_i % 2;
    int bits = thresholds[_i / 2].bits + _i % 2;
    subject *line = SUBJECT(TEXSURF_ARRAY_DESC(.shape = thresholds[_i / 2].shape,
                                               .format = TEXSURF_FORMAT_R32_UINT, .width = size[0],
                                               .height = size[1], .depth = size[2],
                                               .flags = thresholds[_i / 2].flags),
                            indices, .sampler = TEXSURF_SAMPLER(.normalized = 1));

    /* Just past a texel's edge, the bits that are cut off decide the texel. */
    rng rng = {(uint64_t)_i};
    for (int round = 0; round < 20; round++) {
        float row[5] = {0};
        row[axis] = (float)((random_between(&rng, 1, size[axis] / 8) + 1e-3) / size[axis]);
        double kept = ldexp(floor(ldexp(row[axis], bits)), -bits);
        ck_assert_uint_eq(sample_of(line, row).words[0], (uint32_t)(kept * size[axis]));
    }
}
END_TEST

START_TEST(all_three_texels_of_a_corner_have_a_share)
{
    float faces[] = {0, INFINITY, 1, 0, 0, 2};
    subject *cube = SUBJECT(DESC(CUBE, R32F, .width = 1), faces, .sampler = LINEAR(.seamless = 1));
    ck_assert_float_eq(red_of(cube, AT(0, 0.5F, -1)), INFINITY);
}
END_TEST

START_TEST(a_mip_filter_needs_a_chain_to_blend)
{
    float texel[] = {FLT_TRUE_MIN};
    subject *point = SUBJECT(
        DESC(1D, R32F, .width = 1), texel,
        .sampler = TEXSURF_SAMPLER(.normalized = 1, .mip_filter = TEXSURF_MIP_FILTER_LINEAR));
    ck_assert_float_eq(red_of(point, AT(0)), FLT_TRUE_MIN);
    point->desc = DESC(1D, R32F, .width = 1, .flags = TEXSURF_ARRAY_MIPMAPPED);
    ck_assert_float_eq(red_of(point, AT(0)), 0);
}
END_TEST

SUITE("known")
{
    tcase_add_test(tests, the_format_decides_between_integer_and_normalized);
    tcase_add_test(tests, integers_of_32_bits_have_no_normalized_read);
    tcase_add_test(tests, weights_have_8_fraction_bits);
    tcase_add_test(tests, unorm_is_filtered_in_16_bits);
    tcase_add_test(tests, centres_lie_at_halves);
    tcase_add_test(tests, srgb_comes_from_a_coarse_table);
    tcase_add_test(tests, a_gather_goes_round_from_the_lower_left);
    tcase_add_test(tests, bias_comes_before_the_clamps);
    tcase_add_test(tests, narrow_integers_are_blended_to_the_nearest);
    tcase_add_test(tests, integers_of_32_bits_are_blended_downward);
    tcase_add_test(tests, a_seamless_cube_blends_its_faces);
    tcase_add_test(tests, special_texels_count_only_where_they_have_a_share);
    tcase_add_test(tests, special_coordinates_stay_in_the_image);
    tcase_add_test(tests, a_layer_out_of_range_is_clamped);
    tcase_add_loop_test(tests, long_axes_keep_more_bits_of_a_coordinate, 0,
                        2 * COUNT_OF(thresholds));
    tcase_add_test(tests, all_three_texels_of_a_corner_have_a_share);
    tcase_add_test(tests, a_mip_filter_needs_a_chain_to_blend);
}
