/* Mip levels whose texels have a meaning: what the CPU and the GPU share, and the CPU's way. */
#ifndef TXS_HOST_RESAMPLE_LEVELS_H
#define TXS_HOST_RESAMPLE_LEVELS_H

#include "blend/level.h"
#include "core/model/layout.h"

#include <texsurf/image.h>

/* The descriptor and the range are resolved, here and below. */
typedef struct txs_level_plan {
    const texsurf_array_desc *desc;
    const texsurf_mips *range;
    txs_level_rule rule;
    texsurf_format format; /* As the texels are read and written: sRGB as its codes. */
    bool reduces;          /* Channels cannot be reduced one by one. */
} txs_level_plan;

txs_level_plan txs_plan_levels(const texsurf_array_desc *desc, const texsurf_mips *range);

/* To a level from the one above. Level 0 has only `below`. */
txs_level_step txs_step_to_level(const texsurf_array_desc *desc, uint32_t level);

/* The texels of a level, as a share of those of the level that is read. */
double txs_share_of_level(const txs_level_plan *plan, uint32_t level);

/* Make one level from the one above. */
void txs_reduce_level(const txs_level_plan *plan, texsurf_image *image, uint32_t level);

/* Bend the alpha of each level that was written. */
void txs_keep_coverage(const txs_level_plan *plan, texsurf_image *image);

#endif
