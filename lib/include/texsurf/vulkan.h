/**
 * @file
 * Sharing images, memory and semaphores with Vulkan, by opaque file descriptors. The fields take
 * Vulkan's own values, so neither its header nor its library is needed. A descriptor that you pass
 * stays yours, and may be closed once the call returns.
 */
#ifndef TEXSURF_VULKAN_H
#define TEXSURF_VULKAN_H

#include <texsurf/array.h>
#include <texsurf/buffer.h>

TEXSURF_BEGIN_DECLS

/** A `VkDeviceMemory`, and the place in it where an image or a buffer is bound. @since 0.2 */
typedef struct texsurf_vulkan_memory {
    uint32_t struct_size;
    int32_t fd;         /**< Of the handle type `OPAQUE_FD`, as `vkGetMemoryFdKHR` gives it. */
    uint64_t size;      /**< The `allocationSize` of the whole memory. Required. */
    uint64_t offset;    /**< The `memoryOffset` of the binding. */
    uint32_t dedicated; /**< Nonzero if it has a `VkMemoryDedicatedAllocateInfo`. */
    uint32_t reserved;
} texsurf_vulkan_memory;

#define TEXSURF_VULKAN_MEMORY(...) TEXSURF_STRUCT(texsurf_vulkan_memory, __VA_ARGS__)

/** The fields of a `VkImageCreateInfo`. As in Vulkan, no extent or count is 0. @since 0.2 */
typedef struct texsurf_vulkan_image {
    uint32_t struct_size;
    uint32_t flags;  /**< `VkImageCreateFlags`. Compatible layers become cubes. */
    uint32_t type;   /**< A `VkImageType`. */
    uint32_t format; /**< A `VkFormat`. `D32_SFLOAT` becomes r32f. */
    uint32_t width;
    uint32_t height;
    uint32_t depth;
    uint32_t levels;
    uint32_t layers;      /**< `arrayLayers`, which counts the faces of cubes. */
    uint32_t samples;     /**< Only 1 can be shared; 0 is 1. */
    uint32_t tiling;      /**< A `VkImageTiling`. Only optimal images are arrays. */
    uint32_t usage;       /**< `VkImageUsageFlags`. */
    uint64_t size;        /**< From its `VkMemoryRequirements`. It exposes a wrong description. */
    uint32_t alignment;   /**< From there too; 0 if it is unknown. */
    uint32_t array_flags; /**< `TEXSURF_ARRAY_` bits that the array is to have, such as gather. */
} texsurf_vulkan_image;

#define TEXSURF_VULKAN_IMAGE(...) TEXSURF_STRUCT(texsurf_vulkan_image, __VA_ARGS__)

/** The image that a `VkImageCreateInfo` and a `VkMemoryRequirements` describe. @since 0.2 */
#define TEXSURF_VULKAN_IMAGE_OF(info, requirements)                                                \
    TEXSURF_VULKAN_IMAGE(.flags = (info).flags, .type = (uint32_t)(info).imageType,                \
                         .format = (uint32_t)(info).format, .width = (info).extent.width,          \
                         .height = (info).extent.height, .depth = (info).extent.depth,             \
                         .levels = (info).mipLevels, .layers = (info).arrayLayers,                 \
                         .samples = (uint32_t)(info).samples, .tiling = (uint32_t)(info).tiling,   \
                         .usage = (info).usage, .size = (requirements).size,                       \
                         .alignment = (uint32_t)(requirements).alignment)

