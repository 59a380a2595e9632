#include "core/base/decimal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

locale_t txs_enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

void txs_leave_c_locale(locale_t callers)
{
    locale_t ours = uselocale(callers);
    if (ours != callers)
        freelocale(ours);
}

void txs_write_decimals(const double *numbers, size_t count, char *text)
{
    locale_t callers = txs_enter_c_locale();
    for (size_t i = 0; i < count; i++)
        text += snprintf(text, TXS_DECIMAL_BYTES, "%s%.17g", i ? " " : "", numbers[i]);
    txs_leave_c_locale(callers);
}

bool txs_read_decimals(const char *text, size_t count, double *numbers)
{
    locale_t callers = txs_enter_c_locale();
    for (size_t i = 0; text && i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        text = end != text && isfinite(numbers[i]) ? end : NULL;
    }
    txs_leave_c_locale(callers);
    return text != NULL;
}
