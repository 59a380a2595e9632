#include "core/model/tiles.h"

texsurf_array_desc txs_tiling_desc(const texsurf_tiling *tiling)
{
    return *TEXSURF_ARRAY_DESC(.shape = tiling->shape, .format = tiling->format,
                               .width = tiling->width, .height = tiling->height,
                               .depth = tiling->depth, .layers = tiling->layers,
                               .levels = tiling->levels);
}

static uint32_t tiles_along(uint32_t size, uint32_t level, uint32_t tile)
{
    return (uint32_t)txs_divide_up(txs_level_size(size, level), tile);
}

txs_tile_box txs_tiles_of_level(const texsurf_tiling *tiling, uint32_t level)
{
    txs_tile_box box = {0};
    for (uint32_t i = 0; i <= level; i++) {
        box.first += box.slice_step * box.count[2];
        box.count[0] = box.row_step = tiles_along(tiling->width, i, tiling->tile_width);
        box.count[1] = tiles_along(tiling->height, i, tiling->tile_height);
        box.count[2] = tiles_along(tiling->depth, i, tiling->tile_depth) * tiling->layers;
        box.slice_step = box.count[0] * box.count[1];
    }
    return box;
}

static uint32_t first_of_tails(const texsurf_tiling *tiling)
{
    return tiling->tiles - tiling->tails * tiling->tail_tiles;
}

static txs_tile_box one_row(uint32_t first, uint32_t count)
{
    return (txs_tile_box){.first = first, .count = {count, 1, 1}};
}

/* In the units of a txs_box. */
static uint32_t tile_size(const texsurf_tiling *tiling, int axis)
{
    uint32_t edge = txs_format_of(tiling->format)->block_edge;
    return axis == 2 ? tiling->tile_depth
                     : (axis ? tiling->tile_height : tiling->tile_width) / edge;
}

txs_tile_box txs_tiles_of_box(const texsurf_tiling *tiling, const txs_box *box)
{
    if (txs_box_is_empty(box))
        return (txs_tile_box){0};
    if (box->level >= tiling->tail_level && tiling->tails == 1)
        return one_row(first_of_tails(tiling), tiling->tail_tiles);
    if (box->level >= tiling->tail_level)
        return one_row(first_of_tails(tiling) + box->origin[2] * tiling->tail_tiles,
                       box->count[2] * tiling->tail_tiles);

    txs_tile_box tiles = txs_tiles_of_level(tiling, box->level);
    const uint32_t steps[3] = {1, tiles.row_step, tiles.slice_step};
    for (int axis = 0; axis < 3; axis++) {
        uint32_t size = tile_size(tiling, axis);
        uint32_t first = box->origin[axis] / size;
        tiles.first += first * steps[axis];
        tiles.count[axis] = (box->origin[axis] + box->count[axis] - 1) / size - first + 1;
    }
    return tiles;
}

texsurf_status txs_tiles_of_region(const texsurf_tiling *tiling, const texsurf_region *region,
                                   txs_tile_box *out, texsurf_error *err)
{
    texsurf_array_desc desc = txs_tiling_desc(tiling);
    txs_box box;
    TXS_TRY(txs_region_resolve(&desc, region, &box, err));
    *out = region ? txs_tiles_of_box(tiling, &box) : one_row(0, tiling->tiles);
    return TEXSURF_OK;
}

static texsurf_status check_whole_tail(const texsurf_tiling *tiling, const txs_box *box,
                                       const txs_box *level, texsurf_error *err)
{
    if (box->level == tiling->tail_level && box->count[0] == level->count[0] &&
        box->count[1] == level->count[1] && (tiling->tails > 1 || box->count[2] == level->count[2]))
        return TEXSURF_OK;
    if (tiling->tail_level == 0)
        return txs_fail_rule(err, TEXSURF_RULE_TILE_REGION,
                             "region is part of an array that is %s, and so is mapped in one "
                             "piece: pass NULL",
                             tiling->backing == TEXSURF_BACKING_DEFERRED
                                 ? "deferred"
                                 : "shorter than a tile on some axis");
    return txs_fail_rule(err, TEXSURF_RULE_TILE_REGION,
                         "region lies in level %u; the levels from %u on share a tail, which is "
                         "mapped in one piece: name the whole of level %u",
                         box->level, tiling->tail_level, tiling->tail_level);
}

static texsurf_status check_whole_tiles(const texsurf_tiling *tiling, const txs_box *box,
                                        const txs_box *level, texsurf_error *err)
{
    for (int axis = 0; axis < 3; axis++) {
        uint32_t size = tile_size(tiling, axis);
        uint32_t end = box->origin[axis] + box->count[axis];
        uint32_t edge = axis < 2 ? txs_format_of(tiling->format)->block_edge : 1;
        if (box->origin[axis] % size != 0 || (end % size != 0 && end != level->count[axis]))
            return txs_fail_rule(err, TEXSURF_RULE_TILE_REGION,
                                 "region runs from %c = %u to %u; a tile has %u texels on that "
                                 "axis: start at a multiple of that, and end at one or at the edge",
                                 "xyz"[axis], box -> origin[axis] * edge, end * edge, size * edge);
    }
    return TEXSURF_OK;
}

