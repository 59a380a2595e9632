#include "commands/resampler.h"

#include "cli/descriptor.h"
#include "cli/device.h"
#include "cli/progress.h"

#include <texsurf/check.h>

#include <inttypes.h>
#include <math.h>
#include <string.h>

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

static cli_status prepare(texsurf_context *context, cli_resampler *resampler)
{
    texsurf_image *texels = resampler->image;
    const texsurf_sampler *sampler = &resampler->sampler;
    bool cubic = sampler->filter == TEXSURF_FILTER_CUBIC;
    const texsurf_prefiltering *prefiltering =
        TEXSURF_PREFILTERING(.threads = cli_thread_count(), .alpha = resampler->meaning.alpha,
                             .transfer = resampler->meaning.transfer);
    texsurf_error err;
    if (cubic)
        note_spoilers(texels);
    if (!context && !cubic)
        return CLI_OK;
    cli_show_stage(context ? "copying to the GPU" : "prefiltering", texsurf_image_get_size(texels));
    if (context) {
        texsurf_status status =
            cubic ? texsurf_array_create_coefficients(context, texels, sampler, prefiltering, NULL,
                                                      &resampler->array, &err)
                  : texsurf_array_create_from_image(context, texels, NULL, &resampler->array, &err);
        texsurf_array_desc desc = cli_image_desc(texels);
        bool fits = status != TEXSURF_E_DEVICE_NOMEM &&
                    texsurf_check_array(texsurf_context_get_profile(context), &desc, NULL, NULL) ==
                        TEXSURF_OK;
        return fits ? cli_check(status, &err) : cli_check_fit(status, &err);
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
                              const texsurf_sampler *sampler, double cpu_seconds,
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

    texsurf_context *context;
    CLI_TRY(cli_choose_device(args, cpu_seconds, &context));
    cli_status status = prepare(context, resampler);
    texsurf_context_release(context);
    return status;
}

void cli_close_resampler(cli_resampler *resampler)
{
    texsurf_array_release(resampler->array);
    texsurf_image_release(resampler->image);
}

cli_status cli_resample(const cli_resampler *resampler, const texsurf_target *target,
                        const texsurf_extent *extent, const texsurf_resampling *resampling)
{
    texsurf_resampling request = *resampling;
    request.threads = cli_thread_count();
    request.alpha = resampler->meaning.alpha;
    request.transfer = resampler->meaning.transfer;
    texsurf_error err;
    texsurf_status status =
        resampler->array
            ? texsurf_array_resample_to_memory(target, extent, resampler->array,
                                               &resampler->sampler, &request, NULL, &err)
            : texsurf_image_resample_to_memory(target, extent, resampler->image,
                                               &resampler->sampler, &request, &err);
    return status == TEXSURF_E_DEVICE_NOMEM ? cli_check_fit(status, &err) : cli_check(status, &err);
}
