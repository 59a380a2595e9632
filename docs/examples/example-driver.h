/* For the examples that call the driver themselves, and so link with -lcuda. */
#ifndef EXAMPLE_DRIVER_H
#define EXAMPLE_DRIVER_H

#include "example.h"

#include <cuda.h>

#define CU(call) must_driver(call, #call)

static inline void must_driver(CUresult result, const char *call)
{
    if (result == CUDA_SUCCESS)
        return;
    const char *name = "an unknown error";
    cuGetErrorName(result, &name);
    fprintf(stderr, "%s: %s\n", call, name);
    exit(EXIT_FAILURE);
}

#endif
