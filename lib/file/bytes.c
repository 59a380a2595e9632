#include "file/bytes.h"

#include <string.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20
};

/* Inlined with a constant unit, so that the copies become plain loads and stores. */
static inline void swap_units(unsigned char *bytes, uint64_t size, uint32_t unit)
{
    for (uint64_t i = 0; i < size; i += unit) {
        uint64_t value = 0;
        memcpy(&value, bytes + i, unit);
        value = __builtin_bswap64(value) >> (64 - 8 * unit);
        memcpy(bytes + i, &value, unit);
    }
}

void txs_swap_bytes(void *data, uint64_t size, uint32_t unit)
{
    if (unit == 2)
        swap_units(data, size, 2);
    else if (unit == 4)
        swap_units(data, size, 4);
    else if (unit == 8)
        swap_units(data, size, 8);
}

void txs_expect_filling(void *data, uint64_t size)
{
    uint64_t skipped = txs_round_up((uintptr_t)data, HUGE_PAGE) - (uintptr_t)data;
    if (size >= skipped + HUGE_PAGE)
        madvise((char *)data + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}
