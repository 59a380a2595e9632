/*
 * What the host tells the mip kernels. It is both C and CUDA C.
 *
 * A block loads a tile of one level into shared memory, and works down from there. Along x all of
 * this counts bytes, and a thread makes 32 bits: a few small texels, or a part of a large one.
 */
#ifndef TXS_PTX_MIPS_JOB_H
#define TXS_PTX_MIPS_JOB_H

/* The choices of mips_1d, mips_2d and mips_3d. */
enum {
    TXS_MIPS_ARITHMETIC,
    TXS_MIPS_NARROW_AXES, /* Along how many axes an integer's weighted sum stays within 32 bits. */
    TXS_MIPS_CODING,
    TXS_MIPS_FLIP, /* The bits of each word that the coding inverts. */
    TXS_MIPS_ACCESS,
    TXS_MIPS_TEXEL_SHIFT, /* The logarithm of a texel's bytes. */
    TXS_MIPS_PART_BYTES,  /* Those of a texel, but at most 4. */
    TXS_MIPS_RAGGED,      /* Whether the rows that are loaded may end within a chunk. */
    TXS_MIPS_HALVINGS,    /* The steps that a job may take in registers: 0, 1 or 2. */
    TXS_MIPS_WEIGHS,      /* Whether steps may go by TXS_MIPS_WEIGH. */
    TXS_MIPS_REGISTERS,   /* The most that a thread may have. */
    TXS_MIPS_HAS_DOTS,    /* Whether the GPU has dp2a, which weighs two bytes at once. */
};

/* How the lanes of a word are reduced. Integers are unsigned. */
enum {
    TXS_MIPS_MEAN_8,
    TXS_MIPS_MEAN_16,
    TXS_MIPS_MEAN_32,
    TXS_MIPS_MEAN_PACKED,
    TXS_MIPS_MEAN_SRGB,
    TXS_MIPS_MEAN_HALF,
    TXS_MIPS_MEAN_FLOAT,
    TXS_MIPS_MAX_8,
    TXS_MIPS_MAX_16,
    TXS_MIPS_MAX_32,
    TXS_MIPS_MAX_PACKED,
};

/* How a stored word becomes one that the arithmetic takes. */
enum {
    TXS_MIPS_FLIPPED,
    TXS_MIPS_SNORM_8, /* The lowest code counts as the one above it. */
    TXS_MIPS_SNORM_16,
    TXS_MIPS_ORDERED_16, /* Floats become integers in the same order, and NaN becomes 0. */
    TXS_MIPS_ORDERED_32,
};

/* The ways to get a level's tile. */
enum {
    TXS_MIPS_LOAD,
    TXS_MIPS_BOX,   /* From a level whose sides are even, or 1. */
    TXS_MIPS_WEIGH, /* From any level. */
};

enum {
    TXS_MIPS_MAX_SIDE = 32768,
    TXS_MIPS_MAX_STEPS = 17, /* Every level of that side, and one of them again for a relay. */
    TXS_MIPS_MAX_THREADS = 1024,
    TXS_MIPS_CHUNK = 16,       /* The bytes of one load. */
    TXS_MIPS_RELAY_HEAD = 32,  /* A cache sector for the count of started blocks. */
    TXS_MIPS_RELAY_GROWTH = 2, /* Marks double the bytes of a relay's texels. */
};

/* For a quotient q below 2^24, (dividend >> shift) * reciprocal / 2^32 is above q - 1/2. */
typedef struct txs_mips_whole_divisor {
    unsigned shift;
    unsigned reciprocal;
    unsigned narrow_reciprocal; /* For dividends of 32 bits: the nearest to 2^32 / total. */
} txs_mips_whole_divisor;

typedef struct txs_mips_real_divisor {
    float high; /* These two add up to the total. */
    float low;
} txs_mips_real_divisor;

/* The sum of a footprint's weights, and what it takes to divide by that. */
typedef struct txs_mips_divisor {
    unsigned long long total;
    float reciprocal; /* Rounded down. */
    union {
        txs_mips_whole_divisor whole;
        txs_mips_real_divisor real;
    };
} txs_mips_divisor;

/* One level, and how a block gets its tile of it. */
typedef struct txs_mips_step {
    unsigned way;
    unsigned size[3];  /* In texels, along x too. */
    unsigned share[3]; /* From one block's tile to the next. */
    /* The share and a rim: below an odd side, footprints reach into the next tile. */
    unsigned extent[3];
    unsigned offset; /* These three are bytes in shared memory. */
    unsigned row_pitch;
    unsigned slice_pitch;
    /* Items lie on a grid. One is what a thread loads at once, or all the words that it makes. */
    unsigned walk; /* How many those are, along the last axis. */
    unsigned across[2];
    unsigned inverse[2]; /* UINT32_MAX / across. */
    unsigned items;      /* 0 in a relay. */
    unsigned threads;    /* The others leave, to make room for other blocks. */
} txs_mips_step;

/*
 * A load after the first step is a relay: each block hands its tile of that level over in plain
 * memory, and one block loads them all and goes on alone.
 */
typedef struct txs_mips_job {
    unsigned long long relay; /* The first slice's memory. */
    unsigned relay_stride;
    unsigned first_slice; /* For layers and faces, which the grid's z counts. */
    unsigned step_count;
    unsigned relay_step; /* Or 0. */
    unsigned halvings;   /* TXS_MIPS_HALVINGS, or 0. */
    unsigned first_wave; /* About as many blocks as the GPU has multiprocessors. */
    /* Steps hold no surface or divisor, since a small level waits for each cache line it reads. */
    unsigned long long surfaces[TXS_MIPS_MAX_STEPS];
    txs_mips_step steps[TXS_MIPS_MAX_STEPS];
    txs_mips_divisor divisors[TXS_MIPS_MAX_STEPS];
} txs_mips_job;

#endif
