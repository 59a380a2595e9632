/*
 * What the command prints. Names and metadata come from files, so all text passes through here and
 * is escaped: it can neither steer a terminal nor break a JSON reader.
 */
#ifndef CLI_MESSAGE_H
#define CLI_MESSAGE_H

#include <texsurf/report.h>

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#define CLI_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#define CLI_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The exit codes. Whoever returns a failure has said why. */
typedef enum cli_status {
    CLI_OK = 0,
    CLI_FAILED = 1, /* A refused input or a failed run. */
    CLI_USAGE = 2,  /* A wrong command line. */
} cli_status;

#define CLI_TRY(call)                                                                              \
    do {                                                                                           \
        cli_status tried_ = (call);                                                                \
        if (tried_ != CLI_OK)                                                                      \
            return tried_;                                                                         \
    } while (0)

/* One line on standard error, after "texsurf: ". The format has no newline. */
CLI_PRINTF(1) void cli_note(const char *format, ...);

/* Macros, so that the status is plain to the compiler and to analysers. */
#define cli_fail(...) (cli_note(__VA_ARGS__), CLI_FAILED)
#define cli_fail_usage(...) (cli_note(__VA_ARGS__), CLI_USAGE)
#define cli_fail_nomem() cli_fail("out of memory")

/* The outcome of a library call: cli_check(texsurf_array_create(..., &err), &err). */
static inline cli_status cli_check(texsurf_status status, const texsurf_error *err)
{
    return status == TEXSURF_OK ? CLI_OK : cli_fail("%s", err->message);
}

/* Print the notes of a report, and its log, on standard error. It may be NULL. */
void cli_print_notes(const texsurf_report *report);

/* Write bytes so that a terminal shows them: controls and what is not UTF-8 become \xNN. */
void cli_write_escaped(FILE *stream, const void *bytes, size_t size);

/* One escaped line on standard output. The format has no newline. */
CLI_PRINTF(1) void cli_print_line(const char *format, ...);

/* A JSON string, in which bytes that are not UTF-8 become U+FFFD. NULL if memory is short. */
json_t *cli_json_bytes(const void *bytes, size_t size);
json_t *cli_json_text(const char *text);

/* Print a value as one line of ASCII, and release it. NULL stands for a failed allocation. */
cli_status cli_print_json(json_t *value);

/* Show how far long work has come, if standard error is a terminal. The next message erases it. */
void cli_show_progress(const char *what, uint64_t done, uint64_t total);
void cli_clear_progress(void);

#endif
