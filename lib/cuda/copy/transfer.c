/*
 * Choosing the way for a copy. The driver takes plain layouts anywhere, our kernels any layout that
 * the GPU can reach, and the CPU any layout on the host. What none of them can do alone goes chunk
 * by chunk: packed into temporary memory, moved by the driver, and unpacked again.
 */
#include "cuda/copy/transfer.h"

#include "cuda/copy/chunks.h"
#include "host/image/strided.h"

#include <stdlib.h>

enum {
    HOST_CHUNK_BYTES = 4 << 20,
    DEVICE_CHUNK_BYTES = 32 << 20,
};

typedef enum way {
    WAY_NONE,
    WAY_DRIVER,
    WAY_KERNEL,
    WAY_CPU
} way;

static bool has_kernels(const txs_transfer *transfer)
{
    return !txs_builtins_refused(&transfer->context->builtins);
}

/* Where the kernels cannot load, no_kernels.c takes their place, but only for plain memory. */
static bool suits_kernels(const txs_transfer *transfer, const txs_operand *operand)
{
    return txs_operand_suits_kernels(transfer->context, operand) &&
           (!operand->array || has_kernels(transfer));
}

static way direct_way(const txs_transfer *transfer)
{
    if (txs_operand_is_pageable(&transfer->to) && txs_operand_is_pageable(&transfer->from))
        return WAY_CPU;

    bool kernel =
        suits_kernels(transfer, &transfer->to) && suits_kernels(transfer, &transfer->from);
    bool driver = txs_driver_copies_rightly(transfer);
    if (kernel && (!driver || txs_kernels_beat_driver(transfer)))
        return WAY_KERNEL;
    return driver ? WAY_DRIVER : WAY_NONE;
}

static texsurf_status go(const txs_transfer *transfer, way way, texsurf_error *err)
{
    if (txs_rehearsal_of(transfer->stream) && (way != WAY_KERNEL || !has_kernels(transfer)))
        return TEXSURF_OK;
    if (way == WAY_DRIVER)
        return txs_copy_by_driver(transfer, err);
    if (way == WAY_CPU) {
        txs_copy_strided(&transfer->to.span, &transfer->from.span, &transfer->texels);
        return TEXSURF_OK;
    }
    /* WAY_NONE comes here if the kernels were refused since the route was planned. */
    return has_kernels(transfer) || transfer->to.array || transfer->from.array
               ? txs_copy_by_kernel(transfer, err)
               : txs_copy_without_kernels(transfer, err);
}

/* The temporary memory that each chunk passes on its way. */
typedef struct route {
    txs_residence stops[2];
    size_t count;
    void *host;
    CUdeviceptr device;
} route;

static texsurf_status run_chunk(const txs_transfer *chunk, const route *route, texsurf_error *err)
{
    txs_transfer leg = *chunk;
    for (size_t i = 0; i < route->count; i++) {
        uint64_t address = route->stops[i] == TXS_PAGEABLE ? (uintptr_t)route->host : route->device;
        leg.to = (txs_operand){.residence = route->stops[i],
                               .span = txs_span_tight(address, &leg.texels)};
        TXS_TRY(go(&leg, direct_way(&leg), err));
        leg.from = leg.to;
    }
    leg.to = chunk->to;
    return go(&leg, direct_way(&leg), err);
}

/* Add the memory in which an operand's texels must be packed, if any. False if none will do. */
static bool add_stop(route *route, const txs_transfer *transfer, const txs_operand *operand)
{
    bool driver = txs_driver_takes(transfer->context, operand, &transfer->texels);
    bool on_host = txs_driver_needs_host(operand);
    if (driver && !on_host && !txs_driver_loses_origin(operand, &transfer->texels))
        return true;
    txs_residence stop =
        on_host || txs_operand_is_pageable(operand) ? TXS_PAGEABLE : TXS_THIS_DEVICE;
    if (route->count == 0 || route->stops[0] != stop)
        route->stops[route->count++] = stop;
    return driver || stop == TXS_PAGEABLE || txs_operand_suits_kernels(transfer->context, operand);
}

