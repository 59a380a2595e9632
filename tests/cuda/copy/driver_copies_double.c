/* The copies that the driver is asked to make. */
#include "cuda/sent.h"

static double_operand in_array(const texsurf_array *array, uint32_t level, size_t x_bytes, size_t y,
                               size_t z)
{
    return (double_operand){CU_MEMORYTYPE_ARRAY, texsurf_array_get_handle(array, level),
                            .origin = {x_bytes, y, z}};
}

static double_operand in_memory(CUmemorytype type, uint64_t address, size_t pitch, size_t height)
{
    return (double_operand){type, .address = address, .pitch = pitch, .height = height};
}

static double_operand in_bytes(uint64_t address, size_t size)
{
    return (double_operand){.address = address, .pitch = size, .height = 1};
}

static void assert_operand(const double_operand *got, const double_operand *want)
{
    ASSERT_FIELD(type);
    ck_assert_ptr_eq(got->array, want->array);
    ASSERT_FIELD(address);
    ASSERT_FIELD(origin);
    ASSERT_FIELD(pitch);
    ASSERT_FIELD(height);
}

static void assert_copy(unsigned index, double_operand to, double_operand from, size_t row_bytes,
                        size_t rows, size_t slices)
{
    ck_assert_uint_lt(index, sent->copies);
    const double_copy *got = &sent->copy[index];
    const double_copy *want = &(double_copy){.extent = {row_bytes, rows, slices}};
    ck_assert_ptr_eq(got->stream, stream);
    assert_operand(&got->to, &to);
    assert_operand(&got->from, &from);
    ASSERT_FIELD(extent);
    ck_assert_uint_eq(sent->launches, 0);
}

START_TEST(a_region_counts_bytes_along_x)
{
    static unsigned char host[8192];
    texsurf_array *array = ARRAY(3D, RGBA16, 40, 30, 20, .levels = 2);
    const texsurf_region *region =
        TEXSURF_REGION(.level = 1, .x = 3, .y = 2, .z = 1, .width = 7, .height = 5, .depth = 4);
    ASSERT_OK(texsurf_array_write(array, region,
                                  TEXSURF_SOURCE(.host = host, .size = sizeof host, .offset = 9,
                                                 .stride_y = 100, .stride_z = 600),
                                  stream, &err));
    ASSERT_OK(texsurf_array_read(array, region, TEXSURF_TARGET(.host = host, .size = sizeof host),
                                 stream, &err));
    ck_assert_uint_eq(sent->copies, 2);
    double_operand inside = in_array(array, 1, 24, 2, 1);
    assert_copy(0, inside, in_memory(CU_MEMORYTYPE_HOST, (uintptr_t)host + 9, 100, 6), 56, 5, 4);
    assert_copy(1, in_memory(CU_MEMORYTYPE_HOST, (uintptr_t)host, 56, 5), inside, 56, 5, 4);
}
END_TEST

START_TEST(blocks_count_as_texels)
{
    texsurf_array *array = ARRAY(2D, BC7, 22, 18);
    uint64_t memory = new_memory(4096);
    ASSERT_OK(texsurf_array_write(array, TEXSURF_REGION(.x = 8, .y = 4),
                                  TEXSURF_SOURCE(.device = memory), stream, &err));
    assert_copy(0, in_array(array, 0, 32, 1, 0), in_memory(CU_MEMORYTYPE_DEVICE, memory, 64, 4), 64,
                4, 1);
}
END_TEST

START_TEST(layers_of_lines_are_slices_of_one_row)
{
    texsurf_array *array = ARRAY(1D_LAYERED, R32F, 10, .layers = 6);
    texsurf_buffer *pinned =
        new_buffer(TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PINNED, .size = 4096));
    ASSERT_OK(texsurf_array_read(array, TEXSURF_REGION(.layer = 2, .layers = 3),
                                 TEXSURF_TARGET(.buffer = pinned, .stride_z = 48), stream, &err));
    assert_copy(0, in_memory(CU_MEMORYTYPE_UNIFIED, texsurf_buffer_get_address(pinned), 48, 1),
                in_array(array, 0, 0, 0, 2), 40, 1, 3);
}
END_TEST

START_TEST(some_faces_of_each_cube_take_a_copy_for_each)
{
    texsurf_array *array = ARRAY(CUBE_LAYERED, R8, 8, .layers = 3);
    uint64_t memory = new_memory(4096);
    ASSERT_OK(texsurf_array_write(array, TEXSURF_REGION(.layer = 1, .face = 3, .faces = 2),
                                  TEXSURF_SOURCE(.device = memory), stream, &err));
    ck_assert_uint_eq(sent->copies, 2);
    for (unsigned cube = 0; cube < 2; cube++)
        assert_copy(cube, in_array(array, 0, 0, 0, 9 + 6 * cube),
                    in_memory(CU_MEMORYTYPE_DEVICE, memory + 128 * cube, 8, 8), 8, 8, 2);
}
END_TEST

