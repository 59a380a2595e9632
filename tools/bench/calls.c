/* The call rows: the host's time to launch, or to make and end an object, beside the driver's. */
#include "bench/bench.h"

#include <texsurf/texel.h>

#include <math.h>
#include <string.h>

enum {
    /* Fewer than the driver can queue, so that no launch waits for the GPU. */
    CALLS = 200,
    STEADY_ROUNDS = 201,
    ROUNDS = 9,
    STEP = 3,
    /* Unless the row is steady, each launch has other handles than the one before. */
    HANDLES = 8,
};

/*
 * Stores the first channel of a row of samples to a surface.
 * Each thread also adds `step` to the count.
 */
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
    "    tex.2d.v4.?32.s32 {r, g, b, a}, [handle, {x, 0}];\n"
    "    shl.b32 x, x, 2;\n"
    "    ld.param.u64 handle, [to];\n"
    "    sust.b.2d.b32.trap [handle, {x, 0}], {r};\n"
    "    ld.param.u64 address, [count];\n"
    "    ld.param.u32 n, [step];\n"
    "    cvta.to.global.u64 address, address;\n"
    "    red.global.add.u32 [address], n;\n"
    "}\n";

typedef struct calls_job {
    texsurf_array *arrays[2]; /* The source, and the target. */
    texsurf_texture *textures[HANDLES];
    texsurf_surface *surfaces[HANDLES];
    texsurf_buffer *count;
    texsurf_module *module;
    texsurf_kernel *kernel;
    CUDA_RESOURCE_DESC resource; /* The source, in the driver's terms. */
    CUDA_ARRAY3D_DESCRIPTOR driver_desc;
} calls_job;

static unsigned turn_of(const bench *bench, unsigned call)
{
    return bench->row->steady ? 0 : call % HANDLES;
}

static texsurf_status call_library(bench *bench, const calls_job *job, unsigned turn)
{
    const bench_row *row = bench->row;
    if (row->is.launch) {
        texsurf_arg args[] = {texsurf_arg_texture(job->textures[turn]),
                              texsurf_arg_surface(job->surfaces[turn]),
                              texsurf_arg_buffer(job->count), texsurf_arg_u32(STEP)};
        return texsurf_kernel_launch(job->kernel, TEXSURF_LAUNCH(.extent = {BENCH_LAUNCH_TEXELS}),
                                     args, CLI_COUNT(args), bench->stream, &bench->err);
    }
    texsurf_status status;
    if (row->is.texture) {
        texsurf_texture *texture;
        status = texsurf_texture_create(job->arrays[0], NULL, NULL, &texture, &bench->err);
        texsurf_texture_release(texture);
    } else if (row->is.surface) {
        texsurf_surface *surface;
        status = texsurf_surface_create(job->arrays[0], 0, &surface, &bench->err);
        texsurf_surface_release(surface);
    } else {
        texsurf_array *array;
        status = texsurf_array_create(bench->context, &row->desc, &array, &bench->err);
        texsurf_array_release(array);
    }
    return status;
}

/* The library ends objects later, so the time of that is counted too. */
static cli_status calls_by_library(bench *bench, const calls_job *job)
{
    for (unsigned i = 0; i < CALLS; i++)
        BENCH_TRY(bench, call_library(bench, job, turn_of(bench, i)));
    if (!bench->row->is.launch)
        BENCH_TRY(bench, texsurf_context_collect(bench->context, &bench->err));
    return CLI_OK;
}

static CUresult make_and_end(const bench_row *row, const calls_job *job)
{
    CUresult result;
    if (row->is.texture) {
        CUtexObject texture;
        result = bench_cu.tex_create(&texture, &job->resource, &(CUDA_TEXTURE_DESC){0}, NULL);
        return result ? result : bench_cu.tex_destroy(texture);
    }
    if (row->is.surface) {
        CUsurfObject surface;
        result = bench_cu.surf_create(&surface, &job->resource);
        return result ? result : bench_cu.surf_destroy(surface);
    }
    if (row->is.chain) {
        CUmipmappedArray chain;
        result = bench_cu.chain_create(&chain, &job->driver_desc, row->desc.levels);
        return result ? result : bench_cu.chain_destroy(chain);
    }
    CUarray array;
    result = bench_cu.array_create(&array, &job->driver_desc);
    return result ? result : bench_cu.array_destroy(array);
}

static cli_status objects_by_driver(bench *bench, const calls_job *job)
{
    for (unsigned i = 0; i < CALLS; i++)
        CLI_TRY(bench_check(make_and_end(bench->row, job), "make and end an object"));
    return CLI_OK;
}

static cli_status launches_by_driver(bench *bench, const calls_job *job)
{
    CUfunction function = texsurf_kernel_get_handle(job->kernel);
    uint64_t textures[HANDLES];
    uint64_t surfaces[HANDLES];
    for (unsigned i = 0; i < HANDLES; i++) {
        textures[i] = texsurf_texture_get_handle(job->textures[i]);
        surfaces[i] = texsurf_surface_get_handle(job->surfaces[i]);
    }
    uint64_t count = texsurf_buffer_get_address(job->count);
    uint32_t step = STEP;
    CUresult result = CUDA_SUCCESS;
    for (unsigned i = 0; i < CALLS && result == CUDA_SUCCESS; i++) {
        void *args[] = {&textures[turn_of(bench, i)], &surfaces[turn_of(bench, i)], &count, &step};
        result = bench_cu.launch(function, 1, 1, 1, BENCH_LAUNCH_TEXELS, 1, 1, 0, bench->stream,
                                 args, NULL);
    }
    return bench_check(result, "launch a kernel");
}

