/* The parameters of the kernels that resample and prefilter, and the choices that they leave open.
 */
#ifndef TXS_PTX_RESAMPLE_JOB_H
#define TXS_PTX_RESAMPLE_JOB_H

#include "jobs.h"
#include "resample/interpolation.h"

enum {
    TXS_RESAMPLE_SOURCE,       /* A TXS_ACCESS_ constant, plus TXS_THROUGH_TEXTURE. */
    TXS_RESAMPLE_SOURCE_TYPE,  /* A TXS_TYPE_ constant. */
    TXS_RESAMPLE_SOURCE_BYTES, /* Of a texel. */
    TXS_RESAMPLE_FETCHED_TYPE, /* What turns a texture's result back into the texel's bits. */
    TXS_RESAMPLE_CHANNELS,
    TXS_RESAMPLE_TARGET,
    TXS_RESAMPLE_TARGET_TYPE,
    TXS_RESAMPLE_TARGET_BYTES,
    /* The prefilter shares only those above. */
    TXS_RESAMPLE_LOAD_BYTES,   /* Of one access, when a box of the source is staged. */
    TXS_RESAMPLE_STORE_BYTES,  /* Of one access, when a tile is written. */
    TXS_RESAMPLE_WALK,         /* The axis along which a thread's texels lie. */
    TXS_RESAMPLE_WALK_ADDRESS, /* The address mode of the same axis of the source. */
    TXS_RESAMPLE_TRAITS,
    TXS_RESAMPLE_ADDRESS, /* Plus the axis: its address mode, or TXS_ABSENT. */
    /* A txs_storage, where the linear filter reads memory, and so fetches nothing. */
    TXS_RESAMPLE_STORAGE = TXS_RESAMPLE_FETCHED_TYPE,
    /* A thread's most at given points, which never slide and so leave this free. */
    TXS_RESAMPLE_REGISTERS = TXS_RESAMPLE_WALK_ADDRESS,
};

enum {
    TXS_THROUGH_TEXTURE = 16,
    TXS_THROUGH_CUBE = TXS_THROUGH_TEXTURE + 5, /* Plus 1 with layers. */
    TXS_ABSENT = 0
};

/* How a channel is stored. */
enum {
    TXS_TYPE_WORD, /* A float, or any 32 bits that are only moved. */
    TXS_TYPE_HALF,
    TXS_TYPE_UNORM8,
    TXS_TYPE_UNORM16,
    TXS_TYPE_SNORM8,
    TXS_TYPE_SNORM16,
    TXS_TYPE_SRGB,
    TXS_TYPE_RGB10A2,
    /* These only undo a texture's widening. A half keeps a NaN's payload. */
    TXS_TYPE_BITS8,
    TXS_TYPE_BITS16,
    TXS_TYPE_HALF_BITS,
    /* Integers as numbers. A signed type follows its unsigned one. */
    TXS_TYPE_UINT8,
    TXS_TYPE_SINT8,
    TXS_TYPE_UINT16,
    TXS_TYPE_SINT16,
    TXS_TYPE_UINT32,
    TXS_TYPE_SINT32,
    TXS_TYPE_UINT64,
    TXS_TYPE_SINT64,
    TXS_TYPE_DOUBLE,
};

enum {
    TXS_TRAIT_LAYERED = 1,
    TXS_TRAIT_CONVERTS = 2,   /* The nearest texel changes its format. */
    TXS_TRAIT_DOUBLES = 4,    /* Fixed point is not enough for every position. */
    TXS_TRAIT_NORMALIZED = 8, /* Given coordinates are scaled. */
    /* Without either of these, a warp covers 8x4 texels. */
    TXS_TRAIT_ROWS = 16,   /* A warp lies along one row. */
    TXS_TRAIT_RUNS = 32,   /* A thread has runs of texels along x, and writes each at once. */
    TXS_TRAIT_BLANKS = 64, /* Tiles may lie wholly in the border. */

    TXS_TRAIT_INDICES = 128,  /* The matrix of doubles, or the coordinates, are SciPy's. */
    TXS_TRAIT_STRAIGHT = 256, /* The walk moves only its own axis of the source. */
    TXS_TRAIT_WIDE_COORDS = 512,
    TXS_TRAIT_FLAT_EDGES = 1024, /* See first_tap(). */
    TXS_TRAIT_SKEWED = 2048,     /* See tile::skew_rows(). */
    TXS_TRAIT_SCATTERS = 4096,   /* A matrix puts each lane in another row: see read_together(). */
    TXS_TRAIT_STREAMS = 8192,    /* Coordinates leave the cache first, to keep the source there. */
};

/* A grid of texels or coordinates. A surface has an origin; memory has strides. */
typedef struct txs_resample_operand {
    unsigned long long base; /* The surface or texture, or the address of the first value. */
    long long stride_channel;
    long long stride[3];
    int origin[3];
    float texel_size[2]; /* In a texture's coordinates. */
    unsigned unused;
} txs_resample_operand;

