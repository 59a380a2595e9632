/* Imports, exports and semaphores on the double, for which any file of the right size will do. */
#include "cuda/guest/host.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MEMORY_BYTES = 8 << 20
};

#define MEMORY(...) TEXSURF_VULKAN_MEMORY(.fd = memory_fd, .size = MEMORY_BYTES, __VA_ARGS__)

static host busy;
static const double_log *sent;
static int memory_fd, semaphore_fd, first_free_fd;

static void set_up(void)
{
    busy = open_host(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_NEVER_STALL));
    sent = double_start_log();
    memory_fd = memfd_create("memory", 0);
    semaphore_fd = memfd_create("semaphore", 0);
    ck_assert_int_eq(ftruncate(memory_fd, MEMORY_BYTES), 0);
    close(first_free_fd = dup(memory_fd));
    start_long_kernel(&busy);
    start_capture(&busy);
}

/* The caller's descriptors are still open, and no copy of them is. */
static void tear_down(void)
{
    assert_undisturbed(&busy);
    close_host(&busy);
    assert_books_closed();
    ck_assert_int_eq(fcntl(first_free_fd, F_GETFD), -1);
    ck_assert_int_eq(close(memory_fd), 0);
    ck_assert_int_eq(close(semaphore_fd), 0);
}

static texsurf_vulkan_image image_like(const texsurf_array_desc *desc)
{
    texsurf_vulkan_image image;
    ASSERT_OK(texsurf_array_desc_to_vulkan(desc, &image, sizeof image, &err));
    return image;
}

/* Layers and faces lie a whole chain of 6 levels apart. */
START_TEST(each_shape_reaches_the_driver_in_its_own_terms)
{
    static const struct {
        texsurf_shape shape;
        uint32_t height, depth, layers;
        size_t driver_height, driver_depth;
        unsigned flags;
    } rows[] = {
        {TEXSURF_SHAPE_1D, 1, 1, 1, 0, 0, 0},
        {TEXSURF_SHAPE_2D, 1, 1, 1, 1, 0, 0},
        {TEXSURF_SHAPE_3D, 32, 1, 1, 32, 1, 0},
        {TEXSURF_SHAPE_1D_LAYERED, 1, 1, 5, 0, 5, CUDA_ARRAY3D_LAYERED},
        {TEXSURF_SHAPE_2D_LAYERED, 32, 1, 6, 32, 6, CUDA_ARRAY3D_LAYERED},
        {TEXSURF_SHAPE_CUBE, 32, 1, 1, 32, 6, CUDA_ARRAY3D_CUBEMAP},
        {TEXSURF_SHAPE_CUBE_LAYERED, 32, 1, 2, 32, 12, CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_LAYERED},
    };
    texsurf_vulkan_image image = image_like(
        TEXSURF_ARRAY_DESC(.shape = rows[_i].shape, .format = TEXSURF_FORMAT_RG16F, .width = 32,
                           .height = rows[_i].height, .depth = rows[_i].depth,
                           .layers = rows[_i].layers, .levels = 4));
    image.usage |= _i % 2 ? 0x10 : 0;
    texsurf_array *array;
    ASSERT_OK(texsurf_array_import(busy.context, MEMORY(.offset = 4096), &image, &array, &err));

    const double_array *got = &sent->array[0];
    ck_assert(got->imported && got->offset == 4096 && got->levels == (_i < 3 ? 4 : 6) &&
              got->desc.Width == 32);
    ck_assert(got->desc.Format == CU_AD_FORMAT_HALF && got->desc.NumChannels == 2);
    ck_assert_uint_eq(got->desc.Height, rows[_i].driver_height);
    ck_assert_uint_eq(got->desc.Depth, rows[_i].driver_depth);
    ck_assert_uint_eq(got->desc.Flags, rows[_i].flags | CUDA_ARRAY3D_SURFACE_LDST |
                                           (_i % 2 ? CUDA_ARRAY3D_COLOR_ATTACHMENT : 0U));
    ck_assert(sent->import.size == MEMORY_BYTES && sent->import.flags == 0);
    ck_assert_ptr_eq(texsurf_array_get_mipmapped_handle(array), got->handle);
    ck_assert(texsurf_array_get_handle(array, 3) && !texsurf_array_get_handle(array, 4));
    texsurf_array_release(array);
}
END_TEST

