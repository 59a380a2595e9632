#include "run/argument.h"

#include "cli/descriptor.h"
#include "cli/output.h"
#include "cli/sampler.h"
#include "core/base/arithmetic.h"
#include "run/numbers.h"

#include <texsurf/check.h>

#include <stdlib.h>
#include <string.h>

static const cli_option out_key = {.name = "out", .value = "FILE", .help = "the file to write"};
static const cli_option level_key = {.name = "level", .value = "N", .help = "the mip level"};
static const cli_option memory_key = {
    .name = "memory",
    .value = "KIND",
    .help = "what the texture is on",
    .choices = cli_resource_name,
};
static const cli_option element_key = {
    .name = "element",
    .value = "TYPE",
    .help = "the type of a buffer's numbers, in place of a format",
    .choices = number_type_name,
};

/* A typed number has its own type and a handle is always alive, so their rules are left out. */
static const texsurf_rule waivable[ARGUMENT_MAX_WAIVERS] = {
    TEXSURF_RULE_ARG_KIND,        TEXSURF_RULE_ARG_SHAPE, TEXSURF_RULE_ARG_COORDINATES,
    TEXSURF_RULE_ARG_RESULT_TYPE, TEXSURF_RULE_ARG_ALIAS, TEXSURF_RULE_ARG_WIDTH,
};

static const char *waivable_name(uint32_t index)
{
    return index < CLI_COUNT(waivable) ? texsurf_rule_get_id(waivable[index]) : NULL;
}

static const cli_option waive_key = {
    .name = "waive",
    .value = "RULE",
    .help = "a check to leave out for this argument",
    .choices = waivable_name,
};

static const struct {
    const char *prefix;
    const cli_group *const *keys;
} kinds[] = {
    [ARGUMENT_TEXTURE] = {"tex",
                          CLI_GROUPS(CLI_GROUP("", &level_key, &memory_key, &waive_key),
                                     &cli_sampler_group, &cli_descriptor_group, &cli_input_group)},
    [ARGUMENT_SURFACE] = {"surf", CLI_GROUPS(CLI_GROUP("", &out_key, &level_key, &waive_key),
                                             &cli_descriptor_group, &cli_input_group)},
    [ARGUMENT_BUFFER] = {"buf", CLI_GROUPS(CLI_GROUP("", &out_key, &element_key, &waive_key),
                                           &cli_descriptor_group, &cli_input_group)},
};

static cli_status read_keys(argument *argument)
{
    const cli_args *keys = &argument->keys;
    argument->input = keys->operand_count ? keys->operands[0] : NULL;
    argument->output = cli_get(keys, &out_key);
    argument->resource = TEXSURF_RESOURCE_ARRAY;
    if (!argument->input && keys->given_count == 0)
        return cli_fail_usage("%s names nothing: give a FILE, or size= and format=",
                              argument->text);
    if (argument->input)
        CLI_TRY(cli_forbid(keys, CLI_OPTIONS(&element_key), "to a FILE, which is read as it is"));
    else
        CLI_TRY(cli_forbid(keys, cli_input_group.options, "without a FILE"));

    CLI_TRY(cli_read_u32(keys, &level_key, 0, &argument->level));
    CLI_TRY(cli_read_choices(keys, &waive_key, ARGUMENT_MAX_WAIVERS, argument->waived,
                             &argument->waived_count));
    CLI_TRY(cli_read_choice(keys, &memory_key, &argument->resource));
    if (argument->resource == TEXSURF_RESOURCE_LINEAR)
        CLI_TRY(
            cli_forbid(keys, cli_sampler_group.options, "to linear memory, which has no sampler"));
    CLI_TRY(cli_read_sampler(keys, TEXSURF_SHAPE_NONE, &argument->sampler));
    return argument->output ? cli_check_output(argument->output) : CLI_OK;
}

static bool has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 && text[strlen(prefix)] == ':';
}

cli_status argument_parse(const char *text, argument *out)
{
    out->text = text;
    if (strcmp(text, "null") == 0) {
        out->arg = texsurf_arg_handle(0);
        return CLI_OK;
    }
    const char *rest = text + strcspn(text, ":") + 1;
    for (uint32_t i = 0; number_type_at(i); i++) {
        if (has_prefix(text, number_type_name(i)))
            return numbers_read(number_type_at(i), rest, (void **)&out->storage, &out->arg);
    }
    for (argument_kind kind = ARGUMENT_TEXTURE; kind <= ARGUMENT_BUFFER; kind++) {
        if (!has_prefix(text, kinds[kind].prefix))
            continue;
        out->kind = kind;
        out->storage = strdup(rest);
        if (!out->storage)
            return cli_fail_nomem();
        CLI_TRY(cli_parse_pairs(kinds[kind].keys, out->storage, &out->keys));
        return read_keys(out);
    }

    char types[128];
    cli_list_choices(&element_key, types, sizeof types);
    return cli_fail_usage("%s is no argument: write tex:FILE, surf:FILE, buf:FILE, null, or a "
                          "number after %s and a colon",
                          text, types);
}

