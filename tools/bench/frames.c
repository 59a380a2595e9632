/*
 * The frame rows: the host's time for a frame of a video filter, beside a long kernel and a capture
 * on other streams. Each frame of a pool is borrowed, read through two new textures, and given
 * back.
 */
#include "bench/bench.h"

#include <stdlib.h>
#include <string.h>

enum {
    POOL = 8,
    FRAMES = 100000,
    FRAMES_FOR_MEDIAN = 2000,
    /* Beside the long kernel, the driver waits in its 65,536th create of a texture. */
    MOST_FRAMES_BY_DRIVER = 30000,
    ROW_ALIGNMENT = 512,
};

static const uint64_t PATIENCE_NANOSECONDS = 120000000000;

typedef struct slot {
    uint64_t address;
    texsurf_event *done;
    bool is_lent;
    CUtexObject planes[2]; /* The driver's way destroys them when the slot comes round again. */
} slot;

typedef struct frames_job {
    texsurf_context *context; /* It never stalls. */
    texsurf_kernel *kernel;
    texsurf_stream *streams[3]; /* The filter's, the long kernel's, and the capture's. */
    CUstream stream;
    uint32_t size[2];
    uint64_t pitch;
    uint64_t output;
    slot pool[POOL];
    float us[FRAMES];
} frames_job;

static void take_back(void *lent)
{
    ((slot *)lent)->is_lent = false;
}

static uint64_t frame_bytes(const frames_job *job)
{
    return job->pitch * job->size[1] * 3 / 2;
}

static cli_status frame_by_library(bench *bench, frames_job *job, slot *slot)
{
    texsurf_error *err = &bench->err;
    if (slot->is_lent) {
        BENCH_TRY(bench, texsurf_event_synchronize(slot->done, err));
        BENCH_TRY(bench, texsurf_context_poll(job->context, err));
    }
    if (slot->is_lent)
        return cli_fail("a frame did not come back");

    texsurf_buffer *frame;
    texsurf_texture *planes[2] = {0};
    BENCH_TRY(bench,
              texsurf_buffer_wrap(job->context, slot->address, frame_bytes(job),
                                  TEXSURF_LOAN(.done = take_back, .user = slot), &frame, err));
    slot->is_lent = true;
    texsurf_status status = TEXSURF_OK;
    for (unsigned i = 0; i < 2 && status == TEXSURF_OK; i++)
        status = texsurf_texture_create_pitched(
            job->context,
            TEXSURF_PITCHED_DESC(.format = i ? TEXSURF_FORMAT_RG8_UINT : TEXSURF_FORMAT_R8_UINT,
                                 .buffer = frame, .offset = i * job->pitch * job->size[1],
                                 .width = job->size[0] >> i, .height = job->size[1] >> i,
                                 .pitch = job->pitch),
            NULL, &planes[i], err);
    texsurf_arg args[] = {texsurf_arg_texture(planes[0]), texsurf_arg_texture(planes[1]),
                          texsurf_arg_pointer(job->output), texsurf_arg_u32(job->size[0]),
                          texsurf_arg_u32(job->size[1])};
    if (status == TEXSURF_OK)
        status = texsurf_kernel_launch(
            job->kernel, TEXSURF_LAUNCH(.extent = {job->size[0], job->size[1]}, .block = {16, 16}),
            args, CLI_COUNT(args), job->stream, err);

    /* A release that fails shows as a frame that does not come back. */
    texsurf_texture_release_after(planes[0], job->stream, NULL);
    texsurf_texture_release_after(planes[1], job->stream, NULL);
    texsurf_buffer_release_after(frame, job->stream, NULL);
    BENCH_TRY(bench, status);
    return cli_check(texsurf_event_record(slot->done, job->stream, err), err);
}

static cli_status end_planes(slot *slot)
{
    if (slot->planes[0])
        CLI_TRY(bench_check(bench_cu.event_synchronize(texsurf_event_get_handle(slot->done)),
                            "wait for a frame"));
    for (unsigned i = 0; i < 2 && slot->planes[i]; i++)
        bench_cu.tex_destroy(slot->planes[i]);
    memset(slot->planes, 0, sizeof slot->planes);
    return CLI_OK;
}

