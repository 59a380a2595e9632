/* Completion for bash, from the same tables as the help. */
#include "help/help.h"

#include <texsurf/format.h>

#include <string.h>

/* bash splits "--filter=cu" into three words. Where nothing is offered, it completes file names. */
static const char script_start[] =
    "# Completion of texsurf for bash, as \"texsurf --bash-completion\" prints it.\n"
    "_texsurf() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} offers=\n"
    "    [[ $word == = ]] && word=\n"
    "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    case \"$((COMP_CWORD > 1)) ${COMP_WORDS[1]} $before $word\" in\n";

static const char script_end[] =
    "    esac\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$offers\" -- \"$word\")\n"
    "}\n"
    "complete -o default -F _texsurf texsurf\n";

static void print_choices(const cli_command *command, const cli_option *option)
{
    bool is_format = option->value && strcmp(option->value, "FORMAT") == 0;
    const char *(*choices)(uint32_t) = is_format ? texsurf_format_get_name : option->choices;
    if (!choices)
        return;
    printf("    '1 %s --%s '*) offers='", command->name, option->name);
    for (uint32_t value = !choices(0); choices(value); value++)
        printf("%s ", choices(value));
    puts("' ;;");
}

static void print_name(const cli_command *command, const cli_option *option)
{
    (void)command;
    printf("--%s ", option->name);
}

static void print_each(const cli_command *command,
                       void (*print)(const cli_command *, const cli_option *))
{
    for (const cli_group *const *group = command->groups; *group; group++) {
        for (const cli_option *const *option = (*group)->options; *option; option++)
            print(command, *option);
    }
}

void cli_print_completion(const cli_command *const *commands)
{
    fputs(script_start, stdout);
    fputs("    0* | '1 help help '*) offers='", stdout);
    for (const cli_command *const *command = commands; *command; command++)
        printf("%s ", (*command)->name);
    puts("help --help --version' ;;");

    for (; *commands; commands++) {
        print_each(*commands, print_choices);
        printf("    '1 %s '*' -'*) offers='", (*commands)->name);
        print_each(*commands, print_name);
        puts("--help' ;;");
    }
    fputs(script_end, stdout);
}
