#include "file/io/bytes.h"

#include <malloc.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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

/* Advice for a part of a block would split its mapping, and realloc() would then have to copy. */
void txs_expect_filling(void *data)
{
    size_t size = malloc_usable_size(data);
    size_t before = (uintptr_t)data % (size_t)getpagesize();
    if (size >= HUGE_PAGE)
        madvise((char *)data - before, before + size, MADV_HUGEPAGE);
}
