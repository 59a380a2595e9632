#include "core/check/backing.h"

#include "core/base/abi.h"
#include "core/check/chain.h"

#include <string.h>

enum {
    MOST_TAIL_TILES = 1 << 16,
    SURFACE_ROW_STEP = 64,
};

const char *texsurf_backing_get_name(texsurf_backing backing)
{
    static const char *const names[] = {"dense", "sparse", "deferred"};
    return backing < TXS_COUNT(names) ? names[backing] : NULL;
}

/* The standard shapes of Direct3D and Vulkan, in texels or blocks of 1, 2, 4, 8 and 16 bytes. */
static void set_tile_shape(texsurf_tiling *tiling)
{
    static const uint16_t planes[][3] = {
        {256, 256, 1}, {256, 128, 1}, {128, 128, 1}, {128, 64, 1}, {64, 64, 1}};
    static const uint16_t volumes[][3] = {
        {64, 32, 32}, {32, 32, 32}, {32, 32, 16}, {32, 16, 16}, {16, 16, 16}};
    const txs_format *format = txs_format_of(tiling->format);
    const uint16_t *shape =
        (tiling->shape == TEXSURF_SHAPE_3D ? volumes : planes)[__builtin_ctz(format->block_bytes)];
    tiling->tile_width = shape[0] * format->block_edge;
    tiling->tile_height = shape[1] * format->block_edge;
    tiling->tile_depth = shape[2];
}

/* With so many texels to spare, as a block that the edge cuts has. */
static bool holds_a_tile(const texsurf_tiling *tiling, uint32_t level, uint32_t spare)
{
    return txs_level_size(tiling->width, level) >= tiling->tile_width - spare &&
           txs_level_size(tiling->height, level) >= tiling->tile_height - spare &&
           txs_level_size(tiling->depth, level) >= tiling->tile_depth;
}

/* The driver measures level 0 in texels, and the others in blocks. */
static uint32_t find_tail_level(const texsurf_tiling *tiling)
{
    uint32_t spare = txs_format_of(tiling->format)->block_edge - 1;
    uint32_t level = 0;
    while (level < tiling->levels && holds_a_tile(tiling, level, level ? spare : 0))
        level++;
    return level;
}

/* All but the counts of tiles. */
static texsurf_tiling shape_tiles(const texsurf_array_desc *array, texsurf_backing backing)
{
    texsurf_tiling tiling = {sizeof tiling, backing,       array->shape,
                             array->format, array->width,  array->height,
                             array->depth,  array->layers, .levels = array->levels};
    if (backing == TEXSURF_BACKING_SPARSE) {
        set_tile_shape(&tiling);
        tiling.tail_level = find_tail_level(&tiling);
    }
    if (tiling.tail_level < tiling.levels)
        tiling.tails = tiling.tail_level == 0 ? 1 : tiling.layers;
    return tiling;
}

/* Of one layer of a sparse array. In a tail, it is stacked no higher or deeper than a tile. */
static uint64_t level_bytes(const texsurf_tiling *tiling, uint32_t index)
{
    texsurf_array_desc array = txs_tiling_desc(tiling);
    if (index >= tiling->tail_level)
        return txs_chain_stacked_bytes(&array, index, tiling->tile_height, tiling->tile_depth);
    texsurf_array_desc level = txs_desc_of_level(&array, index);
    return txs_divide_up(level.width, tiling->tile_width) *
           txs_divide_up(level.height, tiling->tile_height) *
           txs_divide_up(level.depth, tiling->tile_depth) * TEXSURF_TILE_BYTES;
}

static uint64_t bytes_of_levels(const texsurf_tiling *tiling, uint32_t first, uint32_t end)
{
    uint64_t bytes = 0;
    for (uint32_t level = first; level < end; level++)
        bytes += level_bytes(tiling, level);
    return bytes;
}

static bool count_tiles(texsurf_tiling *tiling, uint64_t tail_tiles)
{
    uint64_t tiles = bytes_of_levels(tiling, 0, tiling->tail_level) / TEXSURF_TILE_BYTES;
    tiles = tiles * tiling->layers + tail_tiles * tiling->tails;
    tiling->tail_tiles = (uint32_t)tail_tiles;
    tiling->tiles = (uint32_t)tiles;
    return tiles <= UINT32_MAX;
}

