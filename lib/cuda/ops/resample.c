/*
 * The calls that resample and prefilter on the GPU. What a kernel cannot read or write as it is
 * goes through temporary memory.
 */
#include "core/check/prefilter.h"
#include "core/check/wide.h"
#include "core/model/region.h"
#include "cuda/copy/transfer.h"
#include "cuda/ops/resample_kernel.h"
#include "cuda/resource/kept_texture.h"
#include "cuda/resource/tiled.h"

enum role {
    SOURCE,
    COORDS,
    TARGET,
    ROLES
};

typedef struct call {
    txs_resample_plan plan;
    bool prefilters;
    texsurf_context *context;
    CUstream stream;
    txs_operand operands[ROLES];
    const void *memory[ROLES];    /* The caller's word on each operand that is no array. */
    const texsurf_region *region; /* Of a target that is an array. */
    bool scattered;               /* Its slices do not follow one another. */
    CUdeviceptr temporaries[ROLES];
} call;

static txs_texels texels_of(const call *run, enum role role)
{
    const txs_resample_plan *plan = &run->plan;
    if (role == COORDS)
        return txs_resample_coords(plan);
    if (role == TARGET)
        return txs_texels_of_format(plan->target.format, plan->target.count);
    return txs_texels_of_format(
        plan->source_format, (uint32_t[]){plan->size[0], plan->size[1],
                                          plan->size[2] * plan->texture.seen.layers * plan->faces});
}

static bool is_aligned(const txs_span *span, uint64_t bytes)
{
    const int64_t *stride = span->stride;
    return (span->address | (uint64_t)(stride[0] | stride[1] | stride[2])) % bytes == 0;
}

static bool kernels_can_use(const call *run, enum role role)
{
    const txs_operand *operand = &run->operands[role];
    const txs_span *span = &operand->span;
    txs_texels texels = texels_of(run, role);
    if (role == SOURCE && operand->array)
        return true;
    if (!txs_operand_suits_kernels(run->context, operand))
        return false;
    if (operand->array)
        return !run->scattered;
    if (role == COORDS)
        return is_aligned(span, texels.channel_bytes) &&
               span->stride_channel % texels.channel_bytes == 0;
    if (role == SOURCE || run->prefilters)
        return is_aligned(span, txs_texel_bytes(&texels)) &&
               txs_span_has_packed_rows(span, &texels);
    return span->channels == texels.channels && is_aligned(span, txs_texel_bytes(&texels)) &&
           (texels.channels == 1 || span->stride_channel == texels.channel_bytes);
}

/* The copy of an operand into temporary memory, which it takes. */
static texsurf_status stand_in(call *run, enum role role, txs_transfer *out, texsurf_error *err)
{
    txs_texels texels = texels_of(run, role);
    TXS_TRY(txs_temporary_take(run->context, txs_texels_bytes(&texels), run->stream,
                               &run->temporaries[role], err));
    txs_operand tight = {.span = txs_span_tight(run->temporaries[role], &texels),
                         .residence = TXS_THIS_DEVICE};
    *out = (txs_transfer){run->context, run->stream, tight, run->operands[role], texels};
    return TEXSURF_OK;
}

/* There may be three of them, which no format has, so they are copied a channel at a time. */
static texsurf_status copy_coords(txs_transfer plane, txs_operand *out, texsurf_error *err)
{
    txs_span given = plane.from.span;
    plane.texels.channels = plane.from.span.channels = 1;
    plane.from.span.stride_channel = plane.texels.channel_bytes;
    plane.to.span = txs_span_tight(plane.to.span.address, &plane.texels);
    *out = plane.to;
    out->span.stride_channel = (int64_t)txs_texels_bytes(&plane.texels);
    for (uint32_t channel = 0; channel < given.channels; channel++) {
        TXS_TRY(txs_transfer_run(&plane, err));
        plane.from.span.address += (uint64_t)given.stride_channel;
        plane.to.span.address += (uint64_t)out->span.stride_channel;
    }
    return TEXSURF_OK;
}

