/* The caller's descriptor laid over a file's: other names for the same bytes. */
#ifndef TXS_FILE_REINTERPRET_H
#define TXS_FILE_REINTERPRET_H

#include "file/reader.h"

/* Set file->desc from its stored_desc and what is wanted. */
texsurf_status txs_file_reinterpret(texsurf_file *file, texsurf_error *err);

/* Such as "2d-layered 640x480 rgba8, 3 layers, 2 levels". */
txs_quote txs_desc_text(const texsurf_array_desc *desc);

#endif
