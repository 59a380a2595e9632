/* Blending each texel's window by itself, with the kernels' own arithmetic. */
#include "blend/blend.h"
#include "host/resample/blending.h"

typedef void texel_reader(const txs_blend_source *source, size_t index, float values[4]);

struct txs_blend_source {
    const unsigned char *texels;
    const int *size;
    texel_reader *read;
    uint32_t channel_count;
    float code_of_one[4], low;
    const txs_span *coords;
};

TXS_INLINE void read_as(txs_storage storage, const txs_blend_source *source, size_t index,
                        float values[4])
{
    for (uint32_t c = 0; c < source->channel_count; c++) {
        int64_t code = txs_load_code(storage, source->texels, index, source->channel_count, c);
        if (storage == TXS_STORAGE_FLOAT)
            values[c] = texsurf_bits_to_float((uint32_t)code);
        else if (storage == TXS_STORAGE_HALF)
            values[c] = texsurf_half_to_float((uint32_t)code);
        else if (storage == TXS_STORAGE_SRGB8 && c < 3)
            values[c] = texsurf_srgb_to_float((unsigned)code);
        else
            values[c] = txs_greater((float)code / source->code_of_one[c], source->low);
    }
}

#define DEFINE_READER(name)                                                                        \
    static void read_##name(const txs_blend_source *source, size_t index, float values[4])         \
    {                                                                                              \
        read_as(TXS_STORAGE_##name, source, index, values);                                        \
    }
TXS_EACH_STORAGE(DEFINE_READER)

static size_t index_of(const txs_blend_source *source, const int at[3])
{
    size_t row = (size_t)at[2] * (size_t)source->size[1] + (size_t)at[1];
    return row * (size_t)source->size[0] + (size_t)at[0];
}

TEXSURF_TEXEL_FN void txs_read_values(const txs_blend_source *source, const int at[3],
                                      float values[4])
{
    source->read(source, index_of(source, at), values);
}

TEXSURF_TEXEL_FN float txs_read_given(const txs_blend_source *source, const int at[3], int column)
{
    const txs_span *coords = source->coords;
    uint64_t row = txs_span_at(coords, (uint64_t)at[0], (uint64_t)at[1], (uint64_t)at[2]);
    float value;
    memcpy(&value, (const char *)(uintptr_t)row + column * coords->stride_channel, sizeof value);
    return value;
}

static txs_blend_source source_of(const txs_blending *blending, const txs_grid *grid,
                                  const txs_span *coords)
{
#define NAME_READER(name) [TXS_STORAGE_##name] = read_##name,
    static texel_reader *const readers[] = {TXS_EACH_STORAGE(NAME_READER)};
    const txs_format *format = txs_format_of(grid->format);
    txs_blend_source source = {grid->texels, blending->map.size, readers[txs_storage_of(format)],
                               format->channels, .coords = coords};
    for (uint32_t c = 0; c < format->channels; c++) {
        txs_channel channel = txs_channel_of(grid->format, c, TXS_BY_VALUE);
        source.code_of_one[c] = (float)channel.code_of_one;
        source.low = (float)channel.low;
    }
    return source;
}

void txs_blend_run(const txs_blending *blending, const txs_grid *grid, const txs_span *coords,
                   const int corner[3], uint32_t count, double values[4][TXS_POINTS])
{
    const txs_blend_source source = source_of(blending, grid, coords);
    const txs_blender blender = {blending->mode, &blending->map, &source};
    double lift = blending->lifts_ties ? TXS_TIE_LIFT : 1;
    for (uint32_t i = 0; i < count; i++) {
        txs_spot spot;
        float sums[TXS_SUMS];
        txs_find_spot(&blender, (int[]){corner[0] + (int)i, corner[1], corner[2]}, &spot);
        txs_sum_window(&blender, &spot, 0, 1, sums);
        for (int c = 0; c < 4; c++)
            values[c][i] = lift * sums[c] / sums[TXS_WEIGHT_SUM];
    }
}
