/**
 * @file
 * Resampling arrays, memory and images, by an affine map or at given coordinates.
 *
 * A ::texsurf_sampler gives the filter, which may also be one that no texture has, such as
 * ::TEXSURF_FILTER_CUBIC, and the address modes, none of which needs normalized coordinates here.
 * It has no mip filter. The source may have any format and any shape.
 *
 * The target has a plain format with the source's channels, or four for BC6H. Values are converted
 * as texsurf_image_convert() does it. Integers are blended as their stored numbers, and go into
 * their own format or into floats; their spline's coefficients go back into integers.
 * ::TEXSURF_RESAMPLE_CAST allows more.
 *
 * The texture unit's linear filter knows no cube's seams, no integers between integers, and no
 * ::texsurf_alpha or ::texsurf_transfer, so with those ::TEXSURF_FILTER_EXACT takes its place.
 */
#ifndef TEXSURF_RESAMPLE_H
#define TEXSURF_RESAMPLE_H

#include <texsurf/array.h>
#include <texsurf/geometry.h>

TEXSURF_BEGIN_DECLS

/**
 * Between a cube and an equirectangular panorama, which has +Z in its middle, +X to the right of
 * that and +Y at its top. Neither has edges, so address modes do not apply. Since 0.2.
 */
typedef uint32_t texsurf_projection;
enum {
    TEXSURF_PROJECTION_NONE = 0,        /**< A cube stays one: six square slices for each layer. */
    TEXSURF_PROJECTION_TO_PANORAMA = 1, /**< From a cube. */
    TEXSURF_PROJECTION_TO_CUBE = 2,     /**< From a 2D source, or layers of them. */
};

/** For the data of array libraries, which then need not be converted or padded. Since 0.2. */
typedef uint64_t texsurf_resample_flags;
enum {
    /**
     * A source of integers or floats may go into any integer format of its channels. Values pass
     * through a float of 32 bits, and are clamped. Halves round away from 0, and NaN becomes 0.
     */
    TEXSURF_RESAMPLE_CAST = 1,
    /** `coords` holds doubles. They need ::TEXSURF_CONVENTION_SCIPY. */
    TEXSURF_RESAMPLE_WIDE_COORDS = 2,
    /**
     * The source's format has one or two channels of 32 bits, but its memory has 64 bits for each,
     * side by side: `r32f` stands for doubles. Blends are still computed in floats. Only
     * texsurf_memory_resample() takes this, with the linear, exact or cubic filter, and with no
     * cube, `alpha` or `transfer`.
     */
    TEXSURF_RESAMPLE_WIDE_SOURCE = 4,
    TEXSURF_RESAMPLE_WIDE_TARGET = 8, /**< The same for the target. */
    /**
     * Beyond a clamped or bordered edge, the cubic filter takes its coefficients to be constant,
     * as SciPy does without its prefilter. Otherwise the texels that they stand for are.
     */
    TEXSURF_RESAMPLE_FLAT_EDGES = 16,
};

/**
 * Where in the source each texel of the target lies. Set `matrix` or `coords`. With neither, or
 * for NULL, the source is scaled to the target.
 *
 * Without `coords`, slice k of the target comes from layer `layer + k` of a layered source.
 */
typedef struct texsurf_resampling {
    uint32_t struct_size;
    uint32_t level; /**< Of the source. */
    uint32_t layer; /**< The first of the source that is seen. */
    /** The numbers in `matrix`: 2 for a 1D source, 6 for 2D, 12 for 3D; 9 for directions. */
    uint32_t matrix_count;
    /**
     * 1x2, 2x3 or 3x4, row by row, in the order x, y, z. It takes the centre of a target texel,
     * i + 0.5 counted from the region's corner, to texel coordinates of the source. With a cube
     * on either side it is 3x3, and takes a direction of the target to one of the source.
     */
    const double *matrix;
    /**
     * A grid of the target's size, whose channels are floats: the coordinates, then the layer if
     * the source is layered. They count texels, unless the sampler says `normalized`. A cube takes
     * directions.
     */
    const texsurf_source *coords;
    uint32_t threads; /**< For images: how many may work, the caller included; 0 is 1. */
    uint32_t reserved;
    /**
     * Since 0.2, like the rest. For the cubic filter, give this and `transfer` to the prefilter
     * too. Where all is clear, the colour becomes 0.
     */
    texsurf_alpha alpha;
    texsurf_transfer transfer; /**< Leave it at 0 for the coefficients of an sRGB format. */
    texsurf_projection projection;
    /**
     * Of `matrix` and `coords`. SciPy's positions are also rounded as SciPy rounds them, which
     * decides ties between texels and at the ends of an axis. Since 0.2.
     */
    texsurf_convention convention;
    /**
     * For work in parts: the x, y and z at which the target and the source start in the wholes
     * that `matrix` is for. Positions are rounded as in the wholes, but address modes act at the
     * edges of this source. Since 0.2.
     */
    int32_t target_origin[3], source_origin[3];
    texsurf_resample_flags flags; /**< Since 0.2. */
} texsurf_resampling;

