/* The classes of cases that the agreement is counted for. */
#ifndef VERIFY_CLASSES_H
#define VERIFY_CLASSES_H

#include <texsurf/layout.h>

#include <stdbool.h>

/* What a case has beyond one small level, any filter, and any address mode on each axis. */
enum {
    TRAIT_MIPS = 1 << 0,
    TRAIT_LOD_LIMITS = 1 << 1, /* A bias and clamps, with a mip filter. */
    TRAIT_SHORTCUT = 1 << 2,   /* The trilinear shortcut. */
    TRAIT_GATHER = 1 << 3,
    TRAIT_SEAMLESS = 1 << 4,
    TRAIT_BORDER = 1 << 5, /* A border colour other than 0. */
    TRAIT_VIEW = 1 << 6,
    TRAIT_LONG = 1 << 7, /* One axis as long as devices allow. */
    TRAIT_HUGE = 1 << 8, /* All axes long: up to 2 GB. */
    TRAIT_WIDE = 1 << 9, /* Floats of any exponent. */
    TRAIT_SPECIAL_TEXELS = 1 << 10,
    TRAIT_SPECIAL_ROWS = 1 << 11,
    TRAIT_GATHER_FLAG = 1 << 12, /* The array could gather. */
    /* Each trait up to here takes a draw in every case, so a later one cannot be optional. */
    TRAIT_LAST_OPTIONAL = TRAIT_GATHER_FLAG,
    TRAIT_BLENDED_INTEGERS = 1 << 13,
    TRAIT_GRADIENT = 1 << 14,
    TRAIT_ANISOTROPY = 1 << 15,
    TRAIT_TRILINEAR = 1 << 16, /* No filter is nearest. */
};

typedef struct verify_class {
    const char *name;
    uint32_t shapes;   /* Bit n stands for shape n. */
    uint32_t families; /* Of formats. */
    uint32_t traits;   /* Of every case. */
    uint32_t optional; /* Traits that each come up in a third of the cases. */
} verify_class;

/* NULL past the last. */
const verify_class *verify_class_at(uint32_t index);

bool verify_class_has_format(const verify_class *class, texsurf_format format);

#endif
