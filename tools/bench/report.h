/* What the benchmark prints: a line for each row as it ends and a summary, or all of it as JSON. */
#ifndef TOOLS_BENCH_REPORT_H
#define TOOLS_BENCH_REPORT_H

#include "bench/row.h"

void bench_print_heading(const bench_rows *list);
void bench_print_row(const bench_rows *list, const bench_row *row);
void bench_print_summary(const bench_rows *list, bool first_calls);

/* Rows that failed are left out. */
cli_status bench_print_json(const bench_rows *list, const char *device);

/* One row as an object of its own. If it failed, its times are null. */
cli_status bench_print_json_line(const bench_row *row, const char *device);

#endif
