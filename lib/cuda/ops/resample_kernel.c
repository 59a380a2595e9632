#include "cuda/ops/resample_kernel.h"

#include "cuda/ops/resample_tile.h"
#include "host/image/float_mode.h"
#include "host/image/pack.h"
#include "host/sampler/border.h"

#include <float.h>

enum {
    MAX_GRID_YZ = 65535,
    MOST_CACHED_SOURCE = 192 << 20, /* Scattered taps find little of a larger one in the cache. */
};

static const double fine_one = (double)(1LL << TXS_FINE_BITS);

static long long round_to_fine(double value)
{
    return (long long)(value * fine_one + (value < 0 ? -0.5 : 0.5));
}

/* A tile may reach past the target. */
static double largest_position(const txs_resample_plan *plan, uint32_t axis)
{
    const double *row = plan->matrix[axis];
    double origin = plan->request.source_origin[axis];
    double largest = __builtin_fabs(row[3]) + __builtin_fabs(origin);
    for (uint32_t column = 0; column < plan->axes; column++)
        largest += __builtin_fabs(row[column]) * (plan->target.count[column] + 4096.0);
    return largest;
}

/* Whether positions fit fixed point, and stay within a few last bits of a weight there. */
static bool fits_fixed_point(const txs_resample_plan *plan)
{
    const uint32_t *count = plan->target.count;
    for (uint32_t axis = 0; axis < plan->axes; axis++) {
        if (largest_position(plan, axis) >= 1 << 22)
            return false;
    }
    return (uint64_t)count[0] + count[1] + count[2] <= 1 << 18;
}

/* With so few bits, neither fixed point nor doubles round anything. */
static bool is_dyadic(const txs_resample_plan *plan)
{
    for (int i = 0; i < 24; i++) {
        const double(*matrix)[4] = i < 12 ? plan->matrix : plan->given_matrix;
        double scaled = matrix[i % 12 / 4][i % 4] * (1 << 24);
        if (__builtin_fabs(scaled) > 0x1p52 || scaled != (double)(long long)scaled)
            return false;
    }
    return true;
}

static bool any_axis(const txs_resample_plan *plan, int (*has)(unsigned mode))
{
    return has(plan->address[0]) || has(plan->address[1]) || has(plan->address[2]);
}

static void describe_fixed_point(const txs_resample_plan *plan, unsigned walk,
                                 txs_resample_job *job, unsigned *traits)
{
    /* The most that a position can be off, in its last bits: from the corner, and from the steps.
     */
    const unsigned coarser = TXS_FINE_BITS - TXS_FIXED_BITS;
    unsigned error = 8 + job->tile.most_skew;
    for (uint32_t column = 0; column < plan->axes; column++)
        error += (plan->target.count[column] >> coarser) / 2 + (1U << job->tile.size_log[column]);

    /*
     * The nearest texel must be the one that doubles find. Positions are raised by the error, so
     * only one that ends just above an edge is in doubt. Plain scaling puts a centre on an edge,
     * where it takes the later texel, or else half a target's texel in 2^32 or more away from any.
     * The same holds for centres, where samples may jump, and which positions meet 2^8 higher.
     */
    bool nearest = plan->filter == TEXSURF_FILTER_NEAREST;
    bool raised = (nearest || any_axis(plan, txs_jumps_at_centres)) && !is_dyadic(plan);
    bool centred = any_axis(plan, txs_ends_at_centres);
    uint32_t longest =
        TXS_MAX(plan->target.count[0], TXS_MAX(plan->target.count[1], plan->target.count[2]));
    if (raised &&
        (plan->request.matrix || centred || 4ULL * error * longest >= 1ULL << TXS_FIXED_BITS)) {
        *traits |= TXS_TRAIT_DOUBLES;
        job->doubt = 2 * error + (nearest ? 0 : 1 << 8);
    }

    for (uint32_t axis = 0; axis < plan->axes; axis++) {
        txs_fixed_row *row = &job->fixed[axis];
        bool jumps = nearest || txs_jumps_at_centres(plan->address[axis]);
        row->fine[3] = round_to_fine(txs_map(plan->matrix[axis], 0, 0, 0)) +
                       (raised && jumps ? (long long)error << coarser : 0);
        for (uint32_t column = 0; column < plan->axes; column++) {
            row->fine[column] = round_to_fine(plan->matrix[axis][column]);
            long long step = row->step[column] =
                round_to_fine(plan->matrix[axis][column] / (1 << coarser));
            row->reach[step > 0] += step * ((1LL << job->tile.size_log[column]) - 1);
        }
        /* What doubles find must lie in the tile's box too. */
        row->reach[0] -= job->doubt;
        row->pass_step = row->step[walk] * job->tile.step;
    }
}

