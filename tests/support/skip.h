/* When a test may be skipped. For C and C++, and through need-gpu for scripts. */
#ifndef TESTS_SUPPORT_SKIP_H
#define TESTS_SUPPORT_SKIP_H

#include <texsurf/error.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Automake's status for a test that could not run. */
enum {
    EXIT_SKIP = 77
};

/* Say what a GPU host would have, and give the status: a skip, or a failure under REQUIRE_GPU. */
static inline int skip_unless_required(const char *reason)
{
    const char *required = getenv("REQUIRE_GPU");
    if (required && *required && strcmp(required, "0") != 0) {
        fprintf(stderr, "REQUIRE_GPU is set: %s\n", reason);
        return EXIT_FAILURE;
    }
    fprintf(stderr, "skipped: %s\n", reason);
    return EXIT_SKIP;
}

/*
 * The status of a test that could not start CUDA. Only a missing driver or device excuses it. The
 * loader's words tell a driver that is missing from one that is there and does not work.
 */
static inline int skip_without_gpu(const texsurf_error *why)
{
    if (why->status == TEXSURF_E_NO_DEVICE ||
        strstr(why->message, "libcuda.so.1: cannot open shared object file: No such file"))
        return skip_unless_required(why->message);
    fprintf(stderr, "FAIL: %s\n", why->message);
    return EXIT_FAILURE;
}

#endif
