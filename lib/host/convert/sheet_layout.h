/* Where the texels of an image go on its sheet. */
#ifndef TXS_HOST_CONVERT_SHEET_LAYOUT_H
#define TXS_HOST_CONVERT_SHEET_LAYOUT_H

#include "host/convert/runs.h"

/* A level, as a grid of tiles: its slices, or for a 1D shape the pieces that they are cut into. */
typedef struct txs_grid {
    uint64_t x, y, width, height;
    uint64_t slices;
    uint64_t columns;
    uint32_t tile_width, tile_height;
} txs_grid;

typedef struct txs_sheet_layout {
    uint32_t width, height;
    uint32_t gap;      /* Between the tiles of a level. */
    uint32_t row_size; /* How many rows of the sheet show one row of texels. */
    txs_grid levels[TXS_MAX_LEVELS];
} txs_sheet_layout;

/* Lay out a resolved descriptor, and note how to read the sheet. With 0 columns, it chooses. */
texsurf_status txs_sheet_lay_out(const texsurf_array_desc *desc, uint32_t columns,
                                 texsurf_report *report, txs_sheet_layout *out, texsurf_error *err);

/* The index of the sheet's texel where a run starts. */
uint64_t txs_sheet_place(const txs_sheet_layout *layout, const txs_run *run);

#endif
