#include "cuda/ops/resample_tile.h"

#include "cuda/ops/resample_box.h"
#include "cuda/ops/resample_map.h"

enum {
    THREADS_LOG = 8,
    RUN_LOG = 2,
    SECTOR_BYTES = 32, /* The least that device memory reads or writes. */
    GIVEN_WIDTH_LOG = 6,
    STREAMED_WIDTH_LOG = 7,
    SMALL_WIDTH_LOG = 3,
    MOST_SPARSE_PASSES = 8,  /* Of a tile that reads much more than it writes. */
    MOST_BYTES_OF_WALK = 64, /* With more, blocks that write side by side drift apart. */
    /* These leave room for more blocks, where that hides more than larger tiles save. */
    PLANE_SHARED = 36 << 10,
    MANY_TAPS_SHARED = 32 << 10,
    /* What shared memory takes is lost to the cache, which taps from the source depend on. */
    UNSTAGED_SHARED = 16 << 10,
    LEAST_TILES = 512,      /* A large GPU runs about so many blocks at once. */
    LEAST_ROW_TILES = 2048, /* With fewer tiles in rows, it would idle towards the end. */
    NARROW = 8,             /* A row of fewer texels is most likely the colours of one pixel. */
    LEAST_SKEWED_WIDTH = 32,
    THIN = 32, /* A shorter axis leaves much of its tiles idle. */
    LEAST_TUNED_TEXELS = 1 << 20,
    LONGEST_LINE = INT32_MAX - (1 << 12), /* A kernel counts in ints, up to a tile further. */
};

/* The logarithms of a tile's sizes, from the largest tile down. */
typedef unsigned char tile_sizes[3];
static const tile_sizes lines[] = {{11, 0, 0}, {10, 0, 0}, {0}};
static const tile_sizes planes[] = {{6, 7, 0}, {6, 6, 0}, {6, 5, 0}, {5, 5, 0}, {5, 4, 0}, {0}};
static const tile_sizes volumes[] = {{4, 4, 5}, {4, 4, 4}, {4, 4, 3}, {4, 3, 4},
                                     {4, 3, 3}, {3, 3, 3}, {0}};
/* Runs take the second of either. */
enum {
    SIZES_OF_RUNS = 1
};

/*
 * Small texels are written several at a time. Words go singly to a plane of an array, whose layout
 * suits that, and where a box of a volume wants the room.
 */
static unsigned store_bytes_of(const txs_tiling_problem *work, txs_tile_method method)
{
    unsigned bytes = work->target_bytes;
    if (method == TXS_TILE_RUNS)
        return TXS_RESAMPLE_RUN * bytes;
    bool words_singly =
        work->walk == 2
            ? method == TXS_TILE_STAGED || (method == TXS_TILE_SLIDING && !work->limits.into_memory)
        : work->walk == 1 ? !work->limits.into_memory
                          : method != TXS_TILE_PLAIN;
    return bytes > 4 || (bytes == 4 && words_singly) ? bytes : work->limits.store_bytes;
}

/*
 * A warp's small texels fill no sector anyway, and short rows cannot afford another tile. Given
 * coordinates are cut anew instead.
 */
static bool gains_by_skew(const txs_tiling_problem *work)
{
    const txs_resample_operand *target = work->limits.target;
    uint64_t starts = target->base | (uint64_t)(target->stride[1] | target->stride[2]);
    return work->limits.into_memory && !work->plan->request.coords && starts % SECTOR_BYTES != 0 &&
           target->stride[0] == work->target_bytes && work->target_bytes >= 4 &&
           work->plan->target.count[0] >= LEAST_SKEWED_WIDTH;
}

static bool keeps_skew(const txs_tiling_problem *work, unsigned walk, unsigned step)
{
    return work->limits.target->stride[walk] * step % SECTOR_BYTES == 0;
}

static void add_skew(const txs_tiling_problem *work, txs_tiling *tiling)
{
    bool may_vary = !(tiling->traits & (TXS_TRAIT_ROWS | TXS_TRAIT_STRAIGHT));
    bool stores_singly =
        tiling->method == TXS_TILE_PLAIN && tiling->store_bytes == work->target_bytes;
    if (!gains_by_skew(work) || !stores_singly || tiling->walk == 0 ||
        !(may_vary || keeps_skew(work, tiling->walk, tiling->tile.step)))
        return;
    tiling->traits |= TXS_TRAIT_SKEWED;
    tiling->tile.most_skew = SECTOR_BYTES / work->target_bytes - 1;
}

