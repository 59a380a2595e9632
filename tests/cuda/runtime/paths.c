#include "cuda/runtime/paths.h"

#include "double/double.h"

#include <texsurf/convert.h>

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define STEP(call)                                                                                 \
    for (texsurf_status status_; (status_ = (call)) != TEXSURF_OK;)                                \
        if (!step_failed(#call, status_))                                                          \
    return

#define EXPECT(condition) ((condition) ? (void)0 : note_wrong(#condition))

/* The fields for a whole array of host memory. */
#define ALL_OF(array) .host = (array), .size = sizeof(array)

enum {
    ROW_BYTES = PROBE_EDGE * 4,
    /* Enough for copies on the device to go by the library's kernels. */
    LARGE_EDGE = 512,
    VAST_BYTES = 300 << 20,
};

static uint32_t sent[PROBE_TEXELS];
static uint32_t received[PROBE_TEXELS];

static char probes_path[32];
static int memory_fd, semaphore_fd; /* What the double takes for Vulkan's. */
static void *vast;

static bool came_back(void)
{
    bool same = memcmp(sent, received, sizeof sent) == 0;
    memset(received, 0, sizeof received);
    return same;
}

static void end_loan(void *own)
{
    ((scene *)own)->loans--;
}

#define LOAN(own) TEXSURF_LOAN(.done = end_loan, .user = (own))

/* Counted afterwards, so that a loan which ends in spite of a failure shows. */
#define BORROW(own, call)                                                                          \
    STEP(call);                                                                                    \
    (own)->loans++

static void prepare_input(void)
{
    random_fill(&(rng){1}, sent, sizeof sent);
    vast = mmap(NULL, VAST_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int file = memfd_create("probes.ptx", 0);
    ck_assert_int_gt(dprintf(file, "%s", probes_ptx), 0);
    snprintf(probes_path, sizeof probes_path, "/proc/self/fd/%d", file);
    memory_fd = memfd_create("memory", 0);
    semaphore_fd = memfd_create("semaphore", 0);
    ck_assert_int_eq(ftruncate(memory_fd, 2 * PROBE_BYTES), 0);
}

static void unmap(void *context)
{
    cuCtxPushCurrent(context);
    cuMemFree((uintptr_t)vast);
    cuCtxPopCurrent(NULL);
}

/* Nothing touches it, so it costs nothing. */
static texsurf_buffer *map_vast_memory(texsurf_context *context)
{
    CUcontext handle = texsurf_context_get_handle(context);
    cuCtxPushCurrent(handle);
    double_map(vast, VAST_BYTES);
    cuCtxPopCurrent(NULL);
    texsurf_buffer *buffer;
    ASSERT_OK(texsurf_buffer_wrap(context, (uintptr_t)vast, 1,
                                  TEXSURF_LOAN(.done = unmap, .user = handle), &buffer, &err));
    return buffer;
}

void make_lender(scene *lender)
{
    if (!*probes_path)
        prepare_input();
    texsurf_context *context = lender->contexts[0] = make_context(NULL);
    lender->buffers[0] = make_buffer(context, TEXSURF_BUFFER_DEVICE, PROBE_BYTES);
    lender->buffers[1] = map_vast_memory(context);
    lender->arrays[0] = counting_array(context, 0);
    ASSERT_OK(
        texsurf_array_create(context, PROBE_ARRAY_DESC(.levels = 3), &lender->arrays[1], &err));
    ASSERT_OK(texsurf_texture_create(lender->arrays[0], NULL, NULL, &lender->textures[0], &err));
    ASSERT_OK(texsurf_surface_create(lender->arrays[0], 0, &lender->surfaces[0], &err));
    ASSERT_OK(
        texsurf_module_load(context, probes_ptx, strlen(probes_ptx), &lender->modules[0], &err));
    ASSERT_OK(texsurf_module_get_kernel(lender->modules[0], "peek", &lender->kernels[0], &err));
}

/* Parents go first, which is the harder order. */
void release_scene(scene *scene)
{
    for (size_t i = 0; i < SCENE_SLOTS; i++) {
        texsurf_context_release(scene->contexts[i]);
        texsurf_stream_release(scene->streams[i]);
        texsurf_event_release(scene->events[i]);
        texsurf_buffer_release(scene->buffers[i]);
        texsurf_array_release(scene->arrays[i]);
        texsurf_tile_pool_release(scene->pools[i]);
        texsurf_frame_release(scene->frames[i]);
        texsurf_semaphore_release(scene->semaphores[i]);
        texsurf_module_release(scene->modules[i]);
        texsurf_texture_release(scene->textures[i]);
        texsurf_surface_release(scene->surfaces[i]);
        texsurf_kernel_release(scene->kernels[i]);
        texsurf_image_release(scene->images[i]);
    }
    texsurf_program_release(scene->program);
    texsurf_profile_release(scene->profile);
    texsurf_report_release(scene->report);
}

/* Opens a path: declares context and stream. */
#define BEGIN(own, ...)                                                                            \
    STEP(texsurf_context_create(TEXSURF_CONTEXT_DESC(__VA_ARGS__), &(own)->contexts[0], &err));    \
    texsurf_context *context = (own)->contexts[0];                                                 \
    STEP(texsurf_stream_create(context, NULL, &(own)->streams[0], &err));                          \
    struct CUstream_st *stream = texsurf_stream_get_handle((own)->streams[0])

static void ask_about_devices(scene *own, const scene *lender)
{
    (void)lender;
    uint32_t count;
    uint64_t bytes;
    STEP(texsurf_device_get_count(&count, &err));
    STEP(texsurf_device_get_memory(1, &bytes, &err));
    STEP(texsurf_device_create_profile(1, &own->profile, &err));
    EXPECT(count == 2 && bytes == 1 << 30);
}

static void order_streams(scene *own, const scene *lender)
{
    BEGIN(own, .flags = TEXSURF_CONTEXT_PRIVATE);
    BORROW(own, texsurf_context_wrap(texsurf_context_get_handle(lender->contexts[0]), NULL,
                                     LOAN(own), &own->contexts[1], &err));
    texsurf_memory_usage usage;
    STEP(texsurf_stream_wait(context, stream, own->contexts[1], NULL, &err));
    STEP(texsurf_stream_synchronize(context, stream, &err));
    STEP(texsurf_context_synchronize(context, &err));
    STEP(texsurf_context_push(context, &err));
    STEP(texsurf_context_pop(context, &err));
    STEP(texsurf_context_get_usage(context, &usage, sizeof usage, &err));
}

static void fill_buffers(scene *own, const scene *lender)
{
    (void)lender;
    BEGIN(own);
    texsurf_buffer **buffers = own->buffers;
    const texsurf_extent *extent = TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32_UINT,
                                                  .width = PROBE_EDGE, .height = PROBE_EDGE);
    STEP(texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.size = PROBE_BYTES), &buffers[0],
                               &err));
    STEP(texsurf_buffer_create(context,
                               TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PITCHED,
                                                   .format = extent->format, .width = PROBE_EDGE,
                                                   .height = PROBE_EDGE),
                               &buffers[1], &err));
    STEP(texsurf_buffer_create(
        context, TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PINNED, .size = PROBE_BYTES),
        &buffers[2], &err));
    STEP(texsurf_buffer_clear(buffers[2], 0, 7, PROBE_BYTES, stream, &err));
    STEP(texsurf_buffer_write(buffers[0], 0, sent, sizeof sent, stream, &err));
    for (size_t i = 1; i < SCENE_SLOTS; i++)
        STEP(texsurf_memory_copy(context, TEXSURF_TARGET(.buffer = buffers[i]), extent,
                                 TEXSURF_SOURCE(.buffer = buffers[i - 1]), stream, &err));
    STEP(texsurf_buffer_read(buffers[2], 0, received, sizeof received, stream, &err));
    EXPECT(came_back());

    STEP(texsurf_texture_create_linear(
        context, TEXSURF_LINEAR_DESC(.format = extent->format, .buffer = buffers[0]),
        &own->textures[0], &err));
    STEP(texsurf_texture_create_pitched(context, TEXSURF_PITCHED_DESC(.buffer = buffers[1]), NULL,
                                        &own->textures[1], &err));
}