START_TEST(arrays_of_different_shapes_exchange_slices)
{
    texsurf_array *volume = ARRAY(3D, RG32F, 16, 16, 16);
    texsurf_array *stack = ARRAY(2D_LAYERED, BC1, 64, 64, .layers = 5, .levels = 2);
    ASSERT_OK(texsurf_array_copy(volume, TEXSURF_REGION(.x = 1, .y = 2, .z = 9), stack,
                                 TEXSURF_REGION(.level = 1, .x = 12, .y = 16, .layer = 2), stream,
                                 &err));
    ck_assert_uint_eq(sent->copies, 1);
    assert_copy(0, in_array(volume, 0, 8, 2, 9), in_array(stack, 1, 24, 4, 2), 40, 4, 3);
}
END_TEST

START_TEST(another_devices_array_is_copied_as_a_peer)
{
    texsurf_context *far = make_context(TEXSURF_CONTEXT_DESC(.device = 1));
    texsurf_array *source = counting_array(far, 0);
    texsurf_array *target = new_array(PROBE_ARRAY_DESC());
    ASSERT_OK(texsurf_array_copy(target, TEXSURF_REGION(.y = 1), source,
                                 TEXSURF_REGION(.x = 4, .y = 60), stream, &err));
    assert_copy(0, in_array(target, 0, 0, 1, 0), in_array(source, 0, 16, 60, 0), 240, 4, 1);
    ck_assert_str_eq(sent->copy[0].function, "cuMemcpy3DPeerAsync");
    texsurf_array_release(source);
    texsurf_context_release(far);
}
END_TEST

START_TEST(memory_goes_in_rows_or_as_one_run)
{
    texsurf_buffer *pitched =
        new_buffer(TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PITCHED, .format = TEXSURF_FORMAT_RG8,
                                       .width = 10, .height = 3));
    uint64_t memory = new_memory(4096);
    const texsurf_extent *extent =
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_RG8, .width = 10, .height = 3);
    const texsurf_source *source = TEXSURF_SOURCE(.device = memory, .offset = 5);
    ASSERT_OK(texsurf_memory_copy(context, TEXSURF_TARGET(.buffer = pitched), extent, source,
                                  stream, &err));
    ASSERT_OK(texsurf_memory_copy(context, TEXSURF_TARGET(.device = memory + 100), extent, source,
                                  stream, &err));
    assert_copy(0, in_memory(CU_MEMORYTYPE_DEVICE, texsurf_buffer_get_address(pitched), 512, 3),
                in_memory(CU_MEMORYTYPE_DEVICE, memory + 5, 20, 3), 20, 3, 1);
    assert_copy(1, in_bytes(memory + 100, 60), in_bytes(memory + 5, 60), 60, 1, 1);
}
END_TEST

START_TEST(buffers_take_their_offsets)
{
    texsurf_buffer *buffer = new_buffer(TEXSURF_BUFFER_DESC(.size = 100));
    uint64_t address = texsurf_buffer_get_address(buffer);
    unsigned char host[4] = {1, 2, 3, 4};
    ASSERT_OK(texsurf_buffer_write(buffer, 10, host, 3, stream, &err));
    ASSERT_OK(texsurf_buffer_clear(buffer, 12, 0xAB, 7, stream, &err));
    ASSERT_OK(texsurf_buffer_read(buffer, 11, host, 2, stream, &err));
    assert_copy(0, in_bytes(address + 10, 3), in_bytes((uintptr_t)host, 3), 3, 1, 1);
    assert_copy(1, in_bytes(address + 12, 7), (double_operand){0}, 7, 1, 1);
    assert_copy(2, in_bytes((uintptr_t)host, 2), in_bytes(address + 11, 2), 2, 1, 1);
    ck_assert_mem_eq(host, "\2\xAB\3\4", 4);
}
END_TEST

START_TEST(the_cpu_packs_pageable_rgb_for_the_driver)
{
    texsurf_array *array = ARRAY(2D, RGBA8, 2, 2);
    unsigned char texels[16];
    ASSERT_OK(texsurf_array_write(array, NULL,
                                  TEXSURF_SOURCE(.host = "abcdefghijkl", .size = 12, .channels = 3,
                                                 .offset = 6, .stride_y = -6),
                                  stream, &err));
    assert_copy(0, in_array(array, 0, 0, 0, 0),
                in_memory(CU_MEMORYTYPE_HOST, sent->copy[0].from.address, 8, 2), 8, 2, 1);
    ASSERT_OK(
        texsurf_array_read(array, NULL, TEXSURF_TARGET(.host = texels, .size = 16), stream, &err));
    ck_assert_mem_eq(texels, "ghi\377jkl\377abc\377def\377", 16);
}
END_TEST

