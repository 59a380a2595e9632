/* PTX as tokens. After a failure there are no more, so that every loop over them ends. */
#ifndef TXS_CORE_PTX_LEXER_H
#define TXS_CORE_PTX_LEXER_H

#include "core/base/vector.h"

#include <string.h>

/* A punctuation mark's kind is its own character. */
enum {
    TXS_TOKEN_END = 0,
    TXS_TOKEN_NAME = 256,
    TXS_TOKEN_DOTTED, /* A directive or a modifier: "ld.param.u64" is a name and two of these. */
    TXS_TOKEN_NUMBER,
    TXS_TOKEN_STRING,
};

typedef struct txs_token {
    const char *text;
    uint32_t length;
    uint32_t line;
    int kind;
} txs_token;

typedef struct txs_lexer {
    txs_token token; /* The next one to be taken. */
    const char *next;
    const char *end;
    uint32_t line;
    txs_outcome *outcome;
} txs_lexer;

void txs_lexer_start(txs_lexer *lexer, const char *text, size_t size, txs_outcome *outcome);

txs_token txs_lexer_take(txs_lexer *lexer);

/* Take the next token if it is of this kind, or has this text. */
bool txs_lexer_accept(txs_lexer *lexer, int kind);
bool txs_lexer_accept_text(txs_lexer *lexer, const char *text);

/* Fail, saying what should have stood in place of the next token. */
void txs_lexer_fail(txs_lexer *lexer, const char *expected);

txs_token txs_lexer_expect(txs_lexer *lexer, int kind, const char *expected);
uint32_t txs_lexer_expect_count(txs_lexer *lexer);

/* Whether the token is an integer from 0 to INT32_MAX, in any of PTX's bases. */
bool txs_token_to_integer(const txs_token *token, uint32_t *out);

static inline bool txs_token_is(const txs_token *token, const char *text)
{
    return token->length == strlen(text) && memcmp(token->text, text, token->length) == 0;
}

/* The list ends with NULL. */
bool txs_token_is_any(const txs_token *token, const char *const *texts);

#endif
