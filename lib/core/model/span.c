#include "core/model/span.h"

#include "core/base/abi.h"

_Static_assert(sizeof(texsurf_source) == sizeof(texsurf_target), "one is read as the other");

/* Channels count as an axis here: the first of four. */
enum {
    AXES = 4
};

static uint32_t opaque_bits(const txs_format *format)
{
    switch (format->number) {
    case TEXSURF_NUMBER_UNORM:
        return (1U << format->channel_bits) - 1;
    case TEXSURF_NUMBER_SNORM:
        return ((1U << format->channel_bits) - 1) >> 1;
    case TEXSURF_NUMBER_FLOAT:
        return format->channel_bits == 16 ? 0x3C00 : 0x3F800000;
    default:
        /* An 8- or 16-bit colour is opaque at its largest value, whatever it is read as. */
        return UINT32_MAX >> (32 - format->channel_bits) >> (format->number == TEXSURF_NUMBER_SINT);
    }
}

txs_texels txs_texels_of_format(texsurf_format format, const uint32_t count[3])
{
    const txs_format *row = txs_format_of(format);
    bool separate = txs_format_has_separate_channels(row);
    return (txs_texels){
        .count = {count[0], count[1], count[2]},
        .channels = separate ? row->channels : 1,
        .channel_bytes = separate ? row->word_bytes : row->block_bytes,
        .opaque = separate ? opaque_bits(row) : 0,
        .fixed_channels = separate ? 0 : row->channels,
    };
}

txs_texels txs_texels_of_rows(uint64_t rows, uint32_t columns)
{
    return (txs_texels){
        .count = {rows, 1, 1},
        .channels = columns,
        .channel_bytes = sizeof(uint32_t),
        .fixed_channels = columns,
    };
}

texsurf_status txs_memory_read(const void *memory, const char *name, texsurf_source *out,
                               texsurf_error *err)
{
    if (!memory)
        return txs_fail_null(err, name);
    TXS_TRY(txs_struct_read(out, sizeof *out, memory, name, err));

    int kinds = (out->host != NULL) + (out->device != 0) + (out->buffer != NULL);
    if (kinds != 1)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_KIND,
                             "%s has %d of host, device and buffer set; it needs exactly one", name,
                             kinds);
    return TEXSURF_OK;
}

static texsurf_status resolve_channels(uint32_t given, const char *name, const txs_texels *texels,
                                       uint32_t *out, texsurf_error *err)
{
    if (given && texels->fixed_channels && given != texels->fixed_channels)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_CHANNELS,
                             "%s.channels is %u; it is fixed at %u here: leave it at 0", name,
                             given, texels->fixed_channels);
    if (!texels->fixed_channels && given > 4)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_CHANNELS,
                             "%s.channels is %u; it can be 1 to 4: step over the others with "
                             "stride_x",
                             name, given);
    *out = given && !texels->fixed_channels ? given : texels->channels;
    return TEXSURF_OK;
}

static uint64_t magnitude(int64_t stride)
{
    return stride < 0 ? 0 - (uint64_t)stride : (uint64_t)stride;
}

/*
 * Spell out the strides left at 0, and those that address nothing. False on overflow. The stride of
 * an axis of length 1 matters only to a later one left at 0: with one row, a pitch still says where
 * the next layer starts, unless it is too small.
 */
static bool resolve_strides(txs_axis axes[AXES], uint32_t channel_bytes)
{
    uint64_t tight = channel_bytes;
    uint64_t next = tight;
    for (int i = 0; i < AXES; i++) {
        if (tight > INT64_MAX)
            return false;
        uint64_t step = magnitude(axes[i].stride);
        if (axes[i].count == 1) {
            next = i > 0 && step > next ? step : next;
            axes[i].stride = (int64_t)tight;
            continue;
        }
        if (step == 0) {
            step = next;
            axes[i].stride = (int64_t)next;
        }
        if (__builtin_mul_overflow(step, axes[i].count, &tight))
            return false;
        next = tight;
    }
    return tight <= INT64_MAX;
}

/* Taken from the smallest stride up, each axis must step over all that the others cover. */
const txs_axis *txs_axes_find_overlap(const txs_axis *axes, int count, uint32_t channel_bytes,
                                      uint64_t *covered)
{
    for (int i = 0; i < count; i++) {
        uint64_t step = magnitude(axes[i].stride);
        *covered = channel_bytes;
        for (int j = 0; j < count; j++) {
            uint64_t other = magnitude(axes[j].stride);
            if (other < step || (other == step && j < i))
                *covered += other * (axes[j].count - 1);
        }
        if (axes[i].count > 1 && step < *covered)
            return &axes[i];
    }
    return NULL;
}

static texsurf_status check_overlap(const txs_axis axes[AXES], const char *name,
                                    uint32_t channel_bytes, texsurf_error *err)
{
    uint64_t covered;
    const txs_axis *axis = txs_axes_find_overlap(axes, AXES, channel_bytes, &covered);
    if (!axis)
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_STRIDE_OVERLAP,
                         "%s.%s is %" PRId64 " bytes; it must step over %" PRIu64
                         ", or texels overlap: give strides in bytes, or 0 for tight",
                         name, axis->name, axis->stride, covered);
}

