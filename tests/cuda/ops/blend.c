/* The GPU's windows against the CPU's, which tests/host/resample holds to the definition. */
#include "blend_cases.h"
#include "support/gpu.h"

#include <math.h>

/* Sums differ in their last bits, which can tip a rounding. */
static double tolerance_for(texsurf_format format)
{
    texsurf_format_info info = info_of(format);
    if (info.number != TEXSURF_NUMBER_FLOAT)
        return info.channel_bits == 16 ? 3 : 1;
    return info.channel_bits == 32 ? 1e-4 : 1.0 / 256;
}

static void assert_near(const texsurf_image *got, const texsurf_image *want, const char *name)
{
    texsurf_format format = desc_of(got).format;
    texsurf_format_info info = info_of(format);
    size_t count = texsurf_image_get_size(got) / info.block_bytes * info.channels;
    size_t wrong = 0, first = 0;
    double values[2] = {0};
    for (size_t i = count; i-- > 0;) {
        size_t at = i / info.channels * info.block_bytes;
        uint32_t channel = (uint32_t)(i % info.channels);
        double a = stored_number(format, texel_at(got, 0, 0, 0, 0) + at, channel);
        double b = stored_number(format, texel_at(want, 0, 0, 0, 0) + at, channel);
        if (fabs(a - b) <= tolerance_for(format))
            continue;
        wrong++;
        first = i;
        values[0] = a;
        values[1] = b;
    }
    ck_assert_msg(wrong == 0, "%s: %zu of %zu values are off; value %zu is %.9g, not %.9g", name,
                  wrong, count, first, values[0], values[1]);
}

START_TEST(windows_are_the_cpus)
{
    blend_case test;
    texsurf_image *got, *want;
    draw_blend_case(_i, &test);
    ASSERT_OK(texsurf_image_create(&test.target, &got, &err));
    ASSERT_OK(texsurf_image_create(&test.target, &want, &err));
    run_blend_case(gpu, &test, got);
    ASSERT_OK(
        texsurf_image_resample(want, NULL, test.source, &test.sampler, &test.resampling, &err));
    assert_near(got, want, test.name);
    texsurf_image_release(got);
    texsurf_image_release(want);
    release_blend_case(&test);
}
END_TEST

SUITE("windows")
{
    tcase_add_loop_test(tests, windows_are_the_cpus, 0, BLEND_CASES);
}
