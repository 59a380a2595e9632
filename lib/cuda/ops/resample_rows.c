/* Tiles for work from memory into memory, where a warp does best along a row of the target. */
#include "cuda/ops/resample_rows.h"

enum {
    THREADS_LOG = 8,
    WIDTH_LOG = 6,
    NARROW = 8,         /* A row of fewer texels is most likely the colours of one pixel. */
    LEAST_TILES = 2048, /* Fewer would leave a large GPU idle towards the end. */
};

static bool gains_by_rows(const txs_resample_plan *plan, const txs_tiling *tiling)
{
    bool has_few_taps =
        plan->filter == TEXSURF_FILTER_NEAREST || plan->filter == TEXSURF_FILTER_EXACT;
    if (!has_few_taps || tiling->walk == 0)
        return false;
    if (plan->request.coords || plan->target.count[0] < NARROW)
        return true;
    /* Smaller texels are better gathered for wide stores, if the rows allow those. */
    unsigned bytes = txs_format_of(plan->target.format)->block_bytes;
    return tiling->method == TXS_TILE_PLAIN && tiling->traits & TXS_TRAIT_STRAIGHT &&
           (bytes >= 4 || tiling->store_bytes == bytes);
}

void txs_lay_out_in_rows(const txs_resample_plan *plan, txs_tiling *tiling)
{
    if (!gains_by_rows(plan, tiling))
        return;
    const uint32_t *count = plan->target.count;
    unsigned walk = tiling->walk;
    unsigned width_log = 0;
    while (width_log < WIDTH_LOG && 1U << width_log < count[0])
        width_log++;
    unsigned passes_log = plan->request.coords ? 3 : 4;
    unsigned least_log = plan->filter == TEXSURF_FILTER_NEAREST ? 2 : 1;
    uint64_t texels = (uint64_t)count[0] * count[1] * count[2];
    while (passes_log > least_log && texels >> (THREADS_LOG + passes_log) < LEAST_TILES)
        passes_log--;

    txs_resample_tile tile = {.size_log = {width_log, THREADS_LOG - width_log},
                              .pass_log = {width_log, THREADS_LOG - width_log},
                              .passes = 1U << passes_log};
    tile.size_log[walk] += passes_log;
    tile.step = 1U << tile.pass_log[walk];
    bool straight = tiling->method == TXS_TILE_SLIDING || tiling->traits & TXS_TRAIT_STRAIGHT;
    *tiling = (txs_tiling){.tile = tile,
                           .method = TXS_TILE_PLAIN,
                           .walk = walk,
                           .traits = TXS_TRAIT_ROWS | (straight ? TXS_TRAIT_STRAIGHT : 0U),
                           .store_bytes = txs_format_of(plan->target.format)->block_bytes};
}
