/* Images drawn as pictures. */
#include "host/blocks/corpus.h"
#include "support/notes.h"

#include <math.h>

static texsurf_report *report;
static texsurf_image *image;
static texsurf_image *sheet;

static void set_up(void)
{
    ASSERT_OK(texsurf_report_create(&report, &err));
}

static void forget_images(void)
{
    texsurf_image_release(image);
    texsurf_image_release(sheet);
    image = sheet = NULL;
}

static void tear_down(void)
{
    forget_images();
    texsurf_report_release(report);
}

static void start_random(const texsurf_array_desc *desc)
{
    forget_images();
    image = random_image(&(rng){desc->width}, desc);
}

static void start_row(texsurf_format format, const void *texels, size_t size)
{
    start_random(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = format, .height = 1,
                                    .width = (uint32_t)(size / info_of(format).block_bytes)));
    memcpy(texsurf_image_get_data(image, 0), texels, size);
}

static void draw(const texsurf_sheet *options)
{
    texsurf_image_release(sheet);
    texsurf_report_clear(report);
    ASSERT_OK(texsurf_image_create_sheet(image, options, report, &sheet, &err));
}

#define ASSERT_PIXELS(bytes)                                                                       \
    do {                                                                                           \
        ck_assert_uint_eq(texsurf_image_get_size(sheet), sizeof(bytes) - 1);                       \
        ck_assert_mem_eq(texsurf_image_get_data(sheet, 0), bytes, sizeof(bytes) - 1);              \
    } while (0)

/* Whether a part of a row of an r8 image shows at a place on its sheet. */
static bool shows(const unsigned char *greys, uint32_t count, uint32_t x, uint32_t y)
{
    const unsigned char *pixel = texel_at(sheet, 0, x, y, 0);
    for (uint32_t i = 0; i < count; i++, pixel += 4) {
        if (memcmp(pixel, (unsigned char[]){greys[i], greys[i], greys[i], 255}, 4) != 0)
            return false;
    }
    return true;
}

static bool shows_slice(uint32_t level, uint32_t slice, uint32_t x, uint32_t y)
{
    texsurf_level_info info = level_of(image, level);
    for (uint32_t row = 0; row < info.height; row++) {
        if (!shows(texel_at(image, level, 0, row, slice), info.width, x, y + row))
            return false;
    }
    return true;
}

static void assert_size(uint32_t width, uint32_t height)
{
    ck_assert_uint_eq(desc_of(sheet).width, width);
    ck_assert_uint_eq(desc_of(sheet).height, height);
}

START_TEST(a_picture_already_is_unchanged)
{
    static const texsurf_format formats[][2] = {
        {TEXSURF_FORMAT_R8, TEXSURF_FORMAT_R8},
        {TEXSURF_FORMAT_RG16, TEXSURF_FORMAT_RG16},
        {TEXSURF_FORMAT_RGBA8_SRGB, TEXSURF_FORMAT_RGBA8_SRGB},
        {TEXSURF_FORMAT_RGBA16_UINT, TEXSURF_FORMAT_RGBA16},
    };
    start_random(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = formats[_i][0], .width = 9,
                                    .height = 5));
    draw(NULL);
    assert_size(9, 5);
    ck_assert_uint_eq(desc_of(sheet).format, formats[_i][1]);
    ck_assert(same_texels(image, sheet));
    ck_assert_uint_eq(texsurf_report_get_count(report), 0);
}
END_TEST

START_TEST(smaller_levels_stand_beside_a_square)
{
    start_random(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_R8,
                                    .width = 300, .height = 300, .levels = 3));
    draw(NULL);
    assert_size(300 + 8 + 150, 300);
    ck_assert(shows_slice(0, 0, 0, 0));
    ck_assert(shows_slice(1, 0, 308, 0));
    ck_assert(shows_slice(2, 0, 308, 158));
}
END_TEST

START_TEST(a_cube_is_a_row_with_its_levels_below)
{
    start_random(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_CUBE, .format = TEXSURF_FORMAT_R8,
                                    .width = 32, .levels = 3));
    draw(NULL);
    assert_size(6 * 34 - 2, 32 + 8 + 16);
    for (uint32_t face = 0; face < 6; face++) {
        ck_assert(shows_slice(0, face, face * 34, 0));
        ck_assert(shows_slice(1, face, face * 18, 40));
        ck_assert(shows_slice(2, face, 6 * 18 - 2 + 8 + face * 10, 40));
    }
    ck_assert(has_note(report, "6 faces"));
}
END_TEST

