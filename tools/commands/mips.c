#include "cli/command.h"
#include "cli/descriptor.h"
#include "cli/device.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "commands/meaning.h"

#include <texsurf/array.h>

static const cli_option to_levels_option = {
    "to-levels", "N|all", .help = "the levels of the chain, level 0 included (default all)"};

static const char *reduction_name(uint32_t reduction)
{
    static const char *const names[] = {"mean", "min", "max", "normal"};
    return reduction < CLI_COUNT(names) ? names[reduction] : NULL;
}

static const cli_option reduce_option = {
    "reduce", "WAY", .help = "what a texel keeps of its footprint (default mean)",
    .choices = reduction_name};

static const cli_option coverage_option = {
    "alpha-coverage", "ALPHA",
    .help = "let as much of each level pass a test against this alpha, such as 0.5, as of level 0"};

/* On the CPU, texels with a meaning take about so many times as long. */
static const double meaning_slowdown = 30;

static cli_status build_on_gpu(texsurf_context *context, const texsurf_mips *mips,
                               texsurf_image *chain)
{
    /* Kernels write the levels, so the limits of surfaces apply. */
    texsurf_array_desc desc = cli_image_desc(chain);
    desc.flags |= TEXSURF_ARRAY_SURFACE;

    texsurf_array *array;
    texsurf_error err;
    CLI_TRY(cli_check_fit(texsurf_array_create(context, &desc, &array, &err), &err));
    cli_show_stage("copying to the GPU", texsurf_image_get_size(chain));
    texsurf_status status =
        texsurf_array_write(array, NULL,
                            TEXSURF_SOURCE(.host = texsurf_image_get_data(chain, 0),
                                           .size = texsurf_image_get_size(chain)),
                            NULL, &err);
    cli_show_stage("building the chain", texsurf_image_get_size(chain));
    if (status == TEXSURF_OK)
        status = texsurf_array_generate_mips(array, mips, NULL, &err);
    if (status == TEXSURF_OK)
        status = texsurf_array_read_image(array, chain, NULL, &err);
    texsurf_array_release(array);
    return cli_check(status, &err);
}

static cli_status build_levels(const cli_args *args, const texsurf_mips *mips, texsurf_image *chain)
{
    double seconds = CLI_SECONDS_PER_MIP_BYTE * (double)texsurf_image_get_size(chain);
    if (mips->alpha || mips->transfer || mips->alpha_coverage > 0 ||
        mips->reduction == TEXSURF_REDUCTION_NORMAL)
        seconds *= meaning_slowdown;
    texsurf_context *context;
    CLI_TRY(cli_choose_device(args, seconds, &context));
    cli_show_stage("building the chain", texsurf_image_get_size(chain));

    texsurf_error err;
    cli_status status = context ? build_on_gpu(context, mips, chain)
                                : cli_check(texsurf_image_generate_mips(chain, mips, &err), &err);
    texsurf_context_release(context);
    return status;
}

static cli_status make_room(texsurf_image **image, uint32_t levels)
{
    texsurf_array_desc desc = cli_image_desc(*image);
    if (cli_format_info(desc.format).block_edge > 1)
        return cli_fail("format is %s, and there is no block encoder: add --to-format with a plain "
                        "format, such as rgba8 [%s]",
                        texsurf_format_get_name(desc.format),
                        texsurf_rule_get_id(TEXSURF_RULE_MIPS_FORMAT));
    if (desc.levels > 1)
        cli_note("the input has %u levels; the chain is built anew from level 0", desc.levels);

    texsurf_error err;
    return cli_check(texsurf_image_change_levels(image, levels, &err), &err);
}

static cli_status write_chain(const cli_args *args, const cli_output *output, uint32_t levels,
                              const texsurf_mips *mips, texsurf_image **image)
{
    /* Converted first, since each level comes from the one above as the output stores it. */
    CLI_TRY(cli_convert_format(output, image));
    CLI_TRY(make_room(image, levels));
    CLI_TRY(build_levels(args, mips, *image));
    CLI_TRY(cli_select_part(output, image));
    CLI_TRY(cli_write_output(output, *image));
    if (output->save.type == TEXSURF_FILE_NPY && cli_image_desc(*image).levels > 1)
        cli_note("--level N writes one of the new levels");
    return CLI_OK;
}

static cli_status read_meaning(const cli_args *args, texsurf_mips *mips)
{
    cli_meaning meaning;
    double threshold = 0;
    CLI_TRY(cli_read_meaning(args, &meaning));
    CLI_TRY(cli_read_numbers(args, &coverage_option, 1, 1, &threshold, NULL));
    mips->alpha = meaning.alpha;
    mips->transfer = meaning.transfer;
    mips->alpha_coverage = (float)threshold;
    if (cli_has(args, &coverage_option) && !(mips->alpha_coverage > 0 && mips->alpha_coverage < 1))
        return cli_refuse_value(args, &coverage_option,
                                "give an alpha between 0 and 1: code 128 of 255 is 0.5");
    return CLI_OK;
}

static cli_status run_mips(const cli_args *args)
{
    uint32_t levels = TEXSURF_LEVELS_ALL;
    texsurf_mips mips = {.struct_size = sizeof mips, .threads = cli_thread_count()};
    cli_output output;
    CLI_TRY(cli_read_levels(args, &to_levels_option, &levels));
    CLI_TRY(cli_read_choice(args, &reduce_option, &mips.reduction));
    CLI_TRY(read_meaning(args, &mips));
    CLI_TRY(cli_check_device_options(args));
    CLI_TRY(cli_read_output(args, &output));

    texsurf_image *image;
    CLI_TRY(cli_load_layer(args, &output, &image));
    cli_status status = write_chain(args, &output, levels, &mips, &image);
    texsurf_image_release(image);
    return status;
}

const cli_command mips_command = {
    .name = "mips",
    .summary = "Build an image's chain of mip levels",
    .usage = CLI_LINES("FILE -o OUT [--to-levels N]"),
    .details = "Each texel is the area-weighted mean of its footprint in the level above. GPU and "
               "CPU give the same bits. For a photo, add --transfer srgb, which averages in "
               "linear light; for a cut-out, --alpha weighted; and for a normal map, --reduce "
               "normal. Chains of minima and maxima let a ray skip empty space.\n\n"
               "KTX2, DDS and raw files take the whole chain. A PNG is a sheet of all levels, and "
               "NPY holds the one that --level names.",
    .examples = CLI_LINES("photo.png --format rgba8-srgb -o sheet.png",
                          "leaves.png --alpha weighted --alpha-coverage 0.5 -o leaves.ktx2",
                          "volume.npy --level 2 -o quarter.npy"),
    .groups = CLI_GROUPS(CLI_GROUP("Options", &to_levels_option, &reduce_option,
                                   &cli_transfer_option, &cli_alpha_option, &coverage_option),
                         &cli_output_group, &cli_descriptor_group, &cli_input_group,
                         &cli_device_group, &cli_message_group),
    .least_operands = 1,
    .most_operands = 1,
    .run = run_mips,
};
