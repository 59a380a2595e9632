/*
 * A case: a random image, a way to sample it, and rows of coordinates. Its class, a seed and its
 * number decide every bit. Users' recordings depend on that, so what a class draws never changes.
 * A new class needs a recording in tests/host/sampler.
 */
#ifndef VERIFY_CASE_H
#define VERIFY_CASE_H

#include "verify/classes.h"
#include "verify/random.h"

#include <texsurf/texture.h>

enum {
    VERIFY_VERSION = 1,
    VERIFY_ROWS = 2048,
    VERIFY_MAX_COLUMNS = 10,
    VERIFY_MAX_VALUES = 4 * VERIFY_ROWS,
};

typedef struct verify_case {
    uint32_t traits;
    texsurf_array_desc desc;
    texsurf_array_desc seen; /* Through the view. */
    texsurf_sampler sampler;
    texsurf_view view;
    texsurf_batch batch;
    uint32_t columns;
    uint32_t results; /* For each row. */
    texsurf_image *image;
    float rows[VERIFY_ROWS * VERIFY_MAX_COLUMNS];
} verify_case;

/* On success, release its image afterwards. */
texsurf_status verify_draw_case(const verify_class *class, uint32_t seed, uint32_t number,
                                verify_case *out, texsurf_error *err);

/* Its last two steps. */
void verify_draw_texels(dice *dice, const verify_case *test);
void verify_draw_rows(dice *dice, verify_case *test);

/* A float that programs seldom expect: a zero, a subnormal, a huge one, an infinity or a NaN. */
float verify_draw_special(dice *dice);

#endif
