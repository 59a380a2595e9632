#include "cli/output.h"

#include "cli/descriptor.h"
#include "cli/device.h"
#include "cli/progress.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const char *decoding_name(texsurf_decoding decoding)
{
    static const char *const names[] = {
        [TEXSURF_DECODING_STANDARD] = "standard",
        [TEXSURF_DECODING_HARDWARE] = "hardware",
    };
    return decoding < CLI_COUNT(names) ? names[decoding] : NULL;
}

static const char *face_name(uint32_t face)
{
    static const char *const names[] = {"+x", "-x", "+y", "-y", "+z", "-z"};
    return face < CLI_COUNT(names) ? names[face] : NULL;
}

const cli_option cli_output_option = {
    "output", "OUT", .letter = 'o',
    .help = "the file to write, whose extension gives its type; - is standard output"};
static const cli_option level_option = {"level", "N",
                                        .help = "write this level alone, counting from 0"};
static const cli_option layer_option = {"layer", "N",
                                        .help = "write this layer alone, counting from 0"};
static const cli_option face_option = {"face", "FACE", .help = "write this face of a cube alone",
                                       .choices = face_name};
static const cli_option slice_option = {
    "slice", "Z", .help = "write this slice of a volume alone, counting from 0"};
static const cli_option format_option = {"to-format", "FORMAT",
                                         .help = "convert the values to this plain format"};
const cli_option cli_channels_option = {
    "to-channels", "N", .help = "write the first N channels; 3 is RGB without alpha"};
static const cli_option decoding_option = {
    "decoding", "HOW",
    .help = "whether --to-format decodes blocks by their specification (default) or as the GPU "
            "does",
    .choices = decoding_name};
static const cli_option remap_option = {
    "remap-signed",
    .help = "for normal maps: with --to-format, unorm's 0 to 1 is snorm's or a float's -1 to 1"};
static const cli_option type_option = {"to-type", "TYPE",
                                       .help = "the file's type, where no extension gives it",
                                       .choices = texsurf_file_type_get_name};
static const cli_option range_option = {
    "to-range", "LO,HI", .help = "the stored numbers that a PNG shows as black and as white"};
static const cli_option columns_option = {
    "to-columns", "N", .help = "the layers, faces or slices side by side in a PNG"};
static const cli_option compression_option = {
    "to-compression", "HOW", .help = "how a KTX2, TIFF, NIfTI or EXR file is packed",
    .choices = texsurf_compression_get_name};
static const cli_option effort_option = {"to-effort", "N",
                                         .help = "1 to 22 for zstd, 1 to 9 for zlib and PNG"};
static const cli_option dx10_option = {
    "to-dx10", .help = "give a DDS file the DX10 header, even where the legacy one will do"};
static const cli_option byte_order_option = {"to-byte-order", "ORDER",
                                             .help = "that of a raw file (default little)",
                                             .choices = cli_byte_order_name};

const cli_group cli_output_group = {
    "Output",
    CLI_OPTIONS(&cli_output_option, &level_option, &layer_option, &face_option, &slice_option,
                &format_option, &cli_channels_option, &decoding_option, &remap_option, &type_option,
                &range_option, &columns_option, &compression_option, &effort_option, &dx10_option,
                &byte_order_option),
};

static cli_status read_type(const cli_args *args, const char *path, texsurf_file_type *type)
{
    texsurf_file_type named = TEXSURF_FILE_NONE;
    texsurf_error err;
    texsurf_status status = texsurf_file_type_from_path(path, &named, &err);

    *type = named;
    CLI_TRY(cli_read_choice(args, &type_option, type));
    if (status == TEXSURF_OK && *type != named) {
        /* Scripts for release 0.1 may give any type the extension of one that came later. */
        if (named <= TEXSURF_FILE_RAW)
            return cli_refuse_value(args, &type_option, "%s names a %s file: make them agree", path,
                                    texsurf_file_type_get_name(named));
        cli_note("%s names a %s file, and is written as %s", path,
                 texsurf_file_type_get_name(named), texsurf_file_type_get_name(*type));
    }
    if (texsurf_file_type_get_features(*type) & TEXSURF_FILE_IS_ONLY_READ)
        return cli_refuse_value(args, &type_option, "%s is only read: write png instead",
                                texsurf_file_type_get_title(*type));
    if (*type != TEXSURF_FILE_NONE)
        return CLI_OK;
    if (err.rule == TEXSURF_RULE_FILE_PACKAGE)
        return cli_check(status, &err);
    if (cli_is_standard_stream(path))
        return cli_fail_usage("standard output has no extension: add --to-type TYPE");
    return cli_fail_usage("%s", err.message);
}