texsurf_arg argument_get_arg(const argument *argument)
{
    texsurf_arg arg = argument->arg;
    for (size_t i = 0; i < argument->waived_count; i++)
        arg = texsurf_arg_waive(arg, waivable[argument->waived[i]]);
    return arg;
}

void argument_dispose(argument *argument)
{
    texsurf_texture_release(argument->texture);
    texsurf_surface_release(argument->surface);
    texsurf_buffer_release(argument->buffer);
    texsurf_array_release(argument->array);
    texsurf_image_release(argument->image);
    if (argument->free_tensor)
        argument->free_tensor(argument->tensor.data);
    free(argument->storage);
}

/* The axes of a size as it was typed, in which a 0 counts. */
static uint32_t count_axes(const cli_args *keys)
{
    uint32_t axes = 1;
    for (const char *text = cli_get(keys, &cli_size_option); *text; text++)
        axes += *text == 'x' || *text == 'X';
    return axes;
}

static texsurf_shape shape_of_size(const cli_args *keys)
{
    uint32_t axes = count_axes(keys);
    texsurf_shape one = axes == 1   ? TEXSURF_SHAPE_1D
                        : axes == 2 ? TEXSURF_SHAPE_2D
                                    : TEXSURF_SHAPE_3D;
    return txs_shape_with_layers(one, cli_has(keys, &cli_layers_option));
}

static cli_status read_size(const cli_args *keys, uint32_t size[3])
{
    CLI_TRY(cli_require(keys, &cli_size_option));
    CLI_TRY(cli_read_size(keys, &cli_size_option, size));
    for (uint32_t axis = 0; axis < count_axes(keys); axis++) {
        if (size[axis] == 0)
            return cli_refuse_value(keys, &cli_size_option, "each axis has at least 1");
    }
    return CLI_OK;
}

static cli_status make_image(argument *argument, const texsurf_image *model)
{
    const cli_args *keys = &argument->keys;
    texsurf_array_desc desc;
    CLI_TRY(cli_read_descriptor(keys, &desc));
    if (!model || cli_format_info(cli_image_desc(model).format).block_edge > 1)
        CLI_TRY(cli_require(keys, &cli_format_option));
    else if (!desc.format)
        desc.format = cli_image_desc(model).format;

    if (!model || cli_has(keys, &cli_size_option)) {
        CLI_TRY(read_size(keys, (uint32_t[3]){0}));
        desc.shape = desc.shape ? desc.shape : shape_of_size(keys);
    } else {
        CLI_TRY(
            cli_forbid(keys, CLI_OPTIONS(&cli_shape_option, &cli_layers_option), "without a size"));
        const texsurf_array_desc like = cli_image_desc(model);
        desc.shape = like.shape;
        desc.width = like.width;
        desc.height = like.height;
        desc.depth = like.depth;
        desc.layers = like.layers;
    }

    /* An array that no device takes is refused before the host finds room for it. */
    texsurf_error err;
    if (argument->kind != ARGUMENT_BUFFER && argument->resource == TEXSURF_RESOURCE_ARRAY)
        CLI_TRY(cli_check(texsurf_check_array(NULL, &desc, NULL, &err), &err));
    return cli_check(texsurf_image_create(&desc, &argument->image, &err), &err);
}

bool is_of_type(const char *path, texsurf_file_type wanted)
{
    texsurf_file_type type;
    return texsurf_file_type_from_path(path, &type, NULL) == TEXSURF_OK && type == wanted;
}

static bool can_hold_tensor(const char *path)
{
    return !path || is_of_type(path, TEXSURF_FILE_NPY) || is_of_type(path, TEXSURF_FILE_RAW);
}

