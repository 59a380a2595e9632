/*
 * Choosing the way for a copy. The driver takes plain layouts anywhere, our kernels any layout that
 * the GPU can reach, and the CPU any layout on the host. What none of them can do alone goes piece
 * by piece: packed into temporary memory, moved by the driver, and unpacked again.
 */
#include "cuda/copy/transfer.h"

#include "cuda/copy/pieces.h"
#include "host/image/strided.h"

#include <stdlib.h>

enum {
    HOST_PIECE_BYTES = 4 << 20,
    DEVICE_PIECE_BYTES = 32 << 20,
};

typedef enum way {
    WAY_NONE,
    WAY_DRIVER,
    WAY_KERNEL,
    WAY_CPU
} way;

static bool has_kernels(const txs_transfer *transfer)
{
    return txs_builtin_load(transfer->context, &(txs_builtin_launch){.kernel = "copy_wide"},
                            NULL) != TEXSURF_E_OLD_DRIVER;
}

static bool kernel_wins(const txs_transfer *transfer)
{
    return txs_kernels_beat_driver(transfer) && has_kernels(transfer);
}

static bool driver_takes_operand(const txs_transfer *transfer, const txs_operand *operand,
                                 const txs_operand *other)
{
    bool device_memory = !other->array && other->residence == TXS_THIS_DEVICE;
    return txs_driver_takes(transfer->context, operand, &transfer->texels) &&
           (device_memory || !txs_driver_loses_origin(operand, &transfer->texels));
}

static way direct_way(const txs_transfer *transfer)
{
    const texsurf_context *context = transfer->context;
    if (txs_operand_is_pageable(&transfer->to) && txs_operand_is_pageable(&transfer->from))
        return WAY_CPU;

    bool kernel = txs_operand_suits_kernels(context, &transfer->to) &&
                  txs_operand_suits_kernels(context, &transfer->from);
    bool driver = driver_takes_operand(transfer, &transfer->to, &transfer->from) &&
                  driver_takes_operand(transfer, &transfer->from, &transfer->to);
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

/* The temporary memory that each piece passes on its way. */
typedef struct route {
    txs_residence stops[2];
    size_t count;
    void *host;
    CUdeviceptr device;
} route;

static texsurf_status run_piece(const txs_transfer *piece, const route *route, texsurf_error *err)
{
    txs_transfer leg = *piece;
    for (size_t i = 0; i < route->count; i++) {
        uint64_t address = route->stops[i] == TXS_PAGEABLE ? (uintptr_t)route->host : route->device;
        leg.to = (txs_operand){.residence = route->stops[i],
                               .span = txs_span_tight(address, &leg.texels)};
        TXS_TRY(go(&leg, direct_way(&leg), err));
        leg.from = leg.to;
    }
    leg.to = piece->to;
    return go(&leg, direct_way(&leg), err);
}

/* Add the memory in which an operand's texels must be packed, if any. False if none will do. */
static bool add_stop(route *route, const txs_transfer *transfer, const txs_operand *operand)
{
    bool driver = txs_driver_takes(transfer->context, operand, &transfer->texels);
    if (driver && !txs_driver_loses_origin(operand, &transfer->texels))
        return true;
    txs_residence stop = txs_operand_is_pageable(operand) ? TXS_PAGEABLE : TXS_THIS_DEVICE;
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

    bool on_host = stops_at(&route, TXS_PAGEABLE);
    txs_pieces pieces =
        txs_pieces_cut(&transfer->texels, on_host ? HOST_PIECE_BYTES : DEVICE_PIECE_BYTES);
    uint64_t bytes = txs_texels_bytes(&pieces.largest);
    if (on_host && !(route.host = malloc(bytes)))
        return txs_fail_nomem(err, bytes);

    texsurf_status status = TEXSURF_OK;
    if (stops_at(&route, TXS_THIS_DEVICE))
        status = txs_temporary_take(bytes, transfer->stream, &route.device, err);
    for (uint64_t i = 0; i < pieces.count && status == TEXSURF_OK; i++) {
        txs_transfer piece = txs_pieces_get(&pieces, transfer, i);
        status = run_piece(&piece, &route, err);
    }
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

static texsurf_status run(const txs_transfer *transfer, texsurf_error *err)
{
    if (txs_threads_take(transfer))
        return txs_copy_by_threads(transfer, err);

    way way = direct_way(transfer);
    if (way == WAY_CPU)
        TXS_TRY(txs_driver_status(txs_cu.stream_synchronize(transfer->stream),
                                  "wait for the stream", err));
    return way == WAY_NONE ? run_staged(transfer, err) : go(transfer, way, err);
}

texsurf_status txs_transfer_run(const txs_transfer *transfer, texsurf_error *err)
{
    TXS_TRY(txs_check_capture(&transfer->from, "source", transfer->stream, err));
    TXS_TRY(txs_check_capture(&transfer->to, "target", transfer->stream, err));

    texsurf_status status = run(transfer, err);
    status = txs_operand_guard(&transfer->from, transfer->context, transfer->stream, status, err);
    return txs_operand_guard(&transfer->to, transfer->context, transfer->stream, status, err);
}
