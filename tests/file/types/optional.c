/* The types that a build may lack. The scripts beside this hold each to a peer, or say that they
 * skip. */
#include "file/common.h"

#include <texsurf/convert.h>

START_TEST(a_missing_library_is_named)
{
    static const char *const starts[] = {"II+\0", "\x5C\x01\0\0", "\xFF\xD8\xFF\xE0", "v/1\x01",
                                         "#?RGBE"};
    static const char *const packages[] = {"libtiff-dev", "libnifti2-dev", "libjpeg-dev",
                                           "libopenexr-dev", "libstb-dev"};
    size_t row = (size_t)_i - TEXSURF_FILE_TIFF;
    char start[8] = "";
    memcpy(start, starts[row], _i == TEXSURF_FILE_HDR ? 6 : 4);
    texsurf_image *image;
    ck_assert(texsurf_file_load_memory(start, sizeof start, NULL, &image, &err) != TEXSURF_OK);
    bool is_built = texsurf_file_type_get_features((texsurf_file_type)_i) & TEXSURF_FILE_CAN_READ;
    ck_assert_int_eq(err.rule == TEXSURF_RULE_FILE_PACKAGE, !is_built);
    if (!is_built)
        ASSERT_SAYS(packages[row]);
}
END_TEST

/* The file gives the image back, or a note says which format holds its values. */
static void check_round_trip(texsurf_image *image, texsurf_save_options *options)
{
    texsurf_array_desc desc = desc_of(image);
    blob file = saved_with(image, options);
    bool is_converted = has_note(notes, "values are written as");
    bool needs_names = has_note(notes, "to read it back");
    const texsurf_array_desc *names =
        TEXSURF_ARRAY_DESC(desc.shape, is_converted ? 0 : desc.format);
    texsurf_image *copy = loaded(file, needs_names ? names : NULL), *expected = NULL;
    if (is_converted)
        ASSERT_OK(texsurf_image_convert(image, TEXSURF_CONVERSION(.format = desc_of(copy).format),
                                        NULL, &expected, &err));
    assert_copy(copy, is_converted ? expected : image);
    texsurf_image_release(expected);
}

START_TEST(every_shape_and_plain_format_comes_back)
{
    rng rng = {(uint64_t)_i};
    for (texsurf_format format = 1; format <= LAST_PLAIN_FORMAT; format++) {
        for (texsurf_shape shape = 1; shape <= LAST_SHAPE; shape++) {
            texsurf_array_desc desc = random_desc(&rng, shape, format, 9);
            desc.levels = 1;
            desc.flags = 0;
            texsurf_image *image = noise(&rng, &desc);
            texsurf_compression compression = random_between(&rng, 0, 1) * TEXSURF_COMPRESSION_ZLIB;
            check_round_trip(image, TEXSURF_SAVE_OPTIONS((texsurf_file_type)_i, compression));
            texsurf_image_release(image);
        }
    }
}
END_TEST

SUITE("optional types")
{
    add_scratch_fixture(tests);
    tcase_add_loop_test(tests, a_missing_library_is_named, TEXSURF_FILE_TIFF, TEXSURF_FILE_HDR + 1);
    add_test_of_written_types(tests, every_shape_and_plain_format_comes_back, TEXSURF_FILE_TIFF);
}
