#include "cli/descriptor.h"
#include "cli/files.h"
#include "cli/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum {
    FIRST_READ_BYTES = 1 << 16,
    MAX_TEXT_BYTES = 1 << 28,
    LARGE_IMAGE_BYTES = 1 << 28, /* A smaller one is converted in memory, which is faster. */
};

const char *cli_byte_order_name(texsurf_byte_order order)
{
    static const char *const names[] = {
        [TEXSURF_BYTE_ORDER_LITTLE] = "little",
        [TEXSURF_BYTE_ORDER_BIG] = "big",
    };
    return order < CLI_COUNT(names) ? names[order] : NULL;
}

static const cli_option type_option = {
    "type", "TYPE", .help = "the file's type, which is otherwise found from its content",
    .choices = texsurf_file_type_get_name};
static const cli_option offset_option = {"offset", "BYTES", .help = "where raw data starts"};
static const cli_option byte_order_option = {"byte-order", "ORDER",
                                             .help = "that of raw data (default little)",
                                             .choices = cli_byte_order_name};
static const cli_option channels_option = {
    "channels", "N",
    .help = "those of raw data, if not the format's: 3 pads RGB to an rgba format"};
static const cli_option max_bytes_option = {
    "max-bytes", "BYTES", .help = "the largest image to load (default 16GiB, unless it is mapped)"};
static const cli_option array_option = {
    "array", "NAME", .help = "which array of an NPZ file; FILE.npz:NAME says the same"};
static const cli_option keep_orientation_option = {
    "keep-orientation", .help = "leave a photo as stored, where its file asks for it to be turned"};
const cli_option cli_keep_order_option = {
    "keep-order", .help = "stack the files in the order given, not by name"};

const cli_group cli_input_group = {
    "Input",
    CLI_OPTIONS(&type_option, &offset_option, &byte_order_option, &channels_option, &array_option,
                &max_bytes_option, &keep_orientation_option),
};

bool cli_is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

bool cli_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

const char *cli_input_name(const char *path)
{
    return cli_is_standard_stream(path) ? "standard input" : path;
}

static cli_status refuse_terminal(const char *path)
{
    if (cli_is_standard_stream(path) && isatty(STDIN_FILENO))
        return cli_fail("standard input is a terminal: pipe a file in, or name one in place of -");
    return CLI_OK;
}

cli_status cli_open_input(const char *path, int *fd)
{
    CLI_TRY(refuse_terminal(path));
    *fd = cli_is_standard_stream(path) ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (*fd < 0)
        return cli_fail("%s: cannot open: %s", cli_input_name(path), strerror(errno));
    return CLI_OK;
}

/* Stops one byte past `most`, which shows that there is more. */
static cli_status read_growing(int fd, const char *name, uint64_t most, char **data, size_t *size)
{
    for (size_t room = FIRST_READ_BYTES; *size <= most; room *= 2) {
        room = room > most ? most + 1 : room;
        char *grown = realloc(*data, room);
        if (!grown)
            return cli_fail_nomem();
        *data = grown;

        while (*size < room) {
            ssize_t count = read(fd, *data + *size, room - *size);
            if (count < 0)
                return cli_fail("%s: cannot read: %s", name, strerror(errno));
            if (count == 0) {
                (*data)[*size] = '\0';
                return CLI_OK;
            }
            *size += (size_t)count;
        }
    }
    return CLI_OK;
}

static cli_status read_all(int fd, const char *path, uint64_t most, const char *remedy, char **data,
                           size_t *size)
{
    const char *name = cli_input_name(path);
    *data = NULL;
    *size = 0;
    cli_status status = read_growing(fd, name, most, data, size);
    if (status == CLI_OK && *size > most)
        status = cli_fail("%s: it has more than %" PRIu64 " bytes: %s", name, most, remedy);
    if (status != CLI_OK) {
        free(*data);
        *data = NULL;
    }
    return status;
}

cli_status cli_read_text(int fd, const char *path, char **text, size_t *size)
{
    return read_all(fd, path, MAX_TEXT_BYTES, "the limit for text and code is 256 MiB", text, size);
}

