/*
 * How the code that the CPU and the kernels share reads texels. Each side defines the struct, and
 * this function.
 */
#ifndef TXS_PTX_BLEND_SOURCE_H
#define TXS_PTX_BLEND_SOURCE_H

#include "blend/functions.h"

typedef struct txs_blend_source txs_blend_source;

/* The values of a texel, in the form that is blended. Its z counts layers and faces too. */
TEXSURF_TEXEL_FN void txs_read_values(const txs_blend_source *source, const int at[3],
                                      float values[4]);

#endif
