/**
 * @file
 * Texture objects: filtered, read-only access from kernels.
 */
#ifndef TEXSURF_TEXTURE_H
#define TEXSURF_TEXTURE_H

#include <texsurf/array.h>
#include <texsurf/buffer.h>

TEXSURF_BEGIN_DECLS

/** The handle through which a kernel samples an array or memory, with one sampler. */
typedef struct texsurf_texture texsurf_texture;

/** What a texture reads. */
typedef uint32_t texsurf_resource;
enum {
    TEXSURF_RESOURCE_ARRAY = 1,
    TEXSURF_RESOURCE_PITCHED = 2,
    TEXSURF_RESOURCE_LINEAR = 3,
};

/**
 * Create a texture on @p array, which it keeps alive.
 *
 * @param sampler  NULL takes the nearest texel, by texel coordinates, and clamps
 * @param view     NULL is all of the array that the sampler can show
 * @param out      receives the texture; drop it with texsurf_texture_release()
 * @return ::TEXSURF_OK, or a failure of texsurf_check_texture()
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_texture_create(texsurf_array *array,
                                                  const texsurf_sampler *sampler,
                                                  const texsurf_view *view, texsurf_texture **out,
                                                  texsurf_error *err);

/**
 * Rows of texels in memory, as a 2D texture. Set `buffer`, which the texture keeps alive, or
 * `device`, which you do. A pitched buffer supplies the fields that are left at 0.
 */
typedef struct texsurf_pitched_desc {
    uint32_t struct_size;
    texsurf_format format; /**< A plain format. */
    texsurf_buffer *buffer;
    uint64_t device; /**< A `CUdeviceptr`. */
    uint64_t offset; /**< Bytes. The first texel needs ::TEXSURF_LIMIT_BASE_ALIGNMENT. */
    uint32_t width;  /**< Texels. */
    uint32_t height;
    uint64_t pitch; /**< Bytes, a multiple of ::TEXSURF_LIMIT_PITCH_ALIGNMENT; 0 is tight. */
} texsurf_pitched_desc;

#define TEXSURF_PITCHED_DESC(...) TEXSURF_STRUCT(texsurf_pitched_desc, __VA_ARGS__)

/**
 * Create a 2D texture on pitched memory, with no copy. A launch sees what earlier launches wrote
 * there.
 *
 * @param sampler  may be NULL, as in texsurf_texture_create()
 * @param out      receives the texture; drop it with texsurf_texture_release()
 * @return ::TEXSURF_OK; a failure of texsurf_check_pitched(); or `memory-kind`, `memory-bounds` or
 *         `memory-device` for memory that the GPU cannot read
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_texture_create_pitched(texsurf_context *context,
                                                          const texsurf_pitched_desc *desc,
                                                          const texsurf_sampler *sampler,
                                                          texsurf_texture **out,
                                                          texsurf_error *err);

/** A run of texels in memory, fetched by integer index. Set `buffer` or `device`, as above. */
typedef struct texsurf_linear_desc {
    uint32_t struct_size;
    texsurf_format format; /**< A plain format. */
    texsurf_buffer *buffer;
    uint64_t device; /**< A `CUdeviceptr`. */
    uint64_t offset; /**< Bytes. The first texel needs ::TEXSURF_LIMIT_BASE_ALIGNMENT. */
    uint64_t width;  /**< Texels; with a buffer, 0 is the rest of it. */
} texsurf_linear_desc;

#define TEXSURF_LINEAR_DESC(...) TEXSURF_STRUCT(texsurf_linear_desc, __VA_ARGS__)

/**
 * Create a texture for `tex1Dfetch`. It has no sampler: an index out of range reads 0.
 *
 * @param out  receives the texture; drop it with texsurf_texture_release()
 * @return ::TEXSURF_OK; a failure of texsurf_check_linear(); or one of the memory, as in
 *         texsurf_texture_create_pitched()
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_texture_create_linear(texsurf_context *context,
                                                         const texsurf_linear_desc *desc,
                                                         texsurf_texture **out, texsurf_error *err);

/**
 * Borrow a `CUtexObject` of @p context. Its format and sampler are read from the driver.
 *
 * @param out  receives the texture; drop it with texsurf_texture_release()
 * @return ::TEXSURF_OK, or `foreign-handle` if the driver does not know @p handle
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_texture_wrap(texsurf_context *context, uint64_t handle,
                                                const texsurf_loan *loan, texsurf_texture **out,
                                                texsurf_error *err);

/** Add a reference. Returns @p texture. @since 0.1 */
TEXSURF_API texsurf_texture *texsurf_texture_retain(texsurf_texture *texture);

/** Drop a reference. Queued work may go on using the texture: see context.h. @since 0.1 */
TEXSURF_API void texsurf_texture_release(texsurf_texture *texture);

/**
 * Drop a reference, which only the work now queued on @p stream still uses: see context.h.
 *
 * @return ::TEXSURF_OK; or `stream-context` or `capture-order`, after a plain release
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_texture_release_after(texsurf_texture *texture,
                                                         struct CUstream_st *stream,
                                                         texsurf_error *err);

/** Returns the context that the texture belongs to. @since 0.1 */
TEXSURF_API texsurf_context *texsurf_texture_get_context(const texsurf_texture *texture);

/** Returns what the texture reads: an array, pitched memory or linear memory. @since 0.1 */
TEXSURF_API texsurf_resource texsurf_texture_get_resource(const texsurf_texture *texture);

/** Returns the `CUtexObject`, which has a meaning only in the texture's context. @since 0.1 */
TEXSURF_API uint64_t texsurf_texture_get_handle(const texsurf_texture *texture);

/** Fill in @p desc with what a kernel sees: the view's format, size and levels. @since 0.1 */
TEXSURF_API void texsurf_texture_get_desc(const texsurf_texture *texture, texsurf_array_desc *desc,
                                          size_t size);

/** Fill in @p sampler, with its defaults spelled out. @since 0.1 */
TEXSURF_API void texsurf_texture_get_sampler(const texsurf_texture *texture,
                                             texsurf_sampler *sampler, size_t size);

/**
 * Queue samples at many coordinates. It waits if either side is pageable memory.
 *
 * @param coords   a row of floats for each sample, as ::texsurf_batch describes
 * @param results  receives a row for each sample
 * @return ::TEXSURF_OK; `fetch-shape`, `gather-flag` or `gather-channel` for a fetch that the
 *         texture cannot make; or a failure that ::texsurf_source lists
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_texture_sample(texsurf_texture *texture,
                                                  const texsurf_batch *batch,
                                                  const texsurf_source *coords,
                                                  const texsurf_target *results,
                                                  struct CUstream_st *stream, texsurf_error *err);

TEXSURF_END_DECLS

#endif
