/* The border colour, which the hardware rounds to the texture's format. */
#ifndef TXS_HOST_SAMPLER_BORDER_H
#define TXS_HOST_SAMPLER_BORDER_H

#include "host/image/stored.h"

/* One channel, as the filter takes it: see txs_filter_input(). */
uint32_t txs_border_channel(txs_storage storage, uint32_t channel, const double *value);

#endif
