/*
 * The three stages in one, for linear samples of one level of 32-bit floats. It gives their bits
 * in less time, and leaves them what is rare: borders, and texels that are tiny or not finite.
 */
#ifndef TXS_HOST_QUICK_H
#define TXS_HOST_QUICK_H

#include "host/fetch.h"

/* For up to TXS_FETCH_RUN rows. Gives a bit for each row that it leaves. */
typedef uint32_t txs_quick_path(const txs_unit *unit, uint32_t (*rows)[TXS_MAX_COLUMNS],
                                size_t count, uint32_t (*results)[4]);

/* NULL if there is none. */
txs_quick_path *txs_quick_path_of(const txs_unit *unit);

#endif