START_TEST(blocks_get_no_surface_flag_and_dedicated_memory_its_own)
{
    texsurf_vulkan_image image =
        image_like(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_BC7,
                                      .width = 64, .height = 64, .flags = TEXSURF_ARRAY_GATHER));
    texsurf_array *array;
    ASSERT_OK(texsurf_array_import(busy.context, MEMORY(.dedicated = 1), &image, &array, &err));
    ck_assert_uint_eq(sent->array[0].desc.Flags, CUDA_ARRAY3D_TEXTURE_GATHER);
    ck_assert_uint_eq(sent->array[0].levels, 1);
    ck_assert_uint_eq(sent->import.flags, CUDA_EXTERNAL_MEMORY_DEDICATED);
    texsurf_array_release(array);
}
END_TEST

START_TEST(far_levels_in_dedicated_memory_have_a_chain_of_their_own)
{
    texsurf_vulkan_image image =
        image_like(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_RGBA32F,
                                      .width = 16384, .height = 16384, .levels = 15));
    texsurf_array *array;
    ck_assert_int_eq(ftruncate(memory_fd, (off_t)image.size), 0);
    ASSERT_OK(texsurf_array_import(
        busy.context, TEXSURF_VULKAN_MEMORY(.fd = memory_fd, .size = image.size, .dedicated = 1),
        &image, &array, &err));
    ck_assert(sent->arrays == 2 && sent->array[1].offset == UINT64_C(1) << 32);
    texsurf_array_release(array);
}
END_TEST

/* Vulkan may still be drawing into it. */
START_TEST(shared_memory_is_never_reused)
{
    const texsurf_array_desc *desc = PROBE_ARRAY_DESC(.levels = 2);
    const texsurf_buffer_desc *bytes = TEXSURF_BUFFER_DESC(.size = 100);
    for (unsigned round = 0; round < 4; round++) {
        texsurf_vulkan_memory memory[2] = {{.fd = -1}, {.fd = -1}};
        texsurf_array *array;
        texsurf_buffer *buffer;
        ASSERT_OK(round == 2 ? texsurf_array_create(busy.context, desc, &array, &err)
                             : texsurf_array_create_exported(busy.context, desc, &memory[0],
                                                             sizeof *memory, &array, &err));
        ASSERT_OK(round == 2 ? texsurf_buffer_create(busy.context, bytes, &buffer, &err)
                             : texsurf_buffer_create_exported(busy.context, bytes, &memory[1],
                                                              sizeof *memory, &buffer, &err));
        for (int i = 0; i < 2 && round != 2; i++)
            ck_assert(memory[i].size == 2 << 20 && memory[i].dedicated == (i == 0) &&
                      close(memory[i].fd) == 0);
        ASSERT_OK(texsurf_array_release_after(array, busy.ours, &err));
        ASSERT_OK(texsurf_buffer_release_after(buffer, busy.ours, &err));
        catch_up(&busy, busy.ours);
        ck_assert_uint_eq(retired_objects(busy.context), 2 * (round + 1));
    }
}
END_TEST

#define ROWS(...)                                                                                  \
    TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PITCHED, .format = TEXSURF_FORMAT_RGBA8,            \
                        .width = 1000, .height = 600, __VA_ARGS__)

