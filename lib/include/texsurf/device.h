/**
 * @file
 * The driver and its GPUs. The first of these calls opens `libcuda.so.1`.
 */
#ifndef TEXSURF_DEVICE_H
#define TEXSURF_DEVICE_H

#include <texsurf/profile.h>

TEXSURF_BEGIN_DECLS

/** The newest CUDA version that the driver serves: 12040 is 12.4. */
TEXSURF_API texsurf_status texsurf_driver_get_version(uint32_t *out, texsurf_error *err);

/** How many GPUs are visible. With none, it stores 0 and fails with the cause. */
TEXSURF_API texsurf_status texsurf_device_get_count(uint32_t *out, texsurf_error *err);

/** The bytes of memory that a GPU has in all. */
TEXSURF_API texsurf_status texsurf_device_get_memory(uint32_t device, uint64_t *out,
                                                     texsurf_error *err);

/** Read a GPU's limits, without creating a context. Drop them with texsurf_profile_release(). */
TEXSURF_API texsurf_status texsurf_device_create_profile(uint32_t device, texsurf_profile **out,
                                                         texsurf_error *err);

TEXSURF_END_DECLS

#endif
