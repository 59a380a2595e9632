/* Compiling, for the files that share the work. */
#ifndef TXS_CUDA_MODULE_PROGRAM_H
#define TXS_CUDA_MODULE_PROGRAM_H

#include "core/base/embedded.h"
#include "core/base/vector.h"
#include "cuda/module/nvrtc.h"

#include <texsurf/program.h>

/* As texsurf_program_create, from our own copy of a descriptor. The driver's version may be 0. */
texsurf_status txs_program_create(const texsurf_program_desc *desc, uint32_t driver_version,
                                  texsurf_program **out, texsurf_error *err);

/* texsurf/device.cuh and all that it includes. */
extern const txs_embedded txs_device_headers[];

/* A descriptor in NVRTC's terms. */
typedef struct txs_invocation {
    txs_outcome outcome;
    TXS_VECTOR(char *) options; /* Owned. */
    TXS_VECTOR(const char *) header_names;
    TXS_VECTOR(const char *) header_texts;
} txs_invocation;

/* Dispose of the invocation whether this fails or not. */
texsurf_status txs_invocation_prepare(txs_invocation *invocation, const txs_nvrtc *nvrtc,
                                      const texsurf_program_desc *desc, texsurf_error *err);
void txs_invocation_dispose(txs_invocation *invocation);

#endif
