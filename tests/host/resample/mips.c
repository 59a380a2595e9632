/* Mip chains against the definition: the mean over the area that a texel covers. */
#include "support/texels.h"

#include <fenv.h>
#include <math.h>

/* What texel i of `below` shares with texel j of `above`, on a line cut into above * below parts.
 */
static uint32_t overlap(uint32_t i, uint32_t below, uint32_t j, uint32_t above)
{
    uint32_t start = i * above > j * below ? i * above : j * below;
    uint32_t end = (i + 1) * above < (j + 1) * below ? (i + 1) * above : (j + 1) * below;
    return end > start ? end - start : 0;
}

static double averaged_number(texsurf_format format, const unsigned char *texel, uint32_t channel)
{
    texsurf_format_info info = info_of(format);
    if (info.srgb && channel < 3)
        return texel_value(format, texel, channel);
    double number = stored_number(format, texel, channel);
    if (info.number == TEXSURF_NUMBER_SNORM)
        return fmax(number, 1 - ldexp(1, (int)info.channel_bits - 1));
    return number;
}

/* Exact for integers: at these sizes every sum stays below 2^53. */
static double area_mean(const texsurf_image *image, uint32_t level, const uint32_t at[3],
                        uint32_t channel)
{
    texsurf_level_info above = level_of(image, level - 1);
    texsurf_level_info below = level_of(image, level);
    uint32_t first_slice = at[2] / below.depth * above.depth;
    double sum = 0;
    for (uint32_t z = 0; z < above.depth; z++) {
        for (uint32_t y = 0; y < above.height; y++) {
            uint32_t across = overlap(at[2] % below.depth, below.depth, z, above.depth) *
                              overlap(at[1], below.height, y, above.height);
            for (uint32_t x = 0; across > 0 && x < above.width; x++) {
                uint32_t weight = across * overlap(at[0], below.width, x, above.width);
                if (weight > 0)
                    sum += weight * averaged_number(
                                        desc_of(image).format,
                                        texel_at(image, level - 1, x, y, first_slice + z), channel);
            }
        }
    }
    return sum / ((double)above.width * above.height * above.depth);
}

static bool is_rounded(const texsurf_format_info *info, uint32_t channel, double mean, double got)
{
    if (info->srgb && channel < 3)
        return fabs(255 * linear_to_srgb(mean) - got) < 0.5001;
    if (info->number != TEXSURF_NUMBER_FLOAT)
        return got == rint(mean);
    int exponent;
    frexp(mean, &exponent);
    double unit = info->channel_bits == 16 ? ldexp(1, exponent < -13 ? -24 : exponent - 11)
                                           : ldexp(1, exponent - 24);
    return fabs(mean - got) <= 0.5001 * unit;
}

static void check_level(const texsurf_image *image, uint32_t level)
{
    texsurf_array_desc desc = desc_of(image);
    texsurf_format_info info = info_of(desc.format);
    texsurf_level_info size = level_of(image, level);
    for (uint32_t i = 0; i < size.bytes / info.block_bytes * info.channels; i++) {
        uint32_t channel = i % info.channels;
        uint32_t texel = i / info.channels;
        uint32_t at[3] = {texel % size.width, texel / size.width % size.height,
                          texel / size.width / size.height};
        double mean = area_mean(image, level, at, channel);
        double got =
            stored_number(desc.format, texel_at(image, level, at[0], at[1], at[2]), channel);
        if (!is_rounded(&info, channel, mean, got))
            ck_abort_msg("%s %s %ux%ux%u, level %u, value %u: %.17g for a mean of %.17g",
                         texsurf_shape_get_name(desc.shape), texsurf_format_get_name(desc.format),
                         desc.width, desc.height, desc.depth, level, i, got, mean);
    }
}

static void check_chain(rng *rng, const texsurf_array_desc *desc)
{
    texsurf_image *image = random_image(rng, desc);
    ASSERT_OK(texsurf_image_generate_mips(image, NULL, &err));
    for (uint32_t level = 1; level < desc_of(image).levels; level++)
        check_level(image, level);
    texsurf_image_release(image);
}

START_TEST(every_texel_is_the_rounded_mean)
{
    texsurf_format format = (texsurf_format)_i;
    rng rng = {format};
    for (texsurf_shape shape = 1; shape <= LAST_SHAPE; shape++) {
        for (int round = 0; round < 3; round++) {
            texsurf_array_desc desc = random_desc(&rng, shape, format, 11);
            check_chain(&rng, &desc);
        }
    }
    check_chain(&rng, TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = format, .width = 76,
                                         .height = 4, .levels = TEXSURF_LEVELS_ALL));
}
END_TEST

