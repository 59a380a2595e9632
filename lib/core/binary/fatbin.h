/* Fatbins, which hold PTX and cubins for several architectures. */
#ifndef TXS_CORE_BINARY_FATBIN_H
#define TXS_CORE_BINARY_FATBIN_H

#include "core/binary/bytes.h"

#include <texsurf/ptx.h>

#define TXS_FATBIN_MAGIC 0xBA55ED50U

/* The bytes after the header. False if they are not all there. */
bool txs_fatbin_get_content(txs_bytes fatbin, txs_bytes *content);

/*
 * Allocate the PTX or the cubin that best suits an architecture, with a NUL after it. If there is
 * none or it cannot be unpacked, the rule is TEXSURF_RULE_FATBIN_PTX, whichever was asked for.
 */
texsurf_status txs_fatbin_extract(txs_bytes fatbin, texsurf_code_kind kind, uint32_t architecture,
                                  char **data, size_t *size, texsurf_error *err);

#endif
