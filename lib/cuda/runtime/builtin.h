/* The library's own kernels, whose embedded PTX is loaded module by module on first use. */
#ifndef TXS_CUDA_RUNTIME_BUILTIN_H
#define TXS_CUDA_RUNTIME_BUILTIN_H

#include "core/base/arithmetic.h"
#include "cuda/runtime/driver.h"

#include <texsurf/context.h>

#include <stdatomic.h>

enum {
    TXS_MAX_BUILTIN_MODULES = 48
};

typedef struct txs_builtins {
    _Atomic(CUmodule) modules[TXS_MAX_BUILTIN_MODULES];
    atomic_bool too_new; /* The driver has refused our PTX for its version. */
} txs_builtins;

/* A kernel and the shape to launch it in. */
typedef struct txs_builtin_launch {
    const char *module; /* Its file's name, such as "copy/copy.ptx". */
    const char *kernel;
    unsigned grid[3];
    unsigned block[3];
} txs_builtin_launch;

/* Launch a kernel whose one parameter is a struct. The context must be current. */
texsurf_status txs_builtin_run(texsurf_context *context, const txs_builtin_launch *launch,
                               void *parameter, CUstream stream, texsurf_error *err);

/* Load a module now. TEXSURF_E_OLD_DRIVER says that the driver cannot read our PTX. */
texsurf_status txs_builtin_load(texsurf_context *context, const char *module, texsurf_error *err);

void txs_builtins_unload(txs_builtins *builtins);

#endif
