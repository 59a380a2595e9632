/* Resampling images, a run of a row at a time: positions, then samples, then texels. */
#include "host/resample/resample.h"

#include "blend/meaning.h"
#include "core/check/wide.h"
#include "core/model/region.h"
#include "host/image/image.h"
#include "host/image/pack.h"
#include "host/image/strided.h"
#include "host/image/threads.h"
#include "host/resample/blending.h"
#include "host/sampler/state.h"

enum {
    RUN_TEXELS = TXS_POINTS,
    SHARE_RUNS = 64,
    SHARE_WINDOW_RUNS = 4
};

typedef struct job {
    txs_resample_plan plan;
    txs_blending blending; /* If the plan goes by windows. */
    const texsurf_image *source;
    txs_grid grid; /* Without texels, samples come from the texture unit. */
    txs_span coords;
    txs_span target;
    txs_box box;                               /* Of the target's span. */
    unsigned char border[TXS_MAX_BLOCK_BYTES]; /* As a texel of the target. */
} job;

typedef struct run {
    int x, y, z;
    uint32_t count;
    double values[4][RUN_TEXELS];
    _Alignas(uint32_t) unsigned char packed[RUN_TEXELS * TXS_MAX_BLOCK_BYTES];
} run;

static double given_coordinate(const job *job, const run *run, uint32_t i, uint32_t column)
{
    uint64_t row =
        txs_span_at(&job->coords, (uint64_t)run->x + i, (uint64_t)run->y, (uint64_t)run->z);
    return txs_read_coordinate(&job->plan,
                               (const char *)(uintptr_t)row + column * job->coords.stride_channel);
}

static uint32_t layer_of(const job *job, const run *run, uint32_t i)
{
    const txs_resample_plan *plan = &job->plan;
    if (!plan->layered)
        return 0;
    uint32_t first = plan->request.layer;
    if (!plan->request.coords)
        return first + (uint32_t)run->z;
    uint32_t last = plan->texture.seen.layers - 1 - first;
    double given = given_coordinate(job, run, i, plan->axes) - plan->request.source_origin[2];
    return first + (given >= last ? last : given > 0 ? (uint32_t)given : 0);
}

static void restore_meaning(unsigned meaning, uint32_t channels, run *run)
{
    for (uint32_t i = 0; i < run->count; i++) {
        float texel[4] = {0};
        for (uint32_t c = 0; c < channels; c++)
            texel[c] = (float)run->values[c][i];
        txs_from_blendable(meaning, (int)channels, texel);
        for (uint32_t c = 0; c < channels; c++)
            run->values[c][i] = texel[c];
    }
}

static void pack_run(const job *job, run *run)
{
    texsurf_format format = job->plan.target.format;
    if (job->plan.writes)
        restore_meaning(job->plan.writes, txs_format_of(format)->channels, run);
    for (uint32_t i = 0; i < txs_format_of(format)->channels; i++) {
        txs_channel channel = txs_channel_of(format, i, TXS_BY_VALUE);
        txs_channel_write(&channel, run->packed, run->count, run->values[i], &(txs_losses){0});
    }
}

static void find_points(const job *job, const run *run, txs_points *points)
{
    const txs_resample_plan *plan = &job->plan;
    uint32_t count = points->count = run->count;
    for (uint32_t axis = 0; axis < plan->axes; axis++) {
        double *positions = points->position[axis];
        points->steady[axis] = axis > 0 && !plan->request.coords && plan->matrix[axis][0] == 0;
        if (plan->request.coords) {
            for (uint32_t i = 0; i < count; i++)
                positions[i] = given_coordinate(job, run, i, axis) * plan->scale[axis];
            for (uint32_t i = 0; plan->by_indices && i < count; i++)
                positions[i] = txs_position_of_index(positions[i]);
            int origin = plan->request.source_origin[axis];
            for (uint32_t i = 0; origin && i < count; i++)
                positions[i] = txs_hold_position(positions[i], plan->address[axis]) - origin;
            continue;
        }
        /* Copies, which the compiler need not load again after each store. */
        double row[4];
        memcpy(row, plan->given_matrix[axis], sizeof row);
        const int32_t *first = plan->request.target_origin;
        int x = first[0] + run->x, y = first[1] + run->y, z = first[2] + run->z;
        int origin = plan->request.source_origin[axis], by_indices = plan->by_indices;
        texsurf_address mode = plan->address[axis];
        for (uint32_t i = 0; i < (points->steady[axis] ? 1 : count); i++)
            positions[i] = txs_find_position(row, x + (int)i, y, z, origin, by_indices, mode);
    }
    for (uint32_t i = 0; plan->layered && i < count; i++)
        points->layer[i] = layer_of(job, run, i);
}

