#include "cli/message.h"

#include "cli/progress.h"

#include <texsurf/file.h>

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LINE = 8192, /* Two long paths and a library message. */
};

texsurf_report *cli_notes;

static struct {
    FILE *stream; /* NULL unless notes are held back. */
    char *text;
    size_t size;
} held;

void cli_hold_notes(void)
{
    held.stream = open_memstream(&held.text, &held.size);
}

void cli_release_notes(bool print)
{
    if (held.stream && fclose(held.stream) == 0 && print)
        fputs(held.text, stderr);
    free(held.text);
    memset(&held, 0, sizeof held);
}

static FILE *note_stream(void)
{
    return held.stream ? held.stream : stderr;
}

/* Backslashes pass as they are, since the library's messages come escaped already. */
static void write_escaped(FILE *stream, const char *text, size_t size)
{
    char escaped[4 * MAX_LINE + 1];
    for (const char *end = text + (size < MAX_LINE ? size : MAX_LINE); text < end;) {
        const char *backslash = memchr(text, '\\', (size_t)(end - text));
        size_t length = (size_t)((backslash ? backslash : end) - text);
        texsurf_file_escape(text, length, escaped, sizeof escaped);
        fprintf(stream, "%s%s", escaped, backslash ? "\\" : "");
        text = backslash ? backslash + 1 : end;
    }
    fputc('\n', stream);
}

__attribute__((format(printf, 3, 0))) static void write_line(FILE *stream, const char *prefix,
                                                             const char *format, va_list args)
{
    char line[MAX_LINE];
    vsnprintf(line, sizeof line, format, args);
    cli_clear_progress();
    fputs(prefix, stream);
    write_escaped(stream, line, strlen(line));
}

void cli_note(const char *format, ...)
{
    /* Keeps results and notes in order when both go to one file. */
    fflush(stdout);

    va_list args;
    va_start(args, format);
    write_line(note_stream(), "texsurf: ", format, args);
    va_end(args);
}

void cli_note_option_for(texsurf_rule rule)
{
    if (rule == TEXSURF_RULE_ADDRESS_NORMALIZED || rule == TEXSURF_RULE_MIP_NORMALIZED)
        cli_note("with --normalized, coordinates run from 0 to 1");
    if (rule == TEXSURF_RULE_FILE_LIMIT)
        cli_note("--max-bytes sets the limit");
    if (rule == TEXSURF_RULE_RESAMPLE_BUDGET)
        cli_note("--gpu-memory sets the budget, and with --cpu there is none");
}

void cli_print_line(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    write_line(stdout, "", format, args);
    va_end(args);
}

void cli_print_notes(const texsurf_report *report)
{
    if (!report)
        return;
    for (size_t i = 0; i < texsurf_report_get_count(report); i++) {
        const texsurf_error *entry = texsurf_report_get_entry(report, i);
        if (entry->status == TEXSURF_OK)
            cli_note("%s", entry->message);
    }
    cli_write_lines(note_stream(), texsurf_report_get_log(report));
}

void cli_flush_notes(void)
{
    cli_print_notes(cli_notes);
    texsurf_report_clear(cli_notes);
}

void cli_write_lines(FILE *stream, const char *text)
{
    if (*text)
        cli_clear_progress();
    while (*text) {
        size_t length = strcspn(text, "\n");
        write_escaped(stream, text, length);
        text += length + (text[length] == '\n');
    }
}

json_t *cli_json_bytes(const void *bytes, size_t size)
{
    json_t *string = json_stringn(bytes, size);
    if (string)
        return string;

    size_t length = texsurf_file_escape(bytes, size, NULL, 0);
    char *escaped = malloc(length + 1);
    if (!escaped)
        return NULL;
    texsurf_file_escape(bytes, size, escaped, length + 1);
    string = json_string(escaped);
    free(escaped);
    return string;
}

json_t *cli_json_text(const char *text)
{
    return cli_json_bytes(text, strlen(text));
}

cli_status cli_print_json(json_t *value)
{
    char *line = value ? json_dumps(value, JSON_ENSURE_ASCII | JSON_ENCODE_ANY) : NULL;
    json_decref(value);
    if (!line)
        return cli_fail_nomem();
    cli_clear_progress();
    puts(line);
    free(line);
    return CLI_OK;
}

json_t *cli_json_append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *cli_json_set(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}
