/* The insides of modules and kernels. */
#ifndef TXS_CUDA_MODULE_MODULE_H
#define TXS_CUDA_MODULE_MODULE_H

#include "core/launch/launch.h"
#include "core/ptx/ptx.h"
#include "cuda/module/last_launch.h"
#include "cuda/runtime/object.h"

#include <texsurf/kernel.h>

struct texsurf_module {
    txs_object base;
    CUmodule handle;
    texsurf_program *program; /* May be NULL. */
    texsurf_ptx *ptx;         /* May be NULL. */
    uint32_t kernel_count;
    const char **names; /* The PTX's, or else our own list of the driver's strings. */
};

struct texsurf_kernel {
    txs_object base; /* The parent is the module, unless the kernel is wrapped. */
    CUfunction handle;
    txs_launch_target target;
    texsurf_signature own_signature; /* From the driver, for want of PTX. */
    atomic_bool has_all_shared;      /* The driver's cap on dynamic shared memory is lifted. */
    txs_last_launch last_launch;
};

/* A target that can look into arguments. With a context, that must be current during checks. */
txs_launch_target txs_make_launch_target(const texsurf_profile *profile,
                                         const texsurf_signature *signature,
                                         const texsurf_context *context);

#endif