/* Rows from the bottom up pass through temporary host memory. */
static void copy_with_host(scene *own, const scene *lender)
{
    (void)lender;
    BEGIN(own);
    STEP(texsurf_array_create(context, PROBE_ARRAY_DESC(), &own->arrays[0], &err));
    for (int64_t stride = -ROW_BYTES; stride <= ROW_BYTES; stride += 2 * ROW_BYTES) {
        uint64_t offset = stride < 0 ? PROBE_BYTES - ROW_BYTES : 0;
        STEP(texsurf_array_write(own->arrays[0], NULL,
                                 TEXSURF_SOURCE(ALL_OF(sent), .offset = offset, .stride_y = stride),
                                 stream, &err));
        STEP(texsurf_array_read(
            own->arrays[0], NULL,
            TEXSURF_TARGET(ALL_OF(received), .offset = offset, .stride_y = stride), stream, &err));
        EXPECT(came_back());
    }
}

static void copy_by_kernels(scene *own, const scene *lender)
{
    (void)lender;
    BEGIN(own);
    texsurf_array_desc desc =
        *TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_RGBA8,
                            .width = LARGE_EDGE + 1, .height = LARGE_EDGE);
    STEP(texsurf_array_create(context, &desc, &own->arrays[0], &err));
    STEP(texsurf_array_create(context, &desc, &own->arrays[1], &err));
    STEP(texsurf_array_clear(own->arrays[0], NULL, (double[]){1, 0, 0, 1}, stream, &err));
    STEP(texsurf_array_copy(own->arrays[1], NULL, own->arrays[0], NULL, stream, &err));

    /* Blocks have no surfaces, so they pass through temporary device memory. */
    desc.format = TEXSURF_FORMAT_BC1;
    STEP(texsurf_array_create(context, &desc, &own->arrays[2], &err));
    STEP(texsurf_array_clear(own->arrays[2], NULL, NULL, stream, &err));
}