/* Over every texel that the area touches. fmin and fmax let a number win over a NaN. */
static double area_bound(const texsurf_image *image, uint32_t level, const uint32_t at[3],
                         uint32_t channel, double (*bound)(double, double))
{
    texsurf_level_info above = level_of(image, level - 1);
    texsurf_level_info below = level_of(image, level);
    double kept = NAN;
    for (uint32_t i = 0; i < above.width * above.height * above.depth; i++) {
        uint32_t x = i % above.width;
        uint32_t y = i / above.width % above.height;
        uint32_t z = i / above.width / above.height;
        if (overlap(at[0], below.width, x, above.width) &&
            overlap(at[1], below.height, y, above.height) &&
            overlap(at[2], below.depth, z, above.depth))
            kept = bound(kept, stored_number(desc_of(image).format,
                                             texel_at(image, level - 1, x, y, z), channel));
    }
    return kept;
}

START_TEST(minima_and_maxima_bound_their_footprints)
{
    texsurf_format format = (texsurf_format)_i / 2;
    bool least = _i % 2;
    rng rng = {(uint64_t)_i};
    texsurf_image *image =
        random_image(&rng, TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D, .format = format,
                                              .width = 12, .height = 7, .depth = 4, .levels = 4));
    texsurf_reduction way = least ? TEXSURF_REDUCTION_MINIMUM : TEXSURF_REDUCTION_MAXIMUM;
    ASSERT_OK(texsurf_image_generate_mips(image, TEXSURF_MIPS(.reduction = way), &err));
    for (int round = 0; round < 100; round++) {
        uint32_t level = random_between(&rng, 1, 3);
        texsurf_level_info size = level_of(image, level);
        const uint32_t at[] = {random_between(&rng, 0, size.width - 1),
                               random_between(&rng, 0, size.height - 1),
                               random_between(&rng, 0, size.depth - 1)};
        uint32_t channel = random_between(&rng, 0, info_of(format).channels - 1);
        ck_assert_double_eq(
            stored_number(format, texel_at(image, level, at[0], at[1], at[2]), channel),
            area_bound(image, level, at, channel, least ? fmin : fmax));
    }
    ASSERT_RULE(texsurf_image_generate_mips(image, TEXSURF_MIPS(.reduction = 4), &err),
                UNKNOWN_VALUE);
    texsurf_image_release(image);
}
END_TEST

START_TEST(a_number_wins_over_a_nan)
{
    float texels[] = {NAN, -2, -NAN, NAN, 0, 0, 0};
    texsurf_image *image;
    ASSERT_OK(texsurf_image_wrap(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D, .width = 4,
                                                    .format = TEXSURF_FORMAT_R32F, .levels = 3),
                                 texels, sizeof texels, NULL, &image, &err));
    ASSERT_OK(texsurf_image_generate_mips(image, TEXSURF_MIPS(.reduction = (uint32_t)_i), &err));
    ck_assert(texels[4] == -2 && isnan(texels[5]) && texels[6] == -2);
    texsurf_image_release(image);
}
END_TEST

START_TEST(a_range_leaves_the_rest_alone)
{
    rng rng = {1};
    texsurf_image *image = random_image(
        &rng, TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_CUBE_LAYERED, .format = TEXSURF_FORMAT_RG16,
                                 .width = 19, .layers = 3, .levels = 5));
    texsurf_image *all = copy_of(image);
    texsurf_image *expected = copy_of(image);
    ASSERT_OK(texsurf_image_generate_mips(all, TEXSURF_MIPS(.from_level = 1), &err));
    for (uint32_t level = 2; level <= 3; level++) {
        const texsurf_region *cube = TEXSURF_REGION(.level = level, .layer = 1, .layers = 1);
        ASSERT_OK(texsurf_image_copy(expected, cube, all, cube, &err));
    }
    ASSERT_OK(texsurf_image_generate_mips(
        image, TEXSURF_MIPS(.from_level = 1, .levels = 2, .layer = 1, .layers = 1), &err));
    ck_assert(same_texels(image, expected));
    ASSERT_RULE(texsurf_image_generate_mips(image, TEXSURF_MIPS(.levels = 5), &err), LEVEL_RANGE);
    texsurf_image_release(image);
    texsurf_image_release(all);
    texsurf_image_release(expected);
}
END_TEST

static uint32_t mean_of_two(texsurf_format format, uint32_t a, uint32_t b)
{
    uint32_t words[3] = {a, b};
    texsurf_image *image;
    ASSERT_OK(texsurf_image_wrap(
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D, .format = format, .width = 2, .levels = 2),
        words, sizeof words, NULL, &image, &err));
    ASSERT_OK(texsurf_image_generate_mips(image, NULL, &err));
    texsurf_image_release(image);
    return words[2];
}

START_TEST(extremes_survive)
{
    ck_assert_uint_eq(mean_of_two(TEXSURF_FORMAT_R32F, 0x7F7FFFFF, 0x7F7FFFFF), 0x7F7FFFFF);
    ck_assert_uint_eq(mean_of_two(TEXSURF_FORMAT_R32F, 0x80000000, 0x80000000), 0x80000000);
    ck_assert_uint_eq(mean_of_two(TEXSURF_FORMAT_R32F, 0x7F800000, 0xFF800000), 0x7FFFFFFF);
    ck_assert_uint_eq(mean_of_two(TEXSURF_FORMAT_R32F, 2, 4), 3);
    ck_assert_uint_eq(mean_of_two(TEXSURF_FORMAT_R32_UINT, UINT32_MAX, UINT32_MAX - 1),
                      UINT32_MAX - 1);
    ck_assert_uint_eq(mean_of_two(TEXSURF_FORMAT_R32_SINT, 0x80000000, 0x7FFFFFFF), 0);
    ck_assert_uint_eq(mean_of_two(TEXSURF_FORMAT_RGBA8_SRGB, 0, UINT32_MAX), 0x80BCBCBC);
}
END_TEST

