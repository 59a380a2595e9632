#include "commands/describe.h"

#include "cli/video.h"

#include <inttypes.h>
#include <string.h>

enum {
    SHOWN_VALUE_BYTES = 200
};

typedef const char *flag_namer(uint32_t flag);

static const char *array_flag_name(uint32_t flag)
{
    switch (flag) {
    case TEXSURF_ARRAY_SURFACE:
        return "surface";
    case TEXSURF_ARRAY_GATHER:
        return "gather";
    case TEXSURF_ARRAY_MIPMAPPED:
        return "mipmapped";
    default:
        return NULL;
    }
}

static texsurf_level_info level_of(const description *array, uint32_t level)
{
    texsurf_level_info info = {0};
    texsurf_array_desc_get_level(&array->desc, level, &info, sizeof info, NULL);
    return info;
}

static uint64_t total_bytes(const description *array)
{
    texsurf_level_info last = level_of(array, array->desc.levels - 1);
    return last.offset + last.bytes;
}

static texsurf_file_info info_of(const texsurf_file *file)
{
    texsurf_file_info info;
    texsurf_file_get_info(file, &info, sizeof info);
    return info;
}

static const char *driver_call(const texsurf_driver_array *driver)
{
    return driver->levels ? "cuMipmappedArrayCreate" : "cuArray3DCreate";
}

/* A value without the NUL that closes KTX2's text. */
static const char *metadata_of(const texsurf_file *file, const char *key, size_t *size)
{
    const char *value = texsurf_file_get_metadata(file, key, size);
    if (*size > 0 && strnlen(value, *size) == *size - 1)
        --*size;
    return value;
}

static cli_text flags_text(uint32_t flags, flag_namer *name_of, const char *joint)
{
    cli_text text = {"none"};
    size_t used = 0;
    for (uint32_t flag = 1; flag; flag <<= 1) {
        if (!(flags & flag) || !name_of(flag))
            continue;
        snprintf(text.text + used, sizeof text.text - used, "%s%s", used ? joint : "",
                 name_of(flag));
        used = strlen(text.text);
    }
    return text;
}

static void print_file(const texsurf_file *file)
{
    texsurf_file_info info = info_of(file);
    cli_print_line("  file      %s, %s%s%s%s", texsurf_file_type_get_name(info.type),
                   info.stored_format, info.compression ? ", " : "",
                   info.compression ? texsurf_compression_get_name(info.compression) : "",
                   info.wants_mips ? ", asks for mips to be built" : "");
    if (info.volumes)
        cli_print_line("  volumes   %u of this size; --layer N takes one", info.volumes);

    const char *key;
    for (size_t i = 0; (key = texsurf_file_get_metadata_key(file, i)); i++) {
        size_t size;
        const char *value = metadata_of(file, key, &size);
        char shown[SHOWN_VALUE_BYTES];
        if (texsurf_file_escape(value, size, shown, sizeof shown) < sizeof shown)
            cli_print_line("  metadata  %s = %s", key, shown);
        else
            cli_print_line("  metadata  %s = %s... (%zu bytes)", key, shown, size);
    }
}

static void print_driver(const description *array)
{
    const texsurf_driver_array *driver = &array->driver;
    if (array->refusal) {
        cli_print_line("  driver    refused on %s: %s", array->profile, array->refusal);
        return;
    }
    cli_print_line("  driver    %s, %s %s", driver_call(driver),
                   array->read_back ? "read back from" : "as for", array->profile);
    printf("            Width %u, Height %u, Depth %u, NumChannels %u", driver->width,
           driver->height, driver->depth, driver->channels);
    if (driver->levels)
        printf(", numMipmapLevels %u", driver->levels);
    printf("\n            Format 0x%02x: %s\n", driver->format,
           texsurf_driver_format_get_name(driver->format));
    printf("            Flags 0x%02x: %s\n", driver->flags,
           flags_text(driver->flags, texsurf_driver_array_flag_get_name, " | ").text);
}

