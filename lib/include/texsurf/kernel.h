/**
 * @file
 * Kernels, their arguments, and launches.
 */
#ifndef TEXSURF_KERNEL_H
#define TEXSURF_KERNEL_H

#include <texsurf/module.h>
#include <texsurf/surface.h>
#include <texsurf/texture.h>

TEXSURF_BEGIN_DECLS

typedef struct texsurf_kernel texsurf_kernel;

/** Find a kernel, which keeps @p module alive. Drop it with texsurf_kernel_release(). */
TEXSURF_API texsurf_status texsurf_module_get_kernel(texsurf_module *module, const char *name,
                                                     texsurf_kernel **out, texsurf_error *err);

TEXSURF_API texsurf_kernel *texsurf_kernel_retain(texsurf_kernel *kernel);
TEXSURF_API void texsurf_kernel_release(texsurf_kernel *kernel);

TEXSURF_API struct CUfunc_st *texsurf_kernel_get_handle(const texsurf_kernel *kernel);

/** One argument. Its layout is fixed; make it with the calls below. It holds no reference. */
typedef struct texsurf_arg {
    uint32_t kind;
    uint32_t reserved;
    const void *object;
    uint64_t value;
    uint64_t size;
} texsurf_arg;

TEXSURF_API texsurf_arg texsurf_arg_texture(const texsurf_texture *texture);
TEXSURF_API texsurf_arg texsurf_arg_surface(const texsurf_surface *surface);
TEXSURF_API texsurf_arg texsurf_arg_buffer(const texsurf_buffer *buffer);
TEXSURF_API texsurf_arg texsurf_arg_i32(int32_t value);
TEXSURF_API texsurf_arg texsurf_arg_u32(uint32_t value);
TEXSURF_API texsurf_arg texsurf_arg_i64(int64_t value);
TEXSURF_API texsurf_arg texsurf_arg_u64(uint64_t value);
TEXSURF_API texsurf_arg texsurf_arg_f32(float value);
TEXSURF_API texsurf_arg texsurf_arg_f64(double value);

/** The shape of a launch. Set `extent` or `grid`. On the second and third axes, 0 is 1. */
typedef struct texsurf_launch {
    uint32_t struct_size;
    uint32_t extent[3];    /**< Threads to cover. Blocks are whole, so the kernel checks bounds. */
    uint32_t grid[3];      /**< Blocks. */
    uint32_t block[3];     /**< Threads in a block; with `extent`, all zeros chooses for you. */
    uint32_t shared_bytes; /**< Dynamic shared memory. */
    uint32_t flags;
} texsurf_launch;

#define TEXSURF_LAUNCH(...) TEXSURF_STRUCT(texsurf_launch, __VA_ARGS__)

/** Queue a launch. The arguments' objects may be released as soon as this returns. */
TEXSURF_API texsurf_status texsurf_kernel_launch(texsurf_kernel *kernel,
                                                 const texsurf_launch *launch,
                                                 const texsurf_arg *args, size_t count,
                                                 struct CUstream_st *stream, texsurf_error *err);

TEXSURF_END_DECLS

#endif