START_TEST(ties_go_to_even)
{
    ck_assert_uint_eq(mean_of_two(TEXSURF_FORMAT_RGBA8, 0xFE020100, 0xFF030201), 0xFE020200);
    ck_assert_uint_eq(mean_of_two(TEXSURF_FORMAT_RGBA8_SRGB, 0x02080100, 0x03090201), 0x02080200);
    ck_assert_uint_eq(mean_of_two(TEXSURF_FORMAT_RG16_SINT, 0xFFFEFFFF, 0xFFFDFFFE), 0xFFFEFFFE);
    ck_assert_uint_eq(mean_of_two(TEXSURF_FORMAT_R32_SINT, (uint32_t)-2, (uint32_t)-3),
                      (uint32_t)-2);
}
END_TEST

/* Rounding halves up would add an eighth of a code at each level. */
START_TEST(noise_keeps_its_mean)
{
    rng rng = {1};
    texsurf_image *image = random_image(
        &rng, TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_R8,
                                 .width = 512, .height = 512, .levels = 4));
    ASSERT_OK(texsurf_image_generate_mips(image, NULL, &err));
    double means[4] = {0};
    for (uint32_t level = 0; level < COUNT_OF(means); level++) {
        const unsigned char *codes = texsurf_image_get_data(image, level);
        uint64_t count = level_of(image, level).bytes;
        for (uint64_t i = 0; i < count; i++)
            means[level] += codes[i] / (double)count;
        ck_assert_double_eq_tol(means[level], means[0], 0.02);
    }
    texsurf_image_release(image);
}
END_TEST

/* The rows take several runs, and there are enough of them to share. */
START_TEST(threads_give_the_same_bits)
{
    static const texsurf_format formats[] = {TEXSURF_FORMAT_RGBA16, TEXSURF_FORMAT_RG32F};
    rng rng = {(uint64_t)_i};
    check_chain(&rng, TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D, .format = formats[_i],
                                         .width = 523, .levels = 3));
    texsurf_image *image = random_image(
        &rng, TEXSURF_ARRAY_DESC(.shape = _i ? TEXSURF_SHAPE_3D : TEXSURF_SHAPE_2D_LAYERED,
                                 .format = formats[_i], .width = 523, .height = 90,
                                 .depth = _i ? 11 : 0, .layers = _i ? 0 : 5, .levels = 3));
    texsurf_image *shared = copy_of(image);
    ASSERT_OK(texsurf_image_generate_mips(image, NULL, &err));
    ASSERT_OK(texsurf_image_generate_mips(shared, TEXSURF_MIPS(.threads = 4), &err));
    ck_assert(same_texels(image, shared));
    texsurf_image_release(image);
    texsurf_image_release(shared);
}
END_TEST

START_TEST(the_rounding_mode_does_not_matter)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    rng rng = {2};
    const texsurf_array_desc *desc =
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D, .format = TEXSURF_FORMAT_RG32F, .width = 13,
                           .height = 9, .depth = 7, .levels = TEXSURF_LEVELS_ALL);
    texsurf_image *image = random_image(&rng, desc);
    ASSERT_OK(texsurf_image_generate_mips(image, NULL, &err));
    texsurf_image *again = copy_of(image);

    fesetround(modes[_i]);
    ASSERT_OK(texsurf_image_generate_mips(again, NULL, &err));
    ck_assert_int_eq(fegetround(), modes[_i]);
    fesetround(FE_TONEAREST);
    ck_assert(same_texels(image, again));
    texsurf_image_release(image);
    texsurf_image_release(again);
}
END_TEST

SUITE("mips")
{
    tcase_add_loop_test(tests, every_texel_is_the_rounded_mean, 1, LAST_PLAIN_FORMAT + 1);
    tcase_add_loop_test(tests, minima_and_maxima_bound_their_footprints, 2,
                        2 * (LAST_PLAIN_FORMAT + 1));
    tcase_add_loop_test(tests, a_number_wins_over_a_nan, TEXSURF_REDUCTION_MINIMUM,
                        TEXSURF_REDUCTION_MAXIMUM + 1);
    tcase_add_test(tests, a_range_leaves_the_rest_alone);
    tcase_add_test(tests, extremes_survive);
    tcase_add_test(tests, ties_go_to_even);
    tcase_add_loop_test(tests, threads_give_the_same_bits, 0, 2);
    tcase_add_test(tests, noise_keeps_its_mean);
    tcase_add_loop_test(tests, the_rounding_mode_does_not_matter, 0, 3);
}