static txs_tiling lay_out(const txs_tiling_problem *work, const tile_sizes size,
                          txs_tile_method method)
{
    unsigned walk = work->walk;
    unsigned bytes = work->target_bytes;
    bool runs = method == TXS_TILE_RUNS;
    unsigned store_bytes = TXS_MIN(store_bytes_of(work, method), bytes << size[0]);
    /* Coordinates are read, and single texels are written to memory, fastest along their rows. */
    bool streams = (method == TXS_TILE_PLAIN && work->plan->request.coords) ||
                   (work->is_straight && work->limits.into_memory && store_bytes == bytes);
    bool in_rows = walk == 0 || (walk == 1 && (method == TXS_TILE_SLIDING || streams));
    unsigned passes_log = runs ? RUN_LOG : (unsigned)(size[0] + size[1] + size[2] - THREADS_LOG);
    txs_tiling tiling = {
        .tile = {.size_log = {size[0], size[1], size[2]},
                 .pass_log = {size[0] - (runs ? RUN_LOG : 0U), size[1], size[2]},
                 .passes = 1U << passes_log},
        .method = method,
        .walk = walk,
        .traits = runs      ? TXS_TRAIT_RUNS
                  : in_rows ? TXS_TRAIT_ROWS
                            : 0,
        .store_bytes = store_bytes,
    };
    txs_resample_tile *tile = &tiling.tile;
    tile->pass_log[walk] -= passes_log;
    if (work->is_straight && walk > 0 && method != TXS_TILE_SLIDING)
        tiling.traits |= TXS_TRAIT_STRAIGHT;

    /* Sums are shared only by texels that follow one another. */
    bool follow = method == TXS_TILE_SLIDING || (runs && walk == 2);
    tile->spread_log = follow ? passes_log : 0;
    tile->step = follow ? 1 : 1U << tile->pass_log[walk];
    if (walk == 2) {
        tile->group_log[0] = runs ? 0 : 2;
        tile->group_log[1] = runs ? 3 : 2;
    }
    if (!runs && tiling.store_bytes > bytes) {
        tile->pitch = (unsigned)txs_odd_multiple(bytes << size[0], TXS_MAX(8 * bytes, 16));
        const unsigned strides[] = {bytes, tile->pitch, tile->pitch << size[1]};
        tile->pass_stride = strides[walk] * tile->step;
        tile->bytes = strides[2] << size[2];
    }
    add_skew(work, &tiling);
    return tiling;
}

static bool is_straight(const txs_tiling_problem *work, unsigned walk)
{
    const txs_resample_plan *plan = work->plan;
    bool straight = !plan->request.coords && plan->filter != TEXSURF_FILTER_LINEAR;
    for (unsigned axis = 0; axis < plan->axes; axis++)
        straight &= axis == walk || work->slopes[axis][walk] == 0;
    return straight;
}

static txs_tiling_problem describe(const txs_resample_plan *plan, txs_tile_limits limits)
{
    const uint32_t *count = plan->target.count;
    txs_tiling_problem work = {
        .plan = plan,
        .target_texels = (uint64_t)count[0] * count[1] * count[2],
        .taps = plan->filter == TEXSURF_FILTER_CUBIC   ? 4
                : plan->filter == TEXSURF_FILTER_EXACT ? 2
                                                       : 1,
        .sample_taps = 1,
        .source_bytes = txs_format_of(plan->source_format)->block_bytes,
        .target_bytes = txs_format_of(plan->target.format)->block_bytes,
        .limits = limits,
        .walk = count[1] < 4                       ? 0
                : plan->axes == 3 && count[2] >= 4 ? 2
                                                   : 1,
    };
    for (unsigned axis = 0; axis < plan->axes; axis++) {
        work.sample_taps *= work.taps;
        /* Given coordinates are taken for a field that bends a little. */
        for (unsigned column = 0; column < plan->axes; column++)
            work.slopes[axis][column] = !plan->request.coords ? plan->matrix[axis][column]
                                        : axis == column      ? 1
                                                              : 0.15;
    }
    work.is_straight = is_straight(&work, work.walk);
    /* Two taps in a plane are too few to gain by shared sums. */
    work.slides = work.is_straight && work.walk == plan->axes - 1 && work.walk * work.taps >= 4 &&
                  !txs_has_mode(plan, TEXSURF_ADDRESS_LAYERS);
    return work;
}

