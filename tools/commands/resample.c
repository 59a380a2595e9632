#include "cli/command.h"
#include "cli/descriptor.h"
#include "cli/device.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/sampler.h"
#include "commands/geometry.h"
#include "commands/resampler.h"

#include <math.h>
#include <stdlib.h>

typedef struct request {
    const cli_args *args;
    cli_output output;
    cli_geometry geometry;
    cli_meaning meaning;
    texsurf_mapping mapping;
    texsurf_source coords; /* From a field of displacements; its memory is ours. */
    bool has_draft;
    texsurf_draft *draft; /* Holds the result, if that is too large to be kept in memory. */
} request;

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

/* A conversion starts from floats where they mean the same, so that samples are rounded once. */
static texsurf_format working_format(texsurf_format format, const request *asked)
{
    const cli_output *output = &asked->output;
    texsurf_format wanted = cli_output_format(output, format);
    texsurf_format_info from = cli_format_info(format), to = cli_format_info(wanted);
    bool by_floats = is_integer(format) ? to.number == TEXSURF_NUMBER_FLOAT : !is_integer(wanted);
    if (to.srgb && !from.srgb && asked->meaning.transfer && to.channels == from.channels)
        return wanted;
    if (output->conversion.remap_signed && from.number == TEXSURF_NUMBER_UNORM) {
        texsurf_format_find(from.channels, 16, from.number, &wanted, NULL);
        return from.srgb ? TEXSURF_FORMAT_RGBA8_SRGB : wanted;
    }
    if (wanted != format && by_floats)
        return cli_float_format(format);
    return from.block_edge > 1 ? decoded_format(format, output->save.type) : format;
}

static texsurf_shape result_shape(texsurf_shape source, texsurf_projection projection)
{
    if (!projection)
        return source;
    return txs_shape_with_layers(projection == TEXSURF_PROJECTION_TO_CUBE ? TEXSURF_SHAPE_CUBE
                                                                          : TEXSURF_SHAPE_2D,
                                 txs_is_layered(source));
}

/* Whether resampling into the wanted format gives what a conversion from floats would. */
static bool converts_by_itself(const request *asked, texsurf_format from, texsurf_format working)
{
    texsurf_format wanted = cli_output_format(&asked->output, working);
    texsurf_format_info to = cli_format_info(wanted);
    bool only_rounds = working == cli_float_format(from) && working == cli_float_format(wanted) &&
                       !is_integer(wanted) && !to.srgb && to.block_edge == 1;
    return !asked->output.conversion.remap_signed && (wanted == working || only_rounds);
}

/* A large result is made in its file, so that it need not fit in memory. */
static cli_status create_result(request *asked, const texsurf_image *source, texsurf_image **out)
{
    const uint64_t large_bytes = 1 << 30;
    const cli_output *output = &asked->output;
    const uint32_t *size = asked->mapping.size;
    texsurf_array_desc from = cli_image_desc(source);
    texsurf_array_desc to =
        *TEXSURF_ARRAY_DESC(.shape = result_shape(from.shape, asked->geometry.projection),
                            .layers = from.layers, .format = working_format(from.format, asked),
                            .width = size[0], .height = size[1], .depth = size[2]);
    texsurf_level_info level;
    texsurf_error err;
    CLI_TRY(cli_check(texsurf_array_desc_get_level(&to, 0, &level, sizeof level, &err), &err));
    asked->has_draft =
        (level.bytes >= large_bytes || cli_has(asked->args, &cli_gpu_memory_option)) &&
        !cli_is_standard_stream(output->path) &&
        !(texsurf_file_type_get_features(output->save.type) & TEXSURF_FILE_IS_PICTURE) &&
        converts_by_itself(asked, from.format, to.format);
    if (asked->has_draft) {
        to.format = cli_output_format(output, to.format);
        CLI_TRY(cli_begin_draft(output->path, &output->save, &to, &asked->draft));
        *out = texsurf_image_retain(texsurf_draft_get_image(asked->draft));
    } else {
        CLI_TRY(cli_check(texsurf_image_create(&to, out, &err), &err));
    }
    return cli_check(texsurf_image_copy_metadata(*out, source, &err), &err);
}

