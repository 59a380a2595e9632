/* The rows that resample from host to host, beside the time to move their bytes both ways at once.
 */
#include "bench/bench.h"
#include "cli/device.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>

enum {
    ROUNDS = 3,
    PIECE_BYTES = 256 << 20,
    HUGE_PAGE_BYTES = 2 << 20,
    CHECKED_TEXELS = 4096,
    MOST_TEXEL_BYTES = 16,
};

static const uint64_t budget = UINT64_C(2) << 30;

typedef struct streamed_job {
    texsurf_array_desc from, to;
    texsurf_sampler sampler;
    double matrix[12];
    texsurf_resampling resampling;
    uint64_t source, target; /* On the host, one after the other. */
    uint64_t bytes;          /* Of both. */
} streamed_job;

/* The first touch of so much memory is slow, so the library's copy threads share it. */
static cli_status randomize(bench *bench, uint64_t to, uint64_t bytes)
{
    for (uint64_t done = 0, noise; done < bytes; done += PIECE_BYTES) {
        uint64_t piece = TXS_MIN(bytes - done, PIECE_BYTES);
        CLI_TRY(bench_randomize(bench, BENCH_INPUT, bench->row->desc.format, piece, &noise));
        BENCH_TRY(bench, texsurf_buffer_read(bench->areas[BENCH_INPUT].buffer, 0,
                                             (void *)(uintptr_t)(to + done), piece, bench->stream,
                                             &bench->err));
    }
    return CLI_OK;
}

static uint64_t in_huge_pages(uint64_t bytes)
{
    return txs_divide_up(bytes, HUGE_PAGE_BYTES) * HUGE_PAGE_BYTES;
}

static cli_status prepare(bench *bench, streamed_job *job)
{
    const bench_row *row = bench->row;
    double matrix[3][4] = {0};
    unsigned axes = bench_axes(row->desc.shape);
    *job = (streamed_job){.from = row->desc, .sampler = bench_sampler(row)};
    bench_shape_resampling(&row->is, &job->from, &job->to, matrix);
    for (unsigned i = 0; i < axes * (axes + 1); i++)
        job->matrix[i] = matrix[i / (axes + 1)][i % (axes + 1) < axes ? i % (axes + 1) : 3];
    job->resampling = *TEXSURF_RESAMPLING(.matrix = job->matrix, .matrix_count = axes * (axes + 1));

    uint64_t read = in_huge_pages(bench_bytes(&job->from));
    job->bytes = read + in_huge_pages(bench_bytes(&job->to));
    CLI_TRY(bench_reserve(bench, BENCH_PAGEABLE, job->bytes + HUGE_PAGE_BYTES, &job->source));
    job->source = in_huge_pages(job->source);
    job->target = job->source + read;
    madvise((void *)(uintptr_t)job->source, job->bytes, MADV_HUGEPAGE);
    return randomize(bench, job->source, job->bytes);
}

static cli_status resample(bench *bench, const streamed_job *job)
{
    const texsurf_array_desc *to = &job->to;
    return cli_check(
        texsurf_memory_resample_streamed(
            TEXSURF_TARGET(.host = (void *)(uintptr_t)job->target, .size = bench_bytes(to)),
            TEXSURF_EXTENT(.format = to->format, .width = to->width, .height = to->height,
                           .depth = to->depth * to->layers),
            TEXSURF_SOURCE(.host = (void *)(uintptr_t)job->source, .size = bench_bytes(&job->from)),
            &job->from, &job->sampler, &job->resampling,
            TEXSURF_STREAMING(.contexts = &bench->owner, .context_count = 1,
                              .max_device_bytes = budget),
            &bench->err),
        &bench->err);
}

/* The source goes up and the target comes down, through pinned memory. */
static cli_status move_both_ways(bench *bench, const streamed_job *job)
{
    const uint64_t bytes[] = {bench_bytes(&job->from), bench_bytes(&job->to)};
    uint64_t device[2], host[] = {job->source, job->target};
    texsurf_stream *down;
    for (int way = 0; way < 2; way++) {
        CLI_TRY(bench_reserve(bench, way ? BENCH_OUTPUT : BENCH_INPUT, PIECE_BYTES, &device[way]));
        if (!bench->row->is.pinned)
            CLI_TRY(
                bench_reserve(bench, way ? BENCH_GOT : BENCH_EXPECTED, PIECE_BYTES, &host[way]));
    }
    BENCH_TRY(bench, texsurf_stream_create(bench->owner, NULL, &down, &bench->err));
    CUstream streams[] = {bench->stream, texsurf_stream_get_handle(down)};
    CUresult result = CUDA_SUCCESS;
    for (uint64_t done = 0; done < TXS_MAX(bytes[0], bytes[1]); done += PIECE_BYTES) {
        for (int way = 0; way < 2 && result == CUDA_SUCCESS; way++) {
            uint64_t on_host = host[way] + (bench->row->is.pinned ? done : 0);
            if (done < bytes[way])
                result =
                    bench_cu.memcpy_async(way ? on_host : device[way], way ? device[way] : on_host,
                                          TXS_MIN(bytes[way] - done, PIECE_BYTES), streams[way]);
        }
    }
    CUresult waited = bench_cu.stream_synchronize(streams[1]);
    texsurf_stream_release(down);
    CLI_TRY(bench_check(result != CUDA_SUCCESS ? result : waited, "copy"));
    return bench_wait(bench);
}

