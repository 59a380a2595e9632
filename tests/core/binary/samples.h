/* The fatbins in samples/, which NVIDIA's own tools made of the PTX beside them. */
#ifndef TESTS_CORE_BINARY_SAMPLES_H
#define TESTS_CORE_BINARY_SAMPLES_H

#include "core/binary/fatbin.h"
#include "support/test.h"

#include <stdio.h>

/* A file of that folder, with a NUL after it. It is valid until the next call. */
static inline txs_bytes read_sample(const char *name)
{
    static uint8_t data[4096];
    char path[1024];
    snprintf(path, sizeof path, "%s/tests/core/binary/samples/%s",
             getenv("srcdir") ? getenv("srcdir") : ".", name);
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot open %s", path);
    size_t size = fread(data, 1, sizeof data, file);
    fclose(file);
    ck_assert_uint_lt(size, sizeof data);
    data[size] = 0;
    return (txs_bytes){data, size};
}

/* A fatbin's cubin for sm_90. The caller frees it. */
static inline char *read_sample_cubin(const char *name, size_t *size)
{
    char *cubin;
    ASSERT_OK(txs_fatbin_extract(read_sample(name), TEXSURF_CODE_CUBIN, 90, &cubin, size, &err));
    return cubin;
}

#endif
