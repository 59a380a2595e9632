#include "core/binary/entropy.h"

#include "core/base/arithmetic.h"

enum {
    MAX_SYMBOLS = 256,
    LEAST_FSE_LOG = 5,
    MAX_WEIGHTS_LOG = 6,
    FIRST_DIRECT_HEADER = 128
};

static unsigned top_bit(uint32_t value)
{
    return 31 - (unsigned)__builtin_clz(value);
}

/* Bits past the end are zeros. */
static uint32_t bits_at(txs_bytes bytes, uint64_t first, unsigned count)
{
    uint64_t word = 0;
    if (first / 8 + sizeof word <= bytes.size)
        memcpy(&word, bytes.data + first / 8, sizeof word);
    else if (first / 8 < bytes.size)
        memcpy(&word, bytes.data + first / 8, bytes.size - first / 8);
    return (uint32_t)(word >> first % 8 & ((UINT64_C(1) << count) - 1));
}

/* The last byte's highest set bit marks the end. */
bool txs_bits_open(txs_bits *stream, txs_bytes bytes)
{
    if (bytes.size == 0 || bytes.data[bytes.size - 1] == 0)
        return false;
    *stream =
        (txs_bits){bytes, (int64_t)(8 * (bytes.size - 1) + top_bit(bytes.data[bytes.size - 1]))};
    return true;
}

static uint32_t peek(const txs_bits *stream, unsigned count)
{
    if (stream->left >= count)
        return bits_at(stream->bytes, (uint64_t)stream->left - count, count);
    if (stream->left <= 0)
        return 0;
    return bits_at(stream->bytes, 0, (unsigned)stream->left) << (count - stream->left);
}

uint32_t txs_bits_take(txs_bits *stream, unsigned count)
{
    uint32_t value = peek(stream, count);
    stream->left -= count;
    return value;
}

void txs_fse_build(txs_code_table *table, const int16_t *counts, unsigned symbols, unsigned log)
{
    const unsigned size = 1U << log;
    unsigned first_rare = size;
    unsigned next[MAX_SYMBOLS];
    for (unsigned symbol = 0; symbol < symbols; symbol++) {
        next[symbol] = counts[symbol] < 0 ? 1 : (unsigned)counts[symbol];
        if (counts[symbol] < 0)
            table->cells[--first_rare].symbol = (uint8_t)symbol;
    }
    for (unsigned symbol = 0, at = 0; symbol < symbols; symbol++) {
        for (int i = 0; i < counts[symbol]; i++) {
            table->cells[at].symbol = (uint8_t)symbol;
            do
                at = (at + size / 2 + size / 8 + 3) % size;
            while (at >= first_rare);
        }
    }
    for (txs_code_cell *cell = table->cells; cell < table->cells + size; cell++) {
        unsigned rank = next[cell->symbol]++;
        cell->bits = (uint8_t)(log - top_bit(rank));
        cell->base = (uint16_t)((rank << cell->bits) - size);
    }
    table->log = log;
    table->is_set = true;
}

/* A number up to `most`, of which the smallest take a bit less. */
static unsigned read_bounded(txs_bytes in, uint64_t *at, unsigned most)
{
    unsigned short_bits = top_bit(most);
    unsigned short_values = (2U << short_bits) - 1 - most;
    unsigned low = bits_at(in, *at, short_bits);
    *at += short_bits;
    if (low < short_values || !bits_at(in, (*at)++, 1))
        return low;
    return low + (1U << short_bits) - short_values;
}

