/* The chunks of a PNG that say how to view its pixels. */
#ifndef TXS_FILE_PNG_CHUNKS_H
#define TXS_FILE_PNG_CHUNKS_H

#include <texsurf/file.h>

#include <png.h>

/* Tell libpng which chunks to keep, before it reads the headers. */
void txs_png_choose_chunks(png_structp png, const texsurf_file *file);

/* Turn them into the file's metadata, and note what is dropped. The stored format is known. */
texsurf_status txs_png_read_chunks(texsurf_file *file, png_structp png, png_infop info,
                                   texsurf_error *err);

#endif
