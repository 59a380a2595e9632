#include "cli/progress.h"
#include "help/help.h"

#include <texsurf/version.h>

#include <errno.h>
#include <signal.h>
#include <string.h>

static const cli_command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "commands/commands.def"
#undef COMMAND
    NULL,
};

static cli_status find_command(const char *name, const cli_command **out)
{
    cli_suggestion suggestion = {.word = name};
    for (const cli_command *const *command = commands; *command; command++) {
        *out = *command;
        if (strcmp((*command)->name, name) == 0)
            return CLI_OK;
        cli_suggest(&suggestion, (*command)->name);
    }
    if (name[0] == '-')
        return cli_fail_usage("%s is no command: name the command first, then its options", name);
    if (suggestion.nearest)
        return cli_fail_usage("unknown command \"%s\"; did you mean %s?", name, suggestion.nearest);
    return cli_fail_usage("unknown command \"%s\"; \"texsurf --help\" lists them", name);
}

static bool is_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool is_help_command(const char *word)
{
    return is_help(word) || strcmp(word, "help") == 0;
}

static bool is_version(const char *word)
{
    return strcmp(word, "--version") == 0 || strcmp(word, "-V") == 0 ||
           strcmp(word, "version") == 0;
}

static bool asks_for_help(char **words, size_t count)
{
    for (size_t i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (is_help(words[i]))
            return true;
    }
    return false;
}

static cli_status parse_and_run(const cli_command *command, char **words, size_t count)
{
    cli_args args;
    CLI_TRY(cli_parse_words(command->groups, words, count, &args));
    if (args.operand_count < command->least_operands)
        return cli_fail_usage("an argument is missing: texsurf %s %s", command->name,
                              command->usage[0]);
    if (args.operand_count > command->most_operands)
        return cli_fail_usage("\"%s\" is one argument too many: texsurf %s %s",
                              args.operands[command->most_operands], command->name,
                              command->usage[0]);
    if (cli_has(&args, &cli_quiet_option))
        cli_hold_notes();
    else
        cli_enable_progress();
    cli_status status = command->run(&args);
    cli_release_notes(status != CLI_OK);
    return status;
}

static cli_status dispatch(char **words, size_t count)
{
    if (count == 0) {
        cli_print_overview(stderr, commands);
        return CLI_USAGE;
    }
    if (strcmp(words[0], "--man-page") == 0) {
        cli_print_manual(commands);
        return CLI_OK;
    }
    if (strcmp(words[0], "--bash-completion") == 0) {
        cli_print_completion(commands);
        return CLI_OK;
    }
    if (is_version(words[0])) {
        printf("texsurf %s\n", texsurf_get_version_string());
        return CLI_OK;
    }

    bool help_first = is_help_command(words[0]);
    if (help_first && (count == 1 || is_help_command(words[1]))) {
        cli_print_overview(stdout, commands);
        return CLI_OK;
    }

    const cli_command *command = NULL;
    CLI_TRY(find_command(words[help_first ? 1 : 0], &command));
    if (help_first || asks_for_help(words, count)) {
        cli_print_help(command);
        return CLI_OK;
    }

    cli_status status = parse_and_run(command, words + 1, count - 1);
    if (status == CLI_USAGE)
        cli_note("see \"texsurf %s --help\"", command->name);
    return status;
}

/* A full disk shows only when the buffer is flushed. */
static cli_status finish_output(void)
{
    if (fflush(stdout) != 0)
        return cli_fail("cannot write to standard output: %s", strerror(errno));
    return ferror(stdout) ? cli_fail("cannot write to standard output") : CLI_OK;
}

int main(int argc, char **argv)
{
    /* Whole lines, so that those of several processes do not mingle. */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    /* A limit on file size is then a failed write like any other. */
    signal(SIGXFSZ, SIG_IGN);

    texsurf_error err;
    if (texsurf_report_create(&cli_notes, &err) != TEXSURF_OK)
        return cli_fail("%s", err.message);
    cli_status status = dispatch(argv + 1, argc > 1 ? (size_t)argc - 1 : 0);
    texsurf_report_release(cli_notes);
    cli_clear_progress();
    cli_status written = finish_output();
    return (int)(status != CLI_OK ? status : written);
}
