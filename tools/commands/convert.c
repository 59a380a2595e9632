#include "cli/command.h"
#include "cli/descriptor.h"
#include "cli/device.h"
#include "cli/output.h"
#include "cli/progress.h"

#include <texsurf/array.h>

#include <string.h>

/* The texels are wiped between the two copies, so that what is written comes from the array. */
static cli_status pass_through_gpu(const cli_args *args, texsurf_image *image)
{
    texsurf_context *context;
    CLI_TRY(cli_open_gpu(args, &context));
    cli_show_stage("copying to the GPU", texsurf_image_get_size(image));

    texsurf_array *array;
    texsurf_error err;
    cli_status status =
        cli_check(texsurf_array_create_from_image(context, image, NULL, &array, &err), &err);
    if (status == CLI_OK) {
        cli_show_stage("copying from the GPU", texsurf_image_get_size(image));
        memset(texsurf_image_get_data(image, 0), 0, texsurf_image_get_size(image));
        status = cli_check(texsurf_array_read_image(array, image, NULL, &err), &err);
    }
    texsurf_array_release(array);
    texsurf_context_release(context);
    return status;
}

static cli_status convert_image(const cli_args *args, const cli_output *output,
                                texsurf_image **image)
{
    if (cli_has(args, &cli_device_option))
        CLI_TRY(pass_through_gpu(args, *image));
    CLI_TRY(cli_convert_format(output, image));
    return cli_write_output(output, *image);
}

static cli_status run_convert(const cli_args *args)
{
    cli_output output;
    CLI_TRY(cli_check_device_options(args));
    CLI_TRY(cli_read_output(args, &output));

    texsurf_image *image;
    cli_status status = cli_load_part(args, &output, &image);
    if (status == CLI_OK)
        status = convert_image(args, &output, &image);
    texsurf_image_release(image);
    return status;
}

const cli_command convert_command = {
    .name = "convert",
    .summary = "Convert between types of file, and between formats",
    .usage = CLI_LINES("FILE... -o OUT [--level N] [--layer N] [--to-format F]"),
    .details = "Several files become the layers of one array, in the natural order of their names; "
               "with --shape 3d or cube, its slices or faces. A FILE of - is standard input. "
               "DESCRIPTOR says how to read the input, and never converts.\n\n"
               "NPY holds the stored values of one level, with the axes layer or z, y, x and "
               "channel; block formats are decoded to float32. What a PNG cannot hold as it is, it "
               "shows as a sheet. The work is done on the CPU; with --device, the texels first "
               "pass through a CUDA array.",
    .examples = CLI_LINES("texture.dds -o texture.ktx2 --to-compression zstd",
                          "slice*.png --shape 3d -o volume.npy",
                          "ct.raw --shape 3d --size 512x512x90 --format r16 -o ct.png"),
    .groups =
        CLI_GROUPS(CLI_GROUP("Options", &cli_keep_order_option), &cli_output_group,
                   &cli_descriptor_group, &cli_input_group, &cli_device_group, &cli_message_group),
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run_convert,
};