bool txs_fse_read(txs_code_table *table, txs_bytes *in, unsigned symbols, unsigned max_log)
{
    const unsigned log = LEAST_FSE_LOG + bits_at(*in, 0, 4);
    int16_t counts[MAX_SYMBOLS] = {0};
    uint64_t at = 4;
    unsigned left = 1U << log;
    for (unsigned symbol = 0; log <= max_log && left > 0 && symbol < symbols;) {
        int count = (int)read_bounded(*in, &at, left + 1) - 1;
        counts[symbol++] = (int16_t)count;
        left -= count < 0 ? 1 : (unsigned)count;
        for (unsigned zeros = count == 0 ? 3 : 0; zeros == 3 && symbol < symbols; at += 2) {
            zeros = bits_at(*in, at, 2);
            symbol += zeros;
        }
    }
    txs_bytes description;
    if (left > 0 || !txs_bytes_take(in, txs_divide_up(at, 8), &description))
        return false;
    txs_fse_build(table, counts, symbols, log);
    return true;
}

/* Two states take turns, until one of them runs out of bits. Returns the count, or 0. */
static unsigned decode_weights(txs_code_table *scratch, txs_bytes in, uint8_t weights[MAX_SYMBOLS])
{
    txs_bits stream;
    if (!txs_fse_read(scratch, &in, TXS_CODE_MAX_LOG + 1, MAX_WEIGHTS_LOG) ||
        !txs_bits_open(&stream, in))
        return 0;
    const txs_code_cell *states[2];
    states[0] = txs_fse_start(scratch, &stream);
    states[1] = txs_fse_start(scratch, &stream);
    for (unsigned i = 0; i + 2 < MAX_SYMBOLS; i++) {
        weights[i] = states[i % 2]->symbol;
        states[i % 2] = txs_fse_step(scratch, states[i % 2], &stream);
        if (stream.left < 0) {
            weights[i + 1] = states[(i + 1) % 2]->symbol;
            return i + 2;
        }
    }
    return 0;
}

/* All weights but the last. Returns their count, or 0. */
static unsigned read_weights(txs_code_table *scratch, txs_bytes *in, uint8_t weights[MAX_SYMBOLS])
{
    uint8_t header;
    txs_bytes packed;
    if (!txs_bytes_read(in, &header, 1))
        return 0;
    if (header < FIRST_DIRECT_HEADER)
        return txs_bytes_take(in, header, &packed) ? decode_weights(scratch, packed, weights) : 0;

    unsigned count = header - FIRST_DIRECT_HEADER + 1U;
    if (!txs_bytes_take(in, txs_divide_up(count, 2), &packed))
        return 0;
    for (unsigned i = 0; i < count; i++)
        weights[i] = i % 2 ? packed.data[i / 2] & 0xF : packed.data[i / 2] >> 4;
    return count;
}

bool txs_huffman_read(txs_code_table *table, txs_bytes *in)
{
    uint8_t weights[MAX_SYMBOLS];
    unsigned count = read_weights(table, in, weights);
    uint32_t total = 0;
    for (unsigned i = 0; i < count; i++)
        total += (1U << weights[i]) / 2;
    if (total == 0 || top_bit(total) >= TXS_CODE_MAX_LOG)
        return false;

    /* The last weight is the one that fills the table. */
    table->log = top_bit(total) + 1;
    uint32_t rest = (1U << table->log) - total;
    if (rest & (rest - 1))
        return false;
    weights[count++] = (uint8_t)(top_bit(rest) + 1);

    txs_code_cell *cell = table->cells;
    for (unsigned weight = 1; weight <= table->log; weight++) {
        for (unsigned symbol = 0; symbol < count; symbol++) {
            for (unsigned i = 0; weights[symbol] == weight && i < 1U << (weight - 1); i++)
                *cell++ = (txs_code_cell){(uint8_t)symbol, (uint8_t)(table->log + 1 - weight), 0};
        }
    }
    table->is_set = true;
    return true;
}

bool txs_huffman_decode(const txs_code_table *table, txs_bytes in, uint8_t *out, size_t count)
{
    txs_bits stream;
    if (!table->is_set || !txs_bits_open(&stream, in))
        return false;
    for (size_t i = 0; i < count; i++) {
        const txs_code_cell *cell = &table->cells[peek(&stream, table->log)];
        out[i] = cell->symbol;
        stream.left -= cell->bits;
    }
    return stream.left == 0;
}
