/* The streamed calls: their checks, what they hold in each context, and the turns of the slots. */
#include "cuda/ops/streamed.h"

#include "core/base/abi.h"
#include "core/check/prefilter.h"

#include <stdlib.h>

enum {
    /* Each tile is a call of the driver, unless threads share them. */
    PINNED_TILE_BYTES = 4 << 20,
    PAGEABLE_TILE_BYTES = 1 << 20,
    /* The GPU copies rows of 256 bytes at three quarters of its rate. The CPU needs longer ones. */
    PINNED_ROW_COST = 80,
    PAGEABLE_ROW_COST = 512,
};

/* Finish the slot's brick, if it has one, and start the next. */
static texsurf_status take_turn(txs_streamed_job *job, const txs_streamed_gpu *gpu, txs_slot *slot,
                                texsurf_error *err)
{
    txs_brick next;
    txs_scope scope;
    TXS_TRY(txs_next_brick(&job->bricks, &next, err));
    TXS_TRY(txs_enter(gpu->context, &scope, err));
    texsurf_status status =
        slot->brick.texels > 0 ? txs_finish_slot(job, gpu, slot, err) : TEXSURF_OK;
    slot->brick = next;
    if (status == TEXSURF_OK && next.texels > 0 && !slot->memory)
        status = txs_temporary_take(gpu->context, job->bricks.room, gpu->streams[TXS_UPLOAD],
                                    &slot->memory, err);
    if (status == TEXSURF_OK && next.texels > 0)
        status = txs_start_slot(job, gpu, slot, err);
    txs_leave(&scope);
    return status;
}

static texsurf_status run_bricks(txs_streamed_job *job, texsurf_error *err)
{
    const texsurf_streaming *request = &job->request;
    txs_texels target = txs_area_texels(job, TXS_AREA_TARGET, job->bricks.plan.target.count);
    uint64_t done = 0, total = txs_texels_bytes(&target);
    uint64_t in_flight = 0, turn = 0;
    do {
        txs_streamed_gpu *gpu = &job->gpus[turn % request->context_count];
        txs_slot *slot = &gpu->slots[turn / request->context_count % TXS_BRICKS_IN_FLIGHT];
        uint64_t bytes = slot->brick.texels * txs_texel_bytes(&target);
        TXS_TRY(take_turn(job, gpu, slot, err));
        done += bytes;
        in_flight += (uint64_t)(slot->brick.texels > 0) - (bytes > 0);
        turn++;
        if (bytes > 0 && request->progress && request->progress(request->user, done, total) != 0)
            return txs_fail(err, TEXSURF_E_CANCELLED,
                            "stopped on request after %" PRIu64 " of %" PRIu64 " bytes", done,
                            total);
    } while (in_flight > 0);
    if (done != total)
        return txs_fail_rule(err, TEXSURF_RULE_COPY_OVERLAP,
                             "coords changed during the call: leave them as they are, and keep "
                             "the target apart from them");
    return TEXSURF_OK;
}

static texsurf_status open_gpu(const txs_streamed_job *job, txs_streamed_gpu *gpu,
                               texsurf_error *err)
{
    static const char *const names[] = {"target", "coords", "source"};
    for (int area = 0; area <= TXS_AREA_SOURCE; area++) {
        gpu->host[area].span = job->host[area];
        if (job->bricks.texel_bytes[area])
            TXS_TRY(
                txs_operand_place(gpu->context, NULL, true, names[area], &gpu->host[area], err));
    }
    for (int step = 0; step < TXS_STEPS; step++) {
        CUstream stream;
        TXS_TRY(txs_driver_status(txs_cu.stream_create(&stream, CU_STREAM_NON_BLOCKING, 0),
                                  "create a stream", err));
        gpu->streams[step] = stream;
    }
    for (txs_slot *slot = gpu->slots; slot < gpu->slots + TXS_BRICKS_IN_FLIGHT; slot++) {
        CUevent event;
        TXS_TRY(txs_driver_status(txs_cu.event_create(&event, CU_EVENT_DISABLE_TIMING),
                                  "create an event", err));
        slot->event = event;
    }
    return TEXSURF_OK;
}

/* Even after a failure, nothing may go on using the caller's memory. */
static void close_gpu(const txs_streamed_gpu *gpu)
{
    txs_scope scope;
    if (!gpu->streams[0] || txs_push(gpu->context, &scope) != CUDA_SUCCESS)
        return;
    for (int step = 0; step < TXS_STEPS && gpu->streams[step]; step++)
        txs_cu.stream_synchronize(gpu->streams[step]);
    for (const txs_slot *slot = gpu->slots; slot < gpu->slots + TXS_BRICKS_IN_FLIGHT; slot++) {
        txs_temporary_give_back(gpu->context, slot->memory, gpu->streams[TXS_UPLOAD], TEXSURF_OK,
                                NULL);
        if (slot->event)
            txs_cu.event_destroy(slot->event);
    }
    /* The pool hands its memory back at a wait. */
    txs_cu.stream_synchronize(gpu->streams[TXS_UPLOAD]);
    for (int step = 0; step < TXS_STEPS && gpu->streams[step]; step++)
        txs_cu.stream_destroy(gpu->streams[step]);
    txs_leave(&scope);
}

