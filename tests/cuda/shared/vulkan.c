/* Images, memory and semaphores against a real Vulkan device. */
#include "../docs/examples/vulkan-host.h"
#include "support/driver.h"
#include "support/gpu.h"
#include "support/probes.h"
#include "support/texels.h"

#include <inttypes.h>
#include <unistd.h>

#define NOWHERE ((vulkan_point){0})

static vulkan vk;

static void finish(VkCommandBuffer commands)
{
    vulkan_submit(&vk, commands, NOWHERE, NOWHERE);
    VK_MUST(vkQueueWaitIdle(vk.queue));
    vkFreeCommandBuffers(vk.device, vk.pool, 1, &commands);
}

static bool is_supported(const VkImageCreateInfo *info)
{
    VkImageFormatProperties most;
    return vkGetPhysicalDeviceImageFormatProperties(vk.physical, info->format, info->imageType,
                                                    info->tiling, info->usage, info->flags,
                                                    &most) == VK_SUCCESS &&
           info->mipLevels <= most.maxMipLevels && info->arrayLayers <= most.maxArrayLayers;
}

/* Sizes cluster around powers of two, where the layout changes. */
static uint32_t draw_size(rng *rng, uint32_t most_bits)
{
    uint32_t power = 1U << random_between(rng, 0, most_bits);
    return random_between(rng, 0, 1) ? random_between(rng, 1, power)
                                     : power + random_between(rng, 0, 2) - (power > 1);
}

