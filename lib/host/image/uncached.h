/*
 * Copying into memory that this processor will not read soon, by non-temporal stores. Plain stores
 * would first read each line into the cache, and the GPU would have to take it from there.
 */
#ifndef TXS_HOST_IMAGE_UNCACHED_H
#define TXS_HOST_IMAGE_UNCACHED_H

#include <stddef.h>

/* Other processors use memcpy. */
#if defined(__x86_64__)
#define TXS_HAS_UNCACHED_STORES 1
#else
#define TXS_HAS_UNCACHED_STORES 0
#endif

/* Other threads and devices may see the bytes only after txs_flush_uncached(). */
void txs_copy_uncached(unsigned char *to, const unsigned char *from, size_t size);
void txs_flush_uncached(void);

#endif
