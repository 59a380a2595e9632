/* gzip around a whole file, or zip around one of several, as a layer under an input or an output.
 */
#ifndef TXS_FILE_IO_GZIP_H
#define TXS_FILE_IO_GZIP_H

#include "file/io/input.h"
#include "file/io/output.h"

#define TXS_GZIP_MAGIC "\x1F\x8B\x08"

typedef struct txs_gzip txs_gzip;

/* Unpack `packed`, which must outlive the result, or that member of it if there is one. */
texsurf_status txs_gzip_open(txs_input *packed, const txs_zip_member *member, txs_gzip **out,
                             texsurf_error *err);

/* Fewer than `size` bytes are done only at the end of the data. */
texsurf_status txs_gzip_read(txs_gzip *gzip, void *data, uint64_t size, uint64_t *done,
                             texsurf_error *err);

/* Go on to the checksum, and leave the packed input just past it. */
texsurf_status txs_gzip_read_end(txs_gzip *gzip, texsurf_error *err);

/* Pack into an output. An effort of 0 is the least, since more gains little on scans. */
texsurf_status txs_gzip_create(txs_output *packed, uint32_t effort, txs_gzip **out,
                               texsurf_error *err);

texsurf_status txs_gzip_write(txs_gzip *gzip, const void *data, uint32_t size, texsurf_error *err);
texsurf_status txs_gzip_write_end(txs_gzip *gzip, texsurf_error *err);

/* gzip may be NULL. */
void txs_gzip_destroy(txs_gzip *gzip);

#endif
