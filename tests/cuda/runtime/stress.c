/* Eight threads in two contexts. TEXSURF_STRESS_SECONDS lengthens the run. */
#include "cuda/runtime/ledger.h"
#include "cuda/runtime/workload.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    USUAL_SECONDS = 2,
    TRIES = 3,
    /* While a context lives, the driver keeps some of what was freed in it. */
    DRIVER_RESERVE_BYTES = 64 << 20,
};

static double seconds_to_run(void)
{
    const char *seconds = getenv("TEXSURF_STRESS_SECONDS");
    return seconds && *seconds ? strtod(seconds, NULL) : USUAL_SECONDS;
}

static int64_t free_bytes(texsurf_context *context)
{
    texsurf_memory_usage usage;
    ASSERT_OK(texsurf_context_get_usage(context, &usage, sizeof usage, &err));
    return (int64_t)usage.free_bytes;
}

/* A third context measures, so that the two can end. */
static bool memory_comes_back_after_work(void)
{
    texsurf_context *observer =
        make_context(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE));
    ledger_open();
    int64_t at_first = free_bytes(observer);
    workload load = {
        .contexts = {make_context(TEXSURF_CONTEXT_DESC(.max_retired_objects = 64)),
                     make_context(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE))},
        .kernels_run = true,
        .steps = 20,
        .seconds = seconds_to_run(),
    };
    int64_t with_contexts = free_bytes(observer);
    uint64_t steps = run_workload(&load);
    int64_t kept = with_contexts - free_bytes(observer);
    texsurf_context_release(load.contexts[0]);
    texsurf_context_release(load.contexts[1]);
    int64_t lost = at_first - free_bytes(observer);
    texsurf_context_release(observer);

    printf("%" PRIu64 " steps in %g s\n", steps, load.seconds);
    ck_assert_int_eq(ledger_balance(), 0);
    printf("bytes not back: %" PRId64 " after a collect, %" PRId64 " after the contexts' end\n",
           kept, lost);
    fflush(stdout);
    return kept <= DRIVER_RESERVE_BYTES && lost == 0;
}

/* Other processes move the GPU's free memory now and then, but a leak shows on every try. */
START_TEST(every_result_is_right_and_all_memory_comes_back)
{
    for (int tries = 1; !memory_comes_back_after_work(); tries++)
        ck_assert_msg(tries < TRIES, "memory leaks, or another process keeps using the GPU");
}
END_TEST

START_TEST(a_create_collects_when_memory_is_short)
{
    texsurf_context *context = make_context(TEXSURF_CONTEXT_DESC(.max_retired_bytes = UINT64_MAX));
    uint64_t most = (uint64_t)free_bytes(context) / 3 * 2;
    for (int i = 0; i < 3; i++) {
        texsurf_buffer_release(make_buffer(context, TEXSURF_BUFFER_DEVICE, most));
        ck_assert_uint_eq(retired_objects(context), 1);
    }
    texsurf_context_release(context);
}
END_TEST

SUITE("stress")
{
    tcase_set_timeout(tests, TRIES * seconds_to_run() + 300);
    tcase_add_test(tests, every_result_is_right_and_all_memory_comes_back);
    tcase_add_test(tests, a_create_collects_when_memory_is_short);
}
