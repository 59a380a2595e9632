/* Cutting a copy into pieces that fit temporary memory. */
#ifndef TXS_CUDA_COPY_PIECES_H
#define TXS_CUDA_COPY_PIECES_H

#include "cuda/copy/transfer.h"

typedef struct txs_pieces {
    txs_texels largest;
    uint64_t count;
} txs_pieces;

/* Whole rows and slices, as far as they fit so many bytes. */
txs_pieces txs_pieces_cut(const txs_texels *texels, uint64_t bytes);

/* One piece as a copy of its own. */
txs_transfer txs_pieces_get(const txs_pieces *pieces, const txs_transfer *whole, uint64_t index);

#endif
