/* The man page, in roff, from the same text as the help. */
#include "help/help.h"

#include <texsurf/version.h>

/* Prints text that roff must take literally, and ends the line. */
static void print_text(const char *text)
{
    for (const char *at = text; *at; at++) {
        bool starts_line = at == text || at[-1] == '\n';
        if (starts_line && (*at == '.' || *at == '\''))
            fputs("\\&", stdout);

        if (*at == '\n')
            fputs(starts_line ? ".PP\n" : at[1] == '\n' ? "\n" : "\n.br\n", stdout);
        else if (*at == '-')
            fputs("\\-", stdout);
        else if (*at == '\\')
            fputs("\\e", stdout);
        else
            putchar(*at);
    }
    putchar('\n');
}

static void print_calls(const cli_command *command, const char *const *lines)
{
    for (; *lines; lines++) {
        printf(".IP \"\" 4\n.ti -4\n\\fBtexsurf %s\\fR%s", command->name, **lines ? " " : "");
        print_text(*lines);
    }
}

static void print_option(const cli_option *option)
{
    fputs(".TP\n\\fB", stdout);
    if (option->letter)
        printf("\\-%c\\fR, \\fB", option->letter);
    fputs("\\-\\-", stdout);
    for (const char *at = option->name; *at; at++)
        printf("%s%c", *at == '-' ? "\\" : "", *at);
    printf("\\fR%s\\fI%s\\fR\n", option->value ? " " : "", option->value ? option->value : "");
    print_text(cli_option_help(option).text);
}

static void print_group(const cli_group *group)
{
    for (const cli_option *const *option = group->options; *option; option++)
        print_option(*option);
}

static bool has_group(const cli_command *command, const cli_group *group)
{
    for (const cli_group *const *own = command->groups; own && *own; own++) {
        if (*own == group)
            return true;
    }
    return false;
}

/* Whether a command after `command` takes `group` too. */
static bool recurs(const cli_command *const *command, const cli_group *group)
{
    while (*++command) {
        if (has_group(*command, group))
            return true;
    }
    return false;
}

static bool is_shared(const cli_command *const *commands, const cli_group *group)
{
    while (!has_group(*commands, group))
        commands++;
    return recurs(commands, group);
}

static void print_command(const cli_command *const *commands, const cli_command *command)
{
    printf(".SS %s\n%s.\n", command->name, command->summary);
    print_calls(command, command->usage);
    if (command->details) {
        puts(".PP");
        print_text(command->details);
    }

    const cli_group *const *group;
    for (group = command->groups; group && *group; group++) {
        if (!is_shared(commands, *group))
            print_group(*group);
    }
    const char *joint = ".PP\nShared options: ";
    for (group = command->groups; group && *group; group++) {
        if (is_shared(commands, *group)) {
            printf("%s\\fB%s\\fR", joint, (*group)->title);
            joint = ", ";
        }
    }
    printf("%s.PP\nFor example:\n", *joint == ',' ? ".\n" : "");
    print_calls(command, command->examples);
}

/* Each group stands once, at the last command that takes it. */
static void print_shared_groups(const cli_command *const *commands)
{
    for (const cli_command *const *command = commands; *command; command++) {
        for (const cli_group *const *group = (*command)->groups; group && *group; group++) {
            if (is_shared(commands, *group) && !recurs(command, *group)) {
                printf(".SS %s\n", (*group)->title);
                print_group(*group);
            }
        }
    }
}

void cli_print_manual(const cli_command *const *commands)
{
    printf(".TH TEXSURF 1 \"\" \"texsurf %s\" \"User Commands\"\n", texsurf_get_version_string());
    puts(".nh\n.ad l\n"
         ".SH NAME\ntexsurf \\- " CLI_PURPOSE "\n"
         ".SH SYNOPSIS\n\\fBtexsurf\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR...]\n.br\n"
         "\\fBtexsurf\\fR [\\fICOMMAND\\fR] \\fB\\-\\-help\\fR\n.br\n"
         "\\fBtexsurf \\-\\-version\\fR | \\fB\\-\\-bash\\-completion\\fR\n"
         ".SH DESCRIPTION\n" CLI_CONVENTIONS "\n"
         ".SH COMMANDS");
    for (const cli_command *const *command = commands; *command; command++)
        print_command(commands, *command);
    puts(".SH SHARED OPTIONS");
    print_shared_groups(commands);
}
