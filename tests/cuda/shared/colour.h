/* Video colour in doubles, from the equations of ITU-R BT.601, BT.709, BT.2020 and BT.2100. */
#ifndef TESTS_CUDA_SHARED_COLOUR_H
#define TESTS_CUDA_SHARED_COLOUR_H

#include <math.h>

typedef struct standard {
    double luma[3];   /* The weights of red, green and blue. */
    double blue, red; /* What divides each difference from luma. */
} standard;

static const standard standards[] = {
    {{0.299, 0.587, 0.114}, 1.772, 1.402},
    {{0.2126, 0.7152, 0.0722}, 1.8556, 1.5748},
    {{0.2627, 0.6780, 0.0593}, 1.8814, 1.4746},
};

/* Y, Cb and Cr as codes of so many bits, neither rounded nor clamped. */
static inline void encode_colour(int matrix, int full, int bits, const double rgb[3],
                                 double codes[3])
{
    const standard *s = &standards[matrix];
    double luma = s->luma[0] * rgb[0] + s->luma[1] * rgb[1] + s->luma[2] * rgb[2];
    const double chroma[2] = {(rgb[2] - luma) / s->blue, (rgb[0] - luma) / s->red};
    codes[0] = full ? (pow(2, bits) - 1) * luma : (219 * luma + 16) * pow(2, bits - 8);
    for (int i = 0; i < 2; i++)
        codes[i + 1] = full ? (pow(2, bits) - 1) * chroma[i] + pow(2, bits - 1)
                            : (224 * chroma[i] + 128) * pow(2, bits - 8);
}

#endif
