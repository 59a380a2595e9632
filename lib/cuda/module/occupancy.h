/* What a launch takes of the GPU. The launch is resolved, and the kernel's context is current. */
#ifndef TXS_CUDA_MODULE_OCCUPANCY_H
#define TXS_CUDA_MODULE_OCCUPANCY_H

#include "cuda/module/module.h"

enum {
    TXS_LAUNCH_ATTRIBUTES = 2
};

/* The launch in the driver's terms, which point to `attributes`. */
CUlaunchConfig txs_launch_config(const texsurf_launch *launch, CUstream stream,
                                 CUlaunchAttribute attributes[TXS_LAUNCH_ATTRIBUTES]);

/*
 * Lift the driver's caps that are in the launch's way, and refuse a cluster or a cooperative grid
 * that the GPU cannot hold.
 */
texsurf_status txs_check_residency(txs_checker *checker, texsurf_kernel *kernel,
                                   const texsurf_launch *launch);

#endif
