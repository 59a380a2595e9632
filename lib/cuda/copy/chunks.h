/* Cutting a copy into chunks that fit temporary memory. */
#ifndef TXS_CUDA_COPY_CHUNKS_H
#define TXS_CUDA_COPY_CHUNKS_H

#include "cuda/copy/transfer.h"

typedef struct txs_chunks {
    txs_texels largest;
    uint64_t count;
} txs_chunks;

/* Whole rows and slices, as far as they fit so many bytes. */
txs_chunks txs_chunks_cut(const txs_texels *texels, uint64_t bytes);

/* One chunk as a copy of its own. */
txs_transfer txs_chunks_get(const txs_chunks *chunks, const txs_transfer *whole, uint64_t index);

#endif
