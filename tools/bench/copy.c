/* The copy rows: memory to and from an array, beside the driver's copy and a plain one. */
#include "bench/bench.h"

enum {
    HOST_BOUND_US = 20,
    TURNS = 25
};

typedef struct copy_job {
    texsurf_array_desc desc;
    bool inward;
    texsurf_image *texels;
    texsurf_image *result;
    texsurf_array *array;
    texsurf_buffer *buffer; /* The memory; or else it is `texels` going in, `result` coming out. */
    texsurf_level_info level;
} copy_job;

static void *host_of(const copy_job *copy)
{
    return copy->buffer ? NULL
                        : texsurf_image_get_data(copy->inward ? copy->texels : copy->result, 0);
}

static cli_status copy_by_library(bench *bench, void *job, unsigned round)
{
    (void)round;
    const copy_job *copy = job;
    uint64_t size = copy->level.bytes;
    if (copy->inward) {
        const texsurf_source *source =
            TEXSURF_SOURCE(.host = host_of(copy), .buffer = copy->buffer, .size = size);
        BENCH_TRY(bench,
                  texsurf_array_write(copy->array, NULL, source, bench->stream, &bench->err));
    } else {
        const texsurf_target *target =
            TEXSURF_TARGET(.host = host_of(copy), .buffer = copy->buffer, .size = size);
        BENCH_TRY(bench, texsurf_array_read(copy->array, NULL, target, bench->stream, &bench->err));
    }
    return CLI_OK;
}

static cli_status copy_by_driver(bench *bench, void *job, unsigned round)
{
    (void)round;
    const copy_job *copy = job;
    CUmemorytype memory = copy->buffer ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
    CUDA_MEMCPY3D all = {
        .srcMemoryType = copy->inward ? memory : CU_MEMORYTYPE_ARRAY,
        .dstMemoryType = copy->inward ? CU_MEMORYTYPE_ARRAY : memory,
        .WidthInBytes = copy->level.row_bytes,
        .Height = copy->level.height,
        .Depth = copy->level.depth,
    };
    all.srcArray = all.dstArray = texsurf_array_get_handle(copy->array, 0);
    all.srcHost = all.dstHost = host_of(copy);
    all.srcDevice = all.dstDevice = copy->buffer ? texsurf_buffer_get_address(copy->buffer) : 0;
    all.srcPitch = all.dstPitch = all.WidthInBytes;
    all.srcHeight = all.dstHeight = all.Height;
    return bench_check(bench_cu.memcpy_3d_async(&all, bench->stream), "copy");
}

/* The source gets the texels and the target zeros. */
static cli_status prepare(bench *bench, const copy_job *copy)
{
    texsurf_error *err = &bench->err;
    uint64_t bytes = copy->level.bytes;
    const void *texels = texsurf_image_get_data(copy->texels, 0);
    if (copy->inward)
        BENCH_TRY(bench, texsurf_array_clear(copy->array, NULL, NULL, bench->stream, err));
    else
        BENCH_TRY(bench, texsurf_array_write_image(copy->array, copy->texels, bench->stream, err));
    if (copy->buffer && copy->inward)
        BENCH_TRY(bench, texsurf_buffer_write(copy->buffer, 0, texels, bytes, bench->stream, err));
    else if (copy->buffer)
        BENCH_TRY(bench, texsurf_buffer_clear(copy->buffer, 0, 0, bytes, bench->stream, err));
    return CLI_OK;
}

/* What the library wrote to an array comes back by the driver's own copy. */
static cli_status verify(bench *bench, const copy_job *copy)
{
    if (copy->inward) {
        copy_job back = {.array = copy->array, .result = copy->result, .level = copy->level};
        CLI_TRY(copy_by_driver(bench, &back, 0));
        CLI_TRY(bench_check(bench_cu.stream_synchronize(bench->stream), "copy"));
    } else if (copy->buffer) {
        BENCH_TRY(bench,
                  texsurf_buffer_read(copy->buffer, 0, texsurf_image_get_data(copy->result, 0),
                                      copy->level.bytes, bench->stream, &bench->err));
    }
    return bench_verify(copy->result, copy->texels, "the copy");
}

