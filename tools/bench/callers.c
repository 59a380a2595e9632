/* Timing calls that several threads make at once, each on a stream of its own. */
#include "bench/bench.h"

#include <pthread.h>
#include <string.h>

enum {
    ROUNDS = 5
};

typedef struct caller {
    bench bench; /* A copy, with this caller's stream and error. */
    bench_call *call;
    const void *job;
    unsigned repeats;
    texsurf_status status;
    pthread_t thread;
} caller;

static void *keep_calling(void *argument)
{
    caller *self = argument;
    for (unsigned i = 0; i < self->repeats && self->status == TEXSURF_OK; i++)
        self->status = self->call(&self->bench, self->job);
    return NULL;
}

/* The host's time from the first thread's start until every stream is idle, for each call. */
static cli_status time_round(caller *callers, unsigned count, float *us)
{
    double start = bench_now_us();
    unsigned started = 0;
    int error = 0;
    while (started < count && error == 0) {
        error = pthread_create(&callers[started].thread, NULL, keep_calling, &callers[started]);
        started += error == 0;
    }
    for (unsigned i = 0; i < started; i++)
        pthread_join(callers[i].thread, NULL);
    if (error != 0)
        return cli_fail("cannot start a thread: %s", strerror(error));

    for (unsigned i = 0; i < count; i++) {
        BENCH_TRY(&callers[i].bench, callers[i].status);
        CLI_TRY(bench_wait(&callers[i].bench));
    }
    *us = (float)((bench_now_us() - start) / (count * callers->repeats));
    return CLI_OK;
}

static cli_status take_turns(caller *callers, unsigned count, bench_result *result)
{
    float together[ROUNDS];
    float alone[ROUNDS];
    for (unsigned round = 0; round < ROUNDS; round++) {
        CLI_TRY(time_round(callers, count, &together[round]));
        CLI_TRY(time_round(callers, 1, &alone[round]));
    }
    result->us = bench_median(together, ROUNDS);
    result->baseline_us = bench_median(alone, ROUNDS);
    return CLI_OK;
}

cli_status bench_time_callers(bench *bench, bench_call *call, const void *const *jobs,
                              unsigned count, unsigned repeats, bench_result *result)
{
    caller callers[BENCH_MOST_CALLERS] = {0};
    cli_status status = CLI_OK;
    for (unsigned i = 0; i < count && status == CLI_OK; i++) {
        callers[i] = (caller){.bench = *bench, .call = call, .job = jobs[i], .repeats = repeats};
        struct bench *own = &callers[i].bench;
        status = cli_check(texsurf_stream_create(bench->context, NULL, &own->own_stream, &own->err),
                           &own->err);
        if (status == CLI_OK)
            own->stream = texsurf_stream_get_handle(own->own_stream);
    }
    if (status == CLI_OK)
        status = take_turns(callers, count, result);
    for (unsigned i = 0; i < count; i++)
        texsurf_stream_release(callers[i].bench.own_stream);
    return status;
}
