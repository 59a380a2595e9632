#include "core/check/vulkan.h"

#include "core/base/abi.h"
#include "core/check/chain.h"
#include "core/check/texture.h"

/* Vulkan's constants, without its header. */
enum {
    TYPE_3D = 2, /* The types count axes from 0. */
    TILING_OPTIMAL = 0,
    CREATE_CUBE_COMPATIBLE = 0x10,
    /* Beside it mutable format, 2D array, block view, extended usage and alias keep the layout. */
    HARMLESS_FLAGS = CREATE_CUBE_COMPATIBLE | 0x8 | 0x20 | 0x80 | 0x100 | 0x400,
    USAGE_TRANSFERS_AND_SAMPLED = 0x7,
    USAGE_COLOR_ATTACHMENT = 0x10,
    FORMAT_FIRST_BGRA = 44,
    FORMAT_LAST_BGRA = 50,
    FORMAT_A2R10G10B10_UNORM = 58,
};

enum {
    IMAGE_ALIGNMENT = 512
};

/* Formats whose bits are those of another, which the table of formats has. */
static const uint16_t twin_formats[][2] = {
    {51, 37},   {52, 38},   {55, 41}, {56, 42}, {57, 43}, /* A8B8G8R8, packed in 32 bits. */
    {126, 100},                                           /* D32. D16 is not laid out as R16 is. */
    {131, 133}, {132, 134},                               /* BC1 without alpha. */
};

static texsurf_format find_format(uint32_t code)
{
    for (size_t i = 0; i < TXS_COUNT(twin_formats); i++)
        code = twin_formats[i][0] == code ? twin_formats[i][1] : code;
    for (texsurf_format format = 1; txs_format_of(format)->name; format++) {
        if (txs_format_of(format)->vulkan_format == code)
            return format;
    }
    return TEXSURF_FORMAT_NONE;
}

static texsurf_format translate_format(txs_checker *checker, uint32_t code)
{
    texsurf_format format = find_format(code);
    if (format)
        return format;
    if ((code >= FORMAT_FIRST_BGRA && code <= FORMAT_LAST_BGRA) || code == FORMAT_A2R10G10B10_UNORM)
        txs_refuse(checker, TEXSURF_RULE_VULKAN_IMAGE,
                   "image.format is %u, which stores blue first; an array would give red in z: "
                   "create the image with red first, or name that format here and swap x and z",
                   code);
    else
        txs_refuse(checker, TEXSURF_RULE_FORMAT,
                   "image.format is %u, a VkFormat that no array has: use R, RG or RGBA channels "
                   "of one size, A2B10G10R10, D32, or BC1 to BC7",
                   code);
    return TEXSURF_FORMAT_NONE;
}

static void check_arrangement(txs_checker *checker, const texsurf_vulkan_image *image)
{
    if (image->tiling != TILING_OPTIMAL)
        txs_refuse(checker, TEXSURF_RULE_VULKAN_IMAGE,
                   "image.tiling is %u; an array would scramble all but VK_IMAGE_TILING_OPTIMAL: "
                   "import a linear image as a pitched buffer, with its rowPitch",
                   image->tiling);
    if (image->samples > 1)
        txs_refuse(checker, TEXSURF_RULE_VULKAN_IMAGE,
                   "image.samples is %u; an array has 1: resolve it into another image",
                   image->samples);
    if (image->flags & ~(uint32_t)HARMLESS_FLAGS)
        txs_refuse(checker, TEXSURF_RULE_VULKAN_IMAGE,
                   "image.flags has 0x%x, which may change its layout: create it without",
                   image->flags & ~(uint32_t)HARMLESS_FLAGS);
}

/* A count that was forgotten must not pass for 1: only the first layer would come out right. */
static void check_counts(txs_checker *checker, const texsurf_vulkan_image *image)
{
    static const char *const names[] = {"width", "height", "depth", "levels", "layers", "size"};
    const uint64_t counts[] = {image->width,  image->height, image->depth,
                               image->levels, image->layers, image->size};
    for (size_t i = 0; i < TXS_COUNT(counts); i++) {
        if (counts[i] == 0)
            txs_refuse(checker, TEXSURF_RULE_SIZE_ZERO,
                       "image.%s is 0; in Vulkan it never is: copy it from the image's "
                       "VkImageCreateInfo or VkMemoryRequirements",
                       names[i]);
    }
}

