/* The parameter of the kernels that blend over windows, and the choices that they leave open. */
#ifndef TXS_PTX_BLEND_JOB_H
#define TXS_PTX_BLEND_JOB_H

#include "blend/map.h"
#include "resample/job.h"

/* The other choices are those of a resampling, up to its LOAD_BYTES and from its ADDRESS on. */
enum {
    TXS_BLEND_FILTER = TXS_RESAMPLE_LOAD_BYTES + 1,
    TXS_BLEND_TRAITS,
};

enum {
    TXS_BLEND_GIVEN = 1,
    TXS_BLEND_LAYERED = 2,
    TXS_BLEND_BY_WARPS = 4,  /* A warp makes one texel. */
    TXS_BLEND_TWO_QUADS = 8, /* A thread's run of texels has eight values, and else four. */
};

enum {
    TXS_BLEND_THREADS = 128,
    TXS_BLEND_TILE_WIDTH = 16,
    TXS_SCALE_ROWS = 4, /* Of the target, in a block of the kernel that scales. */
};

typedef struct txs_blend_job {
    txs_resample_operand source;
    txs_resample_operand coords;
    txs_resample_operand target;
    txs_blend_map map;
    float term_scale[4]; /* As the border, these repeat to fill four values. */
    float tie_lift;
    int first[3];   /* The grid's first texel. */
    int tile_width; /* For scaling, like the next. */
    int run_end;    /* The columns before this can be loaded as runs. */
} txs_blend_job;

#endif
