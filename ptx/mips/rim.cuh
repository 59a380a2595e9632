/*
 * Tiles of levels that may be odd. There footprints overlap, so a block also computes the rim of
 * its neighbours' tiles, and stores the same bits there as they do.
 */
#ifndef TXS_PTX_MIPS_RIM_CUH
#define TXS_PTX_MIPS_RIM_CUH

#include "jobs.h"

__device__ inline unsigned size_at(const txs_mips_job &job, unsigned axis, unsigned level)
{
    return max(job.size[axis] >> level, 1U);
}

struct stretch {
    unsigned origin;
    unsigned count;
};

/* Along one axis, the texels of a level on which a tile of the last level depends. */
__device__ inline stretch needed_at(const txs_mips_job &job, unsigned axis, unsigned level,
                                    unsigned tile)
{
    unsigned shift = job.levels - level;
    unsigned size = size_at(job, axis, level);
    /* Each odd level on the way adds a texel, which makes the rim the size's low bits. */
    unsigned rim = size & ((1U << shift) - 1);
    unsigned begin = tile * job.tile[axis] << shift;
    return {begin, min((job.tile[axis] << shift) + rim, size - begin)};
}

#endif
