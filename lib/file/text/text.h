/* Tensors as text: tables and lists as people save or type them, and CSV. */
#ifndef TXS_FILE_TEXT_TEXT_H
#define TXS_FILE_TEXT_TEXT_H

#include "file/reader.h"
#include "file/writer.h"

/* Read the whole input. The tensor's data is the caller's to free, after a failure too. */
texsurf_status txs_text_read(texsurf_file *file, uint32_t flags, texsurf_tensor *tensor,
                             texsurf_error *err);

texsurf_status txs_text_write(txs_writer *writer, texsurf_error *err);

#endif
