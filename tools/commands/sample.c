#include "cli/command.h"
#include "cli/descriptor.h"
#include "cli/device.h"
#include "cli/files.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/sampler.h"
#include "commands/geometry.h"
#include "commands/resampler.h"
#include "core/base/arithmetic.h"

#include <texsurf/texture.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_COLUMNS = 10,     /* A direction, a layer and two gradients. */
    BATCH_ROWS = 1 << 22, /* Bounds what the GPU must hold, and lets progress be shown. */
};

static const cli_option coords_option = {
    "coords", "FILE",
    .help = "NPY, CSV or text with a row of coordinates for each sample; - is standard input"};
static const cli_option output_option = {
    "output", "OUT", .letter = 'o',
    .help = "the .npy or .csv file that the samples go to; - is standard output"};

static const char *type_name(uint32_t is_csv)
{
    static const char *const names[] = {"npy", "csv"};
    return is_csv < CLI_COUNT(names) ? names[is_csv] : NULL;
}

static const cli_option type_option = {
    "to-type", "TYPE", .help = "that file's type, where no extension gives it (default npy)",
    .choices = type_name};
static const cli_option at_option = {"at", "X,Y", .help = "print the sample of this one row"};
static const cli_option explain_option = {
    "explain", .help = "with --at, show the texels, weights and rounding, beside the exact value"};
static const cli_option gradient_option = {
    "gradient", .help = "a row ends in the coordinates' change along x, then along y"};
static const cli_option level_option = {
    "level", "N", .help = "the level that is seen, or the first with --mip-filter (default 0)"};

static const char *channel_name(uint32_t channel)
{
    static const char *const names[] = {"r", "g", "b", "a"};
    return channel < CLI_COUNT(names) ? names[channel] : NULL;
}

static const cli_option gather_channel_option = {
    "gather-channel", "C", .help = "the channel that --gather returns (default r)",
    .choices = channel_name};

/* An image ready to be sampled: through `texture`, or on the CPU where that is NULL. */
typedef struct sampling {
    texsurf_image *image;
    texsurf_array_desc desc;
    texsurf_sampler sampler;
    texsurf_view view;
    texsurf_batch batch;
    uint32_t columns;       /* In a row of coordinates. */
    uint32_t channels;      /* In a row of results. */
    uint32_t kept_channels; /* Of those, how many are written. */
    uint32_t is_csv;
    texsurf_convention convention;
    bool resamples; /* No texture could do the job. */
    texsurf_format_info format;
    texsurf_texture *texture;
    cli_resampler resampler;
} sampling;

static bool gathers(const sampling *job)
{
    return job->batch.fetch == TEXSURF_FETCH_GATHER;
}

/* The one level that is shown goes alone: layers of a chain would need normalized coordinates. */
static cli_status drop_other_levels(sampling *job)
{
    if (job->sampler.mip_filter || job->desc.levels == 1)
        return CLI_OK;
    texsurf_image *level;
    texsurf_error err;
    texsurf_status status = texsurf_image_extract(
        job->image, TEXSURF_VIEW(.level = job->view.level, .levels = 1), &level, &err);
    job->view.level = 0;
    return cli_replace_image(&job->image, level, status, &err);
}

static cli_status create_texture(texsurf_context *context, sampling *job)
{
    if (job->desc.layers > 1)
        CLI_TRY(drop_other_levels(job));
    cli_show_stage("copying to the GPU", texsurf_image_get_size(job->image));
    texsurf_array *array;
    texsurf_error err;
    CLI_TRY(cli_check_fit(texsurf_array_create_from_image(context, job->image, NULL, &array, &err),
                          &err));
    texsurf_status status =
        texsurf_texture_create(array, &job->sampler, &job->view, &job->texture, &err);
    texsurf_array_release(array);
    return cli_check(status, &err);
}

static cli_status choose_sampler(const cli_args *args, sampling *job, uint64_t rows)
{
    /* An explanation is held against the GPU's sample. */
    bool prefers_gpu = cli_is_computed(job->sampler.filter) || cli_has(args, &explain_option);
    double seconds = prefers_gpu ? INFINITY : CLI_SECONDS_PER_SAMPLE * (double)rows;
    if (job->resamples)
        return cli_open_resampler(args, job->image, job->view.level, &job->sampler, 0, seconds,
                                  &job->resampler);
    texsurf_context *context;
    CLI_TRY(cli_choose_device(args, seconds, &context));
    cli_status status = context ? create_texture(context, job) : CLI_OK;
    texsurf_context_release(context);
    return status;
}

