#include "core/ptx/symbols.h"

#include <stdlib.h>

enum {
    TEXT_BYTES_PER_BUCKET = 32,
    MAX_SERIES_DIGITS = 9,
    /* A longer chain is no compiler's work, and walking it for every operand would take ages. */
    MAX_CHAIN = 256
};

void txs_symbols_start(txs_symbols *symbols, size_t text_size, txs_outcome *outcome)
{
    *symbols = (txs_symbols){.outcome = outcome};
    (void)TXS_GROW(symbols->buckets, (uint32_t)(text_size / TEXT_BYTES_PER_BUCKET) | 1, outcome);
}

void txs_symbols_dispose(txs_symbols *symbols)
{
    free(symbols->entries.items);
    free(symbols->buckets.items);
}

/* FNV-1a. A series hashes apart from a plain name, so neither is sought among the other. */
static uint32_t *bucket_of(const txs_symbols *symbols, const char *name, uint32_t length,
                           bool series)
{
    uint32_t hash = 2166136261U + series;
    for (uint32_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)name[i]) * 16777619U;
    return &symbols->buckets.items[hash % symbols->buckets.size.count];
}

void txs_symbols_open_block(txs_symbols *symbols)
{
    symbols->depth++;
}

void txs_symbols_close_block(txs_symbols *symbols)
{
    symbols->depth--;
    for (uint32_t *count = &symbols->entries.size.count; *count > 0; --*count) {
        const txs_symbol_entry *entry = &symbols->entries.items[*count - 1];
        if (entry->depth <= symbols->depth)
            break;
        *bucket_of(symbols, entry->name, entry->length, entry->symbol.series > 0) = entry->older;
    }
}

void txs_symbols_declare(txs_symbols *symbols, const txs_token *name, txs_symbol symbol)
{
    if (!TXS_GROW(symbols->entries, 1, symbols->outcome))
        return;
    uint32_t *bucket = bucket_of(symbols, name->text, name->length, symbol.series > 0);
    symbols->entries.items[symbols->entries.size.count - 1] =
        (txs_symbol_entry){name->text, name->length, symbols->depth, *bucket, symbol};
    *bucket = symbols->entries.size.count;
}

/* The newest entry of a plain name, or of a series that reaches `number`; counted from 1. */
static uint32_t find_entry(const txs_symbols *symbols, const txs_token *token, uint32_t length,
                           uint32_t number)
{
    bool series = length < token->length;
    uint32_t at = *bucket_of(symbols, token->text, length, series);
    for (uint32_t steps = 0; at > 0 && steps < MAX_CHAIN; steps++) {
        const txs_symbol_entry *entry = &symbols->entries.items[at - 1];
        if (entry->length == length && memcmp(entry->name, token->text, length) == 0 &&
            (series ? number < entry->symbol.series : entry->symbol.series == 0))
            return at;
        at = entry->older;
    }
    if (at > 0 && symbols->outcome->status == TEXSURF_OK)
        symbols->outcome->status =
            txs_fail_rule(symbols->outcome->err, TEXSURF_RULE_PTX_SYNTAX,
                          "PTX line %u: a name is declared over and over", token->line);
    return 0;
}

txs_symbol txs_symbols_find(const txs_symbols *symbols, const txs_token *token)
{
    if (token->kind != TXS_TOKEN_NAME || symbols->outcome->status != TEXSURF_OK)
        return (txs_symbol){0};

    uint32_t stem = token->length;
    uint32_t number = 0;
    for (uint32_t scale = 1; token->length - stem < MAX_SERIES_DIGITS; scale *= 10, stem--) {
        char c = token->text[stem - 1];
        if (c < '0' || c > '9')
            break;
        number += scale * (uint32_t)(c - '0');
    }

    uint32_t plain = find_entry(symbols, token, token->length, 0);
    uint32_t member = stem < token->length ? find_entry(symbols, token, stem, number) : 0;
    if (plain >= member)
        return plain ? symbols->entries.items[plain - 1].symbol : (txs_symbol){0};
    txs_symbol symbol = symbols->entries.items[member - 1].symbol;
    symbol.index += number;
    return symbol;
}
