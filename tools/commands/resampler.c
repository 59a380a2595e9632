#include "commands/resampler.h"

#include "cli/descriptor.h"
#include "cli/device.h"
#include "cli/progress.h"

#include <texsurf/check.h>
#include <texsurf/streamed.h>

#include <inttypes.h>
#include <math.h>
#include <string.h>

const cli_option cli_gpu_memory_option = {"gpu-memory", "BYTES",
                                          .help = "use no more of the GPU's memory, such as 2GiB"};

cli_status cli_read_gpu_memory(const cli_args *args, uint64_t *bytes)
{
    if (cli_has(args, &cli_cpu_option))
        return cli_forbid(args, CLI_OPTIONS(&cli_gpu_memory_option),
                          "with --cpu: keep one of them");
    CLI_TRY(cli_read_bytes(args, &cli_gpu_memory_option, bytes));
    const char *text = cli_get(args, &cli_gpu_memory_option);
    if (text && *bytes == 0)
        return cli_refuse_value(args, &cli_gpu_memory_option, "--cpu does without the GPU");
    /* nvidia-smi counts in MiB, and so few bytes would make tiny, slow bricks. */
    if (text && *bytes < 1 << 20 && !text[strspn(text, "0123456789")])
        return cli_refuse_value(args, &cli_gpu_memory_option,
                                "that counts bytes: did you mean %sMiB?", text);
    return CLI_OK;
}

texsurf_format cli_float_format(texsurf_format format)
{
    uint32_t channels = cli_format_info(format).channels;
    texsurf_format floats = TEXSURF_FORMAT_NONE;
    texsurf_format_find(channels == 3 ? 4 : channels, 32, TEXSURF_NUMBER_FLOAT, &floats, NULL);
    return floats;
}

/* The prefilter of a spline spreads every texel far and wide. */
static void note_spoilers(const texsurf_image *image)
{
    texsurf_format_info format = cli_format_info(cli_image_desc(image).format);
    if (format.number != TEXSURF_NUMBER_FLOAT || format.block_edge > 1)
        return;
    const unsigned char *data = texsurf_image_get_data(image, 0);
    uint32_t bytes = format.channel_bits / 8, exponent = bytes == 2 ? 0x7C00 : 0x7F80;
    uint64_t count = 0, size = texsurf_image_get_size(image);
    for (uint64_t end = bytes; end <= size; end += bytes) {
        uint16_t top;
        memcpy(&top, data + end - sizeof top, sizeof top);
        count += (top & exponent) == exponent;
    }
    if (count > 0)
        cli_note("values that are NaN or infinite: %" PRIu64 "; cubic may spread one over its "
                 "whole layer: fill them in first, or use exact or lanczos, which keep it nearby",
                 count);
}

/* Whether the work goes in one piece, as far as can be told before it is tried. */
static cli_status check_room(const cli_resampler *resampler, uint64_t beside, bool *fits)
{
    texsurf_array_desc desc = cli_image_desc(resampler->image);
    texsurf_memory_usage usage;
    texsurf_error err;
    CLI_TRY(
        cli_check(texsurf_context_get_usage(resampler->context, &usage, sizeof usage, &err), &err));
    uint64_t bytes = texsurf_image_get_size(resampler->image);
    texsurf_format_info from = cli_format_info(desc.format);
    texsurf_format floats = cli_float_format(desc.format);
    if (resampler->sampler.filter == TEXSURF_FILTER_CUBIC && floats != desc.format)
        bytes += bytes / from.block_bytes * from.block_edge * from.block_edge *
                 cli_format_info(floats).block_bytes;
    *fits = bytes + beside <= usage.free_bytes &&
            (!resampler->budget || bytes + beside <= resampler->budget) &&
            texsurf_check_array(texsurf_context_get_profile(resampler->context), &desc, NULL,
                                NULL) == TEXSURF_OK;
    return CLI_OK;
}

/* What does not fit the GPU is left as it is, to be streamed. */
static cli_status prepare(cli_resampler *resampler, uint64_t beside)
{
    texsurf_context *context = resampler->context;
    texsurf_image *texels = resampler->image;
    const texsurf_sampler *sampler = &resampler->sampler;
    bool cubic = sampler->filter == TEXSURF_FILTER_CUBIC, fits = true;
    const texsurf_prefiltering *prefiltering =
        TEXSURF_PREFILTERING(.threads = cli_thread_count(), .alpha = resampler->meaning.alpha,
                             .transfer = resampler->meaning.transfer);
    texsurf_error err;
    if (context)
        CLI_TRY(check_room(resampler, beside, &fits));
    if (cubic)
        note_spoilers(texels);
    if (!fits || (!context && !cubic))
        return CLI_OK;
    cli_show_stage(context ? "copying to the GPU" : "prefiltering", texsurf_image_get_size(texels));
    if (context) {
        texsurf_status status =
            cubic ? texsurf_array_create_coefficients(context, texels, sampler, prefiltering, NULL,
                                                      &resampler->array, &err)
                  : texsurf_array_create_from_image(context, texels, NULL, &resampler->array, &err);
        return status == TEXSURF_E_DEVICE_NOMEM ? CLI_OK : cli_check(status, &err);
    }

    texsurf_status status =
        texsurf_image_create_coefficients(texels, sampler, prefiltering, &resampler->image, &err);
    texsurf_image_release(texels);
    return cli_check(status, &err);
}

