/* NPZ files, which are zip archives of NPY files. */
#ifndef TXS_FILE_NPY_ARCHIVE_H
#define TXS_FILE_NPY_ARCHIVE_H

#include "file/io/input.h"

#define TXS_NPZ_MAGIC "PK\x03\x04"

/* From now on, read the archive's array of that name, or its only one if the name is NULL. */
texsurf_status txs_npz_enter(txs_input *input, const char *name, texsurf_error *err);

#endif
