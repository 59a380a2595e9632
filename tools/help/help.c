#include "help/help.h"

#include <string.h>

enum {
    PAGE_WIDTH = 80,
    HELP_COLUMN = 24,
};

/* Prints `text` from `column` on, and starts each further line at `indent`. */
static void print_wrapped(FILE *stream, const char *text, int column, int indent)
{
    bool line_empty = true;
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (!line_empty && column + 1 + length > PAGE_WIDTH) {
            column = fprintf(stream, "\n%*s", indent, "") - 1;
            line_empty = true;
        }
        column += fprintf(stream, "%s%.*s", line_empty ? "" : " ", length, text);
        line_empty = false;
        text += length;
        if (*text == '\n') {
            column = fprintf(stream, "\n%*s", indent, "") - 1;
            line_empty = true;
        }
        text += *text != '\0';
    }
    fputc('\n', stream);
}

void cli_print_wrapped(const char *text, int column)
{
    print_wrapped(stdout, text, column, column);
}

static void print_option(const cli_option *option)
{
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
    column += printf("--%s", option->name);
    if (option->value)
        column += printf(" %s", option->value);
    if (column + 2 > HELP_COLUMN)
        column = printf("\n") - 1;
    printf("%*s", HELP_COLUMN - column, "");
    print_wrapped(stdout, cli_option_help(option).text, HELP_COLUMN, HELP_COLUMN);
}

void cli_print_help(const cli_command *command)
{
    for (const char *const *usage = command->usage; *usage; usage++) {
        int column =
            printf("%s texsurf %s ", usage == command->usage ? "Usage:" : "   or:", command->name);
        print_wrapped(stdout, *usage, column, column);
    }
    printf("\n%s.\n", command->summary);
    if (command->details) {
        putchar('\n');
        print_wrapped(stdout, command->details, 0, 0);
    }
    for (const cli_group *const *group = command->groups; group && *group; group++) {
        printf("\n%s:\n", (*group)->title);
        for (const cli_option *const *option = (*group)->options; *option; option++)
            print_option(*option);
    }
    printf("\nExample%s:\n", command->examples[1] ? "s" : "");
    for (const char *const *example = command->examples; *example; example++)
        printf("  texsurf %s%s%s\n", command->name, **example ? " " : "", *example);
}

void cli_print_overview(FILE *stream, const cli_command *const *commands)
{
    fputs("Usage: texsurf COMMAND [OPTION...]\n\n" CLI_PURPOSE ".\n\n"
          "Commands:\n",
          stream);
    for (; *commands; commands++)
        fprintf(stream, "  %-10s%s\n", (*commands)->name, (*commands)->summary);
    fputs("\nExample:\n  texsurf mips photo.png --format rgba8-srgb -o sheet.png\n\n", stream);
    print_wrapped(stream,
                  "\"texsurf COMMAND --help\" lists a command's options, and \"texsurf --version\" "
                  "gives the version. " CLI_CONVENTIONS,
                  0, 0);
}
