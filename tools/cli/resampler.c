#include "cli/resampler.h"

#include "cli/descriptor.h"
#include "cli/device.h"
#include "cli/progress.h"

#include <unistd.h>

texsurf_format cli_float_format(texsurf_format format)
{
    uint32_t channels = cli_format_info(format).channels;
    texsurf_format floats = TEXSURF_FORMAT_NONE;
    texsurf_format_find(channels == 3 ? 4 : channels, 32, TEXSURF_NUMBER_FLOAT, &floats, NULL);
    return floats;
}

uint32_t cli_thread_count(void)
{
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    return processors > 0 ? (uint32_t)processors : 1;
}

static texsurf_array_desc coefficients_desc(const texsurf_image *image)
{
    texsurf_array_desc desc = cli_image_desc(image);
    desc.format = cli_float_format(desc.format);
    desc.flags = 0;
    return desc;
}

static cli_status prefilter_on_cpu(cli_resampler *resampler)
{
    texsurf_array_desc desc = coefficients_desc(resampler->image);
    texsurf_image *texels = resampler->image;
    texsurf_error err;
    cli_show_stage("prefiltering", texsurf_image_get_size(texels));
    texsurf_status status = texsurf_image_create(&desc, &resampler->image, &err);
    if (status == TEXSURF_OK)
        status = texsurf_image_prefilter(resampler->image, texels, &resampler->sampler,
                                         TEXSURF_PREFILTERING(.threads = cli_thread_count()), &err);
    texsurf_image_release(texels);
    return cli_check(status, &err);
}

static cli_status prefilter_on_gpu(texsurf_context *context, cli_resampler *resampler)
{
    texsurf_array_desc desc = coefficients_desc(resampler->image);
    texsurf_array *texels = resampler->array;
    texsurf_array *coefficients = NULL;
    texsurf_error err;
    if (desc.format == cli_image_desc(resampler->image).format)
        coefficients = texsurf_array_retain(texels);
    else
        CLI_TRY(cli_check_fit(texsurf_array_create(context, &desc, &coefficients, &err), &err));

    resampler->array = coefficients;
    texsurf_status status =
        texsurf_array_prefilter(coefficients, texels, &resampler->sampler, NULL, NULL, &err);
    texsurf_array_release(texels);
    return cli_check(status, &err);
}

static cli_status prepare(texsurf_context *context, cli_resampler *resampler)
{
    bool cubic = resampler->sampler.filter == TEXSURF_FILTER_CUBIC;
    if (!context)
        return cubic ? prefilter_on_cpu(resampler) : CLI_OK;

    texsurf_error err;
    cli_show_stage("copying to the GPU", texsurf_image_get_size(resampler->image));
    CLI_TRY(cli_check_fit(
        texsurf_array_create_from_image(context, resampler->image, NULL, &resampler->array, &err),
        &err));
    return cubic ? prefilter_on_gpu(context, resampler) : CLI_OK;
}

cli_status cli_open_resampler(const cli_args *args, texsurf_image *image, uint32_t level,
                              const texsurf_sampler *sampler, cli_resampler *resampler)
{
    *resampler = (cli_resampler){.sampler = *sampler};
    texsurf_array_desc desc = cli_image_desc(image);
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
    CLI_TRY(cli_choose_device(args, &context));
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
    texsurf_error err;
    texsurf_status status =
        resampler->array
            ? texsurf_array_resample_to_memory(target, extent, resampler->array,
                                               &resampler->sampler, &request, NULL, &err)
            : texsurf_image_resample_to_memory(target, extent, resampler->image,
                                               &resampler->sampler, &request, &err);
    return status == TEXSURF_E_DEVICE_NOMEM ? cli_check_fit(status, &err) : cli_check(status, &err);
}