static bool draw_image(rng *rng, texsurf_array_desc *desc, VkImageCreateInfo *info)
{
    texsurf_shape shape = random_between(rng, 1, LAST_SHAPE);
    bool is_line = shape == TEXSURF_SHAPE_1D || shape == TEXSURF_SHAPE_1D_LAYERED;
    bool is_cube = shape >= TEXSURF_SHAPE_CUBE;
    uint32_t bits = shape == TEXSURF_SHAPE_3D ? 6 : is_cube ? 8 : 9;
    *desc = *TEXSURF_ARRAY_DESC(.shape = shape, .levels = TEXSURF_LEVELS_ALL);
    desc->format = random_between(rng, 1, is_line ? LAST_PLAIN_FORMAT : LAST_FORMAT);
    desc->width = draw_size(rng, is_line ? 13 : bits);
    desc->height = is_line || is_cube ? 0 : draw_size(rng, bits);
    desc->depth = shape == TEXSURF_SHAPE_3D ? draw_size(rng, bits) : 0;
    if (strstr(texsurf_shape_get_name(shape), "layered"))
        desc->layers = random_between(rng, 2, 4);
    ASSERT_OK(texsurf_array_desc_resolve(desc, desc, sizeof *desc, &err));
    if (random_between(rng, 0, 2))
        desc->levels = random_between(rng, 0, 1) ? 1 : random_between(rng, 1, desc->levels);

    texsurf_vulkan_image terms;
    ASSERT_OK(texsurf_array_desc_to_vulkan(desc, &terms, sizeof terms, &err));
    *info = vulkan_image_info(&terms);
    static const VkImageUsageFlags usages[] = {0, 0, VK_IMAGE_USAGE_STORAGE_BIT,
                                               VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    static const VkImageCreateFlags flags[] = {
        0, 0, VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT, VK_IMAGE_CREATE_ALIAS_BIT,
        VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT};
    info->usage |= usages[random_between(rng, 0, COUNT_OF(usages) - 1)];
    info->flags |= flags[random_between(rng, 0, COUNT_OF(flags) - 1)];
    if (desc->format > LAST_PLAIN_FORMAT && info->flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT)
        info->flags |= VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT;
    if (shape == TEXSURF_SHAPE_3D && random_between(rng, 0, 1))
        info->flags |= VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
    if (!is_line && shape != TEXSURF_SHAPE_3D && random_between(rng, 0, 15) == 0) {
        desc->format = TEXSURF_FORMAT_R32F;
        info->format = VK_FORMAT_D32_SFLOAT;
        info->flags = terms.flags;
        info->usage = terms.usage | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    }
    return is_supported(info);
}

/* What either side writes, the other must read. Gives the first fault, or NULL. */
static const char *exchange(rng *rng, vulkan_image *image, texsurf_array *array)
{
    texsurf_array_desc desc;
    texsurf_array_get_desc(array, &desc, sizeof desc);
    texsurf_image *theirs = random_image(rng, &desc);
    texsurf_image *ours = random_image(rng, &desc);
    texsurf_image *seen;
    size_t size = texsurf_image_get_size(theirs);

    memcpy(vk.staged, texsurf_image_get_data(theirs, 0), size);
    finish(vulkan_copy(&vk, image, FROM_STAGING, &desc, desc.levels));
    ASSERT_OK(texsurf_image_create_from_array(array, NULL, &seen, &err));
    const char *fault = same_texels(seen, theirs) ? NULL : "CUDA misreads it";

    ASSERT_OK(texsurf_array_write_image(array, ours, NULL, &err));
    ASSERT_OK(texsurf_stream_synchronize(gpu, NULL, &err));
    finish(vulkan_copy(&vk, image, TO_STAGING, &desc, desc.levels));
    if (!fault && memcmp(vk.staged, texsurf_image_get_data(ours, 0), size) != 0)
        fault = "Vulkan misreads it";

    texsurf_image_release(seen);
    texsurf_image_release(ours);
    texsurf_image_release(theirs);
    return fault;
}

/* With an offset of 0, the memory is dedicated. */
static texsurf_status import_image(vulkan_image *image, uint64_t offset, texsurf_array **out)
{
    texsurf_vulkan_memory *memory = TEXSURF_VULKAN_MEMORY(.size = offset + image->needs.size,
                                                          .offset = offset, .dedicated = !offset);
    image->memory = vulkan_export_memory(&vk, memory->size, image->needs.memoryTypeBits,
                                         offset ? VK_NULL_HANDLE : image->handle, &memory->fd);
    VK_MUST(vkBindImageMemory(vk.device, image->handle, image->memory, offset));
    texsurf_status status = texsurf_array_import(
        gpu, memory, TEXSURF_VULKAN_IMAGE_OF(image->info, image->needs), out, &err);
    ck_assert_int_eq(close(memory->fd), 0);
    return status;
}

static texsurf_status export_array(const texsurf_array_desc *desc, vulkan_image *image,
                                   texsurf_array **out)
{
    texsurf_vulkan_memory memory;
    texsurf_status status =
        texsurf_array_create_exported(gpu, desc, &memory, sizeof memory, out, &err);
    if (status != TEXSURF_OK)
        return status;
    ck_assert_uint_ge(memory.size, image->needs.size);
    image->memory = vulkan_import_memory(&vk, &memory, image->needs.memoryTypeBits, image->handle);
    VK_MUST(vkBindImageMemory(vk.device, image->handle, image->memory, memory.offset));
    return TEXSURF_OK;
}

START_TEST(random_images_agree_both_ways)
{
    const char *asked = getenv("TEXSURF_VULKAN_IMAGES");
    unsigned long wanted = asked ? strtoul(asked, NULL, 10) : 100;
    bool exports = _i;
    unsigned faults = 0;
    rng rng = {(uint64_t)_i};
    for (unsigned long count = 0; count < wanted; count++) {
        texsurf_array_desc desc;
        VkImageCreateInfo info;
        while (!draw_image(&rng, &desc, &info))
            continue;
        vulkan_image image = vulkan_create_image(&vk, info);
        uint64_t offset = exports ? 0 : random_between(&rng, 0, 3) * image.needs.alignment;
        texsurf_array *array;
        texsurf_status status =
            exports ? export_array(&desc, &image, &array) : import_image(&image, offset, &array);
        const char *fault = status == TEXSURF_OK ? exchange(&rng, &image, array) : err.message;
        char text[128];
        if (fault && ++faults <= 100)
            printf("%s, flags 0x%x, usage 0x%x, at %" PRIu64 ": %s\n",
                   texsurf_array_desc_to_text(&desc, text, sizeof text), info.flags, info.usage,
                   offset, fault);
        texsurf_array_release(array);
        vulkan_destroy_image(&vk, &image);
    }
    printf("%lu images %s, %u faults\n", wanted, exports ? "exported" : "imported", faults);
    ck_assert_uint_eq(faults, 0);
}
END_TEST

START_TEST(the_checks_know_vulkans_sizes)
{
    rng rng = {9};
    for (int count = 0; count < 30000; count++) {
        texsurf_array_desc desc;
        VkImageCreateInfo info;
        while (!draw_image(&rng, &desc, &info))
            continue;
        vulkan_image image = vulkan_create_image(&vk, info);
        ASSERT_OK(texsurf_check_vulkan_image(texsurf_context_get_profile(gpu), NULL,
                                             TEXSURF_VULKAN_IMAGE_OF(info, image.needs), NULL,
                                             &err));
        vulkan_destroy_image(&vk, &image);
    }
}
END_TEST

static VkImageCreateInfo plain_info(VkFormat format, uint32_t width, uint32_t height)
{
    return (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = {width, height, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                        VK_IMAGE_USAGE_TRANSFER_DST_BIT};
}

/* In memory that is not dedicated, one of every 32 steps of 64 KiB fails. A layer is one step. */
START_TEST(exports_of_every_size_reach_vulkan)
{
    rng rng = {11};
    unsigned faults = 0;
    for (uint32_t layers = 2; layers <= 98; layers++) {
        const texsurf_array_desc *desc =
            TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D_LAYERED, .format = TEXSURF_FORMAT_RGBA8,
                               .width = 128, .height = 128, .layers = layers);
        VkImageCreateInfo info = plain_info(VK_FORMAT_R8G8B8A8_UNORM, 128, 128);
        info.arrayLayers = layers;
        vulkan_image image = vulkan_create_image(&vk, info);
        texsurf_array *array;
        ASSERT_OK(export_array(desc, &image, &array));
        const char *fault = exchange(&rng, &image, array);
        if (fault)
            printf("%u layers: %s\n", layers, fault);
        faults += fault != NULL;
        texsurf_array_release(array);
        vulkan_destroy_image(&vk, &image);
    }
    ck_assert_uint_eq(faults, 0);
}
END_TEST

static const struct twin_format {
    VkFormat theirs;
    texsurf_format ours;
    uint32_t width, height;
} twin_formats[] = {
    {VK_FORMAT_D32_SFLOAT, TEXSURF_FORMAT_R32F, 300, 200},
    {VK_FORMAT_A8B8G8R8_SRGB_PACK32, TEXSURF_FORMAT_RGBA8_SRGB, 300, 200},
    {VK_FORMAT_BC1_RGB_UNORM_BLOCK, TEXSURF_FORMAT_BC1, 300, 200},
    {VK_FORMAT_BC7_UNORM_BLOCK, TEXSURF_FORMAT_BC7, 4096, 3000}, /* With integers over it. */
};

START_TEST(formats_with_the_same_bits_agree)
{
    const struct twin_format *row = &twin_formats[_i];
    VkImageCreateInfo info = plain_info(row->theirs, row->width, row->height);
    info.mipLevels = 4;
    vulkan_image image = vulkan_create_image(&vk, info);
    texsurf_array *array;
    texsurf_array_desc desc;
    ASSERT_OK(import_image(&image, image.needs.alignment, &array));
    texsurf_array_get_desc(array, &desc, sizeof desc);
    ck_assert_uint_eq(desc.format, row->ours);
    ck_assert_pstr_eq(exchange(&(rng){1}, &image, array), NULL);
    texsurf_array_release(array);
    vulkan_destroy_image(&vk, &image);
}
END_TEST

/* Against what Vulkan requires, not against our own model of that. */
START_TEST(a_description_of_another_image_is_refused)
{
    VkImageCreateInfo info = plain_info(VK_FORMAT_R8G8B8A8_UNORM, 256, 256);
    info.mipLevels = 9;
    info.arrayLayers = 6;
    vulkan_image image = vulkan_create_image(&vk, info);
    const texsurf_vulkan_image *right = TEXSURF_VULKAN_IMAGE_OF(info, image.needs);
    ASSERT_OK(texsurf_check_vulkan_image(NULL, NULL, right, NULL, &err));

    texsurf_vulkan_image wrong[] = {*right, *right, *right, *right};
    wrong[0].levels = 1;
    wrong[1].width = 200;
    wrong[2].layers = 5;
    wrong[3].type = VK_IMAGE_TYPE_3D;
    wrong[3].depth = 6;
    wrong[3].layers = 1;
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        ASSERT_RULE(texsurf_check_vulkan_image(NULL, NULL, &wrong[i], NULL, &err), SHARED_LAYOUT);
    vulkan_destroy_image(&vk, &image);
}
END_TEST

/* The driver's chain has more levels than this image, and no sample may reach those. */
START_TEST(a_short_chain_with_layers_is_sampled_and_built)
{
    VkImageCreateInfo info = plain_info(VK_FORMAT_R8G8B8A8_UNORM, 100, 60);
    info.mipLevels = 3;
    info.arrayLayers = 4;
    vulkan_image image = vulkan_create_image(&vk, info);
    texsurf_array *array;
    texsurf_array_desc desc;
    ASSERT_OK(import_image(&image, 0, &array));
    texsurf_array_get_desc(array, &desc, sizeof desc);
    rng rng = {5};
    texsurf_image *twin = random_image(&rng, &desc);
    memcpy(vk.staged, texsurf_image_get_data(twin, 0), texsurf_image_get_size(twin));
    finish(vulkan_copy(&vk, &image, FROM_STAGING, &desc, 1));
    ASSERT_OK(texsurf_array_generate_mips(array, NULL, NULL, &err));
    ASSERT_OK(texsurf_image_generate_mips(twin, NULL, &err));

    static float rows[200][4], got[200][4], wanted[200][4];
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        rows[i][0] = (float)random_real(&rng, 0, 1);
        rows[i][1] = (float)random_real(&rng, 0, 1);
        rows[i][2] = (float)(i % 4);
        rows[i][3] = (float)random_real(&rng, 0, 7);
    }
    const texsurf_sampler *trilinear =
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, .normalized = 1,
                        .mip_filter = TEXSURF_MIP_FILTER_LINEAR);
    const texsurf_batch *batch = TEXSURF_BATCH(.count = COUNT_OF(rows));
    const texsurf_source *source = TEXSURF_SOURCE(.host = rows, .size = sizeof rows);
    texsurf_texture *texture;
    ASSERT_OK(texsurf_texture_create(array, trilinear, NULL, &texture, &err));
    ASSERT_OK(texsurf_texture_sample(texture, batch, source,
                                     TEXSURF_TARGET(.host = got, .size = sizeof got), NULL, &err));
    ASSERT_OK(texsurf_image_sample(twin, trilinear, NULL, batch, source,
                                   TEXSURF_TARGET(.host = wanted, .size = sizeof wanted), &err));
    ck_assert_mem_eq(got, wanted, sizeof got);
    texsurf_texture_release(texture);
    texsurf_image_release(twin);
    texsurf_array_release(array);
    vulkan_destroy_image(&vk, &image);
}
END_TEST