/* The sources' contexts end first, while the copies are still queued. */
static void copy_between_contexts(scene *own, const scene *lender)
{
    (void)lender;
    STEP(texsurf_context_create(TEXSURF_CONTEXT_DESC(.device = 1), &own->contexts[0], &err));
    for (size_t i = 1; i < SCENE_SLOTS; i++)
        STEP(texsurf_context_create(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE),
                                    &own->contexts[i], &err));
    const texsurf_array_desc *cubes =
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_CUBE_LAYERED, .format = TEXSURF_FORMAT_R8,
                           .width = 8, .height = 8, .layers = 2);
    for (size_t i = 0; i < SCENE_SLOTS; i++)
        STEP(texsurf_array_create(own->contexts[i], cubes, &own->arrays[i], &err));

    /* One face of each cube takes a copy for each. */
    const texsurf_region *faces = TEXSURF_REGION(.faces = 1);
    STEP(texsurf_array_copy(own->arrays[2], faces, own->arrays[1], faces, NULL, &err));
    STEP(texsurf_array_copy(own->arrays[2], faces, own->arrays[0], faces, NULL, &err));
}

/* The narrow tail of each row takes a second launch, which may fail after the first is queued. */
static void copy_from_another_contexts_buffer(scene *own, const scene *lender)
{
    (void)lender;
    const texsurf_array_desc *desc =
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_RGBA8,
                           .width = LARGE_EDGE + 1, .height = LARGE_EDGE);
    for (size_t i = 0; i < 2; i++)
        STEP(texsurf_context_create(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE),
                                    &own->contexts[i], &err));
    STEP(texsurf_buffer_create(own->contexts[0],
                               TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PITCHED,
                                                   .format = desc->format, .width = desc->width,
                                                   .height = desc->height),
                               &own->buffers[0], &err));
    STEP(texsurf_array_create(own->contexts[1], desc, &own->arrays[1], &err));
    STEP(texsurf_array_write(own->arrays[1], NULL, TEXSURF_SOURCE(.buffer = own->buffers[0]), NULL,
                             &err));
}

