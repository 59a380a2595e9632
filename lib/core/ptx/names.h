/* Kernels' names, as C++ spells them and as it mangles them. */
#ifndef TXS_CORE_PTX_NAMES_H
#define TXS_CORE_PTX_NAMES_H

#include "core/base/fail.h"

enum {
    TXS_MAX_NAME = 512
};

/* Allocate a copy with a NUL at its end. */
texsurf_status txs_copy_text(const char *text, size_t length, char **out, texsurf_error *err);

/* The symbol of a variable in a namespace, such as "fx::table". False for any other name. */
bool txs_mangle_variable(const char *name, char symbol[TXS_MAX_NAME]);

/* Whether the driver defines the symbol, as it does for printf. */
bool txs_is_system_call(const char *symbol, size_t length);

/* Refuse code that was not linked. `missing` is a symbol that it needs, or NULL if none is known.
 */
texsurf_status txs_fail_unlinked(const char *missing, texsurf_error *err);

/*
 * Find a symbol, or else the only kernel that C++ could call `wanted`. Its namespaces, template
 * arguments and parameters may each be left out.
 */
texsurf_status txs_find_kernel_name(const char *const *symbols, uint32_t count, const char *wanted,
                                    uint32_t *index, texsurf_error *err);

#endif
