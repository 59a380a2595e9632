/* The library's own kernels, which a context assembles and loads on first use, and then keeps. */
#ifndef TXS_CUDA_RUNTIME_BUILTIN_H
#define TXS_CUDA_RUNTIME_BUILTIN_H

#include "core/base/arithmetic.h"
#include "cuda/runtime/driver.h"
#include "jobs.h"

#include <texsurf/context.h>

#include <stdatomic.h>

/* A loaded kernel. The choices are few and small, which bounds how many there can be. */
typedef struct txs_builtin {
    struct txs_builtin *next;
    CUmodule module; /* Of several that share one, only the first has it. */
    CUfunction function;
    const char *kernel;
    unsigned choices[TXS_MAX_CHOICES];
} txs_builtin;

enum {
    TXS_BUILTIN_BUCKETS = 64
};

typedef struct txs_builtins {
    /* A list only grows, at its head, so readers need no lock. A race may load a kernel twice. */
    _Atomic(txs_builtin *) buckets[TXS_BUILTIN_BUCKETS];
    _Atomic CUresult refusal; /* Why none of them can load here, once that is known. */
} txs_builtins;

static inline bool txs_builtins_refused(const txs_builtins *builtins)
{
    return atomic_load(&builtins->refusal) != CUDA_SUCCESS;
}

/* The compute capability, as 75 for 7.5. */
unsigned txs_capability(const texsurf_context *context);

/* A kernel and the shape to launch it in. */
typedef struct txs_builtin_launch {
    const char *kernel; /* The skeleton's name, as a string literal. */
    unsigned choices[TXS_MAX_CHOICES];
    unsigned grid[3];
    unsigned block[3];
    unsigned shared_bytes; /* Dynamic, up to the 48 KiB that every GPU has. */
} txs_builtin_launch;

/* Launch a kernel whose one parameter is a struct. The context must be current. */
texsurf_status txs_builtin_run(texsurf_context *context, const txs_builtin_launch *launch,
                               void *parameter, CUstream stream, texsurf_error *err);

/* Load a list of kernels as one module. After success the context has them, and it is empty. */
texsurf_status txs_builtins_load(texsurf_context *context, txs_builtin **list, texsurf_error *err);
void txs_builtin_list_free(txs_builtin *list);

/* The two steps of a context's end: the first only where the driver can be reached. */
void txs_builtins_unload(txs_builtins *builtins);
void txs_builtins_free(txs_builtins *builtins);

#endif
