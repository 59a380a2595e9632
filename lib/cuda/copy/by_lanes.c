/*
 * Large copies between pageable memory and the GPU. The driver stages those on one thread, whose
 * memcpy is several times slower than the bus, and takes packed rows only. Here the caller and the
 * context's threads each stage chunks through a lane of pinned memory. Where a kernel can put the
 * channels in order, a chunk keeps its layout, so that the CPU only moves runs of bytes.
 */
#include "cuda/copy/chunks.h"
#include "host/image/strided.h"
#include "host/image/threads.h"
#include "host/image/uncached.h"

enum {
    /* The driver alone makes a smaller copy just as fast. */
    LEAST_BYTES = 1 << 20,
    /* So much would not stay in a processor's cache. */
    LEAST_UNCACHED_BYTES = 4 << 20,
    /* From this size on, one thread uploads faster than the driver, whatever the rows. */
    LEAST_LONE_BYTES = 32 << 20,
    /* A thread is worth waking only for at least this much. */
    LEAST_THREAD_BYTES = 512 << 10,
    /* Large enough for any row of a layered array, where the driver mishandles a large x. */
    LEAST_CHUNK_BYTES = 512 << 10,
    THREAD_CHUNKS = 2,
};

typedef struct job {
    const txs_transfer *whole;
    bool uploads;
    bool by_kernel;
    const txs_box *boxes;
    size_t box_count;
    uint64_t chunk_bytes;
    uint64_t chunks; /* As if each box had as many as the largest. */
    atomic_uint_fast64_t next_chunk;
    _Atomic texsurf_status status; /* The first failure, whose thread also writes err. */
    texsurf_error *err;
} job;

typedef struct slot {
    uint64_t address;
    CUstream stream;
    bool in_flight;
    txs_transfer chunk;
    txs_span span; /* Of the chunk in the slot. */
} slot;

/* A tight span with the host's channels, in the host's order and in planes if it has those. */
static txs_span span_like(const txs_span *host, uint64_t address, txs_texels texels)
{
    uint32_t channels = TXS_MIN(host->channels, texels.channels);
    bool planar = host->stride[0] == texels.channel_bytes;
    texels.channels = planar ? 1 : channels;
    txs_span span = txs_span_tight(address, &texels);
    span.channels = channels;
    if (planar) {
        span.stride_channel = (int64_t)(span.high - span.low);
        span.high = span.low + channels * (span.high - span.low);
    } else if (host->stride_channel < 0) {
        span.address += (uint64_t)(channels - 1) * texels.channel_bytes;
        span.stride_channel = -span.stride_channel;
    }
    return span;
}

/* The chunk's way between the slot and the GPU. */
static txs_transfer far_leg(const txs_transfer *chunk, bool uploads, bool by_kernel,
                            uint64_t address)
{
    txs_transfer leg = *chunk;
    txs_operand *host = uploads ? &leg.from : &leg.to;
    *host = (txs_operand){.residence = TXS_PINNED,
                          .span = by_kernel ? span_like(&host->span, address, leg.texels)
                                            : txs_span_tight(address, &leg.texels)};
    return leg;
}

/* Channels that run backwards in both are taken from the last, so that texels move whole. */
static void copy_on_host(txs_span to, txs_span from, const txs_texels *texels, bool uncached)
{
    txs_span *both[] = {&to, &from};
    bool backwards =
        to.stride_channel < 0 && from.stride_channel < 0 && to.channels == from.channels;
    for (size_t i = 0; backwards && i < TXS_COUNT(both); i++) {
        both[i]->address += (uint64_t)both[i]->stride_channel * (both[i]->channels - 1);
        both[i]->stride_channel = -both[i]->stride_channel;
    }
    (uncached ? txs_copy_strided_uncached : txs_copy_strided)(&to, &from, texels);
}

static bool outgrows_cache(const txs_transfer *transfer)
{
    return txs_texels_bytes(&transfer->texels) >= LEAST_UNCACHED_BYTES;
}

static txs_chunks cut_box(const job *job, size_t index, txs_transfer *box)
{
    *box = job->boxes ? txs_transfer_box(job->whole, &job->boxes[index]) : *job->whole;
    return txs_chunks_cut(&box->texels, job->chunk_bytes);
}