/* A short copy is timed by the host's pace, which drifts, so the two take turns at it. */
static cli_status take_turns(bench *bench, copy_job *copy, bench_result *result)
{
    float ours[TURNS];
    float drivers[TURNS];
    for (size_t turn = 0; turn < TURNS; turn++) {
        CLI_TRY(bench_time(bench, copy_by_library, copy, &result->us));
        CLI_TRY(bench_time(bench, copy_by_driver, copy, &result->baseline_us));
        ours[turn] = (float)result->us;
        drivers[turn] = (float)result->baseline_us;
    }
    result->us = bench_median(ours, TURNS);
    result->baseline_us = bench_median(drivers, TURNS);
    return CLI_OK;
}

static cli_status measure(bench *bench, copy_job *copy, bool pageable, bench_result *result)
{
    texsurf_error *err = &bench->err;
    BENCH_TRY(bench,
              texsurf_array_desc_get_level(&copy->desc, 0, &copy->level, sizeof copy->level, err));
    CLI_TRY(bench_random_image(bench, &copy->desc, &copy->texels));
    BENCH_TRY(bench, texsurf_image_create(&copy->desc, &copy->result, err));
    BENCH_TRY(bench, texsurf_array_create(bench->context, &copy->desc, &copy->array, err));
    if (!pageable) {
        CLI_TRY(bench_time_plain_copy(bench, copy->level.bytes, &result->limit_us));
        BENCH_TRY(bench, texsurf_buffer_create(bench->context,
                                               TEXSURF_BUFFER_DESC(.size = copy->level.bytes),
                                               &copy->buffer, err));
    }
    CLI_TRY(prepare(bench, copy));
    CLI_TRY(bench_time(bench, copy_by_library, copy, &result->us));
    CLI_TRY(verify(bench, copy));
    CLI_TRY(bench_time(bench, copy_by_driver, copy, &result->baseline_us));
    return result->baseline_us < HOST_BOUND_US ? take_turns(bench, copy, result) : CLI_OK;
}

cli_status bench_copy(bench *bench, bench_copy_case which, bench_result *result)
{
    bool volume = which.shape == TEXSURF_SHAPE_3D;
    copy_job copy = {
        .desc =
            *TEXSURF_ARRAY_DESC(.shape = which.shape, .format = which.format, .width = which.side,
                                .height = which.side, .depth = volume ? which.side : 1),
        .inward = which.inward,
    };
    cli_status status = measure(bench, &copy, which.pageable, result);
    texsurf_buffer_release(copy.buffer);
    texsurf_array_release(copy.array);
    texsurf_image_release(copy.result);
    texsurf_image_release(copy.texels);
    return status;
}

#define COPY_ROW(function, kind, texels, ...)                                                      \
    cli_status function(bench *bench, bench_result *result)                                        \
    {                                                                                              \
        bench_copy_case which = {                                                                  \
            .shape = TEXSURF_SHAPE_##kind, .format = TEXSURF_FORMAT_##texels, __VA_ARGS__};        \
        return bench_copy(bench, which, result);                                                   \
    }

COPY_ROW(bench_copy_in_2d, 2D, R32F, .side = 16384, .inward = true)
COPY_ROW(bench_copy_out_2d, 2D, R32F, .side = 16384)
COPY_ROW(bench_copy_in_3d, 3D, R32F, .side = 512, .inward = true)
COPY_ROW(bench_copy_out_3d, 3D, R32F, .side = 512)
COPY_ROW(bench_copy_odd, 3D, R8, .side = 1001, .inward = true)
COPY_ROW(bench_upload_pageable, 3D, R32F, .side = 512, .inward = true, .pageable = true)
COPY_ROW(bench_download_pageable, 3D, R32F, .side = 512, .pageable = true)
