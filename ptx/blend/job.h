/* The parameter of the kernels that blend over windows, and the choices that they leave open. */
#ifndef TXS_PTX_BLEND_JOB_H
#define TXS_PTX_BLEND_JOB_H

#include "blend/level.h"
#include "blend/map.h"
#include "resample/job.h"

/* The other choices are those of a resampling, up to its LOAD_BYTES and from its ADDRESS on. */
enum {
    TXS_BLEND_FILTER = TXS_RESAMPLE_LOAD_BYTES + 1,
    TXS_BLEND_TRAITS,
    TXS_BLEND_READS, /* The meaning of the source's texels. */
    TXS_BLEND_WRITES,
};

enum {
    TXS_BLEND_GIVEN = 1,
    TXS_BLEND_LAYERED = 2,
    TXS_BLEND_BY_WARPS = 4, /* A warp makes one texel. */
    TXS_BLEND_MOVES_BITS = 8,
    TXS_BLEND_NORMALS = 16, /* For mips, like the next. */
    TXS_BLEND_WEIGHTED = 32,
    TXS_BLEND_IN_PASSES = 64,   /* For scaling, like the next: windows are summed in parts. */
    TXS_BLEND_ROW_BY_ROW = 128, /* The code that encodes a texel is too long to repeat. */
    TXS_BLEND_FROM_BIT = 8,     /* The two surfaces have two bits each. */
    TXS_BLEND_TO_BIT = 10,
    TXS_BLEND_GROUPS_BIT = 12, /* The bits from here on count groups: see TXS_SCALE_GROUPS. */
};

enum {
    TXS_BLEND_THREADS = 128,
    TXS_BLEND_TILE_WIDTH = 16,
    TXS_BLEND_TILE_HEIGHT = TXS_BLEND_THREADS / TXS_BLEND_TILE_WIDTH,
    TXS_SCALE_TILE_ROWS = 32, /* The most that a block scales. */
};

/*
 * The target's rows in a strip, where a thread reads so many times four values at once.
 * Lanczos reads the source again for each strip, so it takes as many rows as registers allow.
 */
#define TXS_SCALE_ROWS(filter, run_quads) ((filter) == TXS_LANCZOS ? 8 / (run_quads) : 4)

/* The most groups of four reads that a thread starts together, to hide their latency. */
#define TXS_SCALE_GROUPS(run_quads) ((run_quads) == 1 ? 3 : 2)

/* How many weights a block's lists of rows hold. More would take memory from the L1 cache. */
#define TXS_SCALE_CELLS(filter) ((filter) == TXS_LANCZOS ? 1024 : 256)

typedef struct txs_blend_job {
    txs_resample_operand source;
    txs_resample_operand coords;
    txs_resample_operand target;
    txs_blend_map map;
    float tie_lift;
    int first[3]; /* The grid's first texel. */
    /* The rest is for scaling. */
    float term_scale[2]; /* Of the colours, and of alpha. */
    int tile_width, tile_height;
    unsigned gap_log;       /* Shared memory has a gap after each 2^gap_log sums. */
    unsigned row_lanes_log; /* Of the threads that list the lines of one row of a tile. */
    int most_lines;         /* Of a strip's list. */
    int list_lines;         /* As many of those as shared memory holds at once. */
    int run_end;            /* The columns before this can be loaded as runs. */
    /* A power of two on the weights, so that no sum overflows. Floats near 1e-38 lose bits by it.
     */
    float damping;
} txs_blend_job;

/* To count or keep coverage, the source and the target are the same level. */
typedef struct txs_level_job {
    txs_resample_operand source;
    txs_resample_operand target;
    txs_level_rule rule;
    txs_level_step step;
    int first_slice;
    int layer_slices;
    int digit;                        /* How many the search has found. */
    unsigned long long tallies;       /* One for each layer. */
    unsigned long long first_tallies; /* Of the level whose coverage is kept. */
    double share;                     /* This level's texels over that one's. */
} txs_level_job;

#endif
