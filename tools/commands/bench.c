/* texsurf bench: choosing rows, and running them. */
#include "bench/bench.h"
#include "bench/report.h"

#include "cli/command.h"
#include "cli/device.h"
#include "cli/progress.h"

#include <stdlib.h>

static const cli_option list_option = {.name = "list", .help = "name the rows, and run none"};
static const cli_option all_option = {.name = "all", .help = "time every family: some 500 rows"};
static const cli_option lines_option = {
    .name = "json-lines",
    .help = "print each row as a JSON object, as soon as it ends",
};
static const cli_option sweep_option = {
    .name = "sweep",
    .help = "in place of the rows, time copies of many small and odd sizes",
};
static const cli_option first_option = {
    .name = "first-calls",
    .help = "time each row's first call in a new context, with the driver's cache off",
};

static cli_status choose_rows(const cli_args *args, bench_rows *list)
{
    if (cli_has(args, &list_option))
        CLI_TRY(cli_forbid(
            args, CLI_OPTIONS(&cli_json_option, &lines_option, &cli_device_option, &sweep_option),
            "with --list"));
    if (cli_has(args, &lines_option))
        CLI_TRY(cli_forbid(args, CLI_OPTIONS(&cli_json_option), "with --json-lines"));
    if (cli_has(args, &sweep_option)) {
        if (args->operand_count > 0)
            return cli_fail_usage("--sweep takes no row's name");
        CLI_TRY(cli_forbid(args, CLI_OPTIONS(&all_option, &first_option), "with --sweep"));
        return bench_add_set(list, BENCH_SWEEP);
    }
    if (cli_has(args, &all_option)) {
        CLI_TRY(cli_forbid(args, CLI_OPTIONS(&first_option), "with --all"));
        CLI_TRY(bench_add_set(list, BENCH_FAMILIES));
    } else if (args->operand_count == 0) {
        return bench_add_set(list,
                             cli_has(args, &first_option) ? BENCH_FIRST_CALLS : BENCH_HEADLINES);
    }
    return bench_add_named(list, (const char *const *)args->operands, args->operand_count);
}

/* A row that fails does not stop the others, unless the GPU can do no more. */
static cli_status run_rows(const cli_args *args, bench *bench, const bench_rows *list)
{
    const char *device = texsurf_profile_get_name(texsurf_context_get_profile(bench->owner));
    bool lines = cli_has(args, &lines_option);
    bool table = !lines && !cli_has(args, &cli_json_option);
    cli_status status = CLI_OK;
    CLI_TRY(bench_open(bench));
    if (table)
        bench_print_heading(list);
    for (bench_row *row = list->rows; row < list->rows + list->count; row++) {
        cli_show_timed_step("timing", (uint64_t)(row - list->rows), list->count);
        cli_status outcome = bench_run_row(bench, row);
        cli_clear_progress();
        if (outcome != CLI_OK) {
            status = cli_fail("the row %s failed", row->name);
            if (bench_wait(bench) != CLI_OK)
                break;
        } else if (table) {
            bench_print_row(list, row);
        }
        if (lines)
            CLI_TRY(bench_print_json_line(row, device));
    }
    if (table)
        bench_print_summary(list, bench->first_calls);
    else if (!lines)
        CLI_TRY(bench_print_json(list, device));
    return status;
}

static cli_status list_or_run(const cli_args *args, bench_rows *list)
{
    CLI_TRY(choose_rows(args, list));
    if (cli_has(args, &list_option)) {
        for (const bench_row *row = list->rows; row < list->rows + list->count; row++)
            cli_print_line("%-*s %s", row->work ? 18 : 64, row->name,
                           row->work ? row->work : row->family);
        return CLI_OK;
    }

    bench bench = {.first_calls = cli_has(args, &first_option)};
    /* The driver reads this when it starts. */
    if (bench.first_calls && setenv("CUDA_CACHE_DISABLE", "1", 1) != 0)
        return cli_fail_nomem();
    CLI_TRY(cli_open_gpu(args, &bench.owner));
    cli_status status = run_rows(args, &bench, list);
    bench_close(&bench);
    return status;
}

static cli_status run(const cli_args *args)
{
    bench_rows list = {0};
    cli_status status = list_or_run(args, &list);
    free(list.rows);
    return status;
}

const cli_command bench_command = {
    .name = "bench",
    .summary = "Time the library beside the driver's way and the hardware's limit",
    .usage = CLI_LINES("[--json] [--all | --first-calls] [NAME...]", "[--json] --sweep"),
    .details = "Without a NAME it times 16 headline rows. A NAME is one of those, a family such as "
               "copy or mips:3d, the first parts of rows' names such as mips/r8, or any row as "
               "family/format/shape:size/how. Each row works on random data and verifies its "
               "result. Its time, its baseline and its limit are medians from one run. The "
               "headline rows need about 5 GiB on the GPU and on the host, and --all 8 GiB. The "
               "rows resample-streamed, zoom-streamed and shear-streamed run only when named, and "
               "need 32 GiB on the host.",
    .examples =
        CLI_LINES("mips-4096 copy-in-3d", "resample/r8/2d:1280x720/cubic,oblique", "--all --json"),
    .groups = CLI_GROUPS(CLI_GROUP("Options", &cli_json_option, &lines_option, &cli_device_option,
                                   &list_option, &all_option, &first_option, &sweep_option),
                         &cli_message_group),
    .most_operands = SIZE_MAX,
    .run = run,
};
