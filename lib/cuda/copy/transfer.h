/* Moving texels from one operand to another. The context must be current, and no count 0. */
#ifndef TXS_CUDA_COPY_TRANSFER_H
#define TXS_CUDA_COPY_TRANSFER_H

#include "core/model/region.h"
#include "cuda/copy/operand.h"

typedef struct txs_transfer {
    texsurf_context *context;
    CUstream stream;
    txs_operand to;
    txs_operand from;
    txs_texels texels;
} txs_transfer;

/* By the fastest way that can do it, through temporary memory if there is no other. */
texsurf_status txs_transfer_run(const txs_transfer *transfer, texsurf_error *err);

typedef enum txs_direction {
    TXS_INTO_ARRAY,
    TXS_OUT_OF_ARRAY
} txs_direction;

/* The same between a box, whose slices need not follow one another, and memory. */
texsurf_status txs_array_exchange(texsurf_array *array, const txs_box *box,
                                  const txs_operand *memory, txs_direction direction,
                                  CUstream stream, texsurf_error *err);

/* Refuse an operand that a capture of the stream could not record, before anything is queued. */
texsurf_status txs_check_capture(const txs_operand *operand, const char *name, CUstream stream,
                                 texsurf_error *err);

/* Device memory for the work that is queued between these two. The second passes a failure on. */
texsurf_status txs_temporary_take(uint64_t bytes, CUstream stream, CUdeviceptr *out,
                                  texsurf_error *err);
texsurf_status txs_temporary_give_back(CUdeviceptr address, CUstream stream, texsurf_status so_far,
                                       texsurf_error *err);

/* The driver's own copy: packed rows, at a positive pitch that also divides the slices' stride. */
bool txs_driver_takes(const texsurf_context *context, const txs_operand *operand,
                      const txs_texels *texels);
texsurf_status txs_copy_by_driver(const txs_transfer *transfer, texsurf_error *err);

/* Whether the driver would copy this operand at the wrong x, unless the other is device memory. */
bool txs_driver_loses_origin(const txs_operand *operand, const txs_texels *texels);

/* Our kernels, for any two operands that suit kernels. */
bool txs_kernels_beat_driver(const txs_transfer *transfer);
texsurf_status txs_copy_by_kernel(const txs_transfer *transfer, texsurf_error *err);

/* The same operands, with no kernel. */
texsurf_status txs_copy_by_host(const txs_transfer *transfer, texsurf_error *err);

/* The context's copy threads. After a yes from the first, the second must follow. */
bool txs_threads_take(const txs_transfer *transfer);
texsurf_status txs_copy_by_threads(const txs_transfer *transfer, texsurf_error *err);

#endif