/* Level 1 starts 4 GiB in, where the driver's own handle would lie over level 0. */
START_TEST(far_levels_of_a_huge_chain_agree)
{
    VkImageCreateInfo info = plain_info(VK_FORMAT_R32G32B32A32_UINT, 16384, 16384);
    info.mipLevels = 15;
    vulkan_image image = vulkan_create_image(&vk, info);
    texsurf_array *array;
    ASSERT_OK(import_image(&image, 0, &array));
    VkCommandBuffer commands = vulkan_begin(&vk);
    pass_image(commands, &image, false);
    for (uint32_t level = 0; level < info.mipLevels; level++)
        vkCmdClearColorImage(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL,
                             &(VkClearColorValue){.uint32 = {level + 1}}, 1,
                             &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, level, 1, 0, 1});
    pass_image(commands, &image, true);
    finish(commands);
    for (uint32_t level = 0; level < info.mipLevels; level++) {
        uint32_t texel[4], last = (16384U >> level) - 1;
        ASSERT_OK(texsurf_array_read(array, TEXSURF_REGION(.level = level, .x = last, .y = last),
                                     TEXSURF_TARGET(.host = texel, .size = sizeof texel), NULL,
                                     &err));
        ck_assert_uint_eq(texel[0], level + 1);
    }
    texsurf_array_release(array);
    vulkan_destroy_image(&vk, &image);
}
END_TEST

