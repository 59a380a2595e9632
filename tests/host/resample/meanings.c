/* Alpha, sRGB, integers and normals in resampling, mips and conversions, by their definitions. */
#include "reference.h"

#include <math.h>

static texsurf_image *image_like(const texsurf_image *image, texsurf_format format)
{
    texsurf_array_desc desc = desc_of(image);
    desc.format = format;
    texsurf_image *like;
    ASSERT_OK(texsurf_image_create(&desc, &like, &err));
    return like;
}

static double value_at(const texsurf_image *image, uint32_t level, size_t texel, uint32_t channel)
{
    texsurf_format format = desc_of(image).format;
    return texel_value(
        format, texel_at(image, level, 0, 0, 0) + texel * info_of(format).block_bytes, channel);
}

static size_t texel_count(const texsurf_image *image, uint32_t level)
{
    return level_of(image, level).bytes / info_of(desc_of(image).format).block_bytes;
}

typedef struct meaning {
    texsurf_alpha alpha;
    texsurf_transfer transfer;
    uint32_t channels;
} meaning;

static bool is_colour(meaning meaning, uint32_t channel)
{
    return meaning.channels == 1 || channel < meaning.channels - 1;
}

static double blendable(meaning meaning, double value, double alpha, uint32_t channel)
{
    if (!is_colour(meaning, channel))
        return value;
    return (meaning.transfer ? srgb_to_linear(value) : value) * (meaning.alpha ? alpha : 1);
}

/* Level 0 as floats that need no care in a blend. */
static texsurf_image *blendable_floats(const texsurf_image *image, meaning meaning)
{
    texsurf_image *floats = image_like(image, floats_for(desc_of(image).format));
    float *values = texsurf_image_get_data(floats, 0);
    for (size_t i = 0; i < texel_count(image, 0) * meaning.channels; i++) {
        size_t texel = i / meaning.channels;
        uint32_t channel = (uint32_t)(i % meaning.channels);
        values[i] = (float)blendable(meaning, value_at(image, 0, texel, channel),
                                     value_at(image, 0, texel, meaning.channels - 1), channel);
    }
    return floats;
}

static void assert_means(const texsurf_image *got, const texsurf_image *blended, uint32_t level,
                         meaning meaning, double tolerance)
{
    for (size_t i = 0; i < texel_count(got, level) * meaning.channels; i++) {
        size_t texel = i / meaning.channels;
        uint32_t channel = (uint32_t)(i % meaning.channels);
        double want = value_at(blended, level, texel, channel);
        double alpha = meaning.alpha ? value_at(blended, level, texel, meaning.channels - 1) : 1;
        if (is_colour(meaning, channel) && alpha < 0.1)
            continue;
        if (is_colour(meaning, channel))
            want = meaning.transfer ? linear_to_srgb(want / alpha) : want / alpha;
        double value = value_at(got, level, texel, channel);
        if (!(fabs(value - want) <= tolerance))
            ck_abort_msg("value %zu is %.9g, not %.9g", i, value, want);
    }
}

static meaning random_meaning(rng *rng, texsurf_format *format)
{
    static const texsurf_format formats[] = {TEXSURF_FORMAT_R8,     TEXSURF_FORMAT_R16,
                                             TEXSURF_FORMAT_RG8,    TEXSURF_FORMAT_RGBA8,
                                             TEXSURF_FORMAT_RGBA16, TEXSURF_FORMAT_RGB10A2};
    *format = formats[random_between(rng, 0, COUNT_OF(formats) - 1)];
    uint32_t channels = info_of(*format).channels;
    uint32_t choice = channels == 1 ? 2 : random_between(rng, 1, 3);
    return (meaning){choice & 1, choice >> 1, channels};
}

static void resample(texsurf_image *target, const texsurf_image *source,
                     const texsurf_sampler *sampler, texsurf_resampling map, meaning meaning)
{
    texsurf_image *coefficients = NULL;
    map.alpha = meaning.alpha;
    map.transfer = meaning.transfer;
    if (sampler->filter == TEXSURF_FILTER_CUBIC)
        ASSERT_OK(texsurf_image_create_coefficients(
            source, sampler, TEXSURF_PREFILTERING(.alpha = map.alpha, .transfer = map.transfer),
            &coefficients, &err));
    ASSERT_OK(texsurf_image_resample(target, NULL, coefficients ? coefficients : source, sampler,
                                     &map, &err));
    texsurf_image_release(coefficients);
}

