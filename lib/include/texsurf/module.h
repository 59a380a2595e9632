/**
 * @file
 * Modules: your kernels, loaded into a context.
 */
#ifndef TEXSURF_MODULE_H
#define TEXSURF_MODULE_H

#include <texsurf/buffer.h>
#include <texsurf/launch.h>
#include <texsurf/program.h>
#include <texsurf/ptx.h>

TEXSURF_BEGIN_DECLS

/** Compiled code in a context: its kernels and its variables. */
typedef struct texsurf_module texsurf_module;

/**
 * One of several pieces of code to link: PTX, or a cubin, fatbin or program that was compiled with
 * `-rdc=true`. Set one of `data`, `path` and `program`. Its layout is fixed. @since 0.2
 */
typedef struct texsurf_module_part {
    const void *data;
    uint64_t size;
    const char *path;
    texsurf_program *program;
} texsurf_module_part;

/** Bits of texsurf_module_desc::jit_flags. @since 0.2 */
enum {
    TEXSURF_JIT_LINE_INFO = 1 << 0,   /**< Keep line numbers, for profilers. */
    TEXSURF_JIT_DEBUG = 1 << 1,       /**< Keep what a debugger needs. */
    TEXSURF_JIT_UNOPTIMIZED = 1 << 2, /**< Compile fast, into slow code. */
    TEXSURF_JIT_VERBOSE = 1 << 3,     /**< Log each kernel's registers and memory in the report. */
};

/** Where the code is. Set one of `data`, `path`, `program` and `parts`. */
typedef struct texsurf_module_desc {
    uint32_t struct_size;
    uint32_t reserved;
    const void *data; /**< PTX, a cubin or a fatbin. It needs no closing NUL and is not kept. */
    uint64_t size;    /**< Its bytes. */
    const char *path; /**< A file of the same. */
    texsurf_program *program;
    /** The PTX that a cubin was made from, to check handles by; for a fatbin, NULL is its own. */
    texsurf_ptx *ptx;
    texsurf_report *report; /**< Receives the driver's whole log. May be NULL. */
    /** To link into one module. Handles are checked by the PTX that the parts have. Since 0.2. */
    const texsurf_module_part *parts;
    uint32_t part_count;
    /** These three are for the driver's compiler, so only PTX heeds them. Since 0.2. */
    uint32_t jit_flags;
    uint32_t max_registers; /**< For each thread; 0 leaves it to the compiler. */
    uint32_t min_threads;   /**< Use few enough registers for a block of so many; 0 asks nothing. */
} texsurf_module_desc;

#define TEXSURF_MODULE_DESC(...) TEXSURF_STRUCT(texsurf_module_desc, __VA_ARGS__)

