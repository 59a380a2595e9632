#include "core/ptx/lexer.h"

#include "core/base/arithmetic.h"
#include "core/ptx/text.h"

#include <stdio.h>

enum {
    MAX_QUOTED = 40
};

/* Not <ctype.h>'s, whose answers follow the host program's locale. */
static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_name_part(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$';
}

static char peek(const txs_lexer *lexer, size_t ahead)
{
    if (ahead < (size_t)(lexer->end - lexer->next))
        return lexer->next[ahead];
    return '\0';
}

static void stop(txs_lexer *lexer, uint32_t line, const char *problem)
{
    if (lexer->outcome->status == TEXSURF_OK)
        lexer->outcome->status = txs_fail_rule(lexer->outcome->err, TEXSURF_RULE_PTX_SYNTAX,
                                               "PTX line %u: %s", line, problem);
    lexer->token = (txs_token){.text = "", .line = line};
}

static void skip_block_comment(txs_lexer *lexer)
{
    uint32_t first_line = lexer->line;
    for (lexer->next += 2; lexer->next < lexer->end; lexer->next++) {
        if (*lexer->next == '*' && peek(lexer, 1) == '/') {
            lexer->next += 2;
            return;
        }
        lexer->line += *lexer->next == '\n';
    }
    stop(lexer, first_line, "this comment never ends");
}

/* A preprocessor's line markers and "@@DWARF" lines count as comments. */
static void skip_blanks(txs_lexer *lexer)
{
    for (;;) {
        char c = peek(lexer, 0);
        if (c == ' ' || (c >= '\t' && c <= '\r')) {
            lexer->line += c == '\n';
            lexer->next++;
        } else if (c == '#' || ((c == '/' || c == '@') && peek(lexer, 1) == c)) {
            const char *newline = memchr(lexer->next, '\n', (size_t)(lexer->end - lexer->next));
            lexer->next = newline ? newline : lexer->end;
        } else if (c == '/' && peek(lexer, 1) == '*') {
            skip_block_comment(lexer);
        } else {
            return;
        }
    }
}

static int scan_word(txs_lexer *lexer, int kind)
{
    for (lexer->next++;; lexer->next++) {
        char c = peek(lexer, 0);
        if (kind == TXS_TOKEN_DOTTED && c == ':' && peek(lexer, 1) == ':')
            lexer->next++;
        else if (!is_name_part(c) && !(kind == TXS_TOKEN_NUMBER && c == '.'))
            return kind;
    }
}

static int scan_string(txs_lexer *lexer)
{
    const char *quote = memchr(lexer->next + 1, '"', (size_t)(lexer->end - lexer->next - 1));
    if (!quote) {
        stop(lexer, lexer->line, "this string never ends");
        return TXS_TOKEN_END;
    }
    for (; lexer->next <= quote; lexer->next++)
        lexer->line += *lexer->next == '\n';
    return TXS_TOKEN_STRING;
}

static int scan(txs_lexer *lexer)
{
    char c = peek(lexer, 0);
    if (c == '\0' || lexer->outcome->status != TEXSURF_OK)
        return TXS_TOKEN_END;
    if (is_digit(c))
        return scan_word(lexer, TXS_TOKEN_NUMBER);
    if (is_name_part(c) || (c == '%' && is_name_part(peek(lexer, 1))))
        return scan_word(lexer, TXS_TOKEN_NAME);
    if (c == '.')
        return scan_word(lexer, TXS_TOKEN_DOTTED);
    if (c == '"')
        return scan_string(lexer);
    if (c > ' ' && c <= '~')
        return *lexer->next++;

    char problem[64];
    snprintf(problem, sizeof problem, "byte 0x%02X cannot stand in PTX", (unsigned char)c);
    stop(lexer, lexer->line, problem);
    return TXS_TOKEN_END;
}

txs_token txs_lexer_take(txs_lexer *lexer)
{
    txs_token taken = lexer->token;
    skip_blanks(lexer);
    txs_token token = {.text = lexer->next, .line = lexer->line};
    token.kind = scan(lexer);
    token.length = (uint32_t)(lexer->next - token.text);
    lexer->token = token;
    return taken;
}

void txs_lexer_start(txs_lexer *lexer, const char *text, size_t size, txs_outcome *outcome)
{
    *lexer =
        (txs_lexer){.next = text, .end = text + strnlen(text, size), .line = 1, .outcome = outcome};
    lexer->next += txs_text_mark_length(text, (size_t)(lexer->end - text));
    txs_lexer_take(lexer);
}

bool txs_lexer_accept(txs_lexer *lexer, int kind)
{
    bool found = lexer->token.kind == kind;
    if (found)
        txs_lexer_take(lexer);
    return found;
}

bool txs_lexer_accept_text(txs_lexer *lexer, const char *text)
{
    return txs_token_is(&lexer->token, text) && txs_lexer_accept(lexer, lexer->token.kind);
}

void txs_lexer_fail(txs_lexer *lexer, const char *expected)
{
    const txs_token *found = &lexer->token;
    char problem[256];
    if (found->kind == TXS_TOKEN_END)
        snprintf(problem, sizeof problem, "expected %s, but the text ends", expected);
    else if (found->kind == TXS_TOKEN_STRING)
        snprintf(problem, sizeof problem, "expected %s, found a string", expected);
    else
        snprintf(problem, sizeof problem, "expected %s, found \"%.*s\"", expected,
                 (int)TXS_MIN(found->length, MAX_QUOTED), found->text);
    stop(lexer, found->line, problem);
}

txs_token txs_lexer_expect(txs_lexer *lexer, int kind, const char *expected)
{
    if (lexer->token.kind != kind)
        txs_lexer_fail(lexer, expected);
    return txs_lexer_take(lexer);
}

uint32_t txs_lexer_expect_count(txs_lexer *lexer)
{
    uint32_t count = 0;
    if (!txs_token_to_integer(&lexer->token, &count))
        txs_lexer_fail(lexer, "a number below 2^31");
    txs_lexer_take(lexer);
    return count;
}

static uint32_t digit_value(char c)
{
    int lower = c | 0x20;
    if (is_digit(c))
        return (uint32_t)(c - '0');
    return lower >= 'a' && lower <= 'f' ? (uint32_t)(lower - 'a' + 10) : UINT32_MAX;
}

bool txs_token_to_integer(const txs_token *token, uint32_t *out)
{
    if (token->kind != TXS_TOKEN_NUMBER)
        return false;

    uint32_t length = token->length - (token->text[token->length - 1] == 'U');
    uint32_t base = token->text[0] == '0' ? 8 : 10;
    int prefix = base == 8 && length > 2 ? token->text[1] | 0x20 : 0;
    uint32_t first = 0;
    if (prefix == 'x' || prefix == 'b') {
        base = prefix == 'x' ? 16 : 2;
        first = 2;
    }

    uint64_t value = 0;
    for (uint32_t i = first; i < length; i++) {
        uint32_t digit = digit_value(token->text[i]);
        value = value * base + digit;
        if (digit >= base || value > INT32_MAX)
            return false;
    }
    *out = (uint32_t)value;
    return true;
}

bool txs_token_is_any(const txs_token *token, const char *const *texts)
{
    while (*texts && !txs_token_is(token, *texts))
        texts++;
    return *texts != NULL;
}
