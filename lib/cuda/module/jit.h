/* Handing code to the driver, and making sense of a refusal. */
#ifndef TXS_CUDA_MODULE_JIT_H
#define TXS_CUDA_MODULE_JIT_H

#include "cuda/runtime/context.h"

#include <texsurf/module.h>

/* It is aligned as malloc's memory is, and a NUL follows it. */
typedef struct txs_jit_code {
    const char *bytes;
    size_t size;
    const char *name; /* For the linker's messages. */
} txs_jit_code;

/* Both take the options and the report from the descriptor. The context must be current. */
texsurf_status txs_jit_load(const texsurf_context *context, txs_jit_code code,
                            const texsurf_module_desc *desc, CUmodule *out, texsurf_error *err);

/* Link as many as the descriptor has parts, into a cubin for the caller to free. */
texsurf_status txs_jit_link(const texsurf_context *context, const txs_jit_code *parts,
                            const texsurf_module_desc *desc, char **cubin, size_t *size,
                            texsurf_error *err);

/* The architecture of the context's GPU: 90 is sm_90. */
uint32_t txs_context_architecture(const texsurf_context *context);

/* The length of a log's line, as far as a message can quote it. */
int txs_quoted_length(const char *line);

#endif
