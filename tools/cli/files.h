/* Reading and writing files, with the library's notes and a progress line. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "cli/values.h"

#include <texsurf/file.h>

/* How to read a file, beyond DESCRIPTOR: raw data and the size limit. */
extern const cli_group cli_input_group;
extern const cli_option cli_keep_order_option;

/* "-" stands for standard input, or for standard output. */
bool cli_is_standard_stream(const char *path);

/* Whether the path ends in a dot and that extension, in any case. */
bool cli_has_extension(const char *path, const char *extension);

/* What messages call an input. */
const char *cli_input_name(const char *path);

/* Open a file, or duplicate standard input for "-". */
cli_status cli_open_input(const char *path, int *fd);

/* Read what is left of `fd`, which messages call `path`, into new memory that a NUL ends. */
cli_status cli_read_text(int fd, const char *path, char **text, size_t *size);

/* Refuse the options that say how raw texels are laid out, as cli_forbid() does. */
cli_status cli_forbid_raw_options(const cli_args *args, const char *why);

/* Read a whole file as it is, up to the size limit in `args`. Free the data after success. */
cli_status cli_load_bytes(const cli_args *args, const char *path, char **data, size_t *size);

/* Read the headers from `fd`, or from `path` if that is negative, as `args` say. */
cli_status cli_open_file(const cli_args *args, const char *path, int fd, texsurf_file **file);

/*
 * The two steps of loading an image, between which a part may be selected. The second may map it:
 * a large file that needs converting then goes on the disk of `output`, unless that is NULL or "-".
 */
cli_status cli_open_image(const cli_args *args, const char *path, texsurf_file **file);
cli_status cli_read_image(texsurf_file *file, bool maps, const char *output, texsurf_image **image);

/* Load one file as `args` say, or several as the layers, faces or slices of one image. */
cli_status cli_load_image(const cli_args *args, const char *path, bool maps, texsurf_image **image);
cli_status cli_load_images(const cli_args *args, char *const *paths, size_t count,
                           texsurf_image **image);

/* Load numbers as texsurf_file_load_tensor() does. Give its data to texsurf_file_free(). */
cli_status cli_load_tensor(const cli_args *args, const char *path, uint32_t flags,
                           texsurf_tensor *tensor);

/* Fail now, before long work, if nothing can be written at `path`. */
cli_status cli_check_destination(const char *path);

/* The same, and also if its extension names no type of file. */
cli_status cli_check_output(const char *path);

/* Write a file whole or not at all. Without options, its extension gives its type. */
cli_status cli_save_image(const char *path, const texsurf_save_options *options,
                          const texsurf_image *image);
cli_status cli_save_tensor(const char *path, const texsurf_save_options *options,
                           const texsurf_tensor *tensor);
cli_status cli_save_bytes(const char *path, const void *data, size_t size);

/* The same for an image that is filled in its file. End a draft even if beginning it failed. */
cli_status cli_begin_draft(const char *path, const texsurf_save_options *options,
                           const texsurf_array_desc *desc, texsurf_draft **draft);
cli_status cli_end_draft(texsurf_draft *draft, bool saves);

/* The choices of an option that takes a byte order. */
const char *cli_byte_order_name(texsurf_byte_order order);

#endif
