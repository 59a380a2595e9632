/* The benchmark's rows. A definition, family/format/shape:size/how, says all that a row does. */
#ifndef TOOLS_BENCH_ROW_H
#define TOOLS_BENCH_ROW_H

#include "cli/message.h"
#include "core/base/arithmetic.h"

#include <texsurf/texsurf.h>

/* The words of a row's last part. docs/performance.md explains them. */
/* clang-format off */
#define BENCH_WORDS(X) \
    X(mean) X(min) X(max) \
    X(nearest) X(linear) X(exact) X(cubic) X(area) X(lanczos) \
    X(clamp) X(wrap) X(mirror) X(border) \
    X(same) X(turn5) X(turn90) X(oblique) X(shear) X(field) \
    X(zoom2) X(shrink2) X(shrink37) X(shrink4) X(shrink8) \
    X(memory) X(prefilter) X(whole) X(direct) \
    X(write) X(read) X(across) X(clear) X(rgb) X(planar) X(chain) X(idle) \
    X(pinned) X(pageable) X(threads) X(callers4) X(callers16) \
    X(scattered) X(rows) \
    X(texture) X(surface) X(array) X(launch) \
    X(median) X(tail) X(worst)
/* clang-format on */

typedef struct bench_words {
#define BENCH_MEMBER(word) bool word;
    BENCH_WORDS(BENCH_MEMBER)
#undef BENCH_MEMBER
} bench_words;

/* Microseconds. A row that has no baseline or no limit leaves it at 0. */
typedef struct bench_result {
    double us;
    double baseline_us;
    double limit_us;
} bench_result;

struct bench;

typedef struct bench_row {
    char name[128];
    char definition[128];
    char family[32];  /* The line of the summary that counts it, such as "mips:3d"; or empty. */
    const char *work; /* What a short name stands for. */
    bool steady;      /* Its rounds run back to back, and not each from an empty cache. */
    texsurf_array_desc desc;
    bool nv12; /* The descriptor is that of the first of two planes. */
    bench_words is;
    bench_result result; /* All zeros until it has run well. */
    /* Measures, and verifies what was computed. */
    cli_status (*run)(struct bench *bench, bench_result *result);
} bench_row;

/* Fill in a row from its definition, which also becomes its name. */
cli_status bench_parse_row(const char *definition, bench_row *row);

/* The caller frees `rows`. */
typedef struct bench_rows {
    bench_row *rows;
    size_t count;
} bench_rows;

typedef enum bench_set {
    BENCH_HEADLINES,
    BENCH_FAMILIES,
    BENCH_SWEEP,
    BENCH_FIRST_CALLS,
} bench_set;

cli_status bench_add_set(bench_rows *list, bench_set set);

/* Each name is that of a row or a family, or the first parts of rows' names. */
cli_status bench_add_named(bench_rows *list, const char *const *names, size_t count);

#endif