static texsurf_resampling random_map(rng *rng, const texsurf_array_desc *desc, double matrix[12])
{
    if (random_between(rng, 0, 1))
        return *TEXSURF_RESAMPLING();
    return *TEXSURF_RESAMPLING(.matrix = matrix,
                               .matrix_count = random_matrix(rng, desc, desc, 1.5, matrix));
}

START_TEST(every_filter_blends_weighted_light)
{
    rng rng = {(uint64_t)_i};
    texsurf_format format;
    meaning meaning = random_meaning(&rng, &format);
    texsurf_array_desc desc =
        random_desc(&rng, random_between(&rng, 1, LAST_FLAT_SHAPE), format, 7);
    texsurf_image *source = random_image(&rng, &desc), *floats = blendable_floats(source, meaning);
    desc = desc_of(floats);
    desc.width += 2;
    desc.levels = 1;
    texsurf_image *got = random_image(&rng, &desc), *want = random_image(&rng, &desc);

    double matrix[12];
    texsurf_resampling map = random_map(&rng, &desc, matrix);
    texsurf_sampler sampler = random_sampler(&rng, 1 + (uint32_t)_i % 5, format);
    resample(got, source, &sampler, map, meaning);
    sampler.filter += sampler.filter == TEXSURF_FILTER_LINEAR;
    for (uint32_t c = 0; c < meaning.channels; c++)
        sampler.border[c] =
            blendable(meaning, sampler.border[c], sampler.border[meaning.channels - 1], c);
    resample(want, floats, &sampler, map, (struct meaning){0});
    assert_means(got, want, 0, meaning, 2e-4);
    texsurf_image *const images[] = {source, floats, got, want};
    for (size_t i = 0; i < COUNT_OF(images); i++)
        texsurf_image_release(images[i]);
}
END_TEST

START_TEST(every_code_of_16_bits_comes_back_from_light)
{
    static uint16_t codes[1 << 16];
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        codes[i] = (uint16_t)i;
    texsurf_image *source;
    ASSERT_OK(texsurf_image_wrap(TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_1D, TEXSURF_FORMAT_R16, 1 << 16),
                                 codes, sizeof codes, NULL, &source, &err));
    texsurf_image *target = image_like(source, TEXSURF_FORMAT_R16);
    resample(target, source, TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_EXACT), *TEXSURF_RESAMPLING(),
             (meaning){.transfer = TEXSURF_TRANSFER_SRGB});
    ck_assert(same_texels(target, source));
    texsurf_image_release(source);
    texsurf_image_release(target);
}
END_TEST

START_TEST(integers_blend_as_their_numbers)
{
    static const texsurf_format formats[] = {TEXSURF_FORMAT_R16_SINT, TEXSURF_FORMAT_RG8_UINT,
                                             TEXSURF_FORMAT_RGBA8_SINT, TEXSURF_FORMAT_R16_UINT};
    rng rng = {(uint64_t)_i};
    texsurf_format format = formats[_i / 6];
    texsurf_array_desc desc =
        random_desc(&rng, random_between(&rng, 1, LAST_FLAT_SHAPE), format, 7);
    texsurf_image *source = random_image(&rng, &desc), *floats;
    ASSERT_OK(texsurf_image_convert(source, TEXSURF_CONVERSION(.format = floats_for(format)), NULL,
                                    &floats, &err));
    texsurf_image *own = image_like(source, format), *got = image_like(floats, floats_for(format));
    texsurf_image *want = image_like(floats, floats_for(format));

    double matrix[12];
    texsurf_resampling map = random_map(&rng, &desc, matrix);
    texsurf_sampler sampler = random_sampler(&rng, (uint32_t)_i % 6, format);
    resample(own, source, &sampler, map, (meaning){0});
    resample(got, source, &sampler, map, (meaning){0});
    sampler.filter += sampler.filter == TEXSURF_FILTER_LINEAR;
    resample(want, floats, &sampler, map, (meaning){0});

    texsurf_format_info info = info_of(format);
    double range = exp2(info.channel_bits),
           low = info.number == TEXSURF_NUMBER_SINT ? -range / 2 : 0;
    for (size_t i = 0; i < texel_count(got, 0); i++) {
        double number = value_at(want, 0, i, 0);
        ck_assert_double_eq(value_at(got, 0, i, 0), number);
        ck_assert_double_eq_tol(value_at(own, 0, i, 0), fmin(fmax(number, low), low + range - 1),
                                0.53);
    }
    texsurf_image *const images[] = {source, floats, own, got, want};
    for (size_t i = 0; i < COUNT_OF(images); i++)
        texsurf_image_release(images[i]);
}
END_TEST

