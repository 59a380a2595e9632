/* The job of the kernels that copy and clear, and their choices. It is both C and CUDA C. */
#ifndef TXS_PTX_COPY_JOB_H
#define TXS_PTX_COPY_JOB_H

/* A kernel's choices are a prefix of these, and the rest stay 0. */
enum {
    /* All kernels. A fill counts as memory, which is then not read. */
    TXS_COPY_TO_ACCESS,
    TXS_COPY_FROM_ACCESS,
    TXS_COPY_FILLS,
    /* Those that look into texels. A block goes as two or four channels of 4 bytes. */
    TXS_COPY_TEXEL_BYTES,
    TXS_COPY_CHANNEL_BYTES,
    TXS_COPY_TO_CHANNELS,
    TXS_COPY_FROM_CHANNELS,
    /* A TXS_COPY_ layout. */
    TXS_COPY_LAYOUT,
};

enum {
    TXS_COPY_BYTEWISE, /* Some channel in memory is not at a multiple of its size. */
    TXS_COPY_STRIDED,  /* Any other strides. */
    TXS_COPY_INTERLEAVED,
    TXS_COPY_PLANAR,
};

/* A surface has an origin; memory has strides. */
typedef struct txs_copy_operand {
    unsigned long long base; /* The surface, or the address of the first texel. */
    unsigned long long low;  /* Memory from here, and below high, may be read. */
    unsigned long long high;
    long long stride_channel;
    long long stride[3];
    unsigned origin[3]; /* x counts bytes. */
} txs_copy_operand;

typedef struct txs_copy_job {
    txs_copy_operand to;
    txs_copy_operand from;
    unsigned long long count[3]; /* x counts the bytes of packed texels. */
    unsigned opaque;
    unsigned fill[4]; /* The texel, repeated. */
} txs_copy_job;

typedef struct txs_tile_place {
    unsigned x_bytes, y, z;
    unsigned source_z; /* Its first slice in the stack. */
} txs_tile_place;

/* For copy_tiles, whose grid has a row of blocks for each tile. Parameters end at 4 KiB. */
typedef struct txs_tiles_job {
    unsigned long long surface;
    txs_copy_operand from;
    unsigned row_shift;   /* The logarithm of the bytes in a tile's row, */
    unsigned slice_shift; /* and of the rows in its slice. */
    txs_tile_place tiles[240];
} txs_tiles_job;

enum {
    TXS_COPY_THREADS = 256,
    TXS_COPY_WIDE_BYTES = 16,
    TXS_COPY_WIDE_ROWS = 4, /* For each thread. */
    TXS_COPY_WARP = 32,
};

#endif