static cli_status read_max_bytes(const cli_args *args, uint64_t *most)
{
    CLI_TRY(cli_read_bytes(args, &max_bytes_option, most));
    if (cli_has(args, &max_bytes_option) && *most == 0)
        return cli_refuse_value(args, &max_bytes_option, "no image is that small");
    return CLI_OK;
}

cli_status cli_forbid_raw_options(const cli_args *args, const char *why)
{
    return cli_forbid(args, CLI_OPTIONS(&offset_option, &byte_order_option, &channels_option), why);
}

cli_status cli_load_bytes(const cli_args *args, const char *path, char **data, size_t *size)
{
    uint64_t most = TEXSURF_DEFAULT_MAX_BYTES;
    int fd;
    CLI_TRY(read_max_bytes(args, &most));
    CLI_TRY(cli_open_input(path, &fd));
    cli_status status = read_all(fd, path, most, "raise max-bytes", data, size);
    close(fd);
    return status;
}

static int show_reading(void *user, uint64_t done, uint64_t total)
{
    (void)user;
    cli_show_progress("reading", done, total);
    return 0;
}

/* What every kind of input takes. */
static cli_status begin_reading(const cli_args *args, const char *path,
                                texsurf_load_options *options)
{
    *options = *TEXSURF_LOAD_OPTIONS(.name = cli_input_name(path), .flags = TEXSURF_LOAD_READ_AHEAD,
                                     .report = cli_notes, .progress = show_reading);
    CLI_TRY(read_max_bytes(args, &options->max_bytes));
    return refuse_terminal(path);
}

static cli_status read_raw_options(const cli_args *args, texsurf_load_options *options)
{
    const cli_option *const *raw_only =
        CLI_OPTIONS(&offset_option, &byte_order_option, &channels_option);
    if (cli_has(args, &offset_option) && strpbrk(cli_get(args, &offset_option), ",.-[ "))
        return cli_refuse_value(
            args, &offset_option,
            "give a count of bytes, where raw data starts; SciPy's offset is --matrix-offset");
    CLI_TRY(cli_read_choice(args, &type_option, &options->type));
    if (options->type != TEXSURF_FILE_NONE && options->type != TEXSURF_FILE_RAW)
        return cli_forbid(args, raw_only, "to any type of file but raw");

    if (cli_find_given(args, raw_only))
        options->type = TEXSURF_FILE_RAW;
    if (options->type == TEXSURF_FILE_RAW)
        CLI_TRY(cli_require_descriptor(args));
    CLI_TRY(cli_read_bytes(args, &offset_option, &options->offset));
    CLI_TRY(cli_read_u32(args, &channels_option, 1, &options->channels));
    return cli_read_choice(args, &byte_order_option, &options->byte_order);
}

/* To the library, a size of 0 means "as the file says", which a typed 0 does not. */
static cli_status refuse_zero_size(const cli_args *args, const texsurf_array_desc *desc)
{
    const char *text = cli_get(args, &cli_size_option);
    const uint32_t sizes[] = {desc->width, desc->height, desc->depth};
    for (size_t axis = 0; text && axis < CLI_COUNT(sizes); axis++) {
        if (sizes[axis] == 0)
            return cli_refuse_value(args, &cli_size_option, "each axis has at least 1 texel");
        text = strpbrk(text + 1, "xX");
    }
    return CLI_OK;
}

/* The options point at `desc`. */
static cli_status read_options(const cli_args *args, const char *path, texsurf_array_desc *desc,
                               texsurf_load_options *options)
{
    CLI_TRY(cli_read_descriptor(args, desc));
    CLI_TRY(refuse_zero_size(args, desc));
    CLI_TRY(begin_reading(args, path, options));
    options->desc = desc;
    options->flags |= cli_has(args, &keep_orientation_option) ? TEXSURF_LOAD_KEEP_ORIENTATION : 0;
    options->array = cli_get(args, &array_option);
    CLI_TRY(read_raw_options(args, options));
    if (options->channels > 1 && options->channels <= 4)
        CLI_TRY(cli_read_format(args, &cli_format_option, options->channels, &desc->format));
    cli_note_normalized(args, &cli_format_option, desc->format);
    return CLI_OK;
}

