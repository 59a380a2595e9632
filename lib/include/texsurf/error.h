/**
 * @file
 * What went wrong: a status for programs, a rule for tests, a message for people.
 */
#ifndef TEXSURF_ERROR_H
#define TEXSURF_ERROR_H

#include <texsurf/api.h>

TEXSURF_BEGIN_DECLS

/** The outcome of a call. Later releases may add causes: treat an unknown one as a failure. */
typedef uint32_t texsurf_status;
enum {
    TEXSURF_OK = 0,
    TEXSURF_E_INVALID = 1,       /**< The input breaks a rule. Nothing was done. */
    TEXSURF_E_UNSUPPORTED = 2,   /**< Sound, but beyond this device, driver or library. */
    TEXSURF_E_NOT_FOUND = 3,     /**< Nothing has that name. */
    TEXSURF_E_NOMEM = 4,         /**< Out of host memory. */
    TEXSURF_E_DEVICE_NOMEM = 5,  /**< Out of device memory. */
    TEXSURF_E_NO_DRIVER = 6,     /**< `libcuda.so.1` is missing or cannot start. */
    TEXSURF_E_STUB_DRIVER = 7,   /**< `libcuda.so.1` is the toolkit's stub for linking. */
    TEXSURF_E_OLD_DRIVER = 8,    /**< The driver is too old for the library, or for this PTX. */
    TEXSURF_E_NO_DEVICE = 9,     /**< The driver sees no GPU. */
    TEXSURF_E_FORKED = 10,       /**< CUDA was started before this process was forked. */
    TEXSURF_E_CONTEXT_LOST = 11, /**< A kernel faulted. All that is left to do is to release. */
    TEXSURF_E_DRIVER = 12,       /**< Any other failure of the driver. */
    TEXSURF_E_NO_COMPILER = 13,  /**< NVRTC is missing. */
    TEXSURF_E_COMPILE = 14,      /**< Source or PTX does not compile. */
    TEXSURF_E_IO = 15,           /**< A file cannot be opened, read or written. */
    TEXSURF_E_BAD_FILE = 16,     /**< A file's content is damaged, or of no known type. */
    TEXSURF_E_CANCELLED = 17,    /**< Your callback stopped a streamed call. Since 0.2. */
};

/**
 * Told, on the calling thread, that @p done of about @p total bytes have been read or written: for
 * a file, every few MiB or more often. Return 0 to go on. Anything else makes the call fail, with
 * ::TEXSURF_E_IO for a file and else with ::TEXSURF_E_CANCELLED.
 */
typedef int (*texsurf_progress)(void *user, uint64_t done, uint64_t total);

/** A rule that input must keep. Its number and its id never change. */
typedef uint32_t texsurf_rule;
enum {
    TEXSURF_RULE_NONE = 0,
#define TEXSURF_RULE_ROW(name, number, id, status, source, reason, remedy)                         \
    TEXSURF_RULE_##name = (number),
#include <texsurf/rules.def>
#undef TEXSURF_RULE_ROW
};

/** One failure. Its layout is fixed, and it needs no setting up or freeing. */
typedef struct texsurf_error {
    texsurf_status status;
    texsurf_rule rule;     /**< ::TEXSURF_RULE_NONE if the input was not at fault. */
    int32_t driver_result; /**< The `CUresult`, or 0 if the driver was not involved. */
    uint32_t reserved[5];
    /** One line: the field, its value, the limit, the remedy, and the rule's id in brackets. */
    char message[992];
} texsurf_error;

/** Returns a static name such as "context-lost", or NULL for an unknown status. @since 0.1 */
TEXSURF_API const char *texsurf_status_get_name(texsurf_status status);

/** Who insists on a rule. */
typedef uint32_t texsurf_rule_source;
enum {
    TEXSURF_RULE_SOURCE_LIBRARY = 1,  /**< It concerns this library's own calls or files. */
    TEXSURF_RULE_SOURCE_DRIVER = 2,   /**< The driver refuses too, without saying why. */
    TEXSURF_RULE_SOURCE_STRICTER = 3, /**< The driver may accept, and give wrong results. */
};

/** A row of the table of rules. The strings are static. */
typedef struct texsurf_rule_info {
    uint32_t struct_size;
    texsurf_rule rule;
    texsurf_status status; /**< What a call returns when the rule is broken. */
    texsurf_rule_source source;
    const char *id; /**< Such as "pitch-alignment". */
    const char *reason;
    const char *remedy;
} texsurf_rule_info;

/**
 * Step through the table of rules.
 *
 * @param rule  ::TEXSURF_RULE_NONE asks for the first
 * @return the next rule, or ::TEXSURF_RULE_NONE after the last
 * @since 0.1
 */
TEXSURF_API texsurf_rule texsurf_rule_next(texsurf_rule rule);

/** Returns a static id such as "pitch-alignment", or NULL for an unknown rule. @since 0.1 */
TEXSURF_API const char *texsurf_rule_get_id(texsurf_rule rule);

/** Fill in @p info with a row of the table, or with zeros for an unknown rule. @since 0.1 */
TEXSURF_API void texsurf_rule_get_info(texsurf_rule rule, texsurf_rule_info *info, size_t size);

TEXSURF_END_DECLS

#endif