static cli_status frame_by_driver(bench *bench, frames_job *job, slot *slot)
{
    (void)bench;
    CLI_TRY(end_planes(slot));
    for (unsigned i = 0; i < 2; i++) {
        CUDA_RESOURCE_DESC plane = {.resType = CU_RESOURCE_TYPE_PITCH2D,
                                    .res.pitch2D = {slot->address + i * job->pitch * job->size[1],
                                                    CU_AD_FORMAT_UNSIGNED_INT8, i + 1,
                                                    job->size[0] >> i, job->size[1] >> i,
                                                    job->pitch}};
        CUDA_TEXTURE_DESC sampler = {.flags = CU_TRSF_READ_AS_INTEGER};
        CLI_TRY(bench_check(bench_cu.tex_create(&slot->planes[i], &plane, &sampler, NULL),
                            "create a texture"));
    }
    void *args[] = {&slot->planes[0], &slot->planes[1], &job->output, &job->size[0], &job->size[1]};
    CLI_TRY(bench_check(bench_cu.launch(texsurf_kernel_get_handle(job->kernel),
                                        (job->size[0] + 15) / 16, (job->size[1] + 15) / 16, 1, 16,
                                        16, 1, 0, job->stream, args, NULL),
                        "launch a kernel"));
    return bench_check(bench_cu.event_record(texsurf_event_get_handle(slot->done), job->stream),
                       "record an event");
}

/* The output is that of the last frame. */
static cli_status verify(bench *bench, const frames_job *job, const slot *last)
{
    uint64_t texels = (uint64_t)job->size[0] * job->size[1];
    const unsigned char *frame = (void *)(uintptr_t)bench->areas[BENCH_EXPECTED].address;
    const unsigned char *got = (void *)(uintptr_t)bench->areas[BENCH_GOT].address;
    CUresult result =
        bench_cu.memcpy_async((uintptr_t)frame, last->address, frame_bytes(job), job->stream);
    if (result == CUDA_SUCCESS)
        result = bench_cu.memcpy_async((uintptr_t)got, job->output, texels, job->stream);
    CLI_TRY(bench_check(result ? result : bench_cu.stream_synchronize(job->stream), "read back"));
    for (uint64_t i = 0; i < texels; i++) {
        uint64_t x = i % job->size[0], y = i / job->size[0];
        const unsigned char *chroma = frame + (job->size[1] + y / 2) * job->pitch + x / 2 * 2;
        if (got[i] != (frame[y * job->pitch + x] ^ chroma[0] ^ chroma[1]))
            return cli_fail("the kernel gave a wrong result");
    }
    return CLI_OK;
}

static cli_status time_frames(bench *bench, frames_job *job,
                              cli_status (*frame)(struct bench *, frames_job *, slot *), double *us)
{
    const bench_words *is = &bench->row->is;
    size_t count = is->tail || is->worst ? FRAMES : FRAMES_FOR_MEDIAN;
    if (frame == frame_by_driver && count > MOST_FRAMES_BY_DRIVER)
        count = MOST_FRAMES_BY_DRIVER;
    for (size_t i = 0; i < count; i++) {
        double start = bench_now_us();
        CLI_TRY(frame(bench, job, &job->pool[i % POOL]));
        job->us[i] = (float)(bench_now_us() - start);
    }
    *us = bench_median(job->us, count);
    if (is->tail || is->worst)
        *us = job->us[count - 1 - (is->tail ? count / 1000 : 0)];
    return CLI_OK;
}

/* The driver's way needs the relaxed mode, which the library enters by itself. */
static cli_status time_both(bench *bench, frames_job *job, bench_result *result)
{
    CLI_TRY(time_frames(bench, job, frame_by_library, &result->us));
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    bench_cu.exchange_capture_mode(&mode);
    cli_status status = verify(bench, job, &job->pool[POOL - 1]);
    if (status == CLI_OK)
        status = time_frames(bench, job, frame_by_driver, &result->baseline_us);
    for (slot *slot = job->pool; slot < job->pool + POOL; slot++)
        end_planes(slot);
    bench_cu.exchange_capture_mode(&mode);
    return status;
}

