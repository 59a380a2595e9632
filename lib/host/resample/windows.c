/* Blending each texel's window by itself, with the kernels' own arithmetic. */
#include "blend/blend.h"
#include "host/resample/blending.h"
#include "host/resample/reader.h"

TEXSURF_TEXEL_FN float txs_read_given(const txs_blend_source *source, const int at[3], int column)
{
    const txs_span *coords = source->coords;
    uint64_t row = txs_span_at(coords, (uint64_t)at[0], (uint64_t)at[1], (uint64_t)at[2]);
    float value;
    memcpy(&value, (const char *)(uintptr_t)row + column * coords->stride_channel, sizeof value);
    return value;
}

void txs_blend_run(const txs_blending *blending, const txs_grid *grid, const txs_span *coords,
                   const int corner[3], uint32_t count, double values[4][TXS_POINTS],
                   unsigned char *texels)
{
    txs_blend_source source = txs_open_texels(grid, blending->map.size, blending->reads);
    source.coords = coords;
    const txs_blender blender = {blending->mode, &blending->map, &source};
    size_t bytes = txs_format_of(grid->format)->block_bytes;
    double lift = blending->lifts_ties ? TXS_TIE_LIFT : 1;
    for (uint32_t i = 0; i < count; i++) {
        txs_spot spot = {0};
        txs_find_spot(&blender, (int[]){corner[0] + (int)i, corner[1], corner[2]}, &spot);
        if (blending->moves_bits) {
            int texel[3];
            txs_find_nearest(&blender, &spot, texel);
            memcpy(texels + i * bytes, grid->texels + txs_index_of(&source, texel) * bytes, bytes);
            continue;
        }
        float sums[TXS_SUMS];
        txs_sum_window(&blender, &spot, 0, 1, sums);
        for (int c = 0; c < 4; c++)
            values[c][i] = lift * sums[c] / sums[TXS_WEIGHT_SUM];
    }
}
