/* Small arithmetic that every layer needs. */
#ifndef TXS_CORE_BASE_ARITHMETIC_H
#define TXS_CORE_BASE_ARITHMETIC_H

#include <stdint.h>

/* These keep the type of their arguments, and so evaluate one of them twice. */
#define TXS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TXS_MAX(a, b) ((a) > (b) ? (a) : (b))

/* How many groups of that size it takes to cover count. */
static inline uint64_t txs_divide_up(uint64_t count, uint64_t size)
{
    return count / size + (count % size != 0);
}

#endif
