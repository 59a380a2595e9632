/**
 * @file
 * What is known of a kernel without running it: its parameters, and what it does with them.
 */
#ifndef TEXSURF_SIGNATURE_H
#define TEXSURF_SIGNATURE_H

#include <texsurf/error.h>

TEXSURF_BEGIN_DECLS

/** It and its strings live as long as the PTX or the kernel that it came from. */
typedef struct texsurf_signature texsurf_signature;

/** As a parameter count: the kernel came without PTX, and the driver is older than CUDA 12.4. */
#define TEXSURF_PARAMS_UNKNOWN 0xFFFFFFFFU

typedef struct texsurf_signature_info {
    uint32_t struct_size;
    uint32_t params;        /**< A count, or ::TEXSURF_PARAMS_UNKNOWN. */
    const char *name;       /**< The symbol, such as "_ZN2fx4fillEPf". */
    const char *plain_name; /**< Such as "fx::fill". */
    const char *reference;  /**< A texture or surface reference that it uses, or NULL. */
    uint32_t uses;
    uint32_t max_threads;       /**< In a block; 0 if the kernel sets no bound. */
    uint32_t required_block[3]; /**< All zeros if any block will do. */
    uint32_t reserved;
} texsurf_signature_info;

/** Fill in @p info with the kernel's names, counts and launch bounds. @since 0.1 */
TEXSURF_API void texsurf_signature_get_info(const texsurf_signature *signature,
                                            texsurf_signature_info *info, size_t size);

typedef struct texsurf_param_info {
    uint32_t struct_size;
    uint32_t size;    /**< Bytes. */
    const char *name; /**< As the PTX has it; "" without PTX. */
    const char *type; /**< Such as "u64", or "b8" for a struct; "" without PTX. */
} texsurf_param_info;

/** Fill in @p info with the parameter at @p index, or with zeros past the last. @since 0.1 */
TEXSURF_API void texsurf_signature_get_param(const texsurf_signature *signature, uint32_t index,
                                             texsurf_param_info *info, size_t size);

/** What an instruction does with a handle. */
typedef uint32_t texsurf_access;
enum {
    TEXSURF_ACCESS_TEXTURE_FETCH = 1, /**< `tex` and `tld4`. */
    TEXSURF_ACCESS_TEXTURE_QUERY = 2, /**< `txq`. */
    TEXSURF_ACCESS_SURFACE_READ = 3,  /**< `suld`. */
    TEXSURF_ACCESS_SURFACE_WRITE = 4, /**< `sust` and `sured`. */
    TEXSURF_ACCESS_SURFACE_QUERY = 5, /**< `suq`. */
};

/** As an offset into a variable: it is indexed at run time. @since 0.2 */
#define TEXSURF_OFFSET_ANY 0xFFFFFFFFU

/** An instruction that a parameter can reach. Of several that ask the same of it, the first. */
typedef struct texsurf_use_info {
    uint32_t struct_size;
    texsurf_access access;
    const char *instruction; /**< Such as "tex.2d.v4.f32.f32". */
    uint32_t param;
    uint32_t offset; /**< Bytes into the parameter, if that is a struct; or ::TEXSURF_OFFSET_ANY. */
    uint32_t line;   /**< In the PTX, from 1. */
    /** 0 if the handle also goes where it cannot be followed, so that launches do not check it. */
    uint32_t checked;
} texsurf_use_info;

/**
 * Fill in @p info with the use at @p index, or with zeros past the last. Uses are in the order of
 * their parameters.
 *
 * @since 0.1
 */
TEXSURF_API void texsurf_signature_get_use(const texsurf_signature *signature, uint32_t index,
                                           texsurf_use_info *info, size_t size);

TEXSURF_END_DECLS

#endif
