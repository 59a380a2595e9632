/**
 * @file
 * Images: arrays' twins in host memory, whose calls give the GPU's results and need no driver.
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

/** Allocate an image whose bits are all zero. No device's limits apply. */
TEXSURF_API texsurf_status texsurf_image_create(const texsurf_array_desc *desc, texsurf_image **out,
                                                texsurf_error *err);

/**
 * Borrow @p size bytes at @p data, aligned for the format's channels, as an image. The loan ends at
 * the last release, which waits for no stream: if @p data is pinned, wait for its copies first.
 */
TEXSURF_API texsurf_status texsurf_image_wrap(const texsurf_array_desc *desc, void *data,
                                              uint64_t size, const texsurf_loan *loan,
                                              texsurf_image **out, texsurf_error *err);

/** Copy the levels and layers of @p view, with the metadata, into a new image. NULL is all. */
TEXSURF_API texsurf_status texsurf_image_extract(const texsurf_image *image,
                                                 const texsurf_view *view, texsurf_image **out,
                                                 texsurf_error *err);

/**
 * Copy piece @p index of the slowest axis, with the metadata, into a new image without that axis:
 * a layer of a layered shape, a face of a cube, or a slice of a volume's level 0. A 1D or 2D image
 * is its own piece 0. Fails with `TEXSURF_RULE_LAYER_RANGE` past the last. Since 0.2.
 */
TEXSURF_API texsurf_status texsurf_image_unstack(const texsurf_image *image, uint32_t index,
                                                 texsurf_image **out, texsurf_error *err);

/**
 * Copy an image, with its metadata, into one of @p levels levels, which may be
 * ::TEXSURF_LEVELS_ALL. Levels that it gains are zero until texsurf_image_generate_mips().
 */
TEXSURF_API texsurf_status texsurf_image_with_levels(const texsurf_image *image, uint32_t levels,
                                                     texsurf_image **out, texsurf_error *err);

/**
 * As texsurf_image_with_levels(), but the result replaces your reference at @p image, which is
 * unchanged on failure. If that is the only one and the memory is the library's, the memory is
 * resized, so that a large image is never held twice. Pointers to its texels are void afterwards.
 * Since 0.2.
 */
TEXSURF_API texsurf_status texsurf_image_change_levels(texsurf_image **image, uint32_t levels,
                                                       texsurf_error *err);

TEXSURF_API texsurf_image *texsurf_image_retain(texsurf_image *image);
TEXSURF_API void texsurf_image_release(texsurf_image *image);

/** Fill in @p size bytes of @p desc, with its defaults spelled out. */
TEXSURF_API void texsurf_image_get_desc(const texsurf_image *image, texsurf_array_desc *desc,
                                        size_t size);

/** The first texel of a level, which smaller levels follow; NULL past the last. */
TEXSURF_API void *texsurf_image_get_data(const texsurf_image *image, uint32_t level);

/** The bytes of all levels. */
TEXSURF_API uint64_t texsurf_image_get_size(const texsurf_image *image);

/** Keep a copy of @p size bytes under @p key, such as "KTXorientation". NULL removes the key. */
TEXSURF_API texsurf_status texsurf_image_set_metadata(texsurf_image *image, const char *key,
                                                      const void *value, size_t size,
                                                      texsurf_error *err);

/** Set each key of @p source in @p target too. If memory runs out, only some are. Since 0.2. */
TEXSURF_API texsurf_status texsurf_image_copy_metadata(texsurf_image *target,
                                                       const texsurf_image *source,
                                                       texsurf_error *err);

/** The key at @p index, in sorted order; NULL past the last. Valid until the metadata changes. */
TEXSURF_API const char *texsurf_image_get_metadata_key(const texsurf_image *image, size_t index);

/** The value of @p key, or NULL. A NUL follows its bytes, whose count goes to @p size if given. */
TEXSURF_API const void *texsurf_image_get_metadata(const texsurf_image *image, const char *key,
                                                   size_t *size);

/**
 * Whether the image says where it lies in the world, as a NIfTI scan does. If so, @p affine
 * receives 3x4 numbers, row by row, that take the indices x, y, z and 1 of a texel of level 0 to
 * the place of its centre. They are the metadata `texsurf.affine`. A copy of a level or a slice
 * gets its own. Since 0.2.
 */
TEXSURF_API int texsurf_image_get_affine(const texsurf_image *image, double affine[12]);

/** Set those numbers, or remove them for NULL. Fails only for lack of memory. Since 0.2. */
TEXSURF_API texsurf_status texsurf_image_set_affine(texsurf_image *image, const double affine[12],
                                                    texsurf_error *err);

/** As texsurf_array_write(). */
TEXSURF_API texsurf_status texsurf_image_write(texsurf_image *image, const texsurf_region *region,
                                               const texsurf_source *source, texsurf_error *err);

/** As texsurf_array_read(). */
TEXSURF_API texsurf_status texsurf_image_read(const texsurf_image *image,
                                              const texsurf_region *region,
                                              const texsurf_target *target, texsurf_error *err);

/** As texsurf_array_copy(). */
TEXSURF_API texsurf_status texsurf_image_copy(texsurf_image *target,
                                              const texsurf_region *target_region,
                                              const texsurf_image *source,
                                              const texsurf_region *source_region,
                                              texsurf_error *err);

/** As texsurf_array_clear(). */
TEXSURF_API texsurf_status texsurf_image_clear(texsurf_image *image, const texsurf_region *region,
                                               const double value[4], texsurf_error *err);

/** As texsurf_array_generate_mips(), to the bit. */
TEXSURF_API texsurf_status texsurf_image_generate_mips(texsurf_image *image,
                                                       const texsurf_mips *mips,
                                                       texsurf_error *err);

/**
 * As texsurf_texture_sample() on a texture made with @p sampler and @p view. What the CPU cannot
 * predict, such as anisotropy with the trilinear shortcut, is refused.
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
 * Have @p watcher told of the work that this thread asks for from now on, and on this thread. It is
 * not copied, so keep it until you replace it; NULL ends the watch. Fails only for lack of memory,
 * or without an `advance`. Since 0.2.
 */
TEXSURF_API texsurf_status texsurf_watch_work(const texsurf_watcher *watcher, texsurf_error *err);

TEXSURF_END_DECLS

#endif
