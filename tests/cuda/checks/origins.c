/* The copy-origin rule refuses just those copies that the driver puts in the wrong place. */
#include "support/driver.h"
#include "support/gpu.h"

#include <stdio.h>

enum {
    TEXEL = 16,
    WIDTH = 4100, /* A little over 64 KiB. */
    LAYERED = CUDA_ARRAY3D_LAYERED,
};

static const struct subject {
    CUDA_ARRAY3D_DESCRIPTOR desc;
    uint32_t levels;
} subjects[] = {
#define TEXELS(height, depth, flags)                                                               \
    {                                                                                              \
        WIDTH, height, depth, CU_AD_FORMAT_UNSIGNED_INT32, 4, flags                                \
    }
    {TEXELS(2, 2, LAYERED), 0}, {TEXELS(2, 2, LAYERED), 1},
    {TEXELS(0, 2, LAYERED), 3}, {TEXELS(2, 1, LAYERED), 3},
    {TEXELS(2, 2, 0), 3},       {TEXELS(WIDTH, 6, CUDA_ARRAY3D_CUBEMAP), 1},
};

static const uint32_t mark[2 * TEXEL / sizeof(uint32_t)] = {7, 7, 7, 7, 7, 7, 7, 7};

/* Whole rows are copied rightly, so they tell where the mark went. */
static bool lands_rightly(const CUDA_MEMCPY3D *copy)
{
    static uint32_t row[WIDTH * TEXEL / sizeof(uint32_t)];
    memset(row, 0, sizeof row);
    CUDA_MEMCPY3D in = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                        .srcHost = row,
                        .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                        .dstArray = copy->dstArray,
                        .WidthInBytes = sizeof row,
                        .Height = 1,
                        .Depth = 1};
    CUDA_MEMCPY3D out = {.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                         .srcArray = copy->dstArray,
                         .dstMemoryType = CU_MEMORYTYPE_HOST,
                         .dstHost = row,
                         .WidthInBytes = sizeof row,
                         .Height = 1,
                         .Depth = 1};
    ASSERT_DRIVER(cuMemcpy3D, &in);
    ASSERT_DRIVER(cuMemcpy3D, copy);
    ASSERT_DRIVER(cuMemcpy3D, &out);
    return row[copy->dstXInBytes / sizeof *row] == mark[0];
}

static int count_surprises(const struct subject *subject, CUarray array, CUdeviceptr device_mark)
{
    const texsurf_storage *storage =
        TEXSURF_STORAGE(.kind = subject->levels ? TEXSURF_STORAGE_LEVEL : TEXSURF_STORAGE_ARRAY,
                        .desc = &subject->desc, .desc_size = sizeof subject->desc,
                        .levels = subject->levels);
    int surprises = 0;
    for (size_t variant = 0; variant < 4 * (subject->desc.Depth > 1 ? 2 : 1); variant++) {
        CUDA_MEMCPY3D copy = {
            .srcMemoryType = variant & 1 ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
            .srcHost = mark,
            .srcDevice = device_mark,
            .dstMemoryType = CU_MEMORYTYPE_ARRAY,
            .dstArray = array,
            .dstXInBytes = variant & 2 ? 65536 : 65536 - TEXEL,
            .WidthInBytes = TEXEL,
            .Height = 1,
            .Depth = variant & 4 ? 2 : 1,
        };
        bool accepted =
            !texsurf_check_raw_copy(NULL, &copy, sizeof copy, storage, NULL, NULL, &err);
        if (accepted == lands_rightly(&copy))
            continue;
        printf(
            "%zux%zux%zu, flags %u, %u levels: %zu slices from the %s to byte %zu are wrongly %s\n",
            subject->desc.Width, subject->desc.Height, subject->desc.Depth, subject->desc.Flags,
            subject->levels, copy.Depth, variant & 1 ? "device" : "host", copy.dstXInBytes,
            accepted ? "accepted" : "refused");
        surprises++;
    }
    return surprises;
}

START_TEST(the_rule_refuses_what_goes_astray)
{
    const struct subject *subject = &subjects[_i];
    CUdeviceptr device_mark;
    CUarray array;
    CUmipmappedArray chain = NULL;
    ASSERT_DRIVER(cuCtxPushCurrent, texsurf_context_get_handle(gpu));
    ASSERT_DRIVER(cuMemAlloc, &device_mark, sizeof mark);
    ASSERT_DRIVER(cuMemcpyHtoD, device_mark, mark, sizeof mark);
    if (subject->levels) {
        ASSERT_DRIVER(cuMipmappedArrayCreate, &chain, &subject->desc, subject->levels);
        ASSERT_DRIVER(cuMipmappedArrayGetLevel, &array, chain, 0);
    } else {
        ASSERT_DRIVER(cuArray3DCreate, &array, &subject->desc);
    }

    int surprises = count_surprises(subject, array, device_mark);
    if (chain)
        ASSERT_DRIVER(cuMipmappedArrayDestroy, chain);
    else
        ASSERT_DRIVER(cuArrayDestroy, array);
    ASSERT_DRIVER(cuMemFree, device_mark);
    ASSERT_DRIVER(cuCtxPopCurrent, &(CUcontext){0});
    ck_assert_int_eq(surprises, 0);
}
END_TEST

SUITE("origins")
{
    tcase_add_loop_test(tests, the_rule_refuses_what_goes_astray, 0, COUNT_OF(subjects));
}
