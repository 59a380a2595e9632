/* Tiles for work from memory into memory, where a warp does best along a row of the target. */
#include "cuda/ops/resample_rows.h"

enum {
    THREADS_LOG = 8,
    WIDTH_LOG = 5,
    NARROW = 8,         /* A row of fewer texels is most likely the colours of one pixel. */
    LEAST_TILES = 2048, /* Fewer would leave a large GPU idle towards the end. */
};

static bool is_straight(const txs_tiling *tiling)
{
    return tiling->method == TXS_TILE_SLIDING || tiling->traits & TXS_TRAIT_STRAIGHT;
}

/* Then too few taps are shared to pay for a box. */
static bool shrinks(const txs_resample_plan *plan)
{
    double texels = 1;
    for (uint32_t axis = 0; axis < plan->axes; axis++)
        texels *= __builtin_fabs(plan->matrix[axis][axis]);
    return texels > 1.2;
}

static uint64_t tiles_of(const txs_resample_plan *plan, unsigned passes_log)
{
    const uint32_t *count = plan->target.count;
    return (uint64_t)count[0] * count[1] * count[2] >> (THREADS_LOG + passes_log);
}

static bool gains_by_rows(const txs_resample_plan *plan, const txs_tiling *tiling)
{
    /* A small target is done sooner than its coordinates' boxes are found and filled. */
    if (plan->filter == TEXSURF_FILTER_CUBIC)
        return plan->request.coords && tiles_of(plan, 0) < LEAST_TILES;
    if (plan->filter == TEXSURF_FILTER_LINEAR || (tiling->walk == 0 && !plan->request.coords))
        return false;
    if (plan->request.coords || plan->target.count[0] < NARROW)
        return true;
    /* Smaller texels are better gathered for wide stores, if the rows allow those. */
    unsigned bytes = txs_format_of(plan->target.format)->block_bytes;
    return is_straight(tiling) && (tiling->method == TXS_TILE_PLAIN || shrinks(plan)) &&
           (bytes >= 4 || tiling->store_bytes == bytes);
}

void txs_lay_out_in_rows(const txs_resample_plan *plan, txs_tiling *tiling)
{
    if (!gains_by_rows(plan, tiling))
        return;
    const uint32_t *count = plan->target.count;
    unsigned walk = tiling->walk;
    unsigned width_log = walk == 0 ? THREADS_LOG : 0;
    while (width_log < WIDTH_LOG && 1U << width_log < count[0])
        width_log++;
    unsigned passes_log = plan->request.coords ? 2 : 4;
    /* The kernels take so many passes at once. */
    unsigned least_log =
        plan->filter == TEXSURF_FILTER_NEAREST ? 2 : plan->filter == TEXSURF_FILTER_EXACT;
    while (passes_log > least_log && tiles_of(plan, passes_log) < LEAST_TILES)
        passes_log--;

    txs_resample_tile tile = {.size_log = {width_log, THREADS_LOG - width_log},
                              .pass_log = {width_log, THREADS_LOG - width_log},
                              .passes = 1U << passes_log};
    tile.size_log[walk] += passes_log;
    tile.step = 1U << tile.pass_log[walk];
    *tiling =
        (txs_tiling){.tile = tile,
                     .method = TXS_TILE_PLAIN,
                     .walk = walk,
                     .traits = TXS_TRAIT_ROWS | (is_straight(tiling) ? TXS_TRAIT_STRAIGHT : 0U),
                     .store_bytes = txs_format_of(plan->target.format)->block_bytes};
}
