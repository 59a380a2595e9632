/* The steps of checking a texture, which our descriptors and the driver's own share. */
#ifndef TXS_CORE_CHECK_TEXTURE_H
#define TXS_CORE_CHECK_TEXTURE_H

#include "core/checks.h"

/* Copy a caller's struct, or hand the checker the reason why not. */
bool txs_checker_read(txs_checker *checker, void *ours, size_t our_size, const void *theirs,
                      const char *name);

/* Check our copy of a sampler for a texture of so many levels, and spell out its defaults. */
void txs_sampler_resolve(txs_checker *checker, texsurf_sampler *sampler, texsurf_shape shape,
                         const txs_format *format, uint32_t levels);

/* Check our copy of a view, spell out its defaults, and give what a kernel sees through it. */
texsurf_array_desc txs_view_resolve(txs_checker *checker, texsurf_view *view,
                                    const texsurf_array_desc *array, bool mip_filter);

/* Refuse a resolved view that the driver has no means to build. */
void txs_check_view_buildable(txs_checker *checker, const texsurf_view *view,
                              const texsurf_array_desc *array, bool mip_filter);

/* Refuse levels, from first to last, that a mipmapped texture cannot reach. */
void txs_check_chain_offsets(txs_checker *checker, const texsurf_array_desc *array,
                             const txs_format *format, uint32_t first, uint32_t last);

/* The rules for the memory under a texture. Its own format field is not read. */
void txs_check_pitched_memory(txs_checker *checker, const texsurf_profile *profile,
                              const txs_texture_memory *memory, const txs_format *format);
void txs_check_linear_memory(txs_checker *checker, const texsurf_profile *profile,
                             const txs_texture_memory *memory, const txs_format *format);

#endif
