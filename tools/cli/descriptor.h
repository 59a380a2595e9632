/* DESCRIPTOR: the options that describe an array, or say how to read a file. */
#ifndef CLI_DESCRIPTOR_H
#define CLI_DESCRIPTOR_H

#include "cli/values.h"
#include "core/model/shape.h"

#include <texsurf/image.h>
#include <texsurf/texture.h>
#include <texsurf/tiling.h>

extern const cli_group cli_descriptor_group;
extern const cli_option cli_shape_option, cli_size_option, cli_format_option, cli_layers_option,
    cli_levels_option, cli_surface_option, cli_gather_option;

/* A format's name. Nonsense is a wrong command line; a format that arrays lack is a refusal. */
cli_status cli_read_format(const cli_args *args, const cli_option *option, uint32_t channels,
                           texsurf_format *out);

/* Whoever names one of NumPy's integers may not expect the normalized format that it gave. */
void cli_note_normalized(const cli_args *args, const cli_option *option, texsurf_format format);

/* Fill in `desc`, leaving at zero what was not given. Nothing is checked against the rules. */
cli_status cli_read_descriptor(const cli_args *args, texsurf_array_desc *desc);

/* The same but for the format, for a caller that reports a refused one in its own way. */
cli_status cli_read_layout(const cli_args *args, texsurf_array_desc *desc);

/* The two options that name a backing. They exclude each other, and the one that is given here. */
extern const cli_option cli_sparse_option, cli_deferred_option;
#define CLI_BACKING_OPTIONS &cli_sparse_option, &cli_deferred_option
cli_status cli_read_backing(const cli_args *args, const cli_option *excluded, texsurf_backing *out);

/* Fail unless shape, size and format were all given. */
cli_status cli_require_descriptor(const cli_args *args);

/* The choices of an option that says what a texture is on. */
const char *cli_resource_name(texsurf_resource resource);

/* The library's getters, by value. */
texsurf_array_desc cli_image_desc(const texsurf_image *image);
texsurf_format_info cli_format_info(texsurf_format format);

/* Text that is returned by value, to be used within one expression. */
typedef struct cli_text {
    char text[128];
} cli_text;

/* "2d-layered 640x480 rgba8, 3 layers, 10 levels". */
cli_text cli_desc_text(const texsurf_array_desc *desc);

#endif
