/* The GPU's windows against the CPU's, which tests/host/resample holds to the definition. */
#include "blend_cases.h"
#include "cuda/fixtures.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

/* Sums differ in their last bits, which can tip a rounding. */
static double tolerance_for(texsurf_format format, texsurf_format source)
{
    texsurf_format_info info = info_of(format);
    if (holds_integers(source))
        return 1e-4 * exp2(info_of(source).channel_bits) + holds_integers(format);
    if (info.number != TEXSURF_NUMBER_FLOAT)
        return info.channel_bits == 16 ? 6 : 1;
    return info.channel_bits == 32 ? 1e-4 : 1.0 / 256;
}

static void assert_near(const texsurf_image *got, const texsurf_image *want, const blend_case *test)
{
    texsurf_format format = desc_of(got).format;
    texsurf_format_info info = info_of(format);
    size_t count = texsurf_image_get_size(got) / info.block_bytes * info.channels;
    size_t wrong = 0, first = 0;
    double values[2] = {0}, tolerance = tolerance_for(format, desc_of(test->source).format);
    /* A direction's last bit can pick another nearest texel, or another face. */
    bool has_directions =
        test->resampling.projection || desc_of(test->source).shape > LAST_FLAT_SHAPE;
    for (size_t i = count; i-- > 0;) {
        size_t at = i / info.channels * info.block_bytes;
        uint32_t channel = (uint32_t)(i % info.channels);
        double a = stored_number(format, texel_at(got, 0, 0, 0, 0) + at, channel);
        double b = stored_number(format, texel_at(want, 0, 0, 0, 0) + at, channel);
        if (fabs(a - b) <= tolerance || (isnan(a) && isnan(b)))
            continue;
        wrong++;
        first = i;
        values[0] = a;
        values[1] = b;
    }
    ck_assert_msg(wrong <= (has_directions ? count / 200 : 0),
                  "%s: %zu of %zu values are off; value %zu is %.9g, not %.9g", test->name, wrong,
                  count, first, values[0], values[1]);
}

/* Also releases the case. */
static void assert_is_the_cpus(blend_case *test)
{
    texsurf_image *got, *want;
    ASSERT_OK(texsurf_image_create(&test->target, &got, &err));
    ASSERT_OK(texsurf_image_create(&test->target, &want, &err));
    run_blend_case(gpu, test, got);
    texsurf_image *source = NULL;
    if (test->sampler.filter == TEXSURF_FILTER_CUBIC)
        ASSERT_OK(texsurf_image_create_coefficients(
            test->source, &test->sampler,
            TEXSURF_PREFILTERING(.alpha = test->resampling.alpha,
                                 .transfer = test->resampling.transfer),
            &source, &err));
    ASSERT_OK(texsurf_image_resample(want, NULL, source ? source : test->source, &test->sampler,
                                     &test->resampling, &err));
    assert_near(got, want, test);
    texsurf_image_release(source);
    texsurf_image_release(got);
    texsurf_image_release(want);
    release_blend_case(test);
}

START_TEST(windows_are_the_cpus)
{
    blend_case test;
    draw_blend_case(_i, &test);
    assert_is_the_cpus(&test);
}
END_TEST

START_TEST(a_window_may_be_larger_than_a_block_holds)
{
    static const texsurf_format formats[] = {TEXSURF_FORMAT_R8, TEXSURF_FORMAT_RGBA8_SRGB,
                                             TEXSURF_FORMAT_RGBA16F, TEXSURF_FORMAT_R32F};
    rng rng = {(uint64_t)_i};
    texsurf_format format = formats[_i % 4];
    blend_case test = {
        .source = random_image(&rng, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, format, 2501, 700)),
        .target = *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, format, 2, 9),
        .sampler =
            *TEXSURF_SAMPLER(.filter = _i / 4 % 2 ? TEXSURF_FILTER_LANCZOS : TEXSURF_FILTER_AREA,
                             .address = _i / 8 ? TEXSURF_ADDRESS_BORDER : TEXSURF_ADDRESS_MIRROR),
        .resampling = *TEXSURF_RESAMPLING(),
        .name = "a large window"};
    assert_is_the_cpus(&test);
}
END_TEST

/* Equal terms round the same way each time, so one long sum of this code would drift far. */
START_TEST(the_mean_of_very_many_equal_texels_is_theirs)
{
    static const uint32_t sizes[][3] = {
        {16384, 1, 1}, {1, 16384, 1}, {8, 60, 400}, {300, 300, 300}};
    const uint32_t *size = sizes[_i];
    blend_case test = {.target = *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R16, 1, 1, 1),
                       .sampler = *TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_AREA),
                       .resampling = *TEXSURF_RESAMPLING(),
                       .name = "equal texels"};
    ASSERT_OK(texsurf_image_create(
        TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R16, size[0], size[1], size[2]),
        &test.source, &err));
    ASSERT_OK(texsurf_image_clear(test.source, NULL, (double[4]){65248.0 / 65535}, &err));
    assert_is_the_cpus(&test);
}
END_TEST