/**
 * Load a module. The driver waits for every running kernel to do that, so under
 * ::TEXSURF_CONTEXT_NEVER_STALL call this within texsurf_context_preload(). PTX that the driver
 * takes is loaded even if texsurf_ptx_read() cannot read it.
 *
 * @param out  receives the module; drop it with texsurf_module_release()
 * @return ::TEXSURF_OK; ::TEXSURF_E_IO if the file cannot be read; a failure of
 *         texsurf_check_code(); ::TEXSURF_E_COMPILE, with the first fault that the driver found;
 *         `ptx-version` for PTX that is newer than the driver; or `module-architecture` for another
 *         GPU's code
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_module_create(texsurf_context *context,
                                                 const texsurf_module_desc *desc,
                                                 texsurf_module **out, texsurf_error *err);

/**
 * Load PTX, a cubin or a fatbin from @p size bytes at @p data, which are not kept.
 *
 * @return as texsurf_module_create(), which waits in the same way
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_module_load(texsurf_context *context, const void *data,
                                               size_t size, texsurf_module **out,
                                               texsurf_error *err);

/**
 * Load PTX, a cubin or a fatbin from a file.
 *
 * @return as texsurf_module_create(), which waits in the same way
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_module_load_file(texsurf_context *context, const char *path,
                                                    texsurf_module **out, texsurf_error *err);

/**
 * Compile source for the context's GPU, with an NVRTC that suits its driver, and load it. The load
 * waits for every running kernel.
 *
 * @param out  receives the module; drop it with texsurf_module_release()
 * @return ::TEXSURF_OK, or a failure of texsurf_program_create() or texsurf_module_create()
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_module_compile(texsurf_context *context,
                                                  const texsurf_program_desc *desc,
                                                  texsurf_module **out, texsurf_error *err);

/**
 * Borrow a `CUmodule` of @p context.
 *
 * @param ptx  what it was made from, so that launches can check handles; may be NULL. The module
 *             retains it
 * @param out  receives the module; drop it with texsurf_module_release()
 * @return ::TEXSURF_OK, or a failure of the driver
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_module_wrap(texsurf_context *context, struct CUmod_st *handle,
                                               texsurf_ptx *ptx, const texsurf_loan *loan,
                                               texsurf_module **out, texsurf_error *err);

/** Add a reference. Returns @p module. @since 0.1 */
TEXSURF_API texsurf_module *texsurf_module_retain(texsurf_module *module);

/** Drop a reference. Queued work may go on using the module: see context.h. @since 0.1 */
TEXSURF_API void texsurf_module_release(texsurf_module *module);

/**
 * Drop a reference, which only the work now queued on @p stream still uses: see context.h.
 *
 * @return ::TEXSURF_OK; or `stream-context` or `capture-order`, after a plain release
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_module_release_after(texsurf_module *module,
                                                        struct CUstream_st *stream,
                                                        texsurf_error *err);

/** Returns the context that the module belongs to. @since 0.1 */
TEXSURF_API texsurf_context *texsurf_module_get_context(const texsurf_module *module);

/** Returns the `CUmodule`. @since 0.1 */
TEXSURF_API struct CUmod_st *texsurf_module_get_handle(const texsurf_module *module);

/** Returns the program that the module came from, or NULL. Its code can be cached. @since 0.1 */
TEXSURF_API texsurf_program *texsurf_module_get_program(const texsurf_module *module);

/**
 * Returns the symbol of the kernel at @p index, or NULL past the last. Without PTX, a driver before
 * CUDA 12.4 lists none.
 *
 * @since 0.1
 */
TEXSURF_API const char *texsurf_module_get_kernel_name(const texsurf_module *module,
                                                       uint32_t index);

/**
 * Find a `__device__` or `__constant__` variable, as a buffer that keeps @p module alive.
 *
 * @param name  its symbol, or its C++ name with all its namespaces
 * @param out   receives the buffer; drop it with texsurf_buffer_release()
 * @return ::TEXSURF_OK, or `global-name` if there is no such variable
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_module_get_global(texsurf_module *module, const char *name,
                                                     texsurf_buffer **out, texsurf_error *err);

/**
 * Queue a store of a texture or a surface in a variable. With PTX, it is first checked as an
 * argument is, against what the module's kernels do with those bytes. It does not wait, and can be
 * captured. The variable holds no reference: release the object after the last launch that uses it.
 *
 * @param name    as for texsurf_module_get_global()
 * @param offset  bytes into the variable, a multiple of 8
 * @param handle  from texsurf_arg_texture(), texsurf_arg_surface() or texsurf_arg_handle(), and
 *                perhaps texsurf_arg_waive()
 * @return ::TEXSURF_OK; `global-name`; `arg-offset` for a place outside the variable; or an
 *         argument's failure, as in texsurf_kernel_check()
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_module_set_handle(texsurf_module *module, const char *name,
                                                     uint64_t offset, texsurf_arg handle,
                                                     struct CUstream_st *stream,
                                                     texsurf_error *err);

TEXSURF_END_DECLS

#endif
