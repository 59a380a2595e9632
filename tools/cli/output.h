/* The options of commands that write an image: which part, in which format, as which file. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/files.h"

#include <texsurf/convert.h>

extern const cli_group cli_output_group;
extern const cli_option cli_output_option, cli_channels_option;

typedef struct cli_pick {
    bool given;
    uint32_t index;
} cli_pick;

typedef struct cli_output {
    const cli_args *args;
    const char *path;
    cli_pick level, layer, face, slice;
    bool maps_input;               /* The image is only read, so it may stay in its file. */
    uint32_t channels;             /* 0 keeps the format's. */
    texsurf_conversion conversion; /* Without its format, which may depend on the image's. */
    bool decoding_given;
    texsurf_sheet sheet;
    texsurf_save_options save;
} cli_output;

/* Read the options, and fail now if the file could not be written. */
cli_status cli_read_output(const cli_args *args, cli_output *output);

cli_status cli_read_channels(const cli_args *args, uint32_t *channels);

/* What --to-format and --to-channels make of a format. */
texsurf_format cli_output_format(const cli_output *output, texsurf_format format);

/* Load the operands, of which one file is read only in the selected part. Release the image even
 * after a failure. */
cli_status cli_load_part(const cli_args *args, const cli_output *output, texsurf_image **image);

/* The same for the output's layer alone, which is then no longer left to select. */
cli_status cli_load_layer(const cli_args *args, cli_output *output, texsurf_image **image);

/*
 * The steps from an image to its file. The first two replace `*image` where they have work to do;
 * it stays the caller's to release, after a failure too.
 */
cli_status cli_select_part(const cli_output *output, texsurf_image **image);
cli_status cli_convert_format(const cli_output *output, texsurf_image **image);
cli_status cli_write_output(const cli_output *output, const texsurf_image *image);

/* The outcome of a call that made `next` from `*image`, which `next` then replaces. */
cli_status cli_replace_image(texsurf_image **image, texsurf_image *next, texsurf_status status,
                             const texsurf_error *err);

#endif
