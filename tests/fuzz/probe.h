/* What must hold for any bytes at all. The fuzzers and the tests of damaged files share it. */
#ifndef TESTS_FUZZ_PROBE_H
#define TESTS_FUZZ_PROBE_H

#include <texsurf/file.h>

/*
 * Load the bytes as a file of the type. A refusal must name a rule in printable text, and an image
 * must survive being saved. The last bytes choose the options too. Returns what went wrong, or
 * NULL.
 */
const char *probe(texsurf_file_type type, const unsigned char *data, size_t size);

/* A small valid file for texsurf_file_free(), or NULL if memory is short. */
unsigned char *create_seed(texsurf_file_type type, uint64_t seed, size_t *size);

/* Put right the checksums of a PNG's chunks, behind which all other damage would hide. */
void mend_checksums(unsigned char *data, size_t size);

#endif
