/* Conversions between formats, against their definition. */
#include "host/blocks/block.h"
#include "host/blocks/corpus.h"
#include "support/notes.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

static bool is_integer(texsurf_format format)
{
    texsurf_number number = info_of(format).number;
    return number == TEXSURF_NUMBER_UINT || number == TEXSURF_NUMBER_SINT;
}

static bool is_signed(texsurf_format format)
{
    texsurf_number number = info_of(format).number;
    return number == TEXSURF_NUMBER_SNORM || number == TEXSURF_NUMBER_SINT;
}

static double top_code(texsurf_format format, uint32_t channel)
{
    uint32_t bits = info_of(format).channel_bits;
    return ldexp(1, (bits ? (int)bits : channel < 3 ? 10 : 2) - is_signed(format)) - 1;
}

static double nearest_float(double value, bool half)
{
    if (!isfinite(value))
        return value;
    double largest = half ? 65504 : FLT_MAX;
    int exponent;
    frexp(value, &exponent);
    double step =
        half ? fmax(ldexp(1, exponent - 11), 0x1p-24) : fmax(ldexp(1, exponent - 24), 0x1p-149);
    return fmax(-largest, fmin(rint(value / step) * step, largest));
}

/* The number that a channel should store for a value, or for another format's stored number. */
static double wanted_number(texsurf_format format, uint32_t channel, double given, bool by_value)
{
    texsurf_format_info info = info_of(format);
    double top = top_code(format, channel);
    if (info.number == TEXSURF_NUMBER_FLOAT)
        return nearest_float(given, info.channel_bits == 16);
    if (isnan(given))
        return 0;
    if (!by_value)
        return round(fmax(is_signed(format) ? -top - 1 : 0, fmin(given, top)));
    double value = fmax(is_signed(format) ? -1 : 0, fmin(given, 1));
    return round(top * (info.srgb && channel < 3 ? linear_to_srgb(value) : value));
}

/* `texel` is one of the source's, after decoding. */
static bool channel_is_right(texsurf_format to, const unsigned char *result, texsurf_format from,
                             const unsigned char *texel, uint32_t channel)
{
    double got = stored_number(to, result, channel);
    bool to_float = info_of(to).number == TEXSURF_NUMBER_FLOAT;
    if (channel >= info_of(from).channels)
        return got == (channel < 3 ? 0 : to_float ? 1 : top_code(to, channel));

    texsurf_format plain = txs_block_plain_format(from);
    bool by_value = !is_integer(to) && !is_integer(from);
    double given = (by_value ? texel_value : stored_number)(plain, texel, channel);
    if (!by_value && from >= TEXSURF_FORMAT_BC4 && from <= TEXSURF_FORMAT_BC5_SNORM)
        given = texel_value(plain, texel, channel) * (is_signed(from) ? 127 : 255);

    /* The library counts sRGB's light in steps of about 2^-24. */
    double slack = by_value && (info_of(from).srgb || info_of(to).srgb) ? 1e-7 : 0;
    bool keeps_code = is_signed(to) && info_of(plain).number == info_of(to).number &&
                      info_of(plain).channel_bits == info_of(to).channel_bits && plain == from;
    if (keeps_code)
        return got == stored_number(plain, texel, channel);
    if (isnan(given) && to_float)
        return isnan(got);
    return got >= wanted_number(to, channel, given - slack, by_value) &&
           got <= wanted_number(to, channel, given + slack, by_value);
}

static void assert_converts(const texsurf_image *image, texsurf_format to)
{
    texsurf_format from = desc_of(image).format;
    texsurf_image *plain =
        converted(image, txs_block_plain_format(from), TEXSURF_DECODING_STANDARD);
    texsurf_image *result = converted(image, to, TEXSURF_DECODING_STANDARD);
    size_t from_bytes = info_of(desc_of(plain).format).block_bytes;
    size_t to_bytes = info_of(to).block_bytes;
    size_t count = texsurf_image_get_size(plain) / from_bytes;
    ck_assert_uint_eq(texsurf_image_get_size(result), count * to_bytes);

    const unsigned char *texels = texsurf_image_get_data(plain, 0);
    const unsigned char *results = texsurf_image_get_data(result, 0);
    for (size_t i = 0; i < count; i++) {
        for (uint32_t channel = 0; channel < info_of(to).channels; channel++) {
            if (!channel_is_right(to, results + i * to_bytes, from, texels + i * from_bytes,
                                  channel))
                ck_abort_msg("%s to %s: channel %u of texel %zu", texsurf_format_get_name(from),
                             texsurf_format_get_name(to), channel, i);
        }
    }
    texsurf_image_release(result);
    texsurf_image_release(plain);
}