/* The driver takes arrays of blocks through memory, where a kernel would take others directly. */
START_TEST(layers_of_one_array_never_meet_in_one_copy)
{
    texsurf_array *array = ARRAY(2D_LAYERED, BC1, 8, 8, .layers = 4);
    ASSERT_OK(texsurf_array_copy(array, TEXSURF_REGION(.layer = 3), array,
                                 TEXSURF_REGION(.layer = 1, .layers = 1), stream, &err));
    double_operand between = in_memory(CU_MEMORYTYPE_DEVICE, sent->copy[0].to.address, 16, 2);
    assert_copy(0, between, in_array(array, 0, 0, 0, 1), 16, 2, 1);
    assert_copy(1, in_array(array, 0, 0, 0, 3), between, 16, 2, 1);

    array = ARRAY(CUBE, R8, 8);
    ASSERT_OK(texsurf_array_copy(array, TEXSURF_REGION(.face = 3), array,
                                 TEXSURF_REGION(.face = 1, .faces = 1), stream, &err));
    ck_assert(sent->copies == 0 && sent->launches == 1);
}
END_TEST

START_TEST(unaligned_reads_go_in_columns_of_32_kib)
{
    texsurf_array *array = ARRAY(2D, R16, 20001, 16);
    bool managed = _i;
    CUdeviceptr memory = managed ? 0 : new_memory(1 << 20);
    cuCtxPushCurrent(texsurf_context_get_handle(context));
    ck_assert(!managed || !cuMemAllocManaged(&memory, 1 << 20, CU_MEM_ATTACH_GLOBAL));
    ASSERT_OK(texsurf_array_read(array, NULL, TEXSURF_TARGET(.device = memory), stream, &err));
    CUmemorytype type = managed ? CU_MEMORYTYPE_UNIFIED : CU_MEMORYTYPE_DEVICE;
    for (unsigned i = 0; i < 2; i++)
        assert_copy(i, in_memory(type, memory + 32768 * i, 40002, 16),
                    in_array(array, 0, 32768 * i, 0, 0), i ? 7234 : 32768, 16, 1);

    ASSERT_OK(texsurf_array_read(array, NULL, TEXSURF_TARGET(.device = memory, .stride_y = 40004),
                                 stream, &err));
    ck_assert_uint_eq(sent->copies, 3);
    ck_assert(!cuCtxSynchronize() && (!managed || !cuMemFree(memory)));
    cuCtxPopCurrent(NULL);
}
END_TEST

START_TEST(far_blocks_go_with_the_columns_before_them)
{
    texsurf_array *array = ARRAY(2D_LAYERED, BC7, 20000, 4, .layers = 2, .levels = 2);
    uint64_t memory = new_memory(16);
    ASSERT_OK(texsurf_array_write(array, TEXSURF_REGION(.x = 16388, .width = 4, .layer = 1),
                                  TEXSURF_SOURCE(.device = memory), stream, &err));
    uint64_t temporary = sent->copy[0].to.address;
    double_operand row = in_memory(CU_MEMORYTYPE_DEVICE, temporary, 48, 1);
    assert_copy(0, row, in_array(array, 0, 65520, 0, 1), 48, 1, 1);
    assert_copy(1, in_bytes(temporary + 32, 16), in_bytes(memory, 16), 16, 1, 1);
    assert_copy(2, in_array(array, 0, 65520, 0, 1), row, 48, 1, 1);
}
END_TEST

START_TEST(a_wrapped_level_overlaps_its_chain)
{
    texsurf_array *chain = ARRAY(2D, R32F, 16, 16, .levels = 3);
    texsurf_array *level;
    ASSERT_OK(
        texsurf_array_wrap(context, texsurf_array_get_handle(chain, 1), 0, NULL, &level, &err));
    const texsurf_region *left = TEXSURF_REGION(.width = 4);
    ASSERT_RULE(
        texsurf_array_copy(chain, TEXSURF_REGION(.level = 1, .x = 3), level, left, stream, &err),
        COPY_OVERLAP);
    ASSERT_OK(
        texsurf_array_copy(chain, TEXSURF_REGION(.level = 1, .x = 4), level, left, stream, &err));
    ASSERT_OK(texsurf_array_copy(chain, NULL, level, left, stream, &err));
    texsurf_array_release(level);
}
END_TEST

SUITE("driver-copies")
{
    add_sent_fixture(tests);
    tcase_add_test(tests, a_region_counts_bytes_along_x);
    tcase_add_test(tests, blocks_count_as_texels);
    tcase_add_test(tests, layers_of_lines_are_slices_of_one_row);
    tcase_add_test(tests, some_faces_of_each_cube_take_a_copy_for_each);
    tcase_add_test(tests, arrays_of_different_shapes_exchange_slices);
    tcase_add_test(tests, another_devices_array_is_copied_as_a_peer);
    tcase_add_test(tests, memory_goes_in_rows_or_as_one_run);
    tcase_add_test(tests, buffers_take_their_offsets);
    tcase_add_test(tests, the_cpu_packs_pageable_rgb_for_the_driver);
    tcase_add_test(tests, layers_of_one_array_never_meet_in_one_copy);
    tcase_add_loop_test(tests, unaligned_reads_go_in_columns_of_32_kib, 0, 2);
    tcase_add_test(tests, far_blocks_go_with_the_columns_before_them);
    tcase_add_test(tests, a_wrapped_level_overlaps_its_chain);
}