static void print_tiling(const texsurf_tiling *tiling)
{
    printf("  backing   %s, %u tile%s, %" PRIu64 " bytes when all is mapped\n",
           texsurf_backing_get_name(tiling->backing), tiling->tiles, tiling->tiles > 1 ? "s" : "",
           (uint64_t)tiling->tiles * TEXSURF_TILE_BYTES);
    if (tiling->backing != TEXSURF_BACKING_SPARSE)
        return;
    printf("  tile      %ux%u", tiling->tile_width, tiling->tile_height);
    if (tiling->shape == TEXSURF_SHAPE_3D)
        printf("x%u", tiling->tile_depth);
    printf(" texels\n");
    if (tiling->tails)
        printf("  tail      %u tile%s%s, from level %u on\n", tiling->tail_tiles,
               tiling->tail_tiles > 1 ? "s" : "", tiling->tails > 1 ? " for each layer" : "",
               tiling->tail_level);
}

static void print_vulkan(const texsurf_vulkan_image *image)
{
    printf("  vulkan    VK_IMAGE_TYPE_%uD, VkFormat %u, VK_IMAGE_TILING_OPTIMAL, flags 0x%x\n"
           "            extent %ux%ux%u, mipLevels %u, arrayLayers %u, %" PRIu64 " bytes\n",
           image->type + 1, image->format, image->flags, image->width, image->height, image->depth,
           image->levels, image->layers, image->size);
}

static void print_planes(const texsurf_frame_desc *frame)
{
    texsurf_array_desc plane;
    uint64_t bytes;
    for (uint32_t index = 0; (bytes = cli_frame_plane(frame, index, &plane)); index++) {
        char size[48];
        snprintf(size, sizeof size, "%ux%u %s", plane.width, plane.height,
                 texsurf_format_get_name(plane.format));
        printf("  plane %-3u %-18s %12" PRIu64 " bytes\n", index, size, bytes);
    }
    printf("  %-28s %12" PRIu64 " bytes\n", "total", cli_frame_bytes(frame));
}

void describe_as_text(const description *array)
{
    const texsurf_array_desc *desc = &array->desc;
    texsurf_frame_desc frame = cli_frame_like(desc, array->video);
    cli_print_line("%s%s%s", array->path ? array->path : "", array->path ? ": " : "",
                   (array->video ? cli_frame_text(&frame) : cli_desc_text(desc)).text);
    if (array->file)
        print_file(array->file);
    printf("  flags     %s\n", flags_text(desc->flags, array_flag_name, ", ").text);
    print_driver(array);
    if (array->tiling.backing)
        print_tiling(&array->tiling);
    if (array->vulkan.size)
        print_vulkan(&array->vulkan);
    if (array->video) {
        print_planes(&frame);
        return;
    }

    for (uint32_t level = 0; level < desc->levels; level++) {
        texsurf_level_info info = level_of(array, level);
        uint32_t axes = txs_shape_of(desc->shape)->axes;
        char size[36];
        snprintf(size, sizeof size,
                 axes == 1   ? "%u"
                 : axes == 2 ? "%ux%u"
                             : "%ux%ux%u",
                 info.width, info.height, info.depth);
        printf("  level %-3u %-18s %12" PRIu64 " bytes\n", level, size, info.bytes);
    }
    printf("  %-28s %12" PRIu64 " bytes\n", "total", total_bytes(array));
}

static json_t *flags_json(uint32_t flags, flag_namer *name_of)
{
    json_t *names = json_array();
    for (uint32_t flag = 1; flag; flag <<= 1) {
        if ((flags & flag) && name_of(flag))
            names = cli_json_append(names, json_string(name_of(flag)));
    }
    return names;
}

static json_t *levels_json(const description *array)
{
    json_t *levels = json_array();
    for (uint32_t level = 0; level < array->desc.levels; level++) {
        texsurf_level_info info = level_of(array, level);
        levels = cli_json_append(
            levels, json_pack("{sI sI sI sI sI sI}", "width", (json_int_t)info.width, "height",
                              (json_int_t)info.height, "depth", (json_int_t)info.depth, "row_bytes",
                              (json_int_t)info.row_bytes, "bytes", (json_int_t)info.bytes, "offset",
                              (json_int_t)info.offset));
    }
    return levels;
}

static json_t *driver_json(const description *array)
{
    const texsurf_driver_array *driver = &array->driver;
    if (array->refusal)
        return json_pack("{so so}", "profile", cli_json_text(array->profile), "refusal",
                         cli_json_text(array->refusal));
    return json_pack("{so sb ss sI sI sI sI sI sI so* ss? so}", "profile",
                     cli_json_text(array->profile), "read_back", array->read_back, "call",
                     driver_call(driver), "Width", (json_int_t)driver->width, "Height",
                     (json_int_t)driver->height, "Depth", (json_int_t)driver->depth, "Format",
                     (json_int_t)driver->format, "NumChannels", (json_int_t)driver->channels,
                     "Flags", (json_int_t)driver->flags, "numMipmapLevels",
                     driver->levels ? json_integer(driver->levels) : NULL, "format_name",
                     texsurf_driver_format_get_name(driver->format), "flag_names",
                     flags_json(driver->flags, texsurf_driver_array_flag_get_name));
}

