/* NPY headers written by hand, what their axes are taken as, and tensors. */
#include "file/common.h"

#include <math.h>
#include <stdio.h>

/* With no padding, as the format allows. data may be NULL. */
static blob npy_of_dict(const char *dict, const void *data, size_t size)
{
    blob file = {0};
    append(&file, "\x93NUMPY\1\0", 8);
    append(&file, &(uint16_t){(uint16_t)strlen(dict)}, 2);
    append(&file, dict, strlen(dict));
    append(&file, data, size);
    return file;
}

static blob npy(const char *descr, const char *shape, const void *data, size_t size)
{
    char dict[256];
    snprintf(dict, sizeof dict, "{'descr': '%s', 'fortran_order': False, 'shape': %s}\n", descr,
             shape);
    return npy_of_dict(dict, data, size);
}

static const char *const spellings[] = {
    "{'descr':'<u2','fortran_order':False,'shape':(2,)}",
    "{\"shape\": (2, ), \"descr\": \"=u2\", \"fortran_order\": True}  \n",
    "{u'descr': u'<u2', u'fortran_order': False, u'shape': (2L,), }",
    " {\n\t'descr' : 'uint16' ,\n 'fortran_order' : False , 'shape' : ( 2 , ) }",
    "{'descr': '<H', 'fortran_order': False, 'shape': (2,)}",
};

START_TEST(a_header_may_be_spelled_in_many_ways)
{
    assert_holds(loaded(npy_of_dict(spellings[_i], "abcd", 4), NULL), "r16", "abcd", 4);
}
END_TEST

static const struct {
    const char *dict;
    texsurf_rule rule;
    const char *text;
} faults[] = {
    {"", TEXSURF_RULE_FILE_HEADER, "at byte 10, where '{' should be"},
    {"{'descr': '<u2", TEXSURF_RULE_FILE_HEADER, "where a string should be"},
    {"{'descr': '<u2', 'shape': (2,)}", TEXSURF_RULE_FILE_HEADER, "fortran_order should be"},
    {"{'descr': '<u2' 'shape': (2,)}", TEXSURF_RULE_FILE_HEADER, "',' or '}'"},
    {"{'shape': (-2,)}", TEXSURF_RULE_FILE_HEADER, "at byte 21, where a size should be"},
    {"{'\x1B[2J': 1}", TEXSURF_RULE_FILE_HEADER, "\\x1b[2J"},
    {"{'shape': (1,1,1,1,1,1,1,1,1)}", TEXSURF_RULE_FILE_SHAPE, "more than 8 axes"},
    {"{'descr': [('x', '<f4')]}", TEXSURF_RULE_FILE_FORMAT, "a structured type"},
    {"{'descr': '<c8'}", TEXSURF_RULE_FILE_FORMAT, "complex"},
    {"{'descr': '|O'}", TEXSURF_RULE_FILE_FORMAT, "pickled"},
    {"{'descr': '<U4'}", TEXSURF_RULE_FILE_FORMAT, "text"},
    {"{'descr': '<f16'}", TEXSURF_RULE_FILE_FORMAT, "astype"},
};

START_TEST(a_wrong_header_is_placed)
{
    ck_assert_int_ne(load_blob(npy_of_dict(faults[_i].dict, NULL, 4), NULL, NULL), TEXSURF_OK);
    ck_assert_msg(err.rule == faults[_i].rule, "%s", err.message);
    ASSERT_SAYS(faults[_i].text);
}
END_TEST

START_TEST(sizes_that_are_no_image_are_refused)
{
    ASSERT_RULE(load_blob(npy("|u1", "()", NULL, 1), NULL, NULL), FILE_SHAPE);
    ASSERT_RULE(load_blob(npy("|u1", "(0, 5)", NULL, 0), NULL, NULL), FILE_SHAPE);
    ASSERT_RULE(load_blob(npy("|u1", "(2, 2, 2, 5)", NULL, 40), NULL, NULL), FILE_SHAPE);
    ASSERT_RULE(load_blob(npy("|u1", "(4294967296, 4294967296)", NULL, 1), NULL, NULL),
                FILE_HEADER);
    ASSERT_RULE(load_blob(npy("|u1", "(99999, 99999)", NULL, 1), NULL, NULL), FILE_TRUNCATED);
}
END_TEST

