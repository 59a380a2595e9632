/*
 * Choosing the way for a copy. The driver takes plain layouts anywhere, our kernels any layout that
 * the GPU can reach, and the CPU any layout on the host. What none of them can do alone goes piece
 * by piece: packed into temporary memory, moved by the driver, and unpacked again.
 */
#include "cuda/transfer.h"

#include "host/strided.h"

#include <stdlib.h>

enum {
    /* Below this the driver's copy is as fast, and spares a first use the loading of kernels. */
    LEAST_KERNEL_BYTES = 1 << 20,
    HOST_PIECE_BYTES = 4 << 20,
    DEVICE_PIECE_BYTES = 32 << 20,
    MAX_STOPS = 4,
};

typedef enum way {
    WAY_NONE,
    WAY_DRIVER,
    WAY_KERNEL,
    WAY_CPU
} way;

static uint64_t bytes_of(const txs_texels *texels)
{
    return txs_texel_bytes(texels) * texels->count[0] * texels->count[1] * texels->count[2];
}

static bool is_on_device(const txs_side *side)
{
    return side->array || side->residence == TXS_THIS_DEVICE;
}

static bool has_kernels(const txs_transfer *transfer)
{
    return txs_builtin_load(transfer->context, "copy.ptx", NULL) != TEXSURF_E_OLD_DRIVER;
}

static bool kernel_wins(const txs_transfer *transfer)
{
    return (transfer->to.array || transfer->from.array) && is_on_device(&transfer->to) &&
           is_on_device(&transfer->from) && bytes_of(&transfer->texels) >= LEAST_KERNEL_BYTES &&
           txs_copy_is_wide(transfer) && has_kernels(transfer);
}

static way direct_way(const txs_transfer *transfer)
{
    const texsurf_context *context = transfer->context;
    if (txs_side_is_pageable(&transfer->to) && txs_side_is_pageable(&transfer->from))
        return WAY_CPU;

    bool kernel = txs_side_suits_kernels(context, &transfer->to) &&
                  txs_side_suits_kernels(context, &transfer->from);
    bool driver = txs_driver_takes(context, &transfer->to, &transfer->texels) &&
                  txs_driver_takes(context, &transfer->from, &transfer->texels);
    if (kernel && (!driver || kernel_wins(transfer)))
        return WAY_KERNEL;
    return driver ? WAY_DRIVER : WAY_NONE;
}

static texsurf_status go(const txs_transfer *transfer, way way, texsurf_error *err)
{
    if (way == WAY_KERNEL)
        return has_kernels(transfer) ? txs_copy_by_kernel(transfer, err)
                                     : txs_copy_by_host(transfer, err);
    if (way == WAY_DRIVER)
        return txs_copy_by_driver(transfer, err);
    txs_copy_strided(&transfer->to.span, &transfer->from.span, &transfer->texels);
    return TEXSURF_OK;
}

/* The sides that each piece passes, of which all but the first and the last are temporary. */
typedef struct route {
    txs_side stops[MAX_STOPS];
    size_t count;
    txs_texels piece;
    void *host;
    CUdeviceptr device;
} route;

/* Whole rows and slices, as far as they fit. */
static txs_texels largest_piece(const txs_texels *texels, uint64_t bytes)
{
    txs_texels piece = *texels;
    uint64_t room = bytes / txs_texel_bytes(texels);
    for (int axis = 0; axis < 3; axis++) {
        if (piece.count[axis] > room)
            piece.count[axis] = room;
        room /= piece.count[axis];
    }
    return piece;
}

static texsurf_status run_piece(const txs_transfer *whole, const route *route, const uint64_t at[3],
                                texsurf_error *err)
{
    txs_transfer leg = *whole;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t left = whole->texels.count[axis] - at[axis];
        leg.texels.count[axis] = left < route->piece.count[axis] ? left : route->piece.count[axis];
    }
    leg.to = txs_side_advance(&whole->from, at[0], at[1], at[2]);
    for (size_t stop = 1; stop < route->count; stop++) {
        leg.from = leg.to;
        leg.to = route->stops[stop];
        if (stop + 1 == route->count)
            leg.to = txs_side_advance(&leg.to, at[0], at[1], at[2]);
        else if (leg.to.residence == TXS_PAGEABLE)
            leg.to.span = txs_span_tight((uintptr_t)route->host, &leg.texels);
        else
            leg.to.span = txs_span_tight(route->device, &leg.texels);
        TXS_TRY(go(&leg, direct_way(&leg), err));
    }
    return TEXSURF_OK;
}