static json_t *metadata_json(const texsurf_file *file)
{
    json_t *object = json_object();
    const char *key;
    for (size_t i = 0; (key = texsurf_file_get_metadata_key(file, i)); i++) {
        size_t size;
        const char *value = metadata_of(file, key, &size);
        json_t *name = cli_json_text(key);
        object = cli_json_set(object, json_string_value(name), cli_json_bytes(value, size));
        json_decref(name);
    }
    return object;
}

static json_t *tiling_json(const texsurf_tiling *tiling)
{
    return json_pack("{ss sI s[iii] si sI si}", "backing",
                     texsurf_backing_get_name(tiling->backing), "tiles", (json_int_t)tiling->tiles,
                     "tile", tiling->tile_width, tiling->tile_height, tiling->tile_depth,
                     "tail_level", tiling->tail_level, "tail_tiles", (json_int_t)tiling->tail_tiles,
                     "tails", tiling->tails);
}

static json_t *vulkan_json(const texsurf_vulkan_image *image)
{
    return json_pack("{si si si si s[iii] si si sI}", "flags", image->flags, "imageType",
                     image->type, "format", image->format, "tiling", image->tiling, "extent",
                     image->width, image->height, image->depth, "mipLevels", image->levels,
                     "arrayLayers", image->layers, "size", (json_int_t)image->size);
}

static json_t *with_planes(json_t *object, const description *array)
{
    texsurf_frame_desc frame = cli_frame_like(&array->desc, array->video);
    json_t *planes = json_array();
    texsurf_array_desc plane;
    uint64_t bytes;
    for (uint32_t index = 0; (bytes = cli_frame_plane(&frame, index, &plane)); index++)
        planes = cli_json_append(planes, json_pack("{si si ss sI}", "width", plane.width, "height",
                                                   plane.height, "format",
                                                   texsurf_format_get_name(plane.format), "bytes",
                                                   (json_int_t)bytes));
    json_object_del(object, "level_sizes");
    object =
        cli_json_set(object, "format", json_string(texsurf_video_format_get_name(array->video)));
    object = cli_json_set(object, "bytes", json_integer((json_int_t)cli_frame_bytes(&frame)));
    return cli_json_set(object, "planes", planes);
}

json_t *describe_as_json(const description *array)
{
    const texsurf_array_desc *desc = &array->desc;
    json_t *object =
        json_pack("{so* ss sI sI sI sI sI ss so sI so so}", "file",
                  array->path ? cli_json_text(array->path) : NULL, "shape",
                  texsurf_shape_get_name(desc->shape), "width", (json_int_t)desc->width, "height",
                  (json_int_t)desc->height, "depth", (json_int_t)desc->depth, "layers",
                  (json_int_t)desc->layers, "levels", (json_int_t)desc->levels, "format",
                  texsurf_format_get_name(desc->format), "flags",
                  flags_json(desc->flags, array_flag_name), "bytes", (json_int_t)total_bytes(array),
                  "level_sizes", levels_json(array), "driver", driver_json(array));
    if (array->tiling.backing)
        object = cli_json_set(object, "tiling", tiling_json(&array->tiling));
    if (array->vulkan.size)
        object = cli_json_set(object, "vulkan", vulkan_json(&array->vulkan));
    if (array->video)
        return with_planes(object, array);
    if (!array->file)
        return object;
    texsurf_file_info info = info_of(array->file);
    object = cli_json_set(object, "type", json_string(texsurf_file_type_get_name(info.type)));
    object = cli_json_set(object, "stored_format", cli_json_text(info.stored_format));
    object = cli_json_set(object, "compression",
                          json_string(texsurf_compression_get_name(info.compression)));
    object = cli_json_set(object, "wants_mips", json_boolean(info.wants_mips));
    if (info.volumes)
        object = cli_json_set(object, "volumes", json_integer(info.volumes));
    return cli_json_set(object, "metadata", metadata_json(array->file));
}
