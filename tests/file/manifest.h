/* The list of other people's files, in the folder that TEXSURF_TEST_FILES names. */
#ifndef TESTS_FILES_MANIFEST_H
#define TESTS_FILES_MANIFEST_H

#include "file/common.h"

typedef struct manifest_row {
    const char *name, *shape;
    uint32_t width, height, depth, layers, levels;
    const char *format, *outcome, *twins, *note;
} manifest_row;

/* Reads the list. Where no folder is named, the program exits here as skipped. */
int manifest_count_rows(void);
const manifest_row *manifest_get_row(int index);

bool is_readable(const manifest_row *row);

/* The path of a file in the folder. Valid until the next call. */
const char *listed_path(const char *name);

texsurf_image *load_listed(const char *name);

#endif