/* The GPU converts a texel by way of a float, and a few halves round otherwise from a double. */
static void round_to_floats(uint32_t channels, run *run)
{
    for (uint32_t c = 0; c < channels; c++) {
        for (uint32_t i = 0; i < run->count; i++)
            run->values[c][i] = (float)run->values[c][i];
    }
}

static void interpolate_run(const job *job, run *run)
{
    const txs_resample_plan *plan = &job->plan;
    txs_points points;
    find_points(job, run, &points);
    txs_settle_points(plan, &points);
    if (plan->filter == TEXSURF_FILTER_NEAREST && plan->target.format == job->grid.format) {
        txs_pick_texels(plan, &job->grid, &points, job->border, run->packed);
        return;
    }
    txs_interpolate(plan, &job->grid, &points, run->values);
    if (plan->filter == TEXSURF_FILTER_NEAREST)
        round_to_floats(txs_format_of(plan->target.format)->channels, run);
    pack_run(job, run);
}

static void blend_run(const job *job, run *run)
{
    txs_blend_run(&job->blending, &job->grid, &job->coords, (int[]){run->x, run->y, run->z},
                  run->count, run->values, run->packed);
    if (!job->blending.moves_bits)
        pack_run(job, run);
}

static void fetch_run(const job *job, run *run)
{
    const txs_resample_plan *plan = &job->plan;
    float rows[RUN_TEXELS][4];
    for (uint32_t axis = 0; axis < plan->axes; axis++) {
        const double *wide = plan->matrix[axis];
        const float row[4] = {(float)wide[0], (float)wide[1], (float)wide[2], (float)wide[3]};
        bool bordered = plan->address[axis] == TEXSURF_ADDRESS_BORDER;
        for (uint32_t i = 0; i < run->count; i++) {
            float position =
                plan->request.coords
                    ? (float)given_coordinate(job, run, i, axis) * (float)plan->scale[axis]
                    : txs_float_map(row, run->x + (int)i, run->y, run->z);
            /* The texture unit would take NaN as 0. */
            rows[i][axis] = bordered && txs_is_nan(position) ? -FLT_MAX : position;
        }
    }
    float samples[RUN_TEXELS][4];
    for (uint32_t i = 0; i < run->count; i++) {
        rows[i][plan->axes] = (float)layer_of(job, run, i);
        memcpy(samples[i], (float[]){0, 0, 0, 1}, sizeof samples[i]);
    }

    /* The plan has passed every check that this makes. */
    texsurf_image_sample(
        job->source, &plan->texture.sampler, &plan->texture.view,
        TEXSURF_BATCH(.count = run->count),
        TEXSURF_SOURCE(.host = rows, .size = sizeof rows, .stride_x = sizeof rows[0]),
        TEXSURF_TARGET(.host = samples, .size = sizeof samples, .stride_x = sizeof samples[0]),
        NULL);
    for (uint32_t channel = 0; channel < 4; channel++) {
        for (uint32_t i = 0; i < run->count; i++)
            run->values[channel][i] = samples[i][channel];
    }
    pack_run(job, run);
}

static void store_run(const job *job, const run *run)
{
    texsurf_format format = job->plan.target.format;
    txs_texels texels = txs_texels_of_format(format, (uint32_t[]){run->count, 1, 1});
    txs_span from = txs_span_tight((uintptr_t)run->packed, &texels);
    txs_span to = job->target;
    to.address = txs_span_at(&to, job->box.origin[0] + (uint64_t)run->x,
                             job->box.origin[1] + (uint64_t)run->y,
                             txs_box_slice(&job->box, (uint32_t)run->z));
    txs_copy_strided(&to, &from, &texels);
}

