/* Values, as samples return them, into the bits of a texel. */
#ifndef TXS_HOST_IMAGE_PACK_H
#define TXS_HOST_IMAGE_PACK_H

#include "core/model/format.h"

/* The texel or block that a clear writes. A NULL value is zero bits, and all that blocks take. */
texsurf_status txs_pack_clear_value(texsurf_format format, const double value[4],
                                    unsigned char texel[TXS_MAX_BLOCK_BYTES], texsurf_error *err);

#endif
