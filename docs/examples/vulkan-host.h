/* What stands for a renderer in vulkan.c: plain Vulkan 1.2, with memory that can be shared. */
#ifndef VULKAN_HOST_H
#define VULKAN_HOST_H

#include <texsurf/texsurf.h>

#include <vulkan/vulkan.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VK_MUST(call) vk_must(call, #call)
#define VK_FUNCTION(vk, name) ((PFN_##name)vkGetDeviceProcAddr((vk)->device, #name))

enum {
    STAGING_BYTES = 64 << 20,
    OPAQUE_MEMORY = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
    OPAQUE_SEMAPHORE = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT,
};

typedef struct vulkan {
    VkInstance instance;
    VkPhysicalDevice physical;
    uint32_t cuda_device;
    VkDevice device;
    VkQueue queue; /* Of family 0, which takes all work on NVIDIA's GPUs. */
    VkCommandPool pool;
    VkBuffer staging;
    VkDeviceMemory staging_memory;
    void *staged;
} vulkan;

typedef struct vulkan_image {
    VkImageCreateInfo info;
    VkImage handle;
    VkMemoryRequirements needs;
    VkDeviceMemory memory;
    bool is_defined; /* It has left its first layout. */
} vulkan_image;

/* A place on a timeline, or with a value of 0 a binary semaphore. All zeros is none. */
typedef struct vulkan_point {
    VkSemaphore semaphore;
    uint64_t value;
} vulkan_point;

static inline void vk_must(VkResult result, const char *call)
{
    if (result == VK_SUCCESS)
        return;
    fprintf(stderr, "%s gave %d\n", call, result);
    exit(EXIT_FAILURE);
}

/* The two APIs number their devices differently, and agree only on the UUID. */
static inline bool find_cuda_device(vulkan *vk)
{
    VkPhysicalDevice devices[32];
    uint32_t count = 32;
    if (vkEnumeratePhysicalDevices(vk->instance, &count, devices) < 0)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceIDProperties id = {.sType =
                                               VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
        VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                           .pNext = &id};
        vk->physical = devices[i];
        vkGetPhysicalDeviceProperties2(vk->physical, &all);
        if (texsurf_device_from_uuid(id.deviceUUID, &vk->cuda_device, NULL) == TEXSURF_OK)
            return true;
    }
    return false;
}

static inline VkDeviceMemory vulkan_allocate(const vulkan *vk, uint64_t size, uint32_t types,
                                             VkMemoryPropertyFlags wanted, const void *next)
{
    VkPhysicalDeviceMemoryProperties all;
    vkGetPhysicalDeviceMemoryProperties(vk->physical, &all);
    uint32_t type = 0;
    while (type < all.memoryTypeCount &&
           !(types >> type & 1 && (all.memoryTypes[type].propertyFlags & wanted) == wanted))
        type++;
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, next, size, type};
    VkDeviceMemory memory;
    VK_MUST(vkAllocateMemory(vk->device, &info, NULL, &memory));
    return memory;
}

static inline VkBuffer vulkan_create_buffer(const vulkan *vk, uint64_t size, const void *next,
                                            VkMemoryRequirements *needs)
{
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .pNext = next,
                               .size = size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer buffer;
    VK_MUST(vkCreateBuffer(vk->device, &info, NULL, &buffer));
    vkGetBufferMemoryRequirements(vk->device, buffer, needs);
    return buffer;
}

static inline void create_device(vulkan *vk)
{
    static const char *const extensions[] = {VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                                             VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};
    VkPhysicalDeviceVulkan12Features features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .timelineSemaphore = 1};
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .pNext = &features,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue,
                                 .enabledExtensionCount = 2,
                                 .ppEnabledExtensionNames = extensions};
    VK_MUST(vkCreateDevice(vk->physical, &device, NULL, &vk->device));
    vkGetDeviceQueue(vk->device, 0, 0, &vk->queue);
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VK_MUST(vkCreateCommandPool(vk->device, &pool, NULL, &vk->pool));

    VkMemoryRequirements needs;
    vk->staging = vulkan_create_buffer(vk, STAGING_BYTES, NULL, &needs);
    vk->staging_memory = vulkan_allocate(
        vk, needs.size, needs.memoryTypeBits,
        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, NULL);
    VK_MUST(vkBindBufferMemory(vk->device, vk->staging, vk->staging_memory, 0));
    VK_MUST(vkMapMemory(vk->device, vk->staging_memory, 0, VK_WHOLE_SIZE, 0, &vk->staged));
}

