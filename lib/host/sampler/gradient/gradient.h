/* From a row's two gradients to the footprint that they span. */
#ifndef TXS_HOST_SAMPLER_GRADIENT_GRADIENT_H
#define TXS_HOST_SAMPLER_GRADIENT_GRADIENT_H

#include "host/sampler/state.h"

/* Logarithms count steps of a level, from the first that is seen, before bias and clamps. */
typedef struct txs_ellipse {
    int32_t major;        /* The logarithm of its length. */
    int32_t lod;          /* That of its width, as far as anisotropy allows. */
    int32_t direction[2]; /* Of its length, if the two differ. */
} txs_ellipse;

txs_ellipse txs_find_ellipse(const txs_sampler_state *state, const uint32_t *row);

#endif
