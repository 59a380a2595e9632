/**
 * @file
 * Images: the twins of arrays in host memory. Their calls run on the CPU, give the GPU's results,
 * need no driver, and have finished when they return.
 */
#ifndef TEXSURF_IMAGE_H
#define TEXSURF_IMAGE_H

#include <texsurf/memory.h>
#include <texsurf/report.h>
#include <texsurf/sampler.h>

TEXSURF_BEGIN_DECLS

/**
 * Texels of any shape and format in one block of memory, laid out as ::texsurf_level_info says.
 * Threads may share an image as they would share that memory. Sources and targets must be `host`.
 */
typedef struct texsurf_image texsurf_image;

/**
 * Allocate an image whose bits are all zero. No device's limits apply.
 *
 * @param out  receives the image; drop it with texsurf_image_release()
 * @return ::TEXSURF_OK, a failure of texsurf_array_desc_resolve(), or ::TEXSURF_E_NOMEM
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_image_create(const texsurf_array_desc *desc, texsurf_image **out,
                                                texsurf_error *err);

/**
 * Borrow @p size bytes at @p data as an image. The loan ends at the last release, which waits for
 * no stream: if @p data is pinned, wait for its copies first.
 *
 * @param out  receives the image; drop it with texsurf_image_release()
 * @return ::TEXSURF_OK; a failure of texsurf_array_desc_resolve(); `memory-bounds` if @p size is
 *         too small; or `image-alignment` if @p data is not aligned for the format's channels
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_image_wrap(const texsurf_array_desc *desc, void *data,
                                              uint64_t size, const texsurf_loan *loan,
                                              texsurf_image **out, texsurf_error *err);

/**
 * Copy some levels and layers, with the metadata, into a new image.
 *
 * @param view  NULL is all of them
 * @param out   receives the image; drop it with texsurf_image_release()
 * @return ::TEXSURF_OK; `level-range` or `layer-range` for what the image lacks; or `view-size` for
 *         a format of another size
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_image_extract(const texsurf_image *image,
                                                 const texsurf_view *view, texsurf_image **out,
                                                 texsurf_error *err);

/**
 * Copy piece @p index of the slowest axis, with the metadata, into a new image without that axis: a
 * layer of a layered shape, a face of a cube, or a slice of a volume's level 0. A 1D or 2D image is
 * its own piece 0.
 *
 * @param out  receives the image; drop it with texsurf_image_release()
 * @return ::TEXSURF_OK, or `layer-range` past the last
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_image_unstack(const texsurf_image *image, uint32_t index,
                                                 texsurf_image **out, texsurf_error *err);

/**
 * Copy an image, with its metadata, into one that has more or fewer levels. Levels that it gains
 * are zero until texsurf_image_generate_mips().
 *
 * @param levels  a count, or ::TEXSURF_LEVELS_ALL
 * @param out     receives the image; drop it with texsurf_image_release()
 * @return ::TEXSURF_OK, or `level-count` for more levels than the size has
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_image_with_levels(const texsurf_image *image, uint32_t levels,
                                                     texsurf_image **out, texsurf_error *err);

/**
 * As texsurf_image_with_levels(), but the result replaces your reference at @p image. If that is
 * the only one and the memory is the library's, the memory is resized, so that a large image is
 * never held twice. Pointers to its texels are invalid afterwards.
 *
 * @return as that call. On failure @p image is unchanged
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_image_change_levels(texsurf_image **image, uint32_t levels,
                                                       texsurf_error *err);

/** Add a reference. Returns @p image. @since 0.1 */
TEXSURF_API texsurf_image *texsurf_image_retain(texsurf_image *image);

/** Drop a reference. The last one frees the texels, or ends their loan, at once. @since 0.1 */
TEXSURF_API void texsurf_image_release(texsurf_image *image);

/** Fill in @p desc, with its defaults spelled out. @since 0.1 */
TEXSURF_API void texsurf_image_get_desc(const texsurf_image *image, texsurf_array_desc *desc,
                                        size_t size);

/**
 * Returns the first texel of a level, which smaller levels follow, or NULL past the last. You may
 * read and write through it.
 *
 * @since 0.1
 */
TEXSURF_API void *texsurf_image_get_data(const texsurf_image *image, uint32_t level);

/** Returns the bytes of all levels together. @since 0.1 */
TEXSURF_API uint64_t texsurf_image_get_size(const texsurf_image *image);

/**
 * Keep a copy of @p size bytes under @p key, such as "KTXorientation".
 *
 * @param value  NULL removes the key
 * @return ::TEXSURF_OK, or `metadata-key` for an empty key
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_image_set_metadata(texsurf_image *image, const char *key,
                                                      const void *value, size_t size,
                                                      texsurf_error *err);

/**
 * Give @p target each key of @p source, with its value.
 *
 * @return ::TEXSURF_OK; or ::TEXSURF_E_NOMEM, after which only some are set
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_image_copy_metadata(texsurf_image *target,
                                                       const texsurf_image *source,
                                                       texsurf_error *err);

/**
 * Returns the key at @p index in sorted order, or NULL past the last. It is valid until the
 * metadata changes.
 *
 * @since 0.1
 */