/* An input where a kernel can read it. */
static texsurf_status bring(call *run, enum role role, txs_operand *out, texsurf_error *err)
{
    *out = run->operands[role];
    if (kernels_can_use(run, role))
        return TEXSURF_OK;
    txs_transfer copy;
    TXS_TRY(stand_in(run, role, &copy, err));
    if (role == COORDS)
        return copy_coords(copy, out, err);
    *out = copy.to;
    return txs_transfer_run(&copy, err);
}

static texsurf_status launch(call *run, const txs_operand *target, texsurf_error *err)
{
    txs_operand source;
    txs_operand coords;
    TXS_TRY(bring(run, SOURCE, &source, err));
    if (run->prefilters)
        return txs_launch_prefilter(run->context, &run->plan, &source, target, run->stream, err);
    if (run->memory[COORDS])
        TXS_TRY(bring(run, COORDS, &coords, err));
    return (run->plan.by_windows ? txs_launch_blending : txs_launch_resampling)(
        run->context, &run->plan, &source, run->memory[COORDS] ? &coords : NULL, target,
        run->stream, err);
}

static texsurf_status locate(call *run, enum role role, texsurf_error *err)
{
    static const char *const names[] = {"source", "coords", "target"};
    txs_operand *operand = &run->operands[role];
    if (operand->array || (role == COORDS && !run->memory[role]))
        return TEXSURF_OK;
    txs_texels texels = texels_of(run, role);
    TXS_TRY(txs_operand_locate(run->context, run->stream, run->memory[role], names[role], &texels,
                               operand, err));
    return txs_check_capture(operand, names[role], run->stream, err);
}

/* Only the prefilter works in place, and only if each texel stays where it is. */
static texsurf_status check_apart(const call *run, texsurf_error *err)
{
    const txs_span *to = &run->operands[TARGET].span;
    const txs_span *from = &run->operands[SOURCE].span;
    bool in_place = run->prefilters && to->address == from->address &&
                    to->stride[0] == from->stride[0] && to->stride[1] == from->stride[1] &&
                    to->stride[2] == from->stride[2];
    txs_texels written = texels_of(run, TARGET);
    txs_texels read = texels_of(run, SOURCE);
    return run->memory[SOURCE] && !in_place
               ? txs_check_spans_apart(to, &written, from, &read, "source", err)
               : TEXSURF_OK;
}

static texsurf_status queue(call *run, texsurf_error *err)
{
    TXS_TRY(locate(run, TARGET, err));
    TXS_TRY(locate(run, COORDS, err));
    TXS_TRY(locate(run, SOURCE, err));
    TXS_TRY(check_apart(run, err));
    txs_operand *source = &run->operands[SOURCE];
    if (source->array)
        TXS_TRY(txs_array_check_read(source->array, run->stream, err));
    if (source->array && run->plan.filter == TEXSURF_FILTER_LINEAR)
        TXS_TRY(txs_array_make_passing_texture(source->array, &run->plan.texture, run->stream,
                                               &source->texture, err));
    if (kernels_can_use(run, TARGET))
        return launch(run, &run->operands[TARGET], err);

    txs_transfer in;
    TXS_TRY(stand_in(run, TARGET, &in, err));
    TXS_TRY(launch(run, &in.to, err));
    if (!run->scattered)
        return txs_transfer_run(&(txs_transfer){in.context, in.stream, in.from, in.to, in.texels},
                                err);
    return texsurf_array_write(run->operands[TARGET].array, run->region,
                               TEXSURF_SOURCE(.device = run->temporaries[TARGET]), run->stream,
                               err);
}

static texsurf_status run_in_context(call *run, texsurf_error *err)
{
    txs_scope scope;
    TXS_TRY(txs_enter_stream(run->context, run->stream, &scope, err));
    run->memory[COORDS] = run->plan.request.coords;
    texsurf_status status = queue(run, err);
    for (int role = 0; role < ROLES; role++) {
        status = txs_operand_guard(&run->operands[role], run->context, run->stream, status, err);
        status =
            txs_temporary_give_back(run->context, run->temporaries[role], run->stream, status, err);
    }
    txs_leave(&scope);
    txs_object_release_quietly(run->operands[SOURCE].texture, run->stream);
    return status;
}