bool txs_tiling_of(const texsurf_array_desc *array, texsurf_backing backing, texsurf_tiling *out)
{
    *out = shape_tiles(array, backing);
    uint64_t tail = out->tail_level == 0 ? txs_chain_bytes(array)
                                         : bytes_of_levels(out, out->tail_level, out->levels);
    return count_tiles(out, txs_divide_up(tail, TEXSURF_TILE_BYTES));
}

texsurf_status txs_fit_tails(texsurf_tiling *tiling, const char *field, uint64_t tiles,
                             texsurf_error *err)
{
    uint32_t others = tiling->tiles - tiling->tails * tiling->tail_tiles;
    if (tiles == tiling->tiles || (tiling->tails && tiles > others && tiles <= UINT32_MAX &&
                                   (tiles - others) % tiling->tails == 0)) {
        count_tiles(tiling, (tiles - others) / TXS_MAX(tiling->tails, 1));
        return TEXSURF_OK;
    }
    return txs_fail_rule(err, TEXSURF_RULE_TILE_RANGE,
                         "%s is %" PRIu64 "; the array has %u tiles: give a byte for each", field,
                         tiles, tiling->tiles);
}

/* Tiles pad a sparse array's levels further than a dense one's. */
static uint32_t count_reachable_levels(const texsurf_array_desc *array, texsurf_backing backing)
{
    texsurf_tiling tiling = shape_tiles(array, backing);
    if (tiling.tail_level == 0)
        return txs_chain_reachable_levels(array, txs_format_of(array->format));
    uint32_t levels = 1;
    while (levels < array->levels && bytes_of_levels(&tiling, 0, levels) <= UINT32_MAX)
        levels++;
    return levels;
}

void txs_check_backing_exists(txs_checker *checker, const texsurf_profile *profile,
                              texsurf_backing backing)
{
    bool sparse = backing == TEXSURF_BACKING_SPARSE;
    if (backing != TEXSURF_BACKING_DENSE &&
        !profile->limits[sparse ? TEXSURF_LIMIT_HAS_SPARSE : TEXSURF_LIMIT_HAS_DEFERRED])
        txs_refuse(checker, TEXSURF_RULE_BACKING_DEVICE,
                   "the array is %s, and this device has no such arrays: use a dense one",
                   texsurf_backing_get_name(backing));
}

bool txs_can_have_backing(texsurf_shape shape, texsurf_backing backing)
{
    return backing != TEXSURF_BACKING_SPARSE || (!txs_is_1d(shape) && !txs_is_cube(shape));
}

static void check_tail(txs_checker *checker, const texsurf_array_desc *array,
                       const texsurf_tiling *tiling)
{
    uint32_t spare = txs_format_of(array->format)->block_edge - 1;
    uint32_t last = TXS_MAX(tiling->tail_level, 1) - 1;
    if (array->flags & TEXSURF_ARRAY_MIPMAPPED && holds_a_tile(tiling, last, spare) &&
        !holds_a_tile(tiling, last, 0))
        txs_refuse(checker, TEXSURF_RULE_BACKING_LAYOUT,
                   "size is %ux%u; level %u fills a tile in blocks but not in texels, and the "
                   "driver then misjudges the tail: use %ux%u",
                   array->width, array->height, last,
                   TXS_MAX(array->width, tiling->tile_width << last),
                   TXS_MAX(array->height, tiling->tile_height << last));
    if (tiling->tail_tiles > MOST_TAIL_TILES)
        txs_refuse(checker, TEXSURF_RULE_BACKING_LAYOUT,
                   "the tail has %u tiles; the driver cannot map those from 4 GiB on: make the "
                   "array at least %ux%ux%u, or use a deferred one",
                   tiling->tail_tiles, tiling->tile_width, tiling->tile_height, tiling->tile_depth);
}

void txs_check_backing_layout(txs_checker *checker, const texsurf_array_desc *array,
                              texsurf_backing backing)
{
    uint32_t reachable = count_reachable_levels(array, backing);
    texsurf_tiling tiling;
    if (reachable < array->levels)
        txs_refuse(checker, TEXSURF_RULE_BACKING_LAYOUT,
                   "levels is %u; level %u would start 4 GiB or more into this %s array, and lie "
                   "over level 0: use %u at most, or an array for each level",
                   array->levels, reachable, texsurf_backing_get_name(backing), reachable);
    if (!txs_tiling_of(array, backing, &tiling))
        txs_refuse(checker, TEXSURF_RULE_SIZE_OVERFLOW,
                   "size is %ux%ux%u with %u layers; tiles are counted in 32 bits: use several "
                   "arrays",
                   array->width, array->height, array->depth, array->layers);
    else if (backing == TEXSURF_BACKING_SPARSE)
        check_tail(checker, array, &tiling);
}

