#include "cli/command.h"
#include "cli/device.h"
#include "cli/files.h"
#include "cli/progress.h"
#include "verify/answers.h"
#include "verify/recording.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    DEFAULT_CASES = 100,
    MOST_LOST_SHOWN = 10
};

static const cli_option seed_option = {
    "seed", "N", .help = "draw the cases of an earlier run again (default: new ones)"};
static const cli_option cases_option = {
    "cases", "N", .help = "textures in each class, each sampled 2048 times (default 100)"};
static const cli_option record_option = {"record", "FILE",
                                         .help = "keep the GPU's answers, for --replay"};
static const cli_option replay_option = {
    "replay", "FILE", .help = "compare with recorded answers, which needs no GPU"};
static const cli_option explain_option = {
    "explain", .help = "explain the first difference in each case that has one"};

typedef struct verification {
    const cli_args *args;
    texsurf_context *context; /* NULL in a replay. */
    verify_recording recording;
    uint32_t cases; /* For each class, on a GPU. */
    uint64_t compared_cases;
    uint64_t differing_cases;
    uint64_t lost_cases; /* Whose answers the recording does not give back. */
    verify_case test;
    uint32_t gpu[VERIFY_MAX_VALUES];
    uint32_t twin[VERIFY_MAX_VALUES];
} verification;

typedef struct tally {
    const verify_class *class;
    uint32_t cases; /* Those that were compared. */
    uint32_t refused;
    uint64_t values;
    uint64_t equal;
    uint64_t unknown; /* The values of lost cases. */
} tally;

static cli_status ask_gpu(verification *run, const tally *tally, verify_outcome *outcome)
{
    texsurf_error err;
    texsurf_status status = verify_ask_gpu(run->context, &run->test, run->gpu, &err);
    bool refused = status != TEXSURF_OK && (err.rule || status == TEXSURF_E_DEVICE_NOMEM);
    if (!refused)
        CLI_TRY(cli_check(status, &err));
    else if (tally->refused == 0)
        cli_note("%s: leaving out what this GPU cannot take: %s", tally->class->name, err.message);

    *outcome = refused ? VERIFY_REFUSED : VERIFY_ANSWERED;
    if (!cli_has(run->args, &record_option))
        return CLI_OK;
    return verify_recording_add(&run->recording, tally->class->name, refused ? NULL : run->gpu,
                                run->twin, (size_t)VERIFY_ROWS * run->test.results);
}

static cli_status compare_case(verification *run, uint32_t number, tally *tally)
{
    const char *name = tally->class->name;
    size_t count = (size_t)VERIFY_ROWS * run->test.results;
    texsurf_error err;
    CLI_TRY(cli_check(verify_ask_twin(&run->test, run->twin, &err), &err));

    verify_outcome outcome;
    if (run->context)
        CLI_TRY(ask_gpu(run, tally, &outcome));
    else
        outcome = verify_recording_get(&run->recording, name, number, run->twin, count, run->gpu);
    if (outcome == VERIFY_REFUSED) {
        tally->refused++;
        return CLI_OK;
    }

    tally->cases++;
    tally->values += count;
    run->compared_cases++;
    if (outcome == VERIFY_LOST) {
        tally->unknown += count;
        if (run->lost_cases++ < MOST_LOST_SHOWN)
            cli_note("%s, case %u: the recording does not give back the GPU's answers", name,
                     number);
        return CLI_OK;
    }

    size_t equal = 0;
    for (size_t i = 0; i < count; i++)
        equal += run->gpu[i] == run->twin[i];
    tally->equal += equal;
    if (equal == count)
        return CLI_OK;
    if (verify_is_within_known_limit(&run->test, run->gpu, run->twin))
        cli_note("%s, case %u: not exact, but within 0.1%% of the range, which is all that is "
                 "promised for anisotropy with floats or sRGB",
                 name, number);
    else
        run->differing_cases++;
    if (!cli_has(run->args, &explain_option))
        return CLI_OK;
    size_t first = 0;
    while (run->gpu[first] == run->twin[first])
        first++;
    cli_print_line("In %s, case %u, %zu of %zu values differ", name, number, count - equal, count);
    return verify_explain(&run->test, first, run->gpu[first], run->twin[first]);
}

static cli_status print_tally(const verification *run, const tally *tally)
{
    if (cli_has(run->args, &cli_json_option))
        return cli_print_json(
            json_pack("{so sI ss sI sI sI sI sI}", "device", cli_json_text(run->recording.device),
                      "seed", (json_int_t)run->recording.seed, "class", tally->class->name, "cases",
                      (json_int_t)tally->cases, "refused", (json_int_t)tally->refused, "values",
                      (json_int_t)tally->values, "equal", (json_int_t)tally->equal, "unknown",
                      (json_int_t)tally->unknown));

    /* Rounded down, so that 100% means all. */
    char share[32] = "-";
    if (tally->values) {
        uint64_t parts = tally->equal * 1000000 / tally->values;
        snprintf(share, sizeof share, "%" PRIu64 ".%04" PRIu64 "%%", parts / 10000, parts % 10000);
    }
    cli_print_line("%-15s %7u %7u %11" PRIu64 " %9" PRIu64 " %10s", tally->class->name,
                   tally->cases, tally->refused, tally->values,
                   tally->values - tally->equal - tally->unknown, share);
    return CLI_OK;
}

