/* Seeded images of every shape and format, through every type of file and back. */
#include "file/common.h"

#include <texsurf/convert.h>

enum {
    DRAWS = 4 /* For each shape and format. */
};

/* Calls check on images of one format: each shape, with odd sizes and with short chains. */
static void for_each_image(int format, bool with_levels, void (*check)(rng *, texsurf_image *))
{
    rng rng = {(uint64_t)format};
    for (texsurf_shape shape = 1; shape <= LAST_SHAPE; shape++) {
        for (int draw = 0; draw < DRAWS; draw++) {
            texsurf_array_desc desc =
                random_desc(&rng, shape, (texsurf_format)format, draw ? 19 : 4);
            ASSERT_OK(texsurf_array_desc_resolve(&desc, &desc, sizeof desc, &err));
            desc = *TEXSURF_ARRAY_DESC(shape, desc.format, desc.width, desc.height, desc.depth,
                                       desc.layers,
                                       with_levels ? random_between(&rng, 1, desc.levels) : 1);
            texsurf_image *image = noise(&rng, &desc);
            check(&rng, image);
            texsurf_image_release(image);
        }
    }
}

static void through_ktx2(rng *rng, texsurf_image *image)
{
    texsurf_compression compression = random_between(rng, 0, TEXSURF_COMPRESSION_ZLIB);
    blob file = saved_with(
        image, TEXSURF_SAVE_OPTIONS(.type = TEXSURF_FILE_KTX2, .compression = compression));
    assert_copy(loaded(file, NULL), image);
}

/* The file gives the image back by itself, or else a note says to name its shape or format. */
static void read_back(blob file, const texsurf_image *image)
{
    texsurf_array_desc desc = desc_of(image);
    bool needs_names = has_note(notes, "to read it back");
    const texsurf_array_desc *names = TEXSURF_ARRAY_DESC(desc.shape, desc.format);
    assert_copy(loaded(file, needs_names ? names : NULL), image);
}

static void through_dds(rng *rng, texsurf_image *image)
{
    uint32_t flags = random_between(rng, 0, 1) ? TEXSURF_SAVE_DX10 : 0;
    blob file = saved_with(image, TEXSURF_SAVE_OPTIONS(.type = TEXSURF_FILE_DDS, .flags = flags));
    ck_assert(desc_of(image).layers == 1 || texsurf_report_get_count(notes) == 0);
    read_back(file, image);
}

static void through_npy(rng *rng, texsurf_image *image)
{
    (void)rng;
    read_back(saved(image, TEXSURF_FILE_NPY), image);
}

static void through_raw(rng *rng, texsurf_image *image)
{
    texsurf_byte_order order = random_between(rng, 0, 1);
    blob texels =
        saved_with(image, TEXSURF_SAVE_OPTIONS(.type = TEXSURF_FILE_RAW, .byte_order = order));
    uint32_t offset = random_between(rng, 0, 9);
    blob file = {0};
    append(&file, NULL, offset);
    append(&file, texels.data, texels.size);

    texsurf_array_desc desc = desc_of(image);
    texsurf_image *copy;
    ASSERT_OK(texsurf_file_load_memory(
        file.data, file.size,
        TEXSURF_LOAD_OPTIONS(.desc = &desc, .offset = offset, .byte_order = order), &copy, &err));
    assert_copy(copy, image);
    free(texels.data);
    free(file.data);
}

static void through_png(rng *rng, texsurf_image *image)
{
    (void)rng;
    texsurf_array_desc desc = desc_of(image);
    texsurf_format_info info = info_of(desc.format);
    blob file = saved(image, TEXSURF_FILE_PNG);
    if (desc.shape <= TEXSURF_SHAPE_2D && desc.levels == 1 &&
        (info.channel_bits == 8 || info.channel_bits == 16) &&
        (info.number == TEXSURF_NUMBER_UNORM || info.number == TEXSURF_NUMBER_UINT)) {
        assert_copy(loaded(file, TEXSURF_ARRAY_DESC(desc.shape, desc.format)), image);
        return;
    }
    texsurf_image *sheet;
    ASSERT_OK(texsurf_image_create_sheet(image, NULL, NULL, &sheet, &err));
    assert_copy(loaded(file, TEXSURF_ARRAY_DESC(.format = desc_of(sheet).format)), sheet);
    texsurf_image_release(sheet);
}

START_TEST(ktx2_dds_and_raw_keep_every_image)
{
    for_each_image(_i, true, through_ktx2);
    for_each_image(_i, true, through_dds);
    for_each_image(_i, true, through_raw);
}
END_TEST

