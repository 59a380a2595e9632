/* Handing code to the driver, and making sense of a refusal. */
#ifndef TXS_CUDA_MODULE_JIT_H
#define TXS_CUDA_MODULE_JIT_H

#include "cuda/runtime/context.h"

#include <texsurf/report.h>

/* The code is aligned as malloc's memory is, and a NUL follows it. The context must be current. */
texsurf_status txs_jit_load(const texsurf_context *context, const char *code, size_t size,
                            texsurf_report *report, CUmodule *out, texsurf_error *err);

/* The architecture of the context's GPU: 90 is sm_90. */
uint32_t txs_context_architecture(const texsurf_context *context);

/* The length of a log's line, as far as a message can quote it. */
int txs_quoted_length(const char *line);

#endif
