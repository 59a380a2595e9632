/*
 * Large copies between pageable memory and the GPU. The driver stages those on one thread, whose
 * memcpy is several times slower than the bus, so here each of several threads stages pieces
 * through its own slots of the context's pool.
 */
#include "cuda/copy/pieces.h"
#include "host/image/strided.h"
#include "host/image/threads.h"

enum {
    /* What it takes to pay for the start of a thread. */
    LEAST_THREAD_BYTES = 4 << 20
};

typedef struct slot {
    txs_operand pinned;
    CUstream stream;
    bool in_flight;
    txs_transfer piece;
} slot;

typedef struct progress {
    atomic_uint_fast64_t next_piece;
    _Atomic texsurf_status status; /* The first failure, whose thread also writes err. */
    texsurf_error *err;
} progress;

typedef struct job {
    const txs_transfer *whole;
    txs_pieces pieces;
    progress *progress;
} job;

static texsurf_status start(slot *slot, txs_transfer piece, texsurf_error *err)
{
    slot->piece = piece;
    slot->pinned.span = txs_span_tight(slot->pinned.span.address, &piece.texels);
    piece.stream = slot->stream;
    if (txs_operand_is_pageable(&piece.from)) {
        txs_copy_strided(&slot->pinned.span, &piece.from.span, &piece.texels);
        piece.from = slot->pinned;
    } else {
        piece.to = slot->pinned;
    }
    TXS_TRY(txs_copy_by_driver(&piece, err));
    slot->in_flight = true;
    return TEXSURF_OK;
}

static texsurf_status finish(slot *slot, texsurf_error *err)
{
    if (!slot->in_flight)
        return TEXSURF_OK;
    slot->in_flight = false;
    TXS_TRY(txs_driver_status(txs_cu.stream_synchronize(slot->stream), "copy", err));
    if (txs_operand_is_pageable(&slot->piece.to))
        txs_copy_strided(&slot->piece.to.span, &slot->pinned.span, &slot->piece.texels);
    return TEXSURF_OK;
}

static texsurf_status feed(const job *job, slot *slots, texsurf_error *err)
{
    for (size_t turn = 0; atomic_load(&job->progress->status) == TEXSURF_OK; turn++) {
        slot *slot = &slots[turn % TXS_POOL_THREAD_SLOTS];
        TXS_TRY(finish(slot, err));
        uint64_t index = atomic_fetch_add(&job->progress->next_piece, 1);
        if (index >= job->pieces.count)
            break;
        TXS_TRY(start(slot, txs_pieces_get(&job->pieces, job->whole, index), err));
    }
    return TEXSURF_OK;
}

static texsurf_status run_lane(const job *job, uint64_t lane, texsurf_error *err)
{
    const texsurf_context *context = job->whole->context;
    slot slots[TXS_POOL_THREAD_SLOTS];
    for (size_t i = 0; i < TXS_POOL_THREAD_SLOTS; i++) {
        size_t index = lane * TXS_POOL_THREAD_SLOTS + i;
        slots[i] = (slot){.pinned.residence = TXS_PINNED, .stream = context->pool.streams[index]};
        slots[i].pinned.span.address =
            (uintptr_t)context->pool.memory + index * TXS_POOL_SLOT_BYTES;
    }

    txs_scope scope;
    TXS_TRY(txs_enter(context, &scope, err));
    CUstreamCaptureMode mode = txs_relax_capture();
    texsurf_status status = feed(job, slots, err);
    /* Even after a failure, nothing may be left in flight for the pool's next user. */
    for (size_t i = 0; i < TXS_POOL_THREAD_SLOTS; i++) {
        texsurf_status finished = finish(&slots[i], status == TEXSURF_OK ? err : NULL);
        status = status == TEXSURF_OK ? finished : status;
    }
    txs_restore_capture(mode);
    txs_leave(&scope);
    return status;
}

static void run_lanes(const void *shared, uint64_t first, uint64_t end)
{
    const job *job = shared;
    for (uint64_t lane = first; lane < end; lane++) {
        texsurf_error err;
        texsurf_status none = TEXSURF_OK;
        texsurf_status status = run_lane(job, lane, &err);
        if (status != TEXSURF_OK &&
            atomic_compare_exchange_strong(&job->progress->status, &none, status) &&
            job->progress->err)
            *job->progress->err = err;
    }
}

static uint32_t threads_for(const txs_transfer *transfer)
{
    uint64_t worthwhile = txs_texels_bytes(&transfer->texels) / LEAST_THREAD_BYTES;
    return (uint32_t)TXS_MIN(worthwhile, transfer->context->desc.copy_threads);
}

bool txs_threads_take(const txs_transfer *transfer)
{
    bool upload = txs_operand_is_pageable(&transfer->from);
    const txs_operand *far = upload ? &transfer->to : &transfer->from;
    return threads_for(transfer) > 1 && upload != txs_operand_is_pageable(&transfer->to) &&
           txs_operand_is_on_device(far) && !txs_driver_loses_origin(far, &transfer->texels) &&
           txs_driver_takes(transfer->context, far, &transfer->texels) &&
           txs_pool_take(&transfer->context->pool, transfer->context->desc.copy_threads);
}

texsurf_status txs_copy_by_threads(const txs_transfer *transfer, texsurf_error *err)
{
    /* The pool's streams do the work, and are done on return, so this one wait keeps the order. */
    progress progress = {.err = err};
    atomic_init(&progress.status, txs_driver_status(txs_cu.stream_synchronize(transfer->stream),
                                                    "wait for the stream", err));
    job job = {transfer, txs_pieces_cut(&transfer->texels, TXS_POOL_SLOT_BYTES), &progress};
    if (atomic_load(&progress.status) == TEXSURF_OK)
        txs_share_work(run_lanes, &job, threads_for(transfer), 1, threads_for(transfer));
    txs_pool_give_back(&transfer->context->pool);
    return atomic_load(&progress.status);
}
