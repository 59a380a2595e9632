#include "cli/sampler.h"

#include "cli/descriptor.h"

#include <float.h>

static const char *mip_filter_name(texsurf_mip_filter filter)
{
    static const char *const names[] = {
        [TEXSURF_MIP_FILTER_NEAREST] = "nearest",
        [TEXSURF_MIP_FILTER_LINEAR] = "linear",
    };
    return filter < CLI_COUNT(names) ? names[filter] : NULL;
}

const cli_option cli_filter_option = {
    "filter", "FILTER", .help = "the filter within a level (default nearest)",
    .choices = texsurf_filter_get_name, .from_name = texsurf_filter_from_name};
const cli_option cli_address_option = {
    "address", "MODE",
    .help =
        "what lies beyond the edge (default clamp), for all axes or, as in wrap,clamp, for each; "
        "in resample, layers keeps an axis unblended",
    .choices = texsurf_address_get_name, .from_name = texsurf_address_from_name};
static const cli_option border_option = {
    "border", "R,G,B,A", .help = "the colour for --address border; channels left out are 0"};
static const cli_option normalized_option = {"normalized",
                                             .help = "coordinates run from 0 to 1, not in texels"};
static const cli_option mip_filter_option = {
    "mip-filter", "FILTER", .help = "the filter between levels; without it, one level is seen",
    .choices = mip_filter_name};
static const cli_option lod_bias_option = {"lod-bias", "X", .help = "added to the level of detail"};
static const cli_option min_lod_option = {"min-lod", "X",
                                          .help = "the least level of detail (default 0)"};
static const cli_option max_lod_option = {
    "max-lod", "X", .help = "the greatest level of detail (default: the last level)"};
static const cli_option seamless_option = {"seamless",
                                           .help = "filter across the edges of a cube's faces"};

static const cli_option anisotropy_option = {
    "anisotropy", "N", .help = "up to so many taps, 16 at most, for a fetch by gradient"};

const cli_group cli_sampler_group = {
    "SAMPLER",
    CLI_OPTIONS(&cli_filter_option, &cli_address_option, &border_option, &normalized_option,
                &mip_filter_option, &lod_bias_option, &min_lod_option, &max_lod_option,
                &seamless_option, &anisotropy_option),
};

const cli_group cli_level_sampler_group = {
    "SAMPLER",
    CLI_OPTIONS(&cli_filter_option, &cli_address_option, &border_option, &normalized_option),
};

static cli_status read_addresses(const cli_args *args, texsurf_shape shape,
                                 texsurf_sampler *sampler)
{
    texsurf_address modes[3] = {TEXSURF_ADDRESS_DEFAULT};
    size_t count = 1;
    CLI_TRY(cli_read_choices(args, &cli_address_option, CLI_COUNT(modes), modes, &count));
    if (shape != TEXSURF_SHAPE_NONE && count != 1 && count != txs_shape_of(shape)->axes)
        return cli_refuse_value(args, &cli_address_option,
                                "give one mode, or one for each axis, of which a %s array has %u",
                                texsurf_shape_get_name(shape), txs_shape_of(shape)->axes);

    if (count == 1) {
        sampler->address = modes[0];
    } else {
        sampler->address_x = modes[0];
        sampler->address_y = modes[1];
        sampler->address_z = modes[2];
    }
    for (size_t axis = 0; axis < count; axis++) {
        if (modes[axis] == TEXSURF_ADDRESS_BORDER || modes[axis] == TEXSURF_ADDRESS_BORDER_CENTRES)
            return cli_read_numbers(args, &border_option, 1, 4, sampler->border, NULL);
    }
    return cli_forbid(args, CLI_OPTIONS(&border_option), "unless an address mode is border");
}

static cli_status read_float(const cli_args *args, const cli_option *option, float *out)
{
    double number = 0;
    CLI_TRY(cli_read_numbers(args, option, 1, 1, &number, NULL));
    *out = (float)number;
    return CLI_OK;
}

static cli_status read_lods(const cli_args *args, texsurf_sampler *sampler)
{
    if (sampler->mip_filter == TEXSURF_MIP_FILTER_NONE)
        return cli_forbid(args, CLI_OPTIONS(&lod_bias_option, &min_lod_option, &max_lod_option),
                          "without a mip filter");

    CLI_TRY(read_float(args, &lod_bias_option, &sampler->lod_bias));
    CLI_TRY(read_float(args, &min_lod_option, &sampler->min_lod));
    CLI_TRY(read_float(args, &max_lod_option, &sampler->max_lod));
    /* To the library, 0 means the last level, which a typed 0 does not. */
    if (cli_has(args, &max_lod_option) && sampler->max_lod == 0)
        sampler->max_lod = FLT_MIN;
    return CLI_OK;
}

cli_status cli_read_sampler(const cli_args *args, texsurf_shape shape, texsurf_sampler *sampler)
{
    *sampler = *TEXSURF_SAMPLER(.normalized = cli_has(args, &normalized_option),
                                .seamless = cli_has(args, &seamless_option));
    CLI_TRY(cli_read_choice(args, &cli_filter_option, &sampler->filter));
    CLI_TRY(cli_read_choice(args, &mip_filter_option, &sampler->mip_filter));
    CLI_TRY(cli_read_u32(args, &anisotropy_option, 1, &sampler->max_anisotropy));
    CLI_TRY(read_lods(args, sampler));
    return read_addresses(args, shape, sampler);
}
