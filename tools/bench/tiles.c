/*
 * The rows that map tiles of a sparse array and fill them from pinned memory. The baseline is the
 * driver's own list of mappings and a copy for each tile. The limit is that list alone.
 */
#include "bench/bench.h"

#include <string.h>

enum {
    MOST_TILES = 2048,
    ROW_TILES = 16,
    ROUNDS = 7,
};

typedef struct tiles_job {
    texsurf_array *array;
    texsurf_tile_pool *pool;
    texsurf_tiling tiling;
    texsurf_format_info format;
    uint64_t stack;
    uint32_t count;
    uint32_t tiles[MOST_TILES];
    uint32_t slots[MOST_TILES];
    texsurf_region regions[MOST_TILES];
    uint32_t entry_count;
    CUarrayMapInfo entries[MOST_TILES];
} tiles_job;

typedef cli_status tiles_work(bench *bench, tiles_job *job);

static void add_entry(bench *bench, tiles_job *job, uint32_t index)
{
    const texsurf_region *at = &job->regions[index];
    if (bench->row->is.rows && index % ROW_TILES != 0 && at->x > 0) {
        job->entries[job->entry_count - 1].subresource.sparseLevel.extentWidth += at->width;
        return;
    }
    job->entries[job->entry_count++] = (CUarrayMapInfo){
        .resource.array = texsurf_array_get_handle(job->array, 0),
        .subresource.sparseLevel = {0, at->layer, at->x, at->y, at->z, at->width, at->height,
                                    at->depth},
        .offset = (uint64_t)job->slots[index] * TEXSURF_TILE_BYTES,
        .deviceBitMask = 1U << texsurf_context_get_device(bench->context),
    };
}

/* Each run of tiles starts at random within a stretch of its own, so none comes twice. */
static cli_status choose_tiles(bench *bench, tiles_job *job)
{
    uint32_t run = bench->row->is.rows ? ROW_TILES : 1;
    uint32_t runs = TXS_MIN(MOST_TILES / run, job->tiling.tiles / (run + 1));
    if (job->tiling.tails || runs == 0)
        return cli_fail("the array has too few tiles");
    uint32_t stretch = job->tiling.tiles / runs;
    for (job->count = 0; job->count < runs * run; job->count++) {
        uint32_t i = job->count;
        job->tiles[i] =
            i % run ? job->tiles[i - 1] + 1 : i / run * stretch + bench_pick(bench, stretch - run);
        job->slots[i] = i;
        BENCH_TRY(bench, texsurf_tiling_get_region(&job->tiling, job->tiles[i], &job->regions[i],
                                                   sizeof *job->regions, &bench->err));
        add_entry(bench, job, i);
    }
    return CLI_OK;
}

static cli_status load_by_library(bench *bench, tiles_job *job)
{
    BENCH_TRY(bench, texsurf_array_map_tiles(job->array, job->tiles, job->count, job->pool,
                                             job->slots, bench->stream, &bench->err));
    return cli_check(texsurf_array_write_tiles(job->array, job->tiles, job->count,
                                               TEXSURF_SOURCE(.device = job->stack), bench->stream,
                                               &bench->err),
                     &bench->err);
}

static cli_status send_entries(bench *bench, tiles_job *job, CUmemGenericAllocationHandle pool)
{
    for (CUarrayMapInfo *entry = job->entries; entry < job->entries + job->entry_count; entry++) {
        entry->memOperationType = pool ? CU_MEM_OPERATION_TYPE_MAP : CU_MEM_OPERATION_TYPE_UNMAP;
        entry->memHandle.memHandle = pool;
    }
    return bench_check(bench_cu.map_array(job->entries, job->entry_count, bench->stream),
                       "map tiles");
}

static cli_status map_by_driver(bench *bench, tiles_job *job)
{
    return send_entries(bench, job, texsurf_tile_pool_get_handle(job->pool));
}

