/**
 * @file
 * Contexts, and what becomes of released objects.
 *
 * A released object may still be in use by queued work, so it is retired, and ends later.
 *
 * **A plain release** allows for work on any stream. The object ends after all work that the
 * context has: on texsurf_context_collect(), when the context and its last object are released,
 * when memory is short, and once the retired objects outgrow their bound. The driver cannot tell
 * when that work is done without ruining a capture in progress, so set
 * ::TEXSURF_CONTEXT_NEVER_STALL or ::TEXSURF_CONTEXT_MANUAL_COLLECT if there may be one. A last
 * release during a capture is put off until the same `CUcontext` is next collected.
 *
 * **A release in stream order,** such as texsurf_texture_release_after(), says that all work that
 * used this reference is done once the work now queued on one stream is. If every reference is
 * dropped that way, the object and its loan end with no wait, in texsurf_context_poll() or in a
 * later release. A child's reference to its parent follows the child. Destroying an array, a buffer
 * or a module of the library's own waits for every running kernel, so those are left to a collect,
 * and a create with an equal descriptor reuses the array or the buffer.
 *
 * Such a release accepts NULL. It fails for a stream of another context, or for one that is being
 * captured, and then drops the reference as a plain release would. Like a plain one, it waits only
 * to keep the retired objects within their bound.
 */
#ifndef TEXSURF_CONTEXT_H
#define TEXSURF_CONTEXT_H

#include <texsurf/profile.h>

TEXSURF_BEGIN_DECLS

/** A CUDA context on one GPU. Every object on that GPU belongs to one. */
typedef struct texsurf_context texsurf_context;

/** Bits of texsurf_context_desc::flags. */
enum {
    /** Create a context of our own, not the device's primary one, which cudart shares. */
    TEXSURF_CONTEXT_PRIVATE = 1 << 0,
    /** Collect only when told to, and at the very end. No create or other release then waits. */
    TEXSURF_CONTEXT_MANUAL_COLLECT = 1 << 1,
    /**
     * No call waits for other streams' work or disturbs a capture, but those that ask for a wait:
     * a synchronize, a collect, a preload and the context's last release. What would have to is
     * refused (`would-stall`), as a create is while retired objects are over their bound.
     * Since 0.2.
     */
    TEXSURF_CONTEXT_NEVER_STALL = 1 << 2,
};

/** NULL or all zeros is the primary context of device 0. */
typedef struct texsurf_context_desc {
    uint32_t struct_size;
    uint32_t device;
    uint32_t flags; /**< `TEXSURF_CONTEXT_` bits. */
    /** The bound on retired objects. 0 is 4096, or 65,536 of those that can end with no wait. */
    uint32_t max_retired_objects;
    /**
     * The bound on their memory, lent memory included. 0 is 256 MiB; past that default, only the
     * library's own memory causes a wait.
     */
    uint64_t max_retired_bytes;
    /**
     * How many threads, the caller's included, may share a large copy of pageable memory; 0 and 1
     * start none, and more than 16 count as 16. All callers share them. They start with the first
     * such copy and sleep until the context ends. The context keeps 4 MiB of pinned memory for
     * each, or for the caller alone, and up to twice that once several callers have copied at the
     * same time.
     */
    uint32_t copy_threads;
    uint32_t reserved;
} texsurf_context_desc;

#define TEXSURF_CONTEXT_DESC(...) TEXSURF_STRUCT(texsurf_context_desc, __VA_ARGS__)

/**
 * Open the driver if need be, and take or create a context. It does not become current.
 *
 * @param desc  NULL is the primary context of device 0
 * @param out   receives the context; drop it with texsurf_context_release()
 * @return ::TEXSURF_OK, a failure of texsurf_device_get_count(), or `device-index`
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_context_create(const texsurf_context_desc *desc,
                                                  texsurf_context **out, texsurf_error *err);

/**
 * Borrow a context of yours. Destroy it only after its loan has ended.
 *
 * @param handle  a `CUcontext`, or NULL for the one that is current
 * @param desc    may be NULL; the handle decides the device, and it cannot be private
 * @param out     receives the context; drop it with texsurf_context_release()
 * @return ::TEXSURF_OK; `no-current-context`; or `conflicting-fields` for ::TEXSURF_CONTEXT_PRIVATE
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_context_wrap(struct CUctx_st *handle,
                                                const texsurf_context_desc *desc,
                                                const texsurf_loan *loan, texsurf_context **out,
                                                texsurf_error *err);

/** Add a reference. Returns @p context. @since 0.1 */
TEXSURF_API texsurf_context *texsurf_context_retain(texsurf_context *context);

