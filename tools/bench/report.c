#include "bench/report.h"

#include <math.h>
#include <string.h>

/* The rows of one family that have a limit, in multiples of it. */
typedef struct summary {
    unsigned count;
    double mean; /* Geometric. */
    double worst;
    const bench_row *worst_row;
} summary;

static double of_limit(const bench_row *row)
{
    return row->result.us / row->result.limit_us;
}

/* False unless `first` is the first row that its family counts. */
static bool sum_up(const bench_rows *list, const bench_row *first, summary *out)
{
    double logarithms = 0;
    *out = (summary){.worst_row = first};
    for (const bench_row *row = list->rows; row < list->rows + list->count; row++) {
        if (!*row->family || row->result.limit_us == 0 || strcmp(row->family, first->family) != 0)
            continue;
        if (out->count++ == 0 && row != first)
            return false;
        logarithms += log(of_limit(row));
        if (of_limit(row) > out->worst) {
            out->worst = of_limit(row);
            out->worst_row = row;
        }
    }
    if (out->count > 0)
        out->mean = exp(logarithms / out->count);
    return out->count > 0;
}

static int name_width(const bench_rows *list)
{
    size_t width = 28;
    for (size_t i = 0; i < list->count; i++)
        width = TXS_MAX(width, strlen(list->rows[i].name));
    return (int)width;
}

void bench_print_heading(const bench_rows *list)
{
    cli_print_line("%-*s %10s %12s %10s %12s %9s", name_width(list), "row", "us", "baseline_us",
                   "limit_us", "of baseline", "of limit");
}

void bench_print_row(const bench_rows *list, const bench_row *row)
{
    const double others[] = {row->result.baseline_us, row->result.limit_us};
    char times[2][32] = {"-", "-"};
    char ratios[2][32] = {"-", "-"};
    for (int i = 0; i < 2; i++) {
        if (others[i] > 0) {
            snprintf(times[i], sizeof times[i], "%.2f", others[i]);
            snprintf(ratios[i], sizeof ratios[i], "%.2fx", row->result.us / others[i]);
        }
    }
    cli_print_line("%-*s %10.2f %12s %10s %12s %9s", name_width(list), row->name, row->result.us,
                   times[0], times[1], ratios[0], ratios[1]);
    fflush(stdout);
}

void bench_print_summary(const bench_rows *list, bool first_calls)
{
    const bench_row *slowest = list->rows;
    unsigned lines = 0;
    for (const bench_row *row = list->rows; row < list->rows + list->count; row++) {
        slowest = row->result.us > slowest->result.us ? row : slowest;
        summary family;
        if (!sum_up(list, row, &family))
            continue;
        if (lines++ == 0)
            printf("\n%-20s %5s %9s %9s\n", "family", "rows", "of limit", "worst");
        cli_print_line("%-20s %5u %8.2fx %8.2fx %s", row->family, family.count, family.mean,
                       family.worst, family.worst_row->name);
    }
    if (first_calls)
        printf("\nthe slowest first call took %.1f ms: %s\n", slowest->result.us / 1000,
               slowest->name);
}

static json_t *time_or_null(double us)
{
    return us > 0 ? json_real(us) : json_null();
}

static json_t *row_to_json(const bench_row *row)
{
    return json_pack("{ss so so so ss? ss}", "name", row->name, "us", time_or_null(row->result.us),
                     "baseline_us", time_or_null(row->result.baseline_us), "limit_us",
                     time_or_null(row->result.limit_us), "family",
                     *row->family ? row->family : NULL, "definition", row->definition);
}

cli_status bench_print_json_line(const bench_row *row, const char *device)
{
    CLI_TRY(cli_print_json(cli_json_set(row_to_json(row), "device", cli_json_text(device))));
    fflush(stdout);
    return CLI_OK;
}

cli_status bench_print_json(const bench_rows *list, const char *device)
{
    json_t *rows = json_array();
    json_t *families = json_array();
    for (const bench_row *row = list->rows; row < list->rows + list->count; row++) {
        if (row->result.us == 0)
            continue;
        rows = cli_json_append(rows, row_to_json(row));
        summary family;
        if (sum_up(list, row, &family))
            families = cli_json_append(
                families, json_pack("{ss si sf ss sf}", "name", row->family, "rows",
                                    (int)family.count, "of_limit", family.mean, "worst",
                                    family.worst_row->name, "worst_of_limit", family.worst));
    }
    return cli_print_json(json_pack("{so so so}", "device", cli_json_text(device), "rows", rows,
                                    "families", families));
}
