/* Lists of numbers as text, with a point whatever the host program's locale. */
#ifndef TXS_CORE_BASE_DECIMAL_H
#define TXS_CORE_BASE_DECIMAL_H

#include <locale.h>
#include <stdbool.h>
#include <stddef.h>

enum {
    TXS_DECIMAL_BYTES = 26 /* The most that a number and its separator take. */
};

/* Changes this thread's locale alone, and returns the one to go back to. */
locale_t txs_enter_c_locale(void);
void txs_leave_c_locale(locale_t callers);

/* `text` has TXS_DECIMAL_BYTES for each number. They read back exactly. */
void txs_write_decimals(const double *numbers, size_t count, char *text);

/* Whether the text, which may be NULL, starts with so many finite numbers. */
bool txs_read_decimals(const char *text, size_t count, double *numbers);

#endif
