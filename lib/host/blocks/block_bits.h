/* What the block decoders share. Like CUDA itself, they assume a little-endian host. */
#ifndef TXS_HOST_BLOCKS_BLOCK_BITS_H
#define TXS_HOST_BLOCKS_BLOCK_BITS_H

#include "host/blocks/block.h"

#include <string.h>

/* The bits of a 16-byte block that have not been read yet, lowest first. */
typedef struct txs_bits {
    uint64_t low, high;
} txs_bits;

static inline txs_bits txs_bits_of(const unsigned char *block)
{
    txs_bits bits;
    memcpy(&bits, block, sizeof bits);
    return bits;
}

/* Read from 0 to 31 bits. */
static inline uint32_t txs_bits_take(txs_bits *bits, uint32_t count)
{
    uint32_t taken = (uint32_t)bits->low & ((1U << count) - 1);
    bits->low = bits->low >> count | bits->high << 1 << (63 - count);
    bits->high >>= count;
    return taken;
}

static inline int32_t txs_extend_sign(uint32_t code, uint32_t bits)
{
    uint32_t sign = 1U << bits >> 1;
    return (int32_t)(code ^ sign) - (int32_t)sign;
}

/* Widen a code of 4 to 8 bits to a byte, by repeating its highest bits. */
static inline uint32_t txs_repeat_bits(uint32_t code, uint32_t bits)
{
    return code << (8 - bits) | code >> (2 * bits - 8);
}

#endif