static cli_status sample_batch(const sampling *job, const float *rows, uint64_t count,
                               void *results)
{
    const texsurf_source *source =
        TEXSURF_SOURCE(.host = rows, .size = count * job->columns * sizeof *rows);
    const texsurf_target *target =
        TEXSURF_TARGET(.host = results, .size = count * job->channels * sizeof(uint32_t),
                       .channels = job->channels);
    if (job->resamples)
        return cli_resample(
            &job->resampler, target,
            TEXSURF_EXTENT(.format = cli_float_format(job->desc.format), .width = (uint32_t)count),
            TEXSURF_RESAMPLING(.coords = source));

    texsurf_batch batch = job->batch;
    batch.count = count;
    batch.threads = job->texture ? 0 : cli_thread_count();

    texsurf_error err;
    texsurf_status status =
        job->texture ? texsurf_texture_sample(job->texture, &batch, source, target, NULL, &err)
                     : texsurf_image_sample(job->image, &job->sampler, &job->view, &batch, source,
                                            target, &err);
    return cli_check(status, &err);
}

static cli_status sample_rows(const sampling *job, const float *rows, uint64_t count,
                              uint32_t *results)
{
    for (uint64_t done = 0; done < count; done += BATCH_ROWS) {
        cli_show_part("sampling", done, TXS_MIN(count - done, BATCH_ROWS), count);
        CLI_TRY(sample_batch(job, rows + done * job->columns, TXS_MIN(count - done, BATCH_ROWS),
                             results + done * job->channels));
    }
    return CLI_OK;
}

/* "a 2d-layered image takes 3: x, y, layer" */
static cli_text columns_text(const sampling *job)
{
    static const char *const axes[] = {"", "x", "x, y", "x, y, z"};
    static const char *const reversed[] = {"", "x", "y, x", "z, y, x"};
    texsurf_shape shape = job->desc.shape;
    cli_text text;
    if (job->convention == TEXSURF_CONVENTION_SCIPY) {
        snprintf(text.text, sizeof text.text, "a %s image takes %u: %s%s",
                 texsurf_shape_get_name(shape), job->columns,
                 txs_is_layered(shape) ? "layer, " : "", reversed[txs_shape_of(shape)->axes]);
        return text;
    }
    snprintf(text.text, sizeof text.text, "a %s image takes %u: %s%s%s",
             texsurf_shape_get_name(shape), job->columns,
             txs_is_cube(shape) ? "a direction x, y, z" : axes[txs_shape_of(shape)->axes],
             txs_is_layered(shape) ? ", layer" : "",
             job->batch.fetch == TEXSURF_FETCH_GRADIENT ? ", and two gradients"
             : job->sampler.mip_filter && !gathers(job) ? ", level of detail"
                                                        : "");
    return text;
}

/* What the numbers of a sample are: all normalized formats give floats. */
static texsurf_number result_number(const sampling *job)
{
    texsurf_number number = job->format.number;
    bool integer = number == TEXSURF_NUMBER_UINT || number == TEXSURF_NUMBER_SINT;
    return integer && !job->resamples ? number : TEXSURF_NUMBER_FLOAT;
}

static void print_sample(const sampling *job, const uint32_t *sample)
{
    for (uint32_t channel = 0; channel < job->kept_channels; channel++) {
        float value;
        memcpy(&value, &sample[channel], sizeof value);
        fputs(channel ? " " : "", stdout);
        if (result_number(job) == TEXSURF_NUMBER_UINT)
            printf("%" PRIu32, sample[channel]);
        else if (result_number(job) == TEXSURF_NUMBER_SINT)
            printf("%" PRId32, (int32_t)sample[channel]);
        else
            printf("%.9g", (double)value);
    }
    putchar('\n');
}

/* The explanation is always the CPU's, so it says when the GPU's sample is another. */
static cli_status explain(const sampling *job, const float *row, const uint32_t *sample)
{
    texsurf_report *report;
    texsurf_error err;
    CLI_TRY(cli_check(texsurf_report_create(&report, &err), &err));
    texsurf_status status = texsurf_image_explain_sample(job->image, &job->sampler, &job->view,
                                                         &job->batch, row, report, &err);
    cli_write_lines(stdout, texsurf_report_get_log(report));
    texsurf_report_release(report);
    CLI_TRY(cli_check(status, &err));

    sampling on_cpu = *job;
    on_cpu.texture = NULL;
    uint32_t predicted[4] = {0};
    CLI_TRY(sample_batch(&on_cpu, row, 1, predicted));
    if (memcmp(predicted, sample, sizeof predicted) != 0)
        cli_note("the GPU's sample, below, differs from the one that is explained");
    return CLI_OK;
}

