/* What a cubin says and the driver does not pass on. A damaged one says nothing. */
#ifndef TXS_CORE_BINARY_CUBIN_H
#define TXS_CORE_BINARY_CUBIN_H

#include "core/base/fail.h"
#include "core/binary/bytes.h"

/* Leaves `block` as it is if the kernel takes any. */
void txs_cubin_get_required_block(txs_bytes cubin, const char *symbol, uint32_t block[3]);

/* Refuse relocatable code that needs a symbol from elsewhere. The driver loads it, and fails later.
 */
texsurf_status txs_cubin_check_linked(txs_bytes cubin, texsurf_error *err);

#endif