/* Whether a tile leaves much of itself or of the GPU idle, and a smaller one would do. */
static bool is_oversized(const uint32_t count[3], const tile_sizes size)
{
    uint64_t tiles = 1;
    bool overhangs = false;
    for (int axis = 0; axis < 3; axis++) {
        tiles *= txs_divide_up(count[axis], 1U << size[axis]);
        overhangs |= 2 * count[axis] <= 1U << size[axis];
    }
    return 1 << (size[0] + size[1] + size[2]) > TXS_RESAMPLE_BATCH * TXS_RESAMPLE_THREADS &&
           (overhangs || tiles < LEAST_TILES);
}

static bool stays_in_memory(const txs_tiling_problem *work)
{
    return work->limits.from_memory && work->limits.into_memory &&
           work->plan->filter != TEXSURF_FILTER_LINEAR;
}

/*
 * Staging saves accesses, by making them wide and by sharing taps. A shrinking shares none, and
 * finding the box of given coordinates pays only for many taps.
 */
static bool gains_by_staging(const txs_tiling_problem *work)
{
    const txs_resample_plan *plan = work->plan;
    unsigned taps = work->sample_taps;
    if (!work->limits.load_bytes || taps == 1 || txs_shrinking_of(work) > 1.5 * taps)
        return false;
    /* A plane's cubic shares few taps once it shrinks, and the cache serves those as well. */
    if (work->taps == 4 && plan->axes == 2 && !work->slides && stays_in_memory(work) &&
        txs_shrinks(work))
        return false;
    /* A box has no room for a skew, which gains more than a few shared taps. */
    if (work->taps == 2 && !work->slides && work->limits.from_memory && gains_by_skew(work) &&
        store_bytes_of(work, TXS_TILE_PLAIN) == work->target_bytes)
        return false;
    return work->taps == 4 || (work->source_bytes <= 4 &&
                               (!plan->request.coords || (taps == 8 && !work->limits.from_memory)));
}

static unsigned room_for(const txs_tiling_problem *work, const txs_resample_tile *tile)
{
    if (work->walk < 2)
        return tile->passes > TXS_RESAMPLE_BATCH ? PLANE_SHARED : TXS_MOST_TILE_SHARED;
    bool many_taps = work->taps == 4 && !work->slides && !work->plan->request.coords;
    return many_taps && tile->passes > 2 ? MANY_TAPS_SHARED : TXS_MOST_TILE_SHARED;
}

static bool suits_runs(const txs_tiling_problem *work)
{
    const txs_resample_plan *plan = work->plan;
    /* A plane of words reaches memory as fast through a tile. */
    if (work->walk == 0 || (work->walk == 1 && work->limits.into_memory && work->target_bytes == 4))
        return false;
    return plan->filter == TEXSURF_FILTER_LINEAR && !plan->request.coords && !txs_shrinks(work) &&
           work->target_bytes <= 4 && !work->limits.from_memory &&
           work->limits.store_bytes >= TXS_RESAMPLE_RUN * work->target_bytes;
}

static txs_tiling choose_compact_tiles(const txs_tiling_problem *work)
{
    const txs_resample_plan *plan = work->plan;
    const uint32_t *count = plan->target.count;
    const tile_sizes *sizes = work->walk == 0 ? lines : work->walk == 1 ? planes : volumes;
    bool large = work->target_texels >= LEAST_TUNED_TEXELS;

    if (suits_runs(work) && !is_oversized(count, sizes[SIZES_OF_RUNS]))
        return lay_out(work, sizes[SIZES_OF_RUNS], TXS_TILE_RUNS);
    for (const tile_sizes *size = sizes; gains_by_staging(work) && **size; size++) {
        txs_tiling tiling = lay_out(work, *size, work->slides ? TXS_TILE_SLIDING : TXS_TILE_STAGED);
        if (is_oversized(count, *size) ||
            !txs_add_box(work, room_for(work, &tiling.tile), &tiling.tile))
            continue;
        if (large && !(tiling.traits & TXS_TRAIT_ROWS) && !plan->request.coords)
            txs_pad_box(work, &tiling.tile);
        return tiling;
    }

    unsigned most_passes = UNSTAGED_SHARED / TXS_RESAMPLE_THREADS / work->target_bytes;
    if (plan->request.coords || txs_shrinks(work))
        most_passes = TXS_MIN(most_passes, MOST_SPARSE_PASSES);
    txs_tiling tiling = lay_out(work, *sizes, TXS_TILE_PLAIN);
    while (is_oversized(count, *sizes) ||
           tiling.tile.passes > TXS_MAX(most_passes, TXS_RESAMPLE_BATCH))
        tiling = lay_out(work, *++sizes, TXS_TILE_PLAIN);
    return tiling;
}

