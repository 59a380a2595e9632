/* Random resamplings by windows, for a GPU and for the driver double. */
#ifndef TESTS_CUDA_OPS_BLEND_CASES_H
#define TESTS_CUDA_OPS_BLEND_CASES_H

#include "host/resample/reference.h"

enum {
    PLAIN_BLEND_CASES = 72,
    /* The next have any filter, and integers, a meaning, or a cube on one side. */
    FIRST_LARGE_CASE = 2 * PLAIN_BLEND_CASES,
    /* The last scale by sizes at which a block has several strips, or several passes. */
    BLEND_CASES = FIRST_LARGE_CASE + 48,
    MIPS_CASES = 35
};

/* Its `resampling` points into it. */
typedef struct blend_case {
    texsurf_image *source;
    texsurf_array_desc target;
    texsurf_extent extent;
    texsurf_sampler sampler;
    texsurf_resampling resampling;
    bool from_memory, into_memory;
    double matrix[12];
    texsurf_source coords;
    char name[192];
} blend_case;

void draw_blend_case(int number, blend_case *out);
void release_blend_case(blend_case *test);

/* Runs it on the default stream, into as many bytes as the target has. */
void run_blend_case(texsurf_context *context, const blend_case *test, texsurf_image *result);

/* A chain, and a way to build it that gives its texels a meaning. */
texsurf_array_desc draw_meaningful_mips(rng *rng, int number, texsurf_mips *mips);

#endif
