/* The copy rows: device memory to and from an array, beside cuMemcpy3DAsync and a plain copy. */
#include "bench.h"

typedef struct copy_job {
    texsurf_array_desc desc;
    bool inward;
    texsurf_image *texels;
    texsurf_image *result;
    texsurf_array *array;
    texsurf_buffer *buffer;
} copy_job;

static cli_status copy_by_library(bench *bench, void *job, unsigned round)
{
    (void)round;
    const copy_job *copy = job;
    if (copy->inward)
        BENCH_TRY(bench,
                  texsurf_array_write(copy->array, NULL, TEXSURF_SOURCE(.buffer = copy->buffer),
                                      bench->stream, &bench->err));
    else
        BENCH_TRY(bench,
                  texsurf_array_read(copy->array, NULL, TEXSURF_TARGET(.buffer = copy->buffer),
                                     bench->stream, &bench->err));
    return CLI_OK;
}

static cli_status copy_by_driver(bench *bench, void *job, unsigned round)
{
    (void)round;
    const copy_job *copy = job;
    CUDA_MEMCPY3D all = {
        .srcMemoryType = copy->inward ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_ARRAY,
        .dstMemoryType = copy->inward ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_DEVICE,
        .WidthInBytes = copy->desc.width * sizeof(float),
        .Height = copy->desc.height,
        .Depth = copy->desc.depth,
    };
    all.srcArray = all.dstArray = texsurf_array_get_handle(copy->array, 0);
    all.srcDevice = all.dstDevice = texsurf_buffer_get_address(copy->buffer);
    all.srcPitch = all.dstPitch = all.WidthInBytes;
    all.srcHeight = all.dstHeight = all.Height;
    return bench_check(bench_cu.memcpy_3d_async(&all, bench->stream), "copy");
}

/* The source gets the texels and the target zeros. Host copies are the driver's, not a kernel's. */
static cli_status prepare(bench *bench, const copy_job *copy)
{
    texsurf_error *err = &bench->err;
    uint64_t bytes = texsurf_image_get_size(copy->texels);
    if (copy->inward) {
        BENCH_TRY(bench,
                  texsurf_buffer_write(copy->buffer, 0, texsurf_image_get_data(copy->texels, 0),
                                       bytes, bench->stream, err));
        BENCH_TRY(bench, texsurf_array_clear(copy->array, NULL, NULL, bench->stream, err));
    } else {
        BENCH_TRY(bench, texsurf_array_write_image(copy->array, copy->texels, bench->stream, err));
        BENCH_TRY(bench, texsurf_buffer_clear(copy->buffer, 0, 0, bytes, bench->stream, err));
    }
    return CLI_OK;
}

static cli_status measure(bench *bench, copy_job *copy, bench_result *result)
{
    texsurf_error *err = &bench->err;
    CLI_TRY(bench_random_image(bench, &copy->desc, &copy->texels));
    uint64_t bytes = texsurf_image_get_size(copy->texels);
    CLI_TRY(bench_time_plain_copy(bench, bytes, &result->limit_us));

    BENCH_TRY(bench, texsurf_image_create(&copy->desc, &copy->result, err));
    BENCH_TRY(bench, texsurf_array_create(bench->context, &copy->desc, &copy->array, err));
    BENCH_TRY(bench, texsurf_buffer_create(bench->context, TEXSURF_BUFFER_DESC(.size = bytes),
                                           &copy->buffer, err));
    CLI_TRY(prepare(bench, copy));
    CLI_TRY(bench_time(bench, copy_by_library, copy, &result->us));

    if (copy->inward)
        BENCH_TRY(bench, texsurf_array_read_image(copy->array, copy->result, bench->stream, err));
    else
        BENCH_TRY(bench,
                  texsurf_buffer_read(copy->buffer, 0, texsurf_image_get_data(copy->result, 0),
                                      bytes, bench->stream, err));
    CLI_TRY(bench_verify(copy->result, copy->texels, "the copy"));
    return bench_time(bench, copy_by_driver, copy, &result->baseline_us);
}

static cli_status run_copy(bench *bench, texsurf_shape shape, uint32_t side, bool inward,
                           bench_result *result)
{
    copy_job copy = {
        .desc = *TEXSURF_ARRAY_DESC(.shape = shape, .format = TEXSURF_FORMAT_R32F, .width = side,
                                    .height = side, .depth = shape == TEXSURF_SHAPE_3D ? side : 1),
        .inward = inward,
    };
    cli_status status = measure(bench, &copy, result);
    texsurf_buffer_release(copy.buffer);
    texsurf_array_release(copy.array);
    texsurf_image_release(copy.result);
    texsurf_image_release(copy.texels);
    return status;
}

cli_status bench_copy_in_2d(bench *bench, bench_result *result)
{
    return run_copy(bench, TEXSURF_SHAPE_2D, 16384, true, result);
}

cli_status bench_copy_out_2d(bench *bench, bench_result *result)
{
    return run_copy(bench, TEXSURF_SHAPE_2D, 16384, false, result);
}

cli_status bench_copy_in_3d(bench *bench, bench_result *result)
{
    return run_copy(bench, TEXSURF_SHAPE_3D, 512, true, result);
}

cli_status bench_copy_out_3d(bench *bench, bench_result *result)
{
    return run_copy(bench, TEXSURF_SHAPE_3D, 512, false, result);
}
