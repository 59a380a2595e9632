/* Our DLTensor against the upstream header, of whichever version configure found. */
#include "core/dlpack/terms.h"
#include "support/test.h"

#include <stdio.h>

#ifdef DLPACK_HEADER
#include DLPACK_HEADER

#define ASSERT_SAME_FIELD(ours, theirs)                                                            \
    do {                                                                                           \
        ck_assert_uint_eq(offsetof(txs_dl_tensor, ours), offsetof(DLTensor, theirs));              \
        ck_assert_uint_eq(sizeof((txs_dl_tensor){0}.ours), sizeof((DLTensor){0}.theirs));          \
    } while (0)

START_TEST(the_layout_and_the_constants_are_upstreams)
{
    ck_assert_uint_eq(sizeof(txs_dl_tensor), sizeof(DLTensor));
    ASSERT_SAME_FIELD(data, data);
    ASSERT_SAME_FIELD(device_type, device.device_type);
    ASSERT_SAME_FIELD(device_id, device.device_id);
    ASSERT_SAME_FIELD(ndim, ndim);
    ASSERT_SAME_FIELD(code, dtype.code);
    ASSERT_SAME_FIELD(bits, dtype.bits);
    ASSERT_SAME_FIELD(lanes, dtype.lanes);
    ASSERT_SAME_FIELD(shape, shape);
    ASSERT_SAME_FIELD(strides, strides);
    ASSERT_SAME_FIELD(byte_offset, byte_offset);

    const int ours[] = {TXS_DL_CPU,          TXS_DL_CUDA,   TXS_DL_CUDA_HOST,
                        TXS_DL_CUDA_MANAGED, TXS_DL_INT,    TXS_DL_UINT,
                        TXS_DL_FLOAT,        TXS_DL_BFLOAT, TXS_DL_COMPLEX};
    const int theirs[] = {kDLCPU,  kDLCUDA,  kDLCUDAHost, kDLCUDAManaged, kDLInt,
                          kDLUInt, kDLFloat, kDLBfloat,   kDLComplex};
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        ck_assert_int_eq(ours[i], theirs[i]);
#ifdef DLPACK_MAJOR_VERSION
    ck_assert_int_eq(TXS_DL_BOOL, kDLBool);
#endif
}
END_TEST

START_TEST(a_tensor_of_theirs_fills_an_image)
{
    int16_t columns[] = {0, 1, 4, 2, 5, 3, 6};
    DLTensor tensor = {columns,           {kDLCPU, 0},    2, {kDLInt, 16, 1}, (int64_t[]){2, 3},
                       (int64_t[]){1, 2}, sizeof *columns};
    texsurf_array_desc desc;
    texsurf_source source;
    texsurf_image *image;
    const texsurf_dlpack *dlpack = TEXSURF_DLPACK(.tensor = &tensor);
    ASSERT_OK(texsurf_dlpack_get_desc(dlpack, &desc, sizeof desc, &err));
    ASSERT_OK(texsurf_dlpack_get_source(dlpack, &source, sizeof source, &err));
    ASSERT_OK(texsurf_image_create(&desc, &image, &err));
    ASSERT_OK(texsurf_image_write(image, NULL, &source, &err));
    const int16_t *rows = texsurf_image_get_data(image, 0);
    for (int i = 0; i < 6; i++)
        ck_assert_int_eq(rows[i], i + 1);
    texsurf_image_release(image);
}
END_TEST

SUITE("dlpack-upstream")
{
    tcase_add_test(tests, the_layout_and_the_constants_are_upstreams);
    tcase_add_test(tests, a_tensor_of_theirs_fills_an_image);
}

int main(void)
{
    return run_suites(CK_FORK_GETENV);
}
#else
int main(void)
{
    puts("skipped: configure found no dlpack.h");
    return EXIT_SKIP;
}
#endif
