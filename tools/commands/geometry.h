/* GEOMETRY, and files of points and displacements: where `resample` and `sample` look. */
#ifndef COMMANDS_GEOMETRY_H
#define COMMANDS_GEOMETRY_H

#include "cli/files.h"

#include <texsurf/geometry.h>
#include <texsurf/resample.h>

extern const cli_group cli_geometry_group;
extern const cli_option cli_convention_option;

typedef struct cli_geometry {
    const cli_args *args;
    texsurf_transform transform; /* Its matrix points into this struct. */
    double matrix[16];
    texsurf_projection projection;
    size_t size_axes, scale_axes, offset_axes; /* How many numbers each was given. */
    bool has_map;                              /* There is more to it than scaling to a size. */
} cli_geometry;

cli_status cli_read_geometry(const cli_args *args, cli_geometry *geometry);
cli_status cli_resolve_geometry(const cli_geometry *geometry, const texsurf_array_desc *source,
                                texsurf_mapping *mapping);

/* With --displacement, make the grid of coordinates. Free its `host`, after a failure too. */
cli_status cli_load_displacements(const cli_geometry *geometry, const texsurf_array_desc *source,
                                  const texsurf_mapping *mapping, texsurf_source *coords);

/* Load floats from NPY or text, with named columns in the convention's order. Free their data. */
cli_status cli_load_vectors(const cli_args *args, const char *path, texsurf_convention convention,
                            texsurf_tensor *vectors);

/* Whether a file's first axis, and not its last, holds the `length` numbers of each vector. */
bool cli_is_planar(const char *path, const texsurf_tensor *vectors, uint32_t length);

/* With SciPy's convention, give the address modes that were read the meaning that it gives them. */
void cli_apply_convention(const cli_args *args, texsurf_convention convention,
                          texsurf_sampler *sampler);

#endif
