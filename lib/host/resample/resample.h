/* What the CPU's resampling and prefilter share with each other, and with the GPU's. */
#ifndef TXS_HOST_RESAMPLE_RESAMPLE_H
#define TXS_HOST_RESAMPLE_RESAMPLE_H

#include "core/base/arithmetic.h"
#include "core/check/resampling.h"
#include "host/image/channel.h"
#include "resample/interpolation.h"

/* Run a plan without coordinates into tightly packed texels. */
texsurf_status txs_resample_tightly(const txs_resample_plan *plan, const texsurf_image *source,
                                    void *texels, texsurf_error *err);

/* Read the caller's prefiltering, and describe the coefficients of the level that it names. */
texsurf_status txs_describe_coefficients(const texsurf_image *image,
                                         const texsurf_prefiltering *prefiltering,
                                         texsurf_prefiltering *request, texsurf_array_desc *desc,
                                         texsurf_error *err);

/* Where a given position counts as lying. NaN lies in the border if there is one, and else at 0. */
static inline double txs_hold_position(double position, texsurf_address mode)
{
    if (txs_is_nan(position))
        return txs_has_border(mode) ? -TXS_FAR : 0;
    return TXS_MAX(TXS_MIN(position, TXS_FAR), -TXS_FAR);
}

txs_line_ends txs_find_line_ends(uint32_t size, texsurf_address mode);

#endif