static texsurf_array_desc translate_shape(txs_checker *checker, const texsurf_vulkan_image *image)
{
    static const texsurf_shape shapes[] = {TEXSURF_SHAPE_1D, TEXSURF_SHAPE_2D, TEXSURF_SHAPE_3D};
    if (image->type > TYPE_3D)
        txs_refuse(checker, TEXSURF_RULE_SHAPE, "image.type is %u: use a VK_IMAGE_TYPE_ constant",
                   image->type);
    texsurf_shape shape = shapes[TXS_MIN(image->type, TYPE_3D)];
    if (shape == TEXSURF_SHAPE_2D && image->flags & CREATE_CUBE_COMPATIBLE &&
        image->layers % 6 == 0)
        shape = TEXSURF_SHAPE_CUBE;
    uint32_t layers = image->layers / txs_shape_of(shape)->faces;
    return *TEXSURF_ARRAY_DESC(.shape = txs_shape_with_layers(shape, layers > 1),
                               .width = image->width, .height = image->height,
                               .depth = image->depth, .layers = layers, .levels = image->levels,
                               .flags = image->array_flags);
}

uint32_t txs_shared_levels(const texsurf_array_desc *desc)
{
    bool has_layers = desc->layers > 1 || txs_is_cube(desc->shape);
    return has_layers && desc->levels > 1 ? txs_desc_max_levels(desc) : desc->levels;
}

texsurf_status txs_check_exported_array(txs_checker *checker, const texsurf_profile *profile,
                                        const texsurf_array_desc *desc, txs_shared_array *out)
{
    *out = (txs_shared_array){0};
    texsurf_array_desc chain;
    TXS_TRY(txs_desc_resolve(checker, desc, &chain));
    /* The driver lays nothing but chains over shared memory. */
    chain.flags |= TEXSURF_ARRAY_MIPMAPPED;
    TXS_TRY(txs_check_shared_chain(checker, profile, &chain, &out->desc));
    uint32_t reachable = txs_chain_reachable_levels(&chain, txs_format_of(chain.format));
    if (reachable < chain.levels && txs_chain_count_tails(&chain) == 0)
        txs_refuse(checker, TEXSURF_RULE_CHAIN_OFFSET,
                   "level %u starts 4 GiB or more into the shared array, where the driver would "
                   "misplace it: use %u level%s, or %s",
                   reachable, reachable, reachable > 1 ? "s" : "",
                   chain.layers > 1 ? "an image for each layer" : "a smaller image");
    out->bytes = txs_chain_image_bytes(&out->desc);
    return checker->status;
}

/* Vulkan may round a size up to its alignment. */
static void check_size(txs_checker *checker, uint64_t size, const txs_shared_array *array)
{
    if (size == array->bytes ||
        size == txs_divide_up(array->bytes, array->alignment) * array->alignment)
        return;
    char text[128];
    txs_refuse(checker, TEXSURF_RULE_SHARED_LAYOUT,
               "image.size is %" PRIu64 " bytes; %s takes %" PRIu64 ", so this is another image: "
               "copy each field from its VkImageCreateInfo, and size from its VkMemoryRequirements",
               size, texsurf_array_desc_to_text(&array->desc, text, sizeof text), array->bytes);
}