START_TEST(rows_keep_vulkans_pitch)
{
    texsurf_buffer *buffer;
    texsurf_buffer_desc desc;
    ASSERT_RULE(texsurf_buffer_import(busy.context, MEMORY(), ROWS(), &buffer, &err),
                SHARED_LAYOUT);
    ASSERT_RULE(texsurf_buffer_import(busy.context, MEMORY(.offset = 7 << 20), ROWS(.pitch = 4000),
                                      &buffer, &err),
                MEMORY_BOUNDS);
    ASSERT_OK(texsurf_buffer_import(busy.context, MEMORY(.offset = 1024), ROWS(.pitch = 4032),
                                    &buffer, &err));
    texsurf_buffer_get_desc(buffer, &desc, sizeof desc);
    ck_assert(desc.pitch == 4032 && desc.size == 4032 * 600);
    ck_assert(sent->imported_buffer.offset == 1024 && sent->imported_buffer.size == desc.size);
    texsurf_buffer_release(buffer);

    texsurf_vulkan_memory memory;
    ASSERT_OK(texsurf_buffer_create_exported(busy.context, ROWS(), &memory, sizeof memory, &buffer,
                                             &err));
    texsurf_buffer_get_desc(buffer, &desc, sizeof desc);
    ck_assert(desc.pitch == 4096 && memory.size == 4 << 20 && close(memory.fd) == 0);
    texsurf_buffer_release(buffer);
}
END_TEST

START_TEST(bad_descriptors_and_requests_are_named)
{
    texsurf_buffer *buffer;
    texsurf_semaphore *semaphore;
    texsurf_vulkan_memory memory = *MEMORY();
    const texsurf_buffer_desc *desc = TEXSURF_BUFFER_DESC(.size = 100);
    const int wrong[] = {-1, first_free_fd, semaphore_fd};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        memory.fd = wrong[i];
        ASSERT_RULE(texsurf_buffer_import(busy.context, &memory, desc, &buffer, &err),
                    SHARED_DESCRIPTOR);
    }
    ASSERT_RULE(texsurf_semaphore_import(busy.context, memory_fd, 0, &semaphore, &err),
                SHARED_DESCRIPTOR);
    ASSERT_RULE(texsurf_semaphore_import(busy.context, semaphore_fd, 2, &semaphore, &err),
                UNKNOWN_VALUE);
    ASSERT_RULE(texsurf_buffer_import(busy.context, TEXSURF_VULKAN_MEMORY(.fd = memory_fd), desc,
                                      &buffer, &err),
                MEMORY_BOUNDS);
    memory = *TEXSURF_VULKAN_MEMORY(.fd = memory_fd, .size = 1 << 30, .offset = MEMORY_BYTES);
    ASSERT_RULE(texsurf_buffer_import(busy.context, &memory, desc, &buffer, &err), MEMORY_BOUNDS);
    ASSERT_RULE(texsurf_buffer_create_exported(busy.context, desc, &memory, 8, &buffer, &err),
                STRUCT_SIZE);
    ASSERT_RULE(texsurf_buffer_create_exported(
                    busy.context, TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PINNED, .size = 1),
                    &memory, sizeof memory, &buffer, &err),
                MEMORY_KIND);
    ck_assert(memory.fd == -1 && !buffer);
}
END_TEST

static texsurf_semaphore *import_semaphore(texsurf_semaphore_type type)
{
    texsurf_semaphore *semaphore;
    ASSERT_OK(texsurf_semaphore_import(busy.context, semaphore_fd, type, &semaphore, &err));
    return semaphore;
}

START_TEST(a_binary_semaphore_has_no_value)
{
    texsurf_semaphore *semaphore = import_semaphore(TEXSURF_SEMAPHORE_BINARY);
    ASSERT_RULE(texsurf_semaphore_signal(semaphore, 1, busy.ours, &err), SEMAPHORE_VALUE);
    ASSERT_RULE(texsurf_semaphore_wait(semaphore, 1, busy.ours, &err), SEMAPHORE_VALUE);
    for (unsigned i = 0; i < 4; i++) {
        ASSERT_OK((i % 2 ? texsurf_semaphore_signal : texsurf_semaphore_wait)(semaphore, 0,
                                                                              busy.ours, &err));
        const double_semaphore *got = &sent->semaphore[i];
        ck_assert(got->type == CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD &&
                  got->signals == i % 2 && got->stream == busy.ours);
    }
    /* Destroying it would wait for the long kernel. */
    ASSERT_OK(texsurf_semaphore_release_after(semaphore, busy.ours, &err));
    catch_up(&busy, busy.ours);
    ck_assert_uint_eq(retired_objects(busy.context), 1);
}
END_TEST

