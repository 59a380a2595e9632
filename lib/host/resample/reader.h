/* The CPU's side of ptx/blend/source.h: single texels of a plain format, as floats. */
#ifndef TXS_HOST_RESAMPLE_READER_H
#define TXS_HOST_RESAMPLE_READER_H

#include "blend/meaning.h"
#include "blend/source.h"
#include "host/resample/interpolate.h"

struct txs_blend_source {
    const unsigned char *texels;
    size_t width, height;
    void (*read)(const txs_blend_source *source, size_t index, float values[4]);
    uint32_t channels;
    unsigned meaning;
    float code_of_one[4], low;
    const txs_span *coords; /* For a resampling that has them. */
};

txs_blend_source txs_open_texels(const txs_grid *grid, const int size[3], unsigned meaning);

static inline size_t txs_index_of(const txs_blend_source *source, const int at[3])
{
    return ((size_t)at[2] * source->height + (size_t)at[1]) * source->width + (size_t)at[0];
}

TEXSURF_TEXEL_FN void txs_read_values(const txs_blend_source *source, const int at[3],
                                      float values[4])
{
    memset(values, 0, 4 * sizeof *values);
    source->read(source, txs_index_of(source, at), values);
    if (source->meaning)
        txs_to_blendable(source->meaning, (int)source->channels, values);
}

#endif
