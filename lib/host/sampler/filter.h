/* Blending the texels of footprints into samples. */
#ifndef TXS_HOST_SAMPLER_FILTER_H
#define TXS_HOST_SAMPLER_FILTER_H

#include "host/sampler/footprint.h"
#include "sample/blend.h"

/* Gives each footprint four words: floats as their bits, or integers. Spare ones are left alone. */
typedef void txs_filter(const txs_sampler_state *state, const txs_footprint *footprints,
                        size_t count, uint32_t (*results)[4]);

txs_filter *txs_filter_of(const txs_sampler_state *state);

/* A gather returns the texels at (0, 1), (1, 1), (1, 0) and (0, 0). */
TXS_INLINE uint32_t txs_gathered_tap(uint32_t nth)
{
    static const uint32_t taps[4] = {2, 3, 1, 0};
    return taps[nth];
}

/* For explanations: the values that the filter multiplies by a quad's weights. */
void txs_filter_terms(const txs_sampler_state *state, const txs_quad *quad, uint32_t channel,
                      double terms[4]);

#endif
