/* Regions of a level and ranges of a chain, checked and put in the terms of a copy. */
#ifndef TXS_CORE_MODEL_REGION_H
#define TXS_CORE_MODEL_REGION_H

#include "core/model/layout.h"

/*
 * The first two axes count texels, or blocks in a block format. The third counts slices: z in a
 * volume, else layer * faces + face. Slices follow one another, but for some faces of many cubes.
 */
typedef struct txs_box {
    uint32_t level;
    uint32_t origin[3];
    uint32_t count[3];
    uint32_t run; /* Slices that do follow one another; the next run starts a cube further on. */
} txs_box;

/* An exact region may give one. Its counts are then all 0. */
static inline bool txs_box_is_empty(const txs_box *box)
{
    return box->count[0] == 0;
}

/* The level's slice that is the box's index-th. */
static inline uint32_t txs_box_slice(const txs_box *box, uint32_t index)
{
    return box->origin[2] + index / box->run * 6 + index % box->run;
}

/* How many slices follow one another from the box's index-th on. */
static inline uint32_t txs_box_run(const txs_box *box, uint32_t index)
{
    return box->run - index % box->run;
}

/* Check a caller's region, which may be NULL, against a resolved descriptor. */
texsurf_status txs_region_resolve(const texsurf_array_desc *desc, const texsurf_region *region,
                                  txs_box *out, texsurf_error *err);

/* The same for both operands of a copy, whose boxes get equal counts. */
texsurf_status txs_region_resolve_copy(const texsurf_array_desc *target,
                                       const texsurf_region *target_region,
                                       const texsurf_array_desc *source,
                                       const texsurf_region *source_region, bool same_storage,
                                       txs_box *target_box, txs_box *source_box,
                                       texsurf_error *err);

/* Refuse two boxes of one level that share texels. */
texsurf_status txs_check_boxes_apart(const txs_box *target, const txs_box *source,
                                     texsurf_error *err);

/* Check a caller's range of mips, which may be NULL, and spell out its counts. levels may be 0. */
texsurf_status txs_mips_resolve(const texsurf_array_desc *desc, const texsurf_mips *mips,
                                texsurf_mips *out, texsurf_error *err);

#endif