/*
 * One axis of the source in fixed point. A tile's corner is found with 40 fraction bits, which keep
 * the error small across a whole target, and the texels of the tile from there with 32.
 */
typedef struct txs_fixed_row {
    long long fine[4]; /* For each axis of the target, and for its first texel. */
    long long step[3];
    long long pass_step;
    long long reach[2]; /* From a tile's corner to its lowest and its highest position. */
} txs_fixed_row;

enum {
    TXS_FINE_BITS = 40,
    TXS_FIXED_BITS = 32
};

enum {
    TXS_RESAMPLE_THREADS = 256,
    TXS_RESAMPLE_BATCH = 4,          /* The most passes whose fetches a thread starts together. */
    TXS_RESAMPLE_RUN = 4,            /* Texels of a run, and runs of a thread. */
    TXS_MOST_SCATTERED_CHANNELS = 2, /* See read_together(). */
};

/*
 * A block makes a tile of the target. In each pass, each thread makes one texel or one run. Sizes
 * are powers of two, and are given by their logarithms.
 */
typedef struct txs_resample_tile {
    unsigned size_log[3];
    unsigned pass_log[3];  /* Of the threads along each axis. */
    unsigned spread_log;   /* Texels from one thread to the next, along the walk. */
    unsigned step;         /* Texels from one pass to the next. */
    unsigned group_log[2]; /* The grid's x also counts so many tiles in y and z, for the cache. */
    unsigned passes;
    unsigned most_skew;   /* One less than the texels of a sector, or 0. */
    unsigned pitch;       /* Bytes of a row in shared memory. */
    unsigned pass_stride; /* Bytes from a thread's texel to its next. */
    unsigned bytes;
    unsigned box_bytes;    /* The room for the source, which follows the tile. */
    unsigned box_pitch[2]; /* Bytes of its rows and slices, unless coordinates decide. */
} txs_resample_tile;

typedef struct txs_resample_job {
    txs_resample_operand source;
    txs_resample_operand coords;
    txs_resample_operand target;
    txs_fixed_row fixed[3];
    double matrix[3][4];
    float float_matrix[3][4];
    /* Only border lies outside these, by a given point or the matrix's product with a corner. */
    float shown[3][2];
    float scale[3];       /* From a given coordinate to a position. */
    float nan_becomes[3]; /* A given coordinate. */
    float border[4];
    unsigned
        border_texel[4]; /* The same, in the target's format or as the linear filter takes it. */
    float term_scale[4]; /* From a weighted sum of terms to a value. */
    int size[3];
    unsigned inverse_period[3]; /* UINT32_MAX / txs_period(). */
    int count[3];
    int first[3]; /* The corner of the grid's first tile. */
    unsigned first_layer;
    unsigned last_layer;
    unsigned doubt; /* A position whose fraction is no larger is worked out again in doubles. */
    int target_origin[3], source_origin[3]; /* For those, and for given coordinates. */
    txs_resample_tile tile;
    txs_whole_axis whole[3];
} txs_resample_job;

/*
 * An unsigned code, taken as the bits of a float, is the code times 2^-149, and needs no
 * conversion. The weights of such terms are scaled by this, so that the products lose nothing.
 */
#define TXS_TERM_GAIN 0x1p100F
#define TXS_TERM_ONE 0x1p-49

TEXSURF_TEXEL_FN int txs_has_tiny_terms(unsigned type)
{
    return type == TXS_TYPE_UNORM8 || type == TXS_TYPE_UNORM16 || type == TXS_TYPE_SRGB ||
           type == TXS_TYPE_RGB10A2;
}

/* A sample is nothing but border if it lies more than so many texels past the outermost centre. */
TEXSURF_TEXEL_FN int txs_border_depth(unsigned mode, int is_cubic)
{
    return mode == TXS_BORDER_CENTRES ? 0 : is_cubic ? TXS_SPLINE_HORIZON + 8 : 2;
}

enum {
    /* A choice: whether the axes after the first read the target, as other than the source. */
    TXS_PREFILTER_READS_TARGET = TXS_RESAMPLE_TARGET_BYTES + 1,
    TXS_PREFILTER_THREADS = 256,
    TXS_PREFILTER_FLOATS = TXS_PREFILTER_THREADS * TXS_SPLINE_HORIZON, /* Of a tile. */
};

/*
 * A block owns whole lines, which is what lets it work in place, and goes along them a tile at a
 * time. In x it counts elements: texels, or runs of texels that make four floats.
 */
typedef struct txs_prefilter_job {
    txs_resample_operand source;
    txs_resample_operand target;
    txs_line_ends ends; /* As places in a line of the tile that holds the ends. */
    float border[4];
    int count[3];
    unsigned tiles[2];
    unsigned size_log[3]; /* Of a tile. */
    unsigned axis;
    unsigned first_axis; /* Of those that are filtered. It reads the source. */
    unsigned channels;
    int length;            /* Of a line, in texels. */
    unsigned segments_log; /* A thread filters one segment of a line of the tile. */
    unsigned stride_log;   /* Floats from one texel of a line to the next, in the tile. */
} txs_prefilter_job;

#endif