static const struct {
    const char *sizes;
    texsurf_shape named, shape;
    texsurf_format format;
    uint32_t width, height, planes;
} axes[] = {
    {"(3,)", 0, TEXSURF_SHAPE_1D, TEXSURF_FORMAT_R8, 3, 1, 1},
    {"(5, 3)", 0, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R8, 3, 5, 1},
    {"(5, 3)", TEXSURF_SHAPE_1D, TEXSURF_SHAPE_1D, TEXSURF_FORMAT_RGBA8, 5, 1, 1},
    {"(5, 3)", TEXSURF_SHAPE_1D_LAYERED, TEXSURF_SHAPE_1D_LAYERED, TEXSURF_FORMAT_R8, 3, 1, 5},
    {"(6, 5, 1)", 0, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R8, 5, 6, 1},
    {"(6, 5, 4)", 0, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RGBA8, 5, 6, 1},
    {"(6, 5, 4)", TEXSURF_SHAPE_3D, TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R8, 4, 5, 6},
    {"(6, 5, 5)", 0, TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R8, 5, 5, 6},
    {"(6, 5, 5)", TEXSURF_SHAPE_CUBE, TEXSURF_SHAPE_CUBE, TEXSURF_FORMAT_R8, 5, 5, 1},
    {"(6, 5, 3, 2)", 0, TEXSURF_SHAPE_3D, TEXSURF_FORMAT_RG8, 3, 5, 6},
    {"(2, 6, 3, 3, 2)", TEXSURF_SHAPE_CUBE_LAYERED, TEXSURF_SHAPE_CUBE_LAYERED, TEXSURF_FORMAT_RG8,
     3, 3, 2},
    {"(1, 1, 3, 4, 5)", 0, TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R8, 5, 4, 3},
};

START_TEST(axes_are_guessed_unless_named)
{
    texsurf_image *image =
        loaded(npy("|u1", axes[_i].sizes, NULL, 256), TEXSURF_ARRAY_DESC(.shape = axes[_i].named));
    texsurf_array_desc desc = desc_of(image);
    ck_assert_uint_eq(desc.shape, axes[_i].shape);
    ck_assert_uint_eq(desc.format, axes[_i].format);
    ck_assert_uint_eq(desc.width, axes[_i].width);
    ck_assert_uint_eq(desc.height, axes[_i].height);
    ck_assert_uint_eq(desc.depth * desc.layers, axes[_i].planes);
    texsurf_image_release(image);
}
END_TEST

START_TEST(a_descriptor_renames_and_never_converts)
{
    const texsurf_array_desc *integers = TEXSURF_ARRAY_DESC(.format = TEXSURF_FORMAT_R16_SINT);
    assert_holds(loaded(npy("<i2", "(2,)", "abcd", 4), integers), "r16-sint", "abcd", 4);
    ASSERT_RULE(load_blob(npy("<f2", "(2,)", NULL, 4), integers, NULL), FILE_DESC);
    ASSERT_RULE(load_blob(npy("<i4", "(2,)", NULL, 8), integers, NULL), FILE_DESC);
    ASSERT_RULE(load_blob(npy("<i2", "(2,)", NULL, 4), TEXSURF_ARRAY_DESC(.width = 3), NULL),
                FILE_DESC);
    ASSERT_RULE(load_blob(npy("|u1", "(5, 5, 5)", NULL, 125),
                          TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_CUBE), NULL),
                FILE_DESC);
}
END_TEST

START_TEST(wide_integers_are_narrowed_if_they_fit)
{
    int64_t numbers[] = {INT32_MIN, INT32_MAX};
    assert_holds(loaded(npy("<i8", "(2,)", numbers, 16), NULL), "r32-sint",
                 (int32_t[]){INT32_MIN, INT32_MAX}, 8);
    ASSERT_NOTED("int64 is narrowed to 32 bits");
    ASSERT_RULE(load_blob(npy("<u8", "(2,)", numbers, 16), NULL, NULL), FILE_NARROW);
    numbers[0]--;
    ASSERT_RULE(load_blob(npy("<i8", "(2,)", numbers, 16), NULL, NULL), FILE_NARROW);
    ASSERT_SAYS("-2147483649");

    numbers[0] = UINT32_MAX;
    ASSERT_RULE(load_blob(npy("<i8", "(2,)", numbers, 16), NULL, NULL), FILE_NARROW);
    assert_holds(loaded(npy("<i8", "(2,)", numbers, 16),
                        TEXSURF_ARRAY_DESC(.format = TEXSURF_FORMAT_R32_UINT)),
                 "r32-uint", (uint32_t[]){UINT32_MAX, INT32_MAX}, 8);
}
END_TEST

START_TEST(doubles_that_overflow_are_counted)
{
    assert_holds(loaded(npy("<f8", "(3,)", (double[]){0.1, -1e300, INFINITY}, 24), NULL), "r32f",
                 (float[]){0.1F, -INFINITY, INFINITY}, 12);
    ASSERT_NOTED("too large for float32");
}
END_TEST

