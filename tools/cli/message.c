#include "message.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_LINE = 8192, /* Two long paths and a library message. */
    PROGRESS_DELAY_MS = 250,
};

/* The length of the UTF-8 sequence at `text`, whose value goes to `code`; 0 if it is malformed. */
static size_t decode_utf8(const uint8_t *text, size_t size, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};

    *code = text[0];
    if (text[0] < 0x80)
        return 1;
    size_t length = text[0] >= 0xF0 ? 4 : text[0] >= 0xE0 ? 3 : 2;
    if (text[0] < 0xC0 || text[0] > 0xF4 || length > size)
        return 0;

    *code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (text[i] & 0x3FU);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < smallest[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

/* The C0 and C1 controls, and those that break a line or turn its direction round. */
static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

void cli_write_escaped(FILE *stream, const void *bytes, size_t size)
{
    const uint8_t *text = bytes;
    for (size_t at = 0; at < size;) {
        uint32_t code;
        size_t length = decode_utf8(text + at, size - at, &code);
        if (length == 0 || is_control(code))
            fprintf(stream, "\\x%02x", text[at++]);
        else
            at += fwrite(text + at, 1, length, stream) == length ? length : size - at;
    }
}

__attribute__((format(printf, 3, 0))) static void write_line(FILE *stream, const char *prefix,
                                                             const char *format, va_list args)
{
    char line[MAX_LINE];
    vsnprintf(line, sizeof line, format, args);
    cli_clear_progress();
    fputs(prefix, stream);
    cli_write_escaped(stream, line, strlen(line));
    fputc('\n', stream);
}

void cli_note(const char *format, ...)
{
    /* Keeps results and notes in order when both go to one file. */
    fflush(stdout);

    va_list args;
    va_start(args, format);
    write_line(stderr, "texsurf: ", format, args);
    va_end(args);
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
    for (const char *line = texsurf_report_get_log(report); *line;) {
        size_t length = strcspn(line, "\n");
        cli_write_escaped(stderr, line, length);
        fputc('\n', stderr);
        line += length + (line[length] == '\n');
    }
}

json_t *cli_json_bytes(const void *bytes, size_t size)
{
    static const uint8_t replacement[] = {0xEF, 0xBF, 0xBD};

    const uint8_t *text = bytes;
    char *valid = malloc(size * sizeof replacement + 1);
    if (!valid)
        return NULL;

    size_t used = 0;
    for (size_t at = 0; at < size;) {
        uint32_t code;
        size_t length = decode_utf8(text + at, size - at, &code);
        size_t written = length ? length : sizeof replacement;
        memcpy(valid + used, length ? text + at : replacement, written);
        used += written;
        at += length ? length : 1;
    }
    json_t *string = json_stringn(valid, used);
    free(valid);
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

static struct {
    int64_t due_ms; /* When to draw next; 0 until work starts. */
    bool drawn;
} progress;

void cli_show_progress(const char *what, uint64_t done, uint64_t total)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t now_ms = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
    if (now_ms < progress.due_ms)
        return;

    /* The first call only starts the clock, so that short work shows nothing. */
    bool started = progress.due_ms != 0;
    progress.due_ms = now_ms + PROGRESS_DELAY_MS;
    if (!started || !isatty(STDERR_FILENO))
        return;

    if (total)
        fprintf(stderr, "\rtexsurf: %s: %.0f%%\033[K", what, 100.0 * (double)done / (double)total);
    else
        fprintf(stderr, "\rtexsurf: %s: %.0f MiB\033[K", what, (double)done / (1 << 20));
    fflush(stderr);
    progress.drawn = true;
}

void cli_clear_progress(void)
{
    if (!progress.drawn)
        return;
    fputs("\r\033[K", stderr);
    fflush(stderr);
    progress.drawn = false;
}
