/* Where the driver puts the levels of a chain, and which of them a texture can reach. */
#include "core/check/chain.h"

#include "core/check/texture.h"

/*
 * The driver stores a level in tiles. They are stacked up to 16 high in a plane, or up to 16 deep
 * in a volume, and the stacks shrink by halves for as long as a small level still fits in one.
 */
enum {
    TILE_BYTES = 64,
    TILE_ROWS = 8,
    MAX_STACK = 16
};

/* The driver keeps a level's offset in 32 bits. */
static const uint64_t reach = UINT64_C(1) << 32;

static uint64_t round_up(uint64_t value, uint64_t step)
{
    return txs_divide_up(value, step) * step;
}

static uint32_t stack_for(uint64_t tiles, uint32_t most)
{
    uint32_t stack = 1;
    while (stack < tiles && stack < most)
        stack *= 2;
    return stack;
}

static uint64_t fill_stacks(uint64_t tiles, uint32_t most)
{
    return round_up(tiles, stack_for(tiles, most));
}

/* The rows of a plane's stack at level 0, whose texels would fill two thirds of it at least. */
static uint32_t stack_rows(const texsurf_array_desc *array)
{
    uint32_t rows = txs_format_blocks(txs_format_of(array->format), array->height);
    uint32_t most = MAX_STACK;
    while (most > 1 && most * TILE_ROWS > 3ULL * array->height / 2)
        most /= 2;
    return stack_for(txs_divide_up(rows, TILE_ROWS), most) * TILE_ROWS;
}

/* Of one layer, or UINT64_MAX if they are more. */
static uint64_t stacked_bytes(const texsurf_array_desc *array, const txs_format *format,
                              uint32_t index, uint32_t most_high, uint32_t most_deep)
{
    texsurf_array_desc level = txs_desc_of_level(array, index);
    uint64_t row = (uint64_t)txs_format_blocks(format, level.width) * format->block_bytes;
    uint64_t across = txs_divide_up(row, TILE_BYTES);
    uint64_t down = txs_divide_up(txs_format_blocks(format, level.height), TILE_ROWS);
    uint64_t column = fill_stacks(down, most_high) * fill_stacks(level.depth, most_deep);
    uint64_t bytes;
    return __builtin_mul_overflow(across * TILE_BYTES * TILE_ROWS, column, &bytes) ? UINT64_MAX
                                                                                   : bytes;
}

static uint64_t level_bytes(const texsurf_array_desc *array, const txs_format *format,
                            uint32_t index)
{
    bool volume = array->shape == TEXSURF_SHAPE_3D;
    return stacked_bytes(array, format, index, volume ? 1 : MAX_STACK, MAX_STACK);
}

uint64_t txs_chain_stacked_bytes(const texsurf_array_desc *array, uint32_t level, uint32_t height,
                                 uint32_t depth)
{
    const txs_format *format = txs_format_of(array->format);
    return stacked_bytes(array, format, level, txs_format_blocks(format, height) / TILE_ROWS,
                         depth);
}

uint32_t txs_chain_reachable_levels(const texsurf_array_desc *array, const txs_format *format)
{
    uint32_t level = 0;
    for (uint64_t left = reach; level < array->levels && left > 0; level++) {
        uint64_t bytes = level_bytes(array, format, level);
        left -= TXS_MIN(bytes, left);
    }
    return level;
}

uint64_t txs_chain_offset(const texsurf_array_desc *array, uint32_t level)
{
    uint64_t offset = 0;
    while (level-- > 0)
        offset += level_bytes(array, txs_format_of(array->format), level);
    return offset;
}

static uint32_t slices_of(const texsurf_array_desc *array)
{
    return array->layers * txs_shape_of(array->shape)->faces;
}

/* A layer starts with a whole stack. */
static uint64_t layer_bytes(const texsurf_array_desc *array)
{
    return round_up(txs_chain_offset(array, array->levels),
                    (uint64_t)stack_rows(array) * TILE_BYTES);
}

uint64_t txs_chain_bytes(const texsurf_array_desc *array)
{
    return layer_bytes(array) * slices_of(array);
}

