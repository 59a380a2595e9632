/* Resampling by windows: the plan that the CPU and the GPU share, and the CPU's two ways. */
#ifndef TXS_HOST_RESAMPLE_BLENDING_H
#define TXS_HOST_RESAMPLE_BLENDING_H

#include "blend/map.h"
#include "host/resample/interpolate.h"

typedef struct txs_blending {
    txs_blend_mode mode;
    txs_blend_map map;
    unsigned reads;
    bool moves_bits;
    bool separable;  /* The windows follow the axes, so one axis can be summed at a time. */
    bool lifts_ties; /* Means of codes that lie halfway must round up, whatever their last bit. */
} txs_blending;

/* For a plan that has `by_windows`. It refuses windows that would take unduly long. */
texsurf_status txs_plan_blending(const txs_resample_plan *plan, txs_blending *out,
                                 texsurf_error *err);

/*
 * A run of the target from `corner` on: its blendable values, or its texels if the blending moves
 * bits. `coords` may be unset.
 */
void txs_blend_run(const txs_blending *blending, const txs_grid *grid, const txs_span *coords,
                   const int corner[3], uint32_t count, double values[4][TXS_POINTS],
                   unsigned char *texels);

enum {
    TXS_SCALED_ROWS = 8
};

/* The values of so many rows of a separable blending, which share their work. */
void txs_scale_runs(const txs_blending *blending, const txs_grid *grid, const int corner[3],
                    uint32_t count, uint32_t rows, double (*values)[4][TXS_POINTS]);

#endif
