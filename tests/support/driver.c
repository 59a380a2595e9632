#include "support/driver.h"

#include "core/base/symbol.h"

any_function *driver_function(const char *symbol)
{
    any_function *function;
    if (!txs_find_function(dlopen("libcuda.so.1", RTLD_NOW), symbol, &function))
        ck_abort_msg("libcuda.so.1 lacks %s", symbol);
    return function;
}

CUcontext current_context(void)
{
    CUcontext current = NULL;
    DRIVER(cuCtxGetCurrent)(&current);
    return current;
}