/* Between the array and a stack of whole tiles. */
static cli_status copy_tiles(bench *bench, const tiles_job *job, uint64_t stack, bool inward)
{
    uint32_t edge = job->format.block_edge;
    size_t bytes = job->format.block_bytes;
    for (uint32_t i = 0; i < job->count; i++) {
        const texsurf_region *at = &job->regions[i];
        CUDA_MEMCPY3D copy = {.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                              .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                              .WidthInBytes = txs_divide_up(at->width, edge) * bytes,
                              .Height = txs_divide_up(at->height, edge),
                              .Depth = at->depth};
        copy.srcArray = copy.dstArray = texsurf_array_get_handle(job->array, 0);
        copy.srcHost = copy.dstHost = (void *)(uintptr_t)(stack + (uint64_t)i * TEXSURF_TILE_BYTES);
        copy.srcPitch = copy.dstPitch = job->tiling.tile_width / edge * bytes;
        copy.srcHeight = copy.dstHeight = job->tiling.tile_height / edge;
        *(inward ? &copy.srcMemoryType : &copy.dstMemoryType) = CU_MEMORYTYPE_HOST;
        *(inward ? &copy.dstXInBytes : &copy.srcXInBytes) = at->x / edge * bytes;
        *(inward ? &copy.dstY : &copy.srcY) = at->y / edge;
        *(inward ? &copy.dstZ : &copy.srcZ) = at->z + at->layer;
        CLI_TRY(bench_check(bench_cu.memcpy_3d_async(&copy, bench->stream), "copy a tile"));
    }
    return CLI_OK;
}

static cli_status load_by_driver(bench *bench, tiles_job *job)
{
    CLI_TRY(map_by_driver(bench, job));
    return copy_tiles(bench, job, job->stack, true);
}

/* By the host's clock, since the host does most of the work. Each starts from holes. */
static cli_status time_once(bench *bench, tiles_work *work, tiles_job *job, float *us)
{
    CLI_TRY(send_entries(bench, job, 0));
    CLI_TRY(bench_wait(bench));
    double start = bench_now_us();
    CLI_TRY(work(bench, job));
    CLI_TRY(bench_wait(bench));
    *us = (float)(bench_now_us() - start);
    return CLI_OK;
}

/* What is read back covers a copy of the stack, less the texels that the array's edges cut off. */
static cli_status verify(bench *bench, tiles_job *job)
{
    uint64_t bytes = (uint64_t)job->count * TEXSURF_TILE_BYTES;
    uint64_t got;
    CLI_TRY(bench_randomize(bench, BENCH_EXPECTED, TEXSURF_FORMAT_R8, bytes, &job->stack));
    CLI_TRY(time_once(bench, load_by_library, job, &(float){0}));
    CLI_TRY(bench_reserve(bench, BENCH_GOT, bytes, &got));
    CLI_TRY(bench_move(bench, got, job->stack, bytes));
    CLI_TRY(copy_tiles(bench, job, got, false));
    CLI_TRY(bench_wait(bench));
    if (memcmp((void *)(uintptr_t)got, (void *)(uintptr_t)job->stack, bytes) != 0)
        return cli_fail("the tiles hold a wrong result");
    return CLI_OK;
}

static cli_status measure(bench *bench, tiles_job *job, bench_result *result)
{
    BENCH_TRY(bench, texsurf_array_create_backed(bench->context, &bench->row->desc,
                                                 TEXSURF_BACKING_SPARSE, &job->array, &bench->err));
    bench->arrays[bench->array_count++] = job->array;
    texsurf_array_get_tiling(job->array, &job->tiling, sizeof job->tiling);
    CLI_TRY(choose_tiles(bench, job));
    BENCH_TRY(bench,
              texsurf_tile_pool_create(bench->context, TEXSURF_TILE_POOL_DESC(.tiles = job->count),
                                       &job->pool, &bench->err));
    CLI_TRY(verify(bench, job));

    tiles_work *const ways[] = {load_by_library, load_by_driver, map_by_driver};
    float times[CLI_COUNT(ways)][ROUNDS];
    for (size_t i = 0; i < CLI_COUNT(ways) * ROUNDS; i++) {
        size_t way = i % CLI_COUNT(ways);
        CLI_TRY(time_once(bench, ways[way], job, &times[way][i / CLI_COUNT(ways)]));
    }
    *result = (bench_result){bench_median(times[0], ROUNDS), bench_median(times[1], ROUNDS),
                             bench_median(times[2], ROUNDS)};
    return CLI_OK;
}

cli_status bench_tiles(bench *bench, bench_result *result)
{
    static tiles_job job;
    memset(&job, 0, sizeof job);
    job.format = bench_format(bench->row->desc.format);
    cli_status status = measure(bench, &job, result);
    texsurf_tile_pool_release(job.pool);
    return status;
}
