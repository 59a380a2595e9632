/* Where the driver puts the levels of a chain, and which of them a texture can reach. */
#include "core/check_texture.h"

/* The texture unit adds up the levels of one layer in 32 bits. */
static const uint64_t reach = UINT64_C(1) << 32;

static uint64_t padded_level_bytes(const texsurf_array_desc *level, const txs_format *format)
{
    return (uint64_t)txs_format_blocks(format, level->width) * format->block_bytes *
           txs_format_blocks(format, level->height) * level->depth;
}

void txs_check_chain_offsets(txs_checker *checker, const texsurf_array_desc *array,
                             const txs_format *format, uint32_t first, uint32_t last)
{
    uint64_t offset = 0;
    for (uint32_t level = 0; level <= last; level++) {
        if (level >= first && offset >= reach) {
            txs_refuse(checker, TEXSURF_RULE_CHAIN_OFFSET,
                       "level %u starts %" PRIu64 " bytes into its chain; from 4 GiB on, levels "
                       "sample as zero with a mip filter: show the levels before it, or one level "
                       "with no mip filter",
                       level, offset);
            return;
        }
        texsurf_array_desc one = txs_desc_of_level(array, level);
        offset += padded_level_bytes(&one, format);
    }
}
