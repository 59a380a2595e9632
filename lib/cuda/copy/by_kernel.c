/* Copies and clears by the kernels of ptx/copy/copy.cu. */
#include "cuda/copy/transfer.h"
#include "jobs.h"

#include <string.h>

enum {
    /* With less for each launch, the driver's copy is about as fast: see `bench --sweep`. */
    LEAST_LAUNCH_BYTES = 4 << 20,
    MAX_GRID_YZ = 65535,
    /* A block of copy_wide is this many threads across, if the rows are long and many enough. */
    WIDE_BLOCK_WIDTH = 16,
    TEXEL_BLOCK_WIDTH = 32,
};

/* A multiple of n divides this if it divides the address and every stride that is used. */
static uint64_t alignment_of(const txs_operand *operand, const txs_texels *texels, int first_axis)
{
    uint64_t bits = operand->span.address;
    for (int axis = first_axis; axis < 3; axis++)
        bits |= texels->count[axis] > 1 ? (uint64_t)operand->span.stride[axis] : 0;
    return bits;
}

static bool operand_is_aligned(const txs_operand *operand, const txs_texels *texels)
{
    if (!txs_operand_is_memory(operand))
        return operand->fill ||
               operand->origin[0] * txs_texel_bytes(texels) % TXS_COPY_WIDE_BYTES == 0;
    return alignment_of(operand, texels, 1) % TXS_COPY_WIDE_BYTES == 0;
}

static bool has_packed_rows(const txs_operand *operand, const txs_texels *texels)
{
    return !txs_operand_is_memory(operand) || txs_span_has_packed_rows(&operand->span, texels);
}

/* The columns from x on, as a copy of their own. */
static txs_transfer columns_of(const txs_transfer *transfer, uint64_t x, uint64_t count)
{
    txs_transfer part = *transfer;
    part.to = txs_operand_advance(&transfer->to, x, 0, 0);
    part.from = txs_operand_advance(&transfer->from, x, 0, 0);
    part.texels.count[0] = count;
    return part;
}

/* A wide access to a surface must be aligned and within the row, so the end columns go singly. */
typedef struct split {
    const char *wide_kernel; /* NULL if all columns go singly. */
    uint64_t head;
    uint64_t body;
    uint64_t tail;
} split;

static split split_of(const txs_transfer *transfer)
{
    const txs_texels *texels = &transfer->texels;
    const txs_operand *to = &transfer->to;
    const txs_operand *from = &transfer->from;
    uint64_t run = TXS_COPY_WIDE_BYTES / txs_texel_bytes(texels);
    uint64_t head =
        to->array || from->array ? -(uint64_t)(to->array ? to : from)->origin[0] % run : 0;
    split singly = {.head = texels->count[0]};
    if (!has_packed_rows(to, texels) || !has_packed_rows(from, texels) ||
        texels->count[0] < head + run ||
        texels->count[1] > (uint64_t)MAX_GRID_YZ * TXS_COPY_WIDE_ROWS ||
        texels->count[2] > MAX_GRID_YZ)
        return singly;

    uint64_t tail = (texels->count[0] - head) % run;
    split split = {.head = head, .body = texels->count[0] - head - tail, .tail = tail};
    txs_transfer body = columns_of(transfer, head, split.body);
    if (operand_is_aligned(&body.to, texels) && operand_is_aligned(&body.from, texels))
        split.wide_kernel = "copy_wide";
    else if (to->array && txs_operand_is_memory(from))
        split.wide_kernel = "copy_from_unaligned";
    else if (from->array && txs_operand_is_memory(to))
        split.wide_kernel = "copy_to_unaligned";
    return split.wide_kernel ? split : singly;
}

bool txs_kernels_beat_driver(const txs_transfer *transfer)
{
    const txs_operand *to = &transfer->to;
    const txs_operand *from = &transfer->from;
    uint64_t bytes = txs_texels_bytes(&transfer->texels);
    if (bytes < LEAST_LAUNCH_BYTES || !(to->array || from->array) ||
        !txs_operand_is_on_device(to) || !txs_operand_is_on_device(from))
        return false;
    split split = split_of(transfer);
    uint64_t launches = 1U + (split.head > 0) + (split.tail > 0);
    return split.wide_kernel && bytes >= launches * LEAST_LAUNCH_BYTES;
}

static texsurf_status describe(const txs_operand *operand, const txs_texels *texels,
                               const txs_copy_job *job, txs_copy_operand *out, texsurf_error *err)
{
    *out = (txs_copy_operand){.access = TXS_ACCESS_FILL, .channels = job->channels};
    if (operand->array) {
        out->access = txs_surface_access(operand->array->desc.shape);
        memcpy(out->origin, operand->origin, sizeof out->origin);
        return txs_array_get_surface(operand->array, operand->level, &out->base, err);
    }
    if (operand->fill)
        return TEXSURF_OK;

    bool in_words = texels->channel_bytes != job->channel_bytes;
    out->access = TXS_ACCESS_MEMORY;
    out->base = operand->span.address + operand->kernel_offset;
    out->low = operand->span.low + operand->kernel_offset;
    out->high = operand->span.high + operand->kernel_offset;
    out->channels = in_words ? job->channels : operand->span.channels;
    out->stride_channel = in_words ? job->channel_bytes : operand->span.stride_channel;
    for (int axis = 0; axis < 3; axis++)
        out->stride[axis] = operand->span.stride[axis];
    out->aligned =
        (alignment_of(operand, texels, 0) | (uint64_t)out->stride_channel) % job->channel_bytes ==
        0;
    return TEXSURF_OK;
}

static texsurf_status describe_job(const txs_transfer *transfer, txs_copy_job *job,
                                   texsurf_error *err)
{
    const txs_texels *texels = &transfer->texels;
    unsigned channel_bytes = (unsigned)TXS_MIN(texels->channel_bytes, sizeof(uint32_t));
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
        .kernel = kernel,
        .grid = {(unsigned)TXS_MIN(txs_divide_up(columns, width), INT32_MAX),
                 (unsigned)TXS_MIN(txs_divide_up(rows, height), MAX_GRID_YZ),
                 (unsigned)TXS_MIN(slices, MAX_GRID_YZ)},
        .block = {width, height, 1},
    };
}

static texsurf_status launch(txs_transfer part, const char *wide_kernel, texsurf_error *err)
{
    if (part.texels.count[0] == 0)
        return TEXSURF_OK;
    txs_copy_job job;
    TXS_TRY(describe_job(&part, &job, err));
    uint64_t row_bytes = job.count[0] * txs_texel_bytes(&part.texels);
    txs_builtin_launch shape =
        wide_kernel
            ? cover(wide_kernel, row_bytes / TXS_COPY_WIDE_BYTES,
                    txs_divide_up(job.count[1], TXS_COPY_WIDE_ROWS), job.count[2], WIDE_BLOCK_WIDTH)
            : cover("copy_texels", job.count[0], job.count[1], job.count[2], TEXEL_BLOCK_WIDTH);
    return txs_builtin_run(part.context, &shape, &job, part.stream, err);
}

texsurf_status txs_copy_by_kernel(const txs_transfer *transfer, texsurf_error *err)
{
    split split = split_of(transfer);
    TXS_TRY(launch(columns_of(transfer, 0, split.head), NULL, err));
    TXS_TRY(launch(columns_of(transfer, split.head, split.body), split.wide_kernel, err));
    return launch(columns_of(transfer, split.head + split.body, split.tail), NULL, err);
}