/* Where a tile lies so deep in the border that no texel reaches it. False if there is no border. */
static bool describe_blanks(const txs_resample_plan *plan, txs_resample_job *job)
{
    bool any = false;
    for (uint32_t axis = 0; axis < plan->axes; axis++) {
        const double *row = plan->matrix[axis];
        double reach[] = {row[3], row[3]};
        for (uint32_t column = 0; column < plan->axes; column++) {
            /* A first sample past the row may stand for later ones that a skew moves in. */
            uint32_t skew = column == 0 ? job->tile.most_skew : 0;
            uint32_t texels =
                TXS_MIN(1U << job->tile.size_log[column], plan->target.count[column] + skew);
            reach[row[column] < 0] += row[column] * (0.5 - skew);
            reach[row[column] >= 0] += row[column] * (texels - 0.5);
        }

        bool border = txs_has_border(plan->address[axis]);
        double depth =
            txs_border_depth(plan->address[axis], plan->filter == TEXSURF_FILTER_CUBIC) - 0.5;
        double texel = 1 / txs_position_scale(plan, axis);
        double rounding = 8 * FLT_EPSILON * largest_position(plan, axis);
        double margin = border ? depth * texel + rounding : __builtin_inf();
        job->shown[axis][0] = (float)(-margin - reach[1]);
        job->shown[axis][1] = (float)(plan->size[axis] * texel + margin - reach[0]);
        any |= border;
    }
    return any;
}

/* The margin also covers the half texel of an index, and the rounding to floats. */
static void describe_blank_points(const txs_resample_plan *plan, txs_resample_job *job)
{
    for (uint32_t axis = 0; axis < plan->axes; axis++) {
        double origin = plan->request.source_origin[axis], size = plan->size[axis];
        double margin = 1 + 4 * FLT_EPSILON * (__builtin_fabs(origin) + size) +
                        txs_border_depth(plan->address[axis], plan->filter == TEXSURF_FILTER_CUBIC);
        job->shown[axis][0] = (float)((origin - margin) / plan->scale[axis]);
        job->shown[axis][1] = (float)((origin + size + margin) / plan->scale[axis]);
    }
}

static void describe_axes(const txs_resample_plan *plan, txs_resample_job *job)
{
    job->first_layer = plan->request.layer;
    job->last_layer = plan->texture.seen.layers - 1;
    for (int axis = 0; axis < 3; axis++) {
        job->nan_becomes[axis] = txs_has_border(plan->address[axis]) ? -FLT_MAX
                                 : plan->by_indices                  ? -0.5F
                                                                     : 0;
        job->size[axis] = (int)plan->size[axis];
        job->inverse_period[axis] =
            UINT32_MAX / (unsigned)txs_period(job->size[axis], plan->address[axis]);
        job->count[axis] = (int)plan->target.count[axis];
        job->target_origin[axis] = plan->request.target_origin[axis];
        job->source_origin[axis] = plan->request.source_origin[axis];
        job->scale[axis] = (float)plan->scale[axis];
        for (int column = 0; column < 4; column++) {
            job->matrix[axis][column] = plan->given_matrix[axis][column];
            job->float_matrix[axis][column] = (float)plan->matrix[axis][column];
        }
    }
}