static void build_mips(scene *own, const scene *lender)
{
    (void)lender;
    BEGIN(own);
    /* Of several tiles, which need memory to meet in. */
    STEP(texsurf_image_create(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D,
                                                 .format = TEXSURF_FORMAT_RGBA32F, .width = 64,
                                                 .height = 64, .levels = TEXSURF_LEVELS_ALL),
                              &own->images[0], &err));
    STEP(texsurf_array_create_from_image(context, own->images[0], stream, &own->arrays[0], &err));
    STEP(texsurf_array_generate_mips(own->arrays[0], NULL, stream, &err));
    STEP(texsurf_array_read_image(own->arrays[0], own->images[0], stream, &err));
    STEP(texsurf_surface_create(own->arrays[0], 2, &own->surfaces[0], &err));
    STEP(texsurf_texture_create(
        own->arrays[0], TEXSURF_SAMPLER(.normalized = 1, .mip_filter = TEXSURF_MIP_FILTER_NEAREST),
        TEXSURF_VIEW(.level = 1), &own->textures[0], &err));
}

static void sample(scene *own, const scene *lender)
{
    BEGIN(own, .flags = TEXSURF_CONTEXT_PRIVATE);
    const texsurf_batch *batch = TEXSURF_BATCH(.count = 100);
    STEP(texsurf_array_create(context, PROBE_ARRAY_DESC(), &own->arrays[0], &err));
    STEP(texsurf_texture_create(own->arrays[0], NULL, NULL, &own->textures[0], &err));
    STEP(texsurf_texture_sample(own->textures[0], batch, TEXSURF_SOURCE(ALL_OF(sent)),
                                TEXSURF_TARGET(ALL_OF(received)), stream, &err));
    STEP(texsurf_texture_sample(own->textures[0], batch,
                                TEXSURF_SOURCE(.buffer = lender->buffers[0]),
                                TEXSURF_TARGET(ALL_OF(received)), stream, &err));
}

static void resample(scene *own, const scene *lender)
{
    BEGIN(own, .flags = TEXSURF_CONTEXT_PRIVATE);
    texsurf_array_desc desc =
        *TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_R8, .width = 9,
                            .height = 5);
    const texsurf_sampler *cubic = TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_CUBIC);
    STEP(texsurf_array_create(context, &desc, &own->arrays[0], &err));
    desc.format = TEXSURF_FORMAT_R32F;
    STEP(texsurf_array_create(context, &desc, &own->arrays[1], &err));
    STEP(texsurf_array_prefilter(own->arrays[1], own->arrays[0], cubic, NULL, stream, &err));
    STEP(texsurf_array_resample(
        own->arrays[0], NULL, own->arrays[1], cubic,
        TEXSURF_RESAMPLING(.coords = TEXSURF_SOURCE(.buffer = lender->buffers[0])), stream, &err));
    STEP(texsurf_array_resample_to_memory(
        TEXSURF_TARGET(ALL_OF(received)), TEXSURF_EXTENT(.format = desc.format, .width = 100),
        own->arrays[1], cubic, TEXSURF_RESAMPLING(.coords = TEXSURF_SOURCE(ALL_OF(sent))), stream,
        &err));
}

static void launch(scene *own, const scene *lender)
{
    BEGIN(own);
    STEP(texsurf_report_create(&own->report, &err));
    STEP(texsurf_module_create(
        context,
        TEXSURF_MODULE_DESC(.data = probes_ptx, .size = strlen(probes_ptx), .report = own->report),
        &own->modules[0], &err));
    STEP(texsurf_module_load_file(context, probes_path, &own->modules[1], &err));
    STEP(texsurf_module_get_kernel(own->modules[1], "peek", &own->kernels[0], &err));
    STEP(texsurf_module_get_global(own->modules[0], "scratch", &own->buffers[0], &err));
    STEP(texsurf_texture_create(lender->arrays[0], NULL, NULL, &own->textures[0], &err));
    texsurf_arg args[] = {texsurf_arg_texture(own->textures[0]),
                          texsurf_arg_buffer(own->buffers[0])};
    STEP(texsurf_kernel_launch(own->kernels[0],
                               TEXSURF_LAUNCH(.extent = {16}, .shared_bytes = 100000), args, 2,
                               stream, &err));

    STEP(texsurf_module_set_handle(own->modules[0], "scratch", 8, args[0], stream, &err));

    texsurf_kernel_info info;
    texsurf_occupancy room;
    const texsurf_launch *together =
        TEXSURF_LAUNCH(.extent = {16}, .cluster = {10}, .flags = TEXSURF_LAUNCH_COOPERATIVE);
    STEP(texsurf_kernel_prefer_shared(own->kernels[0], 0, &err));
    STEP(texsurf_kernel_get_info(own->kernels[0], &info, sizeof info, &err));
    STEP(texsurf_kernel_get_occupancy(own->kernels[0], together, &room, sizeof room, &err));
    STEP(texsurf_kernel_launch(own->kernels[0], together, args, 2, stream, &err));
}

