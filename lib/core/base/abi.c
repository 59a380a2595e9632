#include "core/base/abi.h"

#include "core/base/arithmetic.h"

#include <string.h>

/* No struct will grow this large, so more is taken for an uninitialised field and not read. */
enum {
    MAX_STRUCT_SIZE = 4096
};

static void set_size(void *structure, size_t size)
{
    uint32_t field = (uint32_t)size;
    memcpy(structure, &field, sizeof field);
}

texsurf_status txs_struct_read(void *ours, size_t our_size, const void *theirs, const char *name,
                               texsurf_error *err)
{
    memset(ours, 0, our_size);
    if (theirs) {
        uint32_t size;
        memcpy(&size, theirs, sizeof size);
        /* The lower bound also catches sizeof applied to the pointer. */
        if (size <= sizeof theirs || size > MAX_STRUCT_SIZE || size % sizeof size != 0)
            return txs_fail_rule(err, TEXSURF_RULE_STRUCT_SIZE,
                                 "%s.struct_size is %u: set it to the struct's size, %zu", name,
                                 size, our_size);
        for (size_t i = our_size; i < size; i++) {
            if (((const unsigned char *)theirs)[i] != 0)
                return txs_fail_rule(err, TEXSURF_RULE_STRUCT_TAIL,
                                     "%s has byte %zu set; texsurf %s knows its first %zu bytes: "
                                     "zero the rest, or upgrade the library",
                                     name, i, PACKAGE_VERSION, our_size);
        }
        memcpy(ours, theirs, TXS_MIN(size, our_size));
    }
    set_size(ours, our_size);
    return TEXSURF_OK;
}

texsurf_status txs_check_reserved(const char *field, uint32_t value, texsurf_error *err)
{
    if (!value)
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE, "%s is %u: leave it at 0", field, value);
}

texsurf_status txs_loan_read(texsurf_loan *ours, const texsurf_loan *loan, texsurf_error *err)
{
    TXS_TRY(TXS_STRUCT_READ(ours, loan, err));
    return txs_check_reserved("loan.reserved", ours->reserved, err);
}

void txs_struct_write(void *theirs, size_t their_size, const void *ours, size_t our_size)
{
    if (!theirs || their_size < sizeof(uint32_t))
        return;
    memset(theirs, 0, their_size);
    memcpy(theirs, ours, TXS_MIN(their_size, our_size));
    set_size(theirs, their_size);
}