/**
 * Drop a reference. Every object holds one too. Dropping the last waits for all work in the
 * context, as texsurf_context_collect() does, so hold the context until a wait suits you.
 *
 * @since 0.1
 */
TEXSURF_API void texsurf_context_release(texsurf_context *context);

/** Returns the `CUcontext`. @since 0.1 */
TEXSURF_API struct CUctx_st *texsurf_context_get_handle(const texsurf_context *context);

/** Returns the number of the context's GPU, from 0. @since 0.1 */
TEXSURF_API uint32_t texsurf_context_get_device(const texsurf_context *context);

/**
 * Make the context current on this thread, for calls of the driver or of another library. Pushes
 * nest, and each needs a texsurf_context_pop() on the same thread. It takes no reference, and does
 * not wait.
 *
 * @return ::TEXSURF_OK; or ::TEXSURF_E_CONTEXT_LOST if it was reset, and then nothing is pushed
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_context_push(texsurf_context *context, texsurf_error *err);

/**
 * Make the context that was current before the last push current again. Does not wait.
 *
 * @return ::TEXSURF_OK; or `context-stack`, with nothing changed, if @p context is not the current
 *         one
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_context_pop(texsurf_context *context, texsurf_error *err);

/** Returns the device's limits, which the context owns. @since 0.1 */
TEXSURF_API const texsurf_profile *texsurf_context_get_profile(const texsurf_context *context);

/** The memory of a device, and what a context's released objects still hold of it. */
typedef struct texsurf_memory_usage {
    uint32_t struct_size;
    uint32_t retired_objects;
    uint64_t retired_bytes; /**< About what a collect would free. */
    uint64_t free_bytes;    /**< On the device, which other contexts and processes share. */
    uint64_t total_bytes;
    /** Retired objects that had a plain release, and that no poll can end as yet. Since 0.2. */
    uint64_t unmarked_objects;
} texsurf_memory_usage;

/**
 * Fill in @p usage with the device's free memory, and with what a collect would add to it.
 *
 * @return ::TEXSURF_OK, or a failure of the driver
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_context_get_usage(texsurf_context *context,
                                                     texsurf_memory_usage *usage, size_t size,
                                                     texsurf_error *err);

/**
 * Wait for all work in the context.
 *
 * @return ::TEXSURF_OK, or ::TEXSURF_E_CONTEXT_LOST after a kernel's fault
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_context_synchronize(texsurf_context *context,
                                                       texsurf_error *err);

/**
 * Wait for all work in the context, then destroy every object released so far and end its loan. If
 * another thread is collecting too, it may end some of those loans a moment after this call
 * returns.
 *
 * @return ::TEXSURF_OK; or ::TEXSURF_E_CONTEXT_LOST after a kernel's fault, though the objects are
 *         still destroyed
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_context_collect(texsurf_context *context, texsurf_error *err);

/**
 * Destroy the released objects whose work is known to be done, and end their loans on this thread.
 * It never waits for the GPU, and disturbs no capture.
 *
 * @return ::TEXSURF_OK, or ::TEXSURF_E_CONTEXT_LOST after a kernel's fault
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_context_poll(texsurf_context *context, texsurf_error *err);

/** Makes library calls on @p stream, and passes their first failure on. @since 0.2 */
typedef texsurf_status texsurf_work(void *user, struct CUstream_st *stream, texsurf_error *err);

/**
 * Load the library's kernels for some work now, so that the work itself will not wait for them.
 *
 * @p work is called once, on this thread, with a stream on which the library's calls are checked
 * but read and write nothing. The kernels that they need are then loaded together, which waits for
 * every running kernel. Kernels are made for formats, shapes, alignments, sizes and directions of
 * maps, so name the work as it will be, each kind of it once.
 *
 * Within @p work, ::TEXSURF_CONTEXT_NEVER_STALL allows modules to be loaded, and work on any other
 * stream runs as usual.
 *
 * @param user  passed to @p work
 * @return ::TEXSURF_OK; the failure of @p work, after which nothing is loaded; or that of the load
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_context_preload(texsurf_context *context, texsurf_work *work,
                                                   void *user, texsurf_error *err);

TEXSURF_END_DECLS

#endif