static void borrow_storage(scene *own, const scene *lender)
{
    BEGIN(own);
    BORROW(own, texsurf_buffer_wrap(context, texsurf_buffer_get_address(lender->buffers[0]),
                                    PROBE_BYTES, LOAN(own), &own->buffers[0], &err));
    BORROW(own, texsurf_array_wrap(context, texsurf_array_get_handle(lender->arrays[0], 0), 0,
                                   LOAN(own), &own->arrays[0], &err));
    BORROW(own, texsurf_array_wrap_mipmapped(context,
                                             texsurf_array_get_mipmapped_handle(lender->arrays[1]),
                                             0, LOAN(own), &own->arrays[1], &err));
    BORROW(own, texsurf_texture_wrap(context, texsurf_texture_get_handle(lender->textures[0]),
                                     LOAN(own), &own->textures[0], &err));
    BORROW(own, texsurf_surface_wrap(context, texsurf_surface_get_handle(lender->surfaces[0]),
                                     LOAN(own), &own->surfaces[0], &err));
    STEP(texsurf_array_write(own->arrays[1], NULL, TEXSURF_SOURCE(.buffer = own->buffers[0]),
                             stream, &err));
    STEP(texsurf_array_generate_mips(own->arrays[1], NULL, stream, &err));
}

static void borrow_code(scene *own, const scene *lender)
{
    BEGIN(own);
    BORROW(own, texsurf_module_wrap(context, texsurf_module_get_handle(lender->modules[0]), NULL,
                                    LOAN(own), &own->modules[0], &err));
    BORROW(own, texsurf_kernel_wrap(context, texsurf_kernel_get_handle(lender->kernels[0]),
                                    LOAN(own), &own->kernels[0], &err));
    STEP(texsurf_module_get_kernel(own->modules[0], "peek", &own->kernels[1], &err));
    for (size_t i = 0; i < 2; i++)
        STEP(probe_launch(own->kernels[i], 1, texsurf_arg_texture(lender->textures[0]),
                          texsurf_arg_buffer(lender->buffers[0]), stream));
}

/* The bound starts a collect in every other release. */
static void collect(scene *own, const scene *lender)
{
    (void)lender;
    BEGIN(own, .max_retired_objects = 1);
    for (int i = 0; i < 5; i++) {
        STEP(texsurf_array_create(context, PROBE_ARRAY_DESC(), &own->arrays[0], &err));
        STEP(texsurf_array_clear(own->arrays[0], NULL, NULL, stream, &err));
        texsurf_array_release(own->arrays[0]);
        own->arrays[0] = NULL;
    }
    STEP(texsurf_context_collect(context, &err));
}

static void use_events(scene *own, const scene *lender)
{
    (void)lender;
    BEGIN(own);
    texsurf_event **events = own->events;
    uint32_t reached;
    double seconds;
    STEP(texsurf_event_create(context, TEXSURF_EVENT_DESC(.timed = 1), &events[1], &err));
    STEP(texsurf_event_record(events[1], stream, &err));
    BORROW(own, texsurf_event_wrap(context, texsurf_event_get_handle(events[1]), LOAN(own),
                                   &events[0], &err));
    STEP(texsurf_stream_wait_event(context, NULL, events[0], &err));
    STEP(texsurf_event_query(events[0], &reached, &err));
    STEP(texsurf_event_measure(events[0], events[1], &seconds, &err));
}