/* Larger than the reader's buffer. Each is read in order from memory, and in boxes from a disk. */
static const uint32_t fortran_sizes[][3] = {{29, 101, 2897}, {8400001, 1, 2}, {2903, 2897, 2}};

START_TEST(large_fortran_arrays_are_transposed)
{
    const uint32_t *sizes = fortran_sizes[_i / 2];
    size_t plane = (size_t)sizes[0] * sizes[1];
    size_t count = plane * sizes[2];
    uint32_t *numbers = calloc(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] =
            (uint32_t)((i % sizes[0] * sizes[1] + i % plane / sizes[0]) * sizes[2] + i / plane);
    char dict[96];
    snprintf(dict, sizeof dict, "{'descr': '<u4', 'fortran_order': True, 'shape': (%u, %u, %u)}",
             sizes[0], sizes[1], sizes[2]);
    blob file = npy_of_dict(dict, numbers, count * sizeof *numbers);
    texsurf_image *image;
    if (_i % 2) {
        write_file("a.npy", file);
        ASSERT_OK(texsurf_file_load("a.npy", NULL, &image, &err));
    } else {
        image = loaded(file, NULL);
    }

    const uint32_t *texels = texsurf_image_get_data(image, 0);
    size_t misplaced = 0;
    for (size_t i = 0; i < count; i++)
        misplaced += texels[i] != i;
    ck_assert_uint_eq(misplaced, 0);
    texsurf_image_release(image);
    free(numbers);
}
END_TEST

START_TEST(a_tensor_keeps_its_axes_and_numbers)
{
    int64_t numbers[] = {INT64_MIN, 1, -2, 3, 4, 5};
    texsurf_tensor tensor = *TEXSURF_TENSOR(TEXSURF_NUMBER_SINT, 64, 3, {2, 1, 3}, numbers, 48);
    ASSERT_OK(texsurf_file_save_tensor(&tensor, "a.npy", NULL, &err));

    texsurf_tensor copy;
    ASSERT_OK(texsurf_file_load_tensor("a.npy", 0, NULL, &copy, sizeof copy, &err));
    ck_assert_mem_eq(&copy, &tensor, offsetof(texsurf_tensor, data));
    ck_assert_mem_eq(copy.data, numbers, sizeof numbers);
    texsurf_file_free(copy.data);

    ASSERT_OK(
        texsurf_file_load_tensor("a.npy", TEXSURF_TENSOR_FLOAT32, NULL, &copy, sizeof copy, &err));
    ck_assert_uint_eq(copy.size, 24);
    ck_assert_mem_eq(copy.data, ((float[]){-0x1p63F, 1, -2, 3, 4, 5}), 24);
    texsurf_file_free(copy.data);

    ASSERT_RULE(texsurf_file_save_tensor(&tensor, "a.png", NULL, &err), CONFLICTING_FIELDS);
    tensor.size--;
    ASSERT_RULE(texsurf_file_save_tensor(&tensor, "a.npy", NULL, &err), MEMORY_BOUNDS);
}
END_TEST

START_TEST(a_tensor_may_be_empty_or_one_number)
{
    write_file("a.npy", _i ? npy(">f2", "()", "\xC0\x00", 2) : npy("<f4", "(0, 3)", NULL, 0));
    texsurf_tensor tensor;
    ASSERT_OK(texsurf_file_load_tensor("a.npy", TEXSURF_TENSOR_FLOAT32, NULL, &tensor,
                                       sizeof tensor, &err));
    ck_assert_uint_eq(tensor.axes, _i ? 0 : 2);
    ck_assert_uint_eq(tensor.size, _i ? 4 : 0);
    ck_assert_mem_eq(tensor.data, &(float){-2}, tensor.size);
    texsurf_file_free(tensor.data);
}
END_TEST

SUITE("npy")
{
    add_scratch_fixture(tests);
    tcase_add_loop_test(tests, a_header_may_be_spelled_in_many_ways, 0, COUNT_OF(spellings));
    tcase_add_loop_test(tests, a_wrong_header_is_placed, 0, COUNT_OF(faults));
    tcase_add_test(tests, sizes_that_are_no_image_are_refused);
    tcase_add_loop_test(tests, axes_are_guessed_unless_named, 0, COUNT_OF(axes));
    tcase_add_test(tests, a_descriptor_renames_and_never_converts);
    tcase_add_test(tests, wide_integers_are_narrowed_if_they_fit);
    tcase_add_test(tests, doubles_that_overflow_are_counted);
    tcase_add_loop_test(tests, large_fortran_arrays_are_transposed, 0, 2 * COUNT_OF(fortran_sizes));
    tcase_add_test(tests, a_tensor_keeps_its_axes_and_numbers);
    tcase_add_loop_test(tests, a_tensor_may_be_empty_or_one_number, 0, 2);
}