#define TEXSURF_RESAMPLING(...) TEXSURF_STRUCT(texsurf_resampling, __VA_ARGS__)

/**
 * Queue a resampling of @p source into a region of @p target. They share a context, and may be one
 * array if the levels differ.
 *
 * With the linear filter, the source keeps a texture for each of the first 32 levels and samplers
 * that it meets, and for each that a graph captures.
 *
 * @param region      NULL is all of level 0
 * @param sampler     NULL takes the nearest texel, and clamps
 * @param resampling  NULL scales the source to the region
 * @return ::TEXSURF_OK; `resample-format` for a target that cannot take the source's values;
 *         `resample-extent` for one whose size does not suit it; `resample-matrix`; `copy-overlap`
 *         for one level on both sides; or a region's failure, as in texsurf_array_write()
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_resample(texsurf_array *target,
                                                  const texsurf_region *region,
                                                  texsurf_array *source,
                                                  const texsurf_sampler *sampler,
                                                  const texsurf_resampling *resampling,
                                                  struct CUstream_st *stream, texsurf_error *err);

/**
 * Queue a resampling of @p source into memory. It waits if that is pageable. Pageable memory, and
 * texels that are split up or not aligned to their size, go through device memory as large as the
 * target.
 *
 * @param extent  the target's format and size. A list of n points is a target of width n
 * @return as texsurf_array_resample(), or a failure that ::texsurf_source lists
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_resample_to_memory(
    const texsurf_target *target, const texsurf_extent *extent, texsurf_array *source,
    const texsurf_sampler *sampler, const texsurf_resampling *resampling,
    struct CUstream_st *stream, texsurf_error *err);

/**
 * Queue a resampling straight from memory into memory, with no array and no copy. The source may be
 * pitched, as the planes of a video frame are. One that is pageable, or whose rows are not runs of
 * whole and aligned texels, is first copied into temporary device memory. It waits only for
 * pageable memory.
 *
 * The texture unit takes no part, so ::TEXSURF_FILTER_LINEAR gives what ::TEXSURF_FILTER_EXACT
 * does. The other filters give what they give from an array.
 *
 * @param target       must share no byte with @p source
 * @param source_desc  the shape, format and size of @p source: one level of a plain format, whose
 *                     sizes need not fit an array's limits
 * @return as texsurf_array_resample_to_memory()
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_memory_resample(
    struct texsurf_context *context, const texsurf_target *target, const texsurf_extent *extent,
    const texsurf_source *source, const texsurf_array_desc *source_desc,
    const texsurf_sampler *sampler, const texsurf_resampling *resampling,
    struct CUstream_st *stream, texsurf_error *err);

/** NULL or all zeros goes from level 0 to level 0. */
typedef struct texsurf_prefiltering {
    uint32_t struct_size;
    uint32_t source_level;
    uint32_t target_level;
    uint32_t threads;    /**< For images, as in ::texsurf_resampling. */
    texsurf_alpha alpha; /**< As the resampling will have these two. Since 0.2. */
    texsurf_transfer transfer;
} texsurf_prefiltering;

#define TEXSURF_PREFILTERING(...) TEXSURF_STRUCT(texsurf_prefiltering, __VA_ARGS__)

