/* What the readers of tables and of lists share. */
#ifndef TXS_FILE_TEXT_PARSER_H
#define TXS_FILE_TEXT_PARSER_H

#include "file/text/text.h"

/* A piece of the text. */
typedef struct txs_word {
    const char *start, *end;
} txs_word;

typedef struct txs_parser {
    texsurf_file *file;
    uint32_t flags;
    texsurf_error *err;
    const char *text; /* Its lines end in \n, and a NUL ends it. */
    /* Its data has room for `capacity` bytes, and sizes[0] counts the finished rows. */
    texsurf_tensor *tensor;
    uint64_t capacity;
    uint64_t row_length; /* The numbers since the last row ended. */
} txs_parser;

/* Whether the word is one number, with a point or, if allowed, a comma for its decimals. */
bool txs_word_to_number(txs_word word, bool decimal_comma, double *number);

/* Whether the text starts with what a spreadsheet has for a failed formula, such as #N/A. */
bool txs_is_error_cell(const char *text);

/* Whether the rest of the line is a comment, or the fence of a block that was pasted. */
bool txs_is_comment(const char *text);

/* Without blanks and quotes at its ends. */
txs_word txs_word_trim(txs_word word);

static inline txs_quote txs_word_quote(txs_word word)
{
    return txs_quote_bytes(word.start, TXS_MIN((size_t)(word.end - word.start), 40));
}

uint64_t txs_parser_line_of(const txs_parser *parser, const char *at);

/* Fail with "line N: ...". */
TXS_PRINTF(3)
texsurf_status txs_parser_record(const txs_parser *parser, const char *at, const char *format, ...);
#define txs_parser_refuse(...) txs_failed(txs_parser_record(__VA_ARGS__))

texsurf_status txs_parser_add(txs_parser *parser, double number);

/* End a row at that place in the text, unless it has no numbers. */
texsurf_status txs_parser_end_row(txs_parser *parser, const char *at);

/* Whether the text starts as a list in brackets does, such as "[[1, 0]" or "array([1". */
bool txs_is_list(const char *text);

texsurf_status txs_read_list(txs_parser *parser);
texsurf_status txs_read_table(txs_parser *parser);

#endif