static cli_status run_class(verification *run, const verify_class *class)
{
    uint32_t cases =
        run->context ? run->cases : verify_recording_count_cases(&run->recording, class->name);
    tally tally = {.class = class};
    for (uint32_t number = 0; number < cases; number++) {
        cli_show_part(class->name, number, 0, cases);
        texsurf_error err;
        CLI_TRY(cli_check(verify_draw_case(class, run->recording.seed, number, &run->test, &err),
                          &err));
        cli_status status = compare_case(run, number, &tally);
        texsurf_image_release(run->test.image);
        CLI_TRY(status);
    }
    return cases ? print_tally(run, &tally) : CLI_OK;
}

static bool is_wanted(const verification *run, const verify_class *class)
{
    for (size_t i = 0; i < run->args->operand_count; i++) {
        if (strcmp(run->args->operands[i], class->name) == 0)
            return true;
    }
    return run->args->operand_count == 0 && !(run->context && class->traits & TRAIT_HUGE);
}

static const char *class_name(uint32_t index)
{
    return verify_class_at(index) ? verify_class_at(index)->name : NULL;
}

static cli_status check_class_name(const char *word)
{
    for (uint32_t i = 0; class_name(i); i++) {
        if (strcmp(word, class_name(i)) == 0)
            return CLI_OK;
    }
    char names[768];
    cli_list_choices(&(cli_option){.choices = class_name}, names, sizeof names);
    return cli_fail_usage("no class is called \"%s\": use %s", word, names);
}

/* Finds the answers to compare with: a recording's, or a GPU's. */
static cli_status open_answers(const cli_args *args, verification *run)
{
    if (cli_has(args, &replay_option)) {
        CLI_TRY(cli_forbid(
            args, CLI_OPTIONS(&seed_option, &cases_option, &record_option, &cli_device_option),
            "with --replay, which runs the cases of its file"));
        return verify_recording_load(&run->recording, cli_get(args, &replay_option));
    }
    uint32_t seed = (uint32_t)scramble((uint64_t)time(NULL) << 24 ^ (uint64_t)getpid());
    run->cases = DEFAULT_CASES;
    CLI_TRY(cli_read_u32(args, &seed_option, 0, &seed));
    CLI_TRY(cli_read_u32(args, &cases_option, 1, &run->cases));
    if (cli_has(args, &record_option))
        CLI_TRY(cli_check_destination(cli_get(args, &record_option)));
    CLI_TRY(cli_check_device_options(args));
    if (cli_open_gpu(args, &run->context) != CLI_OK)
        return cli_fail("without a GPU, --replay compares with a recording");
    return verify_recording_start(
        &run->recording, texsurf_profile_get_name(texsurf_context_get_profile(run->context)), seed);
}

static cli_status run_classes(const cli_args *args, verification *run)
{
    if (!cli_has(args, &cli_json_option)) {
        cli_print_line("%s%s, seed %u", run->recording.device, run->context ? "" : " as recorded",
                       run->recording.seed);
        cli_print_line("%-15s %7s %7s %11s %9s %10s", "class", "cases", "refused", "values",
                       "different", "bit-equal");
    }
    for (uint32_t i = 0; verify_class_at(i); i++) {
        if (is_wanted(run, verify_class_at(i)))
            CLI_TRY(run_class(run, verify_class_at(i)));
    }
    if (cli_has(args, &record_option))
        CLI_TRY(verify_recording_save(&run->recording, cli_get(args, &record_option)));

    if (run->compared_cases == 0)
        return cli_fail("there was no case to compare");
    if (run->lost_cases)
        return cli_fail("%s: %" PRIu64 " of %" PRIu64
                        " cases are damaged, or were recorded by a texsurf with another CPU twin: "
                        "record it again",
                        cli_get(args, &replay_option), run->lost_cases, run->compared_cases);
    if (run->differing_cases == 0)
        return CLI_OK;
    return cli_fail("the GPU and the CPU differ in %" PRIu64 " of %" PRIu64 " cases of seed %u%s",
                    run->differing_cases, run->compared_cases, run->recording.seed,
                    cli_has(args, &explain_option) ? "" : "; --explain shows how");
}

static cli_status run_verify(const cli_args *args)
{
    for (size_t i = 0; i < args->operand_count; i++)
        CLI_TRY(check_class_name(args->operands[i]));
    if (cli_has(args, &cli_json_option))
        CLI_TRY(cli_forbid(args, CLI_OPTIONS(&explain_option), "with --json: it prints text"));

    verification *run = calloc(1, sizeof *run);
    if (!run)
        return cli_fail_nomem();
    run->args = args;
    cli_status status = open_answers(args, run);
    if (status == CLI_OK)
        status = run_classes(args, run);
    verify_recording_release(&run->recording);
    texsurf_context_release(run->context);
    free(run);
    return status;
}

const cli_command verify_command = {
    .name = "verify",
    .summary = "Compare this GPU's texture unit with the CPU twin",
    .usage =
        CLI_LINES("[CLASS...] [--cases N] [--seed N] [--record FILE]", "[CLASS...] --replay FILE"),
    .details =
        "Samples random textures on both, and prints for each class of cases how many values "
        "have the same bits. The exit status is 1 if any differ. Only anisotropy with floats or "
        "sRGB may be off, by 0.1% of the range, which is noted.\n\n"
        "Every class runs unless some are named, but for \"huge\", whose textures take up to "
        "2 GB each.",
    .examples = CLI_LINES("--record my-gpu.json", "cube-seamless --replay my-gpu.json --explain"),
    .groups =
        CLI_GROUPS(CLI_GROUP("Options", &cases_option, &seed_option, &record_option, &replay_option,
                             &explain_option, &cli_json_option, &cli_device_option),
                   &cli_message_group),
    .most_operands = SIZE_MAX,
    .run = run_verify,
};