/* A surface pads rows and layers as a dense array does, where the memory is padded to tiles. */
texsurf_status txs_check_sparse_surfaces(txs_checker *checker, const texsurf_array_desc *array,
                                         uint32_t levels)
{
    texsurf_tiling tiling = shape_tiles(array, TEXSURF_BACKING_SPARSE);
    const txs_format *format = txs_format_of(array->format);
    if (txs_format_is_block(format))
        return TEXSURF_OK;
    if (tiling.tails > 1)
        return txs_refuse(checker, TEXSURF_RULE_SPARSE_SURFACE,
                          "each of the %u layers has a tail, so a surface or a copy on the device "
                          "would misplace them: use %u levels at most, or one layer",
                          array->layers, tiling.tail_level);
    for (uint32_t level = 0; level < levels && level < tiling.tail_level; level++) {
        uint32_t width = txs_level_size(array->width, level);
        uint32_t padding = (tiling.tile_width - width % tiling.tile_width) % tiling.tile_width;
        if (padding * format->block_bytes >= SURFACE_ROW_STEP)
            return txs_refuse(checker, TEXSURF_RULE_SPARSE_SURFACE,
                              "level %u is %u texels wide, and a tile %u; a surface or a copy on "
                              "the device would scramble it: make the width a multiple of %u",
                              level, width, tiling.tile_width,
                              tiling.tile_width << (tiling.tail_level - 1));
    }
    return TEXSURF_OK;
}

/* The flag stays only where surfaces work. A caller who insists on it is told why they do not. */
static void settle_surface_flag(txs_checker *checker, texsurf_array_desc *array, bool insists)
{
    if (txs_check_sparse_surfaces(insists ? checker : &(txs_checker){0}, array, array->levels))
        array->flags &= ~(uint32_t)TEXSURF_ARRAY_SURFACE;
}

texsurf_status txs_check_backed_array(txs_checker *checker, const texsurf_profile *profile,
                                      const texsurf_array_desc *desc, texsurf_backing backing,
                                      texsurf_array_desc *out)
{
    txs_check_array(checker, profile, desc, out);
    if (!texsurf_backing_get_name(backing))
        return txs_refuse(checker, TEXSURF_RULE_UNKNOWN_VALUE,
                          "backing is %u: use a TEXSURF_BACKING_ constant", backing);
    if (!txs_can_have_backing(out->shape, backing))
        txs_refuse(checker, TEXSURF_RULE_SPARSE_SHAPE,
                   "shape is %s; a sparse array is 2d, 2d-layered or 3d: use one of those, or a "
                   "deferred array",
                   txs_shape_of(out->shape)->name);
    if (backing != TEXSURF_BACKING_DENSE && checker->status == TEXSURF_OK)
        txs_check_backing_layout(checker, out, backing);
    texsurf_array_desc asked;
    if (backing == TEXSURF_BACKING_SPARSE && checker->status == TEXSURF_OK &&
        txs_desc_resolve(checker, desc, &asked) == TEXSURF_OK)
        settle_surface_flag(checker, out, asked.flags & TEXSURF_ARRAY_SURFACE);
    txs_check_backing_exists(checker, profile, backing);
    return checker->status;
}

texsurf_status texsurf_check_backing(const texsurf_profile *profile, const texsurf_array_desc *desc,
                                     texsurf_backing backing, texsurf_report *report,
                                     texsurf_error *err)
{
    texsurf_array_desc array;
    return txs_check_backed_array(&(txs_checker){.err = err, .report = report},
                                  txs_profile_or_builtin(profile), desc, backing, &array);
}

static texsurf_status refuse_dense(texsurf_error *err)
{
    return txs_fail_rule(err, TEXSURF_RULE_BACKING_KIND,
                         "the array is dense, and has no tiles: make it sparse or deferred");
}

