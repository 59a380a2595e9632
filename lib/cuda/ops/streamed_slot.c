/* One brick's way through the device: up, through the kernels, and down. */
#include "cuda/copy/transfer.h"
#include "cuda/ops/resample_kernel.h"
#include "cuda/ops/streamed.h"

#include <stdlib.h>

txs_texels txs_area_texels(const txs_streamed_job *job, txs_area area, const uint32_t count[3])
{
    const txs_resample_plan *plan = &job->bricks.plan;
    if (area == TXS_AREA_COORDS) {
        txs_texels coords = txs_resample_coords(plan);
        for (int axis = 0; axis < 3; axis++)
            coords.count[axis] = count[axis];
        return coords;
    }
    return txs_texels_of_format(area == TXS_AREA_TARGET   ? plan->target.format
                                : area == TXS_AREA_SOURCE ? job->source_format
                                                          : plan->source_format,
                                count);
}

static txs_operand area_of(const txs_streamed_job *job, const txs_slot *slot, txs_area area)
{
    txs_span areas[TXS_AREAS];
    txs_lay_out_brick(&job->bricks, &slot->brick, slot->memory, areas);
    txs_texels texels = txs_area_texels(job, area, slot->brick.made.count);
    areas[area].channels = texels.channels;
    areas[area].stride_channel = texels.channel_bytes;
    return (txs_operand){.span = areas[area], .residence = TXS_THIS_DEVICE};
}

static txs_operand advance(const txs_operand *operand, const uint32_t by[3])
{
    return txs_operand_advance(operand, by[0], by[1], by[2]);
}

/* Coordinates keep their order of channels, and lie in planes unless the host has them packed. */
static texsurf_status upload_coords(const txs_streamed_job *job, const txs_streamed_gpu *gpu,
                                    const txs_slot *slot, txs_operand *out, texsurf_error *err)
{
    const txs_box *box = &slot->brick.made;
    *out = area_of(job, slot, TXS_AREA_COORDS);
    txs_transfer floats = {gpu->context, gpu->streams[TXS_UPLOAD], *out,
                           advance(&gpu->host[TXS_AREA_COORDS], box->origin),
                           txs_area_texels(job, TXS_AREA_COORDS, box->count)};
    txs_span *to = &floats.to.span, *from = &floats.from.span;
    uint32_t planes = floats.texels.channels;
    int64_t bytes = floats.texels.channel_bytes;
    int64_t plane_stride = from->stride_channel;
    if (txs_span_has_packed_rows(from, &floats.texels)) {
        floats.texels.count[0] *= planes;
        from->stride[0] = bytes;
        planes = 1;
    } else {
        out->span.stride[0] = bytes;
        out->span.stride_channel = box->count[0] * bytes;
    }
    floats.texels.channels = to->channels = from->channels = 1;
    to->stride[0] = from->stride_channel = bytes;
    for (uint32_t plane = 0; plane < planes; plane++) {
        TXS_TRY(txs_transfer_run(&floats, err));
        to->address += (uint64_t)out->span.stride_channel;
        from->address += (uint64_t)plane_stride;
    }
    return TEXSURF_OK;
}

/* The bits of `heads` say on which axes this is the part's head. The rest lies elsewhere. */
static texsurf_status upload_corner(txs_streamed_job *job, const txs_streamed_gpu *gpu,
                                    const txs_slot *slot, size_t tiles, unsigned heads,
                                    texsurf_error *err)
{
    uint32_t within[3], start[3], count[3];
    for (int axis = 0; axis < 3; axis++) {
        const txs_stretch *stretch = &slot->brick.part[axis];
        bool head = heads >> axis & 1;
        within[axis] = head ? 0 : stretch->head;
        start[axis] = head ? 0 : stretch->start;
        count[axis] = head ? stretch->head : stretch->count;
    }
    size_t pieces = 0;
    for (const txs_box *tile = job->tiles; tile < job->tiles + tiles; tile++) {
        txs_box *piece = &job->pieces[pieces];
        bool meets = true;
        for (int axis = 0; axis < 3; axis++) {
            uint32_t first = TXS_MAX(tile->origin[axis], within[axis]);
            uint32_t end =
                TXS_MIN(tile->origin[axis] + tile->count[axis], within[axis] + count[axis]);
            piece->origin[axis] = first - within[axis];
            piece->count[axis] = end - first;
            meets = meets && first < end;
        }
        pieces += meets;
    }
    txs_operand area = area_of(job, slot, TXS_AREA_SOURCE);
    txs_transfer corner = {gpu->context, gpu->streams[TXS_UPLOAD], advance(&area, within),
                           advance(&gpu->host[TXS_AREA_SOURCE], start),
                           txs_area_texels(job, TXS_AREA_SOURCE, count)};
    return pieces > 0 ? txs_transfer_boxes(&corner, job->pieces, pieces, err) : TEXSURF_OK;
}

static texsurf_status upload_source(txs_streamed_job *job, const txs_streamed_gpu *gpu,
                                    const txs_slot *slot, texsurf_error *err)
{
    size_t tiles = txs_find_tiles(&job->bricks, &slot->brick, job->tiles);
    /*
     * The prefilter reads between the tiles too, and so does a spline that lies far in the border,
     * with next to no weight. Both would spread a NaN that was left there.
     */
    txs_span area = area_of(job, slot, TXS_AREA_SOURCE).span;
    if (job->prefilters || job->bricks.plan.filter == TEXSURF_FILTER_CUBIC)
        TXS_TRY(txs_driver_status(
            txs_cu.memset_async(area.low, 0, area.high - area.low, gpu->streams[TXS_UPLOAD]),
            "clear a brick", err));
    for (unsigned heads = 0; heads < 8; heads++)
        TXS_TRY(upload_corner(job, gpu, slot, tiles, heads, err));
    return TEXSURF_OK;
}