/* It drops the reference even if it fails, so a second try has nothing to release. */
static texsurf_status release_after(scene *own, size_t slot, struct CUstream_st *stream)
{
    texsurf_buffer *buffer = own->buffers[slot];
    own->buffers[slot] = NULL;
    return texsurf_buffer_release_after(buffer, stream, &err);
}

static void release_in_stream_order(scene *own, const scene *lender)
{
    BEGIN(own);
    for (int round = 0; round < 2; round++) {
        BORROW(own, texsurf_buffer_wrap(context, texsurf_buffer_get_address(lender->buffers[0]),
                                        PROBE_BYTES, LOAN(own), &own->buffers[0], &err));
        STEP(
            texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.size = 1), &own->buffers[1], &err));
        for (size_t i = 0; i < 2; i++) {
            STEP(texsurf_buffer_clear(own->buffers[i], 0, 0, 1, stream, &err));
            STEP(release_after(own, i, stream));
        }
        if (round == 0)
            STEP(texsurf_stream_synchronize(context, stream, &err));
        STEP(texsurf_context_poll(context, &err));
    }
}

/* Lent memory past the default bound has the whole context marked. */
static void mark_the_context(scene *own, const scene *lender)
{
    BEGIN(own);
    STEP(texsurf_buffer_clear(lender->buffers[0], 0, 0, 1, stream, &err));
    BORROW(own, texsurf_buffer_wrap(context, texsurf_buffer_get_address(lender->buffers[1]),
                                    VAST_BYTES, LOAN(own), &own->buffers[0], &err));
    texsurf_buffer_release(own->buffers[0]);
    own->buffers[0] = NULL;
    STEP(texsurf_context_poll(context, &err));
}

/* Blocks have no surfaces, so their clear needs temporary memory. */
static void clear_blocks_twice(texsurf_array *blocks, struct CUstream_st *stream)
{
    for (int i = 0; i < 2; i++)
        STEP(texsurf_array_clear(blocks, NULL, NULL, stream, &err));
}

static void capture_temporary_memory(scene *own, const scene *lender)
{
    (void)lender;
    BEGIN(own);
    STEP(texsurf_array_create(context,
                              TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D,
                                                 .format = TEXSURF_FORMAT_BC1, .width = 8,
                                                 .height = 8),
                              &own->arrays[0], &err));
    double_set_capturing(stream, true);
    clear_blocks_twice(own->arrays[0], stream);
    double_set_capturing(stream, false);
}

static texsurf_status clear_all_and_part(void *array, struct CUstream_st *stream,
                                         texsurf_error *failure)
{
    texsurf_status status = texsurf_array_clear(array, NULL, NULL, stream, failure);
    return status != TEXSURF_OK
               ? status
               : texsurf_array_clear(array, TEXSURF_REGION(.width = 1), NULL, stream, failure);
}

static void preload(scene *own, const scene *lender)
{
    (void)lender;
    BEGIN(own, .flags = TEXSURF_CONTEXT_NEVER_STALL);
    STEP(texsurf_array_create(context, PROBE_ARRAY_DESC(), &own->arrays[0], &err));
    STEP(texsurf_context_preload(context, clear_all_and_part, own->arrays[0], &err));
    STEP(clear_all_and_part(own->arrays[0], stream, &err));
}

static void link_parts(scene *own, const scene *lender)
{
    (void)lender;
    static const char other[] = ".version 7.0\n.target sm_50\n.entry other() { ret; }\n";
    const texsurf_module_part parts[] = {{other, .size = sizeof other}, {.path = probes_path}};
    STEP(texsurf_context_create(NULL, &own->contexts[0], &err));
    STEP(texsurf_module_create(own->contexts[0],
                               TEXSURF_MODULE_DESC(.parts = parts, .part_count = COUNT_OF(parts)),
                               &own->modules[0], &err));
}

