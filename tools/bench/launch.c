/* The launch row: what the checks add to the host's time for cuLaunchKernel. */
#include "bench/bench.h"

#include <time.h>

enum {
    TEXELS = 32,
    /* Fewer than the driver can queue, so that no launch waits for the GPU. */
    LAUNCHES = 200,
    ROUNDS = 201,
    STEP = 3,
};

/* Copies a row from a texture to a surface. Each thread also adds `step` to the count. */
static const char ptx[] =
    ".version 7.0\n"
    ".target sm_50\n"
    ".address_size 64\n"
    ".entry copy(.param .u64 from, .param .u64 to, .param .u64 count, .param .u32 step)\n"
    "{\n"
    "    .reg .b64 handle, address;\n"
    "    .reg .b32 x, n, r, g, b, a;\n"
    "    mov.u32 x, %tid.x;\n"
    "    ld.param.u64 handle, [from];\n"
    "    tex.2d.v4.u32.s32 {r, g, b, a}, [handle, {x, 0}];\n"
    "    shl.b32 x, x, 2;\n"
    "    ld.param.u64 handle, [to];\n"
    "    sust.b.2d.b32.trap [handle, {x, 0}], {r};\n"
    "    ld.param.u64 address, [count];\n"
    "    ld.param.u32 n, [step];\n"
    "    cvta.to.global.u64 address, address;\n"
    "    red.global.add.u32 [address], n;\n"
    "}\n";

typedef struct launch_job {
    texsurf_image *images[2]; /* The source, and the target. */
    texsurf_array *arrays[2];
    texsurf_texture *texture;
    texsurf_surface *surface;
    texsurf_buffer *count;
    texsurf_module *module;
    texsurf_kernel *kernel;
} launch_job;

static cli_status launch_by_library(bench *bench, const launch_job *job)
{
    for (int i = 0; i < LAUNCHES; i++) {
        texsurf_arg args[] = {texsurf_arg_texture(job->texture), texsurf_arg_surface(job->surface),
                              texsurf_arg_buffer(job->count), texsurf_arg_u32(STEP)};
        BENCH_TRY(bench, texsurf_kernel_launch(job->kernel, TEXSURF_LAUNCH(.extent = {TEXELS}),
                                               args, CLI_COUNT(args), bench->stream, &bench->err));
    }
    return CLI_OK;
}

static cli_status launch_by_driver(bench *bench, const launch_job *job)
{
    CUfunction function = texsurf_kernel_get_handle(job->kernel);
    uint64_t texture = texsurf_texture_get_handle(job->texture);
    uint64_t surface = texsurf_surface_get_handle(job->surface);
    uint64_t count = texsurf_buffer_get_address(job->count);
    uint32_t step = STEP;
    CUresult result = CUDA_SUCCESS;
    for (int i = 0; i < LAUNCHES && result == CUDA_SUCCESS; i++)
        result = bench_cu.launch(function, 1, 1, 1, TEXELS, 1, 1, 0, bench->stream,
                                 (void *[]){&texture, &surface, &count, &step}, NULL);
    return bench_check(result, "launch a kernel");
}

static cli_status time_round(bench *bench, const launch_job *job,
                             cli_status (*launch)(struct bench *, const launch_job *), float *us)
{
    struct timespec start;
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    CLI_TRY(launch(bench, job));
    clock_gettime(CLOCK_MONOTONIC, &end);
    long ns = (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
    *us = (float)ns / (1000.0F * LAUNCHES);
    return bench_check(bench_cu.stream_synchronize(bench->stream), "finish the work");
}

static cli_status set_up(bench *bench, launch_job *job)
{
    texsurf_error *err = &bench->err;
    const texsurf_array_desc *desc =
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_R32_UINT,
                           .width = TEXELS, .height = 1);
    for (int i = 0; i < 2; i++) {
        CLI_TRY(bench_random_image(bench, desc, &job->images[i]));
        BENCH_TRY(bench, texsurf_array_create_from_image(bench->context, job->images[i],
                                                         bench->stream, &job->arrays[i], err));
    }
    BENCH_TRY(bench, texsurf_texture_create(job->arrays[0], NULL, NULL, &job->texture, err));
    BENCH_TRY(bench, texsurf_surface_create(job->arrays[1], 0, &job->surface, err));
    BENCH_TRY(bench,
              texsurf_buffer_create(bench->context, TEXSURF_BUFFER_DESC(.size = sizeof(uint32_t)),
                                    &job->count, err));
    BENCH_TRY(bench, texsurf_buffer_clear(job->count, 0, 0, sizeof(uint32_t), bench->stream, err));
    BENCH_TRY(bench, texsurf_module_load(bench->context, ptx, sizeof ptx, &job->module, err));
    return cli_check(texsurf_module_get_kernel(job->module, "copy", &job->kernel, err), err);
}

static cli_status verify(bench *bench, const launch_job *job)
{
    uint32_t count;
    BENCH_TRY(bench,
              texsurf_buffer_read(job->count, 0, &count, sizeof count, bench->stream, &bench->err));
    if (count != 2 * ROUNDS * LAUNCHES * TEXELS * STEP)
        return cli_fail("not every launch ran");
    BENCH_TRY(bench,
              texsurf_array_read_image(job->arrays[1], job->images[1], bench->stream, &bench->err));
    return bench_verify(job->images[1], job->images[0], "the kernel");
}

/* The two take turns, so that a change in the host's speed meets both. */
static cli_status measure(bench *bench, launch_job *job, bench_result *result)
{
    float ours[ROUNDS];
    float plain[ROUNDS];
    CLI_TRY(set_up(bench, job));
    for (int round = 0; round < ROUNDS; round++) {
        CLI_TRY(time_round(bench, job, launch_by_library, &ours[round]));
        CLI_TRY(time_round(bench, job, launch_by_driver, &plain[round]));
    }
    result->us = bench_median(ours, ROUNDS);
    result->baseline_us = bench_median(plain, ROUNDS);
    return verify(bench, job);
}

cli_status bench_launch(bench *bench, bench_result *result)
{
    launch_job job = {0};
    cli_status status = measure(bench, &job, result);
    texsurf_kernel_release(job.kernel);
    texsurf_module_release(job.module);
    texsurf_buffer_release(job.count);
    texsurf_surface_release(job.surface);
    texsurf_texture_release(job.texture);
    for (int i = 0; i < 2; i++) {
        texsurf_array_release(job.arrays[i]);
        texsurf_image_release(job.images[i]);
    }
    return status;
}