static cli_status take_points(const sampling *job, const texsurf_vectors *points, float *rows)
{
    texsurf_error err;
    return cli_check(texsurf_coords_from_points(points, job->desc.shape, rows, &err), &err);
}

static cli_status sample_one(const cli_args *args, sampling *job)
{
    double numbers[MAX_COLUMNS] = {0};
    size_t count = 0;
    CLI_TRY(cli_read_numbers(args, &at_option, 1, MAX_COLUMNS, numbers, &count));
    if (count != job->columns)
        return cli_fail("--at has %zu %s; %s", count, count == 1 ? "number" : "numbers",
                        columns_text(job).text);

    float row[MAX_COLUMNS];
    for (size_t i = 0; i < MAX_COLUMNS; i++)
        row[i] = (float)numbers[i];
    uint32_t sample[4] = {0};
    if (job->convention)
        CLI_TRY(take_points(job, TEXSURF_VECTORS(job->convention, row, 1), row));
    CLI_TRY(choose_sampler(args, job, 1));
    CLI_TRY(sample_batch(job, row, 1, sample));
    if (cli_has(args, &explain_option))
        CLI_TRY(explain(job, row, sample));
    print_sample(job, sample);
    return CLI_OK;
}

static cli_status refuse_columns(const sampling *job, const char *name,
                                 const texsurf_tensor *coords)
{
    uint64_t columns = coords->axes ? coords->sizes[coords->axes - 1] : 1;
    const char *hint = "";
    if (coords->axes >= 2 && coords->sizes[0] == job->columns)
        hint = "; if its first axis holds these, move that axis last, or add --convention scipy if "
               "they are SciPy's";
    else if (columns == job->columns + 1 && !job->sampler.mip_filter)
        hint = "; a level of detail needs --mip-filter";
    else if (columns == texsurf_batch_get_columns(job->desc.shape, 0, TEXSURF_FETCH_GRADIENT))
        hint = "; gradients need --gradient";
    return cli_fail("%s: its rows have %" PRIu64 " %s; %s%s", name, columns,
                    columns == 1 ? "column" : "columns", columns_text(job).text, hint);
}

/*
 * The last axis of the coordinates becomes the channels, and the others stay. A vector is many rows
 * where a row is one number, and otherwise one row.
 */
static cli_status shape_results(const sampling *job, const char *name, const texsurf_tensor *coords,
                                texsurf_tensor *results)
{
    *results = *TEXSURF_TENSOR(.number = result_number(job), .bits = 32, .axes = coords->axes);
    memcpy(results->sizes, coords->sizes, sizeof results->sizes);

    bool is_column = coords->axes <= 1 && job->columns == 1;
    if (!is_column && (coords->axes == 0 || coords->sizes[coords->axes - 1] != job->columns))
        return refuse_columns(job, name, coords);

    uint64_t rows = coords->size / sizeof(float) / job->columns;
    if (coords->axes <= 1) {
        results->axes = 2;
        results->sizes[0] = rows;
    }
    results->sizes[results->axes - 1] = job->channels;
    results->size = rows * job->channels * sizeof(uint32_t);
    return CLI_OK;
}

/* Replace SciPy's points by our rows. */
static cli_status convert_points(const sampling *job, const char *path, texsurf_tensor *coords)
{
    uint64_t count = coords->size / sizeof(float) / job->columns;
    bool planar = cli_is_planar(path, coords, job->columns);
    if (!planar && job->columns > 1 &&
        (coords->axes == 0 || coords->sizes[coords->axes - 1] != job->columns))
        return refuse_columns(job, cli_input_name(path), coords);
    float *rows = malloc(coords->size + 1);
    if (!rows)
        return cli_fail_nomem();
    cli_status status =
        take_points(job, TEXSURF_VECTORS(job->convention, coords->data, count, planar), rows);
    memcpy(coords->data, rows, coords->size);
    free(rows);
    if (planar) {
        memmove(coords->sizes, coords->sizes + 1, (coords->axes - 1) * sizeof *coords->sizes);
        coords->sizes[coords->axes - 1] = job->columns;
    }
    return status;
}

static void drop_channels(const sampling *job, uint64_t rows, texsurf_tensor *results)
{
    uint32_t *values = results->data;
    for (uint64_t row = 0; row < rows; row++)
        memmove(values + row * job->kept_channels, values + row * job->channels,
                job->kept_channels * sizeof *values);
    results->sizes[results->axes - 1] = job->kept_channels;
}

