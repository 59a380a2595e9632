/* Pageable memory through lanes of pinned memory, on threads that the callers share. */
#include "copy/job.h"
#include "cuda/runtime/context.h"
#include "cuda/sent.h"
#include "host/image/uncached.h"

#include <sys/wait.h>
#include <unistd.h>

enum {
    WIDTH = 1001,
    HEIGHT = 1100,
    BYTES = 4 * WIDTH * HEIGHT,
    THREADS = 4,
    CALLERS = 6,
};

typedef struct caller {
    texsurf_array *array;
    texsurf_stream *stream;
    unsigned char *written;
    unsigned char *read;
    texsurf_status status;
} caller;

static caller make_caller(texsurf_context *owner, uint64_t seed)
{
    rng rng = {seed};
    caller made = {.stream = make_stream(owner, true),
                   .written = random_bytes(&rng, BYTES),
                   .read = random_bytes(&rng, BYTES)};
    ASSERT_OK(texsurf_array_create(owner,
                                   TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D,
                                                      .format = TEXSURF_FORMAT_RGBA8,
                                                      .width = WIDTH, .height = HEIGHT),
                                   &made.array, &err));
    return made;
}

static void release_caller(caller *made)
{
    texsurf_array_release(made->array);
    texsurf_stream_release(made->stream);
    free(made->written);
    free(made->read);
}

static void *write_and_read(void *argument)
{
    caller *own = argument;
    CUstream handle = texsurf_stream_get_handle(own->stream);
    own->status = texsurf_array_write(
        own->array, NULL, TEXSURF_SOURCE(.host = own->written, .size = BYTES), handle, NULL);
    if (own->status == TEXSURF_OK)
        own->status = texsurf_array_read(
            own->array, NULL, TEXSURF_TARGET(.host = own->read, .size = BYTES), handle, NULL);
    return NULL;
}

START_TEST(callers_share_the_threads)
{
    texsurf_context *threaded = make_context(TEXSURF_CONTEXT_DESC(.copy_threads = THREADS));
    caller callers[CALLERS];
    pthread_t threads[CALLERS];
    for (size_t i = 0; i < CALLERS; i++)
        callers[i] = make_caller(threaded, i);
    for (size_t i = 0; i < CALLERS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, write_and_read, &callers[i]), 0);
    for (size_t i = 0; i < CALLERS; i++)
        pthread_join(threads[i], NULL);

    for (size_t i = 0; i < CALLERS; i++) {
        ck_assert_uint_eq(callers[i].status, TEXSURF_OK);
        ck_assert(memcmp(callers[i].read, callers[i].written, BYTES) == 0);
        release_caller(&callers[i]);
    }
    ck_assert_uint_eq(threaded->crew.count, THREADS - 1);
    ck_assert_uint_le(double_calls("cuMemHostAlloc"), 2 * THREADS);
    texsurf_context_release(threaded);
}
END_TEST

START_TEST(a_failure_on_any_thread_ends_the_copy)
{
    texsurf_context *threaded = make_context(TEXSURF_CONTEXT_DESC(.copy_threads = THREADS));
    caller one = make_caller(threaded, 1);
    double_plan((double_fault){CUDA_ERROR_UNKNOWN, "cuMemcpy3DAsync_v2", .skip = 4 * (unsigned)_i});
    write_and_read(&one);
    ck_assert_uint_eq(one.status, TEXSURF_E_DRIVER);
    write_and_read(&one);
    ck_assert(one.status == TEXSURF_OK && memcmp(one.read, one.written, BYTES) == 0);
    release_caller(&one);
    texsurf_context_release(threaded);
}
END_TEST

static void count_report(void *user, uint64_t done, uint64_t total)
{
    unsigned *reports = user;
    ck_assert(done == (*reports)++ && done < total);
}

/* RGB goes by lanes even without helpers, which might take every chunk. */
START_TEST(the_callers_watcher_follows_the_copy)
{
    caller one = make_caller(context, 1);
    unsigned reports = 0;
    texsurf_watcher watcher = {count_report, &reports};
    ASSERT_OK(texsurf_watch_work(&watcher, &err));
    ASSERT_OK(texsurf_array_write(one.array, NULL,
                                  TEXSURF_SOURCE(.host = one.written, .size = BYTES, .channels = 3),
                                  NULL, &err));
    ck_assert_uint_gt(reports, 1);
    ASSERT_OK(texsurf_watch_work(NULL, &err));
    release_caller(&one);
}
END_TEST

