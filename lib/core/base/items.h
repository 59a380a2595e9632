/* Copying items of a few bytes that lie a step apart. */
#ifndef TXS_CORE_BASE_ITEMS_H
#define TXS_CORE_BASE_ITEMS_H

#include <stddef.h>

/* The steps and the size count bytes. */
void txs_copy_items(void *to, ptrdiff_t to_step, const void *from, ptrdiff_t from_step,
                    size_t count, size_t size);

#endif
