#include "core/base/vector.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 16,
    MAX_BYTES = 256 << 20
};

void *txs_vector_grow(void *items, txs_vector_size *size, size_t item_bytes, uint32_t more,
                      txs_outcome *outcome)
{
    if (outcome->status != TEXSURF_OK)
        return items;

    uint64_t count = (uint64_t)size->count + more;
    if (count * item_bytes > MAX_BYTES) {
        outcome->status = txs_fail_rule(outcome->err, TEXSURF_RULE_PTX_SIZE,
                                        "the PTX takes more than %d MiB to index: split the module",
                                        MAX_BYTES >> 20);
        return items;
    }
    if (count > size->capacity || !items) {
        uint64_t capacity = count + count / 2 + FIRST_CAPACITY;
        void *moved = realloc(items, capacity * item_bytes);
        if (!moved) {
            outcome->status = txs_fail_nomem(outcome->err, capacity * item_bytes);
            return items;
        }
        items = moved;
        size->capacity = (uint32_t)capacity;
    }
    memset((char *)items + size->count * item_bytes, 0, more * item_bytes);
    size->count = (uint32_t)count;
    return items;
}
