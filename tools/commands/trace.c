/* texsurf trace: what another program hands to the driver, and which rules that breaks. */
#include "cli/command.h"
#include "cli/profile.h"
#include "trace/program.h"
#include "trace/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const cli_option output_option = {
    "output", "FILE", .letter = 'o',
    .help = "write the trace here, and leave standard output to the program"};
static const cli_option problems_option = {
    "problems", .help = "show only the calls that fail or break a rule, and the summary"};
static const cli_option repeats_option = {
    "repeats", .help = "show a problem in full each time, and not only the first three times"};
static const cli_option profile_option = {
    "profile", "FILE",
    .help = "check against the limits that \"texsurf devices --json\" wrote, not this GPU's"};

static cli_status open_output(const char *path, int *file)
{
    if (!path || strcmp(path, "-") == 0)
        return CLI_OK;
    /* Appending, since the path may be /dev/stderr, which the program writes too. */
    *file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    return *file < 0 ? cli_fail("cannot write %s: %s", path, strerror(errno)) : CLI_OK;
}

static cli_status start(const cli_args *args, trace_program *program)
{
    char **words = calloc(args->operand_count + 1, sizeof *words);
    if (!words)
        return cli_fail_nomem();
    memcpy(words, args->operands, args->operand_count * sizeof *words);
    cli_status status = trace_program_start(program, words);
    free(words);
    return status;
}

static cli_status follow(trace_program *program, trace_watch *watch, int output)
{
    /* Only now, so that the program has inherited the real one. */
    if (output >= 0)
        dup2(output, STDOUT_FILENO);
    for (trace_record record; trace_program_listen(program, &record);)
        trace_watch_take(watch, &record);
    trace_watch_finish(watch);

    if (WIFSIGNALED(program->outcome))
        cli_note("the program was ended by signal %d: %s", WTERMSIG(program->outcome),
                 strsignal(WTERMSIG(program->outcome)));
    if (!ferror(stdout))
        return watch->status;
    clearerr(stdout);
    return cli_fail("the trace could not all be written");
}

static cli_status run_trace(const cli_args *args)
{
    texsurf_profile *profile = NULL;
    if (cli_has(args, &profile_option))
        CLI_TRY(cli_load_profile(cli_get(args, &profile_option), NULL, &profile));
    trace_watch watch = {.as_json = cli_has(args, &cli_json_option),
                         .problems_only = cli_has(args, &problems_option),
                         .folds_repeats =
                             !cli_has(args, &cli_json_option) && !cli_has(args, &repeats_option),
                         .profile = profile};

    trace_program program = {.socket = -1, .signals = -1};
    int output = -1;
    cli_status status = open_output(cli_get(args, &output_option), &output);
    if (status == CLI_OK)
        status = start(args, &program);
    if (status == CLI_OK)
        status = follow(&program, &watch, output);
    trace_program_close(&program);
    texsurf_profile_release(profile);
    if (output >= 0)
        close(output);
    if (program.outcome != 0)
        trace_program_imitate(&program);
    return status;
}

const cli_command trace_command = {
    .name = "trace",
    .summary = "Show and check what another program does with arrays and textures",
    .usage = CLI_LINES("[OPTION...] -- PROGRAM [ARGUMENT...]"),
    .details = "Runs an unmodified program, and prints each array, texture, surface and array copy "
               "that it or its children hand to CUDA, with every rule that the call breaks. A "
               "summary for each process gives its peak array memory and what it never destroyed.\n"
               "The program keeps its input and output, and its exit status becomes ours. If that "
               "is 0 and the trace is not whole, the exit code is 1.",
    .examples = CLI_LINES("-- ./render scene.obj", "--problems -- python3 train.py",
                          "--json -o trace.jsonl -- ./render scene.obj"),
    .groups = CLI_GROUPS(CLI_GROUP("Options", &output_option, &problems_option, &repeats_option,
                                   &profile_option, &cli_json_option),
                         &cli_message_group),
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run_trace,
};