/* Refuse the options unless the type has the feature, and name the types that have it. */
static cli_status need_feature(const cli_args *args, const cli_option *const *options,
                               texsurf_file_type type, uint32_t feature)
{
    cli_text why = {"to any output but"};
    const char *joint = " ";
    for (texsurf_file_type other = 1; texsurf_file_type_get_name(other); other++) {
        if (!(texsurf_file_type_get_features(other) & feature))
            continue;
        if (other == type)
            return CLI_OK;
        size_t used = strlen(why.text);
        snprintf(why.text + used, sizeof why.text - used, "%s%s", joint,
                 texsurf_file_type_get_title(other));
        joint = " or ";
    }
    return cli_forbid(args, options, why.text);
}

static cli_status read_packing(const cli_args *args, const char *path, texsurf_save_options *save)
{
    texsurf_file_type type = save->type;
    CLI_TRY(
        need_feature(args, CLI_OPTIONS(&compression_option), type, TEXSURF_FILE_TAKES_COMPRESSION));
    CLI_TRY(need_feature(args, CLI_OPTIONS(&dx10_option), type, TEXSURF_FILE_TAKES_DX10));
    CLI_TRY(
        need_feature(args, CLI_OPTIONS(&byte_order_option), type, TEXSURF_FILE_TAKES_BYTE_ORDER));
    CLI_TRY(cli_read_choice(args, &compression_option, &save->compression));
    CLI_TRY(cli_read_choice(args, &byte_order_option, &save->byte_order));
    save->flags = cli_has(args, &dx10_option) ? TEXSURF_SAVE_DX10 : 0;

    bool is_packed = save->compression ||
                     (texsurf_file_type_get_features(type) & TEXSURF_FILE_TAKES_EFFORT) ||
                     (type == TEXSURF_FILE_NIFTI && cli_has_extension(path, "gz"));
    if (!is_packed)
        return cli_forbid(args, CLI_OPTIONS(&effort_option), "to output that is not compressed");
    return cli_read_u32(args, &effort_option, 1, &save->effort);
}

static cli_status read_sheet(const cli_args *args, texsurf_file_type type, texsurf_sheet *sheet)
{
    CLI_TRY(need_feature(args, CLI_OPTIONS(&range_option, &columns_option), type,
                         TEXSURF_FILE_IS_PICTURE));
    double range[2] = {0};
    CLI_TRY(cli_read_numbers(args, &range_option, 2, 2, range, NULL));
    if (cli_has(args, &range_option) && (range[0] == range[1] || !isfinite(range[1] - range[0])))
        return cli_refuse_value(args, &range_option, "give two finite numbers that differ");
    sheet->black = range[0];
    sheet->white = range[1];
    return cli_read_u32(args, &columns_option, 1, &sheet->columns);
}

cli_status cli_read_channels(const cli_args *args, uint32_t *channels)
{
    CLI_TRY(cli_read_u32(args, &cli_channels_option, 1, channels));
    return *channels <= 4 ? CLI_OK : cli_refuse_value(args, &cli_channels_option, "give 1 to 4");
}

static cli_status read_channels(const cli_args *args, cli_output *output)
{
    CLI_TRY(cli_read_channels(args, &output->channels));
    if (output->channels != 3)
        return CLI_OK;
    output->save.flags |= TEXSURF_SAVE_RGB;
    return need_feature(args, CLI_OPTIONS(&cli_channels_option), output->save.type,
                        TEXSURF_FILE_TAKES_RGB);
}

static cli_status read_conversion(const cli_args *args, cli_output *output)
{
    if (!cli_has(args, &format_option))
        return cli_forbid(args, CLI_OPTIONS(&decoding_option, &remap_option),
                          "without --to-format");
    output->conversion.remap_signed = cli_has(args, &remap_option);
    output->decoding_given = cli_has(args, &decoding_option);
    CLI_TRY(cli_read_choice(args, &decoding_option, &output->conversion.decoding));
    texsurf_format format;
    cli_status status = cli_read_format(args, &format_option, 1, &format);
    if (status != CLI_OK && strncasecmp(cli_get(args, &format_option), "rgb", strlen("rgb")) == 0)
        cli_note("--to-channels 3 writes an rgba format without its alpha");
    return status;
}

