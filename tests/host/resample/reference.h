/* Resampling by the definition, in doubles, with none of the library's arithmetic. */
#ifndef TESTS_RESAMPLE_REFERENCE_H
#define TESTS_RESAMPLE_REFERENCE_H

#include "support/texels.h"

/* One channel of one layer of level 0, with a margin in which the address modes are written out. */
typedef struct reference {
    texsurf_filter filter;
    uint32_t axes;
    int size[3]; /* With the margins. */
    double *values;
} reference;

/* Positions may lie this far outside. */
enum {
    REFERENCE_REACH = 6
};

/* For the nearest, exact and cubic filters. The sampler names a mode for each axis. */
reference make_reference(const texsurf_image *image, const texsurf_sampler *sampler, uint32_t layer,
                         uint32_t channel);
double reference_at(const reference *reference, const double position[3]);

/* Modes for each axis, and a border that the format can give. */
texsurf_sampler random_sampler(rng *rng, texsurf_filter filter, texsurf_format format);

/* Of one layer. It is inline, so that analyzers see its bound. */
static inline uint32_t axis_count(texsurf_shape shape)
{
    if (shape == TEXSURF_SHAPE_1D || shape == TEXSURF_SHAPE_1D_LAYERED)
        return 1;
    return shape == TEXSURF_SHAPE_3D ? 3 : 2;
}

bool has_layers(texsurf_shape shape);

/* The shapes that can be resampled run from 1 to this. */
enum {
    LAST_FLAT_SHAPE = TEXSURF_SHAPE_2D_LAYERED
};

texsurf_format floats_for(texsurf_format format);
bool holds_integers(texsurf_format format);

/* Turns and shears, with each element below `most` in size; about the two grids' centres. */
uint32_t random_matrix(rng *rng, const texsurf_array_desc *source, const texsurf_array_desc *target,
                       double most, double matrix[12]);

/* Make that axis one of layers, which the matrix then moves by a few. */
void keep_layers(rng *rng, uint32_t axes, uint32_t axis, texsurf_sampler *sampler,
                 double matrix[12]);

#endif
