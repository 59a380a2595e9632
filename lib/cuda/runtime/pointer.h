/* What the driver knows of an address. The context must be current. */
#ifndef TXS_CUDA_RUNTIME_POINTER_H
#define TXS_CUDA_RUNTIME_POINTER_H

#include "cuda/runtime/context.h"

typedef enum txs_residence {
    TXS_PAGEABLE, /* Or no memory at all: the driver has not heard of it. */
    TXS_PINNED,
    TXS_MANAGED,
    TXS_THIS_DEVICE,
    TXS_OTHER_DEVICE,
} txs_residence;

typedef struct txs_pointer {
    txs_residence residence;
    uint64_t for_kernels; /* The address by which this context's kernels reach it, or 0. */
    void *for_host;
    uint64_t available; /* Bytes from the address on; where there is no telling, all wanted. */
} txs_pointer;

/* Look up the bytes [address, address + wanted). */
texsurf_status txs_pointer_find(const texsurf_context *context, uint64_t address, uint64_t wanted,
                                txs_pointer *out, texsurf_error *err);

/* The same, refusing what is not the driver's memory or not long enough. name is the field. */
texsurf_status txs_pointer_require(const texsurf_context *context, const char *name,
                                   uint64_t address, uint64_t wanted, txs_pointer *out,
                                   texsurf_error *err);

/*
 * The same for work on a stream. What a capture has allocated is unknown to the driver until the
 * graph runs, so during one, an unknown address passes unless it is the host's.
 */
texsurf_status txs_pointer_require_on(const texsurf_context *context, CUstream stream,
                                      const char *name, uint64_t address, uint64_t wanted,
                                      txs_pointer *out, texsurf_error *err);

#endif
