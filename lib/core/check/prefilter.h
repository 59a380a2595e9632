/* Checking the prefilter of the cubic filter, which is planned as a resampling. */
#ifndef TXS_CORE_CHECK_PREFILTER_H
#define TXS_CORE_CHECK_PREFILTER_H

#include "core/check/resampling.h"

typedef struct txs_prefilter_plan {
    texsurf_prefiltering request;
    txs_resample_plan copy; /* Brings the texels into the target. Its modes are the prefilter's. */
} txs_prefilter_plan;

texsurf_status txs_plan_prefilter(const texsurf_profile *profile, const texsurf_array_desc *target,
                                  const texsurf_array_desc *source, const texsurf_sampler *sampler,
                                  const texsurf_prefiltering *prefiltering, txs_prefilter_plan *out,
                                  texsurf_error *err);

#endif