texsurf_status txs_whole_tiles_of_region(const texsurf_tiling *tiling, const texsurf_region *region,
                                         txs_tile_box *out, texsurf_error *err)
{
    TXS_TRY(txs_tiles_of_region(tiling, region, out, err));
    if (!region || out->count[0] == 0)
        return TEXSURF_OK;

    texsurf_array_desc desc = txs_tiling_desc(tiling);
    txs_box box;
    txs_box level;
    TXS_TRY(txs_region_resolve(&desc, region, &box, err));
    TXS_TRY(txs_region_resolve(&desc, TEXSURF_REGION(.level = box.level), &level, err));
    return box.level < tiling->tail_level ? check_whole_tiles(tiling, &box, &level, err)
                                          : check_whole_tail(tiling, &box, &level, err);
}

static texsurf_region whole_level(const texsurf_tiling *tiling, uint32_t level)
{
    return *TEXSURF_REGION(.level = level, .width = txs_level_size(tiling->width, level),
                           .height = txs_level_size(tiling->height, level),
                           .depth = txs_level_size(tiling->depth, level), .layers = 1,
                           .faces = txs_shape_of(tiling->shape)->faces);
}

static txs_tile_run run_in_tail(const texsurf_tiling *tiling, uint32_t index, uint32_t most)
{
    txs_tile_run run = {whole_level(tiling, tiling->tail_level), .in_tail = true,
                        .tail_offset = index % tiling->tail_tiles};
    run.count = TXS_MIN(most, tiling->tail_tiles - run.tail_offset);
    run.region.layer = index / tiling->tail_tiles;
    run.region.layers = tiling->layers / tiling->tails;
    return run;
}

txs_tile_run txs_tile_run_from(const texsurf_tiling *tiling, uint32_t tile, uint32_t most)
{
    if (tile >= first_of_tails(tiling))
        return run_in_tail(tiling, tile - first_of_tails(tiling), most);

    uint32_t level = 0;
    txs_tile_box all = txs_tiles_of_level(tiling, level);
    while (tile - all.first >= all.slice_step * all.count[2])
        all = txs_tiles_of_level(tiling, ++level);
    uint32_t index = tile - all.first;
    uint32_t column = index % all.row_step;

    texsurf_region region = whole_level(tiling, level);
    uint32_t count = TXS_MIN(most, all.row_step - column);
    region.x = column * tiling->tile_width;
    region.y = index % all.slice_step / all.row_step * tiling->tile_height;
    *(tiling->shape == TEXSURF_SHAPE_3D ? &region.z : &region.layer) =
        index / all.slice_step * tiling->tile_depth;
    region.width = TXS_MIN(region.width - region.x, count * tiling->tile_width);
    region.height = TXS_MIN(region.height - region.y, tiling->tile_height);
    region.depth = TXS_MIN(region.depth - region.z, tiling->tile_depth);
    return (txs_tile_run){region, .count = count};
}

uint32_t txs_count_holes(const uint8_t *resident, const txs_tile_box *tiles, uint32_t *first)
{
    uint32_t holes = 0;
    for (uint32_t row = 0; row < txs_tile_box_rows(tiles); row++) {
        uint32_t start = txs_tile_box_row(tiles, row);
        for (uint32_t tile = start; tile < start + tiles->count[0]; tile++) {
            if (!resident[tile] && holes++ == 0)
                *first = tile;
        }
    }
    return holes;
}

texsurf_status txs_refuse_holes(const texsurf_tiling *tiling, const char *name, uint32_t holes,
                                uint32_t first, texsurf_error *err)
{
    if (tiling->backing == TEXSURF_BACKING_DEFERRED)
        return txs_fail_rule(err, TEXSURF_RULE_TILE_HOLE,
                             "%s is deferred and has no memory, so any access would end the "
                             "context: map it first",
                             name);
    texsurf_region at = txs_tile_run_from(tiling, first, 1).region;
    return txs_fail_rule(err, TEXSURF_RULE_TILE_HOLE,
                         "%s has holes in %u of the tiles to write, first in tile %u, at %u,%u,%u "
                         "of layer %u and level %u; their texels would be dropped: map them first",
                         name, holes, first, at.x, at.y, at.z, at.layer, at.level);
}

texsurf_status txs_check_tile(const texsurf_tiling *tiling, uint64_t tile, texsurf_error *err)
{
    if (tile < tiling->tiles)
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_TILE_RANGE,
                         "tile %" PRIu64 " is named; the array has %u, counted from 0: name one "
                         "of those",
                         tile, tiling->tiles);
}

texsurf_status txs_check_slots(uint32_t pool_tiles, uint32_t first, uint32_t count,
                               texsurf_error *err)
{
    if ((uint64_t)first + count <= pool_tiles)
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_TILE_RANGE,
                         "the slots from %u on must hold %u tiles; the pool has %u in all: start "
                         "earlier, or use a larger pool",
                         first, count, pool_tiles);
}
