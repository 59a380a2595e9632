/* Where the driver puts the levels of a chain, and which of them a texture can reach. */
#include "core/base/arithmetic.h"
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

static uint64_t fill_stacks(uint64_t tiles)
{
    uint64_t stack = 1;
    while (stack < tiles && stack < MAX_STACK)
        stack *= 2;
    return txs_divide_up(tiles, stack) * stack;
}

/* Of one layer, or UINT64_MAX if they are more. */
static uint64_t level_bytes(const texsurf_array_desc *array, const txs_format *format,
                            uint32_t index)
{
    texsurf_array_desc level = txs_desc_of_level(array, index);
    uint64_t row = (uint64_t)txs_format_blocks(format, level.width) * format->block_bytes;
    uint64_t across = txs_divide_up(row, TILE_BYTES);
    uint64_t down = txs_divide_up(txs_format_blocks(format, level.height), TILE_ROWS);
    uint64_t column =
        array->shape == TEXSURF_SHAPE_3D ? down * fill_stacks(level.depth) : fill_stacks(down);
    uint64_t bytes;
    return __builtin_mul_overflow(across * TILE_BYTES * TILE_ROWS, column, &bytes) ? UINT64_MAX
                                                                                   : bytes;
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
