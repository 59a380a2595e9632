#include "cli/command.h"
#include "cli/descriptor.h"
#include "cli/device.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/sampler.h"
#include "commands/resampler.h"

#include <string.h>

enum {
    MAX_MATRIX = 12
};

static const cli_option size_option = {
    "to-size", "WxHxD",
    .help = "the size of the output, or of each of its layers (default the input's)"};
static const cli_option matrix_option = {
    "matrix", "A,B,...",
    .help = "2x3 or 3x4, row by row: from an output texel's centre to input texel coordinates"};

typedef struct request {
    const cli_args *args;
    cli_output output;
    uint32_t size[3];
    uint32_t size_axes;
    double matrix[MAX_MATRIX];
    size_t matrix_count;
} request;

static cli_status read_geometry(request *asked)
{
    const cli_args *args = asked->args;
    CLI_TRY(cli_read_size(args, &size_option, asked->size));
    for (const char *text = cli_get(args, &size_option); text; text = strpbrk(text + 1, "xX")) {
        if (asked->size[asked->size_axes++] == 0)
            return cli_refuse_value(args, &size_option, "each axis needs at least one texel");
    }
    CLI_TRY(
        cli_read_numbers(args, &matrix_option, 2, MAX_MATRIX, asked->matrix, &asked->matrix_count));
    size_t count = asked->matrix_count;
    if (count != 0 && count != 2 && count != 6 && count != MAX_MATRIX)
        return cli_refuse_value(args, &matrix_option,
                                "give 6 numbers for 2D, 12 for 3D or 2 for 1D, not %zu", count);
    return CLI_OK;
}

static cli_status check_geometry(const request *asked, texsurf_shape shape)
{
    uint32_t axes = txs_shape_of(shape)->axes;
    const char *name = texsurf_shape_get_name(shape);
    if (asked->size_axes && asked->size_axes != axes)
        return cli_fail("--to-size has %u %s; a %s image has %u", asked->size_axes,
                        asked->size_axes == 1 ? "axis" : "axes", name, axes);
    if (asked->matrix_count && asked->matrix_count != (size_t)axes * (axes + 1))
        return cli_fail("--matrix has %zu numbers; a %s image takes %ux%u, which is %u",
                        asked->matrix_count, name, axes, axes + 1, axes * (axes + 1));
    return CLI_OK;
}

/* A picture of blocks takes 8 bits, as `convert` gives it. */
static texsurf_format decoded_format(texsurf_format format, texsurf_file_type type)
{
    texsurf_format_info info = cli_format_info(format);
    texsurf_format plain = cli_float_format(format);
    bool picture = texsurf_file_type_get_features(type) & TEXSURF_FILE_IS_PICTURE;
    if (picture && info.number != TEXSURF_NUMBER_FLOAT)
        texsurf_format_find(info.channels, 8, info.number, &plain, NULL);
    return picture && info.srgb ? TEXSURF_FORMAT_RGBA8_SRGB : plain;
}

static bool is_integer(texsurf_format format)
{
    texsurf_number number = cli_format_info(format).number;
    return number == TEXSURF_NUMBER_UINT || number == TEXSURF_NUMBER_SINT;
}

/* A conversion by value starts from floats, so that samples are rounded once. */
static texsurf_format working_format(texsurf_format format, const cli_output *output)
{
    texsurf_format wanted = output->conversion.format;
    if (wanted && wanted != format && !is_integer(wanted) && !is_integer(format))
        return cli_float_format(format);
    return cli_format_info(format).block_edge > 1 ? decoded_format(format, output->save.type)
                                                  : format;
}

static cli_status create_result(const request *asked, const texsurf_image *source,
                                texsurf_image **out)
{
    texsurf_array_desc from = cli_image_desc(source);
    const uint32_t *size =
        asked->size_axes ? asked->size : (uint32_t[]){from.width, from.height, from.depth};
    texsurf_error err;
    CLI_TRY(cli_check(texsurf_image_create(
                          TEXSURF_ARRAY_DESC(.shape = from.shape, .layers = from.layers,
                                             .format = working_format(from.format, &asked->output),
                                             .width = size[0], .height = size[1], .depth = size[2]),
                          out, &err),
                      &err));
    return cli_check(texsurf_image_copy_metadata(*out, source, &err), &err);
}

