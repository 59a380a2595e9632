/*
 * Options. Each is one constant, from which the parser, the help and the messages all derive. A
 * parse keeps each option's text; cli/values.h turns it into a value.
 */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/message.h"

typedef struct cli_option {
    const char *name;  /* Without its dashes. */
    const char *value; /* What the help calls its value; NULL for a switch. */
    const char *help;
    char letter;  /* The short form, or 0. */
    bool repeats; /* It may be given many times. */
    /* For a choice: the name of each value from 0 or 1 on, and NULL past the last. */
    const char *(*choices)(uint32_t value);
    /* Where the library knows other names for them too, its way to look one up. */
    texsurf_status (*from_name)(const char *name, uint32_t *value, texsurf_error *err);
} cli_option;

/* An option's help, followed by its choices. */
typedef struct cli_help {
    char text[1024];
} cli_help;

cli_help cli_option_help(const cli_option *option);

/* Options under one heading of the help. */
typedef struct cli_group {
    const char *title;
    const cli_option *const *options;
} cli_group;

/* Lists that end in NULL. */
#define CLI_OPTIONS(...) ((const cli_option *const[]){__VA_ARGS__, NULL})
#define CLI_GROUPS(...) ((const cli_group *const[]){__VA_ARGS__, NULL})

#define CLI_GROUP(title, ...) (&(const cli_group){title, CLI_OPTIONS(__VA_ARGS__)})

enum {
    CLI_MAX_OPTIONS = 64
};

typedef struct cli_args {
    char **operands; /* What is no option, in order. */
    size_t operand_count;
    const char *dashes; /* What messages put before an option's name. */
    struct {
        const cli_option *option;
        const char *text;
    } given[CLI_MAX_OPTIONS];
    size_t given_count;
    char *first_operand; /* Where `operands` points after cli_parse_pairs(). */
} cli_args;

extern const cli_option cli_json_option, cli_quiet_option;
extern const cli_group cli_message_group; /* Every command has it. */

/* Parse "--name value", "--name=value", "-x value", "-xvalue" and "--". Moves the operands to the
 * front. */
cli_status cli_parse_words(const cli_group *const *groups, char **words, size_t count,
                           cli_args *args);

/*
 * Parse "photo.png,filter=linear,address=wrap,clamp,normalized" in place. A comma ends a value only
 * where a key follows. What comes before the first key is the one operand.
 */
cli_status cli_parse_pairs(const cli_group *const *groups, char *text, cli_args *args);

/* The option's text, which is empty for a switch; NULL if it was not given. */
const char *cli_get(const cli_args *args, const cli_option *option);
bool cli_has(const cli_args *args, const cli_option *option);

/* Every text of an option that repeats, then NULL. Returns their count. */
size_t cli_get_all(const cli_args *args, const cli_option *option,
                   const char *texts[CLI_MAX_OPTIONS + 1]);

/* The first of `options` that was given, or NULL. */
const cli_option *cli_find_given(const cli_args *args, const cli_option *const *options);

/* Fail with "--name VALUE is missing: <help>" unless the option was given. */
cli_status cli_require(const cli_args *args, const cli_option *option);

/* Fail with "--name does not apply <where>" if any of `options` was given. */
cli_status cli_forbid(const cli_args *args, const cli_option *const *options, const char *where);

/* Finds the known word nearest to a mistyped one. Set `word`, and offer each candidate. */
typedef struct cli_suggestion {
    const char *word;
    const char *nearest; /* NULL while nothing is near. */
    size_t distance;
} cli_suggestion;

void cli_suggest(cli_suggestion *suggestion, const char *candidate);

#endif
