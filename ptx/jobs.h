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

enum {
    TXS_WARP = 32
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
