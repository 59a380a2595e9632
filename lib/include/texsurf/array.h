/**
 * @file
 * CUDA arrays, plain and mipmapped: the storage behind textures and surfaces.
 */
#ifndef TEXSURF_ARRAY_H
#define TEXSURF_ARRAY_H

#include <texsurf/context.h>
#include <texsurf/image.h>

TEXSURF_BEGIN_DECLS

/** Texels on a GPU, in a layout of its own that only copies, textures and surfaces reach. */
typedef struct texsurf_array texsurf_array;

/**
 * Allocate an array, or reuse an idle one that has an equal descriptor. Its content is undefined.
 *
 * @param out  receives the array; drop it with texsurf_array_release()
 * @return ::TEXSURF_OK, a failure of texsurf_check_array(), or ::TEXSURF_E_DEVICE_NOMEM
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_create(texsurf_context *context,
                                                const texsurf_array_desc *desc, texsurf_array **out,
                                                texsurf_error *err);

/**
 * Create an array with the descriptor of @p image, and queue a copy of all its levels. The image
 * may be released on return, unless it wraps pinned memory.
 *
 * @param out  receives the array; drop it with texsurf_array_release()
 * @return ::TEXSURF_OK, or a failure of texsurf_array_create() or texsurf_array_write_image()
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_create_from_image(texsurf_context *context,
                                                           const texsurf_image *image,
                                                           struct CUstream_st *stream,
                                                           texsurf_array **out, texsurf_error *err);

/**
 * Copy all levels of @p array into a new image. It waits for the work queued on @p stream, and so
 * cannot be captured.
 *
 * @param out  receives the image; drop it with texsurf_image_release()
 * @return ::TEXSURF_OK, or a failure of texsurf_array_read_image()
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_image_create_from_array(texsurf_array *array,
                                                           struct CUstream_st *stream,
                                                           texsurf_image **out, texsurf_error *err);

/**
 * Borrow a `CUarray` of @p context. Its descriptor is read from the driver. A sparse or deferred
 * one counts as dense, so no hole is refused, and what is written to a hole is lost.
 *
 * @param format  what the bits mean, since the driver does not tell unorm from integer or sRGB; 0
 *                takes 8 and 16 bits as unorm or snorm
 * @param out     receives the array; drop it with texsurf_array_release()
 * @return ::TEXSURF_OK; `foreign-handle` if the driver does not know @p handle; or
 *         `conflicting-fields` if @p format does not suit its texels
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_wrap(texsurf_context *context, struct CUarray_st *handle,
                                              texsurf_format format, const texsurf_loan *loan,
                                              texsurf_array **out, texsurf_error *err);

/**
 * Borrow a `CUmipmappedArray`. Levels that start 4 GiB or more into it are left out, since the
 * driver gives faulty handles for them.
 *
 * @return as texsurf_array_wrap(), whose other parameters it shares
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_wrap_mipmapped(texsurf_context *context,
                                                        struct CUmipmappedArray_st *handle,
                                                        texsurf_format format,
                                                        const texsurf_loan *loan,
                                                        texsurf_array **out, texsurf_error *err);

/** Add a reference. Returns @p array. @since 0.1 */
TEXSURF_API texsurf_array *texsurf_array_retain(texsurf_array *array);

/** Drop a reference. Queued work may go on using the array: see context.h. @since 0.1 */
TEXSURF_API void texsurf_array_release(texsurf_array *array);

/**
 * Drop a reference, which only the work now queued on @p stream still uses: see context.h.
 *
 * @return ::TEXSURF_OK; or `stream-context` or `capture-order`, after a plain release
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_array_release_after(texsurf_array *array,
                                                       struct CUstream_st *stream,
                                                       texsurf_error *err);

/** Returns the context that the array belongs to. @since 0.1 */
TEXSURF_API texsurf_context *texsurf_array_get_context(const texsurf_array *array);

/**
 * Fill in @p desc, with its defaults spelled out and the flags that were set for you.
 *
 * @since 0.1
 */
TEXSURF_API void texsurf_array_get_desc(const texsurf_array *array, texsurf_array_desc *desc,
                                        size_t size);

/** Returns the `CUarray` of one level, which the array owns, or NULL past the last. @since 0.1 */
TEXSURF_API struct CUarray_st *texsurf_array_get_handle(const texsurf_array *array, uint32_t level);

