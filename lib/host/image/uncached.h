/*
 * Copying into memory that this processor will not read soon. A plain store first reads its line
 * of the cache, and the GPU must then take the line from there. Such stores do neither.
 */
#ifndef TXS_HOST_IMAGE_UNCACHED_H
#define TXS_HOST_IMAGE_UNCACHED_H

#include <stddef.h>

/* Without them, this is memcpy. */
#if defined(__x86_64__)
#define TXS_HAS_UNCACHED_STORES 1
#else
#define TXS_HAS_UNCACHED_STORES 0
#endif

/* Other threads and devices may see the bytes only after txs_flush_uncached(). */
void txs_copy_uncached(unsigned char *to, const unsigned char *from, size_t size);
void txs_flush_uncached(void);

#endif
