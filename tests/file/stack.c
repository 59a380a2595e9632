/* Several files as one image. */
#include "file/common.h"

#include <stdio.h>

static void write_part(const char *path, const texsurf_array_desc *desc, int first_byte)
{
    texsurf_image *image;
    ASSERT_OK(texsurf_image_create(desc, &image, &err));
    unsigned char *bytes = texsurf_image_get_data(image, 0);
    for (int i = 0; i < (int)texsurf_image_get_size(image); i++)
        bytes[i] = (unsigned char)(first_byte + i);
    ASSERT_OK(texsurf_file_save(image, path, NULL, &err));
    texsurf_image_release(image);
}

#define SQUARE(edge, ...)                                                                          \
    TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R8, edge, edge, __VA_ARGS__)

static texsurf_image *stacked(const char *const *paths, size_t count, texsurf_load_options *options)
{
    texsurf_image *image;
    options->report = notes;
    ASSERT_OK(texsurf_file_load_stack(paths, count, options, &image, &err));
    return image;
}

START_TEST(numbers_in_names_count_as_numbers)
{
    const char *paths[] = {"b1.png",
                           "a10.npy",
                           "a9.dds",
                           "a009x.png",
                           "a2-10.png",
                           "a2-9.ktx2",
                           "a100000000000000000000.png",
                           "a99999999999999999999.png"};
    for (int i = 0; i < (int)COUNT_OF(paths); i++)
        write_part(paths[i], SQUARE(1, 0), i);
    assert_holds(stacked(paths, COUNT_OF(paths), TEXSURF_LOAD_OPTIONS(0)), "r8", "\5\4\2\3\1\7\6\0",
                 8);
    ASSERT_NOTED("2d-layered 1x1 r8, 8 layers, in natural order from a2-9.ktx2 to b1.png");
    assert_holds(stacked(paths, 3, TEXSURF_LOAD_OPTIONS(.flags = TEXSURF_LOAD_KEEP_ORDER)), "r8",
                 "\0\1\2", 3);
}
END_TEST

/* Each row is in the right order, which neither the alphabet nor unsigned integers give. */
static const char *const ordered[][7] = {
    {"z-1.5", "z-1.25", "z-0.5", "z0", "z0.75", "z1.25"},
    {"z-10", "z-2", "z+0", "z+2", "z+10"},
    {"t_-20", "t_-3", "t_-1"},
    {"slice-1", "slice-2", "slice-10"},
    {"scan1.1", "scan1.2", "scan1.9", "scan1.10", "scan2.1"},
    {"1.2.840.3", "1.2.840.12", "1.2.841.1"},
    {"d5.0e-02", "d1.0e-01", "d2.0e+00"},
    {"posx", "negx", "posy", "negy", "posz", "negz"},
    {"sky_PX", "sky_NX", "sky_PY", "sky_NY", "sky_PZ", "sky_NZ"},
    {"positive-x", "negative-x", "positive-y", "negative-y", "positive-z", "negative-z"},
    {"x+", "x-", "y+", "y-", "z+", "z-"},
    {"xpos_2k", "xneg_2k", "ypos_2k", "yneg_2k", "zpos_2k", "zneg_2k"},
    {"brightRight", "brightLeft", "brightTop", "brightBottom", "brightFront", "brightBack"},
    {"art_rt", "art_lf", "art_up", "art_dn", "art_ft", "art_bk"},
};

/* Stack files whose one texel is their index among the names, given from `first` on and around. */
static void assert_order(const char *const *names, size_t first, const char *texels)
{
    char paths[12][32];
    const char *given[12];
    size_t count = 0;
    for (; names[count]; count++) {
        snprintf(paths[count], sizeof paths[count], "%s.png", names[count]);
        write_part(paths[count], SQUARE(1, 0), 'a' + (int)count);
    }
    for (size_t i = 0; i < count; i++)
        given[i] = paths[(first + i) % count];
    assert_holds(stacked(given, count, TEXSURF_LOAD_OPTIONS(0)), "r8", texels, count);
}

START_TEST(signs_fractions_and_faces_are_understood)
{
    assert_order(ordered[_i], 0, "abcdef");
    ck_assert(!has_note(notes, "--keep-order"));
    assert_order(ordered[_i], 2, "abcdef");
    ASSERT_NOTED("--keep-order");
}
END_TEST

START_TEST(each_cube_of_several_gathers_its_faces)
{
    assert_order((const char *[]){"px9", "nx9", "py9", "ny9", "pz9", "nz9", "px10", "nx10", "py10",
                                  "ny10", "pz10", "nz10", NULL},
                 5, "abcdefghijkl");
}
END_TEST

START_TEST(sides_given_axis_by_axis_keep_their_signs)
{
    assert_order((const char *[]){"left", "right", "up", "down", "back", "front", NULL}, 0,
                 "abcdef");
    assert_order((const char *[]){"negx", "posx", "negy", "posy", "negz", "posz", NULL}, 0,
                 "badcfe");
}
END_TEST

static const char *const faces[] = {"0.raw", "1.raw", "2.raw", "3.raw", "4.raw", "5.raw"};

