/* Numbers in brackets, as Python, NumPy, JSON, MATLAB and C write them. */
#include "file/text/parser.h"

#define OPENERS "[({"
#define CLOSERS "])}"
#define BLANKS " \t\n"

static const char *skip_name(const char *at)
{
    return at + strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.");
}

static bool is_one_of(char letter, const char *letters)
{
    return letter && strchr(letters, letter);
}

static txs_word word_at(const char *at)
{
    return (txs_word){at, at + strcspn(at, OPENERS CLOSERS BLANKS ",;=#")};
}

static const char *skip_comments(const char *at)
{
    for (at += strspn(at, BLANKS); txs_is_comment(at); at += strspn(at, BLANKS))
        at += strcspn(at, "\n");
    return at;
}

bool txs_is_list(const char *text)
{
    text = skip_comments(text);
    if (strncmp(skip_name(text), "([", 2) == 0)
        return true;
    /* A table's header may start with a bracket too, as "[mm]" does. */
    double number;
    const char *first = text + strspn(text, OPENERS BLANKS);
    return is_one_of(*text, OPENERS) && (text[0] == text[1] || *word_at(first).end == '(' ||
                                         txs_word_to_number(word_at(first), false, &number));
}

typedef struct list {
    txs_parser *parser;
    const char *at;
    uint32_t depth;
    bool awaits_number; /* A comma or an opening bracket came last, so a comma cannot. */
} list;

static texsurf_status read_word(list *list)
{
    txs_word word = word_at(list->at);
    list->at = word.end;
    if (*word.end == '=' && word.start < word.end) {
        /* Such as "dtype=float32", which comes after the numbers. */
        list->at += strcspn(list->at, CLOSERS);
        return TEXSURF_OK;
    }
    if (*word.end == '(' && skip_name(word.start) == word.end) {
        /* "array(" only opens a list, and "np.float64(1.0)" is one number. */
        txs_word argument = word_at(word.end + 1);
        if (*argument.end != ')')
            return TEXSURF_OK;
        word = argument;
        list->at = argument.end + 1;
    }
    double number;
    list->awaits_number = false;
    if (txs_word_to_number(word, false, &number))
        return txs_parser_add(list->parser, number);
    word.end += word.start == word.end;
    return txs_parser_refuse(list->parser, word.start, "\"%s\" is not a number: write each one out",
                             txs_word_quote(word).text);
}

static texsurf_status read_mark(list *list)
{
    const char *mark = list->at++;
    if (*mark == ',' && list->awaits_number)
        return txs_parser_refuse(list->parser, mark, "a number is missing before a comma");
    list->awaits_number = is_one_of(*mark, OPENERS ",");
    if (is_one_of(*mark, OPENERS))
        list->depth++;
    else if (*mark != ',' && *mark != ';' && list->depth-- == 0)
        return txs_parser_refuse(list->parser, mark, "a bracket closes that was never opened");
    return *mark == ',' ? TEXSURF_OK : txs_parser_end_row(list->parser, mark);
}

texsurf_status txs_read_list(txs_parser *parser)
{
    list list = {.parser = parser, .at = parser->text};
    while (*(list.at = skip_comments(list.at)))
        TXS_TRY(is_one_of(*list.at, OPENERS CLOSERS ",;") ? read_mark(&list) : read_word(&list));
    if (list.depth > 0)
        return txs_parser_refuse(parser, list.at - 1, "a bracket is still open at the end");
    return txs_parser_end_row(parser, list.at);
}
