#include "cuda/ops/resample_box.h"

#include <string.h>

enum {
    BANKS = 32
};

/* The texels that the taps of a tile can span along an axis of the source. */
static uint64_t box_length(const txs_tiling_problem *work, const txs_resample_tile *tile,
                           unsigned axis)
{
    if (axis >= work->plan->axes)
        return 1;
    double span = 0.01; /* For rounding. */
    for (unsigned column = 0; column < 3; column++)
        span += __builtin_fabs(work->slopes[axis][column]) * ((1U << tile->size_log[column]) - 1);
    return (uint64_t)TXS_MIN(span, TXS_MOST_TILE_SHARED) + 1 +
           (work->plan->address[axis] == TEXSURF_ADDRESS_LAYERS ? 1 : work->taps);
}

/*
 * The accesses that a box may take for each tap, as measured. A target in memory asks more of it,
 * since without one it can go in rows or store singly.
 */
static double most_accesses_per_tap(const txs_tiling_problem *work)
{
    if (!work->limits.into_memory)
        return 0.75;
    if (work->taps == 4)
        return 0.4;
    return work->plan->address[0] == TEXSURF_ADDRESS_CLAMP ? 0.23 : 0.125;
}

/* A slanting tile fills little of its box, and unaligned rows in memory allow no wide access. */
static bool saves_accesses(const txs_tiling_problem *work, const txs_resample_tile *tile,
                           uint64_t accesses)
{
    uint32_t width = work->plan->target.count[0];
    uint64_t tiled_width = txs_divide_up(width, 1U << tile->size_log[0]) << tile->size_log[0];
    double busy_threads = (double)TXS_RESAMPLE_THREADS * width / (double)tiled_width;
    double taps = busy_threads * tile->passes * work->sample_taps;
    return !work->limits.from_memory || work->slides ||
           (double)accesses < most_accesses_per_tap(work) * taps;
}

bool txs_add_box(const txs_tiling_problem *work, unsigned room, txs_resample_tile *tile)
{
    uint64_t row = (box_length(work, tile, 0) - 1) * work->source_bytes;
    unsigned access = work->limits.load_bytes;
    uint64_t row_accesses = txs_divide_up(row, access) + 1;
    uint64_t pitch = txs_odd_multiple(row_accesses * access, 16);
    uint64_t slice = pitch * box_length(work, tile, 1);
    uint64_t whole = slice * box_length(work, tile, 2);
    if (tile->bytes + whole > room || !saves_accesses(work, tile, whole / pitch * row_accesses))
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
void txs_pad_box(const txs_tiling_problem *work, txs_resample_tile *tile)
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
    const unsigned room =
        TXS_MIN(tile->box_bytes + tile->box_bytes / 3, TXS_MOST_TILE_SHARED - tile->bytes);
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
