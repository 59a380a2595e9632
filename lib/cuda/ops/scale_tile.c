#include "cuda/ops/scale_tile.h"

#include "core/base/arithmetic.h"

enum {
    MOST_TILE_WIDTH = 8 * TXS_BLEND_THREADS,
    LEAST_GAP_LOG = 3, /* No gap lies within a thread's run. */
    MOST_TERMS = 2048, /* A longer sum of floats could be off by several 16-bit codes. */
    /* Found by trial on an H100 and an H200. Other values change the speed alone. */
    LEAST_AREA_TILES = 2000,
    LEAST_LANCZOS_TILES = 4000,
    FEW_TILES = 400,
    AREA_CELLS_FOR_A_QUAD = 32, /* Taller tiles of the area filter read memory more slowly. */
};

static double step_along(const txs_blend_map *map, int axis)
{
    return __builtin_fabs((double)map->matrix[axis][axis] * 0x1p-32);
}

/* Whether windows lie side by side, so that each tile can take all of a block's runs. */
static bool tiles_fill_runs(const txs_blend_map *map, int run_texels)
{
    long long step = map->matrix[0][0] >> 32;
    if (step < 1 || step << 32 != map->matrix[0][0] || TXS_BLEND_THREADS * run_texels % step != 0)
        return false;
    txs_split at = txs_scaled_position(map, 0, 0);
    int first = txs_first_within(at, map->window.reach[0]);
    return first % run_texels == 0 && txs_last_within(at, map->window.reach[0]) < first + step;
}

/* As wide as the columns that a block's runs hold allow, and about equal across the target. */
static int tile_width(const txs_blend_map *map, int run_texels)
{
    double step = step_along(map, 0);
    if (tiles_fill_runs(map, run_texels))
        return (int)(TXS_BLEND_THREADS * run_texels / step);
    double room = (TXS_BLEND_THREADS - 1.0) * run_texels - 2.0 * map->window.reach[0] - 1;
    uint32_t most = room <= 0                        ? 1
                    : room >= step * MOST_TILE_WIDTH ? MOST_TILE_WIDTH
                                                     : 1 + (uint32_t)(room / step);
    /* A few texels over a whole number for each thread would keep the other threads waiting. */
    if (most % TXS_BLEND_THREADS <= most / 8)
        most -= most % TXS_BLEND_THREADS;
    uint64_t width = (uint64_t)map->count[0];
    return (int)txs_divide_up(width, txs_divide_up(width, most));
}

/* The area filter lists the rows of each window apart, and Lanczos those of a strip in fours. */
static int most_lines(const txs_resample_plan *plan, const txs_blend_map *map, int rows)
{
    double window = plan->axes == 1 ? 1 : 2.0 * map->window.reach[1] + 1;
    if (plan->filter == TEXSURF_FILTER_AREA)
        return (int)window;
    /* Positions are rounded to 22 bits. */
    double strip = window + (TXS_MIN(rows, map->count[1]) - 1) * step_along(map, 1) + 0x1p-20;
    return ((int)strip + 3) / 4 * 4;
}

/* More strips spread the cost of a block's start, as long as enough blocks are left. */
static int tile_height(const txs_blend_job *job, int filter, int run_quads)
{
    const int *count = job->map.count;
    bool area = filter == TXS_AREA;
    int most_cells = area ? AREA_CELLS_FOR_A_QUAD * run_quads : TXS_SCALE_CELLS(filter);
    uint64_t least_tiles = area ? LEAST_AREA_TILES : LEAST_LANCZOS_TILES;
    uint64_t columns =
        txs_divide_up((uint64_t)count[0], (uint64_t)job->tile_width) * (uint64_t)count[2];
    int height = TXS_SCALE_ROWS(filter, run_quads);
    while (job->tile_width > 1 && height < TXS_MIN(count[1], TXS_SCALE_TILE_ROWS) &&
           job->most_lines <= most_cells / (2 * height) &&
           columns * txs_divide_up((uint64_t)count[1], 2 * (uint64_t)height) >= least_tiles)
        height *= 2;
    return height;
}

