/* SAMPLER: the options that say how texels become samples. */
#ifndef CLI_SAMPLER_H
#define CLI_SAMPLER_H

#include "cli/values.h"

#include <texsurf/sampler.h>

extern const cli_option cli_filter_option, cli_address_option;
extern const cli_group cli_sampler_group;
extern const cli_group cli_level_sampler_group; /* Without the options for mips and cubes. */

/*
 * Fill in `sampler`, refusing options that could have no effect on `shape`, which may be
 * TEXSURF_SHAPE_NONE if it is not known yet. The rules are left to the library.
 */
cli_status cli_read_sampler(const cli_args *args, texsurf_shape shape, texsurf_sampler *sampler);

#endif
