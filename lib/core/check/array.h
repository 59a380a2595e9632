/* The rules for arrays that our descriptors and the driver's own share. */
#ifndef TXS_CORE_CHECK_ARRAY_H
#define TXS_CORE_CHECK_ARRAY_H

#include "core/check/checks.h"

/* Hold a resolved descriptor's sizes, flags and format against a device. */
void txs_check_array_fits(txs_checker *checker, const texsurf_profile *profile,
                          const texsurf_array_desc *desc, const txs_format *format);

/* Whether a device samples textures of that size. */
bool txs_texture_size_fits(const texsurf_profile *profile, const texsurf_array_desc *desc);

/* The name of the plain format whose texels hold the blocks of a block format. */
static inline const char *txs_block_carrier(const txs_format *format)
{
    return format->block_bytes == 8 ? "rg32-uint" : "rgba32-uint";
}

/* Refuse a format that the device's driver lacks. */
void txs_check_format_exists(txs_checker *checker, const texsurf_profile *profile,
                             const txs_format *format);

#endif
