/* An image made ready to be resampled, on the GPU or the CPU: for `resample`, and for `sample`. */
#ifndef COMMANDS_RESAMPLER_H
#define COMMANDS_RESAMPLER_H

#include "commands/meaning.h"

#include <texsurf/resample.h>

extern const cli_option cli_gpu_memory_option;

/* 0 if it is not given. */
cli_status cli_read_gpu_memory(const cli_args *args, uint64_t *bytes);

/*
 * On a GPU it holds the array, or streams the image if that does not fit. For the cubic filter, the
 * array and the CPU's image hold coefficients.
 */
typedef struct cli_resampler {
    texsurf_sampler sampler;
    cli_meaning meaning;
    texsurf_image *image;
    texsurf_array *array;
    texsurf_context *context;
    uint64_t budget;
} cli_resampler;

/*
 * Take one level of `image` to the device of cli_choose_device(), which will need so many bytes
 * beside it. Close it after a failure too.
 */
cli_status cli_open_resampler(const cli_args *args, texsurf_image *image, uint32_t level,
                              const texsurf_sampler *sampler, uint64_t beside, double cpu_seconds,
                              cli_resampler *resampler);
void cli_close_resampler(cli_resampler *resampler);

cli_status cli_resample(const cli_resampler *resampler, const texsurf_target *target,
                        const texsurf_extent *extent, const texsurf_resampling *resampling);

/* Whether a filter is computed from many fetches, so that no texture has it. */
static inline bool cli_is_computed(texsurf_filter filter)
{
    return filter >= TEXSURF_FILTER_EXACT;
}

/* The format of 32-bit floats that holds the samples of a format. */
texsurf_format cli_float_format(texsurf_format format);

#endif
