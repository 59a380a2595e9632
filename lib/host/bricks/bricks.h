/* Cutting a resampling into bricks, each of which fits a given room with its part of the source. */
#ifndef TXS_HOST_BRICKS_BRICKS_H
#define TXS_HOST_BRICKS_BRICKS_H

#include "host/bricks/part.h"

/* Texels of the source, from `low` to `high` on each axis, before any address mode. */
typedef struct txs_bounds {
    int32_t low[3], high[3];
} txs_bounds;

/* What a brick keeps on the device. */
typedef enum txs_area {
    TXS_AREA_TARGET,
    TXS_AREA_COORDS,
    TXS_AREA_SOURCE,
    TXS_AREA_COEFFICIENTS, /* Unless they take the source's place. */
    TXS_AREAS
} txs_area;

/*
 * Scattered coordinates need more of the source than fits. Then several bricks make the same box,
 * and each keeps the texels whose points lie in its cell of the source.
 */
typedef struct txs_brick {
    txs_box box;
    txs_bounds cell;
    uint64_t texels; /* That it keeps. */
    txs_box made;    /* The box, and any neighbours whose coordinates shape its windows. */
    txs_stretch part[3];
} txs_brick;

enum {
    TXS_BRICKS_IN_FLIGHT = 3, /* One going up, one being made, and one coming down. */
    /* A box or a cell can be halved about 30 times on each axis. */
    TXS_MOST_WAITING_BRICKS = 200
};

typedef struct txs_bricks {
    /* The caller sets these. */
    txs_resample_plan plan;
    txs_source_map map;
    txs_span coords;                 /* On the host, with x first. */
    uint32_t texel_bytes[TXS_AREAS]; /* 0 for an area that is not needed. */
    uint64_t room;                   /* For the areas of one brick. */
    uint64_t tile_bytes;             /* About the least that is worth a copy of its own. */
    uint32_t row_cost;               /* What starting a row adds to a copy, in bytes. */

    uint32_t size[3]; /* Of a brick, before any halving. */
    uint64_t started; /* Bricks of that size. */
    uint32_t waiting;
    txs_brick stack[TXS_MOST_WAITING_BRICKS];
} txs_bricks;

/* Choose the size of bricks, and lower `room` to what they need. */
texsurf_status txs_cut_bricks(txs_bricks *bricks, texsurf_error *err);

/* After the last, this gives one of no texels. */
texsurf_status txs_next_brick(txs_bricks *bricks, txs_brick *out, texsurf_error *err);

/* Lay the brick's areas out from an address on. Returns the bytes that they take. */
uint64_t txs_lay_out_brick(const txs_bricks *bricks, const txs_brick *brick, uint64_t address,
                           txs_span areas[TXS_AREAS]);

/* points.c: bricks under coordinates. */

/* Shrink a brick's box to the points that it keeps, count those, and find what they read. */
void txs_survey_points(const txs_bricks *bricks, txs_brick *brick, txs_bounds *read);

/* Copy the texels that the brick keeps. Both spans start at its box. */
void txs_keep_texels(const txs_bricks *bricks, const txs_brick *brick, const txs_span *to,
                     const txs_span *from);

/* tiles.c: what a turned brick touches of its part. */

enum {
    TXS_MOST_BANDS = 64,
    TXS_MOST_TILES = TXS_MOST_BANDS * TXS_MOST_BANDS
};

/* The volume that the taps of a brick sweep, if each stands for a box with these sides. */
double txs_swept_volume(const txs_source_map *map, const uint32_t size[3], const double sides[3]);

/* The height and the depth of the tiles of a part, as the last two of three sizes. */
void txs_choose_tile(const txs_bricks *bricks, const uint32_t length[3], uint32_t tile[3]);

/* Boxes of the part that hold all of the brick's taps. Returns their count, which may be 0. */
size_t txs_find_tiles(const txs_bricks *bricks, const txs_brick *brick,
                      txs_box tiles[TXS_MOST_TILES]);

#endif
