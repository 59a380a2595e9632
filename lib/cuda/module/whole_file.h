/* Reading a file of code into memory. */
#ifndef TXS_CUDA_MODULE_WHOLE_FILE_H
#define TXS_CUDA_MODULE_WHOLE_FILE_H

#include "core/base/fail.h"

/* Allocate the file's bytes, with a NUL after them. It may be a pipe. */
texsurf_status txs_read_whole_file(const char *path, char **data, size_t *size, texsurf_error *err);

#endif