/* False if Vulkan has no GPU that CUDA has too. */
static inline bool vulkan_open(vulkan *vk)
{
    VkApplicationInfo program = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                 .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &program};
    if (vkCreateInstance(&instance, NULL, &vk->instance) != VK_SUCCESS)
        return false;
    bool found = find_cuda_device(vk);
    if (found)
        create_device(vk);
    else
        vkDestroyInstance(vk->instance, NULL);
    return found;
}

static inline void vulkan_close(vulkan *vk)
{
    vkDestroyBuffer(vk->device, vk->staging, NULL);
    vkFreeMemory(vk->device, vk->staging_memory, NULL);
    vkDestroyCommandPool(vk->device, vk->pool, NULL);
    vkDestroyDevice(vk->device, NULL);
    vkDestroyInstance(vk->instance, NULL);
}

/* Device memory that can be exported, and dedicated to the image unless that is none. */
static inline VkDeviceMemory vulkan_export_memory(const vulkan *vk, uint64_t size, uint32_t types,
                                                  VkImage dedicated_to, int *fd)
{
    VkMemoryDedicatedAllocateInfo dedicated = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, .image = dedicated_to};
    VkExportMemoryAllocateInfo exported = {VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                           dedicated_to ? &dedicated : NULL, OPAQUE_MEMORY};
    VkMemoryGetFdInfoKHR get = {
        VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, NULL,
        vulkan_allocate(vk, size, types, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &exported),
        VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    VK_MUST(VK_FUNCTION(vk, vkGetMemoryFdKHR)(vk->device, &get, fd));
    return get.memory;
}

/* Vulkan takes the descriptor. An array's memory must be dedicated to its image. */
static inline VkDeviceMemory vulkan_import_memory(const vulkan *vk,
                                                  const texsurf_vulkan_memory *memory,
                                                  uint32_t types, VkImage image)
{
    VkMemoryDedicatedAllocateInfo dedicated = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, .image = image};
    VkImportMemoryFdInfoKHR imported = {VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR,
                                        memory->dedicated ? &dedicated : NULL,
                                        VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT, memory->fd};
    return vulkan_allocate(vk, memory->size, types, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &imported);
}

/* An image for shared memory, which the caller binds. */
static inline vulkan_image vulkan_create_image(const vulkan *vk, VkImageCreateInfo info)
{
    vulkan_image image = {.info = info};
    VkExternalMemoryImageCreateInfo external = {VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
                                                NULL, OPAQUE_MEMORY};
    info.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO;
    info.pNext = &external;
    VK_MUST(vkCreateImage(vk->device, &info, NULL, &image.handle));
    vkGetImageMemoryRequirements(vk->device, image.handle, &image.needs);
    return image;
}

/* The way back from TEXSURF_VULKAN_IMAGE_OF. */
static inline VkImageCreateInfo vulkan_image_info(const texsurf_vulkan_image *terms)
{
    return (VkImageCreateInfo){.flags = terms->flags,
                               .imageType = (VkImageType)terms->type,
                               .format = (VkFormat)terms->format,
                               .extent = {terms->width, terms->height, terms->depth},
                               .mipLevels = terms->levels,
                               .arrayLayers = terms->layers,
                               .samples = (VkSampleCountFlagBits)terms->samples,
                               .tiling = (VkImageTiling)terms->tiling,
                               .usage = terms->usage};
}

static inline void vulkan_destroy_image(const vulkan *vk, const vulkan_image *image)
{
    vkDestroyImage(vk->device, image->handle, NULL);
    vkFreeMemory(vk->device, image->memory, NULL);
}