static uint64_t row_tiles(const txs_tiling_problem *work, unsigned passes_log)
{
    return work->target_texels >> (THREADS_LOG + passes_log);
}

/*
 * From memory into memory, narrow and mostly blank targets do best with warps along rows. So do
 * given points, since boxes would slow all that are steep, scattered or outside.
 */
static bool gains_by_rows(const txs_tiling_problem *work)
{
    if (!stays_in_memory(work))
        return false;
    if (work->plan->request.coords)
        return true;
    if (work->walk == 0)
        return false;
    return work->plan->target.count[0] < NARROW ||
           (work->taps == 4 && work->target_texels >= LEAST_TUNED_TEXELS &&
            txs_lies_mostly_outside(work, txs_has_border));
}

/* Where a slanting cubic reads the source itself, idle lanes cost as much as busy ones. */
static bool is_thin_cubic(const txs_tiling_problem *work)
{
    uint32_t width = work->plan->target.count[0];
    return work->taps == 4 && !work->plan->request.coords && !work->is_straight &&
           width >= NARROW && width < THIN;
}

/*
 * A volume's taps overflow the cache if they are many, or if the tile takes its share of it. Those
 * that gather on the edges do not, but a thin target would still leave a compact tile idle.
 */
static bool lacks_cache(const txs_tiling_problem *work, const txs_resample_tile *tile)
{
    return work->walk == 2 && (work->taps == 4 || (work->taps == 2 && tile->bytes > 0)) &&
           (is_thin_cubic(work) || !txs_lies_mostly_outside(work, txs_keeps_to_edge));
}

/*
 * Taps that fit no box need all of the cache, which compact tiles would cut. A straight walk does
 * best in rows too, unless its compact tiles share many taps or gather small texels.
 */
static bool loses_to_rows(const txs_tiling_problem *work, const txs_tiling *compact)
{
    if (!stays_in_memory(work) || work->walk == 0)
        return false;
    if (!work->is_straight)
        return compact->method == TXS_TILE_PLAIN &&
               (lacks_cache(work, &compact->tile) || txs_scatters(work));
    if (work->taps == 4)
        return compact->method == TXS_TILE_PLAIN && txs_shrinks(work);
    bool stores_singly = work->target_bytes >= 4 || compact->store_bytes == work->target_bytes;
    double scaling = 1;
    for (unsigned axis = 0; axis < work->plan->axes; axis++)
        scaling *= __builtin_fabs(work->slopes[axis][axis]);
    bool shares_few_taps = compact->method == TXS_TILE_PLAIN || scaling > 1.2;
    return shares_few_taps && stores_singly;
}

/*
 * Given coordinates need no shape, so dense ones are cut anew into rows of this length, or else 0.
 * One line leaves no lane idle, and streams best. Rows of whole tiles do nearly as well, and keep
 * the taps that neighbouring rows share in the cache.
 */
static uint32_t recut_length(const txs_tiling_problem *work)
{
    const txs_resample_plan *plan = work->plan;
    const uint32_t width = plan->target.count[0], tile = 1U << GIVEN_WIDTH_LOG;
    const uint64_t points = work->target_texels;
    if (!work->limits.is_dense || points > LONGEST_LINE || points == width)
        return 0;
    /* Single taps share little, and the doubles of a second slice would crowd out the source. */
    bool is_wide = plan->request.flags & TEXSURF_RESAMPLE_WIDE_COORDS;
    bool fills_tiles = work->taps > 1 ? width % TXS_WARP == 0
                                      : !is_wide && width % (1U << STREAMED_WIDTH_LOG) == 0;
    if (fills_tiles && work->walk > 0)
        return 0;
    /* What is left over takes a second launch, which a small target cannot afford. */
    if (work->taps == 1 || width < 2 * tile || points < LEAST_TUNED_TEXELS || work->walk == 0)
        return (uint32_t)points;
    return (width + tile / 2) / tile * tile;
}

