/* What a caller says that texels mean, for mips and for resampling. */
#ifndef TXS_CORE_CHECK_MEANING_H
#define TXS_CORE_CHECK_MEANING_H

#include "core/model/format.h"

#include <texsurf/layout.h>

/* `owner` names the struct of the two fields. */
texsurf_status txs_check_meaning(const char *owner, const txs_format *format, texsurf_alpha alpha,
                                 texsurf_transfer transfer, texsurf_error *err);

/* The same for all that a resolved texsurf_mips says. */
texsurf_status txs_check_mips_meaning(const texsurf_array_desc *desc, const texsurf_mips *mips,
                                      texsurf_error *err);

/* As flags of ptx/blend/meaning.h. An sRGB format has given its light already. */
unsigned txs_meaning_of(const txs_format *format, texsurf_alpha alpha, texsurf_transfer transfer);

#endif
