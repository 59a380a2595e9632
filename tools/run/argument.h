/*
 * One ARG of "texsurf run", on its way from text to the GPU and back to a file: it is parsed,
 * loaded, bound, and saved. argument.c has the host's half, and binding.c the device's.
 */
#ifndef RUN_ARGUMENT_H
#define RUN_ARGUMENT_H

#include "cli/files.h"

#include <texsurf/launch.h>

typedef enum argument_kind {
    ARGUMENT_VALUE,
    ARGUMENT_TEXTURE,
    ARGUMENT_SURFACE,
    ARGUMENT_BUFFER,
} argument_kind;

enum {
    ARGUMENT_MAX_WAIVERS = 6
};

typedef struct argument {
    argument_kind kind;
    const char *text; /* As it was typed. */
    char *storage;    /* What `keys` or a value's `arg` points into. */
    cli_args keys;
    const char *input;  /* NULL starts from zeros. */
    const char *output; /* May be NULL. */
    uint32_t level;
    texsurf_resource resource;
    texsurf_sampler sampler;
    uint32_t waived[ARGUMENT_MAX_WAIVERS]; /* Indices of the choices of `waive`. */
    size_t waived_count;

    /* The content: an image, or for some buffers a tensor. */
    texsurf_image *image;
    texsurf_tensor tensor;
    void (*free_tensor)(void *data);

    texsurf_stand_in stand_in;
    texsurf_array *array;
    texsurf_buffer *buffer;
    texsurf_texture *texture;
    texsurf_surface *surface;
    texsurf_arg arg;
} argument;

/* Fill in a zeroed argument, which must then stay where it is. It reads no file. */
cli_status argument_parse(const char *text, argument *out);
void argument_dispose(argument *argument);

/* Read or make its content. What has neither file nor size is like `model`, which may be NULL. */
cli_status argument_load(argument *argument, const texsurf_image *model);

/* Drop all levels of its image but its own. */
cli_status argument_keep_level(argument *argument);

/* Whether a path's extension is of this type. */
bool is_of_type(const char *path, texsurf_file_type wanted);

/* The threads that would cover it, one for each texel or number. */
void argument_get_extent(const argument *argument, uint32_t extent[3]);

/* Set `arg` to an object in `context` or, if that is NULL, to a stand-in for one. */
cli_status argument_bind(argument *argument, texsurf_context *context);

/* Its `arg`, with the waivers that its keys ask for. */
texsurf_arg argument_get_arg(const argument *argument);

/* Read an output back from the GPU, and write its file. */
cli_status argument_save(argument *argument);

#endif
