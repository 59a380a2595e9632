/* The B-spline's prefilter on arrays: a launch of ptx/resample/prefilter.cu for each axis. */
#include "cuda/ops/resample_kernel.h"
#include "host/resample/resample.h"
#include "resample/job.h"

static texsurf_status filter_axis(texsurf_context *context, const txs_resample_plan *plan,
                                  txs_prefilter_job *job, CUstream stream, texsurf_error *err)
{
    const uint32_t *count = plan->target.count;
    uint64_t lines = (uint64_t)count[0] * count[1] * count[2] / count[job->axis];
    job->ends = txs_find_line_ends(count[job->axis], plan->address[job->axis]);

    txs_module_name module = txs_resampling_module("prefilter", plan->target.format);
    txs_builtin_launch launch = {
        .module = module.text,
        .kernel = job->axis == 0 ? "prefilter_rows" : "prefilter_columns",
        .grid = {(unsigned)txs_divide_up(lines, TXS_PREFILTER_THREADS), 1, 1},
        .block = {TXS_PREFILTER_THREADS, 1, 1},
    };
    return txs_builtin_run(context, &launch, job, stream, err);
}

static texsurf_status prefilter(const txs_prefilter_plan *plan, texsurf_array *target,
                                texsurf_array *source, CUstream stream, texsurf_error *err)
{
    texsurf_context *context = source->base.context;
    const txs_resample_plan *copy = &plan->copy;
    txs_operand to = {.array = target, .level = plan->request.target_level};
    txs_prefilter_job job = {.access = txs_surface_access(target->desc.shape)};
    for (int axis = 0; axis < 3; axis++)
        job.count[axis] = (int)copy->target.count[axis];
    for (int channel = 0; channel < 4; channel++)
        job.border[channel] = (float)copy->border[channel];
    TXS_TRY(txs_array_get_surface(target, to.level, &job.target, err));

    /* The first pass reads floats where they are. Anything else is converted into the target. */
    job.source = job.target;
    if (source->desc.format == target->desc.format && source->desc.flags & TEXSURF_ARRAY_SURFACE)
        TXS_TRY(txs_array_get_surface(source, plan->request.source_level, &job.source, err));
    else
        TXS_TRY(txs_launch_resampling(copy, source, NULL, &to, stream, err));

    for (; job.axis < copy->axes; job.axis++, job.source = job.target)
        TXS_TRY(filter_axis(context, copy, &job, stream, err));
    return TEXSURF_OK;
}

texsurf_status texsurf_array_prefilter(texsurf_array *target, texsurf_array *source,
                                       const texsurf_sampler *sampler,
                                       const texsurf_prefiltering *prefiltering,
                                       struct CUstream_st *stream, texsurf_error *err)
{
    TXS_REQUIRE(target, err);
    TXS_REQUIRE(source, err);
    TXS_TRY(txs_check_shared_context(target, source, err));
    texsurf_context *context = source->base.context;
    txs_prefilter_plan plan;
    TXS_TRY(txs_plan_prefilter(&context->profile, &target->desc, &source->desc, sampler,
                               prefiltering, &plan, err));

    txs_scope scope;
    TXS_TRY(txs_enter_stream(context, stream, &scope, err));
    texsurf_status status = prefilter(&plan, target, source, stream, err);
    status = txs_operand_guard(&(txs_operand){.owner = target->base.context}, context, stream,
                               status, err);
    txs_leave(&scope);
    return status;
}