static cli_status fill_result(const request *asked, const cli_resampler *resampler,
                              const texsurf_image *source, texsurf_image *result)
{
    texsurf_resampling resampling = *TEXSURF_RESAMPLING();
    if (asked->geometry.has_map)
        resampling = *TEXSURF_RESAMPLING(.matrix = asked->mapping.matrix,
                                         .matrix_count = asked->mapping.matrix_count);
    resampling.projection = asked->geometry.projection;
    texsurf_error err;
    CLI_TRY(cli_check(texsurf_image_update_affine(result, source, &resampling, &err), &err));
    if (asked->coords.host)
        resampling = *TEXSURF_RESAMPLING(.coords = &asked->coords);
    texsurf_array_desc desc = cli_image_desc(result);
    uint64_t bytes = texsurf_image_get_size(result);
    cli_show_stage("resampling", bytes);
    return cli_resample(
        resampler, TEXSURF_TARGET(.host = texsurf_image_get_data(result, 0), .size = bytes),
        TEXSURF_EXTENT(.format = desc.format, .width = desc.width, .height = desc.height,
                       .depth = desc.depth * desc.layers * txs_shape_of(desc.shape)->faces),
        &resampling);
}

static bool has_directions(const request *asked, texsurf_shape source)
{
    return asked->geometry.projection || txs_is_cube(source);
}

/* Only the nearest texel and the texture unit's own blends have the same bits on every device. */
static double estimate_seconds(const request *asked, const texsurf_array_desc *source,
                               texsurf_filter filter, const texsurf_image *result)
{
    texsurf_format_info format = cli_format_info(cli_image_desc(result).format);
    bool reworked = format.srgb || is_integer(source->format) || asked->meaning.alpha ||
                    asked->meaning.transfer;
    if (cli_is_computed(filter) || has_directions(asked, source->shape) ||
        (reworked && filter != TEXSURF_FILTER_NEAREST))
        return INFINITY;
    return CLI_SECONDS_PER_SAMPLE * (double)texsurf_image_get_size(result) / format.block_bytes;
}

/* The longest step in the source from one texel of the output to the next. */
static double longest_step(const request *asked, const texsurf_array_desc *source)
{
    const texsurf_mapping *mapping = &asked->mapping;
    size_t axes = txs_shape_of(source->shape)->axes;
    texsurf_projection projection = asked->geometry.projection;
    if (has_directions(asked, source->shape))
        return (double)source->width / mapping->size[0] *
               (projection == TEXSURF_PROJECTION_TO_CUBE ? 0.25
                : projection                             ? 4
                                                         : 1);
    double longest = 0;
    for (size_t column = 0; column < axes; column++) {
        double length = 0;
        for (size_t axis = 0; axis < axes; axis++)
            length = hypot(length, mapping->matrix[axis * (axes + 1) + column]);
        longest = fmax(longest, length);
    }
    return longest;
}

static void note_aliasing(texsurf_filter filter, double step)
{
    /* A rotation's steps are a last bit off. */
    if (filter < TEXSURF_FILTER_AREA && step > 2.000001)
        cli_note("%s skips texels when it shrinks by %.3g, so fine detail aliases; --filter area "
                 "or lanczos takes them all",
                 texsurf_filter_get_name(filter), step);
}

static cli_status resample_image(request *asked, texsurf_image **source, texsurf_image **result)
{
    texsurf_array_desc desc = cli_image_desc(*source);
    texsurf_projection *projection = &asked->geometry.projection;
    if (*projection == TEXSURF_PROJECTION_TO_CUBE && txs_is_cube(desc.shape))
        *projection = TEXSURF_PROJECTION_NONE;
    if (*projection == TEXSURF_PROJECTION_TO_PANORAMA && !txs_is_cube(desc.shape))
        return cli_fail("the image is %s, and a panorama is made from a cube; --shape cube reads "
                        "six layers as one",
                        texsurf_shape_get_name(desc.shape));
    texsurf_sampler sampler;
    CLI_TRY(cli_read_sampler(asked->args, desc.shape, &sampler));
    cli_apply_convention(asked->args, asked->geometry.transform.convention, &sampler);
    if (*projection == TEXSURF_PROJECTION_TO_CUBE) {
        /* The prefilter must know how a panorama goes on. */
        sampler.address_x = TEXSURF_ADDRESS_WRAP;
        sampler.address_y = TEXSURF_ADDRESS_MIRROR;
    }
    CLI_TRY(cli_resolve_geometry(&asked->geometry, &desc, &asked->mapping));
    CLI_TRY(create_result(asked, *source, result));
    CLI_TRY(cli_load_displacements(&asked->geometry, &desc, &asked->mapping, &asked->coords));
    if (sampler.normalized && (asked->geometry.transform.matrix || asked->coords.host))
        cli_note("--%s counts texels, with --normalized too",
                 asked->coords.host ? "displacement" : "matrix");
    if (asked->coords.host)
        sampler.normalized = 0;
    note_aliasing(sampler.filter, longest_step(asked, &desc));
    if (desc.levels > 1)
        cli_note("resampling level 0 of %u; \"texsurf mips\" builds a new chain", desc.levels);

    cli_resampler resampler;
    uint64_t beside = texsurf_image_get_size(*result) + asked->coords.size;
    cli_status status =
        cli_open_resampler(asked->args, *source, 0, &sampler, beside,
                           estimate_seconds(asked, &desc, sampler.filter, *result), &resampler);
    if (status == CLI_OK)
        status = fill_result(asked, &resampler, *source, *result);
    cli_close_resampler(&resampler);
    CLI_TRY(status);
    CLI_TRY(cli_convert_format(&asked->output, result));
    return asked->has_draft ? CLI_OK : cli_write_output(&asked->output, *result);
}