static bool stops_at(const route *route, txs_residence residence)
{
    return route->stops[0] == residence || route->stops[route->count - 1] == residence;
}

static texsurf_status run_staged(const txs_transfer *transfer, texsurf_error *err)
{
    route route = {0};
    bool packed = add_stop(&route, transfer, &transfer->from);
    if (!packed || !add_stop(&route, transfer, &transfer->to))
        return txs_fail_rule(
            err, TEXSURF_RULE_MEMORY_DEVICE,
            "the %s is on another GPU than device %u, and between GPUs only packed "
            "rows at a positive pitch can be copied: go through a buffer",
            packed ? "target" : "source", transfer->context->desc.device);

    /* The driver takes each operand, but not the two together. */
    if (route.count == 0)
        route.stops[route.count++] = TXS_THIS_DEVICE;

    bool on_host = stops_at(&route, TXS_PAGEABLE);
    bool capturing = false;
    if (on_host)
        TXS_TRY(txs_is_capturing(transfer->stream, &capturing, err));
    if (capturing)
        return txs_fail_rule(err, TEXSURF_RULE_CAPTURE_PAGEABLE,
                             "a sparse array without surfaces is copied through the host, and the "
                             "stream is being captured: use a pinned buffer with packed rows, or "
                             "copy outside the capture");

    txs_chunks chunks =
        txs_chunks_cut(&transfer->texels, on_host ? HOST_CHUNK_BYTES : DEVICE_CHUNK_BYTES);
    uint64_t bytes = txs_texels_bytes(&chunks.largest);
    if (on_host && !(route.host = malloc(bytes)))
        return txs_fail_nomem(err, bytes);

    texsurf_status status = TEXSURF_OK;
    if (stops_at(&route, TXS_THIS_DEVICE))
        status = txs_temporary_take(transfer->context, bytes, transfer->stream, &route.device, err);
    for (uint64_t i = 0; i < chunks.count && status == TEXSURF_OK; i++) {
        txs_transfer chunk = txs_chunks_get(&chunks, transfer, i);
        status = run_chunk(&chunk, &route, err);
    }
    status =
        txs_temporary_give_back(transfer->context, route.device, transfer->stream, status, err);
    free(route.host);
    return status;
}

texsurf_status txs_check_capture(const txs_operand *operand, const char *name, CUstream stream,
                                 texsurf_error *err)
{
    bool capturing = false;
    if (txs_operand_is_pageable(operand))
        TXS_TRY(txs_is_capturing(stream, &capturing, err));
    if (capturing)
        return txs_fail_rule(err, TEXSURF_RULE_CAPTURE_PAGEABLE,
                             "%s is pageable host memory, and the stream is being captured: use a "
                             "pinned buffer, or copy outside the capture",
                             name);
    return TEXSURF_OK;
}

static texsurf_status run(const txs_transfer *transfer, texsurf_error *err);

static bool is_out_of_reach(const txs_transfer *transfer, const txs_operand *operand)
{
    return (txs_operand_holds_blocks(operand) || txs_driver_needs_host(operand)) &&
           !suits_kernels(transfer, operand) && txs_driver_loses_origin(operand, &transfer->texels);
}

/* The chunk includes `lead` extra columns, which lie before the array's operand. */
/* NOLINTBEGIN(misc-no-recursion): each call brings one of the two operands within reach. */
static texsurf_status run_widened_chunk(txs_transfer chunk, bool writes, uint32_t lead,
                                        CUdeviceptr temporary, texsurf_error *err)
{
    txs_operand *blocks = writes ? &chunk.to : &chunk.from;
    txs_transfer out = chunk;
    out.from = *blocks;
    out.from.origin[0] -= lead;
    out.to = (txs_operand){.residence = TXS_THIS_DEVICE,
                           .span = txs_span_tight(temporary, &chunk.texels)};
    TXS_TRY(run(&out, err));

    *blocks = txs_operand_advance(&out.to, lead, 0, 0);
    chunk.texels.count[0] -= lead;
    TXS_TRY(run(&chunk, err));
    txs_transfer back = {out.context, out.stream, out.from, out.to, out.texels};
    return writes ? run(&back, err) : TEXSURF_OK;
}

