/*
 * Resampling brick by brick. Each context has a stream for uploads, one for kernels and one for
 * downloads, and a few slots of device memory that its bricks pass through. One thread feeds all.
 */
#ifndef TXS_CUDA_OPS_STREAMED_H
#define TXS_CUDA_OPS_STREAMED_H

#include "cuda/copy/operand.h"
#include "host/bricks/bricks.h"

#include <texsurf/streamed.h>

enum txs_step {
    TXS_UPLOAD,
    TXS_KERNELS,
    TXS_DOWNLOAD,
    TXS_STEPS
};

typedef struct txs_slot {
    txs_brick brick; /* Of no texels, if the slot is free. */
    CUdeviceptr memory;
    CUevent event; /* Follows the brick's last queued step. */
} txs_slot;

typedef struct txs_streamed_gpu {
    texsurf_context *context;
    CUstream streams[TXS_STEPS];
    txs_operand host[TXS_AREA_SOURCE + 1]; /* The caller's memory, as this context sees it. */
    txs_slot slots[TXS_BRICKS_IN_FLIGHT];
} txs_streamed_gpu;

typedef struct txs_streamed_job {
    texsurf_streaming request;
    txs_bricks bricks;
    bool prefilters;
    txs_resample_plan prefilter;
    texsurf_format source_format;
    txs_span host[TXS_AREA_SOURCE + 1];
    txs_box tiles[TXS_MOST_TILES], pieces[TXS_MOST_TILES];
    txs_streamed_gpu gpus[];
} txs_streamed_job;

txs_texels txs_area_texels(const txs_streamed_job *job, txs_area area, const uint32_t count[3]);

/* Queue the work on a slot's brick, and wait until it is in the target. The context is current. */
texsurf_status txs_start_slot(txs_streamed_job *job, const txs_streamed_gpu *gpu,
                              const txs_slot *slot, texsurf_error *err);
texsurf_status txs_finish_slot(const txs_streamed_job *job, const txs_streamed_gpu *gpu,
                               const txs_slot *slot, texsurf_error *err);

#endif