static cli_status time_beside_others(bench *bench, frames_job *job, uint64_t flags_address,
                                     bench_result *result)
{
    CUfunction linger;
    CLI_TRY(bench_find_kernel(bench, BENCH_DATA_PTX, "linger", &linger));
    volatile uint32_t *flags = (void *)(uintptr_t)flags_address;
    flags[0] = flags[1] = 0;
    CLI_TRY(bench_check(
        bench_cu.launch(linger, 1, 1, 1, 1, 1, 1, 0, texsurf_stream_get_handle(job->streams[1]),
                        (void *[]){&flags_address, (void *)&PATIENCE_NANOSECONDS}, NULL),
        "launch a kernel"));

    CUstream captured = texsurf_stream_get_handle(job->streams[2]);
    cli_status status = bench_check(bench_cu.begin_capture(captured, CU_STREAM_CAPTURE_MODE_GLOBAL),
                                    "begin a capture");
    if (status == CLI_OK) {
        status = time_both(bench, job, result);
        CUgraph graph;
        if (bench_cu.end_capture(captured, &graph) == CUDA_SUCCESS)
            bench_cu.graph_destroy(graph);
        else
            status = cli_fail("the capture was ruined");
    }
    if (flags[1])
        status = cli_fail("the long kernel ended before the frames did");
    flags[0] = 1;
    return status;
}

static texsurf_status load_kernel(void *user, CUstream stream, texsurf_error *err)
{
    (void)stream;
    frames_job *job = user;
    const char *ptx = bench_ptx[BENCH_BASELINES_PTX].text;
    texsurf_module *module;
    texsurf_status status = texsurf_module_load(job->context, ptx, strlen(ptx), &module, err);
    if (status == TEXSURF_OK)
        status = texsurf_module_get_kernel(module, "mix_planes", &job->kernel, err);
    texsurf_module_release(module);
    return status;
}

static cli_status measure(bench *bench, frames_job *job, bench_result *result)
{
    texsurf_error *err = &bench->err;
    BENCH_TRY(bench,
              texsurf_context_wrap(NULL, TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_NEVER_STALL),
                                   NULL, &job->context, err));
    BENCH_TRY(bench, texsurf_context_preload(job->context, load_kernel, job, err));
    for (size_t i = 0; i < CLI_COUNT(job->streams); i++)
        BENCH_TRY(bench, texsurf_stream_create(job->context, TEXSURF_STREAM_DESC(.non_blocking = 1),
                                               &job->streams[i], err));
    job->stream = texsurf_stream_get_handle(job->streams[0]);

    uint64_t bytes = frame_bytes(job);
    uint64_t frames;
    uint64_t pinned;
    CLI_TRY(bench_reserve(bench, BENCH_OUTPUT, bytes, &job->output));
    CLI_TRY(bench_reserve(bench, BENCH_GOT, bytes, &pinned));
    CLI_TRY(bench_reserve(bench, BENCH_EXPECTED, bytes + 2 * sizeof(uint32_t), &pinned));
    CLI_TRY(bench_randomize(bench, BENCH_INPUT, TEXSURF_FORMAT_R8, POOL * bytes, &frames));
    CLI_TRY(bench_wait(bench));
    for (size_t i = 0; i < POOL; i++) {
        job->pool[i].address = frames + i * bytes;
        BENCH_TRY(bench, texsurf_event_create(job->context, NULL, &job->pool[i].done, err));
    }
    CLI_TRY(time_beside_others(bench, job, pinned + bytes, result));
    result->limit_us = bench->row->is.tail || bench->row->is.worst ? 0 : result->baseline_us;
    return CLI_OK;
}

cli_status bench_frames(bench *bench, bench_result *result)
{
    if (bench->first_calls)
        return cli_fail("it loads none of the library's kernels, so it has no first call to time");
    frames_job *job = calloc(1, sizeof *job);
    if (!job)
        return cli_fail_nomem();
    job->size[0] = bench->row->desc.width;
    job->size[1] = bench->row->desc.height;
    job->pitch = txs_divide_up(job->size[0], ROW_ALIGNMENT) * ROW_ALIGNMENT;

    cli_status status = measure(bench, job, result);
    for (size_t i = 0; i < POOL; i++)
        texsurf_event_release(job->pool[i].done);
    for (size_t i = 0; i < CLI_COUNT(job->streams); i++)
        texsurf_stream_release(job->streams[i]);
    texsurf_kernel_release(job->kernel);
    texsurf_context_release(job->context);
    free(job);
    return status;
}
