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

/** What the bytes start as. For PTX they must reach past the first comments. */
TEXSURF_API texsurf_code_kind texsurf_code_get_kind(const void *data, size_t size);

/**
 * Refuse what loading would: no code, too much, a binary shorter than its header says, or a cubin
 * that needs a symbol from another.
 */
TEXSURF_API texsurf_status texsurf_check_code(const void *data, size_t size, texsurf_error *err);

/** What was learnt from a text. It does not change, and does not keep the text. */
typedef struct texsurf_ptx texsurf_ptx;

/** The most bytes of PTX that the library reads or loads. */
#define TEXSURF_PTX_MAX_SIZE 0x10000000U

/**
 * Read PTX that ends after @p size bytes, or at a NUL before that. The time taken is in proportion
 * to the size. Only the structure is checked: the driver may still refuse an instruction.
 */
TEXSURF_API texsurf_status texsurf_ptx_read(const void *text, size_t size, texsurf_ptx **out,
                                            texsurf_error *err);

/**
 * Read the PTX inside a fatbin, which may be compressed. A module does this itself. Does not wait.
 * Since 0.2.
 *
 * @param data          the fatbin, of @p size bytes; it is not kept
 * @param architecture  90 is sm_90. Of several texts, the newest that such a GPU can run is read,
 *                      or else the oldest. 0 reads the newest of all
 * @param out           receives the PTX, or NULL on failure; drop it with texsurf_ptx_release()
 * @return as texsurf_ptx_read(); or ::TEXSURF_E_NOT_FOUND, with the cause, if the fatbin has no PTX
 *         that can be unpacked
 */
TEXSURF_API texsurf_status texsurf_ptx_read_fatbin(const void *data, size_t size,
                                                   uint32_t architecture, texsurf_ptx **out,
                                                   texsurf_error *err);

/**
 * Refuse PTX whose instructions use a function or variable of another file, as loading it would.
 * Code from `-rdc` may be such. Does not wait.
 *
 * @param ptx  from texsurf_ptx_read() or texsurf_ptx_read_fatbin(); it is not kept
 * @return ::TEXSURF_E_NOT_FOUND, with the rule `module-unlinked` and the first such symbol
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_ptx_check_linked(const texsurf_ptx *ptx, texsurf_error *err);

TEXSURF_API texsurf_ptx *texsurf_ptx_retain(texsurf_ptx *ptx);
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

/** Fill in @p size bytes of @p info. */
TEXSURF_API void texsurf_ptx_get_info(const texsurf_ptx *ptx, texsurf_ptx_info *info, size_t size);

/** The kernel at @p index, in the order of the text; NULL past the last. */
TEXSURF_API const texsurf_signature *texsurf_ptx_get_signature(const texsurf_ptx *ptx,
                                                               uint32_t index);

/**
 * Find a kernel by its symbol, or by as much of its C++ name as tells it from the others: "fill",
 * "fx::fill<float, 3>" or "fill(int*)". The error lists the candidates.
 */
TEXSURF_API texsurf_status texsurf_ptx_find_signature(const texsurf_ptx *ptx, const char *name,
                                                      const texsurf_signature **out,
                                                      texsurf_error *err);

/**
 * A `__device__` or `__constant__` variable from which some kernel takes a handle; NULL past the
 * last. It has the variable's name, and one parameter that stands for the variable's bytes, with
 * the uses of all kernels. It lives as long as @p ptx.
 *
 * @since 0.2
 */
TEXSURF_API const texsurf_signature *texsurf_ptx_get_variable(const texsurf_ptx *ptx,
                                                              uint32_t index);

TEXSURF_END_DECLS

#endif
