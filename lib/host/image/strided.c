#include "host/image/strided.h"

#include "core/base/items.h"
#include "host/image/stored.h"
#include "host/image/uncached.h"

#include <string.h>

/* One row of each operand, and how to step along it. */
typedef struct rows {
    unsigned char *target;
    const unsigned char *source;
    int64_t target_step;
    int64_t source_step;
    uint64_t count;
    bool uncached;
} rows;

static void move_items(rows row, size_t size)
{
    if (row.uncached && row.target_step == (int64_t)size && row.source_step == (int64_t)size)
        txs_copy_uncached(row.target, row.source, row.count * size);
    else
        txs_copy_items(row.target, row.target_step, row.source, row.source_step, row.count, size);
}

/* Moves four channels at once, the fourth being the next texel's red, and then sets that one. */
TXS_INLINE void pad_rgb_of(rows row, uint32_t opaque, size_t bytes)
{
    for (uint64_t x = 0; x + 1 < row.count; x++) {
        memcpy(row.target, row.source, 4 * bytes);
        memcpy(row.target + 3 * bytes, &opaque, bytes);
        row.target += 4 * bytes;
        row.source += 3 * bytes;
    }
    memcpy(row.target, row.source, 3 * bytes);
    memcpy(row.target + 3 * bytes, &opaque, bytes);
}

static void pad_rgb(rows row, uint32_t opaque, size_t bytes)
{
    if (bytes == 1)
        pad_rgb_of(row, opaque, 1);
    else if (bytes == 2)
        pad_rgb_of(row, opaque, 2);
    else
        pad_rgb_of(row, opaque, 4);
}

static bool has_whole_texels(const txs_span *span, const txs_texels *texels)
{
    return span->stride_channel == texels->channel_bytes;
}

static bool has_packed_channels(const txs_span *span, const txs_texels *texels, uint32_t channels)
{
    return span->channels == channels && has_whole_texels(span, texels) &&
           span->stride[0] == channels * texels->channel_bytes;
}

static void copy_by_channel(rows row, const txs_span *target, const txs_span *source,
                            const txs_texels *texels)
{
    static const uint32_t zero = 0;
    for (uint32_t channel = 0; channel < target->channels; channel++) {
        rows plane = row;
        plane.target += channel * target->stride_channel;
        if (channel < source->channels) {
            plane.source += channel * source->stride_channel;
        } else {
            plane.source = (const unsigned char *)(channel == 3 ? &texels->opaque : &zero);
            plane.source_step = 0;
        }
        move_items(plane, texels->channel_bytes);
    }
}

static void copy_row(rows row, const txs_span *target, const txs_span *source,
                     const txs_texels *texels)
{
    if (target->channels <= source->channels && has_whole_texels(target, texels) &&
        has_whole_texels(source, texels))
        move_items(row, target->channels * texels->channel_bytes);
    else if (has_packed_channels(target, texels, 4) && has_packed_channels(source, texels, 3))
        pad_rgb(row, texels->opaque, texels->channel_bytes);
    else
        copy_by_channel(row, target, source, texels);
}

/* Whether the rows of a slice follow one another, so that they can be taken as one. */
static bool rows_join(const txs_span *span, const txs_texels *texels)
{
    return span->stride[1] == span->stride[0] * (int64_t)texels->count[0];
}

/*
 * Long rows go piece by piece, every row's first piece before any second one, where that keeps
 * bytes in the cache until their next use: when a row takes several passes, or runs across memory.
 */
static uint64_t piece_length(const txs_span *target, const txs_span *source,
                             const txs_texels *texels)
{
    const int64_t cache_line = 64;
    if (imaxabs(target->stride[0]) >= cache_line || imaxabs(source->stride[0]) >= cache_line)
        return 64;
    bool packed = has_packed_channels(target, texels, source->channels) &&
                  has_packed_channels(source, texels, source->channels);
    bool planar =
        target->stride[0] == texels->channel_bytes && source->stride[0] == texels->channel_bytes;
    return packed || planar ? UINT64_MAX : 4096;
}

static void copy_rows(const txs_span *target, const txs_span *source, const txs_texels *texels,
                      bool uncached)
{
    bool joined = rows_join(target, texels) && rows_join(source, texels);
    uint64_t width = joined ? texels->count[0] * texels->count[1] : texels->count[0];
    uint64_t height = joined ? 1 : texels->count[1];
    uint64_t piece = piece_length(target, source, texels);

    rows row = {
        .target_step = target->stride[0], .source_step = source->stride[0], .uncached = uncached};
    for (uint64_t z = 0; z < texels->count[2]; z++) {
        for (uint64_t x = 0; x < width; x += row.count) {
            row.count = TXS_MIN(width - x, piece);
            for (uint64_t y = 0; y < height; y++) {
                row.target = (unsigned char *)(uintptr_t)txs_span_at(target, x, y, z);
                row.source = (const unsigned char *)(uintptr_t)txs_span_at(source, x, y, z);
                copy_row(row, target, source, texels);
            }
        }
    }
}

void txs_copy_strided(const txs_span *target, const txs_span *source, const txs_texels *texels)
{
    copy_rows(target, source, texels, false);
}

void txs_copy_strided_uncached(const txs_span *target, const txs_span *source,
                               const txs_texels *texels)
{
    copy_rows(target, source, texels, true);
    txs_flush_uncached();
}
