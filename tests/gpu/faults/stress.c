/*
 * Eight threads in two contexts. TEXSURF_STRESS_SECONDS lengthens the run, and promises that no
 * other process uses the GPU, which lets the tests rely on its free memory.
 */
#include "faults/workload.h"
#include "gpu/faults/ledger.h"
#include "support/gpu.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    USUAL_SECONDS = 2
};

static const char *asked_seconds(void)
{
    const char *seconds = getenv("TEXSURF_STRESS_SECONDS");
    return seconds && *seconds ? seconds : NULL;
}

static uint64_t free_bytes(void)
{
    texsurf_memory_usage usage;
    ASSERT_OK(texsurf_context_get_usage(gpu, &usage, sizeof usage, &err));
    return usage.free_bytes;
}

static uint64_t run_in_new_contexts(double seconds)
{
    workload load = {
        .contexts = {make_context(TEXSURF_CONTEXT_DESC(.max_retired_objects = 64)),
                     make_context(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE))},
        .kernels_run = true,
        .steps = 20,
        .seconds = seconds,
    };
    uint64_t before = free_bytes();
    uint64_t steps = run_workload(&load);
    printf("free bytes with both contexts: %" PRIu64 " before, %" PRIu64 " after\n", before,
           free_bytes());
    texsurf_context_release(load.contexts[0]);
    texsurf_context_release(load.contexts[1]);
    return steps;
}

START_TEST(every_result_is_right_and_all_memory_comes_back)
{
    ledger_open();
    double seconds = asked_seconds() ? strtod(asked_seconds(), NULL) : USUAL_SECONDS;
    /* The driver keeps what it sets up on first use. */
    if (asked_seconds())
        run_in_new_contexts(1);

    long handles = ledger_balance();
    uint64_t before = free_bytes();
    uint64_t steps = run_in_new_contexts(seconds);
    uint64_t after = free_bytes();
    printf("%" PRIu64 " steps in %g s; free bytes: %" PRIu64 " before, %" PRIu64 " after\n", steps,
           seconds, before, after);
    ck_assert_int_eq(ledger_balance(), handles);
    if (asked_seconds())
        ck_assert_uint_eq(after, before);
}
END_TEST

START_TEST(a_create_collects_when_memory_is_short)
{
    texsurf_context *context = make_context(TEXSURF_CONTEXT_DESC(.max_retired_bytes = UINT64_MAX));
    uint64_t most = free_bytes() / 3 * 2;
    for (int i = 0; i < 3; i++) {
        texsurf_buffer_release(make_buffer(context, TEXSURF_BUFFER_DEVICE, most));
        ck_assert_uint_eq(retired_objects(context), 1);
    }
    texsurf_context_release(context);
}
END_TEST

SUITE("stress")
{
    tcase_add_test(tests, every_result_is_right_and_all_memory_comes_back);
    if (asked_seconds())
        tcase_add_test(tests, a_create_collects_when_memory_is_short);
}