/* At these sizes, the last tap of a window weighs nothing, or too little to change a sum. */
START_TEST(a_nan_shows_exactly_where_it_has_weight)
{
    static const uint32_t sizes[][2] = {{121, 119}, {1024, 1023}};
    const uint32_t *size = sizes[_i / 2];
    bool upright = _i % 2;
    rng rng = {(uint64_t)_i};
    texsurf_array_desc from = *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R32F, 9, 9);
    blend_case test = {.target = from, .resampling = *TEXSURF_RESAMPLING(), .name = "NaN"};
    test.sampler = *TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LANCZOS,
                                    .address = TEXSURF_ADDRESS_BORDER, .border = {NAN});
    *(upright ? &from.height : &from.width) = size[0];
    *(upright ? &test.target.height : &test.target.width) = size[1];
    test.source = random_image(&rng, &from);
    float *texels = texsurf_image_get_data(test.source, 0);
    texels[upright ? 60 * 9 + 4 : 4 * size[0] + 60] = NAN;
    assert_is_the_cpus(&test);
}
END_TEST

/* Maps often mark missing data with the lowest float. */
START_TEST(the_area_mean_of_the_largest_floats_is_finite)
{
    texsurf_array_desc from = *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R32F, 370, 111);
    blend_case test = {.target = from};
    const float all = _i % 2 ? FLT_MAX : -FLT_MAX;
    const double past_the_edges[] = {3.7, 0, -1.3, 0, 3.9, -2.1};
    test.sampler =
        *TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_AREA,
                         .address = _i / 2 ? TEXSURF_ADDRESS_BORDER : TEXSURF_ADDRESS_CLAMP,
                         .border = {all});
    test.resampling = *TEXSURF_RESAMPLING(.matrix = past_the_edges, .matrix_count = 6);
    test.target.width = 100;
    test.target.height = 29;
    ASSERT_OK(texsurf_image_create(&from, &test.source, &err));
    float *texels = texsurf_image_get_data(test.source, 0);
    for (size_t i = 0; i < (size_t)from.width * from.height; i++)
        texels[i] = all;

    texsurf_image *got;
    ASSERT_OK(texsurf_image_create(&test.target, &got, &err));
    run_blend_case(gpu, &test, got);
    const float *means = texsurf_image_get_data(got, 0);
    for (size_t i = 0; i < (size_t)test.target.width * test.target.height; i++)
        ck_assert_float_eq_tol(means[i] / all, 1, 1e-5F);
    texsurf_image_release(got);
    release_blend_case(&test);
}
END_TEST

START_TEST(floats_are_cast_to_integers_as_on_the_cpu)
{
    static const texsurf_filter filters[] = {TEXSURF_FILTER_LINEAR, TEXSURF_FILTER_AREA,
                                             TEXSURF_FILTER_LANCZOS};
    rng rng = {(uint64_t)_i};
    texsurf_array_desc from = *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R32F, 93, 50);
    blend_case test = {
        .source = random_image(&rng, &from),
        .target = *TEXSURF_ARRAY_DESC(
            TEXSURF_SHAPE_2D, _i % 2 ? TEXSURF_FORMAT_R8_SINT : TEXSURF_FORMAT_R8_UINT, 61, 40),
        .sampler = *TEXSURF_SAMPLER(.filter = filters[_i / 2]),
        .resampling = *TEXSURF_RESAMPLING(.flags = TEXSURF_RESAMPLE_CAST),
        .name = "a cast",
    };
    /* Some results then lie beyond the target's range. */
    float *texels = texsurf_image_get_data(test.source, 0);
    for (size_t i = 0; i < (size_t)from.width * from.height; i++)
        texels[i] = (float)random_real(&rng, -400, 600);
    assert_is_the_cpus(&test);
}
END_TEST

START_TEST(mips_with_a_meaning_have_the_cpus_bits)
{
    rng rng = {(uint64_t)_i};
    texsurf_mips mips;
    texsurf_array_desc desc = draw_meaningful_mips(&rng, _i, &mips);
    twins twins = random_twins(&rng, gpu, &desc);
    ASSERT_OK(texsurf_array_generate_mips(twins.array, &mips, NULL, &err));
    ASSERT_OK(texsurf_image_generate_mips(twins.image, &mips, &err));
    char what[96];
    snprintf(what, sizeof what, "reduction %u, alpha %u, transfer %u and coverage %g",
             mips.reduction, mips.alpha, mips.transfer, (double)mips.alpha_coverage);
    assert_alike(&twins, what);
    release_twins(&twins);
}
END_TEST

SUITE("windows")
{
    tcase_add_loop_test(tests, windows_are_the_cpus, 0, BLEND_CASES);
    tcase_add_loop_test(tests, a_window_may_be_larger_than_a_block_holds, 0, 16);
    tcase_add_loop_test(tests, the_mean_of_very_many_equal_texels_is_theirs, 0, 4);
    tcase_add_loop_test(tests, a_nan_shows_exactly_where_it_has_weight, 0, 4);
    tcase_add_loop_test(tests, the_area_mean_of_the_largest_floats_is_finite, 0, 4);
    tcase_add_loop_test(tests, floats_are_cast_to_integers_as_on_the_cpu, 0, 6);
    tcase_add_loop_test(tests, mips_with_a_meaning_have_the_cpus_bits, 0, MIPS_CASES);
}
