/* Structs that start with their size, crossing between a caller's version and ours. */
#ifndef TXS_CORE_BASE_ABI_H
#define TXS_CORE_BASE_ABI_H

#include "core/base/fail.h"

/*
 * Copy the caller's struct into ours, as zeros if it is NULL. A shorter one is filled up with
 * zeros; of a longer one, the tail must be zero.
 */
texsurf_status txs_struct_read(void *ours, size_t our_size, const void *theirs, const char *name,
                               texsurf_error *err);

#define TXS_STRUCT_READ(ours, theirs, err)                                                         \
    txs_struct_read(ours, sizeof *(ours), theirs, #theirs, err)

/* Refuse a reserved field that is set, so that a later version can give it a meaning. */
texsurf_status txs_check_reserved(const char *field, uint32_t value, texsurf_error *err);

/* Copy and check a caller's loan, which may be NULL. */
texsurf_status txs_loan_read(texsurf_loan *ours, const texsurf_loan *loan, texsurf_error *err);

/* Fill in the caller's struct, unless it is NULL: as much of ours as fits, then zeros. */
void txs_struct_write(void *theirs, size_t their_size, const void *ours, size_t our_size);

#endif
