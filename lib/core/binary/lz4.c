#include "core/binary/unpack.h"

enum {
    LONGEST_SHORT_LENGTH = 15,
    SHORTEST_REPEAT = 4
};

static bool extend_length(txs_bytes *in, size_t *length)
{
    for (uint8_t more = *length == LONGEST_SHORT_LENGTH ? UINT8_MAX : 0; more == UINT8_MAX;
         *length += more) {
        if (!txs_bytes_read(in, &more, 1))
            return false;
    }
    return true;
}

texsurf_status txs_unpack_lz4(txs_bytes in, txs_unpacked *out)
{
    for (uint8_t token; out->used < out->size && txs_bytes_read(&in, &token, 1);) {
        size_t literals = token >> 4;
        size_t repeated = token & 0xF;
        uint16_t distance;
        /* The last sequence ends after its literals. */
        if (!extend_length(&in, &literals) || !txs_unpacked_copy(out, &in, literals) ||
            !txs_bytes_read(&in, &distance, sizeof distance) || !extend_length(&in, &repeated) ||
            !txs_unpacked_repeat(out, distance, repeated + SHORTEST_REPEAT))
            break;
    }
    return out->used == out->size ? TEXSURF_OK : TEXSURF_E_BAD_FILE;
}
