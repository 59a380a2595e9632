/* Blocks that reach every part of a decoder, and what an H100 made of them. */
#ifndef TESTS_CONVERT_CORPUS_H
#define TESTS_CONVERT_CORPUS_H

#include "support/texels.h"

#include <texsurf/convert.h>

enum {
    CORPUS_EDGE = 1024,
    CORPUS_TEXELS = CORPUS_EDGE * CORPUS_EDGE,
    RECORDED_SEED = 1
};

/*
 * A square image of 65536 blocks. In BC1 to BC5 they hold every pair of endpoints of each channel,
 * with every index. In BC6H and BC7 they hold every mode, and fields at their extremes. The seed
 * decides all other bits.
 */
texsurf_image *create_corpus(texsurf_format format, uint64_t seed);

uint64_t digest_of(const float *values, size_t count);

/*
 * The digest of a GPU's nearest samples of each texel of the corpus of RECORDED_SEED, in rows. It
 * is 0 for the sRGB formats, whose blocks decode as the others' do.
 */
uint64_t recorded_digest(texsurf_format format);

texsurf_image *converted(const texsurf_image *image, texsurf_format format,
                         texsurf_decoding decoding);

#endif
