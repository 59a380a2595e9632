/* texsurf bench: choosing rows, and printing what they measure. */
#include "bench/bench.h"

#include "cli/command.h"
#include "cli/device.h"

#include <string.h>

typedef struct row {
    const char *name;
    cli_status (*run)(bench *bench, bench_result *result);
    const char *work;
} row;

static const row rows[] = {
#define ROW(name, function, work) {name, function, work},
#include "bench/rows.def"
#undef ROW
};

static const cli_option list_option = {.name = "list", .help = "name the rows, and run none"};
static const cli_option sweep_option = {
    .name = "sweep",
    .help = "in place of the rows, time copies of many small and odd sizes",
};

static cli_status choose_rows(const cli_args *args, bool chosen[CLI_COUNT(rows)])
{
    for (size_t i = 0; i < CLI_COUNT(rows); i++)
        chosen[i] = args->operand_count == 0;

    for (size_t operand = 0; operand < args->operand_count; operand++) {
        const char *name = args->operands[operand];
        size_t i = 0;
        while (i < CLI_COUNT(rows) && strcmp(rows[i].name, name) != 0)
            i++;
        if (i == CLI_COUNT(rows))
            return cli_fail_usage("no row is named \"%s\": texsurf bench --list names them", name);
        chosen[i] = true;
    }
    return CLI_OK;
}

static void print_row(const char *name, const bench_result *result)
{
    char limit[32] = "-";
    char ratio[32] = "-";
    if (result->limit_us > 0) {
        snprintf(limit, sizeof limit, "%.2f", result->limit_us);
        snprintf(ratio, sizeof ratio, "%.2fx", result->us / result->limit_us);
    }
    cli_print_line("%-28s %10.2f %12.2f %10s %11.2fx %9s", name, result->us, result->baseline_us,
                   limit, result->us / result->baseline_us, ratio);
    fflush(stdout);
}

static cli_status append_row(json_t *list, const char *name, const bench_result *result)
{
    json_t *limit = result->limit_us > 0 ? json_real(result->limit_us) : json_null();
    json_t *object = json_pack("{ss sf sf so}", "name", name, "us", result->us, "baseline_us",
                               result->baseline_us, "limit_us", limit);
    return json_array_append_new(list, object) == 0 ? CLI_OK : cli_fail_nomem();
}

/* Results go to the list, or if that is NULL to a table. */
static cli_status report(bench *bench, json_t *list, const char *name, cli_status outcome,
                         const bench_result *result)
{
    if (outcome != CLI_OK)
        return cli_fail("the row %s failed", name);
    BENCH_TRY(bench, texsurf_context_collect(bench->context, &bench->err));
    if (list)
        return append_row(list, name, result);
    print_row(name, result);
    return CLI_OK;
}

/* Sides that are powers of two, and the odd ones halfway between. */
static cli_status sweep_sides(bench *bench, json_t *list, bench_copy_case which)
{
    uint32_t longest = which.shape == TEXSURF_SHAPE_3D ? 256 : 4096;
    for (uint32_t step = 0; 16U << step / 2 <= longest; step++) {
        which.side = step % 2 ? (24U << step / 2) + 1 : 16U << step / 2;
        char name[64];
        snprintf(name, sizeof name, "copy-%s-%s-%s-%u", which.inward ? "in" : "out",
                 texsurf_shape_get_name(which.shape), texsurf_format_get_name(which.format),
                 which.side);
        bench_result result = {0};
        CLI_TRY(report(bench, list, name, bench_copy(bench, which, &result), &result));
    }
    return CLI_OK;
}

static cli_status sweep(bench *bench, json_t *list)
{
    for (unsigned i = 0; i < 8; i++) {
        bench_copy_case which = {.shape = i & 4 ? TEXSURF_SHAPE_3D : TEXSURF_SHAPE_2D,
                                 .format = i & 2 ? TEXSURF_FORMAT_R32F : TEXSURF_FORMAT_R8,
                                 .inward = !(i & 1)};
        CLI_TRY(sweep_sides(bench, list, which));
    }
    return CLI_OK;
}

/* The chosen rows, or without a choice the sweep. */
static cli_status run_rows(bench *bench, const bool *chosen, json_t *list)
{
    CLI_TRY(bench_open_driver());
    CLI_TRY(bench_check(bench_cu.ctx_set_current(texsurf_context_get_handle(bench->context)),
                        "enter the context"));
    if (!list)
        cli_print_line("%-28s %10s %12s %10s %12s %9s", "row", "us", "baseline_us", "limit_us",
                       "of baseline", "of limit");
    if (!chosen)
        return sweep(bench, list);

    for (size_t i = 0; i < CLI_COUNT(rows); i++) {
        bench_result result = {0};
        if (chosen[i])
            CLI_TRY(report(bench, list, rows[i].name, rows[i].run(bench, &result), &result));
    }
    return CLI_OK;
}

static cli_status run_as_json(bench *bench, const bool *chosen)
{
    const char *device = texsurf_profile_get_name(texsurf_context_get_profile(bench->context));
    json_t *all = json_pack("{so s[]}", "device", cli_json_text(device), "rows");
    if (!all)
        return cli_fail_nomem();
    cli_status status = run_rows(bench, chosen, json_object_get(all, "rows"));
    if (status == CLI_OK)
        return cli_print_json(all);
    json_decref(all);
    return status;
}

static cli_status run(const cli_args *args)
{
    bool chosen[CLI_COUNT(rows)];
    CLI_TRY(choose_rows(args, chosen));
    if (cli_has(args, &sweep_option) && args->operand_count > 0)
        return cli_fail_usage("--sweep takes no row's name");
    if (cli_has(args, &list_option)) {
        CLI_TRY(cli_forbid(args, CLI_OPTIONS(&cli_json_option, &cli_device_option, &sweep_option),
                           "with --list"));
        for (size_t i = 0; i < CLI_COUNT(rows); i++) {
            if (chosen[i])
                cli_print_line("%-18s %s", rows[i].name, rows[i].work);
        }
        return CLI_OK;
    }

    bench bench = {0};
    texsurf_stream *stream;
    CLI_TRY(cli_open_gpu(args, &bench.context));
    cli_status status =
        cli_check(texsurf_stream_create(bench.context, NULL, &stream, &bench.err), &bench.err);
    if (status == CLI_OK) {
        bench.stream = texsurf_stream_get_handle(stream);
        const bool *which = cli_has(args, &sweep_option) ? NULL : chosen;
        status = cli_has(args, &cli_json_option) ? run_as_json(&bench, which)
                                                 : run_rows(&bench, which, NULL);
    }
    texsurf_stream_release(stream);
    texsurf_context_release(bench.context);
    return status;
}

const cli_command bench_command = {
    .name = "bench",
    .summary = "Time the library beside the driver's way and the hardware's limit",
    .usage = CLI_LINES("[--json] [NAME...]", "[--json] --sweep"),
    .details = "Each row works on random data and verifies its result. Its time, its baseline and "
               "its limit are medians from one run. The largest rows need about 4 GiB on the GPU "
               "and on the host.",
    .examples = CLI_LINES("mips-4096 copy-in-3d", "--json"),
    .groups = CLI_GROUPS(
        CLI_GROUP("Options", &cli_json_option, &cli_device_option, &list_option, &sweep_option)),
    .most_operands = SIZE_MAX,
    .run = run,
};
