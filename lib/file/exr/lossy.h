/*
 * Chunks packed with B44 or DWA, through OpenEXR's library in C++. OpenEXRCore 3.1.5 lacks DWA and
 * misreads some B44, and later versions have misread DWA, without an error.
 */
#ifndef TXS_FILE_EXR_LOSSY_H
#define TXS_FILE_EXR_LOSSY_H

#include <openexr.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct txs_exr_lossy txs_exr_lossy;

/* Where a chunk's texels go. */
typedef struct txs_exr_target {
    const char *channels[4]; /* The names of those that are read. */
    uint32_t channel_count;
    exr_pixel_type_t type;
    unsigned char *data;
    size_t row_bytes;
} txs_exr_target;

/* The file is read, and errors are told, through the context's own callbacks, which `setup` has. */
exr_result_t txs_exr_lossy_open(exr_const_context_t context, const exr_context_initializer_t *setup,
                                txs_exr_lossy **out);
void txs_exr_lossy_close(txs_exr_lossy *file);

exr_result_t txs_exr_lossy_read(txs_exr_lossy *file, int part, const exr_chunk_info_t *chunk,
                                const txs_exr_target *target);

#ifdef __cplusplus
}
#endif

#endif