/* False if its box has too few. */
static bool find_chunk(const job *job, uint64_t index, txs_transfer *out)
{
    txs_transfer box;
    txs_chunks chunks = cut_box(job, index % job->box_count, &box);
    *out = txs_chunks_get(&chunks, &box, index / job->box_count);
    return index / job->box_count < chunks.count;
}

static texsurf_status start(const job *job, slot *slot, texsurf_error *err)
{
    txs_transfer leg = far_leg(&slot->chunk, job->uploads, job->by_kernel, slot->address);
    leg.stream = slot->stream;
    slot->span = job->uploads ? leg.from.span : leg.to.span;
    if (job->uploads)
        copy_on_host(slot->span, slot->chunk.from.span, &leg.texels, true);
    slot->in_flight = true;
    return job->by_kernel ? txs_copy_by_kernel(&leg, err) : txs_copy_by_driver(&leg, err);
}

static texsurf_status finish(const job *job, slot *slot, texsurf_error *err)
{
    if (!slot->in_flight)
        return TEXSURF_OK;
    slot->in_flight = false;
    TXS_TRY(txs_driver_status(txs_cu.stream_synchronize(slot->stream), "copy", err));
    if (!job->uploads && atomic_load(&job->status) == TEXSURF_OK)
        copy_on_host(slot->chunk.to.span, slot->span, &slot->chunk.texels,
                     outgrows_cache(job->whole));
    return TEXSURF_OK;
}

static bool record(job *job, texsurf_status status, const texsurf_error *err)
{
    texsurf_status none = TEXSURF_OK;
    if (status != TEXSURF_OK && atomic_compare_exchange_strong(&job->status, &none, status) &&
        job->err)
        *job->err = *err;
    return atomic_load(&job->status) == TEXSURF_OK;
}

/* With the context current. It gives the lane back. */
static void work(job *job, txs_lane *lane)
{
    slot slots[TXS_LANE_SLOTS];
    for (size_t i = 0; i < TXS_LANE_SLOTS; i++)
        slots[i] = (slot){(uintptr_t)lane->memory + i * TXS_SLOT_BYTES, .stream = lane->streams[i]};

    texsurf_error err;
    size_t turn = 0;
    for (; record(job, finish(job, &slots[turn % TXS_LANE_SLOTS], &err), &err); turn++) {
        slot *slot = &slots[turn % TXS_LANE_SLOTS];
        uint64_t index;
        do
            index = atomic_fetch_add(&job->next_chunk, 1);
        while (index < job->chunks && !find_chunk(job, index, &slot->chunk));
        if (index >= job->chunks)
            break;
        txs_tell_watcher(index, job->chunks);
        record(job, start(job, slot, &err), &err);
    }
    /* Even after a failure, nothing may be left in flight for the lane's next user. */
    for (size_t i = 0; i < TXS_LANE_SLOTS; i++)
        record(job, finish(job, &slots[(turn + i) % TXS_LANE_SLOTS], &err), &err);
    txs_lane_give_back(lane);
}

/* A helper that cannot begin leaves its share to the others. */
static void help(void *shared)
{
    job *job = shared;
    texsurf_context *context = job->whole->context;
    txs_scope scope;
    if (atomic_load(&job->next_chunk) >= job->chunks || txs_push(context, &scope) != CUDA_SUCCESS)
        return;
    txs_lane *lane = txs_lane_take(&context->lanes, context->desc.copy_threads);
    if (lane)
        work(job, lane);
    txs_leave(&scope);
}

static uint32_t threads_for(const txs_transfer *transfer)
{
    uint64_t worthwhile = txs_texels_bytes(&transfer->texels) / LEAST_THREAD_BYTES;
    return (uint32_t)TXS_MAX(TXS_MIN(worthwhile, transfer->context->desc.copy_threads), 1);
}

/* Several for each thread, so that the CPU and the bus overlap. */
static uint64_t chunk_bytes_for(const txs_transfer *transfer)
{
    uint64_t bytes = txs_texels_bytes(&transfer->texels) / threads_for(transfer) / THREAD_CHUNKS;
    return TXS_MIN(TXS_MAX(bytes, LEAST_CHUNK_BYTES), TXS_SLOT_BYTES);
}