START_TEST(a_timeline_only_rises)
{
    texsurf_semaphore *timeline = import_semaphore(TEXSURF_SEMAPHORE_TIMELINE);
    ASSERT_RULE(texsurf_semaphore_signal(timeline, 0, busy.ours, &err), SEMAPHORE_VALUE);
    ASSERT_OK(texsurf_semaphore_signal(timeline, 220, busy.ours, &err));
    ASSERT_RULE(texsurf_semaphore_signal(timeline, 220, busy.ours, &err), SEMAPHORE_VALUE);
    ASSERT_RULE(texsurf_semaphore_signal(timeline, 5, busy.busy, &err), SEMAPHORE_VALUE);

    /* Vulkan will have raised it by then, as far as this stream goes. Another may be the one. */
    ASSERT_OK(texsurf_semaphore_wait(timeline, 300, busy.ours, &err));
    ASSERT_OK(texsurf_semaphore_wait(timeline, 250, busy.ours, &err));
    ASSERT_RULE(texsurf_semaphore_signal(timeline, 300, busy.ours, &err), SEMAPHORE_VALUE);
    ASSERT_OK(texsurf_semaphore_signal(timeline, 300, busy.busy, &err));
    ASSERT_OK(texsurf_semaphore_signal(timeline, UINT64_C(1) << 40, busy.captured, &err));

    ck_assert_uint_eq(sent->semaphores, 5);
    ck_assert_uint_eq(sent->semaphore[1].value, 300);
    ck_assert_uint_eq(sent->semaphore[4].value, UINT64_C(1) << 40);
    ck_assert_uint_eq(sent->semaphore[4].type,
                      CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD);
    texsurf_semaphore_release(timeline);
}
END_TEST

static texsurf_status wait_and_signal(void *timeline, CUstream stream, texsurf_error *failure)
{
    texsurf_status status = texsurf_semaphore_wait(timeline, 1, stream, failure);
    return status != TEXSURF_OK ? status : texsurf_semaphore_signal(timeline, 2, stream, failure);
}

START_TEST(a_rehearsal_leaves_a_timeline_alone)
{
    texsurf_semaphore *timeline = import_semaphore(TEXSURF_SEMAPHORE_TIMELINE);
    ASSERT_OK(texsurf_context_preload(busy.context, wait_and_signal, timeline, &err));
    ck_assert_uint_eq(sent->semaphores, 0);
    ASSERT_OK(wait_and_signal(timeline, busy.ours, &err));
    texsurf_semaphore_release(timeline);
}
END_TEST

START_TEST(a_device_is_found_by_its_uuid)
{
    uint8_t uuid[16];
    uint32_t found;
    for (uint32_t device = 0; device < 2; device++) {
        ASSERT_OK(texsurf_device_get_uuid(device, uuid, &err));
        ck_assert_uint_eq(uuid[15], 0xd0 + device);
        ASSERT_OK(texsurf_device_from_uuid(uuid, &found, &err));
        ck_assert_uint_eq(found, device);
    }
    uuid[15] = 0;
    ASSERT_FAILS(texsurf_device_from_uuid(uuid, &found, &err), TEXSURF_E_NOT_FOUND, "d1d1d1d1");
    ASSERT_RULE(texsurf_device_get_uuid(2, uuid, &err), DEVICE_INDEX);
}
END_TEST

SUITE("vulkan")
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, each_shape_reaches_the_driver_in_its_own_terms, 0, LAST_SHAPE);
    tcase_add_test(tests, blocks_get_no_surface_flag_and_dedicated_memory_its_own);
    tcase_add_test(tests, far_levels_in_dedicated_memory_have_a_chain_of_their_own);
    tcase_add_test(tests, shared_memory_is_never_reused);
    tcase_add_test(tests, rows_keep_vulkans_pitch);
    tcase_add_test(tests, bad_descriptors_and_requests_are_named);
    tcase_add_test(tests, a_binary_semaphore_has_no_value);
    tcase_add_test(tests, a_timeline_only_rises);
    tcase_add_test(tests, a_rehearsal_leaves_a_timeline_alone);
    tcase_add_test(tests, a_device_is_found_by_its_uuid);
}
