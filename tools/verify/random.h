/*
 * Seeded numbers that are the same with every compiler. Recordings depend on that, so no expression
 * may draw twice: C leaves the order of operands open.
 */
#ifndef VERIFY_RANDOM_H
#define VERIFY_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct dice {
    uint64_t state;
} dice;

/* SplitMix64's finalizer, which also serves as a hash. */
static inline uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

static inline uint64_t draw_bits(dice *dice)
{
    return scramble(dice->state += 0x9E3779B97F4A7C15U);
}

/* Both ends included. */
static inline uint32_t draw_between(dice *dice, uint32_t low, uint32_t high)
{
    return low + (uint32_t)((draw_bits(dice) >> 32) * ((uint64_t)high - low + 1) >> 32);
}

static inline bool one_in(dice *dice, uint32_t chances)
{
    return draw_between(dice, 1, chances) == 1;
}

static inline double draw_real(dice *dice, double low, double high)
{
    return low + (high - low) * ((double)(draw_bits(dice) >> 11) * 0x1p-53);
}

#define DRAW_FROM(dice, array) (array)[draw_between(dice, 0, sizeof(array) / sizeof *(array)-1)]

#endif