static cli_status sample_tensor(const cli_args *args, sampling *job, texsurf_tensor *coords)
{
    const char *path = cli_get(args, &coords_option);
    if (job->convention)
        CLI_TRY(convert_points(job, path, coords));
    texsurf_tensor results;
    uint64_t rows = coords->size / sizeof(float) / job->columns;
    CLI_TRY(shape_results(job, cli_input_name(path), coords, &results));
    CLI_TRY(choose_sampler(args, job, rows));
    results.data = malloc(results.size ? results.size : 1);
    if (!results.data)
        return cli_fail_nomem();

    cli_status status = sample_rows(job, coords->data, rows, results.data);
    if (status == CLI_OK && job->kept_channels < job->channels)
        drop_channels(job, rows, &results);
    if (status == CLI_OK)
        status = cli_save_tensor(cli_get(args, &output_option),
                                 job->is_csv ? TEXSURF_SAVE_OPTIONS(.flags = TEXSURF_SAVE_CSV)
                                             : TEXSURF_SAVE_OPTIONS(.type = TEXSURF_FILE_NPY),
                                 &results);
    free(results.data);
    return status;
}

/* SciPy's points count texels, with which a texture neither wraps nor mirrors. */
static bool needs_resampler(const cli_args *args, const sampling *job)
{
    const texsurf_sampler *sampler = &job->sampler;
    const texsurf_address modes[] = {sampler->address, sampler->address_x, sampler->address_y,
                                     sampler->address_z};
    bool beyond_textures = false;
    for (size_t i = 0; i < CLI_COUNT(modes); i++) {
        bool repeats = modes[i] == TEXSURF_ADDRESS_WRAP || modes[i] == TEXSURF_ADDRESS_MIRROR;
        beyond_textures |= modes[i] > TEXSURF_ADDRESS_BORDER || (repeats && job->convention);
    }
    return cli_is_computed(sampler->filter) ||
           (beyond_textures && result_number(job) == TEXSURF_NUMBER_FLOAT && !gathers(job) &&
            !cli_has(args, &explain_option));
}

static cli_status sample_image(const cli_args *args, sampling *job)
{
    job->desc = cli_image_desc(job->image);
    job->format = cli_format_info(job->desc.format);
    CLI_TRY(cli_read_sampler(args, job->desc.shape, &job->sampler));
    job->columns =
        texsurf_batch_get_columns(job->desc.shape, job->sampler.mip_filter, job->batch.fetch);
    job->channels = gathers(job) ? 4 : job->format.channels;
    job->kept_channels = job->kept_channels ? job->kept_channels : job->channels;
    if (job->kept_channels > job->channels)
        return cli_fail("--to-channels is %u; a sample has %u", job->kept_channels, job->channels);
    cli_apply_convention(args, job->convention, &job->sampler);
    job->resamples = needs_resampler(args, job);
    if (job->sampler.mip_filter && job->desc.levels == 1)
        cli_note("the image has one level, which every level of detail sees; \"texsurf mips\" "
                 "builds more");
    if (cli_has(args, &at_option))
        return sample_one(args, job);

    texsurf_tensor coords;
    CLI_TRY(cli_load_vectors(args, cli_get(args, &coords_option), job->convention, &coords));
    cli_status status = sample_tensor(args, job, &coords);
    texsurf_file_free(coords.data);
    return status;
}

static cli_status read_type(const cli_args *args, const char *path, uint32_t *is_csv)
{
    CLI_TRY(cli_read_choice(args, &type_option, is_csv));
    bool is_given = cli_has(args, &type_option);
    for (uint32_t type = 0; type_name(type); type++) {
        if (!cli_has_extension(path, type_name(type)))
            continue;
        if (is_given && type != *is_csv)
            return cli_refuse_value(args, &type_option, "%s names a %s file: make them agree", path,
                                    type_name(type));
        *is_csv = type;
        return CLI_OK;
    }
    if (is_given || cli_is_standard_stream(path))
        return CLI_OK;
    return cli_refuse_value(args, &output_option, "end it in .npy or .csv, or add --to-type");
}

static cli_status check_batch_options(const cli_args *args, sampling *job)
{
    if (!cli_has(args, &coords_option))
        return cli_fail_usage("the coordinates are missing: give --coords FILE, or --at X,Y");
    CLI_TRY(cli_forbid(args, CLI_OPTIONS(&explain_option), "to many samples: pick one with --at"));
    CLI_TRY(cli_require(args, &output_option));
    if (cli_is_standard_stream(args->operands[0]) &&
        cli_is_standard_stream(cli_get(args, &coords_option)))
        return cli_fail_usage("standard input cannot be both the image and the coordinates");

    const char *path = cli_get(args, &output_option);
    CLI_TRY(read_type(args, path, &job->is_csv));
    return cli_check_destination(path);
}