static uint32_t contexts_on(const texsurf_streaming *request, CUdevice device)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < request->context_count; i++)
        count += request->contexts[i]->device == device;
    return count;
}

static texsurf_status open_and_run(txs_streamed_job *job, texsurf_error *err)
{
    uint64_t budget = job->request.max_device_bytes ? job->request.max_device_bytes : UINT64_MAX;
    for (uint32_t i = 0; i < job->request.context_count; i++) {
        txs_streamed_gpu *gpu = &job->gpus[i];
        texsurf_memory_usage usage;
        txs_scope scope;
        gpu->context = job->request.contexts[i];
        TXS_TRY(texsurf_context_get_usage(gpu->context, &usage, sizeof usage, err));
        /* A budget is a bound, so what is not free is done without. */
        uint64_t available = usage.free_bytes + usage.retired_bytes;
        available /= TXS_MAX(contexts_on(&job->request, gpu->context->device), 1);
        budget = TXS_MIN(budget, available - available / (job->request.max_device_bytes ? 8 : 2));
        TXS_TRY(txs_enter(gpu->context, &scope, err));
        texsurf_status status = open_gpu(job, gpu, err);
        txs_leave(&scope);
        TXS_TRY(status);
    }
    const txs_operand *host = job->gpus[0].host;
    bool pinned = !txs_operand_is_pageable(&host[TXS_AREA_SOURCE]) &&
                  !txs_operand_is_pageable(&host[TXS_AREA_TARGET]);
    job->bricks.room = budget / TXS_BRICKS_IN_FLIGHT;
    job->bricks.row_cost = pinned ? PINNED_ROW_COST : PAGEABLE_ROW_COST;
    job->bricks.tile_bytes = pinned ? PINNED_TILE_BYTES : PAGEABLE_TILE_BYTES;
    TXS_TRY(txs_cut_bricks(&job->bricks, err));
    return run_bricks(job, err);
}

static texsurf_status resolve_host(txs_streamed_job *job, txs_area area, const void *memory,
                                   const char *name, const uint32_t count[3], texsurf_error *err)
{
    txs_texels texels = txs_area_texels(job, area, count);
    texsurf_source given;
    TXS_TRY(txs_memory_read(memory, name, &given, err));
    if (!given.host)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_KIND,
                             "%s sets %s; a streamed call works on host memory: set host", name,
                             given.buffer ? "buffer" : "device");
    job->bricks.texel_bytes[area] = txs_texel_bytes(&texels);
    return txs_span_resolve(&given, name, &texels, &job->host[area], err);
}

static texsurf_status resolve_memory(txs_streamed_job *job, const texsurf_target *target,
                                     const texsurf_source *source, texsurf_error *err)
{
    const txs_resample_plan *plan = &job->bricks.plan;
    const uint32_t size[] = {plan->size[0], plan->size[1],
                             plan->size[2] * plan->texture.seen.layers};
    TXS_TRY(resolve_host(job, TXS_AREA_TARGET, target, "target", plan->target.count, err));
    TXS_TRY(resolve_host(job, TXS_AREA_SOURCE, source, "source", size, err));
    txs_texels written = txs_area_texels(job, TXS_AREA_TARGET, plan->target.count);
    txs_texels read = txs_area_texels(job, TXS_AREA_SOURCE, size);
    txs_span *from = &job->host[TXS_AREA_SOURCE];
    TXS_TRY(
        txs_check_spans_apart(&job->host[TXS_AREA_TARGET], &written, from, &read, "source", err));
    from->address = txs_span_at(from, 0, 0, plan->request.layer);
    if (!plan->request.coords)
        return TEXSURF_OK;
    TXS_TRY(resolve_host(job, TXS_AREA_COORDS, plan->request.coords, "coords", plan->target.count,
                         err));
    job->bricks.coords = txs_order_coords(plan, job->host[TXS_AREA_COORDS]);
    /* Coordinates are read again after the first bricks are written. */
    txs_texels points = txs_area_texels(job, TXS_AREA_COORDS, plan->target.count);
    return txs_check_spans_apart(&job->host[TXS_AREA_TARGET], &written, &job->host[TXS_AREA_COORDS],
                                 &points, "coords", err);
}

