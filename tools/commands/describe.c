#include "commands/describe.h"

#include "cli/descriptor.h"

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

void describe_as_text(const description *array)
{
    const texsurf_array_desc *desc = &array->desc;
    cli_print_line("%s%s%s", array->path ? array->path : "", array->path ? ": " : "",
                   cli_desc_text(desc).text);
    if (array->file)
        print_file(array->file);
    printf("  flags     %s\n", flags_text(desc->flags, array_flag_name, ", ").text);
    print_driver(array);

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

static json_t *with_number(json_t *object, const char *key, uint64_t number)
{
    return cli_json_set(object, key, json_integer((json_int_t)number));
}

static json_t *with_text(json_t *object, const char *key, const char *text)
{
    return cli_json_set(object, key, text ? cli_json_text(text) : json_null());
}

static json_t *driver_json(const description *array)
{
    const texsurf_driver_array *driver = &array->driver;
    json_t *object = with_text(json_object(), "profile", array->profile);
    if (array->refusal)
        return with_text(object, "refusal", array->refusal);

    object = cli_json_set(object, "read_back", json_boolean(array->read_back));
    object = with_text(object, "call", driver_call(driver));
    object = with_number(object, "Width", driver->width);
    object = with_number(object, "Height", driver->height);
    object = with_number(object, "Depth", driver->depth);
    object = with_number(object, "Format", driver->format);
    object = with_number(object, "NumChannels", driver->channels);
    object = with_number(object, "Flags", driver->flags);
    if (driver->levels)
        object = with_number(object, "numMipmapLevels", driver->levels);
    object = with_text(object, "format_name", texsurf_driver_format_get_name(driver->format));
    return cli_json_set(object, "flag_names",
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

static json_t *with_file(json_t *object, const texsurf_file *file)
{
    texsurf_file_info info = info_of(file);
    object = with_text(object, "type", texsurf_file_type_get_name(info.type));
    object = with_text(object, "stored_format", info.stored_format);
    object = with_text(object, "compression", texsurf_compression_get_name(info.compression));
    object = cli_json_set(object, "wants_mips", json_boolean(info.wants_mips));
    return cli_json_set(object, "metadata", metadata_json(file));
}

json_t *describe_as_json(const description *array)
{
    const texsurf_array_desc *desc = &array->desc;
    json_t *object = array->path ? with_text(json_object(), "file", array->path) : json_object();
    object = with_text(object, "shape", texsurf_shape_get_name(desc->shape));
    object = with_number(object, "width", desc->width);
    object = with_number(object, "height", desc->height);
    object = with_number(object, "depth", desc->depth);
    object = with_number(object, "layers", desc->layers);
    object = with_number(object, "levels", desc->levels);
    object = with_text(object, "format", texsurf_format_get_name(desc->format));
    object = cli_json_set(object, "flags", flags_json(desc->flags, array_flag_name));
    object = with_number(object, "bytes", total_bytes(array));
    object = cli_json_set(object, "level_sizes", levels_json(array));
    object = cli_json_set(object, "driver", driver_json(array));
    return array->file ? with_file(object, array->file) : object;
}