/* Finds what is wrong with the command line before any file is read. */
static cli_status check_options(const cli_args *args, sampling *job)
{
    texsurf_sampler sampler;
    CLI_TRY(cli_read_sampler(args, TEXSURF_SHAPE_NONE, &sampler));
    CLI_TRY(cli_read_choice(args, &cli_convention_option, &job->convention));
    CLI_TRY(cli_read_channels(args, &job->kept_channels));
    if (job->convention && (sampler.normalized || sampler.mip_filter))
        return cli_fail_usage("SciPy's points count the texels of one level: leave out "
                              "--normalized and --mip-filter, or --convention");
    if (job->convention)
        CLI_TRY(cli_forbid(args, CLI_OPTIONS(&gradient_option), "to SciPy's points"));
    if (sampler.max_anisotropy > 1 && !cli_has(args, &gradient_option))
        cli_note("anisotropy acts only on fetches by --gradient");
    if (cli_is_computed(sampler.filter))
        CLI_TRY(cli_forbid(args, CLI_OPTIONS(&explain_option, &cli_gather_option, &gradient_option),
                           "to filters but nearest and linear, which are the texture unit's"));
    CLI_TRY(cli_check_device_options(args));
    if (!cli_has(args, &at_option))
        return check_batch_options(args, job);

    double numbers[MAX_COLUMNS];
    CLI_TRY(cli_read_numbers(args, &at_option, 1, MAX_COLUMNS, numbers, NULL));
    return cli_forbid(args, CLI_OPTIONS(&coords_option, &output_option, &type_option),
                      "with --at, which prints one sample");
}

static cli_status read_fetch(const cli_args *args, texsurf_batch *batch)
{
    batch->fetch = cli_has(args, &gradient_option) ? TEXSURF_FETCH_GRADIENT : TEXSURF_FETCH_SAMPLE;
    if (!cli_has(args, &cli_gather_option))
        return cli_forbid(args, CLI_OPTIONS(&gather_channel_option), "without --gather");
    CLI_TRY(cli_forbid(args, CLI_OPTIONS(&gradient_option), "with --gather, which blends nothing"));
    batch->fetch = TEXSURF_FETCH_GATHER;
    return cli_read_choice(args, &gather_channel_option, &batch->gather_channel);
}

static cli_status run_sample(const cli_args *args)
{
    sampling job = {.view = *TEXSURF_VIEW(), .batch = *TEXSURF_BATCH()};
    CLI_TRY(read_fetch(args, &job.batch));
    CLI_TRY(cli_read_u32(args, &level_option, 0, &job.view.level));
    CLI_TRY(check_options(args, &job));

    CLI_TRY(cli_load_image(args, args->operands[0], true, &job.image));
    cli_status status = sample_image(args, &job);
    cli_close_resampler(&job.resampler);
    texsurf_texture_release(job.texture);
    texsurf_image_release(job.image);
    return status;
}

const cli_command sample_command = {
    .name = "sample",
    .summary = "Sample an image as a texture unit does",
    .usage =
        CLI_LINES("FILE --coords FILE [SAMPLER] -o OUT", "FILE --at X,Y [SAMPLER] [--explain]"),
    .details = "A row holds the coordinates in the order x, y, z (a direction for cubes), the "
               "layer if the shape is layered, and the level of detail if --mip-filter is given. "
               "With --gradient, two gradients take that level's place, and choose it. "
               "The centre of texel i lies at i + 0.5. A header may name the columns x, y, z, "
               "layer and lod.\n\n"
               "The filters exact and cubic equal SciPy's orders 1 and 3, and need no --normalized "
               "for any address mode. "
               "The result is samples x channels: float32, or 32-bit integers for integer formats. "
               "With --gather, a sample is one channel of each of the four texels that a linear "
               "filter would blend.",
    .examples = CLI_LINES("photo.png --at 10.25,20.5 --filter linear --explain",
                          "mri.npy --format r16-sint --coords xyz.npy -o voxels.npy",
                          "dem.npy --coords sites.csv --filter bilinear -o heights.csv"),
    .groups = CLI_GROUPS(CLI_GROUP("Options", &coords_option, &output_option, &type_option,
                                   &cli_channels_option, &at_option, &cli_convention_option,
                                   &explain_option, &gradient_option, &level_option,
                                   &gather_channel_option),
                         &cli_sampler_group, &cli_descriptor_group, &cli_input_group,
                         &cli_device_group, &cli_message_group),
    .least_operands = 1,
    .most_operands = 1,
    .run = run_sample,
};