static texsurf_status describe_values(const txs_resample_plan *plan, txs_resample_job *job,
                                      texsurf_error *err)
{
    const txs_format *format = txs_format_of(plan->source_format);
    for (unsigned channel = 0; channel < 4; channel++) {
        job->term_scale[channel] = txs_term_scale(format, channel);
        job->border[channel] = (float)plan->border[channel];
    }
    return txs_pack_clear_value(plan->target.format, plan->border,
                                (unsigned char *)job->border_texel, err);
}

/* The linear filter reads memory only in a part, where the kernel does the texture unit's work. */
static void describe_linear_part(const txs_resample_plan *plan, txs_resample_job *job,
                                 txs_builtin_launch *launch)
{
    txs_storage storage = txs_storage_of(txs_format_of(plan->source_format));
    launch->kernel = plan->request.coords ? "linear_part_by_coords" : "linear_part_by_matrix";
    launch->choices[TXS_RESAMPLE_STORAGE] = storage;
    launch->choices[TXS_RESAMPLE_TRAITS] &= ~(unsigned)TXS_TRAIT_BLANKS;
    for (uint32_t axis = 0; axis < plan->axes; axis++) {
        job->whole[axis] = plan->whole[axis];
        launch->choices[TXS_RESAMPLE_ADDRESS + axis] = plan->address[axis];
    }
    txs_float_mode callers = txs_float_mode_set_default();
    for (uint32_t channel = 0; channel < 4; channel++)
        job->border_texel[channel] = txs_border_channel(storage, channel, &plan->border[channel]);
    txs_float_mode_swap(callers);
}

/*
 * Up to two channels have a second way to read points that scatter in plain memory. The compiler
 * would take more registers for that rare way, and so slow the usual one.
 */
static unsigned limit_registers(const txs_resample_plan *plan, unsigned channels)
{
    if (channels > TXS_MOST_SCATTERED_CHANNELS)
        return 0;
    if (plan->filter == TEXSURF_FILTER_CUBIC)
        return plan->axes < 3 ? 48 : 64;
    return plan->axes < 3 ? 40 : channels == 1 ? 48 : 64;
}

static bool gains_by_cache(const txs_resample_plan *plan, unsigned texel_bytes)
{
    uint64_t bytes = texel_bytes;
    for (uint32_t axis = 0; axis < plan->axes; axis++)
        bytes *= plan->size[axis];
    return bytes <= MOST_CACHED_SOURCE;
}

static bool is_dense(const txs_resample_operand *operand, const int count[3])
{
    const long long *stride = operand->stride;
    return (count[1] == 1 || stride[1] == stride[0] * count[0]) &&
           (count[2] == 1 || stride[2] == stride[0] * count[0] * count[1]);
}

/* A grid has a limit in y and z, so a very tall target takes several launches. */
static texsurf_status launch_tiles(texsurf_context *context, txs_builtin_launch *launch,
                                   txs_resample_job *job, CUstream stream, texsurf_error *err)
{
    const txs_resample_tile *tile = &job->tile;
    uint64_t group[3] = {1ULL << tile->size_log[0]};
    for (int axis = 1; axis < 3; axis++)
        group[axis] = 1ULL << (tile->size_log[axis] + tile->group_log[axis - 1]);
    launch->grid[0] = (unsigned)txs_divide_up((uint64_t)job->count[0] + tile->most_skew, group[0])
                      << (tile->group_log[0] + tile->group_log[1]);

    uint64_t height = (uint64_t)job->count[1];
    uint64_t depth = (uint64_t)job->count[2];
    for (uint64_t z = 0; z < depth; z += MAX_GRID_YZ * group[2]) {
        for (uint64_t y = 0; y < height; y += MAX_GRID_YZ * group[1]) {
            job->first[1] = (int)y;
            job->first[2] = (int)z;
            launch->grid[1] = (unsigned)TXS_MIN(txs_divide_up(height - y, group[1]), MAX_GRID_YZ);
            launch->grid[2] = (unsigned)TXS_MIN(txs_divide_up(depth - z, group[2]), MAX_GRID_YZ);
            TXS_TRY(txs_builtin_run(context, launch, job, stream, err));
        }
    }
    return TEXSURF_OK;
}