START_TEST(every_pair_of_formats)
{
    rng rng = {(uint64_t)_i};
    for (texsurf_format to = 1; to <= LAST_PLAIN_FORMAT; to++) {
        texsurf_shape shape = random_between(&rng, 1, LAST_SHAPE);
        texsurf_array_desc desc = random_desc(&rng, shape, (texsurf_format)_i, 6);
        if (shape == TEXSURF_SHAPE_1D)
            desc.width += 256;
        texsurf_image *image = random_image(&rng, &desc);
        /* Floats of any size, with infinities and NaN, in half of the texels. */
        random_fill(&rng, texsurf_image_get_data(image, 0), texsurf_image_get_size(image) / 2);
        assert_converts(image, to);
        texsurf_image_release(image);
    }
}
END_TEST

static texsurf_image *wrap_row(texsurf_format format, void *texels, size_t size)
{
    texsurf_image *image;
    uint32_t width = (uint32_t)(size / info_of(format).block_bytes);
    ASSERT_OK(texsurf_image_wrap(
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D, .format = format, .width = width), texels,
        size, NULL, &image, &err));
    return image;
}

/* Rounding through a float on the way to a half gets a few of these wrong. */
START_TEST(every_16_bit_code)
{
    static const texsurf_format pairs[][2] = {
        {TEXSURF_FORMAT_R16, TEXSURF_FORMAT_R16F},
        {TEXSURF_FORMAT_R16_SNORM, TEXSURF_FORMAT_R16F},
        {TEXSURF_FORMAT_R16F, TEXSURF_FORMAT_R16_SNORM},
        {TEXSURF_FORMAT_R16F, TEXSURF_FORMAT_R16_SINT},
    };
    static uint16_t codes[65536];
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        codes[i] = (uint16_t)i;
    texsurf_image *image = wrap_row(pairs[_i][0], codes, sizeof codes);
    assert_converts(image, pairs[_i][1]);
    texsurf_image_release(image);
}
END_TEST

START_TEST(bytes_survive_a_wider_format)
{
    static const texsurf_format trips[][2] = {
        {TEXSURF_FORMAT_RGBA8, TEXSURF_FORMAT_RGBA16F},
        {TEXSURF_FORMAT_RGBA8, TEXSURF_FORMAT_RGBA32_SINT},
        {TEXSURF_FORMAT_RGBA8_SRGB, TEXSURF_FORMAT_RGBA16},
        {TEXSURF_FORMAT_RGBA8_SRGB, TEXSURF_FORMAT_RGBA16F},
        {TEXSURF_FORMAT_RGBA8_SRGB, TEXSURF_FORMAT_RGBA8_UINT},
    };
    uint32_t greys[256];
    for (uint32_t i = 0; i < COUNT_OF(greys); i++)
        greys[i] = i * 0x01010101;
    texsurf_image *image = wrap_row(trips[_i][0], greys, sizeof greys);
    texsurf_image *wide = converted(image, trips[_i][1], TEXSURF_DECODING_STANDARD);
    texsurf_image *back = converted(wide, trips[_i][0], TEXSURF_DECODING_STANDARD);
    ck_assert(same_texels(image, back));
    texsurf_image_release(back);
    texsurf_image_release(wide);
    texsurf_image_release(image);
}
END_TEST

START_TEST(losses_are_noted_and_metadata_is_kept)
{
    float values[] = {-1, 0, 0.5F, 1, 2, INFINITY, NAN};
    texsurf_image *image = wrap_row(TEXSURF_FORMAT_R32F, values, sizeof values);
    ASSERT_OK(texsurf_image_set_metadata(image, "KTXorientation", "l", 2, &err));
    texsurf_report *report;
    texsurf_image *out;
    ASSERT_OK(texsurf_report_create(&report, &err));
    ASSERT_OK(texsurf_image_convert(image, TEXSURF_CONVERSION(.format = TEXSURF_FORMAT_R8), report,
                                    &out, &err));
    ck_assert_mem_eq(texsurf_image_get_data(out, 0), "\0\0\x80\xFF\xFF\xFF\0", 7);
    ck_assert(has_note(report, "clamped to fit r8, which holds 0 to 1: 3"));
    ck_assert(has_note(report, "NaNs that became 0, since r8 has none: 1"));
    ck_assert_str_eq(texsurf_image_get_metadata(out, "KTXorientation", NULL), "l");
    texsurf_image_release(out);

    texsurf_report_clear(report);
    ASSERT_OK(texsurf_image_convert(image, TEXSURF_CONVERSION(.format = TEXSURF_FORMAT_R16F),
                                    report, &out, &err));
    ck_assert_uint_eq(texsurf_report_get_count(report), 0);
    texsurf_image_release(out);
    texsurf_report_release(report);
    texsurf_image_release(image);
}
END_TEST

