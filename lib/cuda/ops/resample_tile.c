#include "cuda/ops/resample_tile.h"

#include "core/base/arithmetic.h"

#include <string.h>

enum {
    THREADS_LOG = 8,
    RUN_LOG = 2,
    MOST_SPARSE_PASSES = 8, /* Of a tile that reads much more than it writes. */
    BANKS = 32,
    MOST_SHARED = 47 << 10, /* Every GPU has 48 KiB, and the kernels need a little besides. */
    /* These leave room for more blocks, where that hides more than larger tiles save. */
    PLANE_SHARED = 36 << 10,
    MANY_TAPS_SHARED = 32 << 10,
    /* What shared memory takes is lost to the cache, which taps from the source depend on. */
    UNSTAGED_SHARED = 16 << 10,
    LEAST_TILES = 512,      /* A large GPU runs about so many blocks at once. */
    LEAST_ROW_TILES = 2048, /* With fewer tiles in rows, it would idle towards the end. */
    NARROW = 8,             /* A row of fewer texels is most likely the colours of one pixel. */
    LEAST_TUNED_TEXELS = 1 << 20,
    CACHED_SLICE_TEXELS = 1 << 17, /* The cache holds several such, with their coordinates. */
    LEAST_BAND_TEXELS = 1 << 25,   /* A launch for so many hides the gap before the next. */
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

typedef struct problem {
    const txs_resample_plan *plan;
    double slopes[3][3]; /* Of each coordinate along each axis of the target. */
    unsigned taps;
    unsigned source_bytes, target_bytes;
    txs_tile_limits limits;
    unsigned walk;
    bool is_straight; /* The walk moves only its own axis of the source. */
    bool slides;
} problem;

/* Rows that lie an odd multiple apart start in different banks. */
static uint64_t odd_multiple(uint64_t least, uint64_t of)
{
    return (txs_divide_up(least, of) | 1) * of;
}

/*
 * Small texels are written several at a time. Words go singly to a plane of an array, whose layout
 * suits that, and where a box of a volume wants the room.
 */
static unsigned store_bytes_of(const problem *work, txs_tile_method method)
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

static txs_tiling lay_out(const problem *work, const tile_sizes size, txs_tile_method method)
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
        tile->pitch = (unsigned)odd_multiple(bytes << size[0], TXS_MAX(8 * bytes, 16));
        const unsigned strides[] = {bytes, tile->pitch, tile->pitch << size[1]};
        tile->pass_stride = strides[walk] * tile->step;
        tile->bytes = strides[2] << size[2];
    }
    return tiling;
}

/* The texels that the taps of a tile can span along an axis of the source. */
static uint64_t box_length(const problem *work, const txs_resample_tile *tile, unsigned axis)
{
    if (axis >= work->plan->axes)
        return 1;
    double span = 0.01; /* For rounding. */
    for (unsigned column = 0; column < 3; column++)
        span += __builtin_fabs(work->slopes[axis][column]) * ((1U << tile->size_log[column]) - 1);
    return (uint64_t)TXS_MIN(span, MOST_SHARED) + 1 + work->taps;
}

/* False if the box does not fit in that room, beside the tile. */
static bool add_box(const problem *work, unsigned room, txs_resample_tile *tile)
{
    uint64_t row = (box_length(work, tile, 0) - 1) * work->source_bytes;
    unsigned access = work->limits.load_bytes;
    uint64_t pitch = odd_multiple((txs_divide_up(row, access) + 1) * access, 16);
    uint64_t slice = pitch * box_length(work, tile, 1);
    uint64_t whole = slice * box_length(work, tile, 2);
    if (tile->bytes + whole > room)
        return false;
    tile->box_pitch[0] = (unsigned)pitch;
    tile->box_pitch[1] = (unsigned)slice;
    /* Coordinates may bend more than was guessed. */
    tile->box_bytes = work->plan->request.coords ? (unsigned)TXS_MIN(2 * whole, room - tile->bytes)
                                                 : (unsigned)whole;
    return true;
}

