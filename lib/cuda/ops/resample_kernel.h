/* Choosing and launching the kernels that resample. The context must be current. */
#ifndef TXS_CUDA_OPS_RESAMPLE_KERNEL_H
#define TXS_CUDA_OPS_RESAMPLE_KERNEL_H

#include "core/check/resampling.h"
#include "cuda/copy/operand.h"
#include "resample/job.h"

/* Refuse two arrays that no one kernel can use. */
texsurf_status txs_check_shared_context(const texsurf_array *target, const texsurf_array *source,
                                        texsurf_error *err);

/*
 * Describe an operand for a job, and make the choices that it settles. Memory suits kernels, and
 * its texels are whole and aligned to their size; in a source, they also follow one another in a
 * row.
 */
texsurf_status txs_describe_source(const txs_resample_plan *plan, const txs_operand *source,
                                   txs_resample_operand *out, unsigned choices[],
                                   texsurf_error *err);
texsurf_status txs_describe_target(const txs_resample_plan *plan, const txs_operand *target,
                                   txs_resample_operand *out, unsigned choices[],
                                   texsurf_error *err);

/* Only the address and the strides, as coordinates need. */
txs_resample_operand txs_describe_memory(const txs_operand *operand);

/* The widest access, of up to 16 bytes, that is aligned wherever x is a multiple of its texels. */
unsigned txs_widest_access(const txs_resample_operand *operand, unsigned access,
                           unsigned texel_bytes);

/* From a weighted sum of a channel's tiny terms to its value: see TXS_TERM_GAIN. */
float txs_term_scale(const txs_format *format, unsigned channel);

/* The coordinates are aligned as floats, or NULL if the plan has none. */
texsurf_status txs_launch_resampling(texsurf_context *context, const txs_resample_plan *plan,
                                     const txs_operand *source, const txs_operand *coords,
                                     const txs_operand *target, CUstream stream,
                                     texsurf_error *err);

/* The same for a plan that has `by_windows`. */
texsurf_status txs_launch_blending(texsurf_context *context, const txs_resample_plan *plan,
                                   const txs_operand *source, const txs_operand *coords,
                                   const txs_operand *target, CUstream stream, texsurf_error *err);

/* The two operands may be the same. */
texsurf_status txs_launch_prefilter(texsurf_context *context, const txs_resample_plan *plan,
                                    const txs_operand *source, const txs_operand *target,
                                    CUstream stream, texsurf_error *err);

#endif