START_TEST(mips_blend_weighted_light)
{
    rng rng = {(uint64_t)_i};
    texsurf_format format;
    meaning meaning = random_meaning(&rng, &format);
    texsurf_array_desc desc = random_desc(&rng, 1 + (uint32_t)_i % LAST_SHAPE, format, 11);
    desc.width += 1;
    desc.height = desc.shape > LAST_FLAT_SHAPE ? desc.width : desc.height;
    texsurf_image *chain = random_image(&rng, &desc), *floats = blendable_floats(chain, meaning);
    ASSERT_OK(texsurf_image_generate_mips(floats, NULL, &err));
    ASSERT_OK(texsurf_image_generate_mips(
        chain, TEXSURF_MIPS(.alpha = meaning.alpha, .transfer = meaning.transfer), &err));
    uint32_t bits = info_of(format).channel_bits;
    assert_means(chain, floats, 1, meaning, 0.6 / (exp2(bits ? bits : 2) - 1));
    texsurf_image_release(chain);
    texsurf_image_release(floats);
}
END_TEST

START_TEST(normals_keep_their_length_and_their_mean_direction)
{
    static const texsurf_format formats[] = {TEXSURF_FORMAT_RGBA32F, TEXSURF_FORMAT_RGBA16,
                                             TEXSURF_FORMAT_RGBA8_SNORM, TEXSURF_FORMAT_RG16};
    rng rng = {(uint64_t)_i};
    texsurf_image *floats = random_image(
        &rng, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RGBA32F, 9, 6, .levels = 2));
    for (uint32_t i = 0; i < 9 * 6; i++) {
        float *normal = (float *)texsurf_image_get_data(floats, 0) + 4 * (size_t)i;
        double x = random_real(&rng, -0.6, 0.6), y = random_real(&rng, -0.6, 0.6);
        memcpy(normal, (float[]){(float)x, (float)y, (float)sqrt(1 - x * x - y * y), 0.25F}, 16);
    }
    texsurf_format_info info = info_of(formats[_i]);
    bool remaps = info.number == TEXSURF_NUMBER_UNORM;
    texsurf_image *chain;
    ASSERT_OK(texsurf_image_convert(
        floats, TEXSURF_CONVERSION(.format = formats[_i], .remap_signed = remaps), NULL, &chain,
        &err));
    ASSERT_OK(texsurf_image_generate_mips(floats, NULL, &err));
    ASSERT_OK(texsurf_image_generate_mips(
        chain, TEXSURF_MIPS(.reduction = TEXSURF_REDUCTION_NORMAL), &err));

    for (size_t i = 0; i < texel_count(chain, 1); i++) {
        double length = hypot(hypot(value_at(floats, 1, i, 0), value_at(floats, 1, i, 1)),
                              value_at(floats, 1, i, 2));
        for (uint32_t c = 0; c < info.channels; c++) {
            double got = value_at(chain, 1, i, c), mean = value_at(floats, 1, i, c);
            ck_assert_double_eq_tol(remaps && c < 3 ? 2 * got - 1 : got,
                                    c < 3 ? mean / length : mean,
                                    info.channel_bits == 8 ? 0.01 : 1e-4);
        }
    }
    texsurf_image_release(chain);
    texsurf_image_release(floats);
}
END_TEST

static double share_passing(const texsurf_image *image, uint32_t level, uint32_t layer,
                            double alpha)
{
    size_t count = texel_count(image, level) / desc_of(image).layers, passing = 0;
    for (size_t i = layer * count; i < (layer + 1) * count; i++)
        passing += value_at(image, level, i, info_of(desc_of(image).format).channels - 1) >= alpha;
    return (double)passing / (double)count;
}