uint64_t txs_chain_image_bytes(const texsurf_array_desc *array)
{
    uint64_t layer = txs_chain_offset(array, array->levels > 1 ? txs_desc_max_levels(array) : 1);
    uint64_t stack = (uint64_t)stack_rows(array) * TILE_BYTES;
    return slices_of(array) == 1 ? layer : round_up(layer, stack) * slices_of(array);
}

texsurf_array_desc txs_chain_tail(const texsurf_array_desc *array, uint32_t first)
{
    texsurf_array_desc tail = txs_desc_of_level(array, first);
    tail.flags = array->flags;
    tail.levels = array->levels - first;
    return tail;
}

/*
 * An array's level 0 may get a lower stack than it would within a chain, unless it fills the
 * highest. Layers would not lie as far apart as the chain's.
 */
uint32_t txs_chain_count_tails(const texsurf_array_desc *array)
{
    const txs_format *format = txs_format_of(array->format);
    uint32_t count = 0;
    for (texsurf_array_desc tail = *array;
         txs_chain_reachable_levels(&tail, format) < tail.levels;) {
        tail = txs_chain_tail(array, ++count);
        bool high = array->shape == TEXSURF_SHAPE_3D
                        ? tail.depth >= MAX_STACK
                        : txs_format_blocks(format, tail.height) >= MAX_STACK * TILE_ROWS;
        if (!high || slices_of(array) > 1)
            return 0;
    }
    return count;
}

/* Blocks round up from level to level, and integers round down, so the two may part at some level.
 */
static bool is_level_alike(const texsurf_array_desc *blocks, const texsurf_array_desc *integers,
                           uint32_t level)
{
    const txs_format *format = txs_format_of(blocks->format);
    texsurf_array_desc ours = txs_desc_of_level(blocks, level);
    texsurf_array_desc theirs = txs_desc_of_level(integers, level);
    return theirs.width >= txs_format_blocks(format, ours.width) &&
           theirs.height >= txs_format_blocks(format, ours.height) &&
           level_bytes(blocks, format, level) ==
               level_bytes(integers, txs_format_of(integers->format), level);
}

uint32_t txs_chain_as_integers(const texsurf_array_desc *blocks, texsurf_array_desc *out)
{
    const txs_format *format = txs_format_of(blocks->format);
    bool volume = blocks->shape == TEXSURF_SHAPE_3D;
    *out = *blocks;
    out->format = format->block_bytes == 8 ? TEXSURF_FORMAT_RG32_UINT : TEXSURF_FORMAT_RGBA32_UINT;
    out->flags = TEXSURF_ARRAY_SURFACE | TEXSURF_ARRAY_MIPMAPPED;
    /* Filled up to whole tiles, so that more levels hold all their blocks. */
    out->width = (uint32_t)round_up(txs_format_blocks(format, blocks->width),
                                    TILE_BYTES / format->block_bytes);
    out->height = (uint32_t)round_up(txs_format_blocks(format, blocks->height), TILE_ROWS);
    /* With fewer rows than the blocks' stack has, the driver gives integers a lower one. */
    if (txs_shape_of(blocks->shape)->faces > 1)
        out->height = out->width;
    else if (!volume)
        out->height = TXS_MAX(out->height, stack_rows(blocks));
    out->levels = TXS_MIN(blocks->levels, txs_desc_max_levels(out));

    if (volume ? blocks->depth == 1 : out->height < stack_rows(blocks))
        return 0;
    if (slices_of(blocks) > 1 && layer_bytes(out) != layer_bytes(blocks))
        return 0;
    uint32_t alike = 0;
    while (alike < out->levels && is_level_alike(blocks, out, alike))
        alike++;
    if (slices_of(blocks) == 1)
        out->levels = alike;
    return alike;
}

void txs_check_chain_offsets(txs_checker *checker, const texsurf_array_desc *array,
                             const txs_format *format, uint32_t first, uint32_t last)
{
    uint32_t reachable = txs_chain_reachable_levels(array, format);
    if (last >= reachable)
        txs_refuse(checker, TEXSURF_RULE_CHAIN_OFFSET,
                   "level %u starts 4 GiB or more into the chain of %ux%ux%u %s; a texture on the "
                   "chain reads zeros from level %u on: show the levels before that, or one level "
                   "on its own, with no mip filter",
                   first > reachable ? first : reachable, array->width, array->height, array->depth,
                   format->name, reachable);
}