/**
 * Make a mipmapped array of a Vulkan image, with no copy. The memory lives until both sides have
 * let go of it, and is never reused for another array. With layers or faces, its
 * `CUmipmappedArray` may have more levels than the image.
 *
 * @param out  receives the array; drop it with texsurf_array_release()
 * @return ::TEXSURF_OK; a failure of texsurf_check_vulkan_image(); or `shared-descriptor` if the
 *         driver does not take the `fd`
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_array_import(texsurf_context *context,
                                                const texsurf_vulkan_memory *memory,
                                                const texsurf_vulkan_image *image,
                                                texsurf_array **out, texsurf_error *err);

/**
 * Make a buffer of Vulkan's memory, with no copy. The memory lives until both sides have let go of
 * it.
 *
 * @param desc  its size; or, for an image of linear tiling, a pitched buffer with its `rowPitch`
 * @param out   receives the buffer; drop it with texsurf_buffer_release()
 * @return ::TEXSURF_OK; `memory-bounds` if the memory ends sooner; or `shared-descriptor` if the
 *         driver does not take the `fd`
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_buffer_import(texsurf_context *context,
                                                 const texsurf_vulkan_memory *memory,
                                                 const texsurf_buffer_desc *desc,
                                                 texsurf_buffer **out, texsurf_error *err);

/**
 * Allocate a mipmapped array in memory that Vulkan, or another process, can import.
 * texsurf_array_desc_to_vulkan() tells which image to bind to that memory. Vulkan must import
 * it as dedicated to that image: otherwise some sizes read as zeros there, with no error. The array
 * never has `CUDA_ARRAY3D_COLOR_ATTACHMENT`, even if that image is a colour attachment; on an H200
 * the flag changes no texel.
 *
 * @param memory  is filled in. Close its `fd`, unless `vkAllocateMemory` has taken it; on failure
 *                that is -1
 * @param out     receives the array; drop it with texsurf_array_release()
 * @return as texsurf_array_create(), or the driver's failure if the device cannot export memory
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_array_create_exported(texsurf_context *context,
                                                         const texsurf_array_desc *desc,
                                                         texsurf_vulkan_memory *memory, size_t size,
                                                         texsurf_array **out, texsurf_error *err);

/**
 * Allocate a device or pitched buffer in memory that Vulkan, or another process, can import.
 *
 * @param memory  is filled in, as by texsurf_array_create_exported()
 * @param out     receives the buffer; drop it with texsurf_buffer_release()
 * @return as texsurf_buffer_create(); `memory-kind` for a pinned buffer; or the driver's failure if
 *         the device cannot export memory
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_buffer_create_exported(texsurf_context *context,
                                                          const texsurf_buffer_desc *desc,
                                                          texsurf_vulkan_memory *memory,
                                                          size_t size, texsurf_buffer **out,
                                                          texsurf_error *err);

/**
 * Fill in @p out with the image that lies in memory as @p desc does. Its usage is transfers and
 * sampling, to which you may add. It needs no driver.
 *
 * @return ::TEXSURF_OK, or a failure of texsurf_array_desc_resolve()
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_array_desc_to_vulkan(const texsurf_array_desc *desc,
                                                        texsurf_vulkan_image *out, size_t size,
                                                        texsurf_error *err);

/**
 * Check as texsurf_array_import() does, in the manner of check.h.
 *
 * @param memory  may be NULL, to check the image alone; its `fd` is not looked at
 * @return ::TEXSURF_OK; `vulkan-image` for an image that no array can stand for; `shared-layout` or
 *         `memory-bounds` if it does not suit the memory; or a failure of texsurf_check_array()
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_check_vulkan_image(const texsurf_profile *profile,
                                                      const texsurf_vulkan_memory *memory,
                                                      const texsurf_vulkan_image *image,
                                                      texsurf_report *report, texsurf_error *err);

/**
 * Check the arguments of `cuExternalMemoryGetMappedMipmappedArray`, in the manner of check_raw.h.
 *
 * @param memory   the `CUDA_EXTERNAL_MEMORY_HANDLE_DESC` that was imported, or NULL if unknown
 * @param mapping  a `CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC`
 * @param image    what Vulkan made, or NULL. Only this exposes a wrong shape, tiling or format
 * @return ::TEXSURF_OK, or a failure of texsurf_check_raw_mipmapped() or
 *         texsurf_check_vulkan_image()
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_check_raw_import(const texsurf_profile *profile,
                                                    const void *memory, size_t memory_size,
                                                    const void *mapping, size_t mapping_size,
                                                    const texsurf_vulkan_image *image,
                                                    texsurf_report *report, texsurf_error *err);

/**
 * Store the 16 bytes that Vulkan knows a GPU by, as its `deviceUUID`.
 *
 * @return ::TEXSURF_OK, a failure of texsurf_device_get_count(), or `device-index`
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_device_get_uuid(uint32_t device, uint8_t uuid[16],
                                                   texsurf_error *err);

/**
 * Store the number of the GPU that has this UUID, for ::texsurf_context_desc.
 *
 * @return ::TEXSURF_OK, or ::TEXSURF_E_NOT_FOUND if CUDA sees none, as for another maker's GPU
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_device_from_uuid(const uint8_t uuid[16], uint32_t *out,
                                                    texsurf_error *err);

/** Orders a stream's work with a Vulkan queue's. @since 0.2 */
typedef struct texsurf_semaphore texsurf_semaphore;

