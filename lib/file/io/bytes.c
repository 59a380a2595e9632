#include "file/io/bytes.h"

#include <string.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20
};

/* Vectors, since compilers swap one number at a time, which takes longer than reading a file. */
typedef uint16_t u16x8 __attribute__((vector_size(16)));
typedef uint32_t u32x4 __attribute__((vector_size(16)));
typedef uint64_t u64x2 __attribute__((vector_size(16)));

static inline void swap_vector(unsigned char *bytes, size_t size, uint32_t number_bytes)
{
    u16x8 lanes = {0};
    memcpy(&lanes, bytes, size);
    lanes = lanes << 8 | lanes >> 8;
    if (number_bytes >= 4)
        lanes = (u16x8)((u32x4)lanes << 16 | (u32x4)lanes >> 16);
    if (number_bytes == 8)
        lanes = (u16x8)((u64x2)lanes << 32 | (u64x2)lanes >> 32);
    memcpy(bytes, &lanes, size);
}

void txs_swap_bytes(void *data, uint64_t size, uint32_t number_bytes)
{
    if (number_bytes == 1)
        return;
    unsigned char *bytes = data;
    for (; size >= sizeof(u16x8); bytes += sizeof(u16x8), size -= sizeof(u16x8))
        swap_vector(bytes, sizeof(u16x8), number_bytes);
    swap_vector(bytes, size, number_bytes);
}

void txs_expect_filling(void *data, uint64_t size)
{
    uint64_t skipped = txs_round_up((uintptr_t)data, HUGE_PAGE) - (uintptr_t)data;
    if (size >= skipped + HUGE_PAGE)
        madvise((char *)data + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}
