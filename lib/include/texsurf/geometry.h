/**
 * @file
 * The matrices and coordinates that resample.h takes, made from angles, factors, displacements or
 * SciPy's arguments. Nothing here needs a driver, allocates or waits. Since 0.2.
 */
#ifndef TEXSURF_GEOMETRY_H
#define TEXSURF_GEOMETRY_H

#include <texsurf/layout.h>

TEXSURF_BEGIN_DECLS

/** How positions are written. */
typedef uint32_t texsurf_convention;
enum {
    /** In the order x, y, z, layer, with the centre of texel i at i + 0.5. */
    TEXSURF_CONVENTION_TEXTURE = 0,
    /** In the order layer, z, y, x, with the centre of texel i at i, as in `scipy.ndimage`. */
    TEXSURF_CONVENTION_SCIPY = 1,
};

/**
 * How a target lies in its source: by a matrix, or turned and scaled about the centres of both.
 * With neither, the source is scaled to `size`.
 */
typedef struct texsurf_transform {
    uint32_t struct_size;
    texsurf_convention convention; /**< Of `matrix`, `offset` and the order of `scale`. */
    /**
     * From the target to the source, row by row. For n axes it is n x (n + 1); or (n + 1) x (n + 1)
     * with a last row of 0, ..., 1; or n x n, without a shift. SciPy's may be a diagonal of n.
     */
    const double *matrix;
    uint32_t matrix_count;
    /** Nonzero: size and shift the target to hold all of the source, as SciPy's `reshape` does. */
    uint32_t fit;
    double offset[3]; /**< Added to what `matrix` gives. */
    /**
     * Degrees about x, then y, then z, which is the only axis for a 2D source. They turn z toward
     * y, x toward z, and y toward x: anticlockwise, in a picture whose first row is its top.
     */
    double rotation[3];
    /** By how much each axis grows, before any rotation. 0 is the first axis's factor, or 1. */
    double scale[3];
    /** Of the target, as width, height and depth. All zeros is the source's, times `scale`. */
    uint32_t size[3];
    uint32_t reserved;
} texsurf_transform;

#define TEXSURF_TRANSFORM(...) TEXSURF_STRUCT(texsurf_transform, __VA_ARGS__)

/** What a ::texsurf_transform comes to. */
typedef struct texsurf_mapping {
    uint32_t struct_size;
    uint32_t size[3];  /**< Of the target. An axis that it lacks has 1. */
    double matrix[12]; /**< With `matrix_count`, for a ::texsurf_resampling. */
    uint32_t matrix_count;
    uint32_t reserved;
} texsurf_mapping;

/**
 * Fill in @p mapping with the matrix and the target's size. Quarter turns are exact. A size that
 * `scale` gives is rounded, and the factor adjusted to it, as SciPy's `zoom` does with `grid_mode`.
 *
 * @param source  of any shape but a cube; its level 0 is what is resampled
 * @return ::TEXSURF_OK, or ::TEXSURF_E_INVALID for numbers that do not suit the source, or that
 *         conflict
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_transform_resolve(const texsurf_transform *transform,
                                                     const texsurf_array_desc *source,
                                                     texsurf_mapping *mapping, size_t size,
                                                     texsurf_error *err);

/** Points or displacements in host memory, counted in texels of the source. */
typedef struct texsurf_vectors {
    uint32_t struct_size;
    texsurf_convention convention;
    const float *data;
    uint64_t count;
    /** Nonzero: all the first numbers come before all the second ones, as SciPy has its points. */
    uint32_t planar;
    uint32_t reserved;
} texsurf_vectors;

#define TEXSURF_VECTORS(...) TEXSURF_STRUCT(texsurf_vectors, __VA_ARGS__)

/**
 * Write points as the rows of coordinates that sampling and resampling take.
 *
 * @param points  each has a number for every axis of @p shape, and one for its layer if it has any
 * @param shape   of the source, which is no cube
 * @param coords  receives as many floats as @p points has, and may be their memory unless planar
 * @return ::TEXSURF_OK, or ::TEXSURF_E_INVALID for a cube or an unknown convention
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_coords_from_points(const texsurf_vectors *points,
                                                      texsurf_shape shape, float *coords,
                                                      texsurf_error *err);

/**
 * Write the grid of coordinates that moves each texel of a target by its displacement: the texel
 * takes its value from where @p mapping puts it, plus the displacement.
 *
 * @param field   a displacement for each texel of one layer of the target, x fastest, which serves
 *                every layer; or for each texel of all the layers. Each has a number for every axis
 * @param source  gives the shape and the layers
 * @param coords  receives a row for each texel of every layer: the axes, then any layer
 * @return ::TEXSURF_OK, or ::TEXSURF_E_INVALID if @p field, @p source and @p mapping do not fit
 *         together
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_coords_from_displacements(const texsurf_vectors *field,
                                                             const texsurf_array_desc *source,
                                                             const texsurf_mapping *mapping,
                                                             float *coords, texsurf_error *err);

TEXSURF_END_DECLS

#endif