START_TEST(a_forked_child_waits_for_no_threads)
{
    texsurf_context *threaded = make_context(TEXSURF_CONTEXT_DESC(.copy_threads = THREADS));
    caller one = make_caller(threaded, 1);
    write_and_read(&one);
    release_caller(&one);
    pid_t child = fork();
    texsurf_context_release(threaded);
    if (child == 0)
        _exit(0);
    int status;
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
}
END_TEST

/* The double runs no kernel, so the slot still holds what the last one was to read. */
START_TEST(bgr_stays_as_it_is_until_a_kernel_takes_it)
{
    rng rng = {1};
    texsurf_array *array = ARRAY(2D, RGBA8, 1024, 256);
    unsigned char *bytes = random_bytes(&rng, 3072 * 256);
    ASSERT_OK(texsurf_array_write(array, NULL,
                                  TEXSURF_SOURCE(.host = bytes, .size = 3072 * 256, .channels = 3,
                                                 .offset = 2, .stride_channel = -1, .stride_x = 3),
                                  stream, &err));
    ck_assert(sent->copies == 0 && context->crew.count == 0);
    const double_launch *last = &sent->launch[sent->launches - 1];
    const txs_copy_job *job = (const void *)last->job;
    ck_assert_str_eq(last->kernel, "copy_gather");
    ck_assert_uint_eq(job->to.origin[1] + job->count[1], 256);
    ck_assert(job->from.base == job->from.low + 2 && job->from.stride_channel == -1);
    ck_assert(!memcmp((void *)(uintptr_t)job->from.low, bytes + 3072 * job->to.origin[1],
                      3072 * job->count[1]));
    free(bytes);
}
END_TEST

START_TEST(a_large_ragged_copy_takes_a_lane_unless_it_must_never_stall)
{
    texsurf_context *alone =
        make_context(TEXSURF_CONTEXT_DESC(.flags = _i ? TEXSURF_CONTEXT_NEVER_STALL : 0));
    caller one = make_caller(alone, 1);
    write_and_read(&one);
    ck_assert(one.status == TEXSURF_OK && !memcmp(one.read, one.written, BYTES));
    ck_assert_int_eq(alone->lanes.lanes[0].memory != NULL, TXS_HAS_UNCACHED_STORES && !_i);
    release_caller(&one);
    texsurf_context_release(alone);
}
END_TEST

/* Runs of any length start anywhere in a line of the cache, and nothing beside them changes. */
START_TEST(uncached_copies_move_exactly_their_bytes)
{
    enum {
        ROOM = 70000
    };
    rng rng = {1};
    unsigned char *from = random_bytes(&rng, ROOM), *got = calloc(ROOM, 1), *want = calloc(ROOM, 1);
    for (int round = 0; round < 500; round++) {
        uint32_t size = random_between(&rng, 0, round % 2 ? 2000 : ROOM - 100);
        uint32_t to = random_between(&rng, 0, ROOM - size),
                 start = random_between(&rng, 0, ROOM - size);
        txs_copy_uncached(got + to, from + start, size);
        txs_flush_uncached();
        memcpy(want + to, from + start, size);
        ck_assert_msg(!memcmp(got, want, ROOM), "%u bytes from %u to %u", size, start, to);
    }
    free(from);
    free(got);
    free(want);
}
END_TEST

SUITE("lanes")
{
    add_sent_fixture(tests);
    tcase_add_test(tests, callers_share_the_threads);
    tcase_add_loop_test(tests, a_failure_on_any_thread_ends_the_copy, 0, 4);
    tcase_add_test(tests, the_callers_watcher_follows_the_copy);
    tcase_add_test(tests, a_forked_child_waits_for_no_threads);
    tcase_add_test(tests, bgr_stays_as_it_is_until_a_kernel_takes_it);
    tcase_add_loop_test(tests, a_large_ragged_copy_takes_a_lane_unless_it_must_never_stall, 0, 2);
    tcase_add_test(tests, uncached_copies_move_exactly_their_bytes);
}
