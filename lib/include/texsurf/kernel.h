/**
 * @file
 * Kernels, and launching them.
 */
#ifndef TEXSURF_KERNEL_H
#define TEXSURF_KERNEL_H

#include <texsurf/launch.h>
#include <texsurf/module.h>

TEXSURF_BEGIN_DECLS

typedef struct texsurf_kernel texsurf_kernel;

/**
 * Find a kernel, which keeps @p module alive. Drop it with texsurf_kernel_release().
 *
 * @param name  its symbol; a template instance as it was named to the compiler; or its C++ name,
 *              as for texsurf_ptx_find_signature()
 */
TEXSURF_API texsurf_status texsurf_module_get_kernel(texsurf_module *module, const char *name,
                                                     texsurf_kernel **out, texsurf_error *err);

/**
 * Borrow a `CUfunction` of @p context, or a `CUkernel` cast to one, whose function in @p context
 * then is the handle. Its parameters are those that the driver tells of.
 */
TEXSURF_API texsurf_status texsurf_kernel_wrap(texsurf_context *context, struct CUfunc_st *handle,
                                               const texsurf_loan *loan, texsurf_kernel **out,
                                               texsurf_error *err);

TEXSURF_API texsurf_kernel *texsurf_kernel_retain(texsurf_kernel *kernel);
TEXSURF_API void texsurf_kernel_release(texsurf_kernel *kernel);

/** Release it after the work now queued on @p stream, as context.h describes. @since 0.2 */
TEXSURF_API texsurf_status texsurf_kernel_release_after(texsurf_kernel *kernel,
                                                        struct CUstream_st *stream,
                                                        texsurf_error *err);

TEXSURF_API texsurf_context *texsurf_kernel_get_context(const texsurf_kernel *kernel);
TEXSURF_API struct CUfunc_st *texsurf_kernel_get_handle(const texsurf_kernel *kernel);
TEXSURF_API const texsurf_signature *texsurf_kernel_get_signature(const texsurf_kernel *kernel);

/**
 * Check a launch as texsurf/launch.h describes, and queue it. The arguments' objects may be
 * released as soon as this returns.
 */
TEXSURF_API texsurf_status texsurf_kernel_launch(texsurf_kernel *kernel,
                                                 const texsurf_launch *launch,
                                                 const texsurf_arg *args, size_t count,
                                                 struct CUstream_st *stream, texsurf_error *err);

/** Make a launch's checks and queue nothing. The rest is as for texsurf_check_launch(). */
TEXSURF_API texsurf_status texsurf_kernel_check(const texsurf_kernel *kernel,
                                                const texsurf_launch *launch,
                                                const texsurf_arg *args, size_t count,
                                                texsurf_report *report, texsurf_error *err);

TEXSURF_END_DECLS

#endif
