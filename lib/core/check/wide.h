/* Numbers of 64 bits in a resampling. No format has them, since no array can. */
#ifndef TXS_CORE_CHECK_WIDE_H
#define TXS_CORE_CHECK_WIDE_H

#include "core/check/resampling.h"

#include <string.h>

/* This refuses a wide source or target, which only the function below takes. */
texsurf_status txs_check_resample_flags(const texsurf_resampling *request, texsurf_error *err);

/* As txs_plan_memory_resampling(). A wide operand gets the format with twice its channels. */
texsurf_status txs_plan_wide_resampling(const texsurf_array_desc *source,
                                        const texsurf_sampler *sampler,
                                        const texsurf_resampling *resampling,
                                        const txs_resample_target *target, txs_resample_plan *out,
                                        texsurf_error *err);

/* The caller's channels are whole numbers, and those of the plan's `format` are their halves. */
texsurf_status txs_read_wide_memory(const void *memory, const char *name, texsurf_format format,
                                    texsurf_source *out, texsurf_error *err);

static inline uint32_t txs_coordinate_bytes(const txs_resample_plan *plan)
{
    return plan->request.flags & TEXSURF_RESAMPLE_WIDE_COORDS ? sizeof(double) : sizeof(float);
}

/* One of a plan's coordinates on the host, which need not be aligned. */
static inline double txs_read_coordinate(const txs_resample_plan *plan, const void *at)
{
    if (txs_coordinate_bytes(plan) == sizeof(double)) {
        double wide;
        memcpy(&wide, at, sizeof wide);
        return wide;
    }
    float narrow;
    memcpy(&narrow, at, sizeof narrow);
    return narrow;
}

#endif
