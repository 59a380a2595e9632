#include "cli/options.h"

#include "core/base/arithmetic.h"

#include "cli/values.h"

#include <string.h>

const cli_option cli_json_option = {"json", .help = "print JSON, one object a line"};
const cli_option cli_quiet_option = {
    "quiet", .letter = 'q', .help = "show no progress, and no notes unless the command fails"};
const cli_group cli_message_group = {"Messages", CLI_OPTIONS(&cli_quiet_option)};

enum {
    MAX_WORD = 32
};

/* Insertions, deletions, changes and swaps of neighbours that turn one word into the other. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, MAX_WORD);
    size_t columns = strnlen(b, MAX_WORD);
    size_t cost[MAX_WORD + 1][MAX_WORD + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            cost[i][j] = i + j;
            if (i > 0 && j > 0)
                cost[i][j] = TXS_MIN(TXS_MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
                                     cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = TXS_MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

void cli_suggest(cli_suggestion *suggestion, const char *candidate)
{
    size_t length = strlen(suggestion->word);
    size_t distance = edit_distance(suggestion->word, candidate);
    bool near =
        distance <= (length + 1) / 3 || (length >= 3 && strstr(candidate, suggestion->word));
    if (near && (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = candidate;
        suggestion->distance = distance;
    }
}

cli_help cli_option_help(const cli_option *option)
{
    cli_help help;
    if (!option->choices) {
        snprintf(help.text, sizeof help.text, "%s", option->help);
        return help;
    }
    char choices[256];
    cli_list_choices(option, choices, sizeof choices);
    snprintf(help.text, sizeof help.text, "%s: %s", option->help, choices);
    return help;
}

static const cli_option *find_option(const cli_group *const *groups, const char *name,
                                     size_t length, bool by_letter)
{
    for (; groups && *groups; groups++) {
        for (const cli_option *const *option = (*groups)->options; *option; option++) {
            const char *known = (*option)->name;
            if (by_letter ? (*option)->letter == name[0]
                          : strlen(known) == length && memcmp(known, name, length) == 0)
                return *option;
        }
    }
    return NULL;
}

static cli_status refuse_unknown(const cli_group *const *groups, const cli_args *args,
                                 const char *typed, size_t length)
{
    char name[MAX_WORD + 1];
    size_t dashes = TXS_MIN(strspn(typed, "-"), length);
    snprintf(name, sizeof name, "%.*s", (int)(length - dashes), typed + dashes);

    cli_suggestion suggestion = {.word = name};
    for (; groups && *groups; groups++) {
        for (const cli_option *const *option = (*groups)->options; *option; option++)
            cli_suggest(&suggestion, (*option)->name);
    }
    if (!suggestion.nearest)
        return cli_fail_usage("unknown option %.*s", (int)length, typed);
    return cli_fail_usage("unknown option %.*s; did you mean %s%s?", (int)length, typed,
                          args->dashes, suggestion.nearest);
}

static cli_status record(cli_args *args, const cli_option *option, const char *text)
{
    if (option->value && (!text || !*text))
        return cli_fail_usage("%s%s needs a value: %s, %s", args->dashes, option->name,
                              option->value, cli_option_help(option).text);
    if (!option->value && text)
        return cli_fail_usage("%s%s is a switch, and takes no value", args->dashes, option->name);

    const char *earlier = option->repeats ? NULL : cli_get(args, option);
    if (earlier && text && strcmp(earlier, text) != 0)
        return cli_fail_usage("%s%s is given twice, as %s and as %s: keep one", args->dashes,
                              option->name, earlier, text);
    if (earlier)
        return CLI_OK;
    if (args->given_count == CLI_MAX_OPTIONS)
        return cli_fail_usage("more than %d options are given", CLI_MAX_OPTIONS);
    args->given[args->given_count].option = option;
    args->given[args->given_count++].text = text ? text : "";
    return CLI_OK;
}

/* Parses the option at words[*at], and moves on to the last word that it takes. */
static cli_status parse_option(const cli_group *const *groups, char **words, size_t count,
                               size_t *at, cli_args *args)
{
    const char *word = words[*at];
    size_t length = strcspn(word, "=");
    bool is_long = word[1] == '-';
    const cli_option *named = find_option(groups, word + 1 + is_long, length - 1 - is_long, false);
    /* "-oFILE" is "-o FILE", but "-offset" has only lost a dash. */
    const cli_option *option = is_long ? named
                               : named ? NULL
                                       : find_option(groups, word + 1, 1, true);
    if (!option)
        return refuse_unknown(groups, args, word, length);

    if (!is_long && length > 2)
        return record(args, option, word + 2);
    if (word[length] == '=')
        return record(args, option, word + length + 1);

    /* A value may start with one dash, as "-1,2" does; with two, it was forgotten. */
    bool follows = option->value && *at + 1 < count && strncmp(words[*at + 1], "--", 2) != 0;
    return record(args, option, follows ? words[++*at] : NULL);
}

