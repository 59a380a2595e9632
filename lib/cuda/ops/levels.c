#include "cuda/ops/levels.h"

#include "blend/job.h"
#include "cuda/copy/transfer.h"
#include "cuda/ops/resample_kernel.h"

enum {
    MOST_SEARCH_BLOCKS = 1024 /* For each layer. Each repeats the search so far. */
};

typedef struct level_launch {
    txs_builtin_launch launch;
    txs_level_job job;
} level_launch;

static texsurf_status describe(const txs_level_plan *plan, texsurf_array *array, uint32_t read,
                               uint32_t written, level_launch *out, texsurf_error *err)
{
    *out = (level_launch){{.block = {TXS_BLEND_THREADS, 1, 1}},
                          {.rule = plan->rule, .step = txs_step_to_level(plan->desc, written)}};
    txs_level_job *job = &out->job;
    job->layer_slices = job->step.below[2] * (int)txs_shape_of(plan->desc->shape)->faces;
    job->first_slice = (int)plan->range->layer * job->layer_slices;

    const txs_resample_plan formats = {.target.format = plan->format,
                                       .source_format = plan->format};
    TXS_TRY(txs_describe_source(&formats, &(txs_operand){.array = array, .level = read},
                                &job->source, out->launch.choices, err));
    return txs_describe_target(&formats, &(txs_operand){.array = array, .level = written},
                               &job->target, out->launch.choices, err);
}

texsurf_status txs_launch_reductions(const txs_level_plan *plan, texsurf_array *array,
                                     CUstream stream, texsurf_error *err)
{
    const texsurf_mips *range = plan->range;
    const txs_level_rule *rule = &plan->rule;
    for (uint32_t level = range->from_level; level < range->from_level + range->levels; level++) {
        level_launch next;
        TXS_TRY(describe(plan, array, level, level + 1, &next, err));
        txs_builtin_launch *launch = &next.launch;
        const int *size = next.job.step.below;
        launch->kernel = "reduce_level";
        launch->choices[TXS_BLEND_READS] = rule->meaning & TXS_MEANS_ANY_SRGB;
        launch->choices[TXS_BLEND_TRAITS] =
            (rule->normals ? TXS_BLEND_NORMALS : 0U) |
            (rule->meaning & TXS_MEANS_WEIGHTED ? TXS_BLEND_WEIGHTED : 0U);
        launch->grid[0] = (unsigned)txs_divide_up((uint64_t)size[0], TXS_BLEND_TILE_WIDTH);
        launch->grid[1] = (unsigned)txs_divide_up((uint64_t)size[1], TXS_BLEND_TILE_HEIGHT);
        launch->grid[2] = range->layers * (unsigned)next.job.layer_slices;
        TXS_TRY(txs_builtin_run(array->base.context, launch, &next.job, stream, err));
    }
    return TEXSURF_OK;
}

/* The memory holds a tally for each layer of the level that is read, and then of the one in hand.
 */
static texsurf_status cover_level(const txs_level_plan *plan, texsurf_array *array, uint32_t level,
                                  CUdeviceptr memory, CUstream stream, texsurf_error *err)
{
    bool first = level == plan->range->from_level;
    size_t bytes = plan->range->layers * sizeof(txs_tally);
    level_launch next;
    TXS_TRY(describe(plan, array, level, level, &next, err));
    txs_level_job *job = &next.job;
    job->first_tallies = memory;
    job->tallies = first ? memory : memory + bytes;
    job->share = txs_share_of_level(plan, level);
    next.launch.grid[0] =
        (unsigned)TXS_MIN(job->step.below[1] * job->layer_slices, MOST_SEARCH_BLOCKS);
    next.launch.grid[1] = plan->range->layers;
    next.launch.grid[2] = 1;

    if (!txs_rehearsal_of(stream))
        TXS_TRY(txs_driver_status(txs_cu.memset_async(job->tallies, 0, bytes, stream),
                                  "prepare to count alpha", err));
    for (; job->digit <= (first ? 0 : TXS_KEY_DIGITS); job->digit++) {
        next.launch.kernel = job->digit < TXS_KEY_DIGITS ? "count_coverage" : "keep_coverage";
        TXS_TRY(txs_builtin_run(array->base.context, &next.launch, job, stream, err));
    }
    return TEXSURF_OK;
}

texsurf_status txs_launch_coverage(const txs_level_plan *plan, texsurf_array *array,
                                   CUstream stream, texsurf_error *err)
{
    const texsurf_mips *range = plan->range;
    CUdeviceptr memory;
    TXS_TRY(txs_temporary_take(array->base.context, 2 * sizeof(txs_tally) * range->layers, stream,
                               &memory, err));
    texsurf_status status = TEXSURF_OK;
    for (uint32_t done = 0; done <= range->levels && status == TEXSURF_OK; done++)
        status = cover_level(plan, array, range->from_level + done, memory, stream, err);
    return txs_temporary_give_back(array->base.context, memory, stream, status, err);
}