static cli_status time_round(bench *bench, const calls_job *job,
                             cli_status (*calls)(struct bench *, const calls_job *), float *us)
{
    double start = bench_now_us();
    CLI_TRY(calls(bench, job));
    *us = (float)((bench_now_us() - start) / CALLS);
    return bench_wait(bench);
}

/* As PTX spells it. */
static char sample_type(texsurf_format format)
{
    texsurf_number number = bench_format(format).number;
    return (char)(number == TEXSURF_NUMBER_UINT ? 'u' : number == TEXSURF_NUMBER_SINT ? 's' : 'f');
}

static cli_status set_up_launches(bench *bench, calls_job *job)
{
    texsurf_error *err = &bench->err;
    CLI_TRY(bench_random_array(bench, &bench->row->desc, &job->arrays[1]));
    for (unsigned i = 0; i < HANDLES; i++) {
        BENCH_TRY(bench,
                  texsurf_texture_create(job->arrays[0], NULL, NULL, &job->textures[i], err));
        BENCH_TRY(bench, texsurf_surface_create(job->arrays[1], 0, &job->surfaces[i], err));
    }
    BENCH_TRY(bench,
              texsurf_buffer_create(bench->context, TEXSURF_BUFFER_DESC(.size = sizeof(uint32_t)),
                                    &job->count, err));
    BENCH_TRY(bench, texsurf_buffer_clear(job->count, 0, 0, sizeof(uint32_t), bench->stream, err));

    /* The fetch must have the type of the format's samples. */
    char text[sizeof ptx];
    memcpy(text, ptx, sizeof ptx);
    *strstr(text, "?32") = sample_type(bench->row->desc.format);
    BENCH_TRY(bench, texsurf_module_load(bench->context, text, sizeof text, &job->module, err));
    return cli_check(texsurf_module_get_kernel(job->module, "copy", &job->kernel, err), err);
}

static cli_status verify_launches(bench *bench, const calls_job *job, unsigned rounds)
{
    uint32_t count;
    BENCH_TRY(bench,
              texsurf_buffer_read(job->count, 0, &count, sizeof count, bench->stream, &bench->err));
    if (count != 2 * rounds * CALLS * BENCH_LAUNCH_TEXELS * STEP)
        return cli_fail("not every launch ran");

    const texsurf_array_desc *desc = &bench->row->desc;
    texsurf_format_info format = bench_format(desc->format);
    unsigned char *texels;
    unsigned char *samples;
    CLI_TRY(bench_download(bench, BENCH_EXPECTED, desc, &(bench_end){.array = job->arrays[0]},
                           &texels));
    CLI_TRY(
        bench_download(bench, BENCH_GOT, desc, &(bench_end){.array = job->arrays[1]}, &samples));
    for (unsigned x = 0; x < BENCH_LAUNCH_TEXELS; x++) {
        texsurf_word sample;
        memcpy(&sample, samples + x * sizeof sample, sizeof sample);
        char type = sample_type(desc->format);
        double got = type == 'u'   ? sample.bits
                     : type == 's' ? (double)(int32_t)sample.bits
                                   : sample.value;
        if (!(fabs(got - bench_value(&format, texels + x * sizeof sample, 0)) <
              bench_gap(&format, 0)))
            return cli_fail("the kernel gave a wrong result");
    }
    return CLI_OK;
}

/* The two take turns, so that a change in the host's speed meets both. */
static cli_status measure(bench *bench, calls_job *job, bench_result *result)
{
    const bench_row *row = bench->row;
    CLI_TRY(bench_random_array(bench, &row->desc, &job->arrays[0]));
    CUarray handle = texsurf_array_get_handle(job->arrays[0], 0);
    job->resource.resType = CU_RESOURCE_TYPE_ARRAY;
    job->resource.res.array.hArray = handle;
    CLI_TRY(bench_check(bench_cu.array_describe(&job->driver_desc, handle), "describe an array"));
    if (row->is.launch)
        CLI_TRY(set_up_launches(bench, job));

    float ours[STEADY_ROUNDS];
    float plain[STEADY_ROUNDS];
    unsigned rounds = row->steady ? STEADY_ROUNDS : ROUNDS;
    for (unsigned round = 0; round < rounds; round++) {
        CLI_TRY(time_round(bench, job, calls_by_library, &ours[round]));
        CLI_TRY(time_round(bench, job, row->is.launch ? launches_by_driver : objects_by_driver,
                           &plain[round]));
    }
    result->us = bench_median(ours, rounds);
    result->baseline_us = bench_median(plain, rounds);
    result->limit_us = row->steady ? 0 : result->baseline_us;
    return row->is.launch ? verify_launches(bench, job, rounds) : CLI_OK;
}

cli_status bench_calls(bench *bench, bench_result *result)
{
    if (bench->first_calls)
        return cli_fail("it loads none of the library's kernels, so it has no first call to time");

    calls_job job = {0};
    cli_status status = measure(bench, &job, result);
    texsurf_kernel_release(job.kernel);
    texsurf_module_release(job.module);
    texsurf_buffer_release(job.count);
    for (unsigned i = 0; i < HANDLES; i++) {
        texsurf_surface_release(job.surfaces[i]);
        texsurf_texture_release(job.textures[i]);
    }
    return status;
}