texsurf_status txs_check_vulkan_image(txs_checker *checker, const texsurf_profile *profile,
                                      const texsurf_vulkan_image *image, txs_shared_array *out)
{
    texsurf_vulkan_image given;
    texsurf_error failure;
    if (!image)
        return txs_refuse(checker, TEXSURF_RULE_NULL_ARG, "image is NULL");
    if (TXS_STRUCT_READ(&given, image, &failure) != TEXSURF_OK)
        return txs_failed(txs_checker_add(checker, &failure));

    check_arrangement(checker, &given);
    check_counts(checker, &given);
    texsurf_array_desc desc = translate_shape(checker, &given);
    desc.format = translate_format(checker, given.format);
    TXS_TRY(checker->status);
    TXS_TRY(txs_check_exported_array(checker, profile, &desc, out));
    out->alignment = TXS_MAX(given.alignment, IMAGE_ALIGNMENT);
    check_size(checker, given.size, out);
    out->bytes = given.size;
    out->is_attachment = given.usage & USAGE_COLOR_ATTACHMENT;
    return checker->status;
}

texsurf_status txs_check_vulkan_memory(txs_checker *checker, const texsurf_vulkan_memory *memory,
                                       uint64_t bytes, texsurf_vulkan_memory *out)
{
    texsurf_error failure;
    if (TXS_STRUCT_READ(out, memory, &failure) != TEXSURF_OK ||
        txs_check_reserved("memory.reserved", out->reserved, &failure) != TEXSURF_OK)
        return txs_failed(txs_checker_add(checker, &failure));

    if (out->dedicated && out->offset)
        txs_refuse(checker, TEXSURF_RULE_CONFLICTING_FIELDS,
                   "offset is %" PRIu64 " and the memory is dedicated; such memory is bound at 0: "
                   "correct one of the two",
                   out->offset);
    if (out->offset > out->size || bytes > out->size - out->offset)
        txs_refuse(checker, TEXSURF_RULE_MEMORY_BOUNDS,
                   "%" PRIu64 " bytes are needed from offset %" PRIu64 "; the memory's size is "
                   "%" PRIu64 ": give the allocationSize of the whole memory",
                   bytes, out->offset, out->size);
    return checker->status;
}

texsurf_status txs_check_image_offset(txs_checker *checker, uint64_t offset, uint32_t alignment)
{
    alignment = TXS_MAX(alignment, IMAGE_ALIGNMENT);
    if (offset % alignment)
        txs_refuse(checker, TEXSURF_RULE_SHARED_LAYOUT,
                   "offset is %" PRIu64 "; an image starts at a multiple of %u, or its first copy "
                   "ends the context: give the memoryOffset of vkBindImageMemory",
                   offset, alignment);
    return checker->status;
}

texsurf_status texsurf_check_vulkan_image(const texsurf_profile *profile,
                                          const texsurf_vulkan_memory *memory,
                                          const texsurf_vulkan_image *image, texsurf_report *report,
                                          texsurf_error *err)
{
    txs_checker checker = {.err = err, .report = report};
    txs_shared_array array = {0};
    texsurf_vulkan_memory given = {0};
    txs_check_vulkan_image(&checker, txs_profile_or_builtin(profile), image, &array);
    if (memory)
        txs_check_vulkan_memory(&checker, memory, array.bytes, &given);
    return txs_check_image_offset(&checker, given.offset, array.alignment);
}

texsurf_status texsurf_array_desc_to_vulkan(const texsurf_array_desc *desc,
                                            texsurf_vulkan_image *out, size_t size,
                                            texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    texsurf_array_desc array;
    TXS_TRY(txs_desc_resolve(&(txs_checker){.err = err}, desc, &array));
    const txs_shape *shape = txs_shape_of(array.shape);
    const texsurf_vulkan_image *image =
        TEXSURF_VULKAN_IMAGE(.flags = shape->faces > 1 ? CREATE_CUBE_COMPATIBLE : 0,
                             .type = shape->axes - 1,
                             .format = txs_format_of(array.format)->vulkan_format,
                             .width = array.width, .height = array.height, .depth = array.depth,
                             .levels = array.levels, .layers = array.layers * shape->faces,
                             .samples = 1, .tiling = TILING_OPTIMAL,
                             .usage = USAGE_TRANSFERS_AND_SAMPLED,
                             .size = txs_chain_image_bytes(&array), .array_flags = array.flags);
    txs_struct_write(out, size, image, sizeof *image);
    return TEXSURF_OK;
}