/**
 * Get the handle of the whole chain, which the array owns.
 *
 * The driver gives faulty handles for levels that start 4 GiB or more into a chain, so take levels
 * from texsurf_array_get_handle(). The chain lacks those levels if the array refuses a mip filter
 * as `chain-offset`.
 *
 * @return the `CUmipmappedArray`, or NULL for a plain array
 * @since 0.1
 */
TEXSURF_API struct CUmipmappedArray_st *
texsurf_array_get_mipmapped_handle(const texsurf_array *array);

/**
 * Queue a copy from memory into a region.
 *
 * @param region  NULL is all of level 0
 * @param source  holds as many texels as the region. Pageable memory can be reused on return; keep
 *                any other until the work is done
 * @return ::TEXSURF_OK; `level-range`, `layer-range`, `region-bounds` or `region-blocks` for a
 *         region that does not fit; or a failure that ::texsurf_source lists
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_write(texsurf_array *array, const texsurf_region *region,
                                               const texsurf_source *source,
                                               struct CUstream_st *stream, texsurf_error *err);

/**
 * Queue a copy of a region into memory. For pageable memory it waits, so the texels are there on
 * return. For any other, wait for @p stream before you look.
 *
 * @param region  NULL is all of level 0
 * @return as texsurf_array_write()
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_read(texsurf_array *array, const texsurf_region *region,
                                              const texsurf_target *target,
                                              struct CUstream_st *stream, texsurf_error *err);

/**
 * Queue a copy of every level of @p image into the same level of @p array.
 *
 * @param image  has the array's shape, format and size, and no more levels
 * @return ::TEXSURF_OK, or `copy-extent` or `copy-format` if the two differ
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_write_image(texsurf_array *array,
                                                     const texsurf_image *image,
                                                     struct CUstream_st *stream,
                                                     texsurf_error *err);

/**
 * Copy from @p array every level that @p image has. It waits for @p stream, unless the image wraps
 * pinned memory: then the copy is only queued.
 *
 * @return as texsurf_array_write_image()
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_read_image(texsurf_array *array, texsurf_image *image,
                                                    struct CUstream_st *stream, texsurf_error *err);

/**
 * Queue a copy of the bits of a region of @p source into @p target.
 *
 * The formats' texels, or blocks, must be of one size. The shapes may differ: slices, layers and
 * faces stand for one another. The arrays may be in different contexts or on different devices.
 *
 * @param target_region  NULL starts at the corner of level 0. A count of 0 is the source region's
 * @param source_region  NULL is all of level 0
 * @param stream         belongs to the target's context; order it after the source's writers with
 *                       texsurf_stream_wait()
 * @return ::TEXSURF_OK; a region's failure, as in texsurf_array_write(); `copy-format` or
 *         `copy-extent` if the two sides differ; or `copy-overlap` if they share a texel
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_copy(texsurf_array *target,
                                              const texsurf_region *target_region,
                                              texsurf_array *source,
                                              const texsurf_region *source_region,
                                              struct CUstream_st *stream, texsurf_error *err);

/**
 * Queue a fill of a region with one value.
 *
 * @param region  NULL is all of level 0
 * @param value   red, green, blue and alpha as a sample would return them, rounded and clamped to
 *                the format; NULL sets all bits to zero, and is all that block formats take
 * @return ::TEXSURF_OK; a region's failure, as in texsurf_array_write(); or `clear-blocks` for a
 *         value with a block format
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_clear(texsurf_array *array, const texsurf_region *region,
                                               const double value[4], struct CUstream_st *stream,
                                               texsurf_error *err);

/**
 * Build smaller levels from a larger one, in the order of @p stream. A texel is the mean, the
 * minimum or the maximum of its footprint in the level above. The bits are those that
 * texsurf_image_generate_mips() gives. Calls that build the same levels of the same layers must
 * not run at once, so order their streams.
 *
 * @param mips  NULL builds every level below level 0, by the mean
 * @return ::TEXSURF_OK; `level-range` or `layer-range` for what the array lacks; `mips-format` for
 *         a block format; `texel-meaning` for an option that the format cannot have; or
 *         `surface-flag` for an array that kernels cannot write
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_generate_mips(texsurf_array *array,
                                                       const texsurf_mips *mips,
                                                       struct CUstream_st *stream,
                                                       texsurf_error *err);

TEXSURF_END_DECLS

#endif
