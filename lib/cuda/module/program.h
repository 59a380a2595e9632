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

/* Stand-ins for the host's standard headers, such as "std/cmath.cuh". */
extern const txs_embedded txs_standard_headers[];

/* A descriptor in NVRTC's terms. */
typedef struct txs_invocation {
    txs_outcome outcome;
    const char *path; /* The source's, for messages and for the headers beside it. */
    const char *source;
    TXS_VECTOR(char *) options; /* Owned. */
    TXS_VECTOR(char *) kept;    /* Owned: names and texts that the other members point to. */
    bool is_mended;
    uint32_t given_headers; /* How many headers it had before it was mended. */
    char toolkit[PATH_MAX]; /* Once mended, the full path of the toolkit's headers; or empty. */
    TXS_VECTOR(const char *) header_names;
    TXS_VECTOR(const char *) header_texts;
} txs_invocation;

/* Dispose of the invocation whether this fails or not. */
texsurf_status txs_invocation_prepare(txs_invocation *invocation, const txs_nvrtc *nvrtc,
                                      const texsurf_program_desc *desc, const char *source,
                                      texsurf_error *err);
void txs_invocation_dispose(txs_invocation *invocation);

/* Its index, or UINT32_MAX. */
uint32_t txs_invocation_find_header(const txs_invocation *invocation, const char *name);

/* The first of a name stands, so a caller can replace a header of ours. */
void txs_invocation_add_header(txs_invocation *invocation, const char *name, const char *text);

/* After a failure, supply headers that may mend it. False if they cannot, or were tried. */
bool txs_invocation_mend_headers(txs_invocation *invocation, const txs_nvrtc *nvrtc,
                                 const char *log);

#endif
