/* The part of a source that some positions read. Here, layers count as z. */
#ifndef TXS_HOST_BRICKS_PART_H
#define TXS_HOST_BRICKS_PART_H

#include "core/check/resampling.h"
#include "core/model/region.h"
#include "resample/interpolation.h"

typedef struct txs_source_axis {
    int64_t size;
    texsurf_address mode;
    double reach;  /* From a position to its furthest tap, with room for rounding. */
    int64_t grain; /* A part starts and ends at multiples of this power of two, where it can. */
} txs_source_axis;

/* A source, and the map from the centres of a target's texels into it. */
typedef struct txs_source_map {
    txs_source_axis axes[3];
    double matrix[3][4];
} txs_source_map;

/* One axis of a texsurf_source_part. */
typedef struct txs_stretch {
    uint32_t head, start, count;
    int32_t origin;
    bool all_border;
} txs_stretch;

static inline uint32_t txs_stretch_length(const txs_stretch *stretch)
{
    return stretch->head + stretch->count;
}

/* Whether the axis goes on as images of itself, wrapped or mirrored. */
static inline bool txs_has_images(const txs_source_axis *axis)
{
    return !txs_keeps_to_edge(axis->mode);
}

/* For a number that an int64_t holds. */
static inline int64_t txs_round_down(double number)
{
    return (int64_t)number - ((double)(int64_t)number > number);
}

/* Plan the whole of a resampling in parts. If it `prefilters`, the plan reads coefficients. */
texsurf_status txs_plan_in_parts(const texsurf_extent *extent, const texsurf_array_desc *source,
                                 const texsurf_sampler *sampler,
                                 const texsurf_resampling *resampling, bool prefilters,
                                 txs_resample_plan *plan, txs_source_map *map, texsurf_error *err);

/* The plan of a box of the target, from that part of the source. The whole must outlive it. */
txs_resample_plan txs_plan_part(const txs_resample_plan *whole, const txs_box *box,
                                const txs_stretch stretches[3]);

/* What stands in for an axis: for taps from `low` to `high`, or for positions in a range. */
txs_stretch txs_stretch_for_taps(const txs_source_axis *axis, int64_t low, int64_t high);
txs_stretch txs_stretch_for_positions(const txs_source_axis *axis, double least, double most);

/* The middle of a box's positions on an axis of the source, and how far the others lie from it. */
double txs_find_middle(const txs_source_map *map, const txs_box *box, int axis, double *spread);

void txs_find_part(const txs_source_map *map, const txs_box *box, txs_stretch part[3]);

#endif
