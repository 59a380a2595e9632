/* The mip rows, beside a launch with new objects and a wait for each level. */
#include "bench/bench.h"
#include "core/base/arithmetic.h"

enum {
    /* Rounds take turns among arrays that hold this much in all, so that none is in the cache. */
    UNCACHED_BYTES = 256 << 20,
    MAX_ARRAYS = 4,
    /* The plain copy whose rate sets the limit. */
    RATE_BYTES = 1 << 30,
    BASELINE_BLOCK = 16,
};

typedef struct mips_job {
    texsurf_array_desc desc;
    texsurf_image *expected;
    texsurf_image *result;
    texsurf_array *arrays[MAX_ARRAYS];
    unsigned count;
    CUmodule module;
    CUfunction halve;
} mips_job;

static cli_status chain_by_library(bench *bench, void *job, unsigned round)
{
    const mips_job *mips = job;
    BENCH_TRY(bench, texsurf_array_generate_mips(mips->arrays[round % mips->count], NULL,
                                                 bench->stream, &bench->err));
    return CLI_OK;
}

/* The plain kernel halves even squares of rgba8. Elsewhere the library builds the one level. */
static bool has_plain_kernel(const texsurf_array_desc *desc)
{
    return desc->format == TEXSURF_FORMAT_RGBA8 && desc->width % 2 == 0;
}

static CUresult halve_level(bench *bench, const mips_job *mips, texsurf_array *array,
                            uint32_t level)
{
    CUsurfObject surfaces[2] = {0};
    CUresult result = CUDA_SUCCESS;
    for (uint32_t i = 0; i < 2 && result == CUDA_SUCCESS; i++) {
        CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_ARRAY, .res.reserved = {{0}}};
        resource.res.array.hArray = texsurf_array_get_handle(array, level - 1 + i);
        result = bench_cu.surf_create(&surfaces[i], &resource);
    }
    unsigned blocks = (unsigned)txs_divide_up(mips->desc.width >> level, BASELINE_BLOCK);
    if (result == CUDA_SUCCESS)
        result = bench_cu.launch(mips->halve, blocks, blocks, 1, BASELINE_BLOCK, BASELINE_BLOCK, 1,
                                 0, bench->stream, (void *[]){&surfaces[0], &surfaces[1]}, NULL);
    if (result == CUDA_SUCCESS)
        result = bench_cu.stream_synchronize(bench->stream);
    for (uint32_t i = 0; i < 2 && surfaces[i]; i++)
        bench_cu.surf_destroy(surfaces[i]);
    return result;
}

static cli_status chain_by_level(bench *bench, void *job, unsigned round)
{
    const mips_job *mips = job;
    texsurf_array *array = mips->arrays[round % mips->count];
    for (uint32_t level = 1; level < mips->desc.levels; level++) {
        if (has_plain_kernel(&mips->desc)) {
            CLI_TRY(bench_check(halve_level(bench, mips, array, level), "build a level"));
            continue;
        }
        const texsurf_mips *one = TEXSURF_MIPS(.from_level = level - 1, .levels = 1);
        BENCH_TRY(bench, texsurf_array_generate_mips(array, one, bench->stream, &bench->err));
        CLI_TRY(bench_check(bench_cu.stream_synchronize(bench->stream), "build a level"));
    }
    return CLI_OK;
}

static cli_status time_and_verify(bench *bench, mips_job *mips, bench_work *work, const char *what,
                                  double *us)
{
    for (unsigned i = 0; i < mips->count; i++) {
        for (uint32_t level = 1; level < mips->desc.levels; level++)
            BENCH_TRY(bench, texsurf_array_clear(mips->arrays[i], TEXSURF_REGION(.level = level),
                                                 NULL, bench->stream, &bench->err));
    }
    CLI_TRY(bench_time(bench, work, mips, us));
    for (unsigned i = 0; i < mips->count; i++) {
        BENCH_TRY(bench, texsurf_array_read_image(mips->arrays[i], mips->result, bench->stream,
                                                  &bench->err));
        CLI_TRY(bench_verify(mips->result, mips->expected, what));
    }
    return CLI_OK;
}

static cli_status measure(bench *bench, mips_job *mips, bench_result *result)
{
    texsurf_error *err = &bench->err;
    CLI_TRY(bench_random_image(bench, &mips->desc, &mips->expected));
    texsurf_image_get_desc(mips->expected, &mips->desc, sizeof mips->desc);
    BENCH_TRY(bench, texsurf_image_generate_mips(mips->expected, NULL, err));
    BENCH_TRY(bench, texsurf_image_create(&mips->desc, &mips->result, err));

    uint64_t bytes = texsurf_image_get_size(mips->expected);
    double copy_us;
    CLI_TRY(bench_time_plain_copy(bench, RATE_BYTES, &copy_us));
    result->limit_us = copy_us * (double)bytes / (2.0 * RATE_BYTES);

    do {
        BENCH_TRY(bench,
                  texsurf_array_create_from_image(bench->context, mips->expected, bench->stream,
                                                  &mips->arrays[mips->count], err));
    } while (++mips->count < MAX_ARRAYS && mips->count * bytes < UNCACHED_BYTES);
    CLI_TRY(time_and_verify(bench, mips, chain_by_library, "the library", &result->us));

    CLI_TRY(bench_check(bench_cu.module_load(&mips->module, bench_ptx[HALVE_PTX].text),
                        "load a kernel"));
    CLI_TRY(bench_check(bench_cu.module_get_function(&mips->halve, mips->module, "halve"),
                        "find a kernel"));
    return time_and_verify(bench, mips, chain_by_level, "the baseline", &result->baseline_us);
}

static cli_status run_mips(bench *bench, texsurf_shape shape, texsurf_format format, uint32_t side,
                           bench_result *result)
{
    mips_job mips = {
        .desc = *TEXSURF_ARRAY_DESC(.shape = shape, .format = format, .width = side, .height = side,
                                    .depth = shape == TEXSURF_SHAPE_3D ? side : 1,
                                    .levels = TEXSURF_LEVELS_ALL),
    };
    cli_status status = measure(bench, &mips, result);
    if (mips.module)
        bench_cu.module_unload(mips.module);
    for (unsigned i = 0; i < mips.count; i++)
        texsurf_array_release(mips.arrays[i]);
    texsurf_image_release(mips.result);
    texsurf_image_release(mips.expected);
    return status;
}

cli_status bench_mips_16384(bench *bench, bench_result *result)
{
    return run_mips(bench, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RGBA8, 16384, result);
}

cli_status bench_mips_4096(bench *bench, bench_result *result)
{
    return run_mips(bench, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RGBA8, 4096, result);
}

cli_status bench_mips_512(bench *bench, bench_result *result)
{
    return run_mips(bench, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RGBA8, 512, result);
}

cli_status bench_mips_4095(bench *bench, bench_result *result)
{
    return run_mips(bench, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RGBA8, 4095, result);
}

cli_status bench_mips_srgb_4096(bench *bench, bench_result *result)
{
    return run_mips(bench, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RGBA8_SRGB, 4096, result);
}

cli_status bench_mips_3d(bench *bench, bench_result *result)
{
    return run_mips(bench, TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R32F, 512, result);
}
