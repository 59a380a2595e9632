#include "support/driver.h"

#include <dlfcn.h>

any_function *driver_function(const char *symbol)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    void *address = library ? dlsym(library, symbol) : NULL;
    if (!address)
        ck_abort_msg("libcuda.so.1 lacks %s", symbol);
    any_function *function;
    memcpy(&function, &address, sizeof function);
    return function;
}

CUcontext current_context(void)
{
    CUcontext current = NULL;
    DRIVER(cuCtxGetCurrent)(&current);
    return current;
}