static uint32_t runs_in_row(const job *job)
{
    return (uint32_t)txs_divide_up(job->plan.target.count[0], RUN_TEXELS);
}

/* Make the run, and those below it that share its work. */
static void scale_runs(const job *job, run *run)
{
    double values[TXS_SCALED_ROWS][4][RUN_TEXELS];
    uint32_t rows = TXS_MIN(job->plan.target.count[1] - (uint32_t)run->y, TXS_SCALED_ROWS);
    txs_scale_runs(&job->blending, &job->grid, (int[]){run->x, run->y, run->z}, run->count, rows,
                   values);
    for (uint32_t row = 0; row < rows; row++, run->y++) {
        memcpy(run->values, values[row], sizeof run->values);
        pack_run(job, run);
        store_run(job, run);
    }
}

static uint32_t rows_in_band(const job *job)
{
    return job->blending.separable ? TXS_SCALED_ROWS : 1;
}

static uint64_t bands_in_slice(const job *job)
{
    return txs_divide_up(job->plan.target.count[1], rows_in_band(job));
}

static void resample_runs(const void *shared, uint64_t first, uint64_t end)
{
    const job *job = shared;
    run run;
    for (uint64_t index = first; index < end; index++) {
        uint64_t band = index / runs_in_row(job);
        uint32_t x = (uint32_t)(index % runs_in_row(job)) * RUN_TEXELS;
        run.x = (int)x;
        run.y = (int)(band % bands_in_slice(job) * rows_in_band(job));
        run.z = (int)(band / bands_in_slice(job));
        run.count = TXS_MIN(job->plan.target.count[0] - x, RUN_TEXELS);
        if (job->blending.separable) {
            scale_runs(job, &run);
            continue;
        }
        (job->plan.by_windows ? blend_run
         : job->grid.texels   ? interpolate_run
                              : fetch_run)(job, &run);
        store_run(job, &run);
    }
}

static void resample_all(const job *job)
{
    txs_share_work(
        resample_runs, job, runs_in_row(job) * bands_in_slice(job) * job->plan.target.count[2],
        job->plan.by_windows ? SHARE_WINDOW_RUNS : SHARE_RUNS, job->plan.request.threads);
}

static job tight_job(const txs_resample_plan *plan, const texsurf_image *source, void *data)
{
    txs_texels texels = txs_texels_of_format(plan->target.format, plan->target.count);
    return (job){.plan = *plan,
                 .source = source,
                 .target = txs_span_tight((uintptr_t)data, &texels),
                 .box.run = UINT32_MAX};
}

/* Into floats, by the texture unit. A cube's faces go as layers. */
static texsurf_status decode_level(const job *job, texsurf_image *decoded, texsurf_error *err)
{
    texsurf_array_desc desc = txs_desc_of_level(&job->source->desc, job->plan.request.level);
    desc.shape = job->plan.faces > 1 ? TEXSURF_SHAPE_2D_LAYERED : desc.shape;
    desc.layers *= job->plan.faces;
    txs_resample_target whole = {decoded->desc.format,
                                 {desc.width, desc.height, desc.depth * desc.layers}};
    txs_resample_plan decoding;
    TXS_TRY(txs_plan_resampling(NULL, &desc, NULL,
                                TEXSURF_RESAMPLING(.threads = job->plan.request.threads), &whole,
                                &decoding, err));
    texsurf_image *level;
    TXS_TRY(texsurf_image_wrap(&desc, texsurf_image_get_data(job->source, job->plan.request.level),
                               txs_desc_bytes(&desc), NULL, &level, err));
    struct job first = tight_job(&decoding, level, decoded->data);
    resample_all(&first);
    texsurf_image_release(level);
    return TEXSURF_OK;
}

