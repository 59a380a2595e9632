/* The parameters of the kernels that resample and prefilter, as jobs.h has those of the others. */
#ifndef TXS_PTX_RESAMPLE_JOB_H
#define TXS_PTX_RESAMPLE_JOB_H

#include "jobs.h"
#include "resample/interpolation.h"

/* A grid of texels or coordinates. A surface has an origin; memory has strides. */
typedef struct txs_resample_operand {
    unsigned long long base; /* The surface, or the address of the first value. */
    long long stride_channel;
    long long stride[3];
    int origin[3];
    unsigned access;
} txs_resample_operand;

enum {
    TXS_RESAMPLE_THREADS = 256,
    /* cubic_tiles: a block makes a cube of texels, from a box of coefficients that it keeps. */
    TXS_CUBIC_TILE = 8,
    TXS_CUBIC_BOX = 17,
    /* linear_tiles: so many blocks in a row share a cube of texels, and so the cached source. */
    TXS_LINEAR_TILE = 64,
    TXS_LINEAR_BLOCKS = 64,
    TXS_PREFILTER_THREADS = 128,
};

/* The grid's x counts tiles of the target, row by row and slice by slice. */
typedef struct txs_resample_job {
    unsigned long long texture;
    unsigned long long surface; /* On the same level, if it is r32f and has one; for cubic_tiles. */
    txs_resample_operand coords; /* Without a base, the matrix applies. */
    txs_resample_operand target;
    double matrix[3][4];
    double scale[3];
    float float_matrix[3][4];
    float float_scale[3];
    float texel_size[3]; /* In the texture's coordinates. */
    float border[4];     /* For integers, their bits. */
    int size[3];
    unsigned address[3];
    int count[3];
    unsigned tiles[3];
    unsigned shape; /* texsurf::raw::shape */
    unsigned first_layer;
    unsigned last_layer;
    unsigned kind; /* The target's texsurf::number. */
    unsigned bits; /* Of one of its channels. */
    unsigned wide; /* The target takes 16 bytes at a time, at every fourth x. */
} txs_resample_job;

/* Each thread filters one whole line, which is what lets it work in place. */
typedef struct txs_prefilter_job {
    unsigned long long source;
    unsigned long long target;
    txs_line_ends ends;
    float border[4];
    int count[3];
    unsigned axis;
    unsigned access;
} txs_prefilter_job;

#endif
