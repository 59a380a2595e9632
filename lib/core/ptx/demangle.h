/* Symbols as C++ spells them, as far as kernels' names need it. */
#ifndef TXS_CORE_PTX_DEMANGLE_H
#define TXS_CORE_PTX_DEMANGLE_H

#include <stddef.h>

enum {
    TXS_MAX_DEMANGLED = 2048
};

/* Such as "fx::fill<float, 3>(float*)". A part that is absent or was not understood is empty. */
typedef struct txs_demangled {
    char text[TXS_MAX_DEMANGLED];
    size_t name_end; /* 0 if the symbol is not mangled. */
    size_t arguments_end;
    size_t params_end;
} txs_demangled;

void txs_demangle(const char *symbol, txs_demangled *out);

#endif
