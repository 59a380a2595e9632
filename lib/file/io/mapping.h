/* An image whose texels are those of a file, which the system pages in and out. */
#ifndef TXS_FILE_IO_MAPPING_H
#define TXS_FILE_IO_MAPPING_H

#include <texsurf/image.h>

#include <stdbool.h>

/*
 * NULL if the file cannot be mapped, or the texels are not aligned. Only a `shared` image changes
 * the file. The image does not need the descriptor to stay open.
 */
texsurf_image *txs_map_image(const texsurf_array_desc *desc, int fd, uint64_t offset, bool shared);

#endif
