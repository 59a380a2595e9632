/* Choosing and launching the kernels that resample. The context must be current. */
#ifndef TXS_CUDA_OPS_RESAMPLE_KERNEL_H
#define TXS_CUDA_OPS_RESAMPLE_KERNEL_H

#include "core/check/resampling.h"
#include "cuda/copy/operand.h"

/* The module of a family, such as "cubic", that reads texels of a format. */
typedef struct txs_module_name {
    char text[32];
} txs_module_name;

txs_module_name txs_resampling_module(const char *family, texsurf_format texels);

/* Refuse two arrays that no one kernel can use. */
texsurf_status txs_check_shared_context(const texsurf_array *target, const texsurf_array *source,
                                        texsurf_error *err);

/*
 * Both operands suit kernels; in memory, the target's texels are whole and aligned to their size,
 * and the coordinates aligned as floats. coords is NULL if the plan has none.
 */
texsurf_status txs_launch_resampling(const txs_resample_plan *plan, texsurf_array *source,
                                     const txs_operand *coords, const txs_operand *target,
                                     CUstream stream, texsurf_error *err);

#endif
