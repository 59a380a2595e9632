/* The steps of checking a texture, which our descriptors and the driver's own share. */
#ifndef TXS_CORE_CHECK_TEXTURE_H
#define TXS_CORE_CHECK_TEXTURE_H

#include "core/check/checks.h"

/* Copy a caller's struct, or hand the checker the reason why not. */
bool txs_checker_read(txs_checker *checker, void *ours, size_t our_size, const void *theirs,
                      const char *name);

/* Check our copy of a sampler for a texture of so many levels, and spell out its defaults. */
void txs_sampler_resolve(txs_checker *checker, texsurf_sampler *sampler, texsurf_shape shape,
                         const txs_format *format, uint32_t levels);

/* Check our copy of a view, spell out its defaults, and give what a kernel sees through it. */
texsurf_array_desc txs_view_resolve(txs_checker *checker, texsurf_view *view,
                                    const texsurf_array_desc *array, bool mip_filter);

/* Whether the bits of one format can be read as the other, on any device. */
bool txs_check_view_size(txs_checker *checker, const txs_format *shown, const txs_format *stored);

/* Refuse formats for which the driver makes no resource view. */
void txs_check_view_formats(txs_checker *checker, const txs_format *shown,
                            const txs_format *stored);

/* Refuse a view of blocks that is larger than any texture, on an array that is not. */
void txs_check_view_limits(txs_checker *checker, const texsurf_profile *profile,
                           const texsurf_array_desc *seen, const texsurf_array_desc *array);

/* The last level that a fetch can touch under a resolved max_lod. */
static inline uint32_t txs_lod_last_level(float max_lod)
{
    uint32_t whole = (uint32_t)max_lod;
    return whole + (max_lod > (float)whole);
}

/* Refuse levels, from first to last, that a mipmapped texture cannot reach. */
void txs_check_chain_offsets(txs_checker *checker, const texsurf_array_desc *array,
                             const txs_format *format, uint32_t first, uint32_t last);
void txs_check_plan_offsets(txs_checker *checker, const texsurf_array_desc *array,
                            const txs_texture_plan *plan);

/* The rules for the memory under a texture. Its own format field is not read. */
void txs_check_pitched_memory(txs_checker *checker, const texsurf_profile *profile,
                              const txs_texture_memory *memory, const txs_format *format);
void txs_check_linear_memory(txs_checker *checker, const texsurf_profile *profile,
                             const txs_texture_memory *memory, const txs_format *format);

#endif
