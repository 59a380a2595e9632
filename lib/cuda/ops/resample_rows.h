#ifndef TXS_CUDA_OPS_RESAMPLE_ROWS_H
#define TXS_CUDA_OPS_RESAMPLE_ROWS_H

#include "cuda/ops/resample_tile.h"

/* For a source and a target in memory: replace the tiling, if one in rows is faster. */
void txs_lay_out_in_rows(const txs_resample_plan *plan, txs_tiling *tiling);

#endif
