/* Copies and clears by the kernels of ptx/copy. */
#include "copy/job.h"
#include "cuda/copy/transfer.h"

enum {
    /* With less for each launch, the driver's copy is about as fast: see `bench --sweep`. */
    LEAST_LAUNCH_BYTES = 4 << 20,
    /* The bound for block formats, which the driver copies at a sixteenth of the memory's rate. */
    LEAST_LAUNCH_BLOCK_BYTES = 256 << 10,
    /* A smaller copy is as fast texel by texel, which needs only one launch and one kernel. */
    LEAST_SHUFFLED_BYTES = 128 << 10,
    MAX_GRID_YZ = 65535,
};

/* A multiple of n divides this if it divides the address and every stride that is used. */
static uint64_t alignment_of(const txs_operand *operand, const txs_texels *texels, int first_axis)
{
    uint64_t bits = operand->span.address;
    for (int axis = first_axis; axis < 3; axis++)
        bits |= texels->count[axis] > 1 ? (uint64_t)operand->span.stride[axis] : 0;
    return bits;
}

static bool has_packed_rows(const txs_operand *operand, const txs_texels *texels)
{
    return !txs_operand_is_memory(operand) || txs_span_has_packed_rows(&operand->span, texels);
}

/* Whether it has packed rows that start at multiples of 16 bytes. */
static bool is_wide(const txs_operand *operand, const txs_texels *texels)
{
    uint64_t alignment = txs_operand_is_memory(operand) ? alignment_of(operand, texels, 1)
                         : operand->array ? (uint64_t)operand->origin[0] * txs_texel_bytes(texels)
                                          : 0;
    return has_packed_rows(operand, texels) && alignment % TXS_COPY_WIDE_BYTES == 0;
}

/* Kernels take a block as several words. */
static uint32_t word_bytes(const txs_texels *texels)
{
    return TXS_MIN(texels->channel_bytes, (uint32_t)sizeof(uint32_t));
}

static unsigned layout_of(const txs_operand *operand, const txs_texels *texels, bool is_target)
{
    const txs_span *span = &operand->span;
    if (!txs_operand_is_memory(operand))
        return TXS_COPY_STRIDED;
    if ((alignment_of(operand, texels, 0) | (uint64_t)span->stride_channel) % word_bytes(texels))
        return TXS_COPY_BYTEWISE;
    if (texels->channels == 1 || (is_target && span->channels > texels->channels))
        return TXS_COPY_STRIDED;
    if (span->stride[0] == texels->channel_bytes)
        return TXS_COPY_PLANAR;

    /* The gaps between texels may be read, but not written. */
    int64_t used = (int64_t)TXS_MIN(span->channels, texels->channels) * texels->channel_bytes;
    bool dense =
        span->stride[0] >= used && span->stride[0] <= (is_target ? used : txs_texel_bytes(texels));
    return dense && imaxabs(span->stride_channel) == texels->channel_bytes ? TXS_COPY_INTERLEAVED
                                                                           : TXS_COPY_STRIDED;
}

/* A kernel, and how its threads share a box. */
typedef struct method {
    const char *kernel;
    unsigned least_width; /* Of a block. */
    unsigned usual_width;
    unsigned layout; /* For copy_gather and copy_scatter. */
} method;

static const method singly = {"copy_texels", 1, 32, 0};

/* For columns that make whole runs of 16 bytes. */
static method method_for(const txs_transfer *body)
{
    const txs_texels *texels = &body->texels;
    bool to_wide = is_wide(&body->to, texels);
    bool from_wide = is_wide(&body->from, texels);
    if (to_wide == from_wide)
        return to_wide ? (method){"copy_wide", 1, 16, 0} : singly;

    const txs_operand *wide = to_wide ? &body->to : &body->from;
    const txs_operand *other = to_wide ? &body->from : &body->to;
    if (!txs_operand_is_memory(other) || wide->fill)
        return singly;
    if (wide->array && has_packed_rows(other, texels))
        return (method){to_wide ? "copy_from_unaligned" : "copy_to_unaligned", 1, 16, 0};
    unsigned layout = layout_of(other, texels, from_wide);
    if (layout < TXS_COPY_INTERLEAVED || txs_texels_bytes(texels) < LEAST_SHUFFLED_BYTES)
        return singly;
    return (method){to_wide ? "copy_gather" : "copy_scatter", TXS_COPY_WARP, TXS_COPY_WARP, layout};
}