/* Whole rows of that length go first, and then the points that are left. */
static texsurf_status launch_recut(texsurf_context *context, txs_builtin_launch *launch,
                                   txs_resample_job *job, int length, CUstream stream,
                                   texsurf_error *err)
{
    txs_resample_operand *operands[] = {&job->coords, &job->target};
    for (int left = job->count[0] * job->count[1] * job->count[2]; left > 0;) {
        job->count[0] = TXS_MIN(length, left);
        job->count[1] = left / job->count[0];
        job->count[2] = 1;
        for (size_t i = 0; i < TXS_COUNT(operands); i++)
            operands[i]->stride[1] = operands[i]->stride[0] * length;
        TXS_TRY(launch_tiles(context, launch, job, stream, err));
        for (size_t i = 0; i < TXS_COUNT(operands); i++)
            operands[i]->base += (uint64_t)(operands[i]->stride[1] * job->count[1]);
        left %= job->count[0];
    }
    return TEXSURF_OK;
}

texsurf_status txs_launch_resampling(texsurf_context *context, const txs_resample_plan *plan,
                                     const txs_operand *source, const txs_operand *coords,
                                     const txs_operand *target, CUstream stream, texsurf_error *err)
{
    /* By the filter, the method, and whether coordinates are given. */
    static const char *const skeletons[][TXS_TILE_METHODS][2] = {
        [TEXSURF_FILTER_NEAREST][TXS_TILE_PLAIN] = {"nearest_by_matrix", "nearest_by_coords"},
        [TEXSURF_FILTER_LINEAR][TXS_TILE_PLAIN] = {"linear_by_matrix", "linear_by_coords"},
        [TEXSURF_FILTER_LINEAR][TXS_TILE_RUNS] = {"linear_in_runs"},
        [TEXSURF_FILTER_EXACT][TXS_TILE_PLAIN] = {"exact_by_matrix", "exact_by_coords"},
        [TEXSURF_FILTER_EXACT][TXS_TILE_STAGED] = {"exact_staged_by_matrix",
                                                   "exact_staged_by_coords"},
        [TEXSURF_FILTER_EXACT][TXS_TILE_SLIDING] = {"exact_sliding"},
        [TEXSURF_FILTER_CUBIC][TXS_TILE_PLAIN] = {"cubic_by_matrix", "cubic_by_coords"},
        [TEXSURF_FILTER_CUBIC][TXS_TILE_STAGED] = {"cubic_staged_by_matrix",
                                                   "cubic_staged_by_coords"},
        [TEXSURF_FILTER_CUBIC][TXS_TILE_SLIDING] = {"cubic_sliding"},
    };
    txs_resample_job job = {0};
    txs_builtin_launch launch = {.block = {TXS_RESAMPLE_THREADS, 1, 1}};
    unsigned *choices = launch.choices;
    TXS_TRY(describe_values(plan, &job, err));
    TXS_TRY(txs_describe_source(plan, source, &job.source, choices, err));
    TXS_TRY(txs_describe_target(plan, target, &job.target, choices, err));
    describe_axes(plan, &job);
    if (coords) {
        txs_operand ordered = *coords;
        ordered.span = txs_order_coords(plan, coords->span);
        job.coords = txs_describe_memory(&ordered);
    }

    bool linear = plan->filter == TEXSURF_FILTER_LINEAR;
    bool in_doubles = !coords && !linear && !fits_fixed_point(plan);
    unsigned from = choices[TXS_RESAMPLE_SOURCE], to = choices[TXS_RESAMPLE_TARGET];
    txs_tile_limits limits = {
        .store_bytes = txs_widest_access(&job.target, to, choices[TXS_RESAMPLE_TARGET_BYTES]),
        .channels = choices[TXS_RESAMPLE_CHANNELS],
        .from_memory = from == TXS_ACCESS_MEMORY,
        .into_memory = to == TXS_ACCESS_MEMORY,
        .is_dense = coords && is_dense(&job.coords, job.count) && is_dense(&job.target, job.count),
        .target = &job.target};
    /* No box holds the taps of positions that wrap about centres. */
    bool boxed = !in_doubles && !txs_has_mode(plan, TEXSURF_ADDRESS_WRAP_CENTRES);
    if (from < TXS_THROUGH_TEXTURE && boxed)
        limits.load_bytes =
            txs_widest_access(&job.source, from, choices[TXS_RESAMPLE_SOURCE_BYTES]);
    txs_tiling tiling = txs_choose_tiling(plan, limits);
    job.tile = tiling.tile;

    unsigned traits = tiling.traits | (plan->layered ? TXS_TRAIT_LAYERED : 0);
    if (plan->filter == TEXSURF_FILTER_NEAREST && plan->source_format != plan->target.format)
        traits |= TXS_TRAIT_CONVERTS;
    if (!coords && fits_fixed_point(plan) && describe_blanks(plan, &job))
        traits |= TXS_TRAIT_BLANKS;
    if (plan->request.flags & TEXSURF_RESAMPLE_FLAT_EDGES)
        traits |= TXS_TRAIT_FLAT_EDGES;
    if (plan->by_indices)
        traits |= TXS_TRAIT_INDICES;
    if (coords) {
        describe_blank_points(plan, &job);
        if (!linear && (plan->scale[0] > 1 || plan->scale[1] > 1 || plan->scale[2] > 1))
            traits |= TXS_TRAIT_NORMALIZED;
        if (plan->request.flags & TEXSURF_RESAMPLE_WIDE_COORDS)
            traits |= TXS_TRAIT_WIDE_COORDS;
        if (limits.from_memory && gains_by_cache(plan, choices[TXS_RESAMPLE_SOURCE_BYTES]))
            traits |= TXS_TRAIT_STREAMS;
    } else if (in_doubles) {
        traits |= TXS_TRAIT_DOUBLES;
        job.doubt = UINT32_MAX;
    } else if (!linear) {
        describe_fixed_point(plan, tiling.walk, &job, &traits);
    }

    launch.kernel = skeletons[plan->filter][tiling.method][coords != NULL];
    launch.shared_bytes = job.tile.bytes + job.tile.box_bytes;
    choices[TXS_RESAMPLE_LOAD_BYTES] = job.tile.box_bytes ? limits.load_bytes : 0;
    choices[TXS_RESAMPLE_STORE_BYTES] = tiling.store_bytes;
    choices[TXS_RESAMPLE_WALK_ADDRESS] =
        tiling.method == TXS_TILE_SLIDING ? plan->address[tiling.walk] : 0;
    choices[TXS_RESAMPLE_WALK] = tiling.walk;
    choices[TXS_RESAMPLE_TRAITS] = traits;
    for (uint32_t axis = 0; axis < plan->axes; axis++)
        choices[TXS_RESAMPLE_ADDRESS + axis] = linear ? TXS_CLAMP : plan->address[axis];
    if (linear && limits.from_memory)
        describe_linear_part(plan, &job, &launch);
    if (!linear && plan->filter != TEXSURF_FILTER_NEAREST && coords && limits.from_memory)
        choices[TXS_RESAMPLE_REGISTERS] = limit_registers(plan, limits.channels);
    if (tiling.recut_length)
        return launch_recut(context, &launch, &job, (int)tiling.recut_length, stream, err);
    return launch_tiles(context, &launch, &job, stream, err);
}