START_TEST(thousands_of_layers_form_a_square_or_the_columns_given)
{
    start_random(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D_LAYERED, .format = TEXSURF_FORMAT_R8,
                                    .width = 4, .height = 4, .layers = 2025));
    draw(NULL);
    assert_size(45 * 6 - 2, 45 * 6 - 2);
    ck_assert(shows_slice(0, 3 * 45 + 7, 7 * 6, 3 * 6));
    ck_assert(has_note(report, "2025 layers in reading order, 45 to a row"));
    draw(TEXSURF_SHEET(.columns = 1000));
    assert_size(1000 * 6 - 2, 3 * 6 - 2);
    draw(TEXSURF_SHEET(.columns = UINT32_MAX));
    assert_size(2025 * 6 - 2, 4);
}
END_TEST

START_TEST(long_rows_are_bands_in_pieces)
{
    start_random(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D_LAYERED, .format = TEXSURF_FORMAT_R8,
                                    .width = 2050, .layers = 2));
    draw(NULL);
    assert_size(2048, 4 * 18 - 2);
    for (uint32_t row = 0; row < 16; row++) {
        ck_assert(shows(texel_at(image, 0, 0, 0, 1), 2048, 0, 18 + row));
        ck_assert(shows(texel_at(image, 0, 2048, 0, 0), 2, 0, 36 + row));
    }

    start_random(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D_LAYERED, .format = TEXSURF_FORMAT_R8,
                                    .width = 10, .layers = 2048));
    draw(NULL);
    assert_size(10, 2048);
}
END_TEST

/* Tiles that overlapped, or that were left out, would change the count. */
START_TEST(every_texel_shows_once)
{
    texsurf_format format = (texsurf_format)_i;
    rng rng = {format};
    for (texsurf_shape shape = 1; shape <= LAST_SHAPE; shape++) {
        texsurf_array_desc desc = random_desc(&rng, shape, format, 20);
        desc.width += shape == TEXSURF_SHAPE_2D; /* At least two levels. */
        start_random(&desc);
        ASSERT_OK(texsurf_image_set_metadata(image, "KTXswizzle", "rgb1", 5, &err));
        draw(TEXSURF_SHEET(.columns = random_between(&rng, 0, 3)));
        ck_assert_uint_eq(desc_of(sheet).format,
                          info_of(format).srgb ? TEXSURF_FORMAT_RGBA8_SRGB : TEXSURF_FORMAT_RGBA8);

        size_t texels = 0;
        for (uint32_t level = 0; level < desc_of(image).levels; level++) {
            texsurf_level_info info = level_of(image, level);
            texels += (size_t)info.width * info.height * info.depth * info.layers * info.faces;
        }
        size_t opaque = 0;
        const unsigned char *bytes = texsurf_image_get_data(sheet, 0);
        for (size_t alpha = 3; alpha < texsurf_image_get_size(sheet); alpha += 4)
            opaque += bytes[alpha] == 255;
        bool bands = shape == TEXSURF_SHAPE_1D || shape == TEXSURF_SHAPE_1D_LAYERED;
        ck_assert_uint_eq(opaque, bands ? 16 * texels : texels);
    }
}
END_TEST

START_TEST(floats_span_their_finite_values)
{
    start_row(TEXSURF_FORMAT_R32F, (float[]){-2, 0, 6, NAN, INFINITY, -INFINITY}, 24);
    draw(NULL);
    ASSERT_PIXELS("\0\x40\xFF\0\xFF\0");
    ck_assert(has_note(report, "black is -2 and white is 6"));
    ck_assert(has_note(report, "or infinite: 3"));
    draw(TEXSURF_SHEET(.black = 2, .white = -2));
    ASSERT_PIXELS("\xFF\x80\0\0\0\xFF");
}
END_TEST

START_TEST(a_constant_is_shown_against_zero)
{
    static const float constants[] = {3, 0, -3, NAN};
    static const char *const notes[] = {"is 0 and white is 3", "is 0 and white is 1",
                                        "is -3 and white is 0", "is 0 and white is 1"};
    start_row(TEXSURF_FORMAT_R32F, &constants[_i], sizeof(float));
    draw(NULL);
    ck_assert_uint_eq(*texel_at(sheet, 0, 0, 0, 0), _i == 0 ? 255 : 0);
    ck_assert(has_note(report, notes[_i]));
}
END_TEST

