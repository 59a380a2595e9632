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

/* Keep all that would go to standard error until it is known whether the command fails. */
void cli_hold_notes(void);
void cli_release_notes(bool print);

/* Macros, so that the status is plain to the compiler and to analysers. */
#define cli_fail(...) (cli_note(__VA_ARGS__), (cli_status)CLI_FAILED)
#define cli_fail_usage(...) (cli_note(__VA_ARGS__), (cli_status)CLI_USAGE)
#define cli_fail_nomem() cli_fail("out of memory")

/* The library's messages name its own fields. Where an option mends a rule, this says which. */
void cli_note_option_for(texsurf_rule rule);

/* The report to give a library call whose notes are for the user. main() makes it. */
extern texsurf_report *cli_notes;

/* Print those notes, and forget them. */
void cli_flush_notes(void);

/* The outcome of a library call, after its notes: cli_check(texsurf_array_create(..., &err), &err).
 */
static inline cli_status cli_check(texsurf_status status, const texsurf_error *err)
{
    cli_flush_notes();
    if (status == TEXSURF_OK)
        return CLI_OK;
    cli_note("%s", err->message);
    cli_note_option_for(err->rule);
    return CLI_FAILED;
}

/* Print the notes of a report, and its log, on standard error. It may be NULL. */
void cli_print_notes(const texsurf_report *report);

/* One escaped line on standard output. The format has no newline. */
CLI_PRINTF(1) void cli_print_line(const char *format, ...);

/* Text of any number of lines, each escaped. */
void cli_write_lines(FILE *stream, const char *text);

/* A JSON string of the bytes, escaped as for a terminal if not UTF-8. NULL if memory is short. */
json_t *cli_json_bytes(const void *bytes, size_t size);
json_t *cli_json_text(const char *text);

/* Print a value as one line of ASCII, and release it. NULL stands for a failed allocation. */
cli_status cli_print_json(json_t *value);

/* Add to a container and return it. If either is NULL, release both and return NULL. */
json_t *cli_json_append(json_t *array, json_t *item);
json_t *cli_json_set(json_t *object, const char *key, json_t *value);

#endif