static txs_operand level_of(texsurf_array *array, uint32_t level)
{
    return (txs_operand){.array = array, .level = level, .owner = array->base.context};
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
    if (txs_box_is_empty(&box))
        return TEXSURF_OK;

    call run = {.context = source->base.context,
                .stream = stream,
                .region = region,
                .scattered = box.run < box.count[2]};
    txs_resample_target written = {target->desc.format, {box.count[0], box.count[1], box.count[2]}};
    TXS_TRY(txs_plan_resampling(&run.context->profile, &source->desc, sampler, resampling, &written,
                                &run.plan, err));
    if (target->levels[box.level] == source->levels[run.plan.request.level])
        return txs_refuse_resampling_in_place(box.level, err);
    TXS_TRY(txs_array_check_write(target, &box, stream, err));

    txs_operand whole = level_of(target, box.level);
    run.operands[TARGET] = txs_operand_advance(&whole, box.origin[0], box.origin[1], box.origin[2]);
    run.operands[SOURCE] = level_of(source, run.plan.request.level);
    return run_in_context(&run, err);
}

texsurf_status texsurf_array_resample_to_memory(const texsurf_target *target,
                                                const texsurf_extent *extent, texsurf_array *source,
                                                const texsurf_sampler *sampler,
                                                const texsurf_resampling *resampling,
                                                struct CUstream_st *stream, texsurf_error *err)
{
    TXS_REQUIRE(source, err);
    call run = {.context = source->base.context, .stream = stream, .memory[TARGET] = target};
    txs_resample_target written;
    TXS_TRY(txs_resample_target_of_extent(extent, &written, err));
    TXS_TRY(txs_plan_resampling(&run.context->profile, &source->desc, sampler, resampling, &written,
                                &run.plan, err));
    run.operands[SOURCE] = level_of(source, run.plan.request.level);
    return run_in_context(&run, err);
}

texsurf_status texsurf_memory_resample(texsurf_context *context, const texsurf_target *target,
                                       const texsurf_extent *extent, const texsurf_source *source,
                                       const texsurf_array_desc *source_desc,
                                       const texsurf_sampler *sampler,
                                       const texsurf_resampling *resampling,
                                       struct CUstream_st *stream, texsurf_error *err)
{
    TXS_REQUIRE(context, err);
    call run = {
        .context = context, .stream = stream, .memory = {[SOURCE] = source, [TARGET] = target}};
    texsurf_array_desc desc;
    txs_resample_target written;
    TXS_TRY(txs_resolve_memory_source(source_desc, &desc, err));
    TXS_TRY(txs_resample_target_of_extent(extent, &written, err));
    TXS_TRY(txs_plan_wide_resampling(&desc, sampler, resampling, &written, &run.plan, err));
    texsurf_source from, to;
    if (run.plan.wide_source) {
        TXS_TRY(txs_read_wide_memory(source, "source", run.plan.source_format, &from, err));
        run.memory[SOURCE] = &from;
    }
    if (run.plan.wide_target) {
        TXS_TRY(txs_read_wide_memory(target, "target", run.plan.target.format, &to, err));
        run.memory[TARGET] = &to;
    }
    return run_in_context(&run, err);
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
    TXS_TRY(txs_array_check_level_writes(target, plan.request.target_level, 1, 0, 0, stream, err));

    call run = {plan.copy, true, context, stream,
                .operands = {[SOURCE] = level_of(source, plan.request.source_level),
                             [TARGET] = level_of(target, plan.request.target_level)}};
    return run_in_context(&run, err);
}

texsurf_status texsurf_memory_prefilter(texsurf_context *context, const texsurf_target *target,
                                        const texsurf_source *source,
                                        const texsurf_array_desc *source_desc,
                                        const texsurf_sampler *sampler, struct CUstream_st *stream,
                                        texsurf_error *err)
{
    TXS_REQUIRE(context, err);
    texsurf_array_desc desc;
    TXS_TRY(txs_resolve_memory_source(source_desc, &desc, err));
    texsurf_array_desc floats = desc;
    floats.format = txs_float_format_for(desc.format);
    txs_prefilter_plan plan;
    TXS_TRY(txs_plan_prefilter(NULL, &floats, &desc, sampler, NULL, &plan, err));

    call run = {plan.copy, true, context, stream, .memory = {[SOURCE] = source, [TARGET] = target}};
    return run_in_context(&run, err);
}
