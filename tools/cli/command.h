/* A subcommand. Its file defines one of these, and commands.def lists it. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "cli/values.h"

#define CLI_LINES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct cli_command {
    const char *name;
    const char *summary;         /* One line, for the list of commands. */
    const char *const *usage;    /* Each way to call it: what follows "texsurf NAME". */
    const char *details;         /* Paragraphs between newlines, which the help wraps. */
    const char *const *examples; /* Likewise, what follows "texsurf NAME". */
    const cli_group *const *groups;
    size_t least_operands;
    size_t most_operands; /* May be SIZE_MAX. */
    cli_status (*run)(const cli_args *args);
} cli_command;

#define COMMAND(name) extern const cli_command name##_command;
#include "commands/commands.def"
#undef COMMAND

/* What the help and the man page say of the program as a whole. */
#define CLI_PURPOSE "CUDA arrays, textures and surfaces from the command line"
#define CLI_CONVENTIONS                                                                            \
    "Results go to standard output, notes to standard error. The exit code is 0 for success, "     \
    "1 for a refused input or failed run, 2 for a wrong command line."

/* The help of one command, that of the program, and its man page. `commands` ends in NULL. */
void cli_print_help(const cli_command *command);
void cli_print_overview(FILE *stream, const cli_command *const *commands);
void cli_print_manual(const cli_command *const *commands);

/* The script that makes bash complete commands, options and their choices. */
void cli_print_completion(const cli_command *const *commands);

#endif
