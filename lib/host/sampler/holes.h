/* An image that stands for a sparse array: which tiles a sample takes, and what holes give. */
#ifndef TXS_HOST_SAMPLER_HOLES_H
#define TXS_HOST_SAMPLER_HOLES_H

#include "host/sampler/footprint.h"

#include <texsurf/tiling.h>

/* For a texture that was planned on a sparse array with these tiles. */
texsurf_status txs_tile_finder_set_up(texsurf_tile_finder *finder, const texsurf_tiling *tiling,
                                      const txs_texture_plan *texture, texsurf_error *err);

/* Check the batch's table of tiles, and complete a state that is otherwise set up. */
texsurf_status txs_holes_set_up(txs_sampler_state *state, const texsurf_array_desc *image,
                                texsurf_error *err);

/* Point a fetched footprint's texels that lie in holes at zero bits, and note if any counts. */
void txs_apply_holes(const txs_sampler_state *state, txs_footprint *footprint);

#endif
