/* The order in which files become the layers, faces or slices of one image. */
#ifndef TXS_FILE_ORDER_H
#define TXS_FILE_ORDER_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Copy the given paths into `sorted`, by name, with numbers compared by their values. Names that
 * fall into sixes which differ only in the name of a face go +X -X +Y -Y +Z -Z, and give true.
 */
bool txs_sort_paths(const char *const *given, size_t count, const char **sorted);

#endif
