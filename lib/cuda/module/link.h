/* Getting at a module's code: one piece of it, or several parts linked into one. */
#ifndef TXS_CUDA_MODULE_LINK_H
#define TXS_CUDA_MODULE_LINK_H

#include "cuda/runtime/context.h"

#include <texsurf/module.h>

/* The driver takes no size, so it gets a copy that ends as it expects. Free it whatever happens. */
texsurf_status txs_copy_code(const texsurf_module_part *part, char **code, size_t *size,
                             texsurf_error *err);

/* Code that we cannot read must still run, so it only goes without its checks, and with a note. */
texsurf_status txs_forgive_unread(const texsurf_error *failure, texsurf_report *report,
                                  texsurf_error *err);

/* Free the cubin and release the PTX whatever happens. */
typedef struct txs_linked {
    char *cubin;
    size_t size;
    texsurf_ptx *ptx; /* Of all parts that have any, or NULL. */
} txs_linked;

texsurf_status txs_link(texsurf_context *context, const texsurf_module_desc *desc, txs_linked *out,
                        texsurf_error *err);

#endif