static void share_memory(scene *own, const scene *lender)
{
    (void)lender;
    BEGIN(own);
    const texsurf_buffer_desc *bytes = TEXSURF_BUFFER_DESC(.size = PROBE_BYTES);
    texsurf_vulkan_memory memory = *TEXSURF_VULKAN_MEMORY(.fd = memory_fd, .size = 2 * PROBE_BYTES);
    texsurf_vulkan_image image;
    STEP(texsurf_array_desc_to_vulkan(PROBE_ARRAY_DESC(.levels = 2), &image, sizeof image, &err));
    STEP(texsurf_array_import(context, &memory, &image, &own->arrays[0], &err));
    STEP(texsurf_buffer_import(context, &memory, bytes, &own->buffers[0], &err));
    STEP(texsurf_array_create_exported(context, PROBE_ARRAY_DESC(), &memory, sizeof memory,
                                       &own->arrays[1], &err));
    close(memory.fd);
    STEP(texsurf_buffer_create_exported(context, bytes, &memory, sizeof memory, &own->buffers[1],
                                        &err));
    close(memory.fd);
    STEP(texsurf_array_write(own->arrays[1], NULL, TEXSURF_SOURCE(.buffer = own->buffers[0]),
                             stream, &err));
}

static void use_semaphores(scene *own, const scene *lender)
{
    (void)lender;
    BEGIN(own);
    texsurf_semaphore **semaphores = own->semaphores;
    const texsurf_semaphore_type type = TEXSURF_SEMAPHORE_TIMELINE;
    uint8_t uuid[16];
    STEP(texsurf_device_get_uuid(1, uuid, &err));
    STEP(texsurf_device_from_uuid(uuid, &(uint32_t){0}, &err));
    STEP(texsurf_semaphore_import(context, semaphore_fd, type, &semaphores[1], &err));
    BORROW(own, texsurf_semaphore_wrap(context, texsurf_semaphore_get_handle(semaphores[1]), type,
                                       LOAN(own), &semaphores[0], &err));
    STEP(texsurf_semaphore_wait(semaphores[0], 1, stream, &err));
    STEP(texsurf_semaphore_signal(semaphores[0], 2, stream, &err));
}

static void use_frames(scene *own, const scene *lender)
{
    (void)lender;
    BEGIN(own);
    texsurf_frame **frames = own->frames;
    STEP(texsurf_frame_create(
        context, TEXSURF_FRAME_DESC(.format = TEXSURF_VIDEO_YUV444P, .width = 16, .height = 8),
        &frames[1], &err));
    BORROW(own, texsurf_frame_wrap(context, texsurf_frame_get_handle(frames[1]), LOAN(own),
                                   &frames[0], &err));
    STEP(texsurf_array_clear(texsurf_frame_get_plane(frames[1], 2), NULL, NULL, stream, &err));
    STEP(texsurf_texture_create(texsurf_frame_get_plane(frames[1], 1), NULL, NULL,
                                &own->textures[0], &err));
}

static texsurf_status release_array_after(scene *own, struct CUstream_st *stream)
{
    texsurf_array *array = own->arrays[0];
    own->arrays[0] = NULL;
    return texsurf_array_release_after(array, stream, &err);
}

static void map_tiles(scene *own, const scene *lender)
{
    (void)lender;
    BEGIN(own);
    texsurf_array **arrays = own->arrays;
    const uint32_t tiles[] = {8, 1, 2, 3, 4, 5, 6, 0};
    const texsurf_array_desc *desc =
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_R32_UINT,
                           .width = LARGE_EDGE, .height = LARGE_EDGE, .levels = 4);
    STEP(texsurf_tile_pool_create(context, TEXSURF_TILE_POOL_DESC(.tiles = 32), &own->pools[0],
                                  &err));
    STEP(texsurf_buffer_create(context,
                               TEXSURF_BUFFER_DESC(.size = COUNT_OF(tiles) * TEXSURF_TILE_BYTES),
                               &own->buffers[0], &err));
    STEP(texsurf_array_create_backed(context, desc, TEXSURF_BACKING_SPARSE, &arrays[0], &err));
    STEP(texsurf_array_create_backed(context, PROBE_ARRAY_DESC(), TEXSURF_BACKING_DEFERRED,
                                     &arrays[1], &err));
    STEP(texsurf_array_map_tiles(arrays[0], tiles, COUNT_OF(tiles), own->pools[0], tiles, stream,
                                 &err));
    STEP(texsurf_array_write_tiles(arrays[0], tiles, COUNT_OF(tiles),
                                   TEXSURF_SOURCE(.buffer = own->buffers[0]), stream, &err));
    STEP(texsurf_array_unmap(arrays[0], TEXSURF_REGION(.y = 256), stream, &err));
    STEP(texsurf_array_map(arrays[1], NULL, own->pools[0], 31, stream, &err));
    STEP(texsurf_array_write(arrays[1], NULL, TEXSURF_SOURCE(ALL_OF(sent)), stream, &err));
    STEP(texsurf_array_read(arrays[1], NULL, TEXSURF_TARGET(ALL_OF(received)), stream, &err));
    EXPECT(came_back());

    STEP(release_array_after(own, stream));
    STEP(texsurf_stream_synchronize(context, stream, &err));
    STEP(texsurf_array_create_backed(context, desc, TEXSURF_BACKING_SPARSE, &arrays[0], &err));
    uint8_t resident;
    STEP(texsurf_array_get_residency(arrays[0], 0, 1, &resident, &err));
    EXPECT(!resident);
}

