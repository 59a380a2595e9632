/* Where each texel of a target lies in its source, and how far apart. It is both C and CUDA C. */
#ifndef TXS_PTX_BLEND_MAP_H
#define TXS_PTX_BLEND_MAP_H

#include "blend/window.h"

/* The surface that a source or a target covers. */
enum {
    TXS_FLAT,
    TXS_CUBE,
    TXS_PANORAMA
};

enum {
    TXS_FACES = 6
};

/* What is the same for all texels, and a constant in a kernel. */
typedef struct txs_blend_mode {
    unsigned filter;
    int axes;
    unsigned address[3];
    unsigned from, to;
    bool given; /* Coordinates take the matrix's place. */
    bool layered;
} txs_blend_mode;

typedef struct txs_blend_map {
    /* From a texel's x, y, z and 1 to its position, counted from centres, with 32 fraction bits. */
    long long matrix[3][4];
    float turn[3][3];  /* In its place, from the target's directions to the source's. */
    txs_window window; /* The matrix's. */
    float widest;      /* Of a window that is shaped for each texel. */
    float scale[3];    /* From a given coordinate to a position. */
    int origin[3];     /* Is then taken off. With layers, the last is taken off the layer. */
    float border[4];
    int size[3];
    int count[3];
    unsigned first_layer;
    unsigned last_layer;
} txs_blend_map;

/* Positions are held within this, which leaves room in an int for any window. */
#define TXS_BLEND_FAR 0x1p29F

/* A mean times this lies above a tie that it stands for, in spite of a few roundings. */
#define TXS_TIE_LIFT (1 + 0x1p-22F)

/* A position is rounded to 22 bits, so that a step's rounding leaves a whole position whole. */
TEXSURF_TEXEL_FN txs_split txs_split_fixed(long long position)
{
    position += 1 << 9;
    txs_split split = {(int)(position >> 32), (float)((unsigned)position >> 10) * 0x1p-22F};
    return split;
}

/* For a matrix that only scales and shifts. */
TEXSURF_TEXEL_FN txs_split txs_scaled_position(const txs_blend_map *map, int axis, int texel)
{
    return txs_split_fixed(map->matrix[axis][3] + map->matrix[axis][axis] * texel);
}

/* From a position that counts from the edge. */
TEXSURF_TEXEL_FN txs_split txs_split_float(float position)
{
    position = txs_held(position, -TXS_BLEND_FAR, TXS_BLEND_FAR);
    int whole = txs_floor(position);
    float rest = position - (float)whole;
    txs_split split = {whole - (rest < 0.5F), rest + (rest < 0.5F ? 0.5F : -0.5F)};
    return split;
}

#endif