static inline VkSemaphore vulkan_export_semaphore(const vulkan *vk, VkSemaphoreType type, int *fd)
{
    VkSemaphoreTypeCreateInfo typed = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, NULL, type, 0};
    VkExportSemaphoreCreateInfo exported = {VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, &typed,
                                            OPAQUE_SEMAPHORE};
    VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &exported, 0};
    VkSemaphoreGetFdInfoKHR get = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                   .handleType = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
    VK_MUST(vkCreateSemaphore(vk->device, &info, NULL, &get.semaphore));
    VK_MUST(VK_FUNCTION(vk, vkGetSemaphoreFdKHR)(vk->device, &get, fd));
    return get.semaphore;
}

static inline VkCommandBuffer vulkan_begin(const vulkan *vk)
{
    VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = vk->pool,
                                       .commandBufferCount = 1};
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands;
    VK_MUST(vkAllocateCommandBuffers(vk->device, &one, &commands));
    VK_MUST(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

/* Returns at once. The host sees what was staged after a wait for the queue. */
static inline void vulkan_submit(const vulkan *vk, VkCommandBuffer commands, vulkan_point after,
                                 vulkan_point then)
{
    VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, all, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0,
                         NULL);
    VK_MUST(vkEndCommandBuffer(commands));
    uint32_t waits = after.semaphore != VK_NULL_HANDLE, signals = then.semaphore != VK_NULL_HANDLE;
    VkTimelineSemaphoreSubmitInfo values = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            NULL,
                                            waits,
                                            &after.value,
                                            signals,
                                            &then.value};
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           &values,
                           waits,
                           &after.semaphore,
                           &all,
                           1,
                           &commands,
                           signals,
                           &then.semaphore};
    VK_MUST(vkQueueSubmit(vk->queue, 1, &submit, VK_NULL_HANDLE));
}

static inline VkImageAspectFlags aspect_of(const vulkan_image *image)
{
    bool is_depth = image->info.format == VK_FORMAT_D32_SFLOAT;
    return is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

/* Take an image from CUDA, or hand it over. CUDA knows only the general layout. */
static inline void pass_image(VkCommandBuffer commands, vulkan_image *image, bool to_cuda)
{
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = image->is_defined ? VK_IMAGE_LAYOUT_GENERAL : VK_IMAGE_LAYOUT_UNDEFINED,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .srcQueueFamilyIndex = image->is_defined && !to_cuda ? VK_QUEUE_FAMILY_EXTERNAL : 0,
        .dstQueueFamilyIndex = to_cuda ? VK_QUEUE_FAMILY_EXTERNAL : 0,
        .image = image->handle,
        .subresourceRange = {aspect_of(image), 0, VK_REMAINING_MIP_LEVELS, 0,
                             VK_REMAINING_ARRAY_LAYERS},
    };
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &barrier);
    image->is_defined = true;
}

typedef enum vulkan_direction {
    FROM_STAGING,
    TO_STAGING
} vulkan_direction;

/* Commands that copy the first levels, which are staged as a texsurf_image of desc holds them. */
static inline VkCommandBuffer vulkan_copy(const vulkan *vk, vulkan_image *image,
                                          vulkan_direction direction,
                                          const texsurf_array_desc *desc, uint32_t levels)
{
    VkCommandBuffer commands = vulkan_begin(vk);
    pass_image(commands, image, false);
    for (uint32_t index = 0; index < levels; index++) {
        texsurf_level_info level = {0};
        texsurf_array_desc_get_level(desc, index, &level, sizeof level, NULL);
        VkBufferImageCopy region = {
            .bufferOffset = level.offset,
            .imageSubresource = {aspect_of(image), index, 0, image->info.arrayLayers},
            .imageExtent = {level.width, level.height, level.depth}};
        const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
        if (direction == FROM_STAGING)
            vkCmdCopyBufferToImage(commands, vk->staging, image->handle, general, 1, &region);
        else
            vkCmdCopyImageToBuffer(commands, image->handle, general, vk->staging, 1, &region);
    }
    pass_image(commands, image, true);
    return commands;
}

#endif
