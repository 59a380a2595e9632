#include "support/gpu.h"

#include <stdio.h>

texsurf_context *gpu;

int skip_without_gpu(const char *reason)
{
    const char *required = getenv("REQUIRE_GPU");
    bool fatal = required && *required && strcmp(required, "0") != 0;
    fprintf(stderr, "%s: %s\n", fatal ? "REQUIRE_GPU is set" : "skipped", reason);
    return fatal ? EXIT_FAILURE : EXIT_SKIP;
}