bool txs_axes_measure(const txs_axis *axes, int count, uint32_t channel_bytes, int64_t *before,
                      int64_t *after)
{
    *before = 0;
    *after = channel_bytes;
    for (int i = 0; i < count; i++) {
        int64_t *reach = axes[i].stride < 0 ? before : after;
        if (__builtin_add_overflow(*reach, magnitude(axes[i].stride) * (axes[i].count - 1), reach))
            return false;
    }
    return true;
}

static texsurf_status check_bounds(const texsurf_source *memory, const char *name, uint64_t before,
                                   uint64_t end, texsurf_error *err)
{
    if (before > memory->offset)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_BOUNDS,
                             "%s.offset is %" PRIu64 "; its negative strides reach %" PRIu64
                             " bytes back: set offset to where the first texel lies",
                             name, memory->offset, before);
    if (end > memory->size && (memory->host || memory->size))
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_BOUNDS,
                             "%s.size is %" PRIu64 " bytes; the texels need %" PRIu64
                             ": give the size in bytes, or fewer texels",
                             name, memory->size, end);
    return TEXSURF_OK;
}

texsurf_status txs_span_resolve(const texsurf_source *memory, const char *name,
                                const txs_texels *texels, txs_span *out, texsurf_error *err)
{
    uint32_t channels;
    TXS_TRY(resolve_channels(memory->channels, name, texels, &channels, err));

    txs_axis axes[AXES] = {
        {"stride_channel", channels, memory->stride_channel},
        {"stride_x", texels->count[0], memory->stride_x},
        {"stride_y, the pitch,", texels->count[1], memory->stride_y},
        {"stride_z", texels->count[2], memory->stride_z},
    };
    uint64_t base = memory->host ? (uintptr_t)memory->host : memory->device;
    int64_t before;
    int64_t after;
    uint64_t end;
    uint64_t high;
    if (!resolve_strides(axes, texels->channel_bytes) ||
        !txs_axes_measure(axes, AXES, texels->channel_bytes, &before, &after) ||
        __builtin_add_overflow(memory->offset, after, &end) ||
        __builtin_add_overflow(base, end, &high))
        return txs_fail_rule(err, TEXSURF_RULE_SIZE_OVERFLOW,
                             "%s reaches past the end of the address space: check its offset and "
                             "strides",
                             name);
    if (memory->stride_channel || memory->stride_x || memory->stride_y || memory->stride_z)
        TXS_TRY(check_overlap(axes, name, texels->channel_bytes, err));
    TXS_TRY(check_bounds(memory, name, (uint64_t)before, end, err));

    *out = (txs_span){
        .address = base + memory->offset,
        .channels = channels,
        .stride_channel = axes[0].stride,
        .stride = {axes[1].stride, axes[2].stride, axes[3].stride},
        .low = base + memory->offset - (uint64_t)before,
        .high = high,
    };
    return TEXSURF_OK;
}

texsurf_status txs_span_resolve_host(const void *memory, const char *name, const txs_texels *texels,
                                     txs_span *out, texsurf_error *err)
{
    texsurf_source given;
    TXS_TRY(txs_memory_read(memory, name, &given, err));
    if (!given.host)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_KIND,
                             "%s sets %s; an image works on host memory only: set host, or use an "
                             "array",
                             name, given.buffer ? "buffer" : "device");
    return txs_span_resolve(&given, name, texels, out, err);
}

txs_span txs_span_tight(uint64_t address, const txs_texels *texels)
{
    int64_t texel = texels->channels * texels->channel_bytes;
    int64_t row = texel * (int64_t)texels->count[0];
    int64_t slice = row * (int64_t)texels->count[1];
    return (txs_span){
        .address = address,
        .channels = texels->channels,
        .stride_channel = texels->channel_bytes,
        .stride = {texel, row, slice},
        .low = address,
        .high = address + (uint64_t)slice * texels->count[2],
    };
}

bool txs_span_has_packed_rows(const txs_span *span, const txs_texels *texels)
{
    return span->channels == texels->channels && span->stride_channel == texels->channel_bytes &&
           span->stride[0] == texels->channels * texels->channel_bytes;
}

static bool is_dense(const txs_span *span, const txs_texels *texels)
{
    return span->high - span->low == (uint64_t)span->channels * texels->channel_bytes *
                                         texels->count[0] * texels->count[1] * texels->count[2];
}

texsurf_status txs_check_spans_apart(const txs_span *to, const txs_texels *written,
                                     const txs_span *from, const txs_texels *read,
                                     const char *from_name, texsurf_error *err)
{
    bool meet = to->low < from->high && from->low < to->high;
    bool ends_in_target = is_dense(to, written) && (from->low >= to->low || from->high <= to->high);
    bool ends_in_source = is_dense(from, read) && (to->low >= from->low || to->high <= from->high);
    if (to->low == from->low || (meet && (ends_in_target || ends_in_source)))
        return txs_fail_rule(err, TEXSURF_RULE_COPY_OVERLAP,
                             "%s, at 0x%" PRIx64 ", and target, at 0x%" PRIx64
                             ", share bytes: go through another buffer",
                             from_name, from->low, to->low);
    return TEXSURF_OK;
}
