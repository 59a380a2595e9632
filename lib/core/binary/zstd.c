/* Zstandard frames (RFC 8878), without dictionaries. A checksum is left to the driver. */
#include "core/base/arithmetic.h"
#include "core/binary/entropy.h"
#include "core/binary/unpack.h"

#include <stdlib.h>

#define FRAME_MAGIC 0xFD2FB528U

enum {
    MAX_BLOCK_BYTES = 128 << 10,
    RECENT_DISTANCES = 3
};

/* How a block, or its literals, are stored. */
enum {
    STORED_RAW,
    STORED_RUN,
    STORED_CODED,
    STORED_CODED_AS_BEFORE
};

/* Where the table for a field of the sequences comes from. */
enum {
    TABLE_PREDEFINED,
    TABLE_ONE_SYMBOL,
    TABLE_DESCRIBED,
    TABLE_AS_BEFORE
};

enum {
    LITERAL_LENGTH,
    DISTANCE,
    REPEAT_LENGTH,
    FIELDS,
    MAX_CODES = 53
};

static const struct field {
    unsigned codes;
    unsigned max_log;
    unsigned predefined_log;
    int16_t predefined[MAX_CODES];
    /* Of a length: each code's values follow those of the code before. */
    uint32_t least;
    uint8_t extra_bits[MAX_CODES];
} fields[FIELDS] = {
    [LITERAL_LENGTH] = {36,
                        9,
                        6,
                        {4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1,  1,  2,  2,
                         2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1},
                        0,
                        {[16] = 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}},
    [DISTANCE] = {32,
                  8,
                  5,
                  {1, 1, 1, 1, 1, 1, 2, 2, 2, 1,  1,  1,  1,  1, 1,
                   1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1},
                  0,
                  {0}},
    [REPEAT_LENGTH] = {53,
                       9,
                       6,
                       {1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1,  1,  1,  1,  1,  1,  1, 1,
                        1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,  1,  1,  1,  1,  1,  1, 1,
                        1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1},
                       3,
                       {[32] = 1, 1, 1, 1,  2,  2,  3,  3,  4,  4, 5,
                        7,        8, 9, 10, 11, 12, 13, 14, 15, 16}},
};

typedef struct decoder {
    txs_unpacked *out;
    uint32_t first_lengths[FIELDS][MAX_CODES];
    uint32_t recent[RECENT_DISTANCES];
    txs_code_table tables[FIELDS];
    txs_code_table huffman;
    uint8_t literals[MAX_BLOCK_BYTES];
} decoder;

static bool read_number(txs_bytes *in, size_t bytes, uint64_t *out)
{
    *out = 0;
    return txs_bytes_read(in, out, bytes);
}

static bool decode_four_streams(decoder *state, txs_bytes in, size_t count)
{
    uint16_t sizes[3];
    size_t share = txs_divide_up(count, 4);
    if (!txs_bytes_read(&in, sizes, sizeof sizes) || 3 * share > count)
        return false;
    for (size_t i = 0; i < 3; i++) {
        txs_bytes stream;
        if (!txs_bytes_take(&in, sizes[i], &stream) ||
            !txs_huffman_decode(&state->huffman, stream, state->literals + i * share, share))
            return false;
    }
    return txs_huffman_decode(&state->huffman, in, state->literals + 3 * share, count - 3 * share);
}

static bool read_literals(decoder *state, txs_bytes *in, txs_bytes *literals)
{
    if (in->size == 0)
        return false;
    unsigned stored = in->data[0] & 3;
    unsigned form = in->data[0] >> 2 & 3;
    bool is_coded = stored >= STORED_CODED;
    static const uint8_t header_bytes[2][4] = {{1, 2, 1, 3}, {3, 3, 4, 5}};
    unsigned bytes = header_bytes[is_coded][form];
    uint64_t sizes;
    if (!read_number(in, bytes, &sizes))
        return false;

    /* Coded literals have two sizes of one width: before and after coding. */
    sizes >>= bytes == 1 ? 3 : 4;
    unsigned width = 4 * bytes - 2;
    *literals = (txs_bytes){state->literals, is_coded ? sizes & ((1U << width) - 1) : sizes};
    txs_bytes body;
    if (literals->size > MAX_BLOCK_BYTES)
        return false;
    if (stored == STORED_RAW)
        return txs_bytes_take(in, sizes, literals);
    if (!txs_bytes_take(in, is_coded ? sizes >> width : 1, &body))
        return false;
    if (stored == STORED_RUN) {
        memset(state->literals, body.data[0], literals->size);
        return true;
    }
    if (stored == STORED_CODED && !txs_huffman_read(&state->huffman, &body))
        return false;
    return form == 0 ? txs_huffman_decode(&state->huffman, body, state->literals, literals->size)
                     : decode_four_streams(state, body, literals->size);
}

static bool read_table(txs_code_table *table, const struct field *field, unsigned source,
                       txs_bytes *in)
{
    switch (source) {
    case TABLE_PREDEFINED:
        txs_fse_build(table, field->predefined, field->codes, field->predefined_log);
        return true;
    case TABLE_ONE_SYMBOL:
        table->is_set = true;
        table->log = 0;
        table->cells[0] = (txs_code_cell){0};
        return txs_bytes_read(in, &table->cells[0].symbol, 1) &&
               table->cells[0].symbol < field->codes;
    case TABLE_DESCRIBED:
        return txs_fse_read(table, in, field->codes, field->max_log);
    default:
        return table->is_set;
    }
}

