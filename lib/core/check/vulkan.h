/* Vulkan's images as arrays, and the rules for memory that is shared with it. */
#ifndef TXS_CORE_CHECK_VULKAN_H
#define TXS_CORE_CHECK_VULKAN_H

#include "core/check/checks.h"

#include <texsurf/vulkan.h>

/* An array in shared memory. */
typedef struct txs_shared_array {
    texsurf_array_desc desc; /* Resolved for the device. */
    uint64_t bytes;          /* That it takes there. */
    uint32_t alignment;
    bool is_attachment; /* Vulkan may render colour into it. */
} txs_shared_array;

/* Translate a caller's image, or check a caller's descriptor for an export. */
texsurf_status txs_check_vulkan_image(txs_checker *checker, const texsurf_profile *profile,
                                      const texsurf_vulkan_image *image, txs_shared_array *out);
texsurf_status txs_check_exported_array(txs_checker *checker, const texsurf_profile *profile,
                                        const texsurf_array_desc *desc, txs_shared_array *out);

/* Copy a caller's memory, and check that it has so many bytes from its offset on. */
texsurf_status txs_check_vulkan_memory(txs_checker *checker, const texsurf_vulkan_memory *memory,
                                       uint64_t bytes, texsurf_vulkan_memory *out);

/* Refuse an offset at which the image cannot start. The alignment is 0 if it is unknown. */
texsurf_status txs_check_image_offset(txs_checker *checker, uint64_t offset, uint32_t alignment);

/* The levels to ask the driver for, since Vulkan spaces layers as if they had whole chains. */
uint32_t txs_shared_levels(const texsurf_array_desc *desc);

#endif
