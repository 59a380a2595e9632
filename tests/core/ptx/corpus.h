/* Correct kernels, the arguments that they take, and the mistakes that must be refused. */
#ifndef TESTS_KERNELS_CORPUS_H
#define TESTS_KERNELS_CORPUS_H

#include "support/test.h"

typedef enum offer_kind {
    FLOATS, /* A texture. */
    INTEGERS,
    SURFACE,
} offer_kind;

/* An object to pass. Shape 0 is linear memory. */
typedef struct offer {
    offer_kind kind;
    texsurf_shape shape;
} offer;

typedef enum packing {
    PLAIN,     /* (source, target) */
    OPTIONAL,  /* (source, null, target, 1) */
    IN_STRUCT, /* ({1, source, 1.0, target}) */
    IN_TABLE,  /* ({null, source, null, target}, 1) */
    IN_MEMORY, /* (&source, target) */
} packing;

/* What the checks must see. They may see more of some builds. */
typedef enum sight {
    SEES_ALL,
    SEES_TARGET,
    SEES_NOTHING,
} sight;

typedef struct corpus_case {
    const char *file; /* Without its extension. */
    const char *kernel;
    offer source;
    packing packing;
    sight sight;
} corpus_case;

/* A row of zeros ends it. */
extern const corpus_case corpus[];

static inline offer target_of(const corpus_case *test)
{
    return (offer){SURFACE, test->source.shape ? test->source.shape : TEXSURF_SHAPE_1D};
}

typedef struct mistake {
    offer source;
    offer target;
    texsurf_rule rule; /* For TEXSURF_RULE_ARG_ALIAS, both are on one array. */
} mistake;

enum {
    MAX_MISTAKES = 8
};

size_t list_mistakes(const corpus_case *test, mistake out[MAX_MISTAKES]);

/* `args` points into it. */
typedef struct packed {
    size_t count;
    texsurf_arg args[4];
    uint64_t words[4];
} packed;

/* The two are objects or handles. `cell` is a pointer to the source's handle. */
void pack_arguments(const corpus_case *test, texsurf_arg source, texsurf_arg target,
                    texsurf_arg cell, packed *out);

/* One build of a file of the corpus. */
typedef struct build {
    char file[64];
    char name[512]; /* For messages. */
    texsurf_program *program;
    char *ptx; /* If there is no program. */
} build;

/*
 * Step through the PTX written by hand and NVRTC's builds, or else through the files that
 * TEXSURF_TEST_PTX names between spaces, such as "flows.nvcc.ptx". False after the last.
 */
bool make_build(size_t index, uint32_t architecture, build *out);
void free_build(build *build);

/* The text of a file; the caller frees it. */
char *read_text(const char *path);

/* A path below tests/core/ptx in the source tree, valid until the next call. */
const char *test_path(const char *name);

#endif
