/* Copies that the driver gets wrong, each beside its nearest neighbours that it gets right. */
#include "support/test.h"

#include <cuda.h>

#define R8 CU_AD_FORMAT_UNSIGNED_INT8, 1
#define R32F CU_AD_FORMAT_FLOAT, 1
#define BC7 CU_AD_FORMAT_BC7_UNORM, 4
#define LAYERED CUDA_ARRAY3D_LAYERED

#define STORAGE(what, ...)                                                                         \
    TEXSURF_STORAGE(.kind = TEXSURF_STORAGE_##what,                                                \
                    .desc = &(CUDA_ARRAY3D_DESCRIPTOR){__VA_ARGS__},                               \
                    .desc_size = sizeof(CUDA_ARRAY3D_DESCRIPTOR))
#define MEMORY(type)                                                                               \
    TEXSURF_STORAGE(.kind = TEXSURF_STORAGE_DEVICE, .memory_type = CU_MEMORYTYPE_##type)

/* Each storage's address serves as its handle. Memory starts at an aligned address. */
static texsurf_status check(const texsurf_storage *from, const texsurf_storage *to,
                            CUDA_MEMCPY3D copy)
{
    copy.srcMemoryType = from->desc ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_UNIFIED;
    copy.dstMemoryType = to->desc ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_UNIFIED;
    copy.srcArray = (CUarray)from;
    copy.dstArray = (CUarray)to;
    copy.srcDevice += 512;
    copy.dstDevice += 512;
    copy.WidthInBytes = copy.WidthInBytes ? copy.WidthInBytes : 16;
    copy.Height = copy.Height ? copy.Height : 1;
    copy.Depth = 1;
    return texsurf_check_raw_copy(NULL, &copy, sizeof copy, to, from, NULL, &err);
}

#define CHECK(from, to, ...) check(from, to, (CUDA_MEMCPY3D){__VA_ARGS__})

START_TEST(an_x_of_64_kib_in_a_layered_chain)
{
    const texsurf_storage *level = STORAGE(LEVEL, 20000, 0, 2, R32F, LAYERED);
    const texsurf_storage *plain = STORAGE(ARRAY, 20000, 0, 2, R32F, LAYERED);
    ASSERT_OK(CHECK(level, MEMORY(HOST), .srcXInBytes = 65532));
    ASSERT_RULE(CHECK(level, MEMORY(HOST), .srcXInBytes = 65536), COPY_ORIGIN);
    ASSERT_SAYS("through device memory");
    ASSERT_OK(CHECK(level, MEMORY(DEVICE), .srcXInBytes = 65536));
    ASSERT_OK(CHECK(plain, MEMORY(HOST), .srcXInBytes = 65536));
    ASSERT_RULE(CHECK(plain, level, .dstXInBytes = 65536), COPY_ORIGIN);
    ASSERT_OK(CHECK(plain, level, .srcXInBytes = 65536));
    ASSERT_RULE(CHECK(level, MEMORY(ARRAY), 0), UNKNOWN_VALUE);

    const texsurf_storage *blocks = STORAGE(LEVEL, 20000, 4, 2, BC7, LAYERED);
    ASSERT_OK(CHECK(MEMORY(DEVICE), blocks, .dstXInBytes = 65520));
    ASSERT_RULE(CHECK(MEMORY(DEVICE), blocks, .dstXInBytes = 65536), COPY_ORIGIN);
    ck_assert_ptr_null(strstr(err.message, "device memory"));
}
END_TEST

static texsurf_status copy_within(const texsurf_storage *array)
{
    return CHECK(array, array, .srcZ = 1, .dstZ = 3);
}

START_TEST(a_copy_between_the_layers_of_one_array)
{
    const texsurf_storage *layers = STORAGE(ARRAY, 32, 8, 4, R8, LAYERED);
    ASSERT_RULE(copy_within(layers), COPY_LAYERS);
    ASSERT_RULE(copy_within(STORAGE(ARRAY, 16, 16, 6, R8, CUDA_ARRAY3D_CUBEMAP)), COPY_LAYERS);
    ASSERT_OK(CHECK(layers, layers, .srcZ = 1, .dstZ = 1, .dstXInBytes = 16));
    ASSERT_OK(CHECK(layers, STORAGE(ARRAY, 32, 8, 4, R8, LAYERED), .srcZ = 1, .dstZ = 3));
    ASSERT_OK(copy_within(STORAGE(LEVEL, 32, 8, 4, R8, LAYERED)));
    ASSERT_OK(copy_within(STORAGE(ARRAY, 32, 0, 4, R8, LAYERED)));
    ASSERT_OK(copy_within(STORAGE(ARRAY, 32, 8, 4, R8, 0)));
    ASSERT_OK(copy_within(STORAGE(ARRAY, 32, 8, 4, BC7, LAYERED)));
}
END_TEST

START_TEST(wide_rows_read_into_unaligned_device_memory)
{
    const texsurf_storage *plane = STORAGE(ARRAY, 50000, 2, 0, R8, 0);
    const texsurf_storage *device = MEMORY(DEVICE);
    ASSERT_RULE(CHECK(plane, device, .WidthInBytes = 40002, .Height = 2), COPY_WIDE_ROWS);
    ASSERT_RULE(CHECK(plane, device, .WidthInBytes = 40000, .dstDevice = 2), COPY_WIDE_ROWS);
    ASSERT_RULE(CHECK(plane, device, .WidthInBytes = 40000, .srcXInBytes = 1), COPY_WIDE_ROWS);
    ASSERT_OK(CHECK(plane, device, .WidthInBytes = 40002, .Height = 2, .dstPitch = 40004));
    ASSERT_OK(CHECK(plane, device, .WidthInBytes = 40000, .srcXInBytes = 1, .dstXInBytes = 5));
    ASSERT_OK(CHECK(plane, device, .WidthInBytes = 32768, .dstDevice = 2));
    ASSERT_RULE(CHECK(plane, device, .WidthInBytes = 32776, .srcXInBytes = 14), COPY_WIDE_ROWS);
    const texsurf_storage *line = STORAGE(ARRAY, 50000, 0, 0, R8, 0);
    ASSERT_OK(CHECK(line, device, .WidthInBytes = 40004, .dstDevice = 1));
    ASSERT_RULE(CHECK(line, device, .WidthInBytes = 40002, .dstDevice = 1), COPY_WIDE_ROWS);
    ASSERT_OK(CHECK(plane, MEMORY(HOST), .WidthInBytes = 40002, .Height = 2));
    ASSERT_OK(CHECK(device, plane, .WidthInBytes = 40002, .Height = 2));
    ASSERT_OK(CHECK(STORAGE(ARRAY, 20000, 2, 2, R32F, LAYERED), device, .WidthInBytes = 40000,
                    .dstDevice = 2));
}
END_TEST

SUITE("copy_faults")
{
    tcase_add_test(tests, an_x_of_64_kib_in_a_layered_chain);
    tcase_add_test(tests, a_copy_between_the_layers_of_one_array);
    tcase_add_test(tests, wide_rows_read_into_unaligned_device_memory);
}