/* Floats are filtered in place. */
static texsurf_status plan_prefilter(txs_streamed_job *job, const texsurf_array_desc *source,
                                     const texsurf_sampler *sampler, texsurf_error *err)
{
    const txs_resample_plan *plan = &job->bricks.plan;
    texsurf_array_desc floats = *source;
    floats.format = plan->source_format;
    txs_prefilter_plan prefilter;
    TXS_TRY(txs_plan_prefilter(
        NULL, &floats, source, sampler,
        TEXSURF_PREFILTERING(.alpha = plan->request.alpha, .transfer = plan->request.transfer),
        &prefilter, err));
    job->prefilter = prefilter.copy;
    if (floats.format != source->format)
        job->bricks.texel_bytes[TXS_AREA_COEFFICIENTS] = txs_format_of(floats.format)->block_bytes;
    return TEXSURF_OK;
}

static texsurf_status read_request(const texsurf_streaming *streaming, texsurf_streaming *out,
                                   texsurf_error *err)
{
    TXS_TRY(TXS_STRUCT_READ(out, streaming, err));
    TXS_TRY(txs_check_reserved("streaming.reserved", out->reserved, err));
    if (out->context_count == 0 || !out->contexts)
        return txs_fail_rule(err, TEXSURF_RULE_NULL_ARG,
                             "streaming has no context: set contexts and context_count");
    for (uint32_t i = 0; i < out->context_count; i++) {
        if (!out->contexts[i])
            return txs_fail_rule(err, TEXSURF_RULE_NULL_ARG, "streaming.contexts[%u] is NULL", i);
    }
    return TEXSURF_OK;
}

static texsurf_status stream(const texsurf_target *target, const texsurf_extent *extent,
                             const texsurf_source *source, const texsurf_array_desc *desc,
                             const texsurf_sampler *sampler, const texsurf_resampling *resampling,
                             const texsurf_streaming *request, bool prefilters, texsurf_error *err)
{
    size_t bytes = sizeof(txs_streamed_job) + request->context_count * sizeof(txs_streamed_gpu);
    txs_streamed_job *job = calloc(1, bytes);
    if (!job)
        return txs_fail_nomem(err, bytes);
    job->request = *request;
    job->prefilters = prefilters;
    job->source_format = desc->format;
    texsurf_status status = txs_plan_in_parts(extent, desc, sampler, resampling, prefilters,
                                              &job->bricks.plan, &job->bricks.map, err);
    if (status == TEXSURF_OK && prefilters)
        status = plan_prefilter(job, desc, sampler, err);
    if (status == TEXSURF_OK)
        status = resolve_memory(job, target, source, err);
    if (status == TEXSURF_OK)
        status = open_and_run(job, err);
    for (uint32_t i = 0; i < request->context_count; i++)
        close_gpu(&job->gpus[i]);
    free(job);
    return status;
}

texsurf_status texsurf_memory_resample_streamed(
    const texsurf_target *target, const texsurf_extent *extent, const texsurf_source *source,
    const texsurf_array_desc *source_desc, const texsurf_sampler *sampler,
    const texsurf_resampling *resampling, const texsurf_streaming *streaming, texsurf_error *err)
{
    texsurf_streaming request;
    texsurf_array_desc desc;
    texsurf_sampler given;
    TXS_TRY(read_request(streaming, &request, err));
    TXS_TRY(txs_resolve_memory_source(source_desc, &desc, err));
    TXS_TRY(TXS_STRUCT_READ(&given, sampler, err));
    return stream(target, extent, source, &desc, sampler, resampling, &request,
                  given.filter == TEXSURF_FILTER_CUBIC && !request.prefiltered, err);
}

/* The nearest filter takes each brick's own coefficients out of those of its part. */
texsurf_status texsurf_memory_prefilter_streamed(const texsurf_target *target,
                                                 const texsurf_source *source,
                                                 const texsurf_array_desc *source_desc,
                                                 const texsurf_sampler *sampler,
                                                 const texsurf_streaming *streaming,
                                                 texsurf_error *err)
{
    texsurf_streaming request;
    texsurf_array_desc desc;
    texsurf_sampler nearest;
    TXS_TRY(read_request(streaming, &request, err));
    TXS_TRY(txs_resolve_memory_source(source_desc, &desc, err));
    TXS_TRY(TXS_STRUCT_READ(&nearest, sampler, err));
    nearest.struct_size = sizeof nearest;
    nearest.filter = TEXSURF_FILTER_NEAREST;
    return stream(target,
                  TEXSURF_EXTENT(.format = txs_float_format_for(desc.format), .width = desc.width,
                                 .height = desc.height, .depth = desc.depth * desc.layers),
                  source, &desc, &nearest, NULL, &request, true, err);
}