static cli_status make_tensor(argument *argument)
{
    const cli_args *keys = &argument->keys;
    uint32_t element = 0;
    uint32_t size[3];
    CLI_TRY(cli_read_choice(keys, &element_key, &element));
    CLI_TRY(cli_forbid(
        keys,
        CLI_OPTIONS(&cli_format_option, &cli_shape_option, &cli_layers_option, &cli_levels_option),
        "beside element"));
    CLI_TRY(read_size(keys, size));
    if (!can_hold_tensor(argument->output))
        return cli_refuse_value(keys, &out_key,
                                "numbers go to .npy or .raw: give an image a format");

    const number_type *type = number_type_at(element);
    texsurf_tensor *tensor = &argument->tensor;
    *tensor = *TEXSURF_TENSOR(.number = type->number, .bits = type->bits, .axes = count_axes(keys),
                              .size = type->bits / 8);
    for (uint32_t axis = 0; axis < tensor->axes; axis++) {
        tensor->sizes[tensor->axes - 1 - axis] = size[axis];
        if (__builtin_mul_overflow(tensor->size, size[axis], &tensor->size))
            return cli_fail_nomem();
    }
    tensor->data = calloc(1, tensor->size);
    argument->free_tensor = free;
    return tensor->data ? CLI_OK : cli_fail_nomem();
}

static cli_status load_bytes(argument *argument)
{
    char *bytes;
    size_t size;
    CLI_TRY(cli_load_bytes(&argument->keys, argument->input, &bytes, &size));
    argument->tensor = *TEXSURF_TENSOR(.number = TEXSURF_NUMBER_UINT, .bits = 8, .axes = 1,
                                       .sizes = {size}, .data = bytes, .size = size);
    argument->free_tensor = free;
    return CLI_OK;
}

/* A buffer takes a file's numbers as they are, unless its keys or its output speak of an image. */
static bool holds_numbers(const argument *argument)
{
    const cli_args *keys = &argument->keys;
    return argument->kind == ARGUMENT_BUFFER && can_hold_tensor(argument->input) &&
           can_hold_tensor(argument->output) && !cli_find_given(keys, cli_descriptor_group.options);
}

static cli_status load_numbers(argument *argument)
{
    CLI_TRY(cli_forbid_raw_options(
        &argument->keys, "to a file that is taken as it is: give a shape, size and format"));
    if (is_of_type(argument->input, TEXSURF_FILE_RAW))
        return load_bytes(argument);
    CLI_TRY(cli_load_tensor(&argument->keys, argument->input, 0, &argument->tensor));
    argument->free_tensor = texsurf_file_free;
    /* NumPy's default types are wider than most kernels expect. */
    if (argument->tensor.bits == 64)
        cli_note("%s: its numbers have 64 bits, and are passed as they are", argument->input);
    return CLI_OK;
}

cli_status argument_keep_level(argument *argument)
{
    if (argument->level == 0 && cli_image_desc(argument->image).levels == 1)
        return CLI_OK;
    texsurf_image *level;
    texsurf_error err;
    texsurf_status status = texsurf_image_extract(
        argument->image, TEXSURF_VIEW(.level = argument->level, .levels = 1), &level, &err);
    argument->level = 0;
    return cli_replace_image(&argument->image, level, status, &err);
}

cli_status argument_load(argument *argument, const texsurf_image *model)
{
    if (argument->kind == ARGUMENT_VALUE)
        return CLI_OK;
    if (cli_has(&argument->keys, &element_key))
        return make_tensor(argument);
    if (argument->input && holds_numbers(argument))
        return load_numbers(argument);
    CLI_TRY(argument->input
                ? cli_load_image(&argument->keys, argument->input, false, &argument->image)
                : make_image(argument, model));
    CLI_TRY(cli_read_sampler(&argument->keys, cli_image_desc(argument->image).shape,
                             &argument->sampler));
    bool shows_one_level = argument->kind == ARGUMENT_TEXTURE && !argument->sampler.mip_filter;
    return shows_one_level ? argument_keep_level(argument) : CLI_OK;
}

void argument_get_extent(const argument *argument, uint32_t extent[3])
{
    extent[0] = extent[1] = extent[2] = 1;
    if (!argument->image) {
        const texsurf_tensor *tensor = &argument->tensor;
        for (uint32_t i = 0; i < tensor->axes; i++) {
            uint32_t *axis = &extent[TXS_MIN(i, 2)];
            *axis = (uint32_t)TXS_MIN(*axis * tensor->sizes[tensor->axes - 1 - i], UINT32_MAX);
        }
        return;
    }
    const texsurf_array_desc desc = cli_image_desc(argument->image);
    texsurf_level_info level;
    texsurf_array_desc_get_level(&desc, argument->level, &level, sizeof level, NULL);
    extent[0] = level.width;
    extent[1] = level.height;
    extent[desc.shape == TEXSURF_SHAPE_1D_LAYERED ? 1 : 2] =
        level.depth * level.layers * level.faces;
}