texsurf_status texsurf_tiling_from_desc(const texsurf_profile *profile,
                                        const texsurf_array_desc *desc, texsurf_backing backing,
                                        texsurf_tiling *out, size_t size, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    texsurf_array_desc array;
    TXS_TRY(txs_check_backed_array(&(txs_checker){.err = err}, txs_profile_or_builtin(profile),
                                   desc, backing, &array));
    if (backing == TEXSURF_BACKING_DENSE)
        return refuse_dense(err);
    texsurf_tiling tiling;
    txs_tiling_of(&array, backing, &tiling);
    txs_struct_write(out, size, &tiling, sizeof tiling);
    return TEXSURF_OK;
}

/* The size of a tail is the driver's to say. All else follows from the array. */
static bool is_consistent(const texsurf_tiling *given)
{
    texsurf_array_desc claimed = txs_tiling_desc(given);
    texsurf_array_desc array;
    if (txs_desc_resolve(&(txs_checker){0}, &claimed, &array) != TEXSURF_OK ||
        !texsurf_backing_get_name(given->backing) ||
        !txs_can_have_backing(array.shape, given->backing))
        return false;
    texsurf_tiling expected = shape_tiles(&array, given->backing);
    return count_tiles(&expected, given->tail_tiles) && (given->tail_tiles || !given->tails) &&
           memcmp(&expected, given, sizeof expected) == 0;
}

texsurf_status txs_tiling_read(texsurf_tiling *ours, const texsurf_tiling *tiling,
                               texsurf_error *err)
{
    TXS_REQUIRE(tiling, err);
    TXS_TRY(TXS_STRUCT_READ(ours, tiling, err));
    if (ours->backing == TEXSURF_BACKING_DENSE)
        return refuse_dense(err);
    if (!is_consistent(ours))
        return txs_fail_rule(
            err, TEXSURF_RULE_CONFLICTING_FIELDS,
            "tiling is not that of any array: pass it as the library filled it in");
    return TEXSURF_OK;
}

texsurf_status texsurf_tiling_get_region(const texsurf_tiling *tiling, uint32_t tile,
                                         texsurf_region *region, size_t size, texsurf_error *err)
{
    TXS_REQUIRE(region, err);
    texsurf_tiling ours;
    TXS_TRY(txs_tiling_read(&ours, tiling, err));
    TXS_TRY(txs_check_tile(&ours, tile, err));
    txs_tile_run run = txs_tile_run_from(&ours, tile, 1);
    txs_struct_write(region, size, &run.region, sizeof run.region);
    return TEXSURF_OK;
}

texsurf_status texsurf_tiling_find_tiles(const texsurf_tiling *tiling, const texsurf_region *region,
                                         uint32_t *tiles, size_t capacity, uint32_t *count,
                                         texsurf_error *err)
{
    TXS_REQUIRE(count, err);
    *count = 0;
    if (capacity > 0)
        TXS_REQUIRE(tiles, err);
    texsurf_tiling ours;
    txs_tile_box box;
    TXS_TRY(txs_tiling_read(&ours, tiling, err));
    TXS_TRY(txs_tiles_of_region(&ours, region, &box, err));
    *count = txs_tile_box_rows(&box) * box.count[0];
    for (uint32_t i = 0; i < *count && i < capacity; i++)
        tiles[i] = txs_tile_box_row(&box, i / box.count[0]) + i % box.count[0];
    return TEXSURF_OK;
}

/* Each step needs the one before, so there is one finding at most. */
static texsurf_status check_mapping(const texsurf_tiling *tiling, const texsurf_region *region,
                                    uint32_t pool_tiles, uint32_t first_slot, texsurf_error *err)
{
    texsurf_tiling ours;
    txs_tile_box box;
    TXS_TRY(txs_tiling_read(&ours, tiling, err));
    TXS_TRY(txs_whole_tiles_of_region(&ours, region, &box, err));
    return txs_check_slots(pool_tiles, first_slot, txs_tile_box_rows(&box) * box.count[0], err);
}

texsurf_status texsurf_check_mapping(const texsurf_tiling *tiling, const texsurf_region *region,
                                     uint32_t pool_tiles, uint32_t first_slot,
                                     texsurf_report *report, texsurf_error *err)
{
    txs_checker checker = {.err = err, .report = report};
    texsurf_error failure;
    if (check_mapping(tiling, region, pool_tiles, first_slot, &failure) != TEXSURF_OK)
        txs_checker_add(&checker, &failure);
    return checker.status;
}
