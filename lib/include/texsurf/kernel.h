/**
 * @file
 * Kernels, and launching them.
 */
#ifndef TEXSURF_KERNEL_H
#define TEXSURF_KERNEL_H

#include <texsurf/launch.h>
#include <texsurf/module.h>

TEXSURF_BEGIN_DECLS

/** A `__global__` function that is ready to launch, with what is known of its parameters. */
typedef struct texsurf_kernel texsurf_kernel;

/**
 * Find a kernel, which keeps @p module alive.
 *
 * @param name  its symbol; a template instance as it was named to the compiler; or its C++ name, as
 *              for texsurf_ptx_find_signature()
 * @param out   receives the kernel; drop it with texsurf_kernel_release()
 * @return ::TEXSURF_OK; or `kernel-name` or `kernel-ambiguous`, with a list of the candidates
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_module_get_kernel(texsurf_module *module, const char *name,
                                                     texsurf_kernel **out, texsurf_error *err);

/**
 * Borrow a `CUfunction` of @p context. A `CUkernel` may be cast to one, and stands for its function
 * in @p context. Launches can check only the number and sizes of its arguments, and that from the
 * driver of CUDA 12.4 on.
 *
 * @param out  receives the kernel; drop it with texsurf_kernel_release()
 * @return ::TEXSURF_OK, or a failure of the driver
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_kernel_wrap(texsurf_context *context, struct CUfunc_st *handle,
                                               const texsurf_loan *loan, texsurf_kernel **out,
                                               texsurf_error *err);

/** Add a reference. Returns @p kernel. @since 0.1 */
TEXSURF_API texsurf_kernel *texsurf_kernel_retain(texsurf_kernel *kernel);

/** Drop a reference. Queued work may go on using the kernel: see context.h. @since 0.1 */
TEXSURF_API void texsurf_kernel_release(texsurf_kernel *kernel);

/**
 * Drop a reference, which only the work now queued on @p stream still uses: see context.h.
 *
 * @return ::TEXSURF_OK; or `stream-context` or `capture-order`, after a plain release
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_kernel_release_after(texsurf_kernel *kernel,
                                                        struct CUstream_st *stream,
                                                        texsurf_error *err);

/** Returns the context that the kernel belongs to. @since 0.1 */
TEXSURF_API texsurf_context *texsurf_kernel_get_context(const texsurf_kernel *kernel);

/** Returns the `CUfunction`. @since 0.1 */
TEXSURF_API struct CUfunc_st *texsurf_kernel_get_handle(const texsurf_kernel *kernel);

/** Returns what is known of the kernel's parameters, which the kernel owns. @since 0.1 */
TEXSURF_API const texsurf_signature *texsurf_kernel_get_signature(const texsurf_kernel *kernel);

/**
 * Check a launch as launch.h describes, and queue it. The arguments' objects may be released as
 * soon as this returns. A fault of the kernel shows in a later call that waits.
 *
 * @param args  one for each parameter of the kernel, in order; @p count says how many
 * @return ::TEXSURF_OK, or a failure of texsurf_kernel_check()
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_kernel_launch(texsurf_kernel *kernel,
                                                 const texsurf_launch *launch,
                                                 const texsurf_arg *args, size_t count,
                                                 struct CUstream_st *stream, texsurf_error *err);

/**
 * Make all of a launch's checks, and queue nothing. The parameters and the report are as for
 * texsurf_check_launch().
 *
 * @return as that call; `object-context` or `arg-handle` for an object or a handle that the
 *         kernel's context does not know; or `launch-cooperative` for a grid that cannot all be
 *         resident
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_kernel_check(const texsurf_kernel *kernel,
                                                const texsurf_launch *launch,
                                                const texsurf_arg *args, size_t count,
                                                texsurf_report *report, texsurf_error *err);

/** What the driver says of a kernel's machine code. @since 0.2 */
typedef struct texsurf_kernel_info {
    uint32_t struct_size;
    uint32_t registers;   /**< For each thread. */
    uint32_t local_bytes; /**< For each thread: its stack, and registers that did not fit. */
    uint32_t static_shared_bytes;
    uint32_t constant_bytes;
    uint32_t max_threads;         /**< In a block. */
    uint32_t ptx_architecture;    /**< That it was compiled for: 90 is compute_90. */
    uint32_t binary_architecture; /**< That it was assembled for. */
    uint32_t required_cluster[3]; /**< All zeros if it names none. */
    int32_t shared_percent;       /**< As texsurf_kernel_prefer_shared() set it, or -1. */
} texsurf_kernel_info;

/**
 * Fill in @p info with what the driver says of the kernel's machine code.
 *
 * @return ::TEXSURF_OK, or a failure of the driver
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_kernel_get_info(const texsurf_kernel *kernel,
                                                   texsurf_kernel_info *info, size_t size,
                                                   texsurf_error *err);

/**
 * Hint at how to divide the memory that serves both as shared memory and as the texture cache. It
 * holds for later launches of the same `CUfunction`. Does not wait.
 *
 * @param percent  of the most shared memory there can be, from 0 to 100; -1 leaves it to the driver
 * @return ::TEXSURF_OK, or `unknown-value` for any other @p percent
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_kernel_prefer_shared(texsurf_kernel *kernel, int32_t percent,
                                                        texsurf_error *err);

/** How much of a launch the GPU holds at once. @since 0.2 */
typedef struct texsurf_occupancy {
    uint32_t struct_size;
    uint32_t block[3]; /**< That the figures are for. */
    uint32_t blocks_per_multiprocessor;
    uint32_t multiprocessors;
    /** On the whole GPU, in whole clusters. A cooperative grid can have no more. */
    uint32_t resident_blocks;
    uint32_t best_threads; /**< The size of block that would keep the most threads resident. */
} texsurf_occupancy;

/**
 * Fill in @p occupancy with how many blocks of a launch the GPU holds at once.
 *
 * @param launch  is checked as in a launch, but needs no `extent` or `grid`, and may be NULL. With
 *                no `extent` and no `block`, the block is the required one, or of `best_threads`
 * @return ::TEXSURF_OK; or `launch-block`, `launch-shared` or `launch-cluster` for a shape that the
 *         kernel cannot have
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_kernel_get_occupancy(texsurf_kernel *kernel,
                                                        const texsurf_launch *launch,
                                                        texsurf_occupancy *occupancy, size_t size,
                                                        texsurf_error *err);

TEXSURF_END_DECLS

#endif