cli_status cli_open_file(const cli_args *args, const char *path, int fd, texsurf_file **file)
{
    texsurf_array_desc desc;
    texsurf_load_options options;
    texsurf_error err;
    CLI_TRY(read_options(args, path, &desc, &options));
    return cli_check(fd < 0 ? texsurf_file_open(path, &options, file, &err)
                            : texsurf_file_open_fd(fd, &options, file, &err),
                     &err);
}

/* One option that does not fit its file was most often meant for the output. */
static void note_likely_meaning(const texsurf_array_desc *desc)
{
    int given = !!desc->shape + !!desc->width + !!desc->format + !!desc->layers + !!desc->levels;
    if (given != 1)
        return;
    if (desc->levels)
        cli_note("--levels says how to read the file; \"texsurf mips --to-levels\" builds more");
    if (desc->format)
        cli_note("--format says how to read the file; \"texsurf convert --to-format\" converts");
    if (desc->width)
        cli_note("--size says how to read the file; \"texsurf resample --to-size\" scales");
}

static cli_status check_loading(texsurf_status status, const texsurf_array_desc *desc,
                                const texsurf_error *err)
{
    cli_clear_progress();
    if (cli_check(status, err) == CLI_OK)
        return CLI_OK;
    if (err->rule == TEXSURF_RULE_FILE_DESC)
        note_likely_meaning(desc);
    return CLI_FAILED;
}

cli_status cli_open_image(const cli_args *args, const char *path, texsurf_file **file)
{
    texsurf_array_desc desc;
    texsurf_load_options options;
    texsurf_error err;
    CLI_TRY(read_options(args, path, &desc, &options));
    return check_loading(cli_is_standard_stream(path)
                             ? texsurf_file_open_fd(STDIN_FILENO, &options, file, &err)
                             : texsurf_file_open(path, &options, file, &err),
                         &desc, &err);
}

cli_status cli_read_image(texsurf_file *file, bool maps, const char *output, texsurf_image **image)
{
    texsurf_file_info info;
    texsurf_file_get_info(file, &info, sizeof info);
    if (info.image_bytes < LARGE_IMAGE_BYTES || (output && cli_is_standard_stream(output)))
        output = NULL;
    texsurf_error err;
    texsurf_status status =
        maps ? texsurf_file_map(file, output, image, &err) : texsurf_file_read(file, image, &err);
    cli_clear_progress();
    return cli_check(status, &err);
}

cli_status cli_load_image(const cli_args *args, const char *path, bool maps, texsurf_image **image)
{
    *image = NULL;
    texsurf_file *file;
    CLI_TRY(cli_open_image(args, path, &file));
    cli_status status = cli_read_image(file, maps, NULL, image);
    texsurf_file_info info;
    texsurf_file_get_info(file, &info, sizeof info);
    if (info.volumes)
        cli_note("\"texsurf convert --layer N\" writes one volume to a file of its own");
    texsurf_file_release(file);
    return status;
}

cli_status cli_load_images(const cli_args *args, char *const *paths, size_t count,
                           texsurf_image **image)
{
    *image = NULL;
    for (size_t i = 0; i < count; i++) {
        if (cli_is_standard_stream(paths[i]))
            return cli_fail_usage("- cannot be one of several files: save it to a file first");
    }
    texsurf_array_desc desc;
    texsurf_load_options options;
    texsurf_error err;
    CLI_TRY(read_options(args, paths[0], &desc, &options));
    options.name = NULL;
    options.flags |= cli_has(args, &cli_keep_order_option) ? TEXSURF_LOAD_KEEP_ORDER : 0;
    return check_loading(
        texsurf_file_load_stack((const char *const *)paths, count, &options, image, &err), &desc,
        &err);
}

cli_status cli_load_tensor(const cli_args *args, const char *path, uint32_t flags,
                           texsurf_tensor *tensor)
{
    texsurf_load_options options;
    CLI_TRY(begin_reading(args, path, &options));
    texsurf_error err;
    texsurf_status status =
        cli_is_standard_stream(path)
            ? texsurf_file_load_tensor_fd(STDIN_FILENO, flags, &options, tensor, sizeof *tensor,
                                          &err)
            : texsurf_file_load_tensor(path, flags, &options, tensor, sizeof *tensor, &err);
    cli_clear_progress();
    return cli_check(status, &err);
}