START_TEST(npy_keeps_a_level_of_any_plain_format)
{
    for_each_image(_i, false, through_npy);
}
END_TEST

START_TEST(png_keeps_the_image_or_shows_its_sheet)
{
    for_each_image(_i, _i % 2, through_png);
}
END_TEST

START_TEST(levels_larger_than_a_chunk_are_kept)
{
    texsurf_image *image =
        noise(&(rng){1}, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RG16, 1031, 1033));
    blob file = saved_with(image, TEXSURF_SAVE_OPTIONS(.type = TEXSURF_FILE_KTX2,
                                                       .compression = (texsurf_compression)_i));
    assert_copy(loaded(file, NULL), image);
    through_raw(&(rng){(uint64_t)_i}, image);
    texsurf_image_release(image);
}
END_TEST

START_TEST(a_view_is_kept_or_its_loss_is_noted)
{
    static const char *const entries[][2] = {
        {"KTXorientation", "ru"}, {"KTXswizzle", "bgr1"}, {"texsurf.alpha", "premultiplied"}};
    texsurf_file_type type = (texsurf_file_type)_i;
    texsurf_image *image =
        noise(&(rng){1}, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RGBA8, 5, 6));
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        set_text(image, entries[i][0], entries[i][1]);
    texsurf_array_desc desc = desc_of(image);
    texsurf_image *copy = loaded(saved(image, type), &desc);

    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        bool kept = type == TEXSURF_FILE_KTX2 || type == TEXSURF_FILE_PNG ||
                    (type == TEXSURF_FILE_DDS && i == 2);
        ck_assert_str_eq(text_of(copy, entries[i][0]), kept ? entries[i][1] : "");
        if (!kept)
            ASSERT_NOTED(entries[i][0]);
    }
    assert_copy(copy, image);
    texsurf_image_release(image);
}
END_TEST

/* A file of our own gets its index last, and memory gets it first. */
START_TEST(compressed_levels_are_the_same_in_a_file_and_in_memory)
{
    texsurf_image *image = noise(
        &(rng){2}, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RG8, 33, 21, .levels = 4));
    texsurf_save_options *options =
        TEXSURF_SAVE_OPTIONS(TEXSURF_FILE_KTX2, (texsurf_compression)_i);
    ASSERT_OK(texsurf_file_save(image, "a", options, &err));
    blob file = read_file("a"), memory = saved_with(image, options);
    ck_assert_uint_eq(file.size, memory.size);
    ck_assert_mem_eq(file.data, memory.data, file.size);
    assert_copy(loaded(file, NULL), image);
    free(memory.data);
    texsurf_image_release(image);
}
END_TEST

START_TEST(a_large_png_is_kept_and_what_repeats_in_it_is_found)
{
    const uint32_t widths[] = {1100, 1100, 1200000, 3};
    uint32_t width = widths[_i];
    texsurf_image *image =
        noise(&(rng){3},
              TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RGBA8, width, 1200000 / width));
    uint64_t size = texsurf_image_get_size(image);
    unsigned char *texels = texsurf_image_get_data(image, 0);
    bool repeats = _i == 1;
    for (uint64_t i = 148; repeats && i < size; i++)
        texels[i] = texels[i - 148];
    blob file = saved(image, TEXSURF_FILE_PNG);
    ck_assert_uint_lt(file.size, repeats ? size / 20 : size + size / 8);
    assert_copy(loaded(file, NULL), image);
    texsurf_image_release(image);
}
END_TEST

SUITE("round trips")
{
    add_scratch_fixture(tests);
    tcase_add_loop_test(tests, ktx2_dds_and_raw_keep_every_image, 1, LAST_FORMAT + 1);
    tcase_add_loop_test(tests, npy_keeps_a_level_of_any_plain_format, 1, LAST_PLAIN_FORMAT + 1);
    tcase_add_loop_test(tests, png_keeps_the_image_or_shows_its_sheet, 1, LAST_FORMAT + 1);
    tcase_add_loop_test(tests, levels_larger_than_a_chunk_are_kept, 0, 3);
    tcase_add_loop_test(tests, compressed_levels_are_the_same_in_a_file_and_in_memory, 1, 3);
    tcase_add_loop_test(tests, a_large_png_is_kept_and_what_repeats_in_it_is_found, 0, 4);
    tcase_add_loop_test(tests, a_view_is_kept_or_its_loss_is_noted, 1, TEXSURF_FILE_RAW + 1);
}
