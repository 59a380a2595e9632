/* Choosing and launching the kernels that blend over windows. */
#include "blend/job.h"
#include "cuda/ops/resample_kernel.h"
#include "host/resample/blending.h"

enum {
    MAX_GRID_YZ = 65535,
    MOST_TILE_WIDTH = 8 * TXS_BLEND_THREADS,
    /* A window this wide gives each lane of a warp something to read. */
    WARP_REACH = 16
};

/* A block's share of the target, along x and y. */
typedef struct tile {
    uint32_t width, height;
} tile;

/* As wide as the columns that a block's runs hold allow, and about equal across the target. */
static uint32_t scaled_tile_width(const txs_blend_map *map, uint32_t run_texels)
{
    double step = __builtin_fabs((double)map->matrix[0][0] * 0x1p-32);
    double room = (TXS_BLEND_THREADS - 1.0) * run_texels - 2.0 * map->window.reach[0] - 1;
    uint32_t most = room <= 0                        ? 1
                    : room >= step * MOST_TILE_WIDTH ? MOST_TILE_WIDTH
                                                     : 1 + (uint32_t)(room / step);
    uint64_t width = (uint64_t)map->count[0];
    return (uint32_t)txs_divide_up(width, txs_divide_up(width, most));
}

/* The area filter lists the rows of each window apart, and Lanczos those of all four at once. */
static uint32_t most_entries(const txs_resample_plan *plan, const txs_blend_map *map)
{
    if (plan->axes == 1)
        return TXS_SCALE_ROWS;
    double step = __builtin_fabs((double)map->matrix[1][1] * 0x1p-32);
    double window = 2.0 * map->window.reach[1] + 2;
    if (plan->filter == TEXSURF_FILTER_AREA)
        return TXS_SCALE_ROWS * (uint32_t)window;
    return (uint32_t)(window + (TXS_SCALE_ROWS - 1) * step + TXS_SCALE_ROWS) &
           -(uint32_t)TXS_SCALE_ROWS;
}

static tile plan_scaling(const txs_resample_plan *plan, txs_blend_job *job, unsigned choices[])
{
    /* A texture gives the texels of blocks as floats. */
    const txs_format *format = txs_format_of(plan->source_format);
    bool words = txs_format_is_block(format) || format->channel_bits == 32;
    uint32_t channels = choices[TXS_RESAMPLE_CHANNELS], run_texels = (words ? 4 : 8) / channels;
    choices[TXS_BLEND_TRAITS] |= words ? 0 : TXS_BLEND_TWO_QUADS;

    unsigned access = choices[TXS_RESAMPLE_SOURCE], bytes = choices[TXS_RESAMPLE_SOURCE_BYTES];
    bool in_runs = access < TXS_THROUGH_TEXTURE &&
                   txs_widest_access(&job->source, access, bytes) >= bytes * run_texels;
    choices[TXS_RESAMPLE_LOAD_BYTES] = in_runs ? bytes * run_texels : bytes;
    job->run_end = in_runs ? (int)(plan->size[0] / run_texels * run_texels) : 0;
    job->tile_width = (int)scaled_tile_width(&job->map, run_texels);
    job->most_entries = most_entries(plan, &job->map);
    for (uint32_t i = 0; i < 4; i++)
        job->term_scale[i] = txs_term_scale(format, i % channels);
    return (tile){(uint32_t)job->tile_width, TXS_SCALE_ROWS};
}

static tile plan_windows(const txs_blend_job *job, unsigned choices[])
{
    if (job->map.window.reach[0] < WARP_REACH)
        return (tile){TXS_BLEND_TILE_WIDTH, TXS_BLEND_TILE_HEIGHT};
    choices[TXS_BLEND_TRAITS] |= TXS_BLEND_BY_WARPS;
    return (tile){TXS_BLEND_THREADS / 32, 1};
}

/* A grid has a limit in y and z, so a very tall target takes several launches. */
static texsurf_status launch_tiles(texsurf_context *context, txs_builtin_launch *launch,
                                   txs_blend_job *job, tile tile, CUstream stream,
                                   texsurf_error *err)
{
    uint64_t height = (uint64_t)job->map.count[1], depth = (uint64_t)job->map.count[2];
    launch->grid[0] = (unsigned)txs_divide_up((uint64_t)job->map.count[0], tile.width);
    for (uint64_t z = 0; z < depth; z += MAX_GRID_YZ) {
        for (uint64_t y = 0; y < height; y += (uint64_t)MAX_GRID_YZ * tile.height) {
            job->first[1] = (int)y;
            job->first[2] = (int)z;
            launch->grid[1] =
                (unsigned)TXS_MIN(txs_divide_up(height - y, tile.height), MAX_GRID_YZ);
            launch->grid[2] = (unsigned)TXS_MIN(depth - z, MAX_GRID_YZ);
            TXS_TRY(txs_builtin_run(context, launch, job, stream, err));
        }
    }
    return TEXSURF_OK;
}

texsurf_status txs_launch_blending(texsurf_context *context, const txs_resample_plan *plan,
                                   const txs_operand *source, const txs_operand *coords,
                                   const txs_operand *target, CUstream stream, texsurf_error *err)
{
    txs_blending blending;
    TXS_TRY(txs_plan_blending(plan, &blending, err));
    txs_blend_job job = {.map = blending.map, .tie_lift = blending.lifts_ties ? TXS_TIE_LIFT : 1};
    const char *scaled = plan->filter == TEXSURF_FILTER_AREA ? "area_scaled" : "lanczos_scaled";
    txs_builtin_launch launch = {.kernel = blending.separable ? scaled : "blend_windows",
                                 .block = {TXS_BLEND_THREADS, 1, 1}};
    unsigned *choices = launch.choices;
    TXS_TRY(txs_describe_source(plan, source, &job.source, choices, err));
    TXS_TRY(txs_describe_target(plan, target, &job.target, choices, err));
    if (coords)
        job.coords = txs_describe_memory(coords);

    const txs_blend_mode *mode = &blending.mode;
    choices[TXS_BLEND_FILTER] = mode->filter;
    choices[TXS_BLEND_TRAITS] = (mode->given ? TXS_BLEND_GIVEN : 0U) |
                                (mode->layered ? TXS_BLEND_LAYERED : 0U) |
                                (blending.moves_bits ? TXS_BLEND_MOVES_BITS : 0U) |
                                mode->from << TXS_BLEND_FROM_BIT | mode->to << TXS_BLEND_TO_BIT;
    choices[TXS_BLEND_READS] = plan->reads;
    choices[TXS_BLEND_WRITES] = plan->writes;
    memcpy(&choices[TXS_RESAMPLE_ADDRESS], mode->address, sizeof mode->address);
    tile tile =
        blending.separable ? plan_scaling(plan, &job, choices) : plan_windows(&job, choices);
    return launch_tiles(context, &launch, &job, tile, stream, err);
}
