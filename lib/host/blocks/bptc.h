/* BC6H and BC7, which split a block into subsets that each have their own pair of endpoints. */
#ifndef TXS_HOST_BLOCKS_BPTC_H
#define TXS_HOST_BLOCKS_BPTC_H

#include "host/blocks/block_bits.h"

enum {
    TXS_MAX_SUBSETS = 3
};

typedef struct txs_partition {
    char subset[TXS_BLOCK_TEXELS + 1]; /* Of each texel, as a digit. */
    /* The texel of each subset whose index is stored without its highest bit, which is 0. */
    uint8_t anchor[TXS_MAX_SUBSETS];
} txs_partition;

const txs_partition *txs_partition_of(uint32_t subsets, uint32_t number);

static inline uint32_t txs_partition_subset(const txs_partition *partition, uint32_t texel)
{
    return (uint32_t)(partition->subset[texel] - '0');
}

/* Read each texel's index of 2 to 4 bits, and give the second endpoint's share of it in 64ths. */
void txs_bptc_read_weights(txs_bits *bits, const txs_partition *partition, uint32_t index_bits,
                           uint8_t weights[TXS_BLOCK_TEXELS]);

txs_block_decoder txs_decode_bc6h, txs_decode_bc6h_signed, txs_decode_bc7;

#endif
