/* For test programs that need a GPU. Link support/gpu_main.c, which skips them without one. */
#ifndef TESTS_SUPPORT_GPU_H
#define TESTS_SUPPORT_GPU_H

#include "support/test.h"

/* The primary context of device 0, shared by the whole program. */
extern texsurf_context *gpu;

#endif