/* Blocks are decoded once, rather than for every tap. */
static texsurf_status resample_blocks(job *job, texsurf_error *err)
{
    texsurf_array_desc desc = job->plan.texture.seen;
    desc.format = txs_float_format_for(desc.format);
    texsurf_image *decoded;
    TXS_TRY(texsurf_image_create(&desc, &decoded, err));
    texsurf_status status = decode_level(job, decoded, err);
    job->grid = (txs_grid){decoded->data, desc.format};
    if (status == TEXSURF_OK)
        resample_all(job);
    texsurf_image_release(decoded);
    return status;
}

static texsurf_status run_job(job *job, texsurf_error *err)
{
    const txs_resample_plan *plan = &job->plan;
    if (plan->request.coords) {
        txs_texels grid = txs_resample_coords(plan);
        TXS_TRY(txs_span_resolve_host(plan->request.coords, "coords", &grid, &job->coords, err));
        job->coords = txs_order_coords(plan, job->coords);
    }
    if (plan->by_windows)
        TXS_TRY(txs_plan_blending(plan, &job->blending, err));
    TXS_TRY(txs_pack_clear_value(plan->target.format, plan->border, job->border, err));
    if (plan->filter == TEXSURF_FILTER_LINEAR) {
        TXS_TRY(txs_sampler_state_check_length(&plan->texture, err));
    } else {
        texsurf_format format = job->source->desc.format;
        if (txs_format_is_block(txs_format_of(format)))
            return resample_blocks(job, err);
        job->grid = (txs_grid){texsurf_image_get_data(job->source, plan->request.level), format};
    }
    resample_all(job);
    return TEXSURF_OK;
}

texsurf_status txs_resample_tightly(const txs_resample_plan *plan, const texsurf_image *source,
                                    void *texels, texsurf_error *err)
{
    job job = tight_job(plan, source, texels);
    return run_job(&job, err);
}

texsurf_status texsurf_image_resample(texsurf_image *target, const texsurf_region *region,
                                      const texsurf_image *source, const texsurf_sampler *sampler,
                                      const texsurf_resampling *resampling, texsurf_error *err)
{
    TXS_REQUIRE(target, err);
    TXS_REQUIRE(source, err);
    job job = {.source = source};
    TXS_TRY(txs_region_resolve(&target->desc, region, &job.box, err));
    if (txs_box_is_empty(&job.box))
        return TEXSURF_OK;
    const uint32_t *count = job.box.count;
    txs_resample_target written = {target->desc.format, {count[0], count[1], count[2]}};
    TXS_TRY(
        txs_plan_resampling(NULL, &source->desc, sampler, resampling, &written, &job.plan, err));

    void *data = texsurf_image_get_data(target, job.box.level);
    if (data == texsurf_image_get_data(source, job.plan.request.level))
        return txs_refuse_resampling_in_place(job.box.level, err);
    texsurf_level_info level = txs_desc_level(&target->desc, job.box.level);
    uint32_t slices = level.depth * level.layers * level.faces;
    txs_texels texels =
        txs_texels_of_format(written.format, (uint32_t[]){level.width, level.height, slices});
    job.target = txs_span_tight((uintptr_t)data, &texels);
    TXS_TRY(run_job(&job, err));
    return region ? TEXSURF_OK : texsurf_image_update_affine(target, source, resampling, err);
}

texsurf_status
texsurf_image_resample_to_memory(const texsurf_target *target, const texsurf_extent *extent,
                                 const texsurf_image *source, const texsurf_sampler *sampler,
                                 const texsurf_resampling *resampling, texsurf_error *err)
{
    TXS_REQUIRE(source, err);
    job job = {.source = source, .box.run = UINT32_MAX};
    txs_resample_target written;
    TXS_TRY(txs_resample_target_of_extent(extent, &written, err));
    TXS_TRY(
        txs_plan_resampling(NULL, &source->desc, sampler, resampling, &written, &job.plan, err));
    txs_texels texels = txs_texels_of_format(written.format, written.count);
    TXS_TRY(txs_span_resolve_host(target, "target", &texels, &job.target, err));
    return run_job(&job, err);
}