cli_status cli_parse_words(const cli_group *const *groups, char **words, size_t count,
                           cli_args *args)
{
    *args = (cli_args){.operands = words, .dashes = "--"};
    bool options_ended = false;
    for (size_t at = 0; at < count; at++) {
        if (options_ended || words[at][0] != '-' || words[at][1] == '\0')
            words[args->operand_count++] = words[at];
        else if (strcmp(words[at], "--") == 0)
            options_ended = true;
        else
            CLI_TRY(parse_option(groups, words, count, &at, args));
    }
    return CLI_OK;
}

/* Cuts `text` at the first comma that a key follows, and returns that key; NULL if none does. */
static char *cut_at_next_key(const cli_group *const *groups, char *text)
{
    for (char *comma = strchr(text, ','); comma; comma = strchr(comma + 1, ',')) {
        char *key = comma + 1;
        size_t length = strcspn(key, ",=");
        if (key[length] == '=' || find_option(groups, key, length, false)) {
            *comma = '\0';
            return key;
        }
    }
    return NULL;
}

static cli_status parse_pair(const cli_group *const *groups, const char *pair, cli_args *args)
{
    size_t length = strcspn(pair, "=");
    const cli_option *option = find_option(groups, pair, length, false);
    if (!option)
        return refuse_unknown(groups, args, pair, length);

    const char *text = pair[length] ? pair + length + 1 : NULL;
    if (!option->value && text && (strcmp(text, "0") == 0 || strcmp(text, "false") == 0))
        return CLI_OK;
    if (!option->value && text && (strcmp(text, "1") == 0 || strcmp(text, "true") == 0))
        text = NULL;
    return record(args, option, text);
}

cli_status cli_parse_pairs(const cli_group *const *groups, char *text, cli_args *args)
{
    *args = (cli_args){.operands = &args->first_operand, .dashes = ""};
    size_t length = strcspn(text, ",=");
    if (*text && !(text[length] == '=' && find_option(groups, text, length, false))) {
        args->operands[args->operand_count++] = text;
        text = cut_at_next_key(groups, text);
    }
    while (text && *text) {
        char *next = cut_at_next_key(groups, text);
        CLI_TRY(parse_pair(groups, text, args));
        text = next;
    }
    return CLI_OK;
}

const char *cli_get(const cli_args *args, const cli_option *option)
{
    for (size_t i = 0; i < args->given_count; i++) {
        if (args->given[i].option == option)
            return args->given[i].text;
    }
    return NULL;
}

size_t cli_get_all(const cli_args *args, const cli_option *option,
                   const char *texts[CLI_MAX_OPTIONS + 1])
{
    size_t count = 0;
    for (size_t i = 0; i < args->given_count; i++) {
        if (args->given[i].option == option)
            texts[count++] = args->given[i].text;
    }
    texts[count] = NULL;
    return count;
}

bool cli_has(const cli_args *args, const cli_option *option)
{
    return cli_get(args, option) != NULL;
}

const cli_option *cli_find_given(const cli_args *args, const cli_option *const *options)
{
    while (*options && !cli_has(args, *options))
        options++;
    return *options;
}

cli_status cli_require(const cli_args *args, const cli_option *option)
{
    if (cli_has(args, option))
        return CLI_OK;
    cli_help help = cli_option_help(option);
    if (option->letter && *args->dashes)
        return cli_fail_usage("-%c %s is missing: %s", option->letter, option->value, help.text);
    return cli_fail_usage("%s%s%s%s is missing: %s", args->dashes, option->name,
                          *args->dashes ? " " : "=", option->value, help.text);
}

cli_status cli_forbid(const cli_args *args, const cli_option *const *options, const char *where)
{
    const cli_option *given = cli_find_given(args, options);
    if (!given)
        return CLI_OK;
    return cli_fail_usage("%s%s does not apply %s", args->dashes, given->name, where);
}
