/* The filters of resampling that do without the texture unit: nearest, exact and cubic. */
#ifndef TXS_HOST_RESAMPLE_INTERPOLATE_H
#define TXS_HOST_RESAMPLE_INTERPOLATE_H

#include "core/check/resampling.h"
#include "host/image/channel.h"

/* Few enough for their taps to stay in the first cache. */
enum {
    TXS_POINTS = 128
};

/* Where samples are taken: for each axis, positions in texels. */
typedef struct txs_points {
    uint32_t count;
    double position[3][TXS_POINTS];
    bool steady[3]; /* All points share the first one's position, as y does in a scaled row. */
    uint32_t layer[TXS_POINTS]; /* For a layered source. */
    bool any_beyond;
    bool beyond[TXS_POINTS]; /* With `any_beyond`: the point is plain border. */
} txs_points;

/* One level of a plain format, from its first layer on. */
typedef struct txs_grid {
    const unsigned char *texels;
    texsurf_format format;
} txs_grid;

/* Apply the address modes that act on a position, not on its taps. Call this before the others. */
void txs_settle_points(const txs_resample_plan *plan, txs_points *points);

/* The samples, by the plan's filter and address modes. */
void txs_interpolate(const txs_resample_plan *plan, const txs_grid *grid, const txs_points *points,
                     double values[4][TXS_POINTS]);

/* For the nearest filter: the bits of the texels, or those of `border`. */
void txs_pick_texels(const txs_resample_plan *plan, const txs_grid *grid, const txs_points *points,
                     const unsigned char *border, unsigned char *texels);

#endif
