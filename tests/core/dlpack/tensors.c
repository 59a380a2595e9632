/* What a DLPack tensor is taken to mean. No element is read, so any address will do. */
#include "core/dlpack/dlpack.h"
#include "support/tensor.h"

#include <stdio.h>

enum {
    SOMEWHERE = 1 << 20
};

#define FLOATS(...) TENSOR(SOMEWHERE, CUDA, FLOAT, 32, __VA_ARGS__)

static texsurf_array_desc desc;

static texsurf_status describe(const txs_dl_tensor *tensor, const char *axes, texsurf_format format)
{
    return texsurf_dlpack_get_desc(TEXSURF_DLPACK(.tensor = tensor, .axes = axes, .format = format),
                                   &desc, sizeof desc, &err);
}

static void assert_described(const txs_dl_tensor *tensor, const char *axes, const char *expected)
{
    char text[80];
    ASSERT_OK(describe(tensor, axes, 0));
    snprintf(text, sizeof text, "%s %ux%ux%u[%u] %s", texsurf_shape_get_name(desc.shape),
             desc.width, desc.height, desc.depth, desc.layers,
             texsurf_format_get_name(desc.format));
    ck_assert_str_eq(text, expected);
}

START_TEST(axes_name_the_shape)
{
    assert_described(FLOATS(SHAPE(7)), NULL, "1d 7x1x1[1] r32f");
    assert_described(FLOATS(SHAPE(7, 2)), NULL, "2d 2x7x1[1] r32f");
    assert_described(FLOATS(SHAPE(7, 9, 3)), NULL, "2d 9x7x1[1] rgba32f");
    assert_described(FLOATS(SHAPE(7, 9, 5)), NULL, "3d 5x9x7[1] r32f");
    assert_described(FLOATS(SHAPE(7, 9, 5, 2)), NULL, "3d 5x9x7[1] rg32f");
    assert_described(FLOATS(SHAPE(7, 2)), "xc", "1d 7x1x1[1] rg32f");
    assert_described(FLOATS(SHAPE(7, 2)), "xl", "1d-layered 7x1x1[2] r32f");
    assert_described(FLOATS(SHAPE(8, 2, 7, 9)), "lcyx", "2d-layered 9x7x1[8] rg32f");
    assert_described(FLOATS(SHAPE(1, 1, 3, 7, 9)), "11zyx", "3d 9x7x3[1] r32f");
    assert_described(FLOATS(SHAPE(6, 5, 5)), "fyx", "cube 5x5x1[1] r32f");
    assert_described(FLOATS(SHAPE(6, 3, 5, 5)), "flyx", "cube-layered 5x5x1[3] r32f");

    ASSERT_RULE(describe(FLOATS(SHAPE(2, 2)), "x", 0), TENSOR_AXES);
    ASSERT_RULE(describe(FLOATS(SHAPE(2, 2)), "hw", 0), TENSOR_AXES);
    ASSERT_RULE(describe(FLOATS(SHAPE(2, 2)), "1x", 0), TENSOR_AXES);
    ASSERT_RULE(describe(FLOATS(SHAPE(2, 2, 2)), "lzx", 0), TENSOR_AXES);
    ASSERT_RULE(describe(FLOATS(SHAPE(1, 2, 2, 2, 2)), NULL, 0), TENSOR_AXES);
    ASSERT_RULE(describe(FLOATS(SHAPE(5, 2, 2)), "fyx", 0), CUBE_FACES);
    ASSERT_RULE(describe(FLOATS(SHAPE(5, 2, 2)), "cyx", 0), MEMORY_CHANNELS);
    ASSERT_RULE(describe(FLOATS(SHAPE(2, 0)), NULL, 0), SIZE_ZERO);
}
END_TEST

