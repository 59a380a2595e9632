/*
 * Temporary memory for captured work. A graph with a node that allocates can be neither cloned nor
 * instantiated twice, so this is plain memory, kept until the driver says that the graph is gone.
 */
#ifndef TXS_CUDA_RUNTIME_LIFETIME_GRAPH_MEMORY_H
#define TXS_CUDA_RUNTIME_LIFETIME_GRAPH_MEMORY_H

#include "cuda/runtime/driver.h"

#include <texsurf/context.h>

#include <pthread.h>
#include <stdatomic.h>

typedef struct txs_graph_memories {
    pthread_mutex_t lock;
    struct txs_graph_memory *resting;
    _Atomic(struct txs_graph_memory *) taken; /* In use by calls under way. */
} txs_graph_memories;

/* For a stream that is being captured. Later calls on it share the memory once it is given back. */
texsurf_status txs_graph_memory_take(texsurf_context *context, uint64_t bytes, CUstream stream,
                                     CUdeviceptr *out, texsurf_error *err);

/* False if the address is no graph's. */
bool txs_graph_memory_give_back(txs_graph_memories *memories, CUdeviceptr address);

/* Retire the memory of graphs that are gone, or at the context's end that of all. */
void txs_graph_memories_retire(txs_graph_memories *memories, bool all);

#endif
