/* The libFuzzer target for the type of file that FUZZ_TYPE names. `make fuzz` runs them all. */
#include "fuzz/probe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef FUZZ_TYPE
#define FUZZ_TYPE "ktx2"
#endif

enum {
    SEED_ODDS = 256 /* One input in so many is a new valid file, so no corpus is needed. */
};

size_t LLVMFuzzerMutate(unsigned char *data, size_t size, size_t capacity);

static texsurf_file_type fuzzed_type(void)
{
    texsurf_file_type type;
    if (texsurf_file_type_from_name(FUZZ_TYPE, &type, NULL) != TEXSURF_OK)
        abort();
    return type;
}

size_t LLVMFuzzerCustomMutator(unsigned char *data, size_t size, size_t capacity, unsigned seed)
{
    if (seed % SEED_ODDS != 0) {
        size = LLVMFuzzerMutate(data, size, capacity);
        if (fuzzed_type() == TEXSURF_FILE_PNG && seed % 16 != 0)
            mend_checksums(data, size);
        return size;
    }
    size_t seed_size;
    unsigned char *file = create_seed(fuzzed_type(), seed, &seed_size);
    if (file && seed_size <= capacity)
        memcpy(data, file, size = seed_size);
    texsurf_file_free(file);
    return size;
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
    const char *fault = probe(fuzzed_type(), data, size);
    if (fault) {
        fprintf(stderr, "%s\n", fault);
        abort();
    }
    return 0;
}
