/* The entry point for libFuzzer, which the reader's tests also feed. */
#ifndef TESTS_FUZZ_PTX_H
#define TESTS_FUZZ_PTX_H

#include <stddef.h>
#include <stdint.h>

/* Aborts unless the bytes give a clear error, or signatures that hold together. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
