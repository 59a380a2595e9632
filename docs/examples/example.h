/* What the examples share: stopping at an error, finding their kernels, and comparing results. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <texsurf/texsurf.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A call that fails says why in here. */
static texsurf_error err;

static inline void must(texsurf_status status)
{
    if (status == TEXSURF_OK)
        return;
    fprintf(stderr, "%s\n", err.message);
    exit(EXIT_FAILURE);
}

static inline void expect_near(const char *what, double got, double expected, double tolerance)
{
    if (fabs(got - expected) <= tolerance)
        return;
    fprintf(stderr, "%s is %.9g, not %.9g\n", what, got, expected);
    exit(EXIT_FAILURE);
}

/* Other bytes on each call, and the same on each run. */
static inline void fill_with_noise(void *data, size_t size)
{
    static uint64_t state = 1;
    for (size_t i = 0; i < size; i++) {
        state = state * 6364136223846793005U + 1;
        ((uint8_t *)data)[i] = (uint8_t)(state >> 56);
    }
}

/* The first GPU. With no driver or no device, exits with 77, which `make check` calls a skip. */
static inline texsurf_context *open_gpu(void)
{
    texsurf_context *context;
    if (texsurf_context_create(NULL, &context, &err) == TEXSURF_OK)
        return context;

    const char *required = getenv("REQUIRE_GPU");
    int absent = err.status == TEXSURF_E_NO_DEVICE ||
                 strstr(err.message, "libcuda.so.1: cannot open shared object file: No such file");
    int skip = absent && (!required || !*required || strcmp(required, "0") == 0);
    fprintf(stderr, "%s%s\n", skip ? "skipped: " : "", err.message);
    exit(skip ? 77 : EXIT_FAILURE);
}

/* A kernel from a PTX file in the current folder, or in one that `make check` names. */
static inline texsurf_kernel *load_kernel(texsurf_context *context, const char *file,
                                          const char *name)
{
    const char *roots[] = {getenv("builddir"), getenv("srcdir")};
    char path[4096];
    snprintf(path, sizeof path, "%s", file);
    for (size_t i = 0; i < COUNT_OF(roots) && roots[i] && access(path, F_OK) != 0; i++)
        snprintf(path, sizeof path, "%s/docs/examples/%s", roots[i], file);

    texsurf_module *module;
    texsurf_kernel *kernel;
    must(texsurf_module_load_file(context, path, &module, &err));
    must(texsurf_module_get_kernel(module, name, &kernel, &err));
    texsurf_module_release(module); /* The kernel keeps it alive. */
    return kernel;
}

#endif
