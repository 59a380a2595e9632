/*
 * A profile as JSON:
 *
 *     {"version": 1, "name": "NVIDIA H100", "limits": {"pitch_alignment": 32, ...}}
 */
#ifndef CLI_PROFILE_H
#define CLI_PROFILE_H

#include "cli/message.h"

#include <texsurf/profile.h>

/* NULL if memory is short. */
json_t *cli_profile_to_json(const texsurf_profile *profile);

/*
 * Read a profile from a file that holds one, or several in a row or in an array. `device` picks
 * one by its "device" field; NULL will do where there is only one.
 */
cli_status cli_load_profile(const char *path, const uint32_t *device, texsurf_profile **profile);

#endif
