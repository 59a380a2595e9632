/* Random images, and their channels read bit by bit, apart from the library's own loads. */
#ifndef TESTS_HOST_TEXELS_H
#define TESTS_HOST_TEXELS_H

#include "support/test.h"

enum {
    LAST_PLAIN_FORMAT = TEXSURF_FORMAT_RGB10A2
};

texsurf_format_info info_of(texsurf_format format);
texsurf_array_desc desc_of(const texsurf_image *image);
texsurf_level_info level_of(const texsurf_image *image, uint32_t level);

/* Up to `most` texels on each axis, with a whole chain. */
texsurf_array_desc random_desc(rng *rng, texsurf_shape shape, texsurf_format format, uint32_t most);

/* Random bits in every level, but floats are finite and below 2 in size. */
texsurf_image *random_image(rng *rng, const texsurf_array_desc *desc);

texsurf_image *copy_of(const texsurf_image *image);
bool same_texels(const texsurf_image *a, const texsurf_image *b);

/* A texel, or a block. Slices count z, or faces and layers. */
unsigned char *texel_at(const texsurf_image *image, uint32_t level, uint32_t x, uint32_t y,
                        uint32_t slice);

/* A channel as the integer or the float that it stores. */
double stored_number(texsurf_format format, const unsigned char *texel, uint32_t channel);

/* The same as the value that it stands for. */
double texel_value(texsurf_format format, const unsigned char *texel, uint32_t channel);

double srgb_to_linear(double encoded);
double linear_to_srgb(double linear);

#endif