static bool goes_singly(method method)
{
    return method.kernel == singly.kernel;
}

/* A wide access to a surface must be aligned and within the row, so the end columns go singly. */
typedef struct split {
    uint64_t head;
    uint64_t body;
    uint64_t tail;
    method method; /* Of the body. */
} split;

static split split_of(const txs_transfer *transfer)
{
    const txs_texels *texels = &transfer->texels;
    const txs_operand *to = &transfer->to;
    const txs_operand *from = &transfer->from;
    uint64_t run = TXS_COPY_WIDE_BYTES / txs_texel_bytes(texels);
    uint64_t head =
        to->array || from->array ? -(uint64_t)(to->array ? to : from)->origin[0] % run : 0;
    split all_singly = {.body = texels->count[0], .method = singly};
    if (texels->count[0] < head + run ||
        texels->count[1] > (uint64_t)MAX_GRID_YZ * TXS_COPY_WIDE_ROWS ||
        texels->count[2] > MAX_GRID_YZ)
        return all_singly;

    uint64_t tail = (texels->count[0] - head) % run;
    txs_transfer body = txs_transfer_columns(transfer, head, texels->count[0] - head - tail);
    split split = {head, body.texels.count[0], tail, method_for(&body)};
    return goes_singly(split.method) ? all_singly : split;
}

bool txs_kernels_are_wide(const txs_transfer *transfer)
{
    return !goes_singly(split_of(transfer).method);
}

bool txs_kernels_beat_driver(const txs_transfer *transfer)
{
    const txs_operand *to = &transfer->to;
    const txs_operand *from = &transfer->from;
    bool blocks = txs_operand_holds_blocks(to) || txs_operand_holds_blocks(from);
    uint64_t least = blocks ? LEAST_LAUNCH_BLOCK_BYTES : LEAST_LAUNCH_BYTES;
    uint64_t bytes = txs_texels_bytes(&transfer->texels);
    if (bytes < least || !(to->array || from->array) || !txs_operand_is_on_device(to) ||
        !txs_operand_is_on_device(from))
        return false;
    split split = split_of(transfer);
    uint64_t launches = 1U + (split.head > 0) + (split.tail > 0);
    return (blocks || !goes_singly(split.method)) && bytes >= launches * least;
}

static texsurf_status describe(const txs_operand *operand, const txs_texels *texels,
                               txs_copy_operand *out, texsurf_error *err)
{
    const txs_span *span = &operand->span;
    const uint32_t *origin = operand->origin;
    if (operand->array) {
        *out = (txs_copy_operand){
            .origin = {origin[0] * txs_texel_bytes(texels), origin[1], origin[2]}};
        return txs_array_get_surface(operand->array, operand->level, &out->base, err);
    }
    if (!operand->fill)
        *out = (txs_copy_operand){
            .base = span->address + operand->kernel_offset,
            .low = span->low + operand->kernel_offset,
            .high = span->high + operand->kernel_offset,
            .stride_channel = word_bytes(texels) < texels->channel_bytes ? word_bytes(texels)
                                                                         : span->stride_channel,
            .stride = {span->stride[0], span->stride[1], span->stride[2]},
        };
    return TEXSURF_OK;
}

static unsigned access_of(const txs_operand *operand)
{
    return operand->array ? txs_surface_access(operand->array->desc.shape) : TXS_ACCESS_MEMORY;
}

