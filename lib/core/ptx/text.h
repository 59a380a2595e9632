/* The encoding of source and PTX. Neither NVRTC nor the driver takes a byte order mark. */
#ifndef TXS_CORE_PTX_TEXT_H
#define TXS_CORE_PTX_TEXT_H

#include "core/base/fail.h"

#include <string.h>

/* The bytes of UTF-8's byte order mark, if the text starts with one; or 0. */
static inline size_t txs_text_mark_length(const char *text, size_t size)
{
    return size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

/* Refuse text that starts as UTF-16 or UTF-32 does. */
texsurf_status txs_check_encoding(const char *text, size_t size, const char *name,
                                  texsurf_error *err);

#endif