START_TEST(the_rounding_mode_has_no_say)
{
    static const texsurf_format formats[] = {TEXSURF_FORMAT_RGBA16, TEXSURF_FORMAT_BC5_SNORM};
    static const texsurf_format targets[] = {TEXSURF_FORMAT_RGBA32F, TEXSURF_FORMAT_RGBA8_SINT};
    texsurf_image *image =
        random_image(&(rng){3}, TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = formats[_i],
                                                   .width = 64, .height = 64));
    texsurf_image *usual = converted(image, targets[_i], TEXSURF_DECODING_STANDARD);
    fesetround(FE_UPWARD);
    texsurf_image *upward = converted(image, targets[_i], TEXSURF_DECODING_STANDARD);
    ck_assert_int_eq(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    ck_assert(same_texels(usual, upward));
    texsurf_image_release(upward);
    texsurf_image_release(usual);
    texsurf_image_release(image);
}
END_TEST

START_TEST(blocks_are_copied_but_never_encoded)
{
    texsurf_image *blocks = random_image(&(rng){4}, TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D,
                                                                       .format = TEXSURF_FORMAT_BC1,
                                                                       .width = 5, .height = 5));
    texsurf_image *out = converted(blocks, TEXSURF_FORMAT_BC1, TEXSURF_DECODING_STANDARD);
    ck_assert(same_texels(blocks, out));
    texsurf_image_release(out);

    const texsurf_conversion *to_bc7 = TEXSURF_CONVERSION(.format = TEXSURF_FORMAT_BC7_SRGB);
    ASSERT_RULE(texsurf_image_convert(blocks, to_bc7, NULL, &out, &err), CONVERT_BLOCKS);
    ASSERT_SAYS("convert to rgba8-srgb");
    ck_assert_ptr_null(out);
    texsurf_image_release(blocks);
}
END_TEST

START_TEST(bad_conversions_are_refused)
{
    unsigned char texel = 0;
    texsurf_image *image = wrap_row(TEXSURF_FORMAT_R8, &texel, 1);
    texsurf_conversion conversion =
        *TEXSURF_CONVERSION(.format = TEXSURF_FORMAT_R16, .decoding = 2);
    texsurf_image *out;
    ASSERT_RULE(texsurf_image_convert(image, &conversion, NULL, &out, &err), UNKNOWN_VALUE);
    conversion.format = LAST_FORMAT + 1;
    ASSERT_RULE(texsurf_image_convert(image, &conversion, NULL, &out, &err), FORMAT);
    ASSERT_RULE(texsurf_image_convert(image, NULL, NULL, &out, &err), NULL_ARG);
    ASSERT_RULE(texsurf_image_convert(NULL, &conversion, NULL, &out, &err), NULL_ARG);
    ASSERT_RULE(texsurf_image_convert(image, &conversion, NULL, NULL, &err), NULL_ARG);
    texsurf_image_release(image);
}
END_TEST

static texsurf_image *convert_or_draw(const texsurf_image *image, bool draws, uint32_t threads,
                                      texsurf_report *report)
{
    texsurf_image *out;
    if (draws)
        ASSERT_OK(texsurf_image_create_sheet(image, TEXSURF_SHEET(.threads = threads), report, &out,
                                             &err));
    else
        ASSERT_OK(texsurf_image_convert(
            image, TEXSURF_CONVERSION(.format = TEXSURF_FORMAT_RGBA8, .threads = threads), report,
            &out, &err));
    return out;
}

START_TEST(threads_change_no_bit_and_no_note)
{
    texsurf_format format = _i / 2 ? TEXSURF_FORMAT_BC6H : TEXSURF_FORMAT_RG32F;
    texsurf_image *image =
        random_image(&(rng){5}, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D_LAYERED, format, 270, 601,
                                                   .layers = 3, .levels = 2));
    texsurf_report *reports[2];
    texsurf_image *results[2];
    for (uint32_t i = 0; i < 2; i++) {
        ASSERT_OK(texsurf_report_create(&reports[i], &err));
        results[i] = convert_or_draw(image, _i % 2, 3 * i, reports[i]);
    }
    ck_assert(same_texels(results[0], results[1]));
    size_t count = texsurf_report_get_count(reports[0]);
    ck_assert(count > 0 && texsurf_report_get_count(reports[1]) == count);
    for (size_t i = 0; i < count; i++)
        ck_assert_str_eq(texsurf_report_get_entry(reports[0], i)->message,
                         texsurf_report_get_entry(reports[1], i)->message);
    for (uint32_t i = 0; i < 2; i++) {
        texsurf_report_release(reports[i]);
        texsurf_image_release(results[i]);
    }
    texsurf_image_release(image);
}
END_TEST

SUITE("values")
{
    tcase_add_loop_test(tests, every_pair_of_formats, 1, LAST_FORMAT + 1);
    tcase_add_loop_test(tests, every_16_bit_code, 0, 4);
    tcase_add_loop_test(tests, bytes_survive_a_wider_format, 0, 5);
    tcase_add_test(tests, losses_are_noted_and_metadata_is_kept);
    tcase_add_loop_test(tests, the_rounding_mode_has_no_say, 0, 2);
    tcase_add_test(tests, blocks_are_copied_but_never_encoded);
    tcase_add_loop_test(tests, threads_change_no_bit_and_no_note, 0, 4);
    tcase_add_test(tests, bad_conversions_are_refused);
}
