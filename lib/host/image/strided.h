/* The one strided copy between host memories. */
#ifndef TXS_HOST_IMAGE_STRIDED_H
#define TXS_HOST_IMAGE_STRIDED_H

#include "core/model/span.h"

/* Copy texels, dropping the channels that the target lacks and filling those that the source does.
 */
void txs_copy_strided(const txs_span *target, const txs_span *source, const txs_texels *texels);

/* The same, into memory that this processor will not read soon. */
void txs_copy_strided_uncached(const txs_span *target, const txs_span *source,
                               const txs_texels *texels);

#endif
