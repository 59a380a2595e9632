#include "core/base/items.h"

#include <string.h>

/* Inlined with a constant size, so that each memcpy becomes a single move. */
static inline void copy_items_of(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step,
                                 size_t count, size_t size)
{
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++)
        memcpy(to + i * to_step, from + i * from_step, size);
}

void txs_copy_items(void *to, ptrdiff_t to_step, const void *from, ptrdiff_t from_step,
                    size_t count, size_t size)
{
    if (to_step == (ptrdiff_t)size && from_step == to_step)
        memcpy(to, from, count * size);
    else if (size == 1)
        copy_items_of(to, to_step, from, from_step, count, 1);
    else if (size == 2)
        copy_items_of(to, to_step, from, from_step, count, 2);
    else if (size == 3)
        copy_items_of(to, to_step, from, from_step, count, 3);
    else if (size == 4)
        copy_items_of(to, to_step, from, from_step, count, 4);
    else if (size == 8)
        copy_items_of(to, to_step, from, from_step, count, 8);
    else if (size == 16)
        copy_items_of(to, to_step, from, from_step, count, 16);
    else
        copy_items_of(to, to_step, from, from_step, count, size);
}