START_TEST(the_type_must_be_the_formats)
{
    assert_described(TENSOR(SOMEWHERE, CPU, UINT, 8, SHAPE(3)), NULL, "1d 3x1x1[1] r8");
    assert_described(TENSOR(SOMEWHERE, CPU, BOOL, 8, SHAPE(3)), NULL, "1d 3x1x1[1] r8");
    assert_described(TENSOR(SOMEWHERE, CPU, INT, 16, SHAPE(3)), NULL, "1d 3x1x1[1] r16-snorm");
    assert_described(TENSOR(SOMEWHERE, CPU, INT, 32, SHAPE(3)), NULL, "1d 3x1x1[1] r32-sint");
    assert_described(TENSOR(SOMEWHERE, CPU, COMPLEX, 64, SHAPE(3)), NULL, "1d 3x1x1[1] rg32f");
    txs_dl_tensor *halves = TENSOR(SOMEWHERE, CPU, FLOAT, 16, SHAPE(3, 2));
    halves->lanes = 4;
    assert_described(halves, NULL, "2d 2x3x1[1] rgba16f");
    ASSERT_RULE(describe(halves, "xc", 0), TENSOR_AXES);

    ASSERT_RULE(describe(TENSOR(SOMEWHERE, CPU, FLOAT, 64, SHAPE(3)), NULL, 0), TENSOR_TYPE);
    ASSERT_SAYS("float64");
    ASSERT_RULE(describe(TENSOR(SOMEWHERE, CPU, BFLOAT, 16, SHAPE(3)), NULL, TEXSURF_FORMAT_R16F),
                TENSOR_TYPE);
    ASSERT_RULE(describe(TENSOR(SOMEWHERE, CPU, INT, 4, SHAPE(3)), NULL, 0), TENSOR_TYPE);
    ASSERT_RULE(describe(FLOATS(SHAPE(3)), NULL, TEXSURF_FORMAT_R32_UINT), TENSOR_TYPE);

    const txs_dl_tensor *blocks = TENSOR(SOMEWHERE, CPU, UINT, 16, SHAPE(5, 3, 4));
    ASSERT_OK(describe(blocks, NULL, TEXSURF_FORMAT_BC1));
    ck_assert(desc.width == 12 && desc.height == 20);
    ASSERT_RULE(describe(blocks, NULL, TEXSURF_FORMAT_BC7), TENSOR_TYPE);
}
END_TEST

START_TEST(damaged_tensors_are_refused)
{
    ASSERT_RULE(describe(NULL, NULL, 0), NULL_ARG);
    ASSERT_RULE(describe(TENSOR(0, CPU, FLOAT, 32, SHAPE(3)), NULL, 0), NULL_ARG);
    ASSERT_RULE(describe(FLOATS(.ndim = 1), NULL, 0), NULL_ARG);
    ASSERT_RULE(describe(FLOATS(.ndim = 0), NULL, 0), TENSOR_AXES);
    ASSERT_RULE(describe(&(txs_dl_tensor){.device_type = 10}, NULL, 0), TENSOR_DEVICE);
    ASSERT_RULE(describe(FLOATS(SHAPE(1LL << 32)), NULL, 0), SIZE_OVERFLOW);
    ASSERT_RULE(describe(FLOATS(SHAPE(3), STRIDES(INT64_MIN / 4)), NULL, 0), SIZE_OVERFLOW);
    ASSERT_RULE(describe(FLOATS(SHAPE(3), STRIDES(-SOMEWHERE)), NULL, 0), SIZE_OVERFLOW);
    ASSERT_RULE(describe(FLOATS(SHAPE(3), .byte_offset = UINT64_MAX), NULL, 0), SIZE_OVERFLOW);
    ASSERT_RULE(describe(FLOATS(SHAPE(1U << 31, 1U << 31, 9)), NULL, 0), SIZE_OVERFLOW);
    ASSERT_OK(describe(FLOATS(SHAPE(1, 3), STRIDES(INT64_MAX, 1)), NULL, 0));
}
END_TEST

