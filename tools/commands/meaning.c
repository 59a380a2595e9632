#include "commands/meaning.h"

static const char *alpha_name(texsurf_alpha alpha)
{
    static const char *const names[] = {"separate", "weighted"};
    return alpha < CLI_COUNT(names) ? names[alpha] : NULL;
}

static const char *transfer_name(texsurf_transfer transfer)
{
    static const char *const names[] = {"format", "srgb"};
    return transfer < CLI_COUNT(names) ? names[transfer] : NULL;
}

const cli_option cli_alpha_option = {
    "alpha", "HOW",
    .help = "whether alpha is just another channel (default), or clear texels lend no colour",
    .choices = alpha_name};
const cli_option cli_transfer_option = {
    "transfer", "CURVE",
    .help = "srgb blends any picture in linear light; by default only sRGB formats are",
    .choices = transfer_name};

cli_status cli_read_meaning(const cli_args *args, cli_meaning *meaning)
{
    *meaning = (cli_meaning){0};
    CLI_TRY(cli_read_choice(args, &cli_alpha_option, &meaning->alpha));
    return cli_read_choice(args, &cli_transfer_option, &meaning->transfer);
}
