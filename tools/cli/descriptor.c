#include "cli/descriptor.h"

#include <string.h>

const cli_option cli_shape_option = {"shape", "SHAPE", .help = "the array's shape",
                                     .choices = texsurf_shape_get_name};
const cli_option cli_size_option = {
    "size", "WxHxD", .help = "texels along each axis that the shape has, such as 640x480"};
const cli_option cli_format_option = {
    "format", "FORMAT",
    .help = "r, rg or rgba, then 8 or 16 (alone, or with -snorm, -uint or -sint), 32-uint, "
            "32-sint, 16f or 32f; rgba8-srgb; rgb10a2; bc1 to bc7; or a name of NumPy's, Vulkan's "
            "or DXGI's; or for a frame of video, nv12, p010, p016, nv16, p210, p216, nv24, p416, "
            "yuv444p or yuv444p10msb"};
const cli_option cli_layers_option = {
    "layers", "N", .help = "the layers of a layered shape, counting whole cubes"};
const cli_option cli_levels_option = {"levels", "N|all", .help = "the mip levels"};
const cli_option cli_surface_option = {"surface",
                                       .help = "insist that kernels can write the array"};
const cli_option cli_gather_option = {"gather", .help = "let textures gather"};

const cli_option cli_sparse_option = {"sparse", .help = "the array gets its memory tile by tile"};
const cli_option cli_deferred_option = {
    "deferred", .help = "the array gets its memory from a tile pool, in one piece"};

const cli_group cli_descriptor_group = {
    "DESCRIPTOR",
    CLI_OPTIONS(&cli_shape_option, &cli_size_option, &cli_format_option, &cli_layers_option,
                &cli_levels_option, &cli_surface_option, &cli_gather_option),
};

cli_status cli_read_format(const cli_args *args, const cli_option *option, uint32_t channels,
                           texsurf_format *out)
{
    const char *name = cli_get(args, option);
    texsurf_error err;
    if (!name || texsurf_format_from_name_and_channels(name, channels, out, &err) == TEXSURF_OK)
        return CLI_OK;
    cli_note("%s%s: %s", args->dashes, option->name, err.message);
    return err.rule == TEXSURF_RULE_FORMAT ? CLI_USAGE : CLI_FAILED;
}

void cli_note_normalized(const cli_args *args, const cli_option *option, texsurf_format format)
{
    const char *name = cli_get(args, option);
    texsurf_format_info info = cli_format_info(format);
    bool is_signed = info.number == TEXSURF_NUMBER_SNORM;
    if (!name || !strcasestr(name, "int") || (!is_signed && info.number != TEXSURF_NUMBER_UNORM))
        return;
    texsurf_format whole;
    texsurf_format_find(info.channels, info.channel_bits,
                        is_signed ? TEXSURF_NUMBER_SINT : TEXSURF_NUMBER_UINT, &whole, NULL);
    cli_note("%s is taken as %s, whose values run from %d to 1; %s keeps whole numbers", name,
             texsurf_format_get_name(format), -is_signed, texsurf_format_get_name(whole));
}

cli_status cli_read_layout(const cli_args *args, texsurf_array_desc *desc)
{
    uint32_t size[3] = {0};
    CLI_TRY(cli_read_size(args, &cli_size_option, size));
    *desc = *TEXSURF_ARRAY_DESC(.width = size[0], .height = size[1], .depth = size[2]);

    CLI_TRY(cli_read_choice(args, &cli_shape_option, &desc->shape));
    CLI_TRY(cli_read_u32(args, &cli_layers_option, 1, &desc->layers));
    CLI_TRY(cli_read_levels(args, &cli_levels_option, &desc->levels));
    if (cli_has(args, &cli_surface_option))
        desc->flags |= TEXSURF_ARRAY_SURFACE;
    if (cli_has(args, &cli_gather_option))
        desc->flags |= TEXSURF_ARRAY_GATHER;
    return CLI_OK;
}

cli_status cli_read_descriptor(const cli_args *args, texsurf_array_desc *desc)
{
    CLI_TRY(cli_read_layout(args, desc));
    return cli_read_format(args, &cli_format_option, 1, &desc->format);
}

cli_status cli_read_backing(const cli_args *args, const cli_option *excluded, texsurf_backing *out)
{
    bool sparse = cli_has(args, &cli_sparse_option);
    *out = sparse                                ? TEXSURF_BACKING_SPARSE
           : cli_has(args, &cli_deferred_option) ? TEXSURF_BACKING_DEFERRED
                                                 : TEXSURF_BACKING_DENSE;
    if (sparse)
        return cli_forbid(args, CLI_OPTIONS(&cli_deferred_option, excluded), "with --sparse");
    return *out ? cli_forbid(args, CLI_OPTIONS(excluded), "with --deferred") : CLI_OK;
}

cli_status cli_require_descriptor(const cli_args *args)
{
    CLI_TRY(cli_require(args, &cli_shape_option));
    CLI_TRY(cli_require(args, &cli_size_option));
    return cli_require(args, &cli_format_option);
}

texsurf_array_desc cli_image_desc(const texsurf_image *image)
{
    texsurf_array_desc desc;
    texsurf_image_get_desc(image, &desc, sizeof desc);
    return desc;
}

texsurf_format_info cli_format_info(texsurf_format format)
{
    texsurf_format_info info;
    texsurf_format_get_info(format, &info, sizeof info);
    return info;
}

cli_text cli_desc_text(const texsurf_array_desc *desc)
{
    cli_text text;
    texsurf_array_desc_to_text(desc, text.text, sizeof text.text);
    return text;
}

const char *cli_resource_name(texsurf_resource resource)
{
    static const char *const names[] = {
        [TEXSURF_RESOURCE_ARRAY] = "array",
        [TEXSURF_RESOURCE_PITCHED] = "pitched",
        [TEXSURF_RESOURCE_LINEAR] = "linear",
    };
    return resource < CLI_COUNT(names) ? names[resource] : NULL;
}