static unsigned channels_of(const txs_operand *operand, const txs_texels *texels)
{
    return txs_operand_is_memory(operand) && word_bytes(texels) == texels->channel_bytes
               ? operand->span.channels
               : txs_texel_bytes(texels) / word_bytes(texels);
}

static void choose(const txs_transfer *part, method method, unsigned choices[TXS_MAX_CHOICES])
{
    const txs_texels *texels = &part->texels;
    choices[TXS_COPY_TO_ACCESS] = access_of(&part->to);
    choices[TXS_COPY_FROM_ACCESS] = access_of(&part->from);
    choices[TXS_COPY_FILLS] = part->from.fill != NULL;
    if (goes_singly(method))
        method.layout = layout_of(&part->to, texels, true) == TXS_COPY_BYTEWISE ||
                                layout_of(&part->from, texels, false) == TXS_COPY_BYTEWISE
                            ? TXS_COPY_BYTEWISE
                            : TXS_COPY_STRIDED;
    else if (!method.layout)
        return;
    choices[TXS_COPY_TEXEL_BYTES] = txs_texel_bytes(texels);
    choices[TXS_COPY_CHANNEL_BYTES] = word_bytes(texels);
    choices[TXS_COPY_TO_CHANNELS] = channels_of(&part->to, texels);
    choices[TXS_COPY_FROM_CHANNELS] =
        TXS_MIN(channels_of(&part->from, texels), txs_texel_bytes(texels) / word_bytes(texels));
    choices[TXS_COPY_LAYOUT] = method.layout;
}

/* A block of about the usual width, reshaped where few rows or columns would leave it idle. */
static txs_builtin_launch cover(method method, uint64_t columns, uint64_t rows, uint64_t slices)
{
    unsigned width = method.usual_width;
    while (width > method.least_width && width / 2 >= columns)
        width /= 2;
    while (width < TXS_COPY_THREADS && TXS_COPY_THREADS / width / 2 >= rows)
        width *= 2;
    unsigned height = TXS_COPY_THREADS / width;
    return (txs_builtin_launch){
        .kernel = method.kernel,
        .grid = {(unsigned)TXS_MIN(txs_divide_up(columns, width), INT32_MAX),
                 (unsigned)TXS_MIN(txs_divide_up(rows, height), MAX_GRID_YZ),
                 (unsigned)TXS_MIN(slices, MAX_GRID_YZ)},
        .block = {width, height, 1},
    };
}

static texsurf_status launch(txs_transfer part, method method, texsurf_error *err)
{
    const txs_texels *texels = &part.texels;
    const uint64_t *count = texels->count;
    if (count[0] == 0)
        return TEXSURF_OK;

    txs_copy_job job = {.count = {count[0] * txs_texel_bytes(texels), count[1], count[2]},
                        .opaque = texels->opaque};
    for (size_t i = 0; part.from.fill && i < sizeof job.fill; i++)
        ((unsigned char *)job.fill)[i] = part.from.fill[i % txs_texel_bytes(texels)];
    TXS_TRY(describe(&part.to, texels, &job.to, err));
    TXS_TRY(describe(&part.from, texels, &job.from, err));

    txs_builtin_launch shape = goes_singly(method)
                                   ? cover(method, count[0], count[1], count[2])
                                   : cover(method, job.count[0] / TXS_COPY_WIDE_BYTES,
                                           txs_divide_up(count[1], TXS_COPY_WIDE_ROWS), count[2]);
    choose(&part, method, shape.choices);
    return txs_builtin_run(part.context, &shape, &job, part.stream, err);
}

texsurf_status txs_copy_by_kernel(const txs_transfer *transfer, texsurf_error *err)
{
    split split = split_of(transfer);
    TXS_TRY(launch(txs_transfer_columns(transfer, 0, split.head), singly, err));
    TXS_TRY(launch(txs_transfer_columns(transfer, split.head, split.body), split.method, err));
    return launch(txs_transfer_columns(transfer, split.head + split.body, split.tail), singly, err);
}
