/*
 * The two compressions of fatbins: LZ4 blocks from CUDA 12, and Zstandard from CUDA 13. They are
 * unpacked here because the library links nothing but libc.
 */
#ifndef TXS_CORE_BINARY_UNPACK_H
#define TXS_CORE_BINARY_UNPACK_H

#include "core/base/fail.h"
#include "core/binary/bytes.h"

typedef struct txs_unpacked {
    uint8_t *data;
    size_t size;
    size_t used;
} txs_unpacked;

/* Both formats alternate between literal bytes and a repeat of what was written before. */
static inline bool txs_unpacked_copy(txs_unpacked *out, txs_bytes *literals, size_t length)
{
    if (length > out->size - out->used || !txs_bytes_read(literals, out->data + out->used, length))
        return false;
    out->used += length;
    return true;
}

static inline bool txs_unpacked_repeat(txs_unpacked *out, size_t distance, size_t length)
{
    if (distance == 0 || distance > out->used || length > out->size - out->used)
        return false;
    for (; length > 0; length--, out->used++)
        out->data[out->used] = out->data[out->used - distance];
    return true;
}

/* These fill `out` whole, or give TEXSURF_E_BAD_FILE or TEXSURF_E_NOMEM. Padding may follow. */
texsurf_status txs_unpack_lz4(txs_bytes in, txs_unpacked *out);
texsurf_status txs_unpack_zstd(txs_bytes in, txs_unpacked *out);

#endif