/*
 * A step of eight rows keeps any skew, and a step to the next slice seldom does. So the walk turns
 * to y if there are rows enough, unless it shares taps along z.
 */
static unsigned walk_in_rows(const txs_tiling_problem *work)
{
    bool shares_taps = work->is_straight && work->taps > 1;
    bool turns = gains_by_skew(work) && !keeps_skew(work, work->walk, 1) && !shares_taps &&
                 work->plan->target.count[1] >= THIN;
    return turns ? 1 : work->walk;
}

/* Tiles get narrower while they would overhang the target by more than a sixth of its width. */
static unsigned small_width_log(uint32_t width)
{
    unsigned log = SMALL_WIDTH_LOG;
    while (log > 1 && (-width & ((1U << log) - 1)) > width / 6)
        log--;
    return log;
}

static txs_tiling lay_out_in_rows(const txs_tiling_problem *work)
{
    bool given = work->plan->request.coords;
    uint32_t width = work->plan->target.count[0];
    uint32_t length = recut_length(work);
    bool is_line = length == work->target_texels;
    unsigned walk = !length ? walk_in_rows(work) : is_line ? 0 : 1;
    /* Single taps gain little from the cache, and their coordinates stream best in long rows. */
    bool streams = given && work->taps == 1;
    /* Scattered taps meet again only in small, square tiles, which also fit a thin target. */
    bool scattered = txs_scatters(work);
    bool is_small = scattered || is_thin_cubic(work);
    unsigned most_width_log = is_small             ? small_width_log(width)
                              : streams            ? STREAMED_WIDTH_LOG
                              : given && walk == 1 ? GIVEN_WIDTH_LOG
                                                   : 5;
    unsigned width_log = walk == 0 ? THREADS_LOG : 0;
    while (width_log < most_width_log && 1U << width_log < width)
        width_log++;

    unsigned passes_log = streams || is_small ? 1 : given ? 2 : 4;
    /* The few tiles that a shrunk source fills would keep the others waiting. */
    if (work->taps == 4 && !work->is_straight && txs_shrinks(work))
        passes_log = TXS_MIN(passes_log, work->target_bytes > 4 ? 1U : 2U);
    while (passes_log > 0 && work->target_bytes << passes_log > MOST_BYTES_OF_WALK)
        passes_log--;
    /* No kernel starts more passes at once. */
    unsigned least_log = work->taps == 4 ? 0 : work->taps == 2 || given ? 1 : 2;
    while (passes_log > least_log && row_tiles(work, passes_log) < LEAST_ROW_TILES)
        passes_log--;

    txs_resample_tile tile = {.size_log = {width_log, THREADS_LOG - width_log},
                              .pass_log = {width_log, THREADS_LOG - width_log},
                              .passes = 1U << passes_log};
    tile.size_log[walk] += passes_log;
    tile.step = 1U << tile.pass_log[walk];
    txs_tiling tiling = {.tile = tile,
                         .method = TXS_TILE_PLAIN,
                         .walk = walk,
                         .traits =
                             TXS_TRAIT_ROWS | (is_straight(work, walk) ? TXS_TRAIT_STRAIGHT : 0U),
                         .store_bytes = work->target_bytes,
                         .recut_length = length};
    if (scattered && work->limits.channels <= TXS_MOST_SCATTERED_CHANNELS)
        tiling.traits |= TXS_TRAIT_SCATTERS;
    add_skew(work, &tiling);
    return tiling;
}

txs_tiling txs_choose_tiling(const txs_resample_plan *plan, txs_tile_limits limits)
{
    txs_tiling_problem work = describe(plan, limits);
    if (gains_by_rows(&work))
        return lay_out_in_rows(&work);
    txs_tiling compact = choose_compact_tiles(&work);
    return loses_to_rows(&work, &compact) ? lay_out_in_rows(&work) : compact;
}