static bool read_sequence_count(txs_bytes *in, uint64_t *count)
{
    uint64_t first;
    if (!read_number(in, 1, &first) || !read_number(in, first == 0xFF ? 2 : first >= 0x80, count))
        return false;
    if (first < 0x80)
        *count = first;
    else
        *count += (first - 0x80) << 8;
    return true;
}

/* The smallest values choose among the recent distances. The one that is used moves to the front.
 */
static uint32_t resolve_distance(uint32_t recent[RECENT_DISTANCES], uint32_t value,
                                 bool has_literals)
{
    uint32_t index = value > RECENT_DISTANCES ? RECENT_DISTANCES : value - has_literals;
    uint32_t distance = value > RECENT_DISTANCES   ? value - RECENT_DISTANCES
                        : index < RECENT_DISTANCES ? recent[index]
                                                   : recent[0] - 1;
    for (index = TXS_MIN(index, RECENT_DISTANCES - 1); index > 0; index--)
        recent[index] = recent[index - 1];
    recent[0] = distance;
    return distance;
}

static uint32_t take_length(const decoder *state, int field, const txs_code_cell *const at[FIELDS],
                            txs_bits *stream)
{
    uint8_t code = at[field]->symbol;
    return state->first_lengths[field][code] +
           txs_bits_take(stream, fields[field].extra_bits[code]);
}

static bool run_sequences(decoder *state, txs_bits *stream, uint64_t count, txs_bytes *literals)
{
    static const int stepping_order[FIELDS] = {LITERAL_LENGTH, REPEAT_LENGTH, DISTANCE};
    const txs_code_cell *at[FIELDS];
    for (int field = 0; field < FIELDS; field++)
        at[field] = txs_fse_start(&state->tables[field], stream);
    while (count-- > 0) {
        uint32_t value = (1U << at[DISTANCE]->symbol) + txs_bits_take(stream, at[DISTANCE]->symbol);
        uint32_t repeated = take_length(state, REPEAT_LENGTH, at, stream);
        uint32_t copied = take_length(state, LITERAL_LENGTH, at, stream);
        if (!txs_unpacked_copy(state->out, literals, copied) ||
            !txs_unpacked_repeat(state->out, resolve_distance(state->recent, value, copied > 0),
                                 repeated))
            return false;
        for (int i = 0; i < FIELDS && count > 0; i++) {
            int field = stepping_order[i];
            at[field] = txs_fse_step(&state->tables[field], at[field], stream);
        }
    }
    return stream->left == 0;
}

static bool read_sequences(decoder *state, txs_bytes in, uint64_t count, txs_bytes *literals)
{
    uint8_t sources;
    if (!txs_bytes_read(&in, &sources, 1))
        return false;
    for (int field = 0; field < FIELDS; field++) {
        if (!read_table(&state->tables[field], &fields[field], sources >> (6 - 2 * field) & 3, &in))
            return false;
    }
    txs_bits stream;
    return txs_bits_open(&stream, in) && run_sequences(state, &stream, count, literals);
}

static bool read_block(decoder *state, txs_bytes *in, unsigned stored, size_t size)
{
    if (stored == STORED_RAW)
        return txs_unpacked_copy(state->out, in, size);
    if (stored == STORED_RUN)
        return size > 0 && txs_unpacked_copy(state->out, in, 1) &&
               txs_unpacked_repeat(state->out, 1, size - 1);

    txs_bytes block;
    txs_bytes literals;
    uint64_t count;
    return stored == STORED_CODED && txs_bytes_take(in, size, &block) &&
           read_literals(state, &block, &literals) && read_sequence_count(&block, &count) &&
           (count == 0 || read_sequences(state, block, count, &literals)) &&
           txs_unpacked_copy(state->out, &literals, literals.size);
}

/* The window and the content's size are skipped, since all of the output is at hand. */
static bool read_frame(decoder *state, txs_bytes *in)
{
    enum {
        HAS_DICTIONARY = 3,
        HAS_CHECKSUM = 1 << 2,
        HAS_NO_WINDOW = 1 << 5
    };
    uint32_t magic;
    uint8_t flags;
    if (!txs_bytes_read(in, &magic, sizeof magic) || magic != FRAME_MAGIC ||
        !txs_bytes_read(in, &flags, 1) || flags & HAS_DICTIONARY)
        return false;
    txs_bytes skipped;
    unsigned size_form = flags >> 6;
    if (!txs_bytes_take(in, size_form ? (1U << size_form) + !(flags & HAS_NO_WINDOW) : 1, &skipped))
        return false;

    memcpy(state->recent, (uint32_t[]){1, 4, 8}, sizeof state->recent);
    for (uint64_t header = 0; !(header & 1);) {
        if (!read_number(in, 3, &header) || !read_block(state, in, header >> 1 & 3, header >> 3))
            return false;
    }
    return txs_bytes_take(in, flags & HAS_CHECKSUM ? sizeof(uint32_t) : 0, &skipped);
}

texsurf_status txs_unpack_zstd(txs_bytes in, txs_unpacked *out)
{
    decoder *state = calloc(1, sizeof *state);
    if (!state)
        return TEXSURF_E_NOMEM;
    state->out = out;
    for (int field = 0; field < FIELDS; field++) {
        for (uint32_t code = 0, first = fields[field].least; code < MAX_CODES; code++) {
            state->first_lengths[field][code] = first;
            first += 1U << fields[field].extra_bits[code];
        }
    }
    bool is_sound = true;
    while (is_sound && out->used < out->size)
        is_sound = read_frame(state, &in);
    free(state);
    return is_sound ? TEXSURF_OK : TEXSURF_E_BAD_FILE;
}
