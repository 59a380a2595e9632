/* What `texsurf dump` prints for one array, as text or as JSON. */
#ifndef DESCRIBE_H
#define DESCRIBE_H

#include "cli/message.h"

#include <texsurf/check.h>
#include <texsurf/file.h>
#include <texsurf/tiling.h>
#include <texsurf/video.h>
#include <texsurf/vulkan.h>

typedef struct description {
    const char *path; /* NULL, as is `file`, for a descriptor from the command line. */
    const texsurf_file *file;
    texsurf_array_desc desc; /* With its defaults spelled out. */
    texsurf_driver_array driver;
    texsurf_tiling tiling; /* All zeros for a dense array. */
    const char *refusal;   /* Why no array can hold the file, in which case `driver` is not set. */
    const char *profile;   /* The device whose limits applied. */
    bool read_back;        /* Whether `desc` came from the driver. */
    texsurf_video_format video;  /* If it is set, `desc` is that of a frame's luma. */
    texsurf_vulkan_image vulkan; /* Zeros unless it was asked for. */
} description;

void describe_as_text(const description *array);

/* NULL if memory is short. */
json_t *describe_as_json(const description *array);

#endif
