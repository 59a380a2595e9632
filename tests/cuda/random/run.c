/* The threads that run cases, what they are asked for, and their reports. */
#include "cuda/random/random.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

enum {
    MOST_THREADS = 64,
    MOST_REPORTS = 4,  /* For each kind of operation. */
    THEME_STEP = 1000, /* A case's number is its theme's times this, plus its place there. */
    COLLECT_CASES = 16,
    PROGRESS_SECONDS = 5,
};

static const char *const operation_names[] = {"write",     "read",
                                              "copy",      "memory copy",
                                              "clear",     "mips",
                                              "resample",  "memory resample",
                                              "prefilter", "memory prefilter",
                                              "set-up"};

struct driver driver;

static struct {
    const platform *platform;
    uint64_t seed;
    uint64_t operations;
    uint64_t seconds;
    uint64_t cases_per_theme;
    const char *only;             /* One kind of theme, or NULL. */
    uint64_t only_case;           /* UINT64_MAX is none. */
    texsurf_context *contexts[2]; /* Without and with copy threads. */
    theme round[2 * LAST_SHAPE * LAST_FORMAT];
    uint32_t round_length;
    struct timespec start;
} asked;

static atomic_uint_fast64_t next_theme, themes, cases, captures, done[OPERATIONS],
    differences[OPERATIONS];
static atomic_bool stopped;

/* A collect waits for the context, which would ruin the other threads' captures. */
static pthread_rwlock_t capturing = PTHREAD_RWLOCK_INITIALIZER;

static _Thread_local operation running = SET_UP;
static _Thread_local size_t prologue_length;

uint64_t setting(const char *name, uint64_t otherwise)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return otherwise;
    char *end;
    uint64_t value = strtoull(text, &end, 10);
    if (*end) {
        fprintf(stderr, "%s is \"%s\": give a whole number\n", name, text);
        exit(EXIT_FAILURE);
    }
    return value;
}

static uint64_t sum(const atomic_uint_fast64_t counts[OPERATIONS])
{
    uint64_t total = 0;
    for (int i = 0; i < OPERATIONS; i++)
        total += counts[i];
    return total;
}

static double elapsed(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)(now.tv_sec - asked.start.tv_sec) +
           1e-9 * (double)(now.tv_nsec - asked.start.tv_nsec);
}

void tell(worker *worker, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *end = worker->story + worker->story_length;
    vsnprintf(end, sizeof worker->story - worker->story_length, format, args);
    va_end(args);
    worker->story_length += strlen(end);
    if (asked.only_case != UINT64_MAX)
        fputs(end, stdout);
}

