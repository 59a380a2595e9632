/* The benchmark's clocks, and the plain copies that set its limits. */
#include "bench/bench.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    /* For some milliseconds after a row has freed gigabytes, the next runs up to 15% slower. */
    SETTLING_US = 30000,
    STEADY_WARM_UP_ROUNDS = 8,
    STEADY_ROUNDS = 31,
    /* Rounds from an empty cache end early once they have taken this long. */
    COLD_BUDGET_US = 50000,
    COLD_FEWEST_ROUNDS = 3,
    COLD_ROUNDS = 9,
    /* Several times any L2 cache. Reading it outlasts the host's share of a call, and hides that.
     */
    EVICTOR_BYTES = 256 << 20,
    EVICTOR_ITEM_BYTES = 16,
    /* The driver takes microseconds more for a plain copy of a ragged size. */
    PLAIN_COPY_STEP = 64 << 10,
};

double bench_now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int by_value(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

double bench_median(float *values, size_t count)
{
    qsort(values, count, sizeof *values, by_value);
    return values[count / 2];
}

static cli_status mark(bench *bench, CUevent event)
{
    return bench_check(bench_cu.event_record(event, bench->stream), "record an event");
}

static cli_status read_us(const CUevent marks[2], float *us)
{
    CLI_TRY(bench_check(bench_cu.event_elapsed(us, marks[0], marks[1]), "read a time"));
    *us *= 1000;
    return CLI_OK;
}

/* The rounds are queued with no wait between them, so the GPU does not idle for the host. */
static cli_status time_steady(bench *bench, bench_work *work, void *job, CUevent *marks, double *us)
{
    for (double start = bench_now_us(); bench_now_us() - start < SETTLING_US;) {
        CLI_TRY(work(bench, job, 0));
        CLI_TRY(bench_wait(bench));
    }
    for (unsigned round = 0; round < STEADY_WARM_UP_ROUNDS + STEADY_ROUNDS; round++) {
        CLI_TRY(work(bench, job, round));
        if (round + 1 >= STEADY_WARM_UP_ROUNDS)
            CLI_TRY(mark(bench, marks[round + 1 - STEADY_WARM_UP_ROUNDS]));
    }
    CLI_TRY(bench_wait(bench));

    float times[STEADY_ROUNDS];
    for (unsigned i = 0; i < STEADY_ROUNDS; i++)
        CLI_TRY(read_us(&marks[i], &times[i]));
    *us = bench_median(times, STEADY_ROUNDS);
    return CLI_OK;
}

/* Rows with host memory, and idle ones, start on an idle GPU, so the host's share counts. */
static cli_status evict(bench *bench)
{
    const bench_words *is = &bench->row->is;
    if (is->pinned || is->pageable || is->idle)
        return CLI_OK;
    uint64_t items = EVICTOR_BYTES / EVICTOR_ITEM_BYTES;
    uint64_t address;
    CLI_TRY(bench_reserve(bench, BENCH_EVICTOR, EVICTOR_BYTES, &address));
    return bench_launch(bench, "evict", (void *[]){&items, &address});
}

static cli_status time_cold(bench *bench, bench_work *work, void *job, CUevent *marks, double *us)
{
    CLI_TRY(work(bench, job, 0));
    CLI_TRY(bench_wait(bench));

    float times[COLD_ROUNDS];
    unsigned count = 0;
    double spent = 0;
    while (count < COLD_FEWEST_ROUNDS || (count < COLD_ROUNDS && spent < COLD_BUDGET_US)) {
        CLI_TRY(evict(bench));
        CLI_TRY(mark(bench, marks[0]));
        CLI_TRY(work(bench, job, count + 1));
        CLI_TRY(mark(bench, marks[1]));
        CLI_TRY(bench_wait(bench));
        CLI_TRY(read_us(marks, &times[count]));
        spent += times[count++];
    }
    *us = bench_median(times, count);
    return CLI_OK;
}

static cli_status time_once(bench *bench, bench_work *work, void *job, double *us)
{
    CLI_TRY(bench_wait(bench));
    double start = bench_now_us();
    CLI_TRY(work(bench, job, 0));
    CLI_TRY(bench_wait(bench));
    *us = bench_now_us() - start;
    return CLI_OK;
}

cli_status bench_time(bench *bench, bench_work *work, void *job, double *us)
{
    if (bench->first_calls)
        return time_once(bench, work, job, us);

    CUevent marks[STEADY_ROUNDS + 1] = {0};
    cli_status status = CLI_OK;
    for (size_t i = 0; i < CLI_COUNT(marks) && status == CLI_OK; i++)
        status = bench_check(bench_cu.event_create(&marks[i], CU_EVENT_DEFAULT), "create an event");
    if (status == CLI_OK)
        status = (bench->row->steady ? time_steady : time_cold)(bench, work, job, marks, us);
    for (size_t i = 0; i < CLI_COUNT(marks) && marks[i]; i++)
        bench_cu.event_destroy(marks[i]);
    return status;
}

typedef struct plain_copy {
    uint64_t to;
    uint64_t from;
    uint64_t bytes;
} plain_copy;

static cli_status copy_plainly(bench *bench, void *job, unsigned round)
{
    (void)round;
    const plain_copy *copy = job;
    return bench_move(bench, copy->to, copy->from, copy->bytes);
}

static cli_status launch_nothing(bench *bench, void *job, unsigned round)
{
    (void)job;
    (void)round;
    return bench_launch(bench, "nothing", (void *[]){&(uint64_t){1}});
}

cli_status bench_time_limit(bench *bench, uint64_t bytes, double *us)
{
    const bench_row *row = bench->row;
    if (bench->first_calls)
        return CLI_OK;

    bool over_the_bus = row->is.pinned || row->is.pageable;
    plain_copy copy = {.bytes = over_the_bus ? bytes : bytes / 2};
    if (!over_the_bus && !row->steady)
        copy.bytes = txs_divide_up(bytes, 2 * PLAIN_COPY_STEP) * PLAIN_COPY_STEP;
    bench_area from = over_the_bus && row->is.write ? BENCH_EXPECTED : BENCH_INPUT;
    bench_area to = over_the_bus && row->is.read ? BENCH_GOT : BENCH_OUTPUT;
    CLI_TRY(bench_randomize(bench, from, TEXSURF_FORMAT_R8, copy.bytes, &copy.from));
    CLI_TRY(bench_reserve(bench, to, copy.bytes, &copy.to));
    CLI_TRY(bench_time(bench, copy_plainly, &copy, us));

    double least = 0;
    if (!row->steady)
        CLI_TRY(bench_time(bench, launch_nothing, NULL, &least));
    *us = fmax(*us, least);
    return CLI_OK;
}
