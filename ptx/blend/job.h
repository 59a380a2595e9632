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
    TXS_BLEND_BY_WARPS = 4,  /* A warp makes one texel. */
    TXS_BLEND_TWO_QUADS = 8, /* A thread's run of texels has eight values, and else four. */
    TXS_BLEND_MOVES_BITS = 16,
    TXS_BLEND_NORMALS = 32, /* For mips, like the next. */
    TXS_BLEND_WEIGHTED = 64,
    TXS_BLEND_FROM_BIT = 8, /* The two surfaces have two bits each. */
    TXS_BLEND_TO_BIT = 10,
};

enum {
    TXS_BLEND_THREADS = 128,
    TXS_BLEND_TILE_WIDTH = 16,
    TXS_BLEND_TILE_HEIGHT = TXS_BLEND_THREADS / TXS_BLEND_TILE_WIDTH,
    TXS_SCALE_ROWS = 4, /* Of the target, in a block of the kernel that scales. */
};

typedef struct txs_blend_job {
    txs_resample_operand source;
    txs_resample_operand coords;
    txs_resample_operand target;
    txs_blend_map map;
    float term_scale[4]; /* As the border, these repeat to fill four values. */
    float tie_lift;
    int first[3];          /* The grid's first texel. */
    int tile_width;        /* For scaling, like the next two. */
    unsigned most_entries; /* Of a block's list of rows in one slice: a multiple of four. */
    int run_end;           /* The columns before this can be loaded as runs. */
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
