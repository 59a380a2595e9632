/* BC7. The specification fixes every bit, and the texture unit follows it. */
#include "host/blocks/bptc.h"

enum {
    ALPHA = 3,
    MODES = 8
};

/* Some modes store a low bit apart, which all channels of an endpoint share. */
enum {
    NO_LOW_BIT,
    PER_ENDPOINT,
    PER_SUBSET
};

/* After the number of subsets, a mode's fields in the order that they are stored. */
typedef struct bc7_mode {
    uint8_t subsets;
    uint8_t partition_bits;
    uint8_t rotation_bits;
    uint8_t selector_bits;
    uint8_t colour_bits;
    uint8_t alpha_bits;
    uint8_t low_bit;
    uint8_t index_bits;
    uint8_t second_index_bits;
} bc7_mode;

static const bc7_mode modes[MODES] = {
    [0] = {3, 4, 0, 0, 4, 0, PER_ENDPOINT, 3, 0}, [1] = {2, 6, 0, 0, 6, 0, PER_SUBSET, 3, 0},
    [2] = {3, 6, 0, 0, 5, 0, NO_LOW_BIT, 2, 0},   [3] = {2, 6, 0, 0, 7, 0, PER_ENDPOINT, 2, 0},
    [4] = {1, 0, 2, 1, 5, 6, NO_LOW_BIT, 2, 3},   [5] = {1, 0, 2, 0, 7, 8, NO_LOW_BIT, 2, 2},
    [6] = {1, 0, 0, 0, 7, 7, PER_ENDPOINT, 4, 0}, [7] = {2, 6, 0, 0, 5, 5, PER_ENDPOINT, 2, 0},
};

/* Four bytes, each in a lane of 16 bits, so that one product weighs them all. */
typedef uint64_t lanes;

static const lanes each_lane = 0x0001000100010001;

static lanes lane(uint32_t channel, uint32_t byte)
{
    return (lanes)byte << 16 * channel;
}

static uint32_t bytes_of(lanes colour)
{
    uint64_t pairs = (colour | colour >> 8) & 0x0000FFFF0000FFFF;
    return (uint32_t)(pairs | pairs >> 16);
}

static lanes blend(const lanes ends[2], uint32_t weight)
{
    return (ends[0] * (64 - weight) + ends[1] * weight + 32 * each_lane) >> 6 & 0xFF * each_lane;
}

static void read_endpoints(txs_bits *bits, const bc7_mode *mode, lanes ends[2 * TXS_MAX_SUBSETS])
{
    uint32_t count = 2U * mode->subsets;
    uint32_t channels = mode->alpha_bits ? 4 : 3;
    uint32_t widths[4] = {mode->colour_bits, mode->colour_bits, mode->colour_bits,
                          mode->alpha_bits};
    uint32_t codes[2 * TXS_MAX_SUBSETS][4];
    for (uint32_t channel = 0; channel < channels; channel++) {
        for (uint32_t end = 0; end < count; end++)
            codes[end][channel] = txs_bits_take(bits, widths[channel]);
    }

    uint32_t low_width = mode->low_bit != NO_LOW_BIT;
    uint32_t low = 0;
    for (uint32_t end = 0; end < count; end++) {
        if (mode->low_bit == PER_ENDPOINT || end % 2 == 0)
            low = txs_bits_take(bits, low_width);
        ends[end] = mode->alpha_bits ? 0 : lane(ALPHA, 255);
        for (uint32_t channel = 0; channel < channels; channel++) {
            uint32_t code = codes[end][channel] << low_width | low;
            ends[end] |= lane(channel, txs_repeat_bits(code, widths[channel] + low_width));
        }
    }
}

static lanes swap_with_alpha(lanes colour, uint32_t channel)
{
    uint32_t difference = (colour >> 16 * channel ^ colour >> 16 * ALPHA) & 0xFF;
    return colour ^ lane(channel, difference) ^ lane(ALPHA, difference);
}

void txs_decode_bc7(const unsigned char *block, void *texels)
{
    uint32_t colours[TXS_BLOCK_TEXELS];
    /* The mode is the number of zeros before the first one. Eight are reserved. */
    if (block[0] == 0) {
        memset(texels, 0, sizeof colours);
        return;
    }
    uint32_t number = (uint32_t)__builtin_ctz(block[0]);
    const bc7_mode *mode = &modes[number];

    txs_bits bits = txs_bits_of(block);
    txs_bits_take(&bits, number + 1);
    const txs_partition *partition =
        txs_partition_of(mode->subsets, txs_bits_take(&bits, mode->partition_bits));
    uint32_t rotation = txs_bits_take(&bits, mode->rotation_bits);
    uint32_t selector = txs_bits_take(&bits, mode->selector_bits);
    lanes ends[2 * TXS_MAX_SUBSETS];
    read_endpoints(&bits, mode, ends);

    /* With two sets of indices, the selector names that of colour, and alpha takes the other. */
    uint8_t weights[2][TXS_BLOCK_TEXELS];
    txs_bptc_read_weights(&bits, partition, mode->index_bits, weights[0]);
    if (mode->second_index_bits)
        txs_bptc_read_weights(&bits, partition, mode->second_index_bits, weights[1]);

    for (uint32_t texel = 0; texel < TXS_BLOCK_TEXELS; texel++) {
        const lanes *pair = &ends[2 * txs_partition_subset(partition, texel)];
        lanes colour = blend(pair, weights[selector][texel]);
        if (mode->second_index_bits)
            colour ^= (colour ^ blend(pair, weights[!selector][texel])) & lane(ALPHA, 0xFF);
        colours[texel] = bytes_of(rotation ? swap_with_alpha(colour, rotation - 1) : colour);
    }
    memcpy(texels, colours, sizeof colours);
}