static bool goes_by_kernel(const txs_transfer *transfer, bool uploads)
{
    const texsurf_context *context = transfer->context;
    const txs_operand *host = uploads ? &transfer->from : &transfer->to;
    if (txs_builtins_refused(&context->builtins) ||
        !txs_operand_suits_kernels(context, uploads ? &transfer->to : &transfer->from))
        return false;
    txs_transfer leg = far_leg(transfer, uploads, true, 0);
    txs_span slot = span_like(&host->span, 0, transfer->texels);
    return !txs_span_has_packed_rows(&slot, &transfer->texels) && txs_kernels_are_wide(&leg);
}

/* The driver stages such rows at half its speed, and slices of them several times more slowly. */
static bool is_ragged(const txs_operand *far, const txs_texels *texels)
{
    uint64_t unit = texels->count[2] > 1 ? 64 : 16;
    return far->array && texels->count[0] * txs_texel_bytes(texels) % unit != 0;
}

/* A guest that asked for no threads gets no streams or pinned memory for so small a gain. */
static bool gains_by_uncached_stores(const txs_transfer *transfer, bool uploads, bool ragged)
{
    if (!TXS_HAS_UNCACHED_STORES || transfer->context->desc.flags & TEXSURF_CONTEXT_NEVER_STALL)
        return false;
    return ragged ? outgrows_cache(transfer)
                  : uploads && txs_texels_bytes(&transfer->texels) >= LEAST_LONE_BYTES;
}

txs_lane *txs_lane_for(const txs_transfer *transfer)
{
    texsurf_context *context = transfer->context;
    const txs_texels *texels = &transfer->texels;
    bool uploads = txs_operand_is_pageable(&transfer->from);
    const txs_operand *far = uploads ? &transfer->to : &transfer->from;
    if (uploads == txs_operand_is_pageable(&transfer->to) ||
        txs_texels_bytes(texels) < LEAST_BYTES || !txs_operand_is_on_device(far) ||
        txs_driver_loses_origin(far, texels) || !txs_driver_takes(context, far, texels))
        return NULL;
    bool ragged = is_ragged(far, texels);
    bool better = threads_for(transfer) > 1 || goes_by_kernel(transfer, uploads) ||
                  (ragged && texels->count[2] > 1) ||
                  gains_by_uncached_stores(transfer, uploads, ragged);
    return better ? txs_lane_take(&context->lanes, context->desc.copy_threads) : NULL;
}

/* The chunks at the ends may take other kernels than the rest. */
static texsurf_status rehearse(const job *job, txs_lane *lane, texsurf_error *err)
{
    texsurf_status status = TEXSURF_OK;
    for (uint64_t i = 0; job->by_kernel && i < job->chunks && status == TEXSURF_OK; i++) {
        txs_transfer chunk;
        if (!find_chunk(job, i, &chunk))
            continue;
        txs_transfer leg = far_leg(&chunk, job->uploads, true, (uintptr_t)lane->memory);
        status = txs_copy_by_kernel(&leg, err);
    }
    txs_lane_give_back(lane);
    return status;
}

texsurf_status txs_copy_by_lanes(const txs_transfer *transfer, const txs_box *boxes,
                                 size_t box_count, txs_lane *lane, texsurf_error *err)
{
    bool uploads = txs_operand_is_pageable(&transfer->from);
    job job = {transfer,  uploads,   goes_by_kernel(transfer, uploads),
               boxes,     box_count, chunk_bytes_for(transfer),
               .err = err};
    for (size_t i = 0; i < box_count; i++) {
        uint64_t chunks = cut_box(&job, i, &(txs_transfer){0}).count * box_count;
        job.chunks = TXS_MAX(job.chunks, chunks);
    }
    if (txs_rehearsal_of(transfer->stream))
        return rehearse(&job, lane, err);

    /* The lanes' streams do the work, and are done on return, so this one wait keeps the order. */
    CUresult waited = txs_cu.stream_synchronize(transfer->stream);
    atomic_init(&job.status, txs_driver_status(waited, "wait for the stream", err));

    txs_task task = {help, &job, .wanted = threads_for(transfer) - 1};
    txs_crew_offer(&transfer->context->crew, &task);
    work(&job, lane);
    txs_crew_withdraw(&transfer->context->crew, &task);
    return atomic_load(&job.status);
}
