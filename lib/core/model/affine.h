/* An image's affine: 3x4, row by row, from the indices of a texel to a place in the world. */
#ifndef TXS_CORE_MODEL_AFFINE_H
#define TXS_CORE_MODEL_AFFINE_H

#include "core/base/arithmetic.h"

#include <texsurf/layout.h>

#include <string.h>

#define TXS_KEY_AFFINE "texsurf.affine"

enum {
    TXS_AFFINE_COUNT = 12
};

/* Make `affine` apply `first`, and then what it did. */
static inline void txs_affine_compose(double affine[TXS_AFFINE_COUNT],
                                      const double first[TXS_AFFINE_COUNT])
{
    for (double *row = affine; row < affine + TXS_AFFINE_COUNT; row += 4) {
        double old[4];
        memcpy(old, row, sizeof old);
        for (int column = 0; column < 4; column++)
            row[column] = old[0] * first[column] + old[1] * first[4 + column] +
                          old[2] * first[8 + column] + (column == 3 ? old[3] : 0);
    }
}

/* The same for a map between texel coordinates, which put the centre of texel i at i + 0.5. */
static inline void txs_affine_follow(double affine[TXS_AFFINE_COUNT],
                                     const double map[TXS_AFFINE_COUNT])
{
    double indices[TXS_AFFINE_COUNT];
    memcpy(indices, map, sizeof indices);
    for (double *row = indices; row < indices + TXS_AFFINE_COUNT; row += 4)
        row[3] += (row[0] + row[1] + row[2] - 1) / 2;
    txs_affine_compose(affine, indices);
}

/* Turn the affine of an image into that of a level, or of a volume from a slice on. */
static inline void txs_affine_narrow(double affine[TXS_AFFINE_COUNT],
                                     const texsurf_array_desc *desc, uint32_t level, uint64_t slice)
{
    const uint32_t sizes[] = {desc->width, desc->height, desc->depth};
    double map[TXS_AFFINE_COUNT] = {[11] = desc->shape == TEXSURF_SHAPE_3D ? (double)slice : 0};
    for (int axis = 0; axis < 3; axis++)
        map[4 * axis + axis] = (double)sizes[axis] / TXS_MAX(sizes[axis] >> level, 1);
    txs_affine_follow(affine, map);
}

#endif
