/* Device memory for the length of some work. The context must be current. */
#ifndef TXS_CUDA_RUNTIME_LIFETIME_TEMPORARY_H
#define TXS_CUDA_RUNTIME_LIFETIME_TEMPORARY_H

#include "cuda/runtime/lifetime/graph_memory.h"

typedef struct txs_temporaries {
    _Atomic(CUmemoryPool) pool; /* Made on first use. */
    txs_graph_memories of_graphs;
} txs_temporaries;

/*
 * The memory serves the work that is queued between these two calls. Giving it back returns
 * `so_far` if that is a failure.
 */
texsurf_status txs_temporary_take(texsurf_context *context, uint64_t bytes, CUstream stream,
                                  CUdeviceptr *out, texsurf_error *err);
texsurf_status txs_temporary_give_back(texsurf_context *context, CUdeviceptr address,
                                       CUstream stream, texsurf_status so_far, texsurf_error *err);

/* Return to the driver what the pool keeps. */
void txs_temporaries_trim(txs_temporaries *temporaries);
void txs_temporaries_destroy(txs_temporaries *temporaries);

#endif