TEXSURF_API const char *texsurf_image_get_metadata_key(const texsurf_image *image, size_t index);

/**
 * Get a value of the metadata. A NUL follows its bytes, so text can be used as it is.
 *
 * @param size  receives the count of bytes without that NUL; may be NULL
 * @return the value, valid until the metadata changes; or NULL if there is no such key
 * @since 0.1
 */
TEXSURF_API const void *texsurf_image_get_metadata(const texsurf_image *image, const char *key,
                                                   size_t *size);

/**
 * Ask where the image lies in the world, as a NIfTI scan tells. This is the metadata
 * `texsurf.affine`. A copy of a level or a slice gets its own.
 *
 * @param affine  receives 3x4 numbers, row by row, that take the indices x, y, z and 1 of a texel
 *                of level 0 to the place of its centre
 * @return 1; or 0 if the image does not say, and then @p affine is unchanged
 * @since 0.2
 */
TEXSURF_API int texsurf_image_get_affine(const texsurf_image *image, double affine[12]);

/**
 * Set the numbers that texsurf_image_get_affine() gives.
 *
 * @param affine  NULL removes them
 * @return ::TEXSURF_OK or ::TEXSURF_E_NOMEM
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_image_set_affine(texsurf_image *image, const double affine[12],
                                                    texsurf_error *err);

/**
 * Copy host memory into a region.
 *
 * @return as texsurf_array_write(), whose parameters it shares
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_image_write(texsurf_image *image, const texsurf_region *region,
                                               const texsurf_source *source, texsurf_error *err);

/**
 * Copy a region into host memory.
 *
 * @return as texsurf_array_read(), whose parameters it shares
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_image_read(const texsurf_image *image,
                                              const texsurf_region *region,
                                              const texsurf_target *target, texsurf_error *err);

/**
 * Copy the bits of a region of @p source into @p target.
 *
 * @return as texsurf_array_copy(), whose parameters it shares
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_image_copy(texsurf_image *target,
                                              const texsurf_region *target_region,
                                              const texsurf_image *source,
                                              const texsurf_region *source_region,
                                              texsurf_error *err);

/**
 * Fill a region with one value.
 *
 * @return as texsurf_array_clear(), whose parameters it shares
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_image_clear(texsurf_image *image, const texsurf_region *region,
                                               const double value[4], texsurf_error *err);

/**
 * Build smaller levels from a larger one, with the bits that a GPU gives.
 *
 * @return as texsurf_array_generate_mips(), whose parameters it shares
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_image_generate_mips(texsurf_image *image,
                                                       const texsurf_mips *mips,
                                                       texsurf_error *err);

/**
 * Sample at many coordinates, with the results of texsurf_texture_sample() on a texture that was
 * made with @p sampler and @p view.
 *
 * @param coords   host memory with a row of floats for each sample, as @p batch describes
 * @param results  host memory that receives a row for each sample
 * @return as those two calls; or `not-modelled` for what the CPU cannot predict, such as anisotropy
 *         with the trilinear shortcut
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_image_sample(const texsurf_image *image,
                                                const texsurf_sampler *sampler,
                                                const texsurf_view *view,
                                                const texsurf_batch *batch,
                                                const texsurf_source *coords,
                                                const texsurf_target *results, texsurf_error *err);

/**
 * Append to the log of @p report how one sample comes about: its texels and weights, each rounding,
 * and the value that exact arithmetic would give. The text is for people, and may change.
 *
 * @param batch  says what is fetched; its count is not read, and NULL is a plain sample
 * @param row    one row of coordinates, as ::texsurf_batch describes
 * @return as texsurf_image_sample()
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_image_explain_sample(
    const texsurf_image *image, const texsurf_sampler *sampler, const texsurf_view *view,
    const texsurf_batch *batch, const float *row, texsurf_report *report, texsurf_error *err);

/**
 * Follows long work on images: conversions, sheets, mips, sampling, resampling and prefilters. It
 * also follows large copies between pageable memory and a GPU whose context has `copy_threads`.
 */
typedef struct texsurf_watcher {
    /**
     * Told often that @p done of @p total steps of a pass are under way. A call may make several
     * passes, such as one for each level, and each counts anew. It must not call the library.
     */
    void (*advance)(void *user, uint64_t done, uint64_t total);
    void *user;
} texsurf_watcher;

/**
 * Have @p watcher told, on this thread, of the work that this thread asks for from now on.
 *
 * @param watcher  is not copied, so keep it until you replace it. NULL ends the watch
 * @return ::TEXSURF_OK, or `null-arg` if it has no `advance`
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_watch_work(const texsurf_watcher *watcher, texsurf_error *err);

TEXSURF_END_DECLS

#endif
