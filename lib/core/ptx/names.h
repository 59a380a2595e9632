/* Kernels' names, as C++ spells them and as it mangles them. */
#ifndef TXS_CORE_PTX_NAMES_H
#define TXS_CORE_PTX_NAMES_H

#include "core/base/fail.h"

enum {
    TXS_MAX_NAME = 512
};

/* Allocate a copy with a NUL at its end. */
texsurf_status txs_copy_text(const char *text, size_t length, char **out, texsurf_error *err);

/* "fx::fill" for "_ZN2fx4fillIfEEvPT_", in `buffer`. Any other kind of symbol is returned as is. */
const char *txs_plain_name(const char *symbol, char buffer[TXS_MAX_NAME]);

/* The symbol of a variable in a namespace, such as "fx::table". False for any other name. */
bool txs_mangle_variable(const char *name, char symbol[TXS_MAX_NAME]);

/* Find a symbol, or else the only one whose plain name is `wanted` or ends in it. */
texsurf_status txs_find_kernel_name(const char *const *symbols, uint32_t count, const char *wanted,
                                    uint32_t *index, texsurf_error *err);

#endif
