/* The end of a context's kernels. It stands apart so that a static link can leave the PTX out. */
#include "cuda/runtime/builtin.h"

#include <stdlib.h>

void txs_builtins_unload(txs_builtins *builtins)
{
    for (size_t i = 0; i < TXS_BUILTIN_BUCKETS; i++) {
        for (txs_builtin *kernel = builtins->buckets[i]; kernel; kernel = kernel->next) {
            if (kernel->module)
                txs_cu.module_unload(kernel->module);
        }
    }
}

void txs_builtin_list_free(txs_builtin *list)
{
    for (txs_builtin *next; list; list = next) {
        next = list->next;
        free(list);
    }
}

void txs_builtins_free(txs_builtins *builtins)
{
    for (size_t i = 0; i < TXS_BUILTIN_BUCKETS; i++)
        txs_builtin_list_free(builtins->buckets[i]);
}
