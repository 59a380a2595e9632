/*
 * The one parameter of each of the library's kernels, and the launch shapes that they count on.
 * It is both C and CUDA C.
 */
#ifndef TXS_PTX_JOBS_H
#define TXS_PTX_JOBS_H

/* The most that a skeleton of pieces.cuh may leave open. */
enum {
    TXS_MAX_CHOICES = 16
};

/* The first five are texsurf::raw::geometry. */
enum {
    TXS_ACCESS_LINE,
    TXS_ACCESS_PLANE,
    TXS_ACCESS_VOLUME,
    TXS_ACCESS_LINE_LAYERS,
    TXS_ACCESS_PLANE_LAYERS,
    TXS_ACCESS_MEMORY,
};

enum {
    TXS_MIPS_THREADS = 256,
    TXS_MIPS_MAX_SIDE = 32768,
    TXS_MIPS_MAX_LEVELS = 12, /* Written by one launch. */
    /* mips_even_planes: 16x16 threads, each of which reads 4 rows of a run. */
    TXS_MIPS_PLANE_SIDE = 16,
    TXS_MIPS_PLANE_LEVELS = 6,
    TXS_MIPS_COUNTERS = 4096,
    /* mips_even_volume: 4x8x8 threads, each of which reads 2x2 runs. */
    TXS_MIPS_VOLUME_ACROSS = 4,
    TXS_MIPS_VOLUME_SIDE = 8,
    TXS_MIPS_VOLUME_LEVELS = 4,
    /* mips_general: the texels of the first level written that a block can keep. */
    TXS_MIPS_GENERAL_TEXELS = 2048,
};

/* By the bytes of a texel: the texels of a run, and the tile that mips_odd_planes reads. */
#define TXS_MIPS_EVEN_RUN(bytes) ((bytes) < 4 ? 16 / (bytes) : 4)
#define TXS_MIPS_ODD_WIDTH(bytes) ((bytes) <= 4 ? 128U : 64U)
#define TXS_MIPS_ODD_HEIGHT(bytes) ((bytes) <= 8 ? 64U : 32U)

/* In the order of texsurf_reduction. */
enum {
    TXS_MIPS_MEAN,
    TXS_MIPS_MINIMUM,
    TXS_MIPS_MAXIMUM
};

/*
 * The sum of a footprint's weights. For a quotient below 2^24, the high word of
 * (dividend >> shift) * reciprocal is that quotient or one less.
 */
typedef struct txs_mips_divisor {
    unsigned long long total;
    unsigned shift;
    unsigned reciprocal;
} txs_mips_divisor;

typedef struct txs_mips_job {
    unsigned long long surfaces[1 + TXS_MIPS_MAX_LEVELS]; /* The level that is read comes first. */
    txs_mips_divisor divisors[TXS_MIPS_MAX_LEVELS];
    unsigned size[3]; /* Of the level that is read. */
    unsigned tile[3]; /* Where tiles have rims: a block's share of the last level. */
    unsigned levels;
    unsigned access;
    unsigned first_slice; /* For layers and faces, which the grid's z counts. */
    unsigned counter;     /* mips_even_planes: which one finds the last block. */
    unsigned reduction;
    unsigned snorm;
} txs_mips_job;

/* Rows of 32-bit values. */
typedef struct txs_rows {
    unsigned long long address;
    long long stride_row;
    long long stride_column;
    unsigned long long columns;
} txs_rows;

enum {
    TXS_SAMPLE_THREADS = 256
};

enum {
    TXS_SAMPLE_PLAIN,
    TXS_SAMPLE_LEVEL,
    TXS_SAMPLE_GRADIENT,
    TXS_SAMPLE_INDEX,
    TXS_SAMPLE_GATHER, /* Plus the channel. */
};

typedef struct txs_sample_job {
    unsigned long long texture;
    unsigned long long count;
    txs_rows coords;
    txs_rows results;
    unsigned shape; /* texsurf::raw::shape, which is in the order of texsurf_shape. */
    unsigned fetch;
    unsigned last_layer;
} txs_sample_job;

#endif