/** What cuda.h calls CUexternalSemaphore is a pointer to this. */
struct CUextSemaphore_st;

/** The values are those of `VkSemaphoreType`. @since 0.2 */
typedef uint32_t texsurf_semaphore_type;
enum {
    TEXSURF_SEMAPHORE_BINARY = 0,   /**< Signals and waits take turns, and their value is 0. */
    TEXSURF_SEMAPHORE_TIMELINE = 1, /**< A counter, which each signal raises. */
};

/**
 * Import a `VkSemaphore`.
 *
 * @param fd    of the handle type `OPAQUE_FD`, as `vkGetSemaphoreFdKHR` gives it
 * @param type  what it was created as, which the driver cannot tell
 * @param out   receives the semaphore; drop it with texsurf_semaphore_release()
 * @return ::TEXSURF_OK, or `shared-descriptor` if the driver does not take @p fd
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_semaphore_import(texsurf_context *context, int fd,
                                                    texsurf_semaphore_type type,
                                                    texsurf_semaphore **out, texsurf_error *err);

/**
 * Borrow a `CUexternalSemaphore` of @p context.
 *
 * @param type  what it was created as, which the driver cannot tell
 * @param out   receives the semaphore; drop it with texsurf_semaphore_release()
 * @return ::TEXSURF_OK, or `unknown-value` for an unknown @p type
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_semaphore_wrap(texsurf_context *context,
                                                  struct CUextSemaphore_st *handle,
                                                  texsurf_semaphore_type type,
                                                  const texsurf_loan *loan, texsurf_semaphore **out,
                                                  texsurf_error *err);

/** Add a reference. Returns @p semaphore. @since 0.2 */
TEXSURF_API texsurf_semaphore *texsurf_semaphore_retain(texsurf_semaphore *semaphore);

/** Drop a reference. Signals and waits that are queued still take effect. @since 0.2 */
TEXSURF_API void texsurf_semaphore_release(texsurf_semaphore *semaphore);

/**
 * Drop a reference, which only the work now queued on @p stream still uses: see context.h.
 *
 * @return ::TEXSURF_OK; or `stream-context` or `capture-order`, after a plain release
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_semaphore_release_after(texsurf_semaphore *semaphore,
                                                           struct CUstream_st *stream,
                                                           texsurf_error *err);

/** Returns the context that the semaphore belongs to. @since 0.2 */
TEXSURF_API texsurf_context *texsurf_semaphore_get_context(const texsurf_semaphore *semaphore);

/** Returns the `CUexternalSemaphore`. @since 0.2 */
TEXSURF_API struct CUextSemaphore_st *
texsurf_semaphore_get_handle(const texsurf_semaphore *semaphore);

/**
 * Signal once the work now queued on @p stream is done. Does not wait. A graph that has captured a
 * timeline's signal repeats its value, so launch such a graph only once.
 *
 * @param value  0 for a binary semaphore. For a timeline, more than any signal queued before, and
 *               than a wait that @p stream has just queued
 * @return ::TEXSURF_OK, or `semaphore-value` for any other value
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_semaphore_signal(texsurf_semaphore *semaphore, uint64_t value,
                                                    struct CUstream_st *stream, texsurf_error *err);

/**
 * Make later work on @p stream wait for a signal. Does not block. A binary semaphore's signal must
 * have been submitted. A timeline's may come later, but until it does, whatever waits for all of
 * the GPU's work waits for it too: a collect, or the first load of a kernel.
 *
 * @param value  0 for a binary semaphore, or else the count that the timeline must reach
 * @return ::TEXSURF_OK, or `semaphore-value` for any other value
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_semaphore_wait(texsurf_semaphore *semaphore, uint64_t value,
                                                  struct CUstream_st *stream, texsurf_error *err);

TEXSURF_END_DECLS

#endif
