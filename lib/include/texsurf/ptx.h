/**
 * @file
 * Telling kinds of code apart, and reading PTX for its kernels' signatures.
 * Nothing here needs a driver.
 */
#ifndef TEXSURF_PTX_H
#define TEXSURF_PTX_H

#include <texsurf/signature.h>

TEXSURF_BEGIN_DECLS

typedef uint32_t texsurf_code_kind;
enum {
    TEXSURF_CODE_NONE = 0, /**< Source, perhaps. */
    TEXSURF_CODE_PTX = 1,
    TEXSURF_CODE_CUBIN = 2,
    TEXSURF_CODE_FATBIN = 3,
};

/**
 * Returns the kind of code that the bytes start as. For PTX they must reach past the first
 * comments.
 *
 * @since 0.1
 */
TEXSURF_API texsurf_code_kind texsurf_code_get_kind(const void *data, size_t size);

/**
 * Check PTX, a cubin or a fatbin as loading it would, as far as that needs no driver.
 *
 * @return ::TEXSURF_OK; `module-content` if it is none of those, or is cut short; `ptx-size`; or
 *         `module-unlinked` for a cubin that needs a symbol from another
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_check_code(const void *data, size_t size, texsurf_error *err);

/** What was learnt from a text. It does not change, and does not keep the text. */
typedef struct texsurf_ptx texsurf_ptx;

/** The most bytes of PTX that the library reads or loads. */
#define TEXSURF_PTX_MAX_SIZE 0x10000000U

/**
 * Read PTX that ends after @p size bytes, or at a NUL before that. The time taken is in proportion
 * to the size. Only the structure is checked: the driver may still refuse an instruction.
 *
 * @param out  receives the PTX; drop it with texsurf_ptx_release()
 * @return ::TEXSURF_OK; `ptx-syntax`, with the line; `ptx-size` past ::TEXSURF_PTX_MAX_SIZE; or
 *         `text-encoding` for UTF-16
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_ptx_read(const void *text, size_t size, texsurf_ptx **out,
                                            texsurf_error *err);

/**
 * Read the PTX inside a fatbin, which may be compressed. A module does this itself.
 *
 * @param data          the fatbin, of @p size bytes; it is not kept
 * @param architecture  90 is sm_90. Of several texts, the newest that such a GPU can run is read,
 *                      or else the oldest. 0 reads the newest of all
 * @param out           receives the PTX; drop it with texsurf_ptx_release()
 * @return as texsurf_ptx_read(); or `fatbin-ptx`, with the cause, if the fatbin has no PTX that can
 *         be unpacked
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_ptx_read_fatbin(const void *data, size_t size,
                                                   uint32_t architecture, texsurf_ptx **out,
                                                   texsurf_error *err);

/**
 * Refuse PTX whose instructions use a function or variable of another file, as loading it would.
 * Code from `-rdc` may be such.
 *
 * @param ptx  from texsurf_ptx_read() or texsurf_ptx_read_fatbin(); it is not kept
 * @return ::TEXSURF_OK, or `module-unlinked` with the first such symbol
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_ptx_check_linked(const texsurf_ptx *ptx, texsurf_error *err);

/** Add a reference. Returns @p ptx. @since 0.1 */
TEXSURF_API texsurf_ptx *texsurf_ptx_retain(texsurf_ptx *ptx);

/** Drop a reference. The last one frees it, with all that its getters returned. @since 0.1 */
TEXSURF_API void texsurf_ptx_release(texsurf_ptx *ptx);

typedef struct texsurf_ptx_info {
    uint32_t struct_size;
    uint32_t kernels;
    uint32_t version_major;
    uint32_t version_minor;
    const char *target;      /**< Such as "sm_90". */
    uint32_t driver_version; /**< The oldest that will do, from 12000: 12040 is CUDA 12.4. */
    uint32_t reserved;
} texsurf_ptx_info;

/** Fill in @p info with the text's version, its target and its count of kernels. @since 0.1 */
TEXSURF_API void texsurf_ptx_get_info(const texsurf_ptx *ptx, texsurf_ptx_info *info, size_t size);

/** Returns the kernel at @p index, in the order of the text, or NULL past the last. @since 0.1 */
TEXSURF_API const texsurf_signature *texsurf_ptx_get_signature(const texsurf_ptx *ptx,
                                                               uint32_t index);

/**
 * Find a kernel by its symbol, or by as much of its C++ name as tells it from the others: "fill",
 * "fx::fill<float, 3>" or "fill(int*)". Give every template argument, the default ones too.
 *
 * @param out  receives the signature, which @p ptx owns
 * @return ::TEXSURF_OK; or `kernel-name` or `kernel-ambiguous`, with a list of the candidates
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_ptx_find_signature(const texsurf_ptx *ptx, const char *name,
                                                      const texsurf_signature **out,
                                                      texsurf_error *err);

/**
 * Describe a `__device__` or `__constant__` variable from which some kernel takes a handle. The
 * signature has the variable's name, and one parameter that stands for the variable's bytes, with
 * the uses of all kernels.
 *
 * @return the signature at @p index, which @p ptx owns; or NULL past the last
 * @since 0.2
 */
TEXSURF_API const texsurf_signature *texsurf_ptx_get_variable(const texsurf_ptx *ptx,
                                                              uint32_t index);

TEXSURF_END_DECLS

#endif
