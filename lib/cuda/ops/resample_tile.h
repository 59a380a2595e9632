/* Cutting the target of a resampling into tiles, one for each block of threads. */
#ifndef TXS_CUDA_OPS_RESAMPLE_TILE_H
#define TXS_CUDA_OPS_RESAMPLE_TILE_H

#include "core/check/resampling.h"
#include "resample/job.h"

/* How a block comes by its taps. Each way has its own skeletons. */
typedef enum txs_tile_method {
    TXS_TILE_PLAIN,   /* From the source, one by one. */
    TXS_TILE_RUNS,    /* From the texture unit, for a run of texels at a time. */
    TXS_TILE_STAGED,  /* From a box of the source in shared memory. */
    TXS_TILE_SLIDING, /* From there, through sums that a thread's texels share. */
    TXS_TILE_METHODS
} txs_tile_method;

typedef struct txs_tiling {
    txs_resample_tile tile;
    txs_tile_method method;
    unsigned walk;
    unsigned traits; /* Those that say how the threads lie. */
    unsigned store_bytes;
    uint32_t recut_length; /* Unless it is 0, the points are taken in rows of this length. */
} txs_tiling;

/* What the operands allow. */
typedef struct txs_tile_limits {
    unsigned load_bytes; /* The widest access, or 0 if the source cannot be staged. */
    unsigned store_bytes;
    unsigned channels;
    bool from_memory, into_memory;
    bool is_dense; /* In both the coordinates and the target, each row follows the last. */
    const txs_resample_operand *target;
} txs_tile_limits;

txs_tiling txs_choose_tiling(const txs_resample_plan *plan, txs_tile_limits limits);

#endif
