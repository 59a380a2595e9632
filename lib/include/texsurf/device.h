/**
 * @file
 * The driver and its GPUs. The first of these calls opens `libcuda.so.1`.
 */
#ifndef TEXSURF_DEVICE_H
#define TEXSURF_DEVICE_H

#include <texsurf/profile.h>

TEXSURF_BEGIN_DECLS

/**
 * Ask for the newest CUDA version that the driver serves.
 *
 * @param out  receives the version: 12040 is 12.4
 * @return ::TEXSURF_OK, or why the driver cannot be used, such as ::TEXSURF_E_NO_DRIVER
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_driver_get_version(uint32_t *out, texsurf_error *err);

/**
 * Count the GPUs that are visible.
 *
 * @param out  receives the count, which is 0 on failure
 * @return ::TEXSURF_OK if there is one at least; else the cause: ::TEXSURF_E_NO_DEVICE,
 *         ::TEXSURF_E_NO_DRIVER, ::TEXSURF_E_STUB_DRIVER, ::TEXSURF_E_OLD_DRIVER or
 *         ::TEXSURF_E_FORKED
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_device_get_count(uint32_t *out, texsurf_error *err);

/**
 * Ask how much memory a GPU has in all.
 *
 * @param out  receives the bytes
 * @return ::TEXSURF_OK, a failure of texsurf_device_get_count(), or `device-index`
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_device_get_memory(uint32_t device, uint64_t *out,
                                                     texsurf_error *err);

/**
 * Read a GPU's limits, without creating a context.
 *
 * @param out  receives the profile; free it with texsurf_profile_release()
 * @return as texsurf_device_get_memory()
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_device_create_profile(uint32_t device, texsurf_profile **out,
                                                         texsurf_error *err);

TEXSURF_END_DECLS

#endif
