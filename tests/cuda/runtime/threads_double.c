/* Threads on the driver double, for ThreadSanitizer to watch. */
#include "cuda/runtime/audit.h"
#include "cuda/runtime/workload.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

static pthread_barrier_t start;
static atomic_uint failures;

/* Each thread starts with `together()`. */
static void run_threads(void *(*run)(void *), void *argument)
{
    pthread_t threads[WORKLOAD_THREADS];
    pthread_barrier_init(&start, NULL, WORKLOAD_THREADS);
    for (size_t i = 0; i < WORKLOAD_THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run, argument), 0);
    for (size_t i = 0; i < WORKLOAD_THREADS; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&start);
    ck_assert_uint_eq(failures, 0);
}

static void together(void)
{
    pthread_barrier_wait(&start);
}

static void tally(texsurf_status status)
{
    if (status != TEXSURF_OK)
        failures++;
}

START_TEST(eight_threads_work_in_two_contexts)
{
    workload load = {
        .contexts = {make_context(TEXSURF_CONTEXT_DESC(.max_retired_objects = 16)),
                     make_context(TEXSURF_CONTEXT_DESC(.device = (uint32_t)_i,
                                                       .flags = TEXSURF_CONTEXT_PRIVATE,
                                                       .max_retired_bytes = 1 << 20))},
        .steps = 300,
    };
    ck_assert_uint_eq(run_workload(&load), load.steps * WORKLOAD_THREADS);
    texsurf_context_release(load.contexts[0]);
    texsurf_context_release(load.contexts[1]);
}
END_TEST

static void *open_and_close(void *unused)
{
    together();
    for (int i = 0; i < 20; i++) {
        texsurf_context *context;
        tally(texsurf_context_create(NULL, &context, NULL));
        texsurf_context_release(context);
    }
    return unused;
}

START_TEST(threads_open_the_driver_at_once)
{
    run_threads(open_and_close, NULL);
}
END_TEST

/* The release of whichever thread comes last also ends the context. */
static void *use_and_release(void *array)
{
    together();
    tally(texsurf_array_generate_mips(array, NULL, NULL, NULL));
    texsurf_array_release(array);
    return NULL;
}

START_TEST(threads_race_for_first_use_and_last_release)
{
    for (int round = 0; round < 50; round++) {
        texsurf_context *context = make_context(NULL);
        texsurf_array *array;
        ASSERT_OK(texsurf_array_create(context, PROBE_ARRAY_DESC(.levels = 7), &array, &err));
        texsurf_context_release(context);
        for (int i = 1; i < WORKLOAD_THREADS; i++)
            texsurf_array_retain(array);
        run_threads(use_and_release, array);
        assert_books_closed();
    }
}
END_TEST

static sem_t in_callback;
static pthread_mutex_t interpreter = PTHREAD_MUTEX_INITIALIZER;

static void take_interpreter_lock(void *unused)
{
    (void)unused;
    sem_post(&in_callback);
    pthread_mutex_lock(&interpreter);
    pthread_mutex_unlock(&interpreter);
}

static void *collect(void *context)
{
    tally(texsurf_context_collect(context, NULL));
    return NULL;
}

START_TEST(a_callback_may_wait_for_a_thread_that_collects)
{
    texsurf_context *context = make_context(NULL);
    texsurf_buffer *owner = make_buffer(context, TEXSURF_BUFFER_DEVICE, 8);
    texsurf_buffer *lent;
    ASSERT_OK(texsurf_buffer_wrap(context, texsurf_buffer_get_address(owner), 8,
                                  TEXSURF_LOAN(.done = take_interpreter_lock), &lent, &err));
    texsurf_buffer_release(lent);

    pthread_t other;
    sem_init(&in_callback, 0, 0);
    pthread_mutex_lock(&interpreter);
    ck_assert_int_eq(pthread_create(&other, NULL, collect, context), 0);
    sem_wait(&in_callback);
    ASSERT_OK(texsurf_context_collect(context, &err));
    pthread_mutex_unlock(&interpreter);
    pthread_join(other, NULL);
    ck_assert_uint_eq(failures, 0);

    texsurf_buffer_release(owner);
    texsurf_context_release(context);
}
END_TEST

SUITE("threads")
{
    tcase_add_checked_fixture(tests, NULL, assert_books_closed);
    tcase_add_loop_test(tests, eight_threads_work_in_two_contexts, 0, 2);
    tcase_add_test(tests, threads_open_the_driver_at_once);
    tcase_add_test(tests, threads_race_for_first_use_and_last_release);
    tcase_add_test(tests, a_callback_may_wait_for_a_thread_that_collects);
}