/* At least one warp makes the lists, and more while a lane would have over two lines. */
static unsigned row_lanes_log(const txs_blend_job *job)
{
    unsigned log = 0;
    while (job->tile_height << log < TXS_WARP ||
           (job->tile_height << log < TXS_BLEND_THREADS && 2 << log < job->list_lines))
        log++;
    return log;
}

/*
 * About one gap for each step of the target keeps a warp's windows in different banks. Fewer gaps
 * make its runs collide instead, which pays only if each sum is read several times.
 */
static unsigned gap_log(const txs_blend_map *map, uint32_t channels)
{
    double values = TXS_MIN(step_along(map, 0) * channels, 8 * TXS_BLEND_THREADS);
    unsigned log = LEAST_GAP_LOG;
    while (1.5 * (1 << log) < values)
        log++;
    return log;
}

/* Small codes are read eight at a time, unless narrower tiles gain more. */
static uint32_t run_quads_of(const txs_resample_plan *plan, const txs_blend_map *map,
                             uint32_t channels)
{
    /* A texture gives the texels of blocks as floats. */
    const txs_format *format = txs_format_of(plan->source_format);
    if (txs_format_is_block(format) || format->channel_bits == 32 ||
        format->number == TEXSURF_NUMBER_FLOAT)
        return 1;
    /* Runs of four make strips twice as tall. For one channel, that saves many weights across. */
    if (plan->filter == TEXSURF_FILTER_LANCZOS)
        return channels == 1 && step_along(map, 0) < 4 ? 1 : 2;
    /* A few blocks would wait for one batch of a tall window after another. */
    double across = step_along(map, 0) * map->count[0] * channels / (8 * TXS_BLEND_THREADS);
    double tiles = across * map->count[1] * map->count[2] / TXS_SCALE_ROWS(TXS_AREA, 2);
    return step_along(map, 1) > 5 && tiles < FEW_TILES ? 1 : 2;
}

uint32_t txs_choose_scaling_tiles(const txs_resample_plan *plan, uint32_t channels,
                                  txs_blend_job *job)
{
    uint32_t run_quads = run_quads_of(plan, &job->map, channels);
    int filter = (int)plan->filter, rows = TXS_SCALE_ROWS(filter, (int)run_quads);
    job->tile_width = tile_width(&job->map, (int)(4 * run_quads / channels));
    job->most_lines = most_lines(plan, &job->map, rows);
    job->list_lines = TXS_MIN(job->most_lines, TXS_SCALE_CELLS(filter) / rows);
    job->tile_height = tile_height(job, filter, (int)run_quads);
    job->row_lanes_log = row_lanes_log(job);

    job->gap_log = filter == TXS_AREA ? LEAST_GAP_LOG : gap_log(&job->map, channels);
    return run_quads;
}

/* The driver's compiler takes time over every instruction, so long conversions are not repeated. */
unsigned txs_scaling_traits(const txs_resample_plan *plan, const txs_blend_job *job,
                            uint32_t run_quads)
{
    const txs_format *source = txs_format_of(plan->source_format);
    bool lanczos = plan->filter == TEXSURF_FILTER_LANCZOS;
    unsigned groups = TXS_SCALE_GROUPS(run_quads);
    if (plan->reads || (lanczos && source->srgb))
        groups = 1;
    else if (lanczos && (source->channel_bits == 16 || plan->axes == 3))
        groups = 2;

    unsigned traits = groups << TXS_BLEND_GROUPS_BIT;
    if (plan->writes || txs_format_of(plan->target.format)->srgb)
        traits |= TXS_BLEND_ROW_BY_ROW;
    float slices = plan->axes == 3 ? 2 * job->map.window.reach[2] + 1 : 1;
    if (job->tile_width == 1 || job->most_lines > job->list_lines ||
        (float)job->most_lines * slices > MOST_TERMS)
        traits |= TXS_BLEND_IN_PASSES;
    return traits;
}