START_TEST(a_linear_image_is_a_pitched_buffer)
{
    enum {
        WIDTH = 1000,
        HEIGHT = 600
    };
    VkImageCreateInfo info = plain_info(VK_FORMAT_R32_UINT, WIDTH, HEIGHT);
    info.tiling = VK_IMAGE_TILING_LINEAR;
    vulkan_image image = vulkan_create_image(&vk, info);
    texsurf_vulkan_memory *memory = TEXSURF_VULKAN_MEMORY(.size = image.needs.size);
    image.memory = vulkan_export_memory(&vk, memory->size, image.needs.memoryTypeBits,
                                        VK_NULL_HANDLE, &memory->fd);
    VK_MUST(vkBindImageMemory(vk.device, image.handle, image.memory, 0));
    texsurf_array *array;
    ASSERT_RULE(
        texsurf_array_import(gpu, memory, TEXSURF_VULKAN_IMAGE_OF(info, image.needs), &array, &err),
        VULKAN_IMAGE);

    VkSubresourceLayout layout;
    vkGetImageSubresourceLayout(vk.device, image.handle,
                                &(VkImageSubresource){VK_IMAGE_ASPECT_COLOR_BIT, 0, 0}, &layout);
    texsurf_buffer *buffer;
    ASSERT_OK(texsurf_buffer_import(
        gpu, memory,
        TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PITCHED, .format = TEXSURF_FORMAT_R32_UINT,
                            .width = WIDTH, .height = HEIGHT, .pitch = (uint32_t)layout.rowPitch),
        &buffer, &err));
    close(memory->fd);

    uint32_t *texels = vk.staged;
    random_fill(&(rng){2}, texels, sizeof *texels * WIDTH * HEIGHT);
    finish(vulkan_copy(&vk, &image, FROM_STAGING,
                       TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .width = WIDTH,
                                          .height = HEIGHT, .format = TEXSURF_FORMAT_R32_UINT),
                       1));
    texsurf_texture *texture;
    ASSERT_OK(texsurf_texture_create_pitched(gpu, TEXSURF_PITCHED_DESC(.buffer = buffer), NULL,
                                             &texture, &err));
    const float places[][2] = {{0.5F, 0.5F}, {999.5F, 1.5F}, {17.5F, 599.5F}};
    uint32_t got[COUNT_OF(places)];
    ASSERT_OK(texsurf_texture_sample(texture, TEXSURF_BATCH(.count = COUNT_OF(places)),
                                     TEXSURF_SOURCE(.host = places, .size = sizeof places),
                                     TEXSURF_TARGET(.host = got, .size = sizeof got), NULL, &err));
    for (size_t i = 0; i < COUNT_OF(places); i++)
        ck_assert_uint_eq(got[i], texels[(size_t)places[i][1] * WIDTH + (size_t)places[i][0]]);
    texsurf_texture_release(texture);
    texsurf_buffer_release(buffer);
    vulkan_destroy_image(&vk, &image);
}
END_TEST

