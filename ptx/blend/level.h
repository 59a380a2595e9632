/*
 * Mip levels whose texels have a meaning: what describes them, and the search that keeps their
 * coverage. It is both C and CUDA C.
 */
#ifndef TXS_PTX_BLEND_LEVEL_H
#define TXS_PTX_BLEND_LEVEL_H

#include "blend/meaning.h"

typedef struct txs_level_rule {
    unsigned meaning;
    int channels;
    bool normals;
    bool is_unsigned; /* A normal's -1 is stored as 0. */
    float top[4];     /* The code of 1, or 0 for floats. */
    /* For coverage: the alpha that passes the test, and the format's values on either side. */
    float threshold, least_passing, greatest_failing;
} txs_level_rule;

/* From a level to the next. Only a volume has a depth above 1. */
typedef struct txs_level_step {
    int above[3];
    int below[3];
} txs_level_step;

/*
 * To keep its coverage, a level lets just so many of its most opaque texels pass. They are ranked
 * by a key, and the key of the last of them is found a digit at a time, each by a count.
 */
enum {
    TXS_KEY_DIGITS = 4,
    TXS_DIGIT_VALUES = 256
};

typedef struct txs_tally {
    unsigned long long passing; /* As the texels stand. */
    unsigned long long counts[TXS_KEY_DIGITS][TXS_DIGIT_VALUES];
} txs_tally;

/* Sixteen bits of alpha, and then a dither, which spreads the passing ones evenly among equals. */
TEXSURF_TEXEL_FN unsigned txs_rank_texel(float alpha, int x, int y, int slice)
{
    unsigned dither = (unsigned)x * 49471U + (unsigned)y * 37345U + (unsigned)slice * 27145U;
    unsigned code = (unsigned)txs_plus_product(0.5F, txs_held(alpha, 0, 1), 65535);
    return code << 16 | (dither & 0xFFFFU);
}

/* Which count a key adds to, given the digits found so far; or -1. */
TEXSURF_TEXEL_FN int txs_digit_of(unsigned key, unsigned found, int digit)
{
    unsigned leading = key >> 8 * (TXS_KEY_DIGITS - 1 - digit);
    return leading >> 8 == found ? (int)(leading & 0xFF) : -1;
}

/* As many as pass in the first level, in proportion. */
TEXSURF_TEXEL_FN unsigned long long txs_wanted_passing(unsigned long long passing, double share)
{
    return (unsigned long long)(txs_product((double)passing, share) + 0.5);
}

/* So many leading digits of the key of the last texel that is to pass, or else of the first. */
TEXSURF_TEXEL_FN unsigned txs_find_cut(const txs_tally *tally, unsigned long long wanted,
                                       int digits)
{
    unsigned found = 0;
    unsigned long long left = wanted ? wanted : 1;
    TXS_KEEP_LOOP
    for (int digit = 0; digit < digits; digit++) {
        unsigned value = TXS_DIGIT_VALUES - 1;
        TXS_KEEP_LOOP
        for (; value > 0 && tally->counts[digit][value] < left; value--)
            left -= tally->counts[digit][value];
        found = found << 8 | value;
    }
    return found;
}

/* The alpha at the cut moves to the threshold, while clear stays clear and opaque opaque. */
TEXSURF_TEXEL_FN float txs_covering_alpha(const txs_level_rule *rule, float alpha, unsigned cut,
                                          bool passes)
{
    float edge = (float)(cut >> 16) / 65535;
    if (alpha > 0 && alpha < edge)
        alpha = txs_float_product(alpha, rule->threshold) / edge;
    else if (alpha > 0 && alpha < 1)
        alpha = rule->threshold + txs_float_product(alpha - edge, 1 - rule->threshold) / (1 - edge);
    return passes ? txs_greater(alpha, rule->least_passing)
                  : txs_lesser(alpha, rule->greatest_failing);
}

#endif
