/* Splitting a mip chain into launches of the kernels in ptx/mips, without the driver. */
#ifndef TXS_CUDA_OPS_MIPS_PLAN_H
#define TXS_CUDA_OPS_MIPS_PLAN_H

#include "cuda/runtime/builtin.h"
#include "mips/job.h"

#include <texsurf/layout.h>

/* The job lacks its surfaces, and its relay counts from the start of the array's relay memory. */
typedef struct txs_mips_plan {
    texsurf_mips range; /* The call that this launch belongs to. */
    txs_builtin_launch launch;
    txs_mips_job job;
    uint32_t levels[TXS_MIPS_MAX_STEPS]; /* Each step's. */
    uint32_t relay_level; /* 0 without one. Only arrays of up to 32 slices have relays. */
} txs_mips_plan;

/* The launch that builds the levels after `level`, as many as is best, of a resolved range. */
void txs_mips_plan_launch(const texsurf_array_desc *desc, const texsurf_mips *range, uint32_t level,
                          txs_mips_plan *plan);

/* What all relays of such an array take, each slice of each level apart. */
uint64_t txs_mips_relay_bytes(const texsurf_array_desc *desc);

#endif