START_TEST(ranges_count_stored_numbers)
{
    start_row(TEXSURF_FORMAT_R16, (uint16_t[]){0, 1365, 4095, 65535}, 8);
    draw(TEXSURF_SHEET(.white = 4095));
    ASSERT_PIXELS("\0\x55\xFF\xFF");

    start_row(TEXSURF_FORMAT_R32_UINT, (uint32_t[]){UINT32_MAX - 3, UINT32_MAX - 2, UINT32_MAX},
              12);
    draw(NULL);
    ASSERT_PIXELS("\0\x55\xFF");
    ck_assert(has_note(report, "white is 4294967295"));

    start_row(TEXSURF_FORMAT_RG8_SNORM, (int8_t[]){-128, -127, 0, 127}, 4);
    draw(NULL);
    ASSERT_PIXELS("\0\0\0\xFF\x80\xFF\0\xFF");
}
END_TEST

START_TEST(blocks_show_their_codes)
{
    start_random(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .width = 33, .height = 18,
                                    .format = _i ? TEXSURF_FORMAT_BC4 : TEXSURF_FORMAT_BC3_SRGB));
    draw(NULL);
    texsurf_image *codes = converted(image, _i ? TEXSURF_FORMAT_R8 : TEXSURF_FORMAT_RGBA8_SRGB,
                                     TEXSURF_DECODING_STANDARD);
    ck_assert(same_texels(codes, sheet));
    texsurf_image_release(codes);
}
END_TEST

START_TEST(alpha_is_kept_unless_it_is_other_data)
{
    static const float alphas[] = {0.2F, 0, 7, -0.5F};
    start_row(TEXSURF_FORMAT_RGBA32F, (float[]){10, 20, 40, alphas[_i]}, 16);
    draw(NULL);
    ck_assert_mem_eq(texsurf_image_get_data(sheet, 0), _i ? "\0\x55\xFF\xFF" : "\0\x55\xFF\x33", 4);
    ck_assert(has_note(report, "alpha is left out") == (_i > 0));
}
END_TEST

START_TEST(a_swizzle_is_followed_if_it_makes_sense)
{
    static const char *const swizzles[] = {"rrrg", "gb1a", "rrr", "xyzw"};
    static const char *const pixels[] = {"\1\1\1\2", "\2\0\xFF\xFF", "\1\2\0\xFF", "\1\2\0\xFF"};
    start_row(TEXSURF_FORMAT_RG8, "\1\2", 2);
    ASSERT_OK(
        texsurf_image_set_metadata(image, "KTXswizzle", swizzles[_i], strlen(swizzles[_i]), &err));
    draw(TEXSURF_SHEET(.white = 255));
    ck_assert_mem_eq(texsurf_image_get_data(sheet, 0), pixels[_i], 4);
}
END_TEST

START_TEST(bad_sheets_are_refused)
{
    start_row(TEXSURF_FORMAT_R8, "", 1);
    const texsurf_sheet *ranges[] = {TEXSURF_SHEET(.black = 1, .white = 1),
                                     TEXSURF_SHEET(.white = NAN),
                                     TEXSURF_SHEET(.black = -INFINITY)};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        ASSERT_RULE(texsurf_image_create_sheet(image, ranges[i], NULL, &sheet, &err), SHEET_RANGE);
    ASSERT_RULE(texsurf_image_create_sheet(NULL, NULL, NULL, &sheet, &err), NULL_ARG);

    /* The size is refused before any texel is read. */
    forget_images();
    unsigned char texel;
    ASSERT_OK(texsurf_image_wrap(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D_LAYERED,
                                                    .format = TEXSURF_FORMAT_R8, .width = 1,
                                                    .height = 1, .layers = 1U << 30),
                                 &texel, 1U << 30, NULL, &image, &err));
    ASSERT_RULE(texsurf_image_create_sheet(image, TEXSURF_SHEET(.columns = 1), NULL, &sheet, &err),
                SHEET_SIZE);
}
END_TEST

SUITE("sheets")
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_picture_already_is_unchanged, 0, 4);
    tcase_add_test(tests, smaller_levels_stand_beside_a_square);
    tcase_add_test(tests, a_cube_is_a_row_with_its_levels_below);
    tcase_add_test(tests, thousands_of_layers_form_a_square_or_the_columns_given);
    tcase_add_test(tests, long_rows_are_bands_in_pieces);
    tcase_add_loop_test(tests, every_texel_shows_once, 1, LAST_FORMAT + 1);
    tcase_add_test(tests, floats_span_their_finite_values);
    tcase_add_loop_test(tests, a_constant_is_shown_against_zero, 0, 4);
    tcase_add_test(tests, ranges_count_stored_numbers);
    tcase_add_loop_test(tests, blocks_show_their_codes, 0, 2);
    tcase_add_loop_test(tests, alpha_is_kept_unless_it_is_other_data, 0, 4);
    tcase_add_loop_test(tests, a_swizzle_is_followed_if_it_makes_sense, 0, 4);
    tcase_add_test(tests, bad_sheets_are_refused);
}
