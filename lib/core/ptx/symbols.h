/* The names in sight at a point of the text. An inner block's hide an outer one's. */
#ifndef TXS_CORE_PTX_SYMBOLS_H
#define TXS_CORE_PTX_SYMBOLS_H

#include "core/ptx/code.h"

typedef enum txs_symbol_kind {
    TXS_SYMBOL_OPERAND,
    TXS_SYMBOL_REFERENCE,
    TXS_SYMBOL_NARROW, /* A register of 32 untyped or integer bits. */
} txs_symbol_kind;

typedef struct txs_symbol {
    txs_symbol_kind kind;
    txs_operand_kind operand;
    uint32_t index;  /* Among its kind. */
    uint32_t series; /* For "%rd<9>", 9: the name with 0 to 8 appended. */
    bool is_missing; /* Another file must define it. */
} txs_symbol;

typedef struct txs_symbol_entry {
    const char *name;
    uint32_t length;
    uint32_t depth;
    uint32_t older; /* The next in its bucket, counted from 1. */
    txs_symbol symbol;
} txs_symbol_entry;

typedef struct txs_symbols {
    TXS_VECTOR(txs_symbol_entry) entries;
    TXS_VECTOR(uint32_t) buckets; /* The newest entry of each, counted from 1. */
    uint32_t depth;
    txs_outcome *outcome;
} txs_symbols;

void txs_symbols_start(txs_symbols *symbols, size_t text_size, txs_outcome *outcome);
void txs_symbols_dispose(txs_symbols *symbols);

void txs_symbols_open_block(txs_symbols *symbols);
void txs_symbols_close_block(txs_symbols *symbols);

void txs_symbols_declare(txs_symbols *symbols, const txs_token *name, txs_symbol symbol);

/* A token that is no declared name is an operand of kind TXS_OPERAND_OTHER. */
txs_symbol txs_symbols_find(const txs_symbols *symbols, const txs_token *token);

#endif