static texsurf_status read_for(texsurf_shape shape, uint64_t width, uint64_t height, uint64_t faces,
                               uint64_t slices, const txs_dl_tensor *tensor, txs_dlpack *out)
{
    txs_dlpack_expected expected = {shape, {0, width, height, faces, slices}};
    return txs_dlpack_read(TEXSURF_DLPACK(.tensor = tensor), &expected, out, &err);
}

START_TEST(a_copy_reads_the_axes_by_its_region)
{
    txs_dlpack read;
    ASSERT_OK(read_for(TEXSURF_SHAPE_3D, 2, 3, 1, 4, FLOATS(SHAPE(4, 3, 2)), &read));
    ck_assert_uint_eq(read.axes[TXS_DLPACK_CHANNEL].count, 1);
    ASSERT_OK(read_for(TEXSURF_SHAPE_3D, 3, 4, 1, 1, FLOATS(SHAPE(4, 3, 2)), &read));
    ck_assert_uint_eq(read.axes[TXS_DLPACK_CHANNEL].count, 2);
    ASSERT_OK(read_for(TEXSURF_SHAPE_CUBE_LAYERED, 3, 3, 1, 1, FLOATS(SHAPE(3, 3)), &read));

    ASSERT_RULE(read_for(TEXSURF_SHAPE_2D, 9, 7, 1, 1, FLOATS(SHAPE(9, 7)), &read), TENSOR_SHAPE);
    ASSERT_SAYS("x axis has length 7; the region's has 9");
    ASSERT_RULE(read_for(TEXSURF_SHAPE_3D, 9, 7, 1, 2, FLOATS(SHAPE(7, 9)), &read), TENSOR_AXES);
}
END_TEST

START_TEST(a_source_has_the_tensors_strides)
{
    texsurf_source source;
    const txs_dl_tensor *flipped = FLOATS(SHAPE(2, 3, 5), STRIDES(100, -10, 1), .byte_offset = 80);
    ASSERT_OK(texsurf_dlpack_get_source(TEXSURF_DLPACK(.tensor = flipped, .axes = "cyx"), &source,
                                        sizeof source, &err));
    const texsurf_source *expected =
        TEXSURF_SOURCE(.channels = 2, .device = SOMEWHERE, .size = 500, .offset = 80,
                       .stride_channel = 400, .stride_x = 4, .stride_y = -40, .stride_z = 120);
    ck_assert(memcmp(&source, expected, sizeof source) == 0);

    /* The same stride as CuPy exports it. */
    const txs_dl_tensor *wrapped =
        FLOATS(SHAPE(2, 3, 5), STRIDES(100, (1LL << 62) - 10, 1), .byte_offset = 80);
    ASSERT_OK(texsurf_dlpack_get_source(TEXSURF_DLPACK(.tensor = wrapped, .axes = "cyx"), &source,
                                        sizeof source, &err));
    ck_assert(memcmp(&source, expected, sizeof source) == 0);

    /* There, a stride of 0 would mean a tight one. */
    const txs_dl_tensor *repeated = FLOATS(SHAPE(3, 5), STRIDES(0, 1));
    ASSERT_RULE(
        texsurf_dlpack_get_source(TEXSURF_DLPACK(.tensor = repeated), &source, sizeof source, &err),
        STRIDE_OVERLAP);
    const texsurf_dlpack *uneven =
        TEXSURF_DLPACK(.tensor = FLOATS(SHAPE(6, 2, 4, 4)), .axes = "flyx");
    ASSERT_RULE(texsurf_dlpack_get_source(uneven, &source, sizeof source, &err), TENSOR_LAYOUT);
}
END_TEST

SUITE("tensors")
{
    tcase_add_test(tests, axes_name_the_shape);
    tcase_add_test(tests, the_type_must_be_the_formats);
    tcase_add_test(tests, damaged_tensors_are_refused);
    tcase_add_test(tests, a_copy_reads_the_axes_by_its_region);
    tcase_add_test(tests, a_source_has_the_tensors_strides);
}
