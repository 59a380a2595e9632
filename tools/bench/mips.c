/* The mip rows. Steady ones stand beside a launch with new objects and a wait for each level. */
#include "bench/bench.h"
#include "cli/device.h"

#include <math.h>
#include <string.h>

enum {
    /* Steady rounds take turns among arrays that hold this much, so that none is in the cache. */
    UNCACHED_BYTES = 256 << 20,
    MAX_ARRAYS = 4,
    /* The plain copy whose rate sets their limit. */
    RATE_BYTES = 1 << 30,
    BASELINE_BLOCK = 16,
    CHECKED_TEXELS = 512, /* Of each level. */
};

typedef struct mips_job {
    texsurf_array *arrays[MAX_ARRAYS];
    unsigned count;
    texsurf_mips mips;
    CUfunction halve;
} mips_job;

static cli_status chain_by_library(bench *bench, void *job, unsigned round)
{
    const mips_job *mips = job;
    BENCH_TRY(bench, texsurf_array_generate_mips(mips->arrays[round % mips->count], &mips->mips,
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
    unsigned blocks = (unsigned)txs_divide_up(bench->row->desc.width >> level, BASELINE_BLOCK);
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
    for (uint32_t level = 1; level < bench->row->desc.levels; level++) {
        if (has_plain_kernel(&bench->row->desc)) {
            CLI_TRY(bench_check(halve_level(bench, mips, array, level), "build a level"));
            continue;
        }
        const texsurf_mips *one = TEXSURF_MIPS(.from_level = level - 1, .levels = 1);
        BENCH_TRY(bench, texsurf_array_generate_mips(array, one, bench->stream, &bench->err));
        CLI_TRY(bench_check(bench_cu.stream_synchronize(bench->stream), "build a level"));
    }
    return CLI_OK;
}

/* The texels above that one texel covers along an axis, and its share of each. */
typedef struct footprint {
    uint64_t first;
    unsigned count;
    double shares[4];
} footprint;

static footprint find_footprint(uint64_t index, uint64_t size, uint64_t size_above)
{
    uint64_t start = index * size_above;
    uint64_t end = start + size_above;
    footprint found = {.first = start / size};
    for (uint64_t at = found.first * size; at < end; at += size)
        found.shares[found.count++] =
            (double)(TXS_MIN(at + size, end) - TXS_MAX(at, start)) / (double)size_above;
    return found;
}

/* What a channel should be, by the definition. `plane` is the layer or face of the level above. */
static double reduce(const bench_row *row, const texsurf_format_info *format,
                     const texsurf_level_info *above, const unsigned char *plane,
                     const footprint along[3], unsigned channel)
{
    double mean = 0;
    double least = INFINITY;
    double most = -INFINITY;
    for (unsigned z = 0; z < along[2].count; z++) {
        for (unsigned y = 0; y < along[1].count; y++) {
            const unsigned char *line = plane + (along[2].first + z) * above->slice_bytes +
                                        (along[1].first + y) * above->row_bytes;
            for (unsigned x = 0; x < along[0].count; x++) {
                double value =
                    bench_value(format, line + (along[0].first + x) * format->block_bytes, channel);
                mean += along[0].shares[x] * along[1].shares[y] * along[2].shares[z] * value;
                least = fmin(least, value);
                most = fmax(most, value);
            }
        }
    }
    return row->is.mean ? mean : row->is.min ? least : most;
}

/* Random texels of a level against the level above. A mean may be off by its rounding. */
static cli_status verify_level(bench *bench, const unsigned char *chain, uint32_t level)
{
    const bench_row *row = bench->row;
    texsurf_format_info format = bench_format(row->desc.format);
    texsurf_level_info above = bench_level(&row->desc, level - 1);
    texsurf_level_info here = bench_level(&row->desc, level);
    for (int i = 0; i < CHECKED_TEXELS; i++) {
        uint64_t plane = bench_pick(bench, here.layers * here.faces);
        uint32_t x = bench_pick(bench, here.width);
        uint32_t y = bench_pick(bench, here.height);
        uint32_t z = bench_pick(bench, here.depth);
        const footprint along[] = {find_footprint(x, here.width, above.width),
                                   find_footprint(y, here.height, above.height),
                                   find_footprint(z, here.depth, above.depth)};
        const unsigned char *source =
            chain + above.offset + plane * above.depth * above.slice_bytes;
        const unsigned char *texel = chain + here.offset +
                                     (plane * here.depth + z) * here.slice_bytes +
                                     y * here.row_bytes + (uint64_t)x * format.block_bytes;
        for (unsigned channel = 0; channel < format.channels; channel++) {
            double got = bench_value(&format, texel, channel);
            double expected = reduce(row, &format, &above, source, along, channel);
            double allowed = row->is.mean ? 0.51 * bench_gap(&format, channel) + 1e-6 : 0;
            if (!(fabs(got - expected) <= allowed))
                return cli_fail("level %u has %g at %u, %u, %u, not %g", level, got, x, y, z,
                                expected);
        }
    }
    return CLI_OK;
}

/* Every bit, against the CPU twin. That is too slow for hundreds of rows. */
static cli_status verify_whole(bench *bench, const unsigned char *chain)
{
    const texsurf_array_desc *desc = &bench->row->desc;
    texsurf_image *twin;
    BENCH_TRY(bench, texsurf_image_create(desc, &twin, &bench->err));
    memcpy(texsurf_image_get_data(twin, 0), chain, bench_level(desc, 0).bytes);
    const texsurf_mips *mips = TEXSURF_MIPS(.threads = cli_thread_count());
    cli_status status =
        cli_check(texsurf_image_generate_mips(twin, mips, &bench->err), &bench->err);
    if (status == CLI_OK && memcmp(texsurf_image_get_data(twin, 0), chain, bench_bytes(desc)) != 0)
        status = cli_fail("the chain differs from the CPU's");
    texsurf_image_release(twin);
    return status;
}

static cli_status time_and_verify(bench *bench, mips_job *mips, bench_work *work, double *us)
{
    const bench_row *row = bench->row;
    uint64_t room = row->steady && !bench->first_calls ? UNCACHED_BYTES : 0;
    mips->count = 0;
    do
        CLI_TRY(bench_random_array(bench, &row->desc, &mips->arrays[mips->count]));
    while (++mips->count < MAX_ARRAYS && mips->count * bench_bytes(&row->desc) < room);
    CLI_TRY(bench_time(bench, work, mips, us));

    for (unsigned i = 0; i < mips->count; i++) {
        unsigned char *chain;
        CLI_TRY(bench_download(bench, BENCH_GOT, &row->desc, &(bench_end){.array = mips->arrays[i]},
                               &chain));
        for (uint32_t level = 1; level < row->desc.levels; level++)
            CLI_TRY(verify_level(bench, chain, level));
        if (row->steady && work == chain_by_library && i == 0)
            CLI_TRY(verify_whole(bench, chain));
    }
    return CLI_OK;
}

cli_status bench_mips(bench *bench, bench_result *result)
{
    const bench_row *row = bench->row;
    uint64_t bytes = bench_bytes(&row->desc);
    mips_job mips = {.mips.struct_size = sizeof mips.mips};
    if (!row->is.mean)
        mips.mips.reduction = row->is.min ? TEXSURF_REDUCTION_MINIMUM : TEXSURF_REDUCTION_MAXIMUM;
    CLI_TRY(time_and_verify(bench, &mips, chain_by_library, &result->us));
    if (!row->steady || bench->first_calls)
        return bench_time_limit(bench, bytes, &result->limit_us);

    CLI_TRY(bench_time_limit(bench, 2ULL * RATE_BYTES, &result->limit_us));
    result->limit_us *= (double)bytes / (2.0 * RATE_BYTES);
    CLI_TRY(bench_find_kernel(bench, BENCH_BASELINES_PTX, "halve", &mips.halve));
    return time_and_verify(bench, &mips, chain_by_level, &result->baseline_us);
}
