/* Untrusted bytes, which are read only through checks of their length. */
#ifndef TXS_CORE_BINARY_BYTES_H
#define TXS_CORE_BINARY_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct txs_bytes {
    const uint8_t *data;
    size_t size;
} txs_bytes;

/* A part of them, or no bytes if it does not lie within. */
static inline txs_bytes txs_bytes_part(txs_bytes whole, uint64_t offset, uint64_t size)
{
    bool is_within = offset <= whole.size && size <= whole.size - offset;
    return is_within ? (txs_bytes){whole.data + offset, size} : (txs_bytes){whole.data, 0};
}

/* Move the first bytes to `out`. If there are too few, this and the next change nothing. */
static inline bool txs_bytes_take(txs_bytes *from, uint64_t size, txs_bytes *out)
{
    if (size > from->size)
        return false;
    *out = (txs_bytes){from->data, size};
    *from = (txs_bytes){from->data + size, from->size - size};
    return true;
}

/* Take a struct or a number. CUDA's hosts are little-endian, as are all formats read here. */
static inline bool txs_bytes_read(txs_bytes *from, void *out, size_t size)
{
    txs_bytes taken;
    if (!txs_bytes_take(from, size, &taken))
        return false;
    memcpy(out, taken.data, size);
    return true;
}

#endif
