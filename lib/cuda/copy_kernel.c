/* Copies and clears by the kernels of ptx/copy.cu. */
#include "cuda/transfer.h"
#include "jobs.h"

#include <string.h>

enum {
    MAX_GRID_YZ = 65535,
    /* A block of copy_wide is this many threads across, if the rows are long and many enough. */
    WIDE_BLOCK_WIDTH = 16,
    TEXEL_BLOCK_WIDTH = 32,
};

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* A multiple of n divides this if it divides the address and every stride that is used. */
static uint64_t alignment_of(const txs_side *side, const txs_texels *texels, int first_axis)
{
    uint64_t bits = side->span.address;
    for (int axis = first_axis; axis < 3; axis++)
        bits |= texels->count[axis] > 1 ? (uint64_t)side->span.stride[axis] : 0;
    return bits;
}

static bool side_is_wide(const txs_side *side, const txs_texels *texels)
{
    if (!txs_side_is_memory(side))
        return side->fill || side->origin[0] * txs_texel_bytes(texels) % TXS_COPY_WIDE_BYTES == 0;
    return txs_span_has_packed_rows(&side->span, texels) &&
           alignment_of(side, texels, 1) % TXS_COPY_WIDE_BYTES == 0;
}

bool txs_copy_is_wide(const txs_transfer *transfer)
{
    const txs_texels *texels = &transfer->texels;
    return side_is_wide(&transfer->to, texels) && side_is_wide(&transfer->from, texels) &&
           texels->count[0] * txs_texel_bytes(texels) >= TXS_COPY_WIDE_BYTES &&
           texels->count[1] <= (uint64_t)MAX_GRID_YZ * TXS_COPY_WIDE_ROWS &&
           texels->count[2] <= MAX_GRID_YZ;
}

static texsurf_status describe(const txs_side *side, const txs_texels *texels,
                               const txs_copy_job *job, txs_copy_side *out, texsurf_error *err)
{
    *out = (txs_copy_side){.access = TXS_ACCESS_FILL, .channels = job->channels};
    if (side->array) {
        out->access = txs_surface_access(side->array->desc.shape);
        memcpy(out->origin, side->origin, sizeof out->origin);
        return txs_array_get_surface(side->array, side->level, &out->base, err);
    }
    if (side->fill)
        return TEXSURF_OK;

    bool in_words = texels->channel_bytes != job->channel_bytes;
    out->access = TXS_ACCESS_MEMORY;
    out->base = side->span.address + side->kernel_offset;
    out->channels = in_words ? job->channels : side->span.channels;
    out->stride_channel = in_words ? job->channel_bytes : side->span.stride_channel;
    for (int axis = 0; axis < 3; axis++)
        out->stride[axis] = side->span.stride[axis];
    out->aligned =
        (alignment_of(side, texels, 0) | (uint64_t)out->stride_channel) % job->channel_bytes == 0;
    return TEXSURF_OK;
}

static texsurf_status describe_job(const txs_transfer *transfer, txs_copy_job *job,
                                   texsurf_error *err)
{
    const txs_texels *texels = &transfer->texels;
    unsigned channel_bytes = (unsigned)smaller(texels->channel_bytes, sizeof(uint32_t));
    *job = (txs_copy_job){
        .count = {texels->count[0], texels->count[1], texels->count[2]},
        .channels = txs_texel_bytes(texels) / channel_bytes,
        .channel_bytes = channel_bytes,
        .opaque = texels->opaque,
    };
    for (size_t i = 0; transfer->from.fill && i < sizeof job->fill; i++)
        ((unsigned char *)job->fill)[i] = transfer->from.fill[i % txs_texel_bytes(texels)];
    TXS_TRY(describe(&transfer->to, texels, job, &job->to, err));
    return describe(&transfer->from, texels, job, &job->from, err);
}

/* A block of about the usual width, reshaped where few rows or columns would leave it idle. */
static txs_builtin_launch cover(const char *kernel, uint64_t columns, uint64_t rows,
                                uint64_t slices, unsigned width)
{
    while (width > 1 && width / 2 >= columns)
        width /= 2;
    while (width < TXS_COPY_THREADS && TXS_COPY_THREADS / width / 2 >= rows)
        width *= 2;
    unsigned height = TXS_COPY_THREADS / width;
    return (txs_builtin_launch){
        .module = "copy.ptx",
        .kernel = kernel,
        .grid = {(unsigned)smaller(txs_groups(columns, width), INT32_MAX),
                 (unsigned)smaller(txs_groups(rows, height), MAX_GRID_YZ),
                 (unsigned)smaller(slices, MAX_GRID_YZ)},
        .block = {width, height, 1},
    };
}

static texsurf_status launch(const txs_transfer *transfer, bool wide, texsurf_error *err)
{
    txs_copy_job job;
    TXS_TRY(describe_job(transfer, &job, err));
    uint64_t row_bytes = job.count[0] * txs_texel_bytes(&transfer->texels);
    txs_builtin_launch shape =
        wide ? cover("copy_wide", row_bytes / TXS_COPY_WIDE_BYTES,
                     txs_groups(job.count[1], TXS_COPY_WIDE_ROWS), job.count[2], WIDE_BLOCK_WIDTH)
             : cover("copy_texels", job.count[0], job.count[1], job.count[2], TEXEL_BLOCK_WIDTH);
    return txs_builtin_run(transfer->context, &shape, &job, transfer->stream, err);
}

texsurf_status txs_copy_by_kernel(const txs_transfer *transfer, texsurf_error *err)
{
    if (!txs_copy_is_wide(transfer))
        return launch(transfer, false, err);

    /* A wide access that crosses the row's end is dropped whole, so the last texels go singly. */
    uint64_t width = transfer->texels.count[0];
    uint64_t tail = width % (TXS_COPY_WIDE_BYTES / txs_texel_bytes(&transfer->texels));
    txs_transfer part = *transfer;
    part.texels.count[0] = width - tail;
    TXS_TRY(launch(&part, true, err));
    if (tail == 0)
        return TEXSURF_OK;

    part.to = txs_side_advance(&transfer->to, width - tail, 0, 0);
    part.from = txs_side_advance(&transfer->from, width - tail, 0, 0);
    part.texels.count[0] = tail;
    return launch(&part, false, err);
}
