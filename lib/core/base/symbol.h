/* Finding functions in a library that was opened at run time. */
#ifndef TXS_CORE_BASE_SYMBOL_H
#define TXS_CORE_BASE_SYMBOL_H

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

/* Set the pointer at `function`, to which ISO C has no cast. A NULL library has no functions. */
static inline bool txs_find_function(void *library, const char *name, void *function)
{
    void *address = library ? dlsym(library, name) : NULL;
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

#endif
