/* Arrays with a host image as their witness. */
#ifndef TESTS_GPU_RUNTIME_FIXTURES_H
#define TESTS_GPU_RUNTIME_FIXTURES_H

#include "support/gpu.h"
#include "support/texels.h"

/* A loop test over these visits every shape with every format. */
enum {
    ALL_PAIRS = LAST_SHAPE * LAST_FORMAT,
    PLAIN_PAIRS = LAST_SHAPE * LAST_PLAIN_FORMAT
};

static inline texsurf_shape shape_of_pair(int pair)
{
    return (texsurf_shape)(pair % LAST_SHAPE + 1);
}

static inline texsurf_format format_of_pair(int pair)
{
    return (texsurf_format)(pair / LAST_SHAPE + 1);
}

uint32_t axes_of(texsurf_shape shape);
bool is_cube(texsurf_shape shape);
bool is_layered(texsurf_shape shape);

/* The one kind of array that no GPU has is blocks in one dimension. Asserts its refusal. */
bool is_refused(const texsurf_array_desc *desc);

/* An array, and the image that says what it should hold. */
typedef struct twins {
    texsurf_array *array;
    texsurf_image *image;
    texsurf_array_desc desc;
} twins;

twins random_twins(rng *rng, texsurf_context *context, const texsurf_array_desc *desc);
void assert_alike(const twins *twins, const char *after);
void release_twins(twins *twins);

/* With every count spelled out. */
texsurf_region whole_level(const twins *twins, uint32_t level);
texsurf_region random_region(rng *rng, const twins *twins);

/* The texels or blocks of a region along x and y, and its slices. */
void count_region(const twins *twins, const texsurf_region *region, uint32_t count[3]);

/* The image's texel or block at a place within a region. */
unsigned char *region_texel(const twins *twins, const texsurf_region *region, const uint32_t at[3]);

/* Visits each place of a box, as `at`. */
#define FOR_EACH_PLACE(at, count)                                                                  \
    for (uint32_t at[3] = {0}; (at)[2] < (count)[2]; next_place(at, count))
void next_place(uint32_t at[3], const uint32_t count[3]);

/* Sample from and to the host. The caller frees the results. */
void *sample_rows(texsurf_texture *texture, const texsurf_batch *batch, const void *rows,
                  size_t row_bytes);

#endif