enum {
    BUFFER_BYTES = 100003
};

typedef struct shared_buffer {
    VkBuffer theirs;
    VkDeviceMemory memory;
    texsurf_buffer *ours;
} shared_buffer;

/* With a negative count of alignments, the memory is CUDA's. */
static shared_buffer share_buffer(int alignments)
{
    VkExternalMemoryBufferCreateInfo external = {
        VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, NULL, OPAQUE_MEMORY};
    VkMemoryRequirements needs;
    shared_buffer made = {.theirs = vulkan_create_buffer(&vk, BUFFER_BYTES, &external, &needs)};
    const texsurf_buffer_desc *desc = TEXSURF_BUFFER_DESC(.size = BUFFER_BYTES);
    texsurf_vulkan_memory memory = {.struct_size = sizeof memory};
    if (alignments < 0) {
        ASSERT_OK(
            texsurf_buffer_create_exported(gpu, desc, &memory, sizeof memory, &made.ours, &err));
        made.memory = vulkan_import_memory(&vk, &memory, needs.memoryTypeBits, VK_NULL_HANDLE);
    } else {
        memory.offset = (uint64_t)alignments * needs.alignment;
        memory.size = memory.offset + needs.size;
        made.memory = vulkan_export_memory(&vk, memory.size, needs.memoryTypeBits, VK_NULL_HANDLE,
                                           &memory.fd);
        ASSERT_OK(texsurf_buffer_import(gpu, &memory, desc, &made.ours, &err));
        close(memory.fd);
    }
    VK_MUST(vkBindBufferMemory(vk.device, made.theirs, made.memory, memory.offset));
    return made;
}

static void release_buffer(const shared_buffer *buffer)
{
    texsurf_buffer_release(buffer->ours);
    vkDestroyBuffer(vk.device, buffer->theirs, NULL);
    vkFreeMemory(vk.device, buffer->memory, NULL);
}

