/* What the two halves of the parser share: parser.c reads declarations, lower.c instructions. */
#ifndef TXS_CORE_PTX_PARSER_H
#define TXS_CORE_PTX_PARSER_H

#include "core/ptx/symbols.h"

/*
 * Under -G a struct is copied through 32-bit registers. Following them all would cost several times
 * the ops, so only one whose first mention is a load becomes an operand.
 */
typedef struct txs_narrow {
    bool mentioned;
    txs_operand operand;
} txs_narrow;

typedef struct txs_parser {
    txs_outcome outcome;
    txs_lexer lexer;
    txs_symbols symbols;
    txs_code *code;
    txs_function function;          /* The one being read. */
    TXS_VECTOR(txs_token) tokens;   /* The instruction being read. */
    TXS_VECTOR(txs_narrow) narrows; /* The function's. */
    size_t narrows_left;            /* A bound, since a few bytes of text can declare billions. */
} txs_parser;

typedef enum txs_type_kind {
    TXS_TYPE_BITS, /* Untyped, or an integer. */
    TXS_TYPE_FLOAT,
    TXS_TYPE_REFERENCE,
} txs_type_kind;

typedef struct txs_type {
    const char *name; /* With its dot. */
    uint32_t bytes;
    txs_type_kind kind;
} txs_type;

/* The type that a token names, or NULL. */
const txs_type *txs_type_of(const txs_token *token);

/* For ".v4", 4; 0 for a token that is no vector's length. */
uint32_t txs_vector_length_of(const txs_token *token);

void txs_emit(txs_parser *parser, txs_op op);

/* Read the rest of an instruction, and emit its ops. */
void txs_lower_instruction(txs_parser *parser, const txs_token *opcode, bool predicated);

#endif