/* The cycles in which shared memory serves one tap to a warp whose texels lie at those places. */
static unsigned cycles_of_tap(int places[TXS_WARP][3], unsigned bytes, const unsigned pitch[2])
{
    /* Wide texels are served to a part of the warp at a time. */
    int words = (int)TXS_MAX(bytes / 4, 1);
    unsigned cycles = 0;
    for (int first = 0; first < TXS_WARP; first += TXS_WARP / words) {
        int held[BANKS][TXS_WARP];
        unsigned char counts[BANKS] = {0};
        unsigned most = 0;
        for (int lane = first; lane < first + TXS_WARP / words; lane++) {
            const int *at = places[lane];
            int word = (at[0] * (int)bytes + at[1] * (int)pitch[0] + at[2] * (int)pitch[1]) >> 2;
            unsigned bank = (unsigned)word % BANKS;
            unsigned i = 0;
            for (held[bank][counts[bank]] = word; held[bank][i] != word; i++)
                continue;
            counts[bank] = (unsigned char)TXS_MAX(counts[bank], i + 1);
            most = TXS_MAX(most, i + 1);
        }
        cycles += most;
    }
    return cycles;
}

/* Which padding keeps a warp's taps in different banks depends on the matrix, so try each. */
static void pad_box(const problem *work, txs_resample_tile *tile)
{
    enum {
        SAMPLES = 4
    };
    int places[SAMPLES][TXS_WARP][3];
    for (int i = 0; i < SAMPLES * TXS_WARP * 3; i++) {
        int sample = i / 3 / TXS_WARP, lane = i / 3 % TXS_WARP;
        const double *slopes = work->slopes[i % 3];
        int x = (lane & 1) | (lane >> 1 & 6), y = (lane >> 1 & 1) | (lane >> 3 & 2);
        places[sample][lane][i % 3] =
            (int)(1024.1 + (1.27 + i % 3 * 0.13) * sample + slopes[0] * x + slopes[1] * y);
    }

    const unsigned lengths[] = {(unsigned)box_length(work, tile, 1),
                                (unsigned)box_length(work, tile, 2)};
    const unsigned room = TXS_MIN(tile->box_bytes + tile->box_bytes / 3, MOST_SHARED - tile->bytes);
    for (unsigned axis = 0; axis + 1 < work->plan->axes; axis++) {
        unsigned pitch[] = {tile->box_pitch[0], tile->box_pitch[1]};
        unsigned least = UINT32_MAX;
        for (int step = 0; step < 8 && pitch[1] * lengths[1] <= room; step++) {
            unsigned cycles = 0;
            for (int sample = 0; sample < SAMPLES; sample++)
                cycles += cycles_of_tap(places[sample], work->source_bytes, pitch);
            if (cycles < least)
                memcpy(tile->box_pitch, pitch, sizeof pitch);
            least = TXS_MIN(least, cycles);
            pitch[axis] += 16;
            pitch[1] = axis == 0 ? pitch[0] * lengths[0] : pitch[1];
        }
    }
    tile->box_bytes = tile->box_pitch[1] * lengths[1];
}