void differ(worker *worker, const char *format, ...)
{
    char what[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(what, sizeof what, format, args);
    va_end(args);
    if (differences[running]++ < MOST_REPORTS)
        printf("FAIL: %s\n%s  replay: TEXSURF_RANDOM_SEED=%" PRIu64 " TEXSURF_RANDOM_CASE=%" PRIu64
               "\n\n",
               what, worker->story, asked.seed, worker->case_number);
    fflush(stdout);
    longjmp(worker->abandon, 1);
}

void must(worker *worker, texsurf_status status)
{
    if (status == TEXSURF_E_CONTEXT_LOST)
        stopped = true;
    if (status != TEXSURF_OK)
        differ(worker, "%s", err.message);
}

void must_drive(worker *worker, CUresult result)
{
    if (result == CUDA_SUCCESS)
        return;
    stopped = true;
    differ(worker, "the driver gave error %d to the test's own call", (int)result);
}

void announce(worker *worker, operation operation)
{
    if (worker->operation == 0)
        prologue_length = worker->story_length;
    worker->story_length = prologue_length;
    worker->windows = worker->columns = 0;
    worker->captured = one_in(&worker->rng, worker->size == SMALL ? 24 : 6);
    running = operation;
    tell(worker, " operation %u: %s%s\n", ++worker->operation, operation_names[operation],
         worker->captured ? ", captured" : "");
}

void begin_call(worker *worker)
{
    if (!worker->captured)
        return;
    pthread_rwlock_rdlock(&capturing);
    CUresult result =
        driver.cuStreamBeginCapture(worker->stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
    if (result != CUDA_SUCCESS)
        pthread_rwlock_unlock(&capturing);
    must_drive(worker, result);
}

void end_call(worker *worker, texsurf_status status)
{
    CUresult result = CUDA_SUCCESS;
    if (worker->captured) {
        CUgraph graph;
        result = driver.cuStreamEndCapture(worker->stream, &graph);
        pthread_rwlock_unlock(&capturing);
        if (result == CUDA_SUCCESS)
            result = asked.platform->launch(graph, worker->stream);
        captures++;
    }
    done[running]++;
    worker->carried_out = !asked.platform->carried_out || asked.platform->carried_out(worker);
    must(worker, status);
    if (result != CUDA_SUCCESS)
        differ(worker, "the graph gave error %d", (int)result);
}

static void collect(void)
{
    pthread_rwlock_wrlock(&capturing);
    for (size_t i = 0; i < COUNT_OF(asked.contexts); i++)
        texsurf_context_collect(asked.contexts[i], NULL);
    pthread_rwlock_unlock(&capturing);
}

static rng rng_for(uint64_t number)
{
    rng mixer = {asked.seed};
    mixer.state = random_u64(&mixer) ^ number;
    return (rng){random_u64(&mixer)};
}

/* Themes take turns in a shuffled order, so that one round has each format in each shape. */
static void shuffle_round(void)
{
    rng shuffler = rng_for(UINT64_MAX);
    for (int resamples = 0; resamples < 2; resamples++) {
        texsurf_shape last = resamples ? TEXSURF_SHAPE_2D_LAYERED : LAST_SHAPE;
        for (texsurf_shape shape = 1; shape <= last; shape++) {
            texsurf_format formats = axes_of(shape) == 1 ? LAST_PLAIN_FORMAT : LAST_FORMAT;
            for (texsurf_format format = 1; format <= formats; format++) {
                uint32_t place = pick(&shuffler, ++asked.round_length);
                asked.round[asked.round_length - 1] = asked.round[place];
                asked.round[place] =
                    (theme){.resamples = resamples, .format = format, .shape = shape};
            }
        }
    }
}

static theme start_theme(uint64_t number)
{
    theme theme = asked.round[number % asked.round_length];
    theme.rng = rng_for(~number - 1);
    return theme;
}

static void try_case(worker *worker)
{
    static const unsigned operations[] = {[SMALL] = 96, [MEDIUM] = 16, [LONG] = 12, [LARGE] = 8};
    theme theme = start_theme(worker->case_number / THEME_STEP);
    uint32_t percent = pick(&worker->rng, 100);
    worker->size = percent < 66 ? SMALL : percent < 78 ? MEDIUM : percent < 98 ? LONG : LARGE;
    bool threads = worker->size >= LONG && one_in(&worker->rng, theme.resamples ? 8 : 2);
    worker->context = asked.contexts[threads];
    tell(worker, " case %" PRIu64 "%s\n", worker->case_number,
         threads ? ", with copy threads" : "");

    (theme.resamples ? run_resampling : run_transfers)(worker, theme, operations[worker->size]);

    /* An operation is checked on its own level, so a stray write to another shows only now. */
    worker->story_length = prologue_length;
    worker->carried_out = true;
    worker->columns = 0;
    tell(worker, " after all operations\n");
    for (size_t i = 0; i < COUNT_OF(worker->pairs) && worker->pairs[i].array; i++)
        check_pair(worker, &worker->pairs[i]);
}

static void run_case(worker *worker, uint64_t number)
{
    worker->rng = rng_for(number);
    worker->case_number = number;
    worker->operation = 0;
    worker->story_length = 0;
    running = SET_UP;
    if (!setjmp(worker->abandon))
        try_case(worker);

    driver.cuStreamSynchronize(worker->stream);
    for (size_t i = 0; i < COUNT_OF(worker->pairs); i++) {
        texsurf_array_release(worker->pairs[i].array);
        texsurf_image_release(worker->pairs[i].image);
        worker->pairs[i] = (pair){0};
    }
    if (++cases % COLLECT_CASES == 0)
        collect();
}

static bool is_finished(void)
{
    return stopped || sum(done) + differences[SET_UP] >= asked.operations ||
           elapsed() >= (double)asked.seconds;
}

static void print_summary(void)
{
    printf("seed %" PRIu64 ": %" PRIu64 " operations (%" PRIuFAST64 " captured) in %" PRIuFAST64
           " cases of %" PRIuFAST64 " themes (%u make a round), %.1f s, %.0f a second: %" PRIu64
           " differences\n",
           asked.seed, sum(done), captures, cases, themes, asked.round_length, elapsed(),
           (double)sum(done) / elapsed(), sum(differences));
    fflush(stdout);
}

static void print_progress(void)
{
    static atomic_uint printed;
    unsigned due = (unsigned)(elapsed() / PROGRESS_SECONDS);
    if (due > printed && atomic_exchange(&printed, due) < due)
        print_summary();
}

static void run_themes(worker *worker)
{
    while (!is_finished()) {
        uint64_t theme = next_theme++;
        if (asked.only &&
            strcmp(asked.only, start_theme(theme).resamples ? "resampling" : "transfers") != 0)
            continue;
        themes++;
        for (uint64_t i = 0; i < asked.cases_per_theme && !is_finished(); i++) {
            run_case(worker, theme * THEME_STEP + i);
            print_progress();
        }
    }
}

static void *work(void *argument)
{
    worker *worker = argument;
    static _Thread_local texsurf_stream *stream;
    worker->context = asked.contexts[0];
    driver.cuCtxPushCurrent(texsurf_context_get_handle(worker->context));
    if (!setjmp(worker->abandon)) {
        must(worker, texsurf_stream_create(worker->context, TEXSURF_STREAM_DESC(.non_blocking = 1),
                                           &stream, &err));
        worker->stream = texsurf_stream_get_handle(stream);
        create_memory(worker);
        if (asked.only_case == UINT64_MAX)
            run_themes(worker);
        else
            run_case(worker, asked.only_case);
    }
    destroy_memory(worker);
    texsurf_stream_release(stream);
    collect();
    driver.cuCtxPopCurrent(NULL);
    return NULL;
}

static void read_settings(const platform *platform)
{
    asked.platform = platform;
    asked.seed = setting("TEXSURF_RANDOM_SEED", 1);
    asked.seconds = setting("TEXSURF_RANDOM_SECONDS", UINT64_MAX);
    asked.operations = setting("TEXSURF_RANDOM_OPERATIONS",
                               asked.seconds == UINT64_MAX ? platform->operations : UINT64_MAX);
    asked.cases_per_theme = setting("TEXSURF_RANDOM_REPEATS", platform->cases_per_theme);
    asked.cases_per_theme = asked.cases_per_theme ? LESSER(asked.cases_per_theme, THEME_STEP) : 1;
    asked.only_case = setting("TEXSURF_RANDOM_CASE", UINT64_MAX);
    asked.only = getenv("TEXSURF_RANDOM_ONLY");
    if (asked.only && strcmp(asked.only, "resampling") != 0 &&
        strcmp(asked.only, "transfers") != 0) {
        fprintf(stderr, "TEXSURF_RANDOM_ONLY is \"%s\": use transfers or resampling\n", asked.only);
        exit(EXIT_FAILURE);
    }
}

static void print_totals(void)
{
    for (int i = 0; i < OPERATIONS; i++) {
        if (done[i] || differences[i])
            printf("%-16s %9" PRIuFAST64 " operations, %" PRIuFAST64 " differences\n",
                   operation_names[i], done[i], differences[i]);
    }
    print_summary();
}

int run_random_cases(const platform *platform)
{
    read_settings(platform);
    shuffle_round();
    for (uint32_t i = 0; i < COUNT_OF(asked.contexts); i++) {
        if (texsurf_context_create(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_MANUAL_COLLECT,
                                                        .copy_threads = 4 * i),
                                   &asked.contexts[i], &err) != TEXSURF_OK)
            return skip_without_gpu(&err);
    }
#define ROW(name) driver.name = DRIVER(name);
    DRIVER_FUNCTIONS(ROW)
#undef ROW

    static worker workers[MOST_THREADS];
    pthread_t threads[MOST_THREADS];
    uint64_t wanted = asked.only_case == UINT64_MAX && !platform->carried_out
                          ? setting("TEXSURF_RANDOM_THREADS", platform->threads)
                          : 1;
    size_t started = 0;
    clock_gettime(CLOCK_MONOTONIC, &asked.start);
    while (started < LESSER(wanted, MOST_THREADS) &&
           pthread_create(&threads[started], NULL, work, &workers[started]) == 0)
        started++;
    while (started > 0)
        pthread_join(threads[--started], NULL);

    print_totals();
    for (size_t i = 0; i < COUNT_OF(asked.contexts); i++)
        texsurf_context_release(asked.contexts[i]);
    return sum(done) > 0 && sum(differences) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
