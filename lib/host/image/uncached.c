#include "host/image/uncached.h"

#include <stdint.h>
#include <string.h>

#if TXS_HAS_UNCACHED_STORES
#include <emmintrin.h>

enum {
    LINE = 64,
    PAGE = 4096,
    /* The processor reads ahead within each page, so several at once keep more reads under way. */
    PAGE_GROUP = 4 * PAGE,
    LEAST_BYTES = 1024,
};

static inline void copy_line(unsigned char *to, const unsigned char *from)
{
    __builtin_prefetch((const void *)((uintptr_t)from + PAGE_GROUP), 0, 2);
#pragma GCC unroll 4
    for (size_t i = 0; i < LINE; i += sizeof(__m128i))
        _mm_stream_si128((void *)(to + i), _mm_loadu_si128((const void *)(from + i)));
}

void txs_copy_uncached(unsigned char *to, const unsigned char *from, size_t size)
{
    size_t done = size < LEAST_BYTES ? size : -(uintptr_t)to % LINE;
    memcpy(to, from, done);
    for (; size - done >= PAGE_GROUP; done += PAGE_GROUP) {
        for (size_t line = done; line < done + PAGE; line += LINE) {
            for (size_t at = line; at < done + PAGE_GROUP; at += PAGE)
                copy_line(to + at, from + at);
        }
    }
    for (; size - done >= LINE; done += LINE)
        copy_line(to + done, from + done);
    memcpy(to + done, from + done, size - done);
}

void txs_flush_uncached(void)
{
    _mm_sfence();
}

#else

void txs_copy_uncached(unsigned char *to, const unsigned char *from, size_t size)
{
    memcpy(to, from, size);
}

void txs_flush_uncached(void)
{
}

#endif
