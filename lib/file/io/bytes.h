/* Fields and byte order. */
#ifndef TXS_FILE_IO_BYTES_H
#define TXS_FILE_IO_BYTES_H

#include "core/base/arithmetic.h"
#include "core/base/items.h"

#include <stddef.h>

/* KTX2's and DDS's headers are read and written as structs, and their texels as they lie. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "CUDA's hosts are little-endian");

static inline uint64_t txs_round_up(uint64_t value, uint64_t multiple)
{
    return txs_divide_up(value, multiple) * multiple;
}

/* Reverse the bytes of each number, of 1, 2, 4 or 8 bytes, in size bytes of data. */
void txs_swap_bytes(void *data, uint64_t size, uint32_t number_bytes);

/* Ask for huge pages for a block from malloc(). Faulting it in takes longer than reading a file. */
void txs_expect_filling(void *data);

#endif
