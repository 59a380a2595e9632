/* Calling the driver as the program around the library would, without linking to it. */
#ifndef TESTS_SUPPORT_DRIVER_H
#define TESTS_SUPPORT_DRIVER_H

#include "support/test.h"

#include <cuda.h>

typedef void any_function(void);

/* A function of libcuda.so.1, which must have it. */
any_function *driver_function(const char *symbol);

/* cuda.h's macros have chosen the version by the time the name is quoted. */
#define DRIVER_QUOTE(symbol) #symbol
#define DRIVER(name) ((__typeof__(name) *)driver_function(DRIVER_QUOTE(name)))

#define ASSERT_DRIVER(name, ...)                                                                   \
    do {                                                                                           \
        CUresult result_ = DRIVER(name)(__VA_ARGS__);                                              \
        ck_assert_msg(result_ == CUDA_SUCCESS, "%s gave %d", #name, (int)result_);                 \
    } while (0)

CUcontext current_context(void);

#endif