/*
 * The driver wraps an x from TXS_LOST_X_BYTES on. So widen the copy to start at the last x that it
 * gets right, and carry the extra columns along unchanged.
 */
static texsurf_status run_widened(const txs_transfer *transfer, bool writes, texsurf_error *err)
{
    uint32_t kept_x = TXS_LOST_X_BYTES / txs_texel_bytes(&transfer->texels) - 1;
    uint32_t lead = (writes ? transfer->to : transfer->from).origin[0] - kept_x;
    txs_transfer wide = *transfer;
    wide.texels.count[0] += lead;
    txs_chunks chunks = txs_chunks_cut(&wide.texels, DEVICE_CHUNK_BYTES);

    CUdeviceptr temporary;
    TXS_TRY(txs_temporary_take(transfer->context, txs_texels_bytes(&chunks.largest), wide.stream,
                               &temporary, err));
    texsurf_status status = TEXSURF_OK;
    for (uint64_t i = 0; i < chunks.count && status == TEXSURF_OK; i++)
        status = run_widened_chunk(txs_chunks_get(&chunks, &wide, i), writes, lead, temporary, err);
    return txs_temporary_give_back(transfer->context, temporary, wide.stream, status, err);
}

static texsurf_status run(const txs_transfer *transfer, texsurf_error *err)
{
    txs_lane *lane = txs_lane_for(transfer);
    if (lane)
        return txs_copy_by_lanes(transfer, NULL, 1, lane, err);

    way way = direct_way(transfer);
    if (way == WAY_CPU)
        TXS_TRY(txs_driver_status(txs_cu.stream_synchronize(transfer->stream),
                                  "wait for the stream", err));
    if (way != WAY_NONE)
        return go(transfer, way, err);
    bool writes = is_out_of_reach(transfer, &transfer->to);
    return writes || is_out_of_reach(transfer, &transfer->from) ? run_widened(transfer, writes, err)
                                                                : run_staged(transfer, err);
}
/* NOLINTEND(misc-no-recursion) */

/*
 * Only a launch reveals that our kernels cannot be loaded, or may not be. A copy is safe to repeat,
 * so it is then run again without them.
 */
static texsurf_status run_with_or_without_kernels(const txs_transfer *transfer, texsurf_error *err)
{
    bool had_kernels = has_kernels(transfer);
    texsurf_error failure;
    texsurf_status status = run(transfer, &failure);
    if (status != TEXSURF_OK && had_kernels && !has_kernels(transfer))
        return run(transfer, err);
    if (status != TEXSURF_OK && failure.rule == TEXSURF_RULE_WOULD_STALL &&
        txs_driver_copies_rightly(transfer))
        return txs_copy_by_driver(transfer, err);
    if (status != TEXSURF_OK && err)
        *err = failure;
    return status;
}

texsurf_status txs_transfer_run(const txs_transfer *transfer, texsurf_error *err)
{
    TXS_TRY(txs_check_capture(&transfer->from, "source", transfer->stream, err));
    TXS_TRY(txs_check_capture(&transfer->to, "target", transfer->stream, err));

    texsurf_status status = run_with_or_without_kernels(transfer, err);
    status = txs_operand_guard(&transfer->from, transfer->context, transfer->stream, status, err);
    return txs_operand_guard(&transfer->to, transfer->context, transfer->stream, status, err);
}

texsurf_status txs_transfer_boxes(const txs_transfer *transfer, const txs_box *boxes, size_t count,
                                  texsurf_error *err)
{
    txs_lane *lane = txs_lane_for(transfer);
    if (lane)
        return txs_copy_by_lanes(transfer, boxes, count, lane, err);
    for (size_t i = 0; i < count; i++) {
        txs_transfer part = txs_transfer_box(transfer, &boxes[i]);
        TXS_TRY(txs_transfer_run(&part, err));
    }
    return TEXSURF_OK;
}
