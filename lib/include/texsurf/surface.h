/**
 * @file
 * Surface objects: raw loads and stores on one level, from kernels.
 */
#ifndef TEXSURF_SURFACE_H
#define TEXSURF_SURFACE_H

#include <texsurf/array.h>

TEXSURF_BEGIN_DECLS

/** The handle through which a kernel reads and writes one level of an array. */
typedef struct texsurf_surface texsurf_surface;

/**
 * Create a surface on one level of @p array, which it keeps alive.
 *
 * @param out  receives the surface; drop it with texsurf_surface_release()
 * @return ::TEXSURF_OK; `level-range`; `surface-format` for a block format; or `surface-flag` if
 *         the array lacks ::TEXSURF_ARRAY_SURFACE, as the very largest do
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_surface_create(texsurf_array *array, uint32_t level,
                                                  texsurf_surface **out, texsurf_error *err);

/**
 * Borrow a `CUsurfObject` of @p context. Its descriptor is read from the driver.
 *
 * @param out  receives the surface; drop it with texsurf_surface_release()
 * @return ::TEXSURF_OK, or `foreign-handle` if the driver does not know @p handle
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_surface_wrap(texsurf_context *context, uint64_t handle,
                                                const texsurf_loan *loan, texsurf_surface **out,
                                                texsurf_error *err);

/** Add a reference. Returns @p surface. @since 0.1 */
TEXSURF_API texsurf_surface *texsurf_surface_retain(texsurf_surface *surface);

/** Drop a reference. Queued work may go on using the surface: see context.h. @since 0.1 */
TEXSURF_API void texsurf_surface_release(texsurf_surface *surface);

/**
 * Drop a reference, which only the work now queued on @p stream still uses: see context.h.
 *
 * @return ::TEXSURF_OK; or `stream-context` or `capture-order`, after a plain release
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_surface_release_after(texsurf_surface *surface,
                                                         struct CUstream_st *stream,
                                                         texsurf_error *err);

/** Returns the context that the surface belongs to. @since 0.1 */
TEXSURF_API texsurf_context *texsurf_surface_get_context(const texsurf_surface *surface);

/** Returns the `CUsurfObject`, which has a meaning only in the surface's context. @since 0.1 */
TEXSURF_API uint64_t texsurf_surface_get_handle(const texsurf_surface *surface);

/** Fill in @p desc with the shape, format and size of the surface's level. @since 0.1 */
TEXSURF_API void texsurf_surface_get_desc(const texsurf_surface *surface, texsurf_array_desc *desc,
                                          size_t size);

TEXSURF_END_DECLS

#endif