const path gpu_paths[] = {
    {"devices", ask_about_devices},
    {"streams", order_streams},
    {"buffers", fill_buffers},
    {"copies with the host", copy_with_host},
    {"copies by kernels", copy_by_kernels},
    {"copies between contexts", copy_between_contexts},
    {"copies from another context's buffer", copy_from_another_contexts_buffer},
    {"mips", build_mips},
    {"sampling", sample},
    {"resampling", resample},
    {"launches", launch},
    {"linking", link_parts},
    {"borrowed storage", borrow_storage},
    {"borrowed code", borrow_code},
    {"collects", collect},
    {"temporary memory in a graph", capture_temporary_memory},
    {"preloading", preload},
    {"events", use_events},
    {"shared memory", share_memory},
    {"semaphores", use_semaphores},
    {"frames", use_frames},
    {"releases in stream order", release_in_stream_order},
    {"marks of the context", mark_the_context},
    {"sparse and deferred arrays", map_tiles},
    {0},
};

static void work_on_images(scene *own, const scene *lender)
{
    (void)lender;
    texsurf_image **images = own->images;
    STEP(texsurf_report_create(&own->report, &err));
    STEP(texsurf_image_create(PROBE_ARRAY_DESC(.levels = 3), &images[0], &err));
    STEP(texsurf_image_set_metadata(images[0], "key", "value", 5, &err));
    STEP(texsurf_image_write(images[0], NULL, TEXSURF_SOURCE(ALL_OF(sent)), &err));
    STEP(texsurf_image_generate_mips(images[0], NULL, &err));
    STEP(texsurf_image_convert(images[0], TEXSURF_CONVERSION(.format = TEXSURF_FORMAT_RG32_UINT),
                               own->report, &images[1], &err));
    STEP(texsurf_image_with_levels(images[1], 2, &images[2], &err));
    STEP(
        texsurf_image_read(images[2], NULL, TEXSURF_TARGET(ALL_OF(received), .channels = 1), &err));
    EXPECT(came_back());
    STEP(texsurf_image_sample(images[2], NULL, NULL, TEXSURF_BATCH(.count = 100),
                              TEXSURF_SOURCE(ALL_OF(sent)), TEXSURF_TARGET(ALL_OF(received)),
                              &err));
}

#ifdef TEXSURF_BUILD_NVRTC
static void compile(scene *own, const scene *lender)
{
    (void)lender;
    STEP(texsurf_report_create(&own->report, &err));
    STEP(texsurf_program_create(
        TEXSURF_PROGRAM_DESC(.architecture = 90, .report = own->report,
                             .source = "template <int n> __global__ void k(int *p) { *p = n; }",
                             .defines = TEXSURF_LIST("UNUSED"), .instances = TEXSURF_LIST("k<1>")),
        &own->program, &err));
    EXPECT(texsurf_program_get_symbol(own->program, "k<1>"));
}
#endif

const path host_paths[] = {
    {"images", work_on_images},
#ifdef TEXSURF_BUILD_NVRTC
    {"compiling", compile},
#endif
    {0},
};