static VkCommandBuffer copy_bytes(VkBuffer to, VkBuffer from)
{
    VkCommandBuffer commands = vulkan_begin(&vk);
    vkCmdCopyBuffer(commands, from, to, 1, &(VkBufferCopy){.size = BUFFER_BYTES});
    return commands;
}

START_TEST(buffers_agree_both_ways)
{
    static uint8_t bytes[BUFFER_BYTES];
    shared_buffer buffer = share_buffer(_i);
    random_fill(&(rng){3}, vk.staged, BUFFER_BYTES);
    finish(copy_bytes(buffer.theirs, vk.staging));
    ASSERT_OK(texsurf_buffer_read(buffer.ours, 0, bytes, sizeof bytes, NULL, &err));
    ck_assert_mem_eq(bytes, vk.staged, sizeof bytes);

    random_fill(&(rng){4}, bytes, sizeof bytes);
    ASSERT_OK(texsurf_buffer_write(buffer.ours, 0, bytes, sizeof bytes, NULL, &err));
    ASSERT_OK(texsurf_stream_synchronize(gpu, NULL, &err));
    finish(copy_bytes(vk.staging, buffer.theirs));
    ck_assert_mem_eq(bytes, vk.staged, sizeof bytes);
    release_buffer(&buffer);
}
END_TEST

static texsurf_semaphore *share_semaphore(texsurf_context *context, VkSemaphoreType type,
                                          VkSemaphore *theirs)
{
    int fd;
    texsurf_semaphore *ours;
    *theirs = vulkan_export_semaphore(&vk, type, &fd);
    ASSERT_OK(texsurf_semaphore_import(context, fd, type, &ours, &err));
    ck_assert_int_eq(close(fd), 0);
    return ours;
}

static uint64_t count_of(VkSemaphore timeline)
{
    uint64_t count;
    VK_MUST(vkGetSemaphoreCounterValue(vk.device, timeline, &count));
    return count;
}

static void signal_on_host(VkSemaphore timeline, uint64_t value)
{
    VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, timeline, value};
    VK_MUST(vkSignalSemaphore(vk.device, &info));
}

/* CUDA's stream is held up first, so work that ran out of turn would see stale bytes. */
START_TEST(semaphores_order_the_two_sides)
{
    VkSemaphoreType type = (VkSemaphoreType)_i;
    VkSemaphore cleared, copied;
    texsurf_semaphore *our_cleared = share_semaphore(gpu, type, &cleared);
    texsurf_semaphore *our_copied = share_semaphore(gpu, type, &copied);
    shared_buffer first = share_buffer(0), second = share_buffer(-1);
    texsurf_buffer *gate = make_buffer(gpu, TEXSURF_BUFFER_PINNED, 4);
    texsurf_kernel *hold = load_probe(gpu, "hold");
    *(uint32_t *)texsurf_buffer_get_host(gate) = 0;

    for (uint8_t round = 1; round <= 5; round++) {
        uint64_t value = type == VK_SEMAPHORE_TYPE_TIMELINE ? (uint64_t)round << 20 : 0;
        ASSERT_OK(probe_launch(hold, 1, texsurf_arg_buffer(gate), texsurf_arg_u64(5000000), NULL));
        ASSERT_OK(texsurf_buffer_clear(first.ours, 0, round, BUFFER_BYTES, NULL, &err));
        ASSERT_OK(texsurf_semaphore_signal(our_cleared, value, NULL, &err));
        vulkan_submit(&vk, copy_bytes(second.theirs, first.theirs), (vulkan_point){cleared, value},
                      (vulkan_point){copied, value});
        ASSERT_OK(texsurf_semaphore_wait(our_copied, value, NULL, &err));
        uint8_t last;
        ASSERT_OK(texsurf_buffer_read(second.ours, BUFFER_BYTES - 1, &last, 1, NULL, &err));
        ck_assert_uint_eq(last, round);
    }
    VK_MUST(vkQueueWaitIdle(vk.queue));
    texsurf_kernel_release(hold);
    texsurf_buffer_release(gate);
    release_buffer(&first);
    release_buffer(&second);
    texsurf_semaphore_release(our_cleared);
    texsurf_semaphore_release(our_copied);
    vkDestroySemaphore(vk.device, cleared, NULL);
    vkDestroySemaphore(vk.device, copied, NULL);
}
END_TEST

