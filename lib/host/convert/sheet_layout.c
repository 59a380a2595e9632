#include "host/convert/sheet_layout.h"

#include "core/base/arithmetic.h"

enum {
    TILE_GAP = 2,
    LEVEL_GAP = 8,
    /* The rows of a 1D shape share this many of the sheet's, within limits for each. */
    BANDS_HEIGHT = 512,
    MAX_BAND_HEIGHT = 16,
    MIN_PARTED_BAND_HEIGHT = 4,
    /* No run crosses the end of a piece. */
    PIECE_WIDTH = 8 * TXS_RUN_TEXELS,
    MAX_PNG_SIZE = INT32_MAX
};

static bool is_1d(const texsurf_array_desc *desc)
{
    return txs_shape_of(desc->shape)->axes == 1;
}

static uint64_t slices_of(const texsurf_level_info *level)
{
    return level->bytes / level->slice_bytes;
}

/* The fewest columns that make level 0 as wide as it is high. A cube's faces stay in one row. */
static uint64_t choose_columns(const texsurf_level_info *level)
{
    uint64_t slices = slices_of(level);
    uint64_t tile_width = (uint64_t)level->width + TILE_GAP;
    uint64_t tile_height = (uint64_t)level->height + TILE_GAP;
    uint64_t columns = level->faces;
    while (columns < slices && columns * tile_width < txs_divide_up(slices, columns) * tile_height)
        columns += level->faces;
    return columns;
}

static txs_grid size_grid(const txs_sheet_layout *layout, const texsurf_array_desc *desc,
                          uint32_t index, uint64_t columns)
{
    texsurf_level_info level = txs_desc_level(desc, index);
    txs_grid grid = {
        .slices = slices_of(&level),
        .tile_width = is_1d(desc) && level.width > PIECE_WIDTH ? PIECE_WIDTH : level.width,
        .tile_height = level.height * layout->row_size,
    };
    uint64_t tiles = grid.slices * txs_divide_up(level.width, grid.tile_width);
    grid.columns = TXS_MIN(columns, tiles);
    grid.width = grid.columns * ((uint64_t)grid.tile_width + layout->gap) - layout->gap;
    grid.height = txs_divide_up(tiles, grid.columns) * ((uint64_t)grid.tile_height + layout->gap) -
                  layout->gap;
    return grid;
}

/* The smaller levels run along the longer edge of level 0. Bands all stand below one another. */
static void place_grid(txs_grid *levels, uint32_t index, bool bands)
{
    const txs_grid *before = &levels[index - 1];
    bool wide = levels[0].width > levels[0].height;
    bool below = bands || (index == 1 ? wide : !wide);
    levels[index].x = before->x + (below ? 0 : before->width + LEVEL_GAP);
    levels[index].y = before->y + (below ? before->height + LEVEL_GAP : 0);
}

static texsurf_status note_layout(const txs_sheet_layout *layout, const texsurf_array_desc *desc,
                                  texsurf_report *report, texsurf_error *err)
{
    const txs_shape *shape = txs_shape_of(desc->shape);
    const txs_grid *first = &layout->levels[0];
    if (first->slices > 1)
        TXS_TRY(txs_note(report, err,
                         "the sheet shows %" PRIu64 " %s in reading order, %" PRIu64 " to a row",
                         first->slices,
                         shape->faces > 1 ? "faces (+X -X +Y -Y +Z -Z)"
                         : shape->layered ? "layers"
                                          : "slices",
                         first->columns));
    if (layout->row_size > 1)
        TXS_TRY(txs_note(report, err, "each row is drawn %u pixels high", layout->row_size));
    if (first->tile_width < desc->width)
        TXS_TRY(txs_note(report, err, "rows go on further down after every %u texels",
                         first->tile_width));
    return TEXSURF_OK;
}

texsurf_status txs_sheet_lay_out(const texsurf_array_desc *desc, uint32_t columns,
                                 texsurf_report *report, txs_sheet_layout *out, texsurf_error *err)
{
    *out = (txs_sheet_layout){.gap = TILE_GAP, .row_size = 1};
    texsurf_level_info first = txs_desc_level(desc, 0);
    if (is_1d(desc)) {
        uint64_t bands = slices_of(&first) * txs_divide_up(first.width, PIECE_WIDTH);
        out->row_size = (uint32_t)TXS_MIN(txs_divide_up(BANDS_HEIGHT, bands), MAX_BAND_HEIGHT);
        out->gap = out->row_size < MIN_PARTED_BAND_HEIGHT ? 0 : TILE_GAP;
    }
    uint64_t across = columns ? columns : is_1d(desc) ? 1 : choose_columns(&first);

    uint64_t width = 0;
    uint64_t height = 0;
    for (uint32_t level = 0; level < desc->levels; level++) {
        txs_grid *grid = &out->levels[level];
        *grid = size_grid(out, desc, level, across);
        if (level > 0)
            place_grid(out->levels, level, is_1d(desc));
        width = TXS_MAX(width, grid->x + grid->width);
        height = TXS_MAX(height, grid->y + grid->height);
    }
    if (width > MAX_PNG_SIZE || height > MAX_PNG_SIZE)
        return txs_fail_rule(err, TEXSURF_RULE_SHEET_SIZE,
                             "the sheet would be %" PRIu64 "x%" PRIu64 "; a PNG has at most %d "
                             "pixels a side: change sheet.columns, or draw part of the image",
                             width, height, MAX_PNG_SIZE);
    out->width = (uint32_t)width;
    out->height = (uint32_t)height;
    return note_layout(out, desc, report, err);
}

uint64_t txs_sheet_place(const txs_sheet_layout *layout, const txs_run *run)
{
    const txs_grid *grid = &layout->levels[run->level];
    uint64_t tile = run->x / grid->tile_width * grid->slices + run->slice;
    uint64_t x =
        tile % grid->columns * (grid->tile_width + layout->gap) + run->x % grid->tile_width;
    uint64_t y = tile / grid->columns * (grid->tile_height + layout->gap) + run->y;
    return (grid->y + y) * layout->width + grid->x + x;
}