static texsurf_status launch(const txs_streamed_job *job, const txs_streamed_gpu *gpu,
                             const txs_slot *slot, const txs_operand *coords, texsurf_error *err)
{
    const txs_brick *brick = &slot->brick;
    txs_operand source = area_of(job, slot, TXS_AREA_SOURCE);
    if (job->prefilters) {
        txs_operand texels = source;
        if (job->bricks.texel_bytes[TXS_AREA_COEFFICIENTS])
            source = area_of(job, slot, TXS_AREA_COEFFICIENTS);
        txs_box all = {0};
        txs_stretch alone[3] = {0};
        for (int axis = 0; axis < 3; axis++)
            all.count[axis] = alone[axis].count = txs_stretch_length(&brick->part[axis]);
        txs_resample_plan plan = txs_plan_part(&job->prefilter, &all, alone);
        TXS_TRY(txs_launch_prefilter(gpu->context, &plan, &texels, &source,
                                     gpu->streams[TXS_KERNELS], err));
    }
    txs_resample_plan plan = txs_plan_part(&job->bricks.plan, &brick->made, brick->part);
    txs_operand target = area_of(job, slot, TXS_AREA_TARGET);
    return (plan.by_windows ? txs_launch_blending : txs_launch_resampling)(
        gpu->context, &plan, &source, coords, &target, gpu->streams[TXS_KERNELS], err);
}

static texsurf_status mark(const txs_streamed_gpu *gpu, const txs_slot *slot, enum txs_step done,
                           texsurf_error *err)
{
    return txs_driver_status(txs_cu.event_record(slot->event, gpu->streams[done]),
                             "record an event", err);
}

static texsurf_status follow(const txs_streamed_gpu *gpu, const txs_slot *slot, enum txs_step next,
                             texsurf_error *err)
{
    return txs_driver_status(txs_cu.stream_wait_event(gpu->streams[next], slot->event, 0),
                             "order two streams", err);
}

static bool keeps_all(const txs_brick *brick)
{
    const uint32_t *count = brick->box.count;
    return brick->texels == (uint64_t)count[0] * count[1] * count[2];
}

static texsurf_status download(const txs_streamed_job *job, const txs_streamed_gpu *gpu,
                               const txs_slot *slot, texsurf_error *err)
{
    const txs_brick *brick = &slot->brick;
    const uint32_t *kept = brick->box.origin, *made = brick->made.origin;
    txs_operand area = area_of(job, slot, TXS_AREA_TARGET);
    txs_transfer copy = {
        gpu->context, gpu->streams[TXS_DOWNLOAD], advance(&gpu->host[TXS_AREA_TARGET], kept),
        txs_operand_advance(&area, kept[0] - made[0], kept[1] - made[1], kept[2] - made[2]),
        txs_area_texels(job, TXS_AREA_TARGET, brick->box.count)};
    TXS_TRY(follow(gpu, slot, TXS_DOWNLOAD, err));
    if (keeps_all(brick)) {
        TXS_TRY(txs_transfer_run(&copy, err));
        return mark(gpu, slot, TXS_DOWNLOAD, err);
    }

    void *all = malloc(txs_texels_bytes(&copy.texels));
    if (!all)
        return txs_fail_nomem(err, txs_texels_bytes(&copy.texels));
    txs_span target = copy.to.span;
    copy.to = (txs_operand){.span = txs_span_tight((uintptr_t)all, &copy.texels)};
    texsurf_status status = txs_transfer_run(&copy, err);
    if (status == TEXSURF_OK)
        txs_keep_texels(&job->bricks, brick, &target, &copy.to.span);
    free(all);
    return status;
}

/* Such a download holds this thread up, so it is left until the slot is needed. */
static bool downloads_late(const txs_streamed_gpu *gpu, const txs_slot *slot)
{
    return txs_operand_is_pageable(&gpu->host[TXS_AREA_TARGET]) || !keeps_all(&slot->brick);
}

texsurf_status txs_start_slot(txs_streamed_job *job, const txs_streamed_gpu *gpu,
                              const txs_slot *slot, texsurf_error *err)
{
    txs_operand coords;
    bool has_coords = job->bricks.plan.request.coords;
    if (has_coords)
        TXS_TRY(upload_coords(job, gpu, slot, &coords, err));
    TXS_TRY(upload_source(job, gpu, slot, err));
    TXS_TRY(mark(gpu, slot, TXS_UPLOAD, err));
    TXS_TRY(follow(gpu, slot, TXS_KERNELS, err));
    TXS_TRY(launch(job, gpu, slot, has_coords ? &coords : NULL, err));
    TXS_TRY(mark(gpu, slot, TXS_KERNELS, err));
    return downloads_late(gpu, slot) ? TEXSURF_OK : download(job, gpu, slot, err);
}

texsurf_status txs_finish_slot(const txs_streamed_job *job, const txs_streamed_gpu *gpu,
                               const txs_slot *slot, texsurf_error *err)
{
    if (downloads_late(gpu, slot))
        TXS_TRY(download(job, gpu, slot, err));
    return txs_driver_status(txs_cu.event_synchronize(slot->event), "resample a brick", err);
}
