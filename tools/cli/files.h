/* Reading and writing images, with the library's notes and a progress line. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "values.h"

#include <texsurf/image.h>

/* How to read a file, beyond DESCRIPTOR: raw data and the size limit. */
extern const cli_group cli_input_group;
extern const cli_option cli_output_option;

/* Load a file, or standard input for "-", as DESCRIPTOR and cli_input_group in `args` say. */
cli_status cli_load_image(const cli_args *args, const char *path, texsurf_image **image);

/* Fail now, before long work, if `path` has no known extension or lies in no writable folder. */
cli_status cli_check_output(const char *path);

/* Write the type of file that the extension names, whole or not at all. */
cli_status cli_save_image(const char *path, const texsurf_image *image);

#endif