START_TEST(each_level_of_each_layer_keeps_its_coverage)
{
    static const texsurf_format formats[] = {TEXSURF_FORMAT_RGBA8_SRGB, TEXSURF_FORMAT_RG16,
                                             TEXSURF_FORMAT_RGBA16F, TEXSURF_FORMAT_R32F,
                                             TEXSURF_FORMAT_RGB10A2};
    rng rng = {(uint64_t)_i};
    texsurf_array_desc desc = random_desc(&rng, 1 + (uint32_t)_i % LAST_SHAPE,
                                          formats[(size_t)_i % COUNT_OF(formats)], 30);
    texsurf_image *chain = random_image(&rng, &desc);
    float threshold = (float)random_real(&rng, 0.1, 0.9);
    ASSERT_OK(texsurf_image_generate_mips(chain, TEXSURF_MIPS(.alpha_coverage = threshold), &err));
    desc = desc_of(chain);
    for (uint32_t i = desc.layers; i < desc.levels * desc.layers; i++) {
        uint32_t level = i / desc.layers, layer = i % desc.layers;
        ck_assert_double_eq_tol(share_passing(chain, level, layer, threshold),
                                share_passing(chain, 0, layer, threshold),
                                1.51 * desc.layers / (double)texel_count(chain, level));
    }
    texsurf_image_release(chain);
}
END_TEST

START_TEST(coverage_that_is_right_is_left_alone)
{
    texsurf_image *chain;
    ASSERT_OK(texsurf_image_create(TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RG8, 9, 8,
                                                      .levels = TEXSURF_LEVELS_ALL),
                                   &chain, &err));
    memset(texsurf_image_get_data(chain, 0), 85 * _i, texsurf_image_get_size(chain));
    texsurf_image *before = copy_of(chain);
    ASSERT_OK(texsurf_image_generate_mips(
        chain, TEXSURF_MIPS(.alpha = TEXSURF_ALPHA_WEIGHTED, .alpha_coverage = 0.5F), &err));
    ck_assert(same_texels(chain, before));
    texsurf_image_release(chain);
    texsurf_image_release(before);
}
END_TEST

static texsurf_status mips_of(texsurf_format format, const texsurf_mips *mips)
{
    texsurf_image *chain;
    ASSERT_OK(texsurf_image_create(TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_1D, format, 2, .levels = 2),
                                   &chain, &err));
    texsurf_status status = texsurf_image_generate_mips(chain, mips, &err);
    texsurf_image_release(chain);
    return status;
}

START_TEST(meanings_that_a_format_cannot_have)
{
    const texsurf_mips *normals = TEXSURF_MIPS(.reduction = TEXSURF_REDUCTION_NORMAL);
    ASSERT_RULE(mips_of(TEXSURF_FORMAT_R8, TEXSURF_MIPS(.alpha = 1)), TEXEL_MEANING);
    ASSERT_RULE(mips_of(TEXSURF_FORMAT_RG8, TEXSURF_MIPS(.alpha = 2)), UNKNOWN_VALUE);
    ASSERT_RULE(mips_of(TEXSURF_FORMAT_R8_SNORM, TEXSURF_MIPS(.transfer = 1)), TEXEL_MEANING);
    ASSERT_RULE(mips_of(TEXSURF_FORMAT_R8_UINT, TEXSURF_MIPS(.alpha_coverage = 0.5F)),
                TEXEL_MEANING);
    ASSERT_RULE(mips_of(TEXSURF_FORMAT_RG8, TEXSURF_MIPS(.alpha_coverage = 1)), TEXEL_MEANING);
    ASSERT_RULE(mips_of(TEXSURF_FORMAT_RG8, TEXSURF_MIPS(.alpha_coverage = NAN)), TEXEL_MEANING);
    ASSERT_RULE(mips_of(TEXSURF_FORMAT_RG8, TEXSURF_MIPS(.reduction = 1, .alpha = 1)),
                CONFLICTING_FIELDS);
    ASSERT_RULE(mips_of(TEXSURF_FORMAT_R8, normals), TEXEL_MEANING);
    ASSERT_RULE(mips_of(TEXSURF_FORMAT_RGBA8_SRGB, normals), TEXEL_MEANING);
    ASSERT_SAYS("as rgba8");
}
END_TEST

SUITE("meanings")
{
    tcase_add_loop_test(tests, every_filter_blends_weighted_light, 0, 60);
    tcase_add_test(tests, every_code_of_16_bits_comes_back_from_light);
    tcase_add_loop_test(tests, integers_blend_as_their_numbers, 0, 24);
    tcase_add_loop_test(tests, mips_blend_weighted_light, 0, 28);
    tcase_add_loop_test(tests, normals_keep_their_length_and_their_mean_direction, 0, 4);
    tcase_add_loop_test(tests, each_level_of_each_layer_keeps_its_coverage, 0, 35);
    tcase_add_loop_test(tests, coverage_that_is_right_is_left_alone, 0, 4);
    tcase_add_test(tests, meanings_that_a_format_cannot_have);
}
