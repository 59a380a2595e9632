/* BC6H, which blends the bits of half floats as if they were integers. */
#include "host/blocks/bptc.h"

enum {
    CHANNELS = 3,
    MAX_RUNS = 23,
    HALF_ONE = 0x3C00,
    HALF_SIGN = 0x8000
};

/* clang-format off */

/* The channels of endpoints 0 to 3. */
enum { END, R0, G0, B0, R1, G1, B1, R2, G2, B2, R3, G3, B3, FIELDS };

/* Some bits of a field, stored in order from `first` to `last`, which may run downwards. */
typedef struct bit_run {
    uint8_t field, last, first;
} bit_run;

typedef struct bc6h_mode {
    uint8_t subsets; /* 0 in a reserved mode. */
    uint8_t endpoint_bits;
    uint8_t delta_bits[CHANNELS]; /* If not 0, endpoints after the first are offsets from it. */
    bit_run runs[MAX_RUNS + 1];
} bc6h_mode;

/* By the lowest two bits of the block, or by five if those are 2 or 3. */
static const bc6h_mode modes[32] = {
    [0x00] = {2, 10, {5, 5, 5}, {
        {G2, 4, 4}, {B2, 4, 4}, {B3, 4, 4}, {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 4, 0},
        {G3, 4, 4}, {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0}, {G3, 3, 0}, {B1, 4, 0}, {B3, 1, 1},
        {B2, 3, 0}, {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [0x01] = {2, 7, {6, 6, 6}, {
        {G2, 5, 5}, {G3, 4, 4}, {G3, 5, 5}, {R0, 6, 0}, {B3, 0, 0}, {B3, 1, 1}, {B2, 4, 4},
        {G0, 6, 0}, {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 6, 0}, {B3, 3, 3}, {B3, 5, 5},
        {B3, 4, 4}, {R1, 5, 0}, {G2, 3, 0}, {G1, 5, 0}, {G3, 3, 0}, {B1, 5, 0}, {B2, 3, 0},
        {R2, 5, 0}, {R3, 5, 0}}},
    [0x02] = {2, 11, {5, 4, 4}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 4, 0}, {R0, 10, 10}, {G2, 3, 0}, {G1, 3, 0},
        {G0, 10, 10}, {B3, 0, 0}, {G3, 3, 0}, {B1, 3, 0}, {B0, 10, 10}, {B3, 1, 1}, {B2, 3, 0},
        {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [0x06] = {2, 11, {4, 5, 4}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 3, 0}, {R0, 10, 10}, {G3, 4, 4}, {G2, 3, 0},
        {G1, 4, 0}, {G0, 10, 10}, {G3, 3, 0}, {B1, 3, 0}, {B0, 10, 10}, {B3, 1, 1}, {B2, 3, 0},
        {R2, 3, 0}, {B3, 0, 0}, {B3, 2, 2}, {R3, 3, 0}, {G2, 4, 4}, {B3, 3, 3}}},
    [0x0A] = {2, 11, {4, 4, 5}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 3, 0}, {R0, 10, 10}, {B2, 4, 4}, {G2, 3, 0},
        {G1, 3, 0}, {G0, 10, 10}, {B3, 0, 0}, {G3, 3, 0}, {B1, 4, 0}, {B0, 10, 10}, {B2, 3, 0},
        {R2, 3, 0}, {B3, 1, 1}, {B3, 2, 2}, {R3, 3, 0}, {B3, 4, 4}, {B3, 3, 3}}},
    [0x0E] = {2, 9, {5, 5, 5}, {
        {R0, 8, 0}, {B2, 4, 4}, {G0, 8, 0}, {G2, 4, 4}, {B0, 8, 0}, {B3, 4, 4}, {R1, 4, 0},
        {G3, 4, 4}, {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0}, {G3, 3, 0}, {B1, 4, 0}, {B3, 1, 1},
        {B2, 3, 0}, {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [0x12] = {2, 8, {6, 5, 5}, {
        {R0, 7, 0}, {G3, 4, 4}, {B2, 4, 4}, {G0, 7, 0}, {B3, 2, 2}, {G2, 4, 4}, {B0, 7, 0},
        {B3, 3, 3}, {B3, 4, 4}, {R1, 5, 0}, {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0}, {G3, 3, 0},
        {B1, 4, 0}, {B3, 1, 1}, {B2, 3, 0}, {R2, 5, 0}, {R3, 5, 0}}},
    [0x16] = {2, 8, {5, 6, 5}, {
        {R0, 7, 0}, {B3, 0, 0}, {B2, 4, 4}, {G0, 7, 0}, {G2, 5, 5}, {G2, 4, 4}, {B0, 7, 0},
        {G3, 5, 5}, {B3, 4, 4}, {R1, 4, 0}, {G3, 4, 4}, {G2, 3, 0}, {G1, 5, 0}, {G3, 3, 0},
        {B1, 4, 0}, {B3, 1, 1}, {B2, 3, 0}, {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [0x1A] = {2, 8, {5, 5, 6}, {
        {R0, 7, 0}, {B3, 1, 1}, {B2, 4, 4}, {G0, 7, 0}, {B2, 5, 5}, {G2, 4, 4}, {B0, 7, 0},
        {B3, 5, 5}, {B3, 4, 4}, {R1, 4, 0}, {G3, 4, 4}, {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0},
        {G3, 3, 0}, {B1, 5, 0}, {B2, 3, 0}, {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [0x1E] = {2, 6, {0, 0, 0}, {
        {R0, 5, 0}, {G3, 4, 4}, {B3, 0, 0}, {B3, 1, 1}, {B2, 4, 4}, {G0, 5, 0}, {G2, 5, 5},
        {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 5, 0}, {G3, 5, 5}, {B3, 3, 3}, {B3, 5, 5},
        {B3, 4, 4}, {R1, 5, 0}, {G2, 3, 0}, {G1, 5, 0}, {G3, 3, 0}, {B1, 5, 0}, {B2, 3, 0},
        {R2, 5, 0}, {R3, 5, 0}}},
    [0x03] = {1, 10, {0, 0, 0}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 9, 0}, {G1, 9, 0}, {B1, 9, 0}}},
    [0x07] = {1, 11, {9, 9, 9}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 8, 0}, {R0, 10, 10}, {G1, 8, 0}, {G0, 10, 10},
        {B1, 8, 0}, {B0, 10, 10}}},
    [0x0B] = {1, 12, {8, 8, 8}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 7, 0}, {R0, 10, 11}, {G1, 7, 0}, {G0, 10, 11},
        {B1, 7, 0}, {B0, 10, 11}}},
    [0x0F] = {1, 16, {4, 4, 4}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 3, 0}, {R0, 10, 15}, {G1, 3, 0}, {G0, 10, 15},
        {B1, 3, 0}, {B0, 10, 15}}},
};

/* clang-format on */

static uint32_t reverse_bits(uint32_t value, uint32_t count)
{
    uint32_t reversed = 0;
    for (uint32_t bit = 0; bit < count; bit++)
        reversed = reversed << 1 | (value >> bit & 1);
    return reversed;
}

static void read_fields(txs_bits *bits, const bc6h_mode *mode, uint32_t fields[FIELDS])
{
    for (const bit_run *run = mode->runs; run->field != END; run++) {
        if (run->first <= run->last) {
            fields[run->field] |= txs_bits_take(bits, run->last + 1U - run->first) << run->first;
        } else {
            uint32_t count = run->first + 1U - run->last;
            fields[run->field] |= reverse_bits(txs_bits_take(bits, count), count) << run->last;
        }
    }
}

/* Widen a code to the middle of the values that it stands for, but keep the extremes. */
static int32_t widen(int32_t code, uint32_t bits, uint32_t wide_bits)
{
    if (code == 0)
        return 0;
    if (code >= (1 << bits) - 1)
        return (1 << wide_bits) - 1;
    return ((2 * code + 1) << (wide_bits - 1)) >> bits;
}

/* One channel of an endpoint, in 16 bits. */
static int32_t endpoint(const bc6h_mode *mode, const uint32_t fields[FIELDS], uint32_t end,
                        uint32_t channel, bool is_signed)
{
    uint32_t bits = mode->endpoint_bits;
    uint32_t code = fields[R0 + CHANNELS * end + channel];
    if (end > 0 && mode->delta_bits[channel]) {
        code = fields[R0 + channel] + (uint32_t)txs_extend_sign(code, mode->delta_bits[channel]);
        code &= (1U << bits) - 1;
    }
    int32_t value = is_signed ? txs_extend_sign(code, bits) : (int32_t)code;
    if (bits == 16)
        return value;
    if (!is_signed)
        return widen(value, bits, 16);
    return value < 0 ? -widen(-value, bits - 1, 15) : widen(value, bits - 1, 15);
}

/* Scaling by 31/32 takes the greatest magnitude to that of the greatest finite half. */
static uint16_t to_half(int32_t value, bool is_signed)
{
    if (!is_signed)
        return (uint16_t)(value * 31 >> 6);
    int32_t magnitude = (value < 0 ? -value : value) * 31 >> 5;
    bool negative = value < 0 && magnitude > 0; /* The texture unit never gives -0. */
    return (uint16_t)(negative ? HALF_SIGN | magnitude : magnitude);
}

static void decode_colours(txs_bits *bits, const bc6h_mode *mode, bool is_signed,
                           uint16_t halves[TXS_BLOCK_TEXELS][4])
{
    uint32_t fields[FIELDS] = {0};
    read_fields(bits, mode, fields);
    int32_t ends[4][CHANNELS];
    for (uint32_t end = 0; end < 2U * mode->subsets; end++) {
        for (uint32_t channel = 0; channel < CHANNELS; channel++)
            ends[end][channel] = endpoint(mode, fields, end, channel, is_signed);
    }

    bool split = mode->subsets == 2;
    const txs_partition *partition =
        txs_partition_of(mode->subsets, txs_bits_take(bits, split ? 5 : 0));
    uint8_t weights[TXS_BLOCK_TEXELS];
    txs_bptc_read_weights(bits, partition, split ? 3 : 4, weights);

    for (uint32_t texel = 0; texel < TXS_BLOCK_TEXELS; texel++) {
        uint32_t first = 2 * txs_partition_subset(partition, texel);
        for (uint32_t channel = 0; channel < CHANNELS; channel++) {
            int32_t span = ends[first + 1][channel] - ends[first][channel];
            int32_t value = ends[first][channel] + ((span * weights[texel] + 32) >> 6);
            halves[texel][channel] = to_half(value, is_signed);
        }
    }
}

static void decode(const unsigned char *block, bool is_signed, void *texels)
{
    txs_bits bits = txs_bits_of(block);
    const bc6h_mode *mode = &modes[txs_bits_take(&bits, block[0] & 2 ? 5 : 2)];
    uint16_t halves[TXS_BLOCK_TEXELS][4] = {{0}};
    if (mode->subsets > 0)
        decode_colours(&bits, mode, is_signed, halves);
    for (uint32_t texel = 0; texel < TXS_BLOCK_TEXELS; texel++)
        halves[texel][CHANNELS] = HALF_ONE;
    memcpy(texels, halves, sizeof halves);
}

void txs_decode_bc6h(const unsigned char *block, void *texels)
{
    decode(block, false, texels);
}

void txs_decode_bc6h_signed(const unsigned char *block, void *texels)
{
    decode(block, true, texels);
}
