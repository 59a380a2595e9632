#include "run/dump.h"
#include "cli/command.h"
#include "cli/descriptor.h"
#include "cli/device.h"
#include "cli/files.h"
#include "cli/video.h"
#include "commands/describe.h"
#include "run/code.h"

#include <texsurf/sparse.h>

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static const cli_option vulkan_option = {
    "vulkan", .help = "also show the Vulkan image that can share the array's memory"};

typedef struct dumper {
    const cli_args *args;
    texsurf_context *context; /* NULL without --device. */
    texsurf_backing backing;
    bool json;
} dumper;

/* A wrapped handle takes its descriptor from the driver, where our own array would repeat ours. */
static texsurf_status wrap_again(texsurf_array *array, texsurf_format format,
                                 texsurf_array **wrapped, texsurf_error *err)
{
    texsurf_context *context = texsurf_array_get_context(array);
    struct CUmipmappedArray_st *mipmapped = texsurf_array_get_mipmapped_handle(array);
    if (mipmapped)
        return texsurf_array_wrap_mipmapped(context, mipmapped, format, NULL, wrapped, err);
    return texsurf_array_wrap(context, texsurf_array_get_handle(array, 0), format, NULL, wrapped,
                              err);
}

static texsurf_status read_back(const dumper *dump, description *shown, texsurf_error *err)
{
    texsurf_array_desc *desc = &shown->desc;
    texsurf_array *array;
    texsurf_array *wrapped = NULL;
    texsurf_status status =
        texsurf_array_create_backed(dump->context, desc, dump->backing, &array, err);
    if (status == TEXSURF_OK)
        status = wrap_again(array, desc->format, &wrapped, err);
    if (status == TEXSURF_OK) {
        texsurf_array_get_desc(wrapped, desc, sizeof *desc);
        texsurf_array_get_tiling(array, &shown->tiling, sizeof shown->tiling);
        if (texsurf_array_get_handle(array, desc->levels))
            cli_note(
                "this shows %u levels; the others start 4 GiB or more into the chain, where the "
                "driver's own handles are faulty",
                desc->levels);
    }
    texsurf_array_release(wrapped);
    texsurf_array_release(array);
    return status;
}

/* The library sets this flag wherever it can, so the descriptor shows it there. */
static void add_surface_flag(const texsurf_profile *profile, texsurf_array_desc *desc,
                             texsurf_backing backing)
{
    texsurf_array_desc writable = *desc;
    writable.flags |= TEXSURF_ARRAY_SURFACE;
    if (texsurf_check_backing(profile, &writable, backing, NULL, NULL) == TEXSURF_OK)
        *desc = writable;
}

static cli_status show(const dumper *dump, const description *array)
{
    if (dump->json)
        return cli_print_json(describe_as_json(array));
    describe_as_text(array);
    return CLI_OK;
}

static texsurf_status add_vulkan_image(const texsurf_profile *profile, description *array,
                                       texsurf_error *err)
{
    texsurf_status status =
        texsurf_array_desc_to_vulkan(&array->desc, &array->vulkan, sizeof array->vulkan, err);
    return status ? status : texsurf_check_vulkan_image(profile, NULL, &array->vulkan, NULL, err);
}

static cli_status dump_array(const dumper *dump, description array)
{
    const texsurf_profile *profile =
        dump->context ? texsurf_context_get_profile(dump->context) : texsurf_profile_get_builtin();
    array.profile = texsurf_profile_get_name(profile);
    array.read_back = dump->context != NULL;
    add_surface_flag(profile, &array.desc, dump->backing);

    texsurf_error err;
    texsurf_status status = TEXSURF_OK;
    if (array.read_back)
        status = read_back(dump, &array, &err);
    else if (dump->backing)
        status = texsurf_tiling_from_desc(profile, &array.desc, dump->backing, &array.tiling,
                                          sizeof array.tiling, &err);
    /* A sparse array may have surfaces, though the driver gives it no flag for them. */
    if (dump->backing == TEXSURF_BACKING_SPARSE)
        add_surface_flag(profile, &array.desc, dump->backing);
    if (status == TEXSURF_OK)
        status = texsurf_backing_to_driver(profile, &array.desc, dump->backing, &array.driver,
                                           sizeof array.driver, &err);
    if (status != TEXSURF_OK && !array.file)
        return cli_fail("%s", err.message);

    /* A file is worth describing even if no array can hold it, unless an array was asked for. */
    bool insisted = array.read_back || dump->backing || cli_has(dump->args, &cli_surface_option) ||
                    cli_has(dump->args, &cli_gather_option);
    if (status != TEXSURF_OK && insisted)
        return cli_fail("%s: %s", cli_input_name(array.path), err.message);
    array.refusal = status == TEXSURF_OK ? NULL : err.message;
    if (cli_has(dump->args, &vulkan_option))
        CLI_TRY(cli_check(add_vulkan_image(profile, &array, &err), &err));
    return show(dump, &array);
}

static texsurf_status read_frame_back(texsurf_context *context, texsurf_frame_desc *desc,
                                      texsurf_error *err)
{
    texsurf_frame *frame;
    texsurf_frame *wrapped = NULL;
    texsurf_status status = texsurf_frame_create(context, desc, &frame, err);
    if (status == TEXSURF_OK)
        status = texsurf_frame_wrap(context, texsurf_frame_get_handle(frame), NULL, &wrapped, err);
    if (status == TEXSURF_OK)
        texsurf_frame_get_desc(wrapped, desc, sizeof *desc);
    texsurf_frame_release(wrapped);
    texsurf_frame_release(frame);
    return status;
}

