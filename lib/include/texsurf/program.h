/**
 * @file
 * Compiling CUDA source with NVRTC, which needs no GPU.
 *
 * NVRTC 12 or 13 is opened on first use and stays open. It is the library that the environment
 * variable `TEXSURF_NVRTC` names, if that is set. Otherwise it is sought by the dynamic linker,
 * under `CUDA_HOME`, `CUDA_PATH`, `CONDA_PREFIX` and `/usr/local/cuda`, and where the build found
 * it, unless that was inside the source or build tree.
 */
#ifndef TEXSURF_PROGRAM_H
#define TEXSURF_PROGRAM_H

#include <texsurf/report.h>

TEXSURF_BEGIN_DECLS

/** What the compiler made. It does not change. */
typedef struct texsurf_program texsurf_program;

/**
 * Source, and how to compile it. Set `source` or `path`. Each list ends with NULL, or is NULL.
 * `<texsurf/device.cuh>` and the common standard headers are built in, and the toolkit's are found
 * if they are installed. Text is UTF-8, with or without a byte order mark.
 */
typedef struct texsurf_program_desc {
    uint32_t struct_size;
    uint32_t architecture; /**< 90 is sm_90. For texsurf_module_compile(), 0 is the GPU's. */
    const char *source;
    uint64_t source_size; /**< Bytes; 0 if it ends with a NUL. */
    /** The file to read; or with `source`, its name in messages. Headers beside it are found. */
    const char *path;
    const char *const *defines;      /**< Each "NAME" or "NAME=VALUE". */
    const char *const *include_dirs; /**< Folders to search for headers. */
    const char *const *headers;      /**< Headers in memory: a name, then its text, for each. */
    const char *const *instances;    /**< Of kernel templates, such as "blur<float, 3>". */
    const char *const *options;      /**< For NVRTC itself, such as "-G" or "--use_fast_math". */
    texsurf_report *report;          /**< Receives the whole log, warnings too. May be NULL. */
} texsurf_program_desc;

#define TEXSURF_PROGRAM_DESC(...) TEXSURF_STRUCT(texsurf_program_desc, __VA_ARGS__)

/** A list for ::texsurf_program_desc. C only. */
#define TEXSURF_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/**
 * Compile CUDA source.
 *
 * @param out  receives the program; drop it with texsurf_program_release()
 * @return ::TEXSURF_OK; ::TEXSURF_E_NO_COMPILER without NVRTC; ::TEXSURF_E_IO if the file cannot be
 *         read; `compile-architecture`; or ::TEXSURF_E_COMPILE, with the log's first error
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_program_create(const texsurf_program_desc *desc,
                                                  texsurf_program **out, texsurf_error *err);

/** Add a reference. Returns @p program. @since 0.1 */
TEXSURF_API texsurf_program *texsurf_program_retain(texsurf_program *program);

/** Drop a reference. The last one frees it, with all that its getters returned. @since 0.1 */
TEXSURF_API void texsurf_program_release(texsurf_program *program);

/**
 * Returns the PTX, which ends in a NUL. Its length goes to @p size, unless that is NULL.
 *
 * @since 0.1
 */
TEXSURF_API const char *texsurf_program_get_ptx(const texsurf_program *program, size_t *size);

/**
 * Get the machine code.
 *
 * @param size  receives its bytes; may be NULL
 * @return the cubin; or NULL if NVRTC is older than the architecture, whose driver then takes the
 *         PTX
 * @since 0.1
 */
TEXSURF_API const void *texsurf_program_get_cubin(const texsurf_program *program, size_t *size);

/**
 * Returns the symbol of one of the descriptor's `instances`, or NULL unless @p instance is spelled
 * as it was there.
 *
 * @since 0.1
 */
TEXSURF_API const char *texsurf_program_get_symbol(const texsurf_program *program,
                                                   const char *instance);

/** Returns the version of the NVRTC that compiled it: 12040 is 12.4. @since 0.1 */
TEXSURF_API uint32_t texsurf_program_get_compiler_version(const texsurf_program *program);

TEXSURF_END_DECLS

#endif