static cli_status read_pick(const cli_args *args, const cli_option *option, cli_pick *pick)
{
    pick->given = cli_has(args, option);
    return option->choices ? cli_read_choice(args, option, &pick->index)
                           : cli_read_u32(args, option, 0, &pick->index);
}

cli_status cli_read_output(const cli_args *args, cli_output *output)
{
    CLI_TRY(cli_require(args, &cli_output_option));
    *output = (cli_output){
        .args = args,
        .path = cli_get(args, &cli_output_option),
        .conversion = *TEXSURF_CONVERSION(.threads = cli_thread_count()),
        .sheet = *TEXSURF_SHEET(.threads = cli_thread_count()),
        .save = *TEXSURF_SAVE_OPTIONS(.threads = cli_thread_count()),
    };
    CLI_TRY(read_pick(args, &level_option, &output->level));
    CLI_TRY(read_pick(args, &layer_option, &output->layer));
    CLI_TRY(read_pick(args, &face_option, &output->face));
    CLI_TRY(read_pick(args, &slice_option, &output->slice));
    CLI_TRY(read_type(args, output->path, &output->save.type));
    CLI_TRY(read_packing(args, output->path, &output->save));
    CLI_TRY(read_sheet(args, output->save.type, &output->sheet));
    CLI_TRY(read_channels(args, output));
    CLI_TRY(read_conversion(args, output));
    return cli_check_destination(output->path);
}

cli_status cli_replace_image(texsurf_image **image, texsurf_image *next, texsurf_status status,
                             const texsurf_error *err)
{
    CLI_TRY(cli_check(status, err));
    texsurf_image_release(*image);
    *image = next;
    return CLI_OK;
}

/* Blocks and rgb10a2 give way to the narrowest format that holds their values. */
static texsurf_format with_channels(texsurf_format format, uint32_t channels)
{
    texsurf_format_info info = cli_format_info(format);
    if (format == TEXSURF_FORMAT_RGB10A2)
        info.channel_bits = 16;
    else if (info.block_edge > 1)
        info.channel_bits = info.number == TEXSURF_NUMBER_FLOAT ? 16 : 8;
    texsurf_format_find(channels == 3 ? 4 : channels, info.channel_bits, info.number, &format,
                        NULL);
    return info.srgb && channels >= 3 ? TEXSURF_FORMAT_RGBA8_SRGB : format;
}

texsurf_format cli_output_format(const cli_output *output, texsurf_format format)
{
    /* The name was checked along with the other options. */
    cli_read_format(output->args, &format_option, cli_format_info(format).channels, &format);
    return output->channels ? with_channels(format, output->channels) : format;
}

cli_status cli_convert_format(const cli_output *output, texsurf_image **image)
{
    texsurf_format format = cli_image_desc(*image).format;
    texsurf_conversion conversion = output->conversion;
    conversion.format = cli_output_format(output, format);
    cli_note_normalized(output->args, &format_option, conversion.format);
    if (output->decoding_given && cli_format_info(format).block_edge == 1)
        return cli_fail("--decoding does not apply to %s, which is no block format",
                        texsurf_format_get_name(format));
    if (conversion.format == format && !conversion.remap_signed)
        return CLI_OK;
    if (format == TEXSURF_FORMAT_RGBA8 && conversion.format == TEXSURF_FORMAT_RGBA8_SRGB &&
        !texsurf_image_get_metadata(*image, "texsurf.transfer", NULL))
        cli_note(
            "the input is not marked as sRGB, so it is encoded, and gets brighter; if it holds "
            "sRGB's codes, as most pictures do, use --format rgba8-srgb instead");

    cli_show_stage("converting", texsurf_image_get_size(*image));
    texsurf_image *converted;
    texsurf_error err;
    texsurf_status status = texsurf_image_convert(*image, &conversion, cli_notes, &converted, &err);
    return cli_replace_image(image, converted, status, &err);
}

cli_status cli_write_output(const cli_output *output, const texsurf_image *image)
{
    /* The library draws a sheet itself where a PNG needs one, but with its own choices. */
    if (output->sheet.columns == 0 && output->sheet.black == output->sheet.white)
        return cli_save_image(output->path, &output->save, image);

    texsurf_image *sheet;
    texsurf_error err;
    cli_show_stage("drawing", texsurf_image_get_size(image));
    CLI_TRY(cli_check(texsurf_image_create_sheet(image, &output->sheet, cli_notes, &sheet, &err),
                      &err));
    cli_status status = cli_save_image(output->path, &output->save, sheet);
    texsurf_image_release(sheet);
    return status;
}