static problem describe(const txs_resample_plan *plan, txs_tile_limits limits)
{
    const uint32_t *count = plan->target.count;
    problem work = {
        .plan = plan,
        .taps = plan->filter == TEXSURF_FILTER_CUBIC   ? 4
                : plan->filter == TEXSURF_FILTER_EXACT ? 2
                                                       : 1,
        .source_bytes = txs_format_of(plan->source_format)->block_bytes,
        .target_bytes = txs_format_of(plan->target.format)->block_bytes,
        .limits = limits,
        .walk = count[1] < 4                       ? 0
                : plan->axes == 3 && count[2] >= 4 ? 2
                                                   : 1,
    };
    work.is_straight = !plan->request.coords && plan->filter != TEXSURF_FILTER_LINEAR;
    for (unsigned axis = 0; axis < plan->axes; axis++) {
        /* Given coordinates are taken for a field that bends a little. */
        for (unsigned column = 0; column < plan->axes; column++)
            work.slopes[axis][column] = !plan->request.coords ? plan->matrix[axis][column]
                                        : axis == column      ? 1
                                                              : 0.15;
        work.is_straight &= axis == work.walk || work.slopes[axis][work.walk] == 0;
    }
    /* Two taps in a plane are too few to gain by shared sums. */
    work.slides = work.is_straight && work.walk == plan->axes - 1 && work.walk * work.taps >= 4;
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

/* The texels of the source for each of the target. */
static double shrinking_of(const problem *work)
{
    double texels = 1;
    for (unsigned axis = 0; axis < work->plan->axes; axis++) {
        const double *slopes = work->slopes[axis];
        double steepest = TXS_MAX(__builtin_fabs(slopes[0]), __builtin_fabs(slopes[1]));
        texels *= TXS_MAX(steepest, __builtin_fabs(slopes[2]));
    }
    return texels;
}

static bool shrinks(const problem *work)
{
    return shrinking_of(work) > 4;
}

/*
 * Staging saves accesses, by making them wide and by sharing taps. A shrinking shares none, and
 * finding the box of given coordinates pays only for many taps.
 */
static bool gains_by_staging(const problem *work)
{
    const txs_resample_plan *plan = work->plan;
    unsigned taps = 1;
    for (unsigned axis = 0; axis < plan->axes; axis++)
        taps *= work->taps;
    if (!work->limits.load_bytes || taps == 1 || shrinking_of(work) > 1.5 * taps)
        return false;
    return work->taps == 4 || (work->source_bytes <= 4 &&
                               (!plan->request.coords || (taps == 8 && !work->limits.from_memory)));
}

static unsigned room_for(const problem *work, const txs_resample_tile *tile)
{
    if (work->walk < 2)
        return tile->passes > TXS_RESAMPLE_BATCH ? PLANE_SHARED : MOST_SHARED;
    bool many_taps = work->taps == 4 && !work->slides && !work->plan->request.coords;
    return many_taps && tile->passes > 2 ? MANY_TAPS_SHARED : MOST_SHARED;
}

static bool suits_runs(const problem *work)
{
    const txs_resample_plan *plan = work->plan;
    /* A plane of words reaches memory as fast through a tile. */
    if (work->walk == 0 || (work->walk == 1 && work->limits.into_memory && work->target_bytes == 4))
        return false;
    return plan->filter == TEXSURF_FILTER_LINEAR && !plan->request.coords && !shrinks(work) &&
           work->target_bytes <= 4 && !work->limits.from_memory &&
           work->limits.store_bytes >= TXS_RESAMPLE_RUN * work->target_bytes;
}

static txs_tiling choose_compact_tiles(const problem *work)
{
    const txs_resample_plan *plan = work->plan;
    const uint32_t *count = plan->target.count;
    const tile_sizes *sizes = work->walk == 0 ? lines : work->walk == 1 ? planes : volumes;
    bool large = (uint64_t)count[0] * count[1] * count[2] >= LEAST_TUNED_TEXELS;

    if (suits_runs(work) && !is_oversized(count, sizes[SIZES_OF_RUNS]))
        return lay_out(work, sizes[SIZES_OF_RUNS], TXS_TILE_RUNS);
    for (const tile_sizes *size = sizes; gains_by_staging(work) && **size; size++) {
        txs_tiling tiling = lay_out(work, *size, work->slides ? TXS_TILE_SLIDING : TXS_TILE_STAGED);
        if (is_oversized(count, *size) ||
            !add_box(work, room_for(work, &tiling.tile), &tiling.tile))
            continue;
        if (large && !(tiling.traits & TXS_TRAIT_ROWS) && !plan->request.coords)
            pad_box(work, &tiling.tile);
        return tiling;
    }

    unsigned most_passes = UNSTAGED_SHARED / TXS_RESAMPLE_THREADS / work->target_bytes;
    if (plan->request.coords || shrinks(work))
        most_passes = TXS_MIN(most_passes, MOST_SPARSE_PASSES);
    txs_tiling tiling = lay_out(work, *sizes, TXS_TILE_PLAIN);
    while (is_oversized(count, *sizes) ||
           tiling.tile.passes > TXS_MAX(most_passes, TXS_RESAMPLE_BATCH))
        tiling = lay_out(work, *++sizes, TXS_TILE_PLAIN);
    return tiling;
}

static uint64_t row_tiles(const problem *work, unsigned passes_log)
{
    const uint32_t *count = work->plan->target.count;
    return (uint64_t)count[0] * count[1] * count[2] >> (THREADS_LOG + passes_log);
}

/* From memory into memory, a warp often does better along a row than in a compact tile. */
static bool gains_by_rows(const problem *work, const txs_tiling *compact)
{
    const txs_resample_plan *plan = work->plan;
    if (!work->limits.from_memory || !work->limits.into_memory ||
        plan->filter == TEXSURF_FILTER_LINEAR)
        return false;
    /* A small target is done sooner than its coordinates' boxes are found and filled. */
    if (plan->request.coords)
        return work->taps < 4 || row_tiles(work, 0) < LEAST_ROW_TILES;
    if (work->taps == 4 || work->walk == 0)
        return false;
    /* Smaller texels are better gathered for wide stores, if the rows allow those. */
    bool stores_singly = work->target_bytes >= 4 || compact->store_bytes == work->target_bytes;
    double scaling = 1;
    for (unsigned axis = 0; axis < plan->axes; axis++)
        scaling *= __builtin_fabs(work->slopes[axis][axis]);
    bool shares_few_taps = compact->method == TXS_TILE_PLAIN || scaling > 1.2;
    return plan->target.count[0] < NARROW ||
           (work->is_straight && shares_few_taps && stores_singly);
}

/*
 * Neighbouring slices of a field read the same slices of the source. Where those are too large to
 * stay in the cache, a band of their rows goes through all the slices before the next. Single taps
 * gain less by that than they lose by the shorter runs of memory.
 */
static uint32_t band_rows_of(const problem *work)
{
    const uint32_t *count = work->plan->target.count;
    if (!work->plan->request.coords || work->walk != 2 || work->taps == 1)
        return 0;
    uint64_t texels = TXS_MAX(CACHED_SLICE_TEXELS, LEAST_BAND_TEXELS / count[2]);
    uint64_t bands = TXS_MAX((uint64_t)count[0] * count[1] / texels, 1);
    return (uint32_t)txs_divide_up(count[1], bands);
}

static txs_tiling lay_out_in_rows(const problem *work)
{
    bool given = work->plan->request.coords;
    uint32_t width = work->plan->target.count[0];
    /* Single taps gain little from the cache, and their coordinates stream best in long rows. */
    bool streams = given && work->taps == 1;
    unsigned most_width_log = streams || (given && work->walk == 1) ? 6 : 5;
    if (streams && txs_divide_up(width, 128) * 128 - width <= width / 16)
        most_width_log = 7;
    /* The doubles of a second slice would crowd the source out of the cache. */
    bool stays_in_slice = streams && work->plan->request.flags & TEXSURF_RESAMPLE_WIDE_COORDS;
    unsigned walk = stays_in_slice ? TXS_MIN(work->walk, 1) : work->walk;
    unsigned width_log = walk == 0 ? THREADS_LOG : 0;
    while (width_log < most_width_log && 1U << width_log < width)
        width_log++;

    unsigned passes_log = streams ? 1 : given ? 2 : 4;
    /* No kernel starts more passes at once. */
    unsigned least_log = work->taps == 4 ? 0 : work->taps == 2 || given ? 1 : 2;
    while (passes_log > least_log && row_tiles(work, passes_log) < LEAST_ROW_TILES)
        passes_log--;

    txs_resample_tile tile = {.size_log = {width_log, THREADS_LOG - width_log},
                              .pass_log = {width_log, THREADS_LOG - width_log},
                              .passes = 1U << passes_log};
    tile.size_log[walk] += passes_log;
    tile.step = 1U << tile.pass_log[walk];
    return (txs_tiling){.tile = tile,
                        .method = TXS_TILE_PLAIN,
                        .walk = walk,
                        .traits = TXS_TRAIT_ROWS | (work->is_straight ? TXS_TRAIT_STRAIGHT : 0U),
                        .store_bytes = work->target_bytes,
                        .band_rows = band_rows_of(work)};
}

txs_tiling txs_choose_tiling(const txs_resample_plan *plan, txs_tile_limits limits)
{
    problem work = describe(plan, limits);
    txs_tiling compact = choose_compact_tiles(&work);
    return gains_by_rows(&work, &compact) ? lay_out_in_rows(&work) : compact;
}
