/* What the command says of itself, all from the tables of commands and options. */
#ifndef HELP_HELP_H
#define HELP_HELP_H

#include "cli/command.h"

/* What the help and the man page say of the program as a whole. */
#define CLI_PURPOSE "CUDA arrays, textures and surfaces from the command line"
#define CLI_CONVENTIONS                                                                            \
    "Results go to standard output, notes to standard error. The exit code is 0 for success, "     \
    "1 for a refused input or failed run, 2 for a wrong command line."

/* Prints `text` from `column`, where the output stands, and starts further lines there too. */
void cli_print_wrapped(const char *text, int column);

/* The help of one command, that of the program, and its man page. `commands` ends in NULL. */
void cli_print_help(const cli_command *command);
void cli_print_overview(FILE *stream, const cli_command *const *commands);
void cli_print_manual(const cli_command *const *commands);

/* The script that makes bash complete commands, options and their choices. */
void cli_print_completion(const cli_command *const *commands);

#endif
