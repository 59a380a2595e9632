/* Arguments that are numbers: "i32:5", or "f32:1,2,3,4" for a vector or a struct. */
#ifndef RUN_NUMBERS_H
#define RUN_NUMBERS_H

#include "cli/message.h"

#include <texsurf/launch.h>

typedef struct number_type {
    const char *name;
    texsurf_number number;
    uint32_t bits;
} number_type;

/* "i8" to "f64", counting from 0; NULL past the last. */
const number_type *number_type_at(uint32_t index);
const char *number_type_name(uint32_t index);

/* `arg` may point into `*bytes`, which the caller frees, after a failure too. */
cli_status numbers_read(const number_type *type, const char *text, void **bytes, texsurf_arg *arg);

#endif
