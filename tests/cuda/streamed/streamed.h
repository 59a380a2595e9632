/* What the tests of streamed calls share. They run on a GPU, and on the double with twin.c. */
#ifndef TESTS_CUDA_STREAMED_H
#define TESTS_CUDA_STREAMED_H

#include "host/resample/reference.h"

/* The kernels are the CPU's own, so results are equal to the last bit. */
extern bool kernels_are_twins;

/* The border of the sampler in hand, which a plan holds only as it is blended. */
extern double given_border[4];

/* If not 0, it replaces the library's size of tiles, so that small sources have many. */
extern uint64_t tile_bytes;

#define ALL_OF(image)                                                                              \
    .host = texsurf_image_get_data(image, 0), .size = texsurf_image_get_size(image)

static inline texsurf_extent extent_of(const texsurf_array_desc *desc)
{
    return *TEXSURF_EXTENT(.format = desc->format, .width = desc->width, .height = desc->height,
                           .depth = desc->depth * desc->layers);
}

#endif
