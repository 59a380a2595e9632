/* The driver's layout of an array in memory, and which other arrays have the same. */
#ifndef TXS_CORE_CHECK_CHAIN_H
#define TXS_CORE_CHECK_CHAIN_H

#include "core/model/layout.h"

enum {
    /* In a chain with layers, the driver's copies lose an x of this many bytes or more. */
    TXS_LOST_X_BYTES = 64 << 10
};

/* Where a level starts within its layer. The array must fit a device. */
uint64_t txs_chain_offset(const texsurf_array_desc *array, uint32_t level);

/* One layer of a level, where stacks are so many texels high and deep at most. */
uint64_t txs_chain_stacked_bytes(const texsurf_array_desc *array, uint32_t level, uint32_t height,
                                 uint32_t depth);

/* The memory that the whole array takes. */
uint64_t txs_chain_bytes(const texsurf_array_desc *array);

/* What Vulkan requires for an image like it, to the byte. A mip chain counts as a whole one. */
uint64_t txs_chain_image_bytes(const texsurf_array_desc *array);

/* The levels from `first` on, as a chain of their own. */
texsurf_array_desc txs_chain_tail(const texsurf_array_desc *array, uint32_t first);

/*
 * How many tails, from level 1, from level 2 and so on, must lie over the chain for each level to
 * be reachable in one of them. 0 if it needs none, or if a tail would not be laid out like the
 * chain.
 */
uint32_t txs_chain_count_tails(const texsurf_array_desc *array);

/*
 * For an array of blocks, one of integers with a texel wherever that has a block. Returns for how
 * many levels this holds, which may be none.
 */
uint32_t txs_chain_as_integers(const texsurf_array_desc *blocks, texsurf_array_desc *out);

#endif