static texsurf_status run_pieces(const txs_transfer *whole, const route *route, texsurf_error *err)
{
    const uint64_t *count = whole->texels.count;
    const uint64_t *step = route->piece.count;
    for (uint64_t z = 0; z < count[2]; z += step[2]) {
        for (uint64_t y = 0; y < count[1]; y += step[1]) {
            for (uint64_t x = 0; x < count[0]; x += step[0])
                TXS_TRY(run_piece(whole, route, (uint64_t[]){x, y, z}, err));
        }
    }
    return TEXSURF_OK;
}

/* Who must put a side's texels in order before the driver can take them. */
static way packer_of(const txs_transfer *transfer, const txs_side *side)
{
    if (txs_driver_takes(transfer->context, side, &transfer->texels))
        return WAY_DRIVER;
    if (txs_side_is_pageable(side))
        return WAY_CPU;
    return txs_side_suits_kernels(transfer->context, side) ? WAY_KERNEL : WAY_NONE;
}

static void add_stop(route *route, way packer)
{
    if (packer != WAY_DRIVER)
        route->stops[route->count++] =
            (txs_side){.residence = packer == WAY_CPU ? TXS_PAGEABLE : TXS_THIS_DEVICE};
}

static texsurf_status run_staged(const txs_transfer *transfer, texsurf_error *err)
{
    way packer = packer_of(transfer, &transfer->from);
    way unpacker = packer_of(transfer, &transfer->to);
    if (packer == WAY_NONE || unpacker == WAY_NONE)
        return txs_fail_rule(
            err, TEXSURF_RULE_MEMORY_DEVICE,
            "the %s is on another GPU than device %u, and between GPUs only packed "
            "rows at a positive pitch can be copied: go through a buffer",
            packer == WAY_NONE ? "source" : "target", transfer->context->desc.device);

    route route = {.stops = {transfer->from}, .count = 1};
    add_stop(&route, packer);
    add_stop(&route, unpacker);
    route.stops[route.count++] = transfer->to;

    bool on_host = packer == WAY_CPU || unpacker == WAY_CPU;
    route.piece = largest_piece(&transfer->texels, on_host ? HOST_PIECE_BYTES : DEVICE_PIECE_BYTES);
    uint64_t bytes = bytes_of(&route.piece);
    if (on_host && !(route.host = malloc(bytes)))
        return txs_fail_nomem(err, bytes);

    texsurf_status status = TEXSURF_OK;
    if (packer == WAY_KERNEL || unpacker == WAY_KERNEL)
        status = txs_temporary_take(bytes, transfer->stream, &route.device, err);
    if (status == TEXSURF_OK)
        status = run_pieces(transfer, &route, err);
    status = txs_temporary_give_back(route.device, transfer->stream, status, err);
    free(route.host);
    return status;
}

texsurf_status txs_temporary_take(uint64_t bytes, CUstream stream, CUdeviceptr *out,
                                  texsurf_error *err)
{
    CUdeviceptr address;
    TXS_TRY(txs_allocation_status(txs_cu.mem_alloc_async(&address, bytes, stream),
                                  "temporary memory", bytes, err));
    *out = address;
    return TEXSURF_OK;
}

texsurf_status txs_temporary_give_back(CUdeviceptr address, CUstream stream, texsurf_status so_far,
                                       texsurf_error *err)
{
    CUresult result = address ? txs_cu.mem_free_async(address, stream) : CUDA_SUCCESS;
    return so_far != TEXSURF_OK ? so_far : txs_driver_status(result, "free temporary memory", err);
}

texsurf_status txs_check_capture(const txs_side *side, const char *name, CUstream stream,
                                 texsurf_error *err)
{
    bool capturing = false;
    if (txs_side_is_pageable(side))
        TXS_TRY(txs_is_capturing(stream, &capturing, err));
    if (capturing)
        return txs_fail_rule(err, TEXSURF_RULE_CAPTURE_PAGEABLE,
                             "%s is pageable host memory, and the stream is being captured: use a "
                             "pinned buffer, or copy outside the capture",
                             name);
    return TEXSURF_OK;
}

texsurf_status txs_transfer_run(const txs_transfer *transfer, texsurf_error *err)
{
    TXS_TRY(txs_check_capture(&transfer->from, "source", transfer->stream, err));
    TXS_TRY(txs_check_capture(&transfer->to, "target", transfer->stream, err));

    way way = direct_way(transfer);
    if (way == WAY_CPU)
        TXS_TRY(txs_driver_status(txs_cu.stream_synchronize(transfer->stream),
                                  "wait for the stream", err));
    texsurf_status status = way == WAY_NONE ? run_staged(transfer, err) : go(transfer, way, err);
    status = txs_side_guard(&transfer->from, transfer->context, transfer->stream, status, err);
    return txs_side_guard(&transfer->to, transfer->context, transfer->stream, status, err);
}
