/*
 * The parts of the generator. Each draw is a statement of its own, since compilers differ in the
 * order in which they evaluate operands, and structs are filled field by field, to keep their
 * padding at zero.
 */
#ifndef TESTS_VERDICTS_DRAW_H
#define TESTS_VERDICTS_DRAW_H

#include "core/verdicts/trial.h"

static inline bool one_in(rng *rng, uint32_t odds)
{
    return random_between(rng, 1, odds) == 1;
}

/* One of the values listed, which must not draw themselves. */
#define ONE_OF(rng, type, ...)                                                                     \
    ((type[]){__VA_ARGS__})[random_between(rng, 0, COUNT_OF(((type[]){__VA_ARGS__})) - 1)]

/* A size at one of the limits that devices have, or just beside it. */
uint32_t draw_near_limit(rng *rng);

/* The value, off by a little, or one of those that an unset or negative field holds. */
uint64_t draw_slip(rng *rng, uint64_t value);

/* The bytes of a texel or block, and the texels along a block's side, by cuda.h's description. */
uint32_t bytes_of(const CUDA_ARRAY3D_DESCRIPTOR *desc);
uint32_t edge_of(const CUDA_ARRAY3D_DESCRIPTOR *desc);

/* A format, with channels that go with it. */
void draw_format(rng *rng, CUDA_ARRAY3D_DESCRIPTOR *desc);

/*
 * A small array that the driver will create: a plain one, a chain, or a level of one. It comes from
 * a stock, since making an array costs far more than any other call.
 */
void draw_stock_array(rng *rng, subject *out, bool whole_chains);

/* The descriptor of what the subject's handle names. */
CUDA_ARRAY3D_DESCRIPTOR named_desc(const subject *subject);

void draw_raw_array(rng *rng, trial *trial);
void draw_raw_texture(rng *rng, trial *trial);
void draw_raw_surface(rng *rng, trial *trial);
void draw_raw_copy(rng *rng, trial *trial);
void draw_own_array(rng *rng, trial *trial);
void draw_own_texture(rng *rng, trial *trial);
void draw_own_surface(rng *rng, trial *trial);
void draw_own_pitched(rng *rng, trial *trial);
void draw_own_linear(rng *rng, trial *trial);

#endif
