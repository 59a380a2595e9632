/**
 * @file
 * CUDA arrays, plain and mipmapped: the storage behind textures and surfaces.
 */
#ifndef TEXSURF_ARRAY_H
#define TEXSURF_ARRAY_H

#include <texsurf/context.h>
#include <texsurf/image.h>

TEXSURF_BEGIN_DECLS

typedef struct texsurf_array texsurf_array;

/** Allocate an array. Its content is undefined. */
TEXSURF_API texsurf_status texsurf_array_create(texsurf_context *context,
                                                const texsurf_array_desc *desc, texsurf_array **out,
                                                texsurf_error *err);

/** Allocate an array like @p image, and write all its levels on @p stream. */
TEXSURF_API texsurf_status texsurf_array_create_from_image(texsurf_context *context,
                                                           const texsurf_image *image,
                                                           struct CUstream_st *stream,
                                                           texsurf_array **out, texsurf_error *err);

/** Create an image like @p array, and read all its levels after the work queued on @p stream. */
TEXSURF_API texsurf_status texsurf_image_create_from_array(texsurf_array *array,
                                                           struct CUstream_st *stream,
                                                           texsurf_image **out, texsurf_error *err);

/**
 * Borrow a `CUarray` of @p context. Its descriptor is read from the driver.
 *
 * @param format  what the bits mean, since the driver does not tell unorm from integer or sRGB;
 *                0 takes 8 and 16 bits as unorm or snorm
 */
TEXSURF_API texsurf_status texsurf_array_wrap(texsurf_context *context, struct CUarray_st *handle,
                                              texsurf_format format, const texsurf_loan *loan,
                                              texsurf_array **out, texsurf_error *err);

/** Borrow a `CUmipmappedArray` likewise, less any level that starts 4 GiB or more into it. */
TEXSURF_API texsurf_status texsurf_array_wrap_mipmapped(texsurf_context *context,
                                                        struct CUmipmappedArray_st *handle,
                                                        texsurf_format format,
                                                        const texsurf_loan *loan,
                                                        texsurf_array **out, texsurf_error *err);

TEXSURF_API texsurf_array *texsurf_array_retain(texsurf_array *array);
TEXSURF_API void texsurf_array_release(texsurf_array *array);

/** Release it after the work now queued on @p stream, as context.h describes. @since 0.2 */
TEXSURF_API texsurf_status texsurf_array_release_after(texsurf_array *array,
                                                       struct CUstream_st *stream,
                                                       texsurf_error *err);

TEXSURF_API texsurf_context *texsurf_array_get_context(const texsurf_array *array);

/** Fill in @p size bytes of @p desc, with defaults spelled out and the flags that were set. */
TEXSURF_API void texsurf_array_get_desc(const texsurf_array *array, texsurf_array_desc *desc,
                                        size_t size);

/** The `CUarray` of one level, which the array owns; NULL past the last. */
TEXSURF_API struct CUarray_st *texsurf_array_get_handle(const texsurf_array *array, uint32_t level);

/**
 * The `CUmipmappedArray`, or NULL for a plain array. The driver gives faulty handles for levels
 * that start 4 GiB or more into it, so take levels from texsurf_array_get_handle(). It lacks those
 * levels where a mip filter is refused as `chain-offset`.
 */
TEXSURF_API struct CUmipmappedArray_st *
texsurf_array_get_mipmapped_handle(const texsurf_array *array);

/** Copy memory into a region, in stream order. */
TEXSURF_API texsurf_status texsurf_array_write(texsurf_array *array, const texsurf_region *region,
                                               const texsurf_source *source,
                                               struct CUstream_st *stream, texsurf_error *err);

/** Copy a region into memory, in stream order. Pageable memory holds the texels on return. */
TEXSURF_API texsurf_status texsurf_array_read(texsurf_array *array, const texsurf_region *region,
                                              const texsurf_target *target,
                                              struct CUstream_st *stream, texsurf_error *err);

/** Write each level of @p image, in stream order. It has the array's shape, format and size. */
TEXSURF_API texsurf_status texsurf_array_write_image(texsurf_array *array,
                                                     const texsurf_image *image,
                                                     struct CUstream_st *stream,
                                                     texsurf_error *err);

/** Read every level that @p image has, likewise. It holds them on return, unless it is pinned. */
TEXSURF_API texsurf_status texsurf_array_read_image(texsurf_array *array, texsurf_image *image,
                                                    struct CUstream_st *stream, texsurf_error *err);

/**
 * Copy the bits of a region of @p source into @p target, in stream order.
 *
 * The formats' texels, or blocks, must be of one size. The shapes may differ: slices, layers and
 * faces stand for one another. A count of 0 in @p target_region is as many as the source region
 * has. The regions must not overlap.
 *
 * The arrays may be in different contexts or on different devices. @p stream belongs to the
 * target's; order it after the source's writers with texsurf_stream_wait().
 */
TEXSURF_API texsurf_status texsurf_array_copy(texsurf_array *target,
                                              const texsurf_region *target_region,
                                              texsurf_array *source,
                                              const texsurf_region *source_region,
                                              struct CUstream_st *stream, texsurf_error *err);

/**
 * Set every texel of a region, in stream order.
 *
 * @param value  red, green, blue and alpha as a sample would return them, rounded and clamped to
 *               the format; NULL sets all bits to zero, and is all that block formats take
 */
TEXSURF_API texsurf_status texsurf_array_clear(texsurf_array *array, const texsurf_region *region,
                                               const double value[4], struct CUstream_st *stream,
                                               texsurf_error *err);

/**
 * Build smaller levels from a larger one, in stream order. A texel is the mean, the minimum or
 * the maximum of its footprint in the level above. The bits are those that
 * texsurf_image_generate_mips() gives. Block formats are refused.
 */
TEXSURF_API texsurf_status texsurf_array_generate_mips(texsurf_array *array,
                                                       const texsurf_mips *mips,
                                                       struct CUstream_st *stream,
                                                       texsurf_error *err);

TEXSURF_END_DECLS

#endif