static cli_status fill_result(const request *asked, const cli_resampler *resampler,
                              const texsurf_image *source, texsurf_image *result)
{
    const texsurf_resampling *resampling =
        TEXSURF_RESAMPLING(.matrix = asked->matrix_count ? asked->matrix : NULL,
                           .matrix_count = (uint32_t)asked->matrix_count);
    texsurf_error err;
    CLI_TRY(cli_check(texsurf_image_update_affine(result, source, resampling, &err), &err));
    texsurf_array_desc desc = cli_image_desc(result);
    uint64_t bytes = texsurf_image_get_size(result);
    cli_show_stage("resampling", bytes);
    return cli_resample(resampler,
                        TEXSURF_TARGET(.host = texsurf_image_get_data(result, 0), .size = bytes),
                        TEXSURF_EXTENT(.format = desc.format, .width = desc.width,
                                       .height = desc.height, .depth = desc.depth * desc.layers),
                        resampling);
}

static cli_status resample_image(const request *asked, texsurf_image **source,
                                 texsurf_image **result)
{
    texsurf_array_desc desc = cli_image_desc(*source);
    if (txs_is_cube(desc.shape))
        return cli_fail("the image is a %s, and resampling does not cross seams; --face "
                        "takes one face, and --shape 2d-layered reads them all as layers",
                        texsurf_shape_get_name(desc.shape));
    texsurf_sampler sampler;
    CLI_TRY(cli_read_sampler(asked->args, desc.shape, &sampler));
    CLI_TRY(check_geometry(asked, desc.shape));
    CLI_TRY(create_result(asked, *source, result));
    if (sampler.normalized && asked->matrix_count)
        cli_note("--matrix counts texels, with --normalized too");
    if (desc.levels > 1)
        cli_note("resampling level 0 of %u; \"texsurf mips\" builds a new chain", desc.levels);

    cli_resampler resampler;
    cli_status status = cli_open_resampler(asked->args, *source, 0, &sampler, &resampler);
    if (status == CLI_OK)
        status = fill_result(asked, &resampler, *source, *result);
    cli_close_resampler(&resampler);
    CLI_TRY(status);
    CLI_TRY(cli_convert_format(&asked->output, result));
    return cli_write_output(&asked->output, *result);
}

static cli_status run_resample(const cli_args *args)
{
    request asked = {.args = args};
    texsurf_sampler sampler;
    CLI_TRY(read_geometry(&asked));
    CLI_TRY(cli_read_sampler(args, TEXSURF_SHAPE_NONE, &sampler));
    CLI_TRY(cli_check_device_options(args));
    CLI_TRY(cli_read_output(args, &asked.output));
    if (asked.output.decoding_given)
        return cli_fail_usage("--decoding does not apply here: blocks are sampled as the GPU does");

    texsurf_image *source;
    texsurf_image *result = NULL;
    cli_status status = cli_load_part(args, &asked.output, &source);
    if (status == CLI_OK)
        status = resample_image(&asked, &source, &result);
    texsurf_image_release(result);
    texsurf_image_release(source);
    return status;
}

const cli_command resample_command = {
    .name = "resample",
    .summary = "Scale an image or a volume, or apply an affine map",
    .usage = CLI_LINES("FILE -o OUT [--to-size S] [--matrix A,B,...] [SAMPLER]"),
    .details = "The matrix, in the order x, y, z, takes the centre of an output texel, i + 0.5, to "
               "texel coordinates of the input. Without one, the input is scaled to the output. "
               "Each layer is resampled by itself.\n\n"
               "The filters exact and cubic equal SciPy's orders 1 and 3. No filter averages: to "
               "shrink by more than half, start from a --level that \"texsurf mips\" built. The "
               "output has the input's format, unless that is a block format or --to-format names "
               "another.",
    .examples = CLI_LINES("photo.png -o large.png --to-size 3840x2160 --filter cubic",
                          "scan.npy -o turned.npy --filter exact --address border --matrix "
                          "0.8,-0.6,0,64,0.6,0.8,0,-32,0,0,1,0"),
    .groups =
        CLI_GROUPS(CLI_GROUP("Options", &size_option, &matrix_option), &cli_level_sampler_group,
                   &cli_output_group, &cli_descriptor_group, &cli_input_group, &cli_device_group),
    .least_operands = 1,
    .most_operands = 1,
    .run = run_resample,
};