static cli_status run_resample(const cli_args *args)
{
    request asked = {.args = args};
    texsurf_sampler sampler;
    CLI_TRY(cli_read_geometry(args, &asked.geometry));
    CLI_TRY(cli_read_sampler(args, TEXSURF_SHAPE_NONE, &sampler));
    CLI_TRY(cli_read_meaning(args, &asked.meaning));
    CLI_TRY(cli_check_device_options(args));
    CLI_TRY(cli_read_gpu_memory(args, &(uint64_t){0}));
    CLI_TRY(cli_read_output(args, &asked.output));
    if (asked.output.decoding_given)
        return cli_fail_usage("--decoding does not apply here: blocks are sampled as the GPU does");

    texsurf_image *source;
    texsurf_image *result = NULL;
    asked.output.maps_input = true;
    cli_status status = cli_load_part(args, &asked.output, &source);
    if (status == CLI_OK)
        status = resample_image(&asked, &source, &result);
    if (asked.has_draft && cli_end_draft(asked.draft, status == CLI_OK) != CLI_OK)
        status = CLI_FAILED;
    free((void *)asked.coords.host);
    texsurf_image_release(result);
    texsurf_image_release(source);
    return status;
}

const cli_command resample_command = {
    .name = "resample",
    .summary = "Scale, rotate or warp an image or a volume",
    .usage = CLI_LINES("FILE -o OUT [GEOMETRY] [SAMPLER]"),
    .details = "The matrix, in the order x, y, z, takes the centre of an output texel, i + 0.5, to "
               "texel coordinates of the input; --convention scipy takes SciPy's as it is. With "
               "--to-size alone, the input is scaled to the output. Each layer is resampled by "
               "itself. A cube is resampled across its seams, and turns by three angles or a 3x3 "
               "matrix.\n\n"
               "The filters exact and cubic equal SciPy's orders 1 and 3. To shrink, use area or "
               "lanczos, which take every texel in. The "
               "output has the input's format, unless that is a block format or --to-format names "
               "another.\n\n"
               "What does not fit the GPU goes through it brick by brick. NPY and raw files are "
               "mapped, so they need not fit in memory either.",
    .examples =
        CLI_LINES("photo.png -o large.png --to-size 3840x2160 --filter cubic",
                  "photo.png -o small.png --scale 0.1 --filter lanczos",
                  "photo.png -o level.png --rotate 3.5 --fit --address border --to-channels 3",
                  "sky.exr -o sky.ktx2 --to-shape cube --filter lanczos",
                  "ct.npy --format r16-sint -o half.npy --scale 0.5 --filter area",
                  "scan.npy -o moved.npy --filter exact --convention scipy --matrix map.txt"),
    .groups =
        CLI_GROUPS(&cli_geometry_group, &cli_level_sampler_group,
                   CLI_GROUP("Colours", &cli_transfer_option, &cli_alpha_option), &cli_output_group,
                   &cli_descriptor_group, &cli_input_group,
                   CLI_GROUP("Device", &cli_device_option, &cli_cpu_option, &cli_gpu_memory_option),
                   &cli_message_group),
    .least_operands = 1,
    .most_operands = 1,
    .run = run_resample,
};
