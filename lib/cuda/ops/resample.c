/* Resampling arrays. What a kernel cannot read or write as it is goes through temporary memory. */
#include "core/model/region.h"
#include "cuda/copy/transfer.h"
#include "cuda/ops/resample_kernel.h"

typedef struct call {
    txs_resample_plan plan;
    texsurf_array *source;
    texsurf_context *context;
    CUstream stream;
    txs_operand coords;
    txs_operand target;
    const texsurf_region *region; /* Of a target that is an array. */
    bool scattered;               /* Its slices do not follow one another. */
    CUdeviceptr temporary_coords;
    CUdeviceptr temporary_target;
} call;

static bool is_aligned(const txs_span *span, uint64_t bytes)
{
    const int64_t *stride = span->stride;
    return (span->address | (uint64_t)(stride[0] | stride[1] | stride[2])) % bytes == 0;
}

static uint64_t bytes_of(const txs_texels *texels)
{
    return txs_texel_bytes(texels) * texels->count[0] * texels->count[1] * texels->count[2];
}

static txs_operand tight_operand(CUdeviceptr address, const txs_texels *texels)
{
    return (txs_operand){.span = txs_span_tight(address, texels), .residence = TXS_THIS_DEVICE};
}

/* The coordinates where a kernel can read them: as they are, or copied a channel at a time. */
static texsurf_status fetch_coords(call *run, txs_operand *out, texsurf_error *err)
{
    const txs_span *given = &run->coords.span;
    *out = run->coords;
    if (txs_operand_suits_kernels(run->context, &run->coords) && is_aligned(given, sizeof(float)) &&
        given->stride_channel % (int64_t)sizeof(float) == 0)
        return TEXSURF_OK;

    txs_transfer plane = {.context = run->context,
                          .stream = run->stream,
                          .from = run->coords,
                          .texels = txs_resample_coords(&run->plan)};
    TXS_TRY(txs_temporary_take(bytes_of(&plane.texels), run->stream, &run->temporary_coords, err));
    plane.texels.channels = plane.from.span.channels = 1;
    plane.from.span.stride_channel = sizeof(float);
    plane.to = *out = tight_operand(run->temporary_coords, &plane.texels);
    out->span.stride_channel = (int64_t)bytes_of(&plane.texels);
    for (uint32_t channel = 0; channel < given->channels; channel++) {
        TXS_TRY(txs_transfer_run(&plane, err));
        plane.from.span.address += (uint64_t)given->stride_channel;
        plane.to.span.address += (uint64_t)out->span.stride_channel;
    }
    return TEXSURF_OK;
}

static bool kernels_can_write(const call *run, const txs_texels *texels)
{
    const txs_span *span = &run->target.span;
    if (!txs_operand_suits_kernels(run->context, &run->target))
        return false;
    if (run->target.array)
        return !run->scattered;
    return span->channels == texels->channels && is_aligned(span, txs_texel_bytes(texels)) &&
           (texels->channels == 1 || span->stride_channel == texels->channel_bytes);
}

static texsurf_status write_target(call *run, const txs_operand *coords, texsurf_error *err)
{
    txs_texels texels = txs_texels_of_format(run->plan.target.format, run->plan.target.count);
    if (kernels_can_write(run, &texels))
        return txs_launch_resampling(&run->plan, run->source, coords, &run->target, run->stream,
                                     err);

    TXS_TRY(txs_temporary_take(bytes_of(&texels), run->stream, &run->temporary_target, err));
    txs_transfer copy = {.context = run->context,
                         .stream = run->stream,
                         .to = run->target,
                         .from = tight_operand(run->temporary_target, &texels),
                         .texels = texels};
    TXS_TRY(txs_launch_resampling(&run->plan, run->source, coords, &copy.from, run->stream, err));
    if (!run->scattered)
        return txs_transfer_run(&copy, err);
    return texsurf_array_write(run->target.array, run->region,
                               TEXSURF_SOURCE(.device = run->temporary_target), run->stream, err);
}

static texsurf_status locate(const call *run, const void *memory, const char *name,
                             txs_texels texels, txs_operand *out, texsurf_error *err)
{
    TXS_TRY(txs_operand_locate(run->context, run->stream, memory, name, &texels, out, err));
    return txs_check_capture(out, name, run->stream, err);
}

static texsurf_status queue(call *run, const texsurf_target *memory, texsurf_error *err)
{
    const txs_resample_plan *plan = &run->plan;
    if (!run->target.array)
        TXS_TRY(locate(run, memory, "target",
                       txs_texels_of_format(plan->target.format, plan->target.count), &run->target,
                       err));
    txs_operand coords;
    if (plan->request.coords) {
        TXS_TRY(locate(run, plan->request.coords, "coords", txs_resample_coords(plan), &run->coords,
                       err));
        TXS_TRY(fetch_coords(run, &coords, err));
    }
    return write_target(run, plan->request.coords ? &coords : NULL, err);
}

static texsurf_status run_in_context(call *run, const texsurf_target *memory, texsurf_error *err)
{
    txs_scope scope;
    TXS_TRY(txs_enter_stream(run->context, run->stream, &scope, err));
    texsurf_status status = queue(run, memory, err);
    status = txs_operand_guard(&run->coords, run->context, run->stream, status, err);
    status = txs_operand_guard(&run->target, run->context, run->stream, status, err);
    status = txs_temporary_give_back(run->temporary_coords, run->stream, status, err);
    status = txs_temporary_give_back(run->temporary_target, run->stream, status, err);
    txs_leave(&scope);
    return status;
}

texsurf_status texsurf_array_resample(texsurf_array *target, const texsurf_region *region,
                                      texsurf_array *source, const texsurf_sampler *sampler,
                                      const texsurf_resampling *resampling,
                                      struct CUstream_st *stream, texsurf_error *err)
{
    TXS_REQUIRE(target, err);
    TXS_REQUIRE(source, err);
    TXS_TRY(txs_check_shared_context(target, source, err));
    txs_box box;
    TXS_TRY(txs_region_resolve(&target->desc, region, &box, err));

    call run = {
        .source = source,
        .context = source->base.context,
        .stream = stream,
        .target = {.array = target, .level = box.level, .owner = target->base.context},
        .region = region,
        .scattered = box.run < box.count[2],
    };
    run.target = txs_operand_advance(&run.target, box.origin[0], box.origin[1], box.origin[2]);
    txs_resample_target written = {target->desc.format, {box.count[0], box.count[1], box.count[2]}};
    TXS_TRY(txs_plan_resampling(&run.context->profile, &source->desc, sampler, resampling, &written,
                                &run.plan, err));
    if (target->levels[box.level] == source->levels[run.plan.request.level])
        return txs_refuse_resampling_in_place(box.level, err);
    return run_in_context(&run, NULL, err);
}

texsurf_status texsurf_array_resample_to_memory(const texsurf_target *target,
                                                const texsurf_extent *extent, texsurf_array *source,
                                                const texsurf_sampler *sampler,
                                                const texsurf_resampling *resampling,
                                                struct CUstream_st *stream, texsurf_error *err)
{
    TXS_REQUIRE(source, err);
    call run = {.source = source, .context = source->base.context, .stream = stream};
    txs_resample_target written;
    TXS_TRY(txs_resample_target_of_extent(extent, &written, err));
    TXS_TRY(txs_plan_resampling(&run.context->profile, &source->desc, sampler, resampling, &written,
                                &run.plan, err));
    return run_in_context(&run, target, err);
}
