/* Choosing and launching the kernels that blend over windows. */
#include "blend/job.h"
#include "cuda/ops/resample_kernel.h"
#include "cuda/ops/scale_tile.h"
#include "host/image/float_mode.h"
#include "host/resample/blending.h"

enum {
    MAX_GRID_YZ = 65535,
    /* A window this wide gives each lane of a warp something to read. */
    WARP_REACH = 16
};

/* A block's share of the target, along x and y. */
typedef struct tile {
    uint32_t width, height;
} tile;

static float damping_of(const txs_resample_plan *plan, const txs_blend_map *map)
{
    float damping = 1, texels = 1;
    for (uint32_t axis = 0; axis < plan->axes; axis++)
        texels *= 2 * map->window.reach[axis];
    while (damping * texels > 1)
        damping /= 2;
    return damping;
}

static tile plan_scaling(const txs_resample_plan *plan, txs_blend_job *job,
                         txs_builtin_launch *launch)
{
    static const char *const skeletons[][2] = {{"area_scaled_by_4", "area_scaled_by_8"},
                                               {"lanczos_scaled_by_4", "lanczos_scaled_by_8"}};
    /* The tiles must hold the windows that the GPU's rounding finds. */
    txs_float_mode callers = txs_float_mode_set_default();
    uint32_t run_quads =
        txs_choose_scaling_tiles(plan, launch->choices[TXS_RESAMPLE_CHANNELS], job);
    txs_float_mode_swap(callers);
    launch->kernel = skeletons[plan->filter == TEXSURF_FILTER_LANCZOS][run_quads - 1];

    const txs_format *format = txs_format_of(plan->source_format);
    unsigned *choices = launch->choices;
    uint32_t channels = choices[TXS_RESAMPLE_CHANNELS], run_texels = 4 * run_quads / channels;
    unsigned access = choices[TXS_RESAMPLE_SOURCE], bytes = choices[TXS_RESAMPLE_SOURCE_BYTES];
    bool in_runs = access < TXS_THROUGH_TEXTURE &&
                   txs_widest_access(&job->source, access, bytes) >= bytes * run_texels;
    choices[TXS_RESAMPLE_LOAD_BYTES] = in_runs ? bytes * run_texels : bytes;
    job->run_end = in_runs ? (int)(plan->size[0] / run_texels * run_texels) : 0;
    choices[TXS_BLEND_TRAITS] |= txs_scaling_traits(plan, job, run_quads);
    job->term_scale[0] = txs_term_scale(format, 0);
    job->term_scale[1] = txs_term_scale(format, channels - 1);
    job->damping = damping_of(plan, &job->map);
    return (tile){(uint32_t)job->tile_width, (uint32_t)job->tile_height};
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
    txs_builtin_launch launch = {.kernel = "blend_windows", .block = {TXS_BLEND_THREADS, 1, 1}};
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
        blending.separable ? plan_scaling(plan, &job, &launch) : plan_windows(&job, choices);
    return launch_tiles(context, &launch, &job, tile, stream, err);
}
