/* Finding a GPU, and reading its limits. */
#ifndef TXS_CUDA_RUNTIME_DEVICE_H
#define TXS_CUDA_RUNTIME_DEVICE_H

#include "core/model/profile.h"
#include "cuda/runtime/driver.h"

/* Opens the driver if need be. */
texsurf_status txs_device_find(uint32_t index, CUdevice *out, texsurf_error *err);

texsurf_status txs_device_read_profile(CUdevice device, texsurf_profile *out, texsurf_error *err);

#endif
