/*
 * The values of options. Each reader leaves its output as it is if the option was not given, so set
 * the default first.
 */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "cli/options.h"

#include <texsurf/file.h>

/* Fail with `--name is "text"; <expected>`. */
CLI_PRINTF(3)
cli_status cli_refuse_value(const cli_args *args, const cli_option *option, const char *expected,
                            ...);

/* A whole number, in decimal or after 0x. */
cli_status cli_read_u64(const cli_args *args, const cli_option *option, uint64_t *out);
cli_status cli_read_u32(const cli_args *args, const cli_option *option, uint32_t least,
                        uint32_t *out);

/*
 * A count of bytes. It may end in K, M, G or T for powers of 1024 (with or without "iB") or of 1000
 * (with "B"), and may then have a fraction.
 */
cli_status cli_read_bytes(const cli_args *args, const cli_option *option, uint64_t *out);

/* A count of levels, or "all". */
cli_status cli_read_levels(const cli_args *args, const cli_option *option, uint32_t *out);

/* W, WxH or WxHxD. Axes that are left out become 0. */
cli_status cli_read_size(const cli_args *args, const cli_option *option, uint32_t size[3]);

/* Doubles between commas or spaces, in rows between semicolons or brackets. Free their data. */
texsurf_status cli_parse_list(const char *text, texsurf_tensor *numbers, texsurf_error *err);

/* From `least` to `most` such numbers. `count` may be NULL. */
cli_status cli_read_numbers(const cli_args *args, const cli_option *option, size_t least,
                            size_t most, double *out, size_t *count);

/* One of the option's choices, or up to `most` of them between commas. */
cli_status cli_read_choice(const cli_args *args, const cli_option *option, uint32_t *out);
cli_status cli_read_choices(const cli_args *args, const cli_option *option, size_t most,
                            uint32_t *out, size_t *count);

/* Write the option's choices as "a, b or c". */
void cli_list_choices(const cli_option *option, char *text, size_t size);

#endif
