/* The driver's external memory, which goes by file descriptors. The context must be current. */
#ifndef TXS_CUDA_RESOURCE_EXTERNAL_H
#define TXS_CUDA_RESOURCE_EXTERNAL_H

#include "cuda/runtime/driver.h"

#include <texsurf/vulkan.h>

/* Allocate at least so many bytes. The descriptor holds them, and is the caller's to close. */
texsurf_status txs_external_allocate(CUdevice device, uint64_t bytes, texsurf_vulkan_memory *out,
                                     texsurf_error *err);

/* These leave the descriptor open. */
texsurf_status txs_external_import_memory(const texsurf_vulkan_memory *memory,
                                          CUexternalMemory *out, texsurf_error *err);
texsurf_status txs_external_import_semaphore(int fd, texsurf_semaphore_type type,
                                             CUexternalSemaphore *out, texsurf_error *err);

#endif