/* A scan's integers load as unorm or snorm, and its border is often given in their numbers. */
static void note_stored_border(const texsurf_sampler *sampler, texsurf_format format)
{
    texsurf_format_info info = cli_format_info(format);
    bool is_signed = info.number == TEXSURF_NUMBER_SNORM;
    if ((is_signed || info.number == TEXSURF_NUMBER_UNORM) && fabs(sampler->border[0]) > 1 &&
        texsurf_format_find(info.channels, info.channel_bits,
                            is_signed ? TEXSURF_NUMBER_SINT : TEXSURF_NUMBER_UINT, &format,
                            NULL) == TEXSURF_OK)
        cli_note("--format %s gives borders and results in the stored numbers",
                 texsurf_format_get_name(format));
}

cli_status cli_open_resampler(const cli_args *args, texsurf_image *image, uint32_t level,
                              const texsurf_sampler *sampler, uint64_t beside, double cpu_seconds,
                              cli_resampler *resampler)
{
    *resampler = (cli_resampler){.sampler = *sampler};
    texsurf_array_desc desc = cli_image_desc(image);
    CLI_TRY(cli_read_meaning(args, &resampler->meaning));
    if (cli_format_info(desc.format).srgb)
        resampler->meaning.transfer = TEXSURF_TRANSFER_FORMAT;
    note_stored_border(sampler, desc.format);
    if (cli_format_info(desc.format).channels == 3)
        resampler->sampler.border[3] = 1; /* Coefficients have the alpha that BC6H lacks. */

    texsurf_error err;
    if (level == 0 && desc.levels == 1)
        resampler->image = texsurf_image_retain(image);
    else
        CLI_TRY(cli_check(texsurf_image_extract(image, TEXSURF_VIEW(.level = level, .levels = 1),
                                                &resampler->image, &err),
                          &err));

    CLI_TRY(cli_read_gpu_memory(args, &resampler->budget));
    CLI_TRY(
        cli_choose_device(args, resampler->budget ? INFINITY : cpu_seconds, &resampler->context));
    return prepare(resampler, beside);
}

void cli_close_resampler(cli_resampler *resampler)
{
    texsurf_array_release(resampler->array);
    texsurf_context_release(resampler->context);
    texsurf_image_release(resampler->image);
}

/* The library's passes over coordinates are no part of the whole, so they get none of it. */
static int show_streaming(void *user, uint64_t done, uint64_t total)
{
    (void)user;
    cli_show_part("resampling", done, 0, total);
    return 0;
}

static cli_status stream(const cli_resampler *resampler, const texsurf_target *target,
                         const texsurf_extent *extent, const texsurf_resampling *resampling)
{
    static bool is_noted; /* `sample` comes here for each batch. */
    if (!is_noted)
        cli_note("this does not fit %s, so it goes brick by brick",
                 resampler->budget ? "--gpu-memory" : "the GPU");
    is_noted = true;
    texsurf_array_desc desc = cli_image_desc(resampler->image);
    texsurf_error err;
    show_streaming(NULL, 0, 1);
    texsurf_status status = texsurf_memory_resample_streamed(
        target, extent,
        TEXSURF_SOURCE(.host = texsurf_image_get_data(resampler->image, 0),
                       .size = texsurf_image_get_size(resampler->image)),
        &desc, &resampler->sampler, resampling,
        TEXSURF_STREAMING(.contexts = &resampler->context, .context_count = 1,
                          .max_device_bytes = resampler->budget, .progress = show_streaming),
        &err);
    return cli_check(status, &err);
}

/* Blocks need a texture, and no brick holds what the directions of a cube read. */
static bool can_stream(const cli_resampler *resampler, const texsurf_resampling *resampling)
{
    texsurf_array_desc desc = cli_image_desc(resampler->image);
    return !resampling->projection && !txs_is_cube(desc.shape) &&
           cli_format_info(desc.format).block_edge == 1;
}

cli_status cli_resample(const cli_resampler *resampler, const texsurf_target *target,
                        const texsurf_extent *extent, const texsurf_resampling *resampling)
{
    texsurf_resampling request = *resampling;
    request.threads = cli_thread_count();
    request.alpha = resampler->meaning.alpha;
    request.transfer = resampler->meaning.transfer;
    texsurf_error err;
    if (!resampler->context)
        return cli_check(texsurf_image_resample_to_memory(target, extent, resampler->image,
                                                          &resampler->sampler, &request, &err),
                         &err);
    if (resampler->array) {
        texsurf_status status = texsurf_array_resample_to_memory(
            target, extent, resampler->array, &resampler->sampler, &request, NULL, &err);
        if (status != TEXSURF_E_DEVICE_NOMEM)
            return cli_check(status, &err);
    }
    if (can_stream(resampler, &request))
        return stream(resampler, target, extent, &request);
    return cli_fail("%s cannot hold this image, and cubes, panoramas and blocks go in one piece; "
                    "with --cpu, no device's limits apply",
                    resampler->budget ? "--gpu-memory" : "the GPU");
}
