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

#endif