/**
 * Queue the step that the cubic filter needs first: turn texels into the coefficients of the cubic
 * B-spline that passes through them, each layer or face by itself. It needs no other memory.
 *
 * @param target        of 32-bit floats, with the shape, size and channels of @p source, which it
 *                      may be
 * @param sampler       gives the address modes and the border; resample with the same
 * @param prefiltering  NULL goes from level 0 to level 0
 * @return ::TEXSURF_OK; `level-range`; or `prefilter-target` for any other target
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_prefilter(texsurf_array *target, texsurf_array *source,
                                                   const texsurf_sampler *sampler,
                                                   const texsurf_prefiltering *prefiltering,
                                                   struct CUstream_st *stream, texsurf_error *err);

/**
 * Queue a prefilter from memory into memory, which is taken as texsurf_memory_resample() takes its
 * source.
 *
 * @param target  receives 32-bit floats, with the size and channels of @p source. It is either
 *                @p source itself, or shares no byte with it
 * @return as texsurf_array_prefilter(), or a failure that ::texsurf_source lists
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_memory_prefilter(struct texsurf_context *context,
                                                    const texsurf_target *target,
                                                    const texsurf_source *source,
                                                    const texsurf_array_desc *source_desc,
                                                    const texsurf_sampler *sampler,
                                                    struct CUstream_st *stream, texsurf_error *err);

/**
 * Upload one level of @p image and prefilter it, into a new array of one level for the cubic
 * filter. Floats are filtered in place. Other formats pass through a second array, whose release
 * may wait.
 *
 * @param sampler       resample with the same; the coefficients of BC6H gain an alpha, so give it a
 *                      border of 1 there
 * @param prefiltering  names the level; `target_level` is 0
 * @param out           receives an array of 32-bit floats; drop it with texsurf_array_release()
 * @return ::TEXSURF_OK, or a failure of texsurf_array_create() or texsurf_array_prefilter()
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_array_create_coefficients(
    texsurf_context *context, const texsurf_image *image, const texsurf_sampler *sampler,
    const texsurf_prefiltering *prefiltering, struct CUstream_st *stream, texsurf_array **out,
    texsurf_error *err);

/**
 * Resample @p source into a region of @p target. Exact and cubic sums may differ from the GPU's in
 * the last bits. Without a @p region, it also calls texsurf_image_update_affine().
 *
 * @return as texsurf_array_resample(), whose parameters it shares
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_image_resample(
    texsurf_image *target, const texsurf_region *region, const texsurf_image *source,
    const texsurf_sampler *sampler, const texsurf_resampling *resampling, texsurf_error *err);

/**
 * Give @p target, whose level 0 was resampled from @p source on the CPU or a GPU, the affine that
 * leaves what it shows in the same place in the world. With `coords`, it keeps the source's grid if
 * the sizes are equal, and else has no affine. If @p source has none, nothing changes.
 *
 * @return ::TEXSURF_OK, or `level-range` or `resample-matrix` if @p resampling does not suit
 *         @p source
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_image_update_affine(texsurf_image *target,
                                                       const texsurf_image *source,
                                                       const texsurf_resampling *resampling,
                                                       texsurf_error *err);

/**
 * Resample @p source into host memory, which must not be the source's own.
 *
 * @return as texsurf_array_resample_to_memory(), whose parameters it shares
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_image_resample_to_memory(
    const texsurf_target *target, const texsurf_extent *extent, const texsurf_image *source,
    const texsurf_sampler *sampler, const texsurf_resampling *resampling, texsurf_error *err);

/**
 * Turn texels into the coefficients of their cubic B-spline. The last bits may differ from the
 * GPU's.
 *
 * @return as texsurf_array_prefilter(), whose parameters it shares
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_image_prefilter(texsurf_image *target,
                                                   const texsurf_image *source,
                                                   const texsurf_sampler *sampler,
                                                   const texsurf_prefiltering *prefiltering,
                                                   texsurf_error *err);

/**
 * Prefilter one level of @p image into a new image, as texsurf_array_create_coefficients() does
 * into an array.
 *
 * @param out  receives an image of 32-bit floats; drop it with texsurf_image_release()
 * @return ::TEXSURF_OK, or a failure of texsurf_image_prefilter()
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_image_create_coefficients(
    const texsurf_image *image, const texsurf_sampler *sampler,
    const texsurf_prefiltering *prefiltering, texsurf_image **out, texsurf_error *err);

TEXSURF_END_DECLS

#endif
