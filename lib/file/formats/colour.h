/* What a file says of its colours: that they are grey, or by which curve they are encoded. */
#ifndef TXS_FILE_FORMATS_COLOUR_H
#define TXS_FILE_FORMATS_COLOUR_H

#include <texsurf/file.h>

#include <stdbool.h>

/* Note that something, such as "its gamma", is dropped, and mark the image if it means sRGB. */
texsurf_status txs_file_drop_colour_space(texsurf_file *file, const char *what, bool is_srgb,
                                          texsurf_error *err);

/* The same for an ICC profile, of which the start is enough. */
texsurf_status txs_file_take_icc_profile(texsurf_file *file, const void *profile, size_t size,
                                         texsurf_error *err);

/*
 * Once the headers are read, let the format say what the metadata did: grey that is loaded into
 * four channels fills red, green and blue, and an sRGB format needs no mark.
 */
texsurf_status txs_file_settle_colours(texsurf_file *file, texsurf_error *err);

#endif
