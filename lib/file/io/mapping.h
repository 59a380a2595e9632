/* An image whose texels are those of a file, which the system pages in and out. */
#ifndef TXS_FILE_IO_MAPPING_H
#define TXS_FILE_IO_MAPPING_H

#include "file/io/output.h"

/*
 * NULL if the file cannot be mapped, or the texels are not aligned. Only a `shared` image changes
 * the file. The image does not need the descriptor to stay open.
 */
texsurf_image *txs_map_image(const texsurf_array_desc *desc, int fd, uint64_t offset, bool shared);

/*
 * Open `output` as the file that may replace `path`, reserve room in it, and map a shared image of
 * zeros at `offset`. Where that cannot be done, as for a pipe, the image is NULL and it succeeds.
 * A file that `is_scratch` has no name, so it cannot be committed. Close the output in any case.
 */
texsurf_status txs_map_output(txs_output *output, const char *path, bool is_scratch,
                              const texsurf_array_desc *desc, uint64_t offset, texsurf_image **out,
                              texsurf_error *err);

#endif
