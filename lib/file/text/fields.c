/* Words as numbers, and numbers as the rows of a tensor. */
#include "file/text/parser.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool txs_word_to_number(txs_word word, bool decimal_comma, double *number)
{
    char copy[512];
    size_t length = (size_t)(word.end - word.start);
    if (length == 0 || length >= sizeof copy)
        return false;
    memcpy(copy, word.start, length);
    copy[length] = '\0';
    char *comma = decimal_comma ? strchr(copy, ',') : NULL;
    if (comma)
        *comma = '.';
    char *end;
    errno = 0;
    *number = strtod(copy, &end);
    return *end == '\0' && !(errno == ERANGE && isinf(*number));
}

bool txs_is_error_cell(const char *text)
{
    static const char *const errors[] = {"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                         "#NUM!",   "#REF!", "#VALUE!"};
    for (size_t i = 0; *text == '#' && i < TXS_COUNT(errors); i++) {
        if (strncmp(text, errors[i], strlen(errors[i])) == 0)
            return true;
    }
    return false;
}

bool txs_is_comment(const char *text)
{
    return (*text == '#' && !txs_is_error_cell(text)) || strncmp(text, "//", 2) == 0 ||
           strncmp(text, "```", 3) == 0;
}

txs_word txs_word_trim(txs_word word)
{
    static const char padding[] = " \t\"'";
    while (word.start < word.end && strchr(padding, *word.start))
        word.start++;
    while (word.start < word.end && strchr(padding, word.end[-1]))
        word.end--;
    return word;
}

uint64_t txs_parser_line_of(const txs_parser *parser, const char *at)
{
    uint64_t line = 1;
    for (const char *before = parser->text; before < at; before++)
        line += *before == '\n';
    return line;
}

texsurf_status txs_parser_record(const txs_parser *parser, const char *at, const char *format, ...)
{
    char cause[400];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    return txs_fail_rule(parser->err, TEXSURF_RULE_FILE_TEXT, "line %" PRIu64 ": %s",
                         txs_parser_line_of(parser, at), cause);
}

texsurf_status txs_parser_add(txs_parser *parser, double number)
{
    texsurf_tensor *tensor = parser->tensor;
    size_t bytes = tensor->bits / 8;
    TXS_TRY(txs_file_check_limit(parser->file, tensor->size + bytes, parser->err));
    if (tensor->size == parser->capacity) {
        parser->capacity = TXS_MAX(2 * parser->capacity, 4096);
        void *grown = realloc(tensor->data, parser->capacity);
        if (!grown)
            return txs_fail_nomem(parser->err, parser->capacity);
        tensor->data = grown;
    }
    float narrow = (float)number;
    memcpy((char *)tensor->data + tensor->size, bytes == sizeof narrow ? (void *)&narrow : &number,
           bytes);
    tensor->size += bytes;
    parser->row_length++;
    return TEXSURF_OK;
}

texsurf_status txs_parser_end_row(txs_parser *parser, const char *at)
{
    uint64_t *sizes = parser->tensor->sizes;
    if (parser->row_length == 0)
        return TEXSURF_OK;
    if (sizes[0] > 0 && parser->row_length != sizes[1])
        return txs_parser_refuse(parser, at,
                                 "row %" PRIu64 " has a length of %" PRIu64
                                 ", and those before it of %" PRIu64 ": make them equal",
                                 sizes[0] + 1, parser->row_length, sizes[1]);
    sizes[0]++;
    sizes[1] = parser->row_length;
    parser->row_length = 0;
    txs_job *job = &parser->file->job;
    return txs_job_advance(job, (uint64_t)(at - parser->text) - job->done, parser->err);
}
