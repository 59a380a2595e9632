/**
 * @file
 * Surface objects: raw loads and stores on one level, from kernels.
 */
#ifndef TEXSURF_SURFACE_H
#define TEXSURF_SURFACE_H

#include <texsurf/array.h>

TEXSURF_BEGIN_DECLS

typedef struct texsurf_surface texsurf_surface;

/**
 * Create a surface on one level of @p array, which it keeps alive. The array needs
 * ::TEXSURF_ARRAY_SURFACE, which block formats and the very largest sizes cannot have.
 */
TEXSURF_API texsurf_status texsurf_surface_create(texsurf_array *array, uint32_t level,
                                                  texsurf_surface **out, texsurf_error *err);

/** Borrow a `CUsurfObject` of @p context. Its descriptor is read from the driver. */
TEXSURF_API texsurf_status texsurf_surface_wrap(texsurf_context *context, uint64_t handle,
                                                const texsurf_loan *loan, texsurf_surface **out,
                                                texsurf_error *err);

TEXSURF_API texsurf_surface *texsurf_surface_retain(texsurf_surface *surface);
TEXSURF_API void texsurf_surface_release(texsurf_surface *surface);

/** Release it after the work now queued on @p stream, as context.h describes. @since 0.2 */
TEXSURF_API texsurf_status texsurf_surface_release_after(texsurf_surface *surface,
                                                         struct CUstream_st *stream,
                                                         texsurf_error *err);

TEXSURF_API texsurf_context *texsurf_surface_get_context(const texsurf_surface *surface);

/** The `CUsurfObject`. It means this surface only in this surface's context. */
TEXSURF_API uint64_t texsurf_surface_get_handle(const texsurf_surface *surface);

/** Fill in @p size bytes of @p desc with the shape, format and size of the surface's level. */
TEXSURF_API void texsurf_surface_get_desc(const texsurf_surface *surface, texsurf_array_desc *desc,
                                          size_t size);

TEXSURF_END_DECLS

#endif