/* A first round loads the kernels. */
static cli_status time_rounds(bench *bench,
                              cli_status (*work)(struct bench *, const streamed_job *),
                              const streamed_job *job, double *us)
{
    float times[1 + ROUNDS];
    for (int round = 0; round <= (bench->first_calls ? 0 : ROUNDS); round++) {
        double start = bench_now_us();
        CLI_TRY(work(bench, job));
        times[round] = (float)(bench_now_us() - start);
    }
    *us = bench->first_calls ? times[0] : bench_median(times + 1, ROUNDS);
    return CLI_OK;
}

static cli_status compare_texel(bench *bench, const streamed_job *job, const texsurf_image *source)
{
    const texsurf_array_desc *to = &job->to;
    texsurf_format_info format = bench_format(to->format);
    const uint32_t at[] = {bench_pick(bench, to->width), bench_pick(bench, to->height),
                           bench_pick(bench, to->depth * to->layers)};
    texsurf_resampling one = job->resampling;
    memcpy(one.target_origin, at, bench_axes(to->shape) * sizeof *at);
    one.layer = to->layers > 1 ? at[2] : 0;
    unsigned char twin[MOST_TEXEL_BYTES];
    BENCH_TRY(bench,
              texsurf_image_resample_to_memory(TEXSURF_TARGET(.host = twin, .size = sizeof twin),
                                               TEXSURF_EXTENT(.format = to->format, .width = 1),
                                               source, &job->sampler, &one, &bench->err));

    uint64_t index = ((uint64_t)at[2] * to->height + at[1]) * to->width + at[0];
    const unsigned char *ours =
        (unsigned char *)(uintptr_t)job->target + index * format.block_bytes;
    /* From another origin, a float position may round to the next of the linear weights. */
    double error = bench->row->is.linear ? 8.0 / 256 : 1e-5;
    for (unsigned channel = 0; channel < format.channels; channel++) {
        double got = bench_value(&format, ours, channel);
        double expected = bench_value(&format, twin, channel);
        double allowed = bench->row->is.nearest ? 0 : error + bench_gap(&format, channel);
        if (!(fabs(got - expected) <= allowed))
            return cli_fail("texel %u, %u, %u is %g, and the CPU makes it %g", at[0], at[1], at[2],
                            got, expected);
    }
    return CLI_OK;
}

static cli_status verify(bench *bench, const streamed_job *job)
{
    texsurf_image *source, *spline = NULL;
    BENCH_TRY(bench, texsurf_image_wrap(&job->from, (void *)(uintptr_t)job->source,
                                        bench_bytes(&job->from), NULL, &source, &bench->err));
    cli_status status = CLI_OK;
    if (bench->row->is.cubic)
        status = cli_check(
            texsurf_image_create_coefficients(source, &job->sampler,
                                              TEXSURF_PREFILTERING(.threads = cli_thread_count()),
                                              &spline, &bench->err),
            &bench->err);
    for (int i = 0; i < CHECKED_TEXELS && status == CLI_OK; i++)
        status = compare_texel(bench, job, spline ? spline : source);
    texsurf_image_release(spline);
    texsurf_image_release(source);
    return status;
}

static cli_status measure(bench *bench, const streamed_job *job, bench_result *result)
{
    CLI_TRY(time_rounds(bench, resample, job, &result->us));
    CLI_TRY(verify(bench, job));
    return bench->first_calls ? CLI_OK : time_rounds(bench, move_both_ways, job, &result->limit_us);
}

/* Pinning memory that is there already takes a tenth of the time of allocating it pinned. */
cli_status bench_streamed(bench *bench, bench_result *result)
{
    streamed_job job;
    CLI_TRY(prepare(bench, &job));
    if (!bench->row->is.pinned)
        return measure(bench, &job, result);
    void *memory = (void *)(uintptr_t)job.source;
    CLI_TRY(bench_check(bench_cu.host_register(memory, job.bytes, CU_MEMHOSTREGISTER_DEVICEMAP),
                        "pin memory"));
    cli_status status = measure(bench, &job, result);
    bench_cu.host_unregister(memory);
    return status;
}
