/* The numbers of tiles: from regions to tiles, and back. */
#ifndef TXS_CORE_MODEL_TILES_H
#define TXS_CORE_MODEL_TILES_H

#include "core/model/region.h"

#include <texsurf/tiling.h>

/* Rows of tiles. The numbers in a row follow one another. The third axis counts z or layers. */
typedef struct txs_tile_box {
    uint32_t first;
    uint32_t count[3];
    uint32_t row_step;
    uint32_t slice_step;
} txs_tile_box;

static inline uint32_t txs_tile_box_rows(const txs_tile_box *box)
{
    return box->count[1] * box->count[2];
}

/* The first tile of a row. */
static inline uint32_t txs_tile_box_row(const txs_tile_box *box, uint32_t row)
{
    return box->first + row / box->count[1] * box->slice_step + row % box->count[1] * box->row_step;
}

/* The array's resolved descriptor, without its flags. */
texsurf_array_desc txs_tiling_desc(const texsurf_tiling *tiling);

/* All tiles of a level before the tail. */
txs_tile_box txs_tiles_of_level(const texsurf_tiling *tiling, uint32_t level);

/* The tiles that a box touches. */
txs_tile_box txs_tiles_of_box(const texsurf_tiling *tiling, const txs_box *box);

/* The same for a caller's region, of which NULL is the whole array. */
texsurf_status txs_tiles_of_region(const texsurf_tiling *tiling, const texsurf_region *region,
                                   txs_tile_box *out, texsurf_error *err);

/* The same, and refuse a region that leaves out part of a tile or of a tail. */
texsurf_status txs_whole_tiles_of_region(const texsurf_tiling *tiling, const texsurf_region *region,
                                         txs_tile_box *out, texsurf_error *err);

/* Some tiles from a given one on, that lie in one row or in one tail. */
typedef struct txs_tile_run {
    texsurf_region region; /* Their texels. In a tail, the whole of its first level. */
    uint32_t count;
    bool in_tail;
    uint32_t tail_offset; /* The tiles of that tail that come before them. */
} txs_tile_run;

/* The longest such run of up to `most` tiles. */
txs_tile_run txs_tile_run_from(const texsurf_tiling *tiling, uint32_t tile, uint32_t most);

/* Count the holes in a table that has a byte for each tile. If there are any, store the first. */
uint32_t txs_count_holes(const uint8_t *resident, const txs_tile_box *tiles, uint32_t *first);

/* The failure of a write that meets so many holes. */
texsurf_status txs_refuse_holes(const texsurf_tiling *tiling, const char *name, uint32_t holes,
                                uint32_t first, texsurf_error *err);

/* Refuse a tile that the array lacks, and slots that the pool lacks. */
texsurf_status txs_check_tile(const texsurf_tiling *tiling, uint64_t tile, texsurf_error *err);
texsurf_status txs_check_slots(uint32_t pool_tiles, uint32_t first, uint32_t count,
                               texsurf_error *err);

#endif
