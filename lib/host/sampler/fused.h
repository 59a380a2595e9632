/*
 * The three stages in one, for linear samples of one level of 32-bit floats. It gives their bits
 * in less time, and leaves them what is rare: borders, and texels that are tiny or not finite.
 */
#ifndef TXS_HOST_SAMPLER_FUSED_H
#define TXS_HOST_SAMPLER_FUSED_H

#include "host/sampler/fetch.h"

/* For up to TXS_FETCH_RUN rows. Gives a bit for each row that it leaves. */
typedef uint32_t txs_fused_path(const txs_sampler_state *state, uint32_t (*rows)[TXS_MAX_COLUMNS],
                                size_t count, uint32_t (*results)[4]);

/* NULL if there is none. */
txs_fused_path *txs_fused_path_of(const txs_sampler_state *state);

#endif