START_TEST(the_shape_names_the_whole)
{
    static const texsurf_shape shapes[] = {TEXSURF_SHAPE_3D, TEXSURF_SHAPE_2D_LAYERED,
                                           TEXSURF_SHAPE_CUBE, TEXSURF_SHAPE_CUBE_LAYERED};
    for (int i = 0; i < 6; i++)
        write_part(faces[i], SQUARE(2, 0), 'a' + 4 * i);
    texsurf_array_desc desc = *TEXSURF_ARRAY_DESC(shapes[_i], TEXSURF_FORMAT_R8, 2, _i < 2 ? 2 : 0);
    texsurf_image *image = stacked(faces, 6, TEXSURF_LOAD_OPTIONS(.desc = &desc));
    ck_assert_uint_eq(desc_of(image).shape, shapes[_i]);
    assert_holds(image, "r8", "abcdefghijklmnopqrstuvwx", 24);

    if (_i >= 2)
        ASSERT_RULE(
            texsurf_file_load_stack(faces, 5, TEXSURF_LOAD_OPTIONS(.desc = &desc), &image, &err),
            FILE_DESC);
    ASSERT_RULE(texsurf_file_load_stack(
                    faces, 6, TEXSURF_LOAD_OPTIONS(.desc = &desc, .max_bytes = 23), &image, &err),
                FILE_LIMIT);
}
END_TEST

START_TEST(a_true_size_and_format_change_nothing)
{
    static const texsurf_shape shapes[][2] = {{TEXSURF_SHAPE_1D, TEXSURF_SHAPE_1D_LAYERED},
                                              {TEXSURF_SHAPE_CUBE, TEXSURF_SHAPE_CUBE_LAYERED},
                                              {TEXSURF_SHAPE_3D, TEXSURF_SHAPE_2D_LAYERED}};
    const char *paths[] = {"1.ktx2", "2.ktx2"};
    texsurf_array_desc desc = *TEXSURF_ARRAY_DESC(shapes[_i][0], TEXSURF_FORMAT_R8, 1, 1);
    desc.depth = 1;
    for (int i = 0; i < 2; i++)
        write_part(paths[i], &desc, i);
    const texsurf_array_desc *stated = TEXSURF_ARRAY_DESC(.format = desc.format, .width = 1);
    for (int i = 0; i < 2; i++) {
        texsurf_image *image = stacked(paths, 2, TEXSURF_LOAD_OPTIONS(.desc = i ? stated : NULL));
        ck_assert_uint_eq(desc_of(image).shape, shapes[_i][1]);
        ck_assert_uint_eq(desc_of(image).layers, 2);
        texsurf_image_release(image);
    }
}
END_TEST

START_TEST(layers_bring_their_levels)
{
    const char *paths[] = {"1.dds", "2.ktx2"};
    write_part(paths[0], SQUARE(2, .levels = 2), 'a');
    write_part(paths[1], SQUARE(2, .levels = 2), 'A');
    assert_holds(stacked(paths, 2, TEXSURF_LOAD_OPTIONS(0)), "r8", "abcdABCDeE", 10);

    texsurf_image *image;
    texsurf_array_desc volume = *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D);
    ASSERT_RULE(
        texsurf_file_load_stack(paths, 2, TEXSURF_LOAD_OPTIONS(.desc = &volume), &image, &err),
        FILE_DESC);
    volume.levels = 1;
    assert_holds(stacked(paths, 2, TEXSURF_LOAD_OPTIONS(.desc = &volume)), "r8", "abcdABCD", 8);
}
END_TEST

START_TEST(the_file_that_differs_is_named)
{
    const char *paths[] = {"1.png", "2.png"};
    texsurf_image *image;
    write_part(paths[0], SQUARE(2, 0), 0);
    ck_assert_int_eq(texsurf_file_load_stack(paths, 2, NULL, &image, &err), TEXSURF_E_IO);
    ASSERT_SAYS("2.png: cannot open");
    write_part(paths[1], SQUARE(3, 0), 0);
    ASSERT_RULE(texsurf_file_load_stack(paths, 2, NULL, &image, &err), FILE_STACK);
    ASSERT_SAYS("2.png is 2d 3x3 r8, but 1.png is 2d 2x2 r8");
    ck_assert_ptr_null(image);
}
END_TEST

START_TEST(each_note_is_made_once_whichever_file_has_it)
{
    const char *paths[] = {"1.npy", "2.npy", "3.npy"};
    for (int i = 0; i < 3; i++)
        ASSERT_OK(texsurf_file_save_tensor(
            TEXSURF_TENSOR(TEXSURF_NUMBER_FLOAT, i ? 64 : 32, 2, {1, 1}, &(double){0}, 8), paths[i],
            NULL, &err));
    texsurf_image_release(stacked(paths, 3, TEXSURF_LOAD_OPTIONS(0)));
    ASSERT_NOTED("2.npy: float64 is narrowed");
    ck_assert_uint_eq(texsurf_report_get_count(notes), 2);
}
END_TEST

SUITE("stacks")
{
    add_scratch_fixture(tests);
    tcase_add_test(tests, numbers_in_names_count_as_numbers);
    tcase_add_loop_test(tests, signs_fractions_and_faces_are_understood, 0, COUNT_OF(ordered));
    tcase_add_test(tests, each_cube_of_several_gathers_its_faces);
    tcase_add_test(tests, sides_given_axis_by_axis_keep_their_signs);
    tcase_add_loop_test(tests, the_shape_names_the_whole, 0, 4);
    tcase_add_loop_test(tests, a_true_size_and_format_change_nothing, 0, 3);
    tcase_add_test(tests, layers_bring_their_levels);
    tcase_add_test(tests, the_file_that_differs_is_named);
    tcase_add_test(tests, each_note_is_made_once_whichever_file_has_it);
}
