/* What the rows of `texsurf bench` share. */
#ifndef TOOLS_BENCH_H
#define TOOLS_BENCH_H

#include "cli/message.h"
#include "core/base/embedded.h"

#include <texsurf/texsurf.h>

#include <cuda.h>

/* The baselines' kernels, in the order of BENCH_PTX in the makefile. */
extern const txs_embedded bench_ptx[];
enum {
    HALVE_PTX,
    ROTATE_PTX
};

/* The driver's own calls, for clocks and baselines. The context is current while a row runs. */
typedef struct bench_driver {
#define DRIVER(member, symbol, ...) CUresult (*member)(__VA_ARGS__);
#include "bench/driver.def"
#undef DRIVER
} bench_driver;

extern bench_driver bench_cu;

cli_status bench_open_driver(void);

/* The outcome of one of those calls. */
cli_status bench_check(CUresult result, const char *action);

typedef struct bench {
    texsurf_context *context;
    CUstream stream;
    texsurf_error err; /* For BENCH_TRY. */
    uint64_t random;
} bench;

/* Leave the function if a library call, which reports to &bench->err, fails. */
#define BENCH_TRY(bench, call) CLI_TRY(cli_check(call, &(bench)->err))

/* Microseconds. A row that has no limit leaves it at 0. */
typedef struct bench_result {
    double us;
    double baseline_us;
    double limit_us;
} bench_result;

/* A row measures, verifies what it computed, and releases what it made. */
#define ROW(name, function, work) cli_status function(bench *bench, bench_result *result);
#include "bench/rows.def"
#undef ROW

/* A square or a cube of texels, between an array and tight memory. */
typedef struct bench_copy_case {
    texsurf_shape shape;
    texsurf_format format;
    uint32_t side;
    bool inward;
    bool pageable;
} bench_copy_case;

cli_status bench_copy(bench *bench, bench_copy_case which, bench_result *result);

/* Queues the work once on bench->stream. `round` counts the calls, to take turns among inputs. */
typedef cli_status bench_work(bench *bench, void *job, unsigned round);

/* The median time of the work by device events, after a few rounds to warm up. */
cli_status bench_time(bench *bench, bench_work *work, void *job, double *us);

/* It sorts the values. */
double bench_median(float *values, size_t count);

/* The median time of a plain copy of so many bytes within the device. */
cli_status bench_time_plain_copy(bench *bench, uint64_t bytes, double *us);

/* An image whose first level holds random bits, and whose others are zero. */
cli_status bench_random_image(bench *bench, const texsurf_array_desc *desc, texsurf_image **out);

/* Fail unless the images hold the same bits. */
cli_status bench_verify(const texsurf_image *got, const texsurf_image *expected, const char *what);

#endif
