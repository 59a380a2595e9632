/* What a sample would be if nothing were rounded on the way: in doubles, for explanations. */
#ifndef TXS_HOST_EXACT_H
#define TXS_HOST_EXACT_H

#include "host/footprint.h"

/* The value that a channel of a fetched texel stands for, or the border's if it is NULL. */
double txs_exact_texel(const txs_unit *unit, const unsigned char *texel, uint32_t channel);

/* In texels from the level's edge, before any address mode. */
double txs_exact_distance(const txs_unit *unit, const uint32_t *row, uint32_t level, uint32_t axis);

void txs_exact_sample(const txs_unit *unit, const uint32_t *row, double values[4]);

#endif
