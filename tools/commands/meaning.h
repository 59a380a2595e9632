/* The options that say what texels mean to a blend. */
#ifndef COMMANDS_MEANING_H
#define COMMANDS_MEANING_H

#include "cli/values.h"

extern const cli_option cli_alpha_option, cli_transfer_option;

typedef struct cli_meaning {
    texsurf_alpha alpha;
    texsurf_transfer transfer;
} cli_meaning;

cli_status cli_read_meaning(const cli_args *args, cli_meaning *meaning);

#endif