START_TEST(a_timeline_is_awaited_early_and_never_set_back)
{
    VkSemaphore theirs;
    texsurf_semaphore *ours = share_semaphore(gpu, VK_SEMAPHORE_TYPE_TIMELINE, &theirs);
    texsurf_stream *owner = make_stream(gpu, true);
    CUstream stream = texsurf_stream_get_handle(owner);
    ASSERT_OK(texsurf_semaphore_wait(ours, 219, stream, &err));
    ASSERT_OK(texsurf_semaphore_signal(ours, 220, stream, &err));
    usleep(20000);
    uint64_t early = count_of(theirs);
    signal_on_host(theirs, 219);
    ck_assert_uint_eq(early, 0);
    ASSERT_RULE(texsurf_semaphore_signal(ours, 5, stream, &err), SEMAPHORE_VALUE);
    ASSERT_OK(texsurf_stream_synchronize(gpu, stream, &err));
    ck_assert_uint_eq(count_of(theirs), 220);

    CUgraph graph;
    CUgraphExec instance;
    ASSERT_OK(texsurf_context_push(gpu, &err));
    ASSERT_DRIVER(cuStreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    ASSERT_OK(texsurf_semaphore_wait(ours, 220, stream, &err));
    ASSERT_OK(texsurf_semaphore_signal(ours, 221, stream, &err));
    ASSERT_DRIVER(cuStreamEndCapture, stream, &graph);
    ck_assert_uint_eq(count_of(theirs), 220);
    ASSERT_DRIVER(cuGraphInstantiateWithFlags, &instance, graph, 0);
    ASSERT_DRIVER(cuGraphLaunch, instance, stream);
    ASSERT_OK(texsurf_stream_synchronize(gpu, stream, &err));
    ck_assert_uint_eq(count_of(theirs), 221);
    ASSERT_DRIVER(cuGraphExecDestroy, instance);
    ASSERT_DRIVER(cuGraphDestroy, graph);
    ASSERT_OK(texsurf_context_pop(gpu, &err));
    texsurf_stream_release(owner);
    texsurf_semaphore_release(ours);
    vkDestroySemaphore(vk.device, theirs, NULL);
}
END_TEST

START_TEST(a_descriptor_of_something_else_is_named)
{
    texsurf_buffer *buffer;
    int ends[2];
    texsurf_semaphore *semaphore;
    ck_assert_int_eq(pipe(ends), 0);
    ASSERT_RULE(texsurf_semaphore_import(gpu, ends[0], TEXSURF_SEMAPHORE_BINARY, &semaphore, &err),
                SHARED_DESCRIPTOR);
    ASSERT_RULE(texsurf_buffer_import(gpu, TEXSURF_VULKAN_MEMORY(.fd = ends[0], .size = 4096),
                                      TEXSURF_BUFFER_DESC(.size = 4096), &buffer, &err),
                SHARED_DESCRIPTOR);
    ck_assert_int_eq(close(ends[0]), 0);
    close(ends[1]);
}
END_TEST

/* Each kind of object is made, used and dropped beside a kernel that runs on, and a capture. */
START_TEST(sharing_never_stalls)
{
    texsurf_context *guest = make_context(
        TEXSURF_CONTEXT_DESC(.device = vk.cuda_device, .flags = TEXSURF_CONTEXT_NEVER_STALL));
    texsurf_stream *owners[] = {make_stream(gpu, true), make_stream(gpu, true),
                                make_stream(gpu, true)};
    CUstream ours = texsurf_stream_get_handle(owners[0]);
    CUstream busy = texsurf_stream_get_handle(owners[1]);
    CUstream captured = texsurf_stream_get_handle(owners[2]);
    texsurf_buffer *gate = make_buffer(gpu, TEXSURF_BUFFER_PINNED, 4);
    texsurf_kernel *hold = load_probe(gpu, "hold");
    volatile uint32_t *is_open = texsurf_buffer_get_host(gate);
    int fd;
    VkSemaphore theirs = vulkan_export_semaphore(&vk, VK_SEMAPHORE_TYPE_TIMELINE, &fd);
    *is_open = 0;
    ASSERT_OK(texsurf_context_push(gpu, &err));
    ASSERT_OK(probe_launch(hold, 1, texsurf_arg_buffer(gate), texsurf_arg_u64(5000000000), busy));
    ASSERT_DRIVER(cuStreamBeginCapture, captured, CU_STREAM_CAPTURE_MODE_GLOBAL);

    texsurf_vulkan_memory memory;
    texsurf_array *array;
    texsurf_buffer *buffer;
    texsurf_semaphore *semaphore;
    texsurf_frame *frame;
    ASSERT_OK(texsurf_array_create_exported(guest, PROBE_ARRAY_DESC(.levels = 3), &memory,
                                            sizeof memory, &array, &err));
    ASSERT_OK(
        texsurf_buffer_import(guest, &memory, TEXSURF_BUFFER_DESC(.size = 4096), &buffer, &err));
    ASSERT_OK(texsurf_semaphore_import(guest, fd, TEXSURF_SEMAPHORE_TIMELINE, &semaphore, &err));
    ASSERT_OK(texsurf_frame_create(
        guest, TEXSURF_FRAME_DESC(.format = TEXSURF_VIDEO_NV12, .width = 1920, .height = 1080),
        &frame, &err));
    ASSERT_OK(texsurf_semaphore_signal(semaphore, 1, ours, &err));
    ASSERT_OK(texsurf_semaphore_wait(semaphore, 1, ours, &err));
    ASSERT_OK(texsurf_array_release_after(array, ours, &err));
    ASSERT_OK(texsurf_buffer_release_after(buffer, ours, &err));
    ASSERT_OK(texsurf_semaphore_release_after(semaphore, ours, &err));
    ASSERT_OK(texsurf_frame_release_after(frame, ours, &err));
    ASSERT_OK(texsurf_stream_synchronize(guest, ours, &err));
    ASSERT_OK(texsurf_context_poll(guest, &err));

    CUgraph graph;
    ASSERT_DRIVER(cuStreamEndCapture, captured, &graph);
    ck_assert_msg(DRIVER(cuStreamQuery)(busy) == CUDA_ERROR_NOT_READY, "a call has waited");
    *is_open = 1;
    ck_assert_uint_eq(retired_objects(guest), 4 + 2); /* With the frame's planes. */
    ASSERT_DRIVER(cuGraphDestroy, graph);
    ASSERT_OK(texsurf_context_pop(gpu, &err));
    close(fd);
    close(memory.fd);
    texsurf_context_release(guest);
    vkDestroySemaphore(vk.device, theirs, NULL);
    texsurf_kernel_release(hold);
    texsurf_buffer_release(gate);
    for (size_t i = 0; i < COUNT_OF(owners); i++)
        texsurf_stream_release(owners[i]);
}
END_TEST

SUITE("vulkan")
{
    tcase_add_loop_test(tests, formats_with_the_same_bits_agree, 0, COUNT_OF(twin_formats));
    tcase_add_test(tests, the_checks_know_vulkans_sizes);
    tcase_add_test(tests, exports_of_every_size_reach_vulkan);
    tcase_add_test(tests, a_description_of_another_image_is_refused);
    tcase_add_test(tests, a_short_chain_with_layers_is_sampled_and_built);
    tcase_add_test(tests, far_levels_of_a_huge_chain_agree);
    tcase_add_test(tests, a_linear_image_is_a_pitched_buffer);
    tcase_add_loop_test(tests, buffers_agree_both_ways, -1, 3);
    tcase_add_loop_test(tests, semaphores_order_the_two_sides, 0, 2);
    tcase_add_test(tests, a_timeline_is_awaited_early_and_never_set_back);
    tcase_add_test(tests, a_descriptor_of_something_else_is_named);
    tcase_add_loop_test(tests, random_images_agree_both_ways, 0, 2);
    tcase_add_test(tests, sharing_never_stalls);
}

int main(void)
{
    if (texsurf_device_get_count(&(uint32_t){0}, &err) != TEXSURF_OK)
        return skip_without_gpu(&err);
    if (!vulkan_open(&vk)) {
        fprintf(stderr, "skipped: Vulkan has no GPU that CUDA has too\n");
        return EXIT_SKIP;
    }
    if (texsurf_context_create(TEXSURF_CONTEXT_DESC(.device = vk.cuda_device), &gpu, &err))
        return skip_without_gpu(&err);
    int status = run_suites(CK_NOFORK);
    texsurf_context_release(gpu);
    vulkan_close(&vk);
    return status;
}
