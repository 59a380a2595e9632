/* The filters of resampling that do without the texture unit: nearest, exact and cubic. */
#ifndef TXS_HOST_RESAMPLE_INTERPOLATE_H
#define TXS_HOST_RESAMPLE_INTERPOLATE_H

#include "core/check/resampling.h"
#include "host/image/channel.h"

/* One level of a plain format, from its first layer on. */
typedef struct txs_grid {
    const unsigned char *texels;
    uint32_t texel_bytes;
    uint32_t channels;
    txs_channel channel[4];
} txs_grid;

txs_grid txs_grid_of(const void *texels, texsurf_format format);

/* The sample at a position in texels, by the plan's filter and address modes. */
void txs_interpolate(const txs_resample_plan *plan, const txs_grid *grid, const double position[3],
                     uint32_t layer, double value[4]);

#endif
