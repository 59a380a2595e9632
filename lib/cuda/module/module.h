/* The insides of modules and kernels. */
#ifndef TXS_CUDA_MODULE_MODULE_H
#define TXS_CUDA_MODULE_MODULE_H

#include "core/binary/cubin.h"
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
    const char *const *names;  /* The PTX's names, or else driver_names. */
    const char **driver_names; /* Our own list of the driver's strings. May be NULL. */
    char *cubin;               /* A copy, for what the driver does not tell. May be NULL. */
    size_t cubin_size;
    /* The driver says so once, and after that hands out kernels that would fault. */
    atomic_bool is_unlinked;
};

static inline txs_bytes txs_module_cubin(const texsurf_module *module)
{
    return (txs_bytes){(const uint8_t *)module->cubin, module->cubin_size};
}

struct texsurf_kernel {
    txs_object base; /* The parent is the module, unless the kernel is wrapped. */
    CUfunction handle;
    txs_launch_target target;
    texsurf_signature own_signature; /* From the driver, for want of PTX. */
    atomic_bool has_all_shared;      /* The driver's cap on dynamic shared memory is lifted. */
    atomic_bool has_large_clusters;  /* The driver's cap on a cluster's size is lifted. */
    txs_last_launch last_launch;
};

/* The context must be current. */
texsurf_status txs_kernel_ask(const texsurf_kernel *kernel, CUfunction_attribute attribute,
                              uint32_t *out, texsurf_error *err);

/* A target that can look into arguments. With a context, that must be current during checks. */
txs_launch_target txs_make_launch_target(const texsurf_profile *profile,
                                         const texsurf_signature *signature,
                                         const texsurf_context *context);

#endif