static cli_status dump_frame(const dumper *dump, texsurf_video_format format)
{
    const texsurf_profile *profile =
        dump->context ? texsurf_context_get_profile(dump->context) : texsurf_profile_get_builtin();
    description luma = {.profile = texsurf_profile_get_name(profile),
                        .read_back = dump->context != NULL,
                        .video = format};
    texsurf_error err;
    CLI_TRY(cli_forbid(dump->args, CLI_OPTIONS(&vulkan_option, CLI_BACKING_OPTIONS),
                       "to a frame of video"));
    CLI_TRY(cli_read_layout(dump->args, &luma.desc));
    CLI_TRY(cli_check(cli_check_frame(profile, &luma.desc, format, NULL, &err), &err));

    texsurf_frame_desc frame = cli_frame_like(&luma.desc, format);
    if (luma.read_back)
        CLI_TRY(cli_check(read_frame_back(dump->context, &frame, &err), &err));
    CLI_TRY(cli_check(
        texsurf_frame_desc_to_driver(profile, &frame, &luma.driver, sizeof luma.driver, &err),
        &err));
    cli_frame_plane(&frame, 0, &luma.desc);
    add_surface_flag(profile, &luma.desc, TEXSURF_BACKING_DENSE);
    return show(dump, &luma);
}

static cli_status dump_descriptor(const dumper *dump)
{
    if (cli_video_format(dump->args))
        return dump_frame(dump, cli_video_format(dump->args));
    description array = {0};
    texsurf_error err;
    CLI_TRY(cli_read_descriptor(dump->args, &array.desc));
    CLI_TRY(cli_check(texsurf_array_desc_resolve(&array.desc, &array.desc, sizeof array.desc, &err),
                      &err));
    return dump_array(dump, array);
}

static cli_status dump_image(const dumper *dump, const char *path, int fd)
{
    texsurf_file *file;
    CLI_TRY(cli_open_file(dump->args, path, fd, &file));
    description array = {.path = path, .file = file};
    texsurf_file_get_desc(file, &array.desc, sizeof array.desc);
    cli_status status = dump_array(dump, array);
    texsurf_file_release(file);
    return status;
}

static cli_status dump_kernels(const dumper *dump, const char *path, int fd)
{
    CLI_TRY(cli_forbid(dump->args, cli_descriptor_group.options, "to PTX or other code"));
    CLI_TRY(cli_forbid(dump->args, cli_input_group.options, "to PTX or other code"));
    CLI_TRY(cli_forbid(dump->args, CLI_OPTIONS(&vulkan_option, CLI_BACKING_OPTIONS),
                       "to PTX or other code"));
    return dump_code(path, fd, dump->context, dump->json);
}

static cli_status dump_file(const dumper *dump, const char *path)
{
    /* A path that is no file may still name an array within one. */
    if (!cli_is_standard_stream(path) && access(path, F_OK) != 0)
        return dump_image(dump, path, -1);
    int fd;
    CLI_TRY(cli_open_input(path, &fd));
    cli_status status =
        code_is_in_file(path, fd) ? dump_kernels(dump, path, fd) : dump_image(dump, path, fd);
    close(fd);
    return status;
}

/* One bad file does not hide the others. */
static cli_status dump_files(const dumper *dump)
{
    cli_status worst = CLI_OK;
    for (size_t i = 0; i < dump->args->operand_count && worst != CLI_USAGE; i++) {
        cli_status status = dump_file(dump, dump->args->operands[i]);
        worst = status > worst ? status : worst;
    }
    return worst;
}

static cli_status run_dump(const cli_args *args)
{
    if (args->operand_count == 0) {
        if (!cli_find_given(args, cli_descriptor_group.options))
            return cli_fail_usage("name a FILE, or give --shape, --size and --format");
        CLI_TRY(cli_require_known_format(args));
        CLI_TRY(cli_video_format(args) ? cli_require(args, &cli_size_option)
                                       : cli_require_descriptor(args));
        CLI_TRY(cli_forbid(args, cli_input_group.options, "without a FILE"));
    }

    dumper dump = {.args = args, .json = cli_has(args, &cli_json_option)};
    CLI_TRY(cli_read_backing(args, &vulkan_option, &dump.backing));
    if (cli_has(args, &cli_device_option))
        CLI_TRY(cli_open_gpu(args, &dump.context));
    cli_status status = args->operand_count ? dump_files(&dump) : dump_descriptor(&dump);
    texsurf_context_release(dump.context);
    return status;
}

const cli_command dump_command = {
    .name = "dump",
    .summary = "Show the array descriptor of a file, or the kernels in PTX",
    .usage = CLI_LINES("FILE... [--json]", "DESCRIPTOR [--json]"),
    .details = "Shows our descriptor, the driver's fields and flags, each level's size and bytes, "
               "and a file's metadata. Only headers are read. The driver's fields are those for "
               "the built-in profile; with --device, the array is created, and they are read back "
               "from the driver.\n\n"
               "For PTX and CUDA source, shows each kernel's parameters and the instructions that "
               "use them as textures or surfaces. A cubin or fatbin needs --device.",
    .examples =
        CLI_LINES("sky.ktx2 blur.ptx", "--shape cube --size 512 --format bc7 --levels all --json",
                  "--size 1920x1080 --format nv12"),
    .groups =
        CLI_GROUPS(CLI_GROUP("Options", CLI_BACKING_OPTIONS, &vulkan_option, &cli_json_option),
                   &cli_descriptor_group, &cli_input_group, &cli_device_group, &cli_message_group),
    .most_operands = SIZE_MAX,
    .run = run_dump,
};
