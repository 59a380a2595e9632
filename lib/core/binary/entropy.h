/* Zstandard's two entropy codes, FSE and Huffman's, as RFC 8878 defines them in its section 4. */
#ifndef TXS_CORE_BINARY_ENTROPY_H
#define TXS_CORE_BINARY_ENTROPY_H

#include "core/binary/bytes.h"

/* A stream that is read from its last bit down. Past its start it gives zeros. */
typedef struct txs_bits {
    txs_bytes bytes;
    int64_t left; /* Negative after reading too much. */
} txs_bits;

bool txs_bits_open(txs_bits *stream, txs_bytes bytes);

/* Up to 32. */
uint32_t txs_bits_take(txs_bits *stream, unsigned count);

enum {
    TXS_CODE_MAX_LOG = 11
};

/* What a state decodes to, and how many bits lead from it to the next. */
typedef struct txs_code_cell {
    uint8_t symbol;
    uint8_t bits;
    uint16_t base;
} txs_code_cell;

typedef struct txs_code_table {
    bool is_set;
    unsigned log; /* Of the number of cells. */
    txs_code_cell cells[1 << TXS_CODE_MAX_LOG];
} txs_code_table;

/* The counts add up to 2^log, with -1 for a rare symbol that counts as 1. */
void txs_fse_build(txs_code_table *table, const int16_t *counts, unsigned symbols, unsigned log);

/* Take a table's description. */
bool txs_fse_read(txs_code_table *table, txs_bytes *in, unsigned symbols, unsigned max_log);

static inline const txs_code_cell *txs_fse_start(const txs_code_table *table, txs_bits *stream)
{
    return &table->cells[txs_bits_take(stream, table->log)];
}

static inline const txs_code_cell *txs_fse_step(const txs_code_table *table,
                                                const txs_code_cell *state, txs_bits *stream)
{
    return &table->cells[state->base + txs_bits_take(stream, state->bits)];
}

bool txs_huffman_read(txs_code_table *table, txs_bytes *in);

/* The stream must hold just so many symbols. */
bool txs_huffman_decode(const txs_code_table *table, txs_bytes in, uint8_t *out, size_t count);

#endif
