/*
 * Share a mip chain with Vulkan, with no copy between the two. Vulkan fills level 0, CUDA builds
 * the others, and Vulkan reads them all. The memory is first Vulkan's, and then CUDA's.
 *
 *     cc vulkan.c $(pkg-config --cflags --libs texsurf vulkan) -lm -o vulkan
 */
#include "example.h"
#include "vulkan-host.h"

enum {
    WIDTH = 1000,
    HEIGHT = 600,
    LEVELS = 10
};

static vulkan vk;
static texsurf_context *context;

/* One timeline, as each side knows it, and the count that it has been asked to reach. */
static VkSemaphore their_timeline;
static texsurf_semaphore *our_timeline;
static uint64_t count;

static texsurf_array *import_chain(vulkan_image *image)
{
    VkImageCreateInfo info = {
        .imageType = VK_IMAGE_TYPE_2D,
        .format = VK_FORMAT_R8G8B8A8_SRGB,
        .extent = {WIDTH, HEIGHT, 1},
        .mipLevels = LEVELS,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 VK_IMAGE_USAGE_SAMPLED_BIT,
    };
    int fd;
    *image = vulkan_create_image(&vk, info);
    VkMemoryRequirements needs = image->needs;
    image->memory = vulkan_export_memory(&vk, needs.size, needs.memoryTypeBits, image->handle, &fd);
    VK_MUST(vkBindImageMemory(vk.device, image->handle, image->memory, 0));

    texsurf_array *array;
    must(texsurf_array_import(context,
                              TEXSURF_VULKAN_MEMORY(.fd = fd, .size = needs.size, .dedicated = 1),
                              TEXSURF_VULKAN_IMAGE_OF(info, needs), &array, &err));
    close(fd);
    return array;
}

static texsurf_array *export_chain(vulkan_image *image)
{
    const texsurf_array_desc *desc =
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_CUBE, .format = TEXSURF_FORMAT_RGBA16,
                           .width = 300, .levels = TEXSURF_LEVELS_ALL);
    texsurf_array *array;
    texsurf_vulkan_memory memory;
    texsurf_vulkan_image terms;
    must(texsurf_array_create_exported(context, desc, &memory, sizeof memory, &array, &err));
    must(texsurf_array_desc_to_vulkan(desc, &terms, sizeof terms, &err));

    *image = vulkan_create_image(&vk, vulkan_image_info(&terms));
    image->memory = vulkan_import_memory(&vk, &memory, image->needs.memoryTypeBits, image->handle);
    VK_MUST(vkBindImageMemory(vk.device, image->handle, image->memory, memory.offset));
    return array;
}

/* The semaphore alone orders the three steps: the host waits only for the last. */
static void build_mips(vulkan_image *image, texsurf_array *array, const texsurf_array_desc *desc)
{
    vulkan_submit(&vk, vulkan_copy(&vk, image, FROM_STAGING, desc, 1), (vulkan_point){0},
                  (vulkan_point){their_timeline, ++count});

    must(texsurf_semaphore_wait(our_timeline, count, NULL, &err));
    must(texsurf_array_generate_mips(array, NULL, NULL, &err));
    must(texsurf_semaphore_signal(our_timeline, ++count, NULL, &err));

    vulkan_submit(&vk, vulkan_copy(&vk, image, TO_STAGING, desc, desc->levels),
                  (vulkan_point){their_timeline, count}, (vulkan_point){0});
    VK_MUST(vkQueueWaitIdle(vk.queue));
}

static void run(const char *owner, texsurf_array *(*share)(vulkan_image *))
{
    vulkan_image image;
    texsurf_array *array = share(&image);
    texsurf_array_desc desc;
    texsurf_array_get_desc(array, &desc, sizeof desc);

    texsurf_image *expected;
    must(texsurf_image_create(&desc, &expected, &err));
    void *texels = texsurf_image_get_data(expected, 0);
    size_t size = texsurf_image_get_size(expected);
    fill_with_noise(texels, size);
    memcpy(vk.staged, texels, size);
    must(texsurf_image_generate_mips(expected, NULL, &err));

    build_mips(&image, array, &desc);
    if (memcmp(vk.staged, texels, size) != 0) {
        fprintf(stderr, "in %s's memory, Vulkan reads other mips than the CPU's\n", owner);
        exit(EXIT_FAILURE);
    }
    char text[128];
    printf("in %s's memory, Vulkan reads CUDA's mips of %s\n", owner,
           texsurf_array_desc_to_text(&desc, text, sizeof text));

    texsurf_image_release(expected);
    texsurf_array_release(array);
    vulkan_destroy_image(&vk, &image);
}

int main(void)
{
    texsurf_context_release(open_gpu());
    if (!vulkan_open(&vk)) {
        fprintf(stderr, "skipped: Vulkan has no GPU that CUDA has too\n");
        return 77;
    }
    must(texsurf_context_create(TEXSURF_CONTEXT_DESC(.device = vk.cuda_device), &context, &err));
    int fd;
    their_timeline = vulkan_export_semaphore(&vk, VK_SEMAPHORE_TYPE_TIMELINE, &fd);
    must(texsurf_semaphore_import(context, fd, TEXSURF_SEMAPHORE_TIMELINE, &our_timeline, &err));
    close(fd);

    run("Vulkan", import_chain);
    run("CUDA", export_chain);

    texsurf_semaphore_release(our_timeline);
    texsurf_context_release(context);
    vkDestroySemaphore(vk.device, their_timeline, NULL);
    vulkan_close(&vk);
    return EXIT_SUCCESS;
}
