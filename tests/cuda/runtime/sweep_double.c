/* Runs each path again and again, with its first call failing, then its second, and so on. */
#include "cuda/runtime/audit.h"
#include "cuda/runtime/heap.h"
#include "cuda/runtime/paths.h"

#include <stdio.h>
#include <unistd.h>

typedef enum sequel {
    TRY_AGAIN,
    GIVE_UP,
    FAIL_ON, /* Give up, and release while every later call fails too. */
} sequel;

typedef struct fault {
    const char *name;
    CUresult result; /* Of a driver call; or 0 to fail an allocation. */
    sequel sequel;
    texsurf_status status;
    const char *cause;
} fault;

static const fault faults[] = {
    {"one driver call fails", CUDA_ERROR_UNKNOWN, TRY_AGAIN, TEXSURF_E_DRIVER, "unknown error"},
    {"the same, and the caller gives up", CUDA_ERROR_UNKNOWN, GIVE_UP, TEXSURF_E_DRIVER,
     "unknown error"},
    {"all later driver calls fail", CUDA_ERROR_UNKNOWN, FAIL_ON, TEXSURF_E_DRIVER, "driver"},
    {"the driver runs out of memory", CUDA_ERROR_OUT_OF_MEMORY, TRY_AGAIN, TEXSURF_E_DEVICE_NOMEM,
     "out of device memory"},
    {"a kernel faults", CUDA_ERROR_ILLEGAL_ADDRESS, GIVE_UP, TEXSURF_E_CONTEXT_LOST,
     "a kernel faulted"},
    {"one allocation fails", 0, TRY_AGAIN, TEXSURF_E_NOMEM, "out of host memory"},
    {"all later allocations fail", 0, FAIL_ON, TEXSURF_E_NOMEM, "out of host memory"},
};

static const fault *planned;
static unsigned failures;
static char complaint[2048];

void note_wrong(const char *expectation)
{
    if (!*complaint)
        snprintf(complaint, sizeof complaint, "%s; the last error is: %s", expectation,
                 err.message);
}

static bool names_the_fault(texsurf_status status)
{
    bool pinned = double_struck() && strcmp(double_struck(), "cuMemHostAlloc") == 0;
    if (pinned && planned->result == CUDA_ERROR_OUT_OF_MEMORY)
        return status == TEXSURF_E_NOMEM;
    if (err.rule == TEXSURF_RULE_SHARED_DESCRIPTOR)
        return planned->result == CUDA_ERROR_UNKNOWN;
    bool of_handle = planned->result == CUDA_ERROR_OUT_OF_MEMORY && double_struck() &&
                     strstr(double_struck(), "ObjectCreate") && !strstr(double_struck(), "User");
    return status == planned->status && err.status == status && err.rule == TEXSURF_RULE_NONE &&
           err.driver_result == (int32_t)planned->result &&
           strstr(err.message, of_handle ? "another handle" : planned->cause);
}

/* A failure that has passed must leave nothing behind that spoils the next try. */
bool step_failed(const char *step, texsurf_status status)
{
    if (++failures > 1 || !names_the_fault(status))
        note_wrong(step);
    return !*complaint && planned->sequel == TRY_AGAIN;
}

static int first_free_descriptor(void)
{
    int fd = dup(STDERR_FILENO);
    close(fd);
    return fd;
}

/* The path's own part of a run. Returns what was struck, or NULL if the path ended before that. */
static const char *run_with_fault(const path *path, const scene *lender, unsigned skip)
{
    scene own = {0};
    long blocks = heap_blocks();
    int descriptor = first_free_descriptor();
    failures = 0;
    err = (texsurf_error){0};
    if (planned->result)
        double_plan(
            (double_fault){planned->result, .skip = skip, .lasting = planned->sequel == FAIL_ON});
    else
        heap_plan(skip, planned->sequel == FAIL_ON);

    path->run(&own, lender);
    release_scene(&own);

    const char *struck = heap_struck() ? "an allocation" : double_struck();
    heap_cancel();
    double_plan((double_fault){0});
    /* Children of the lender's objects wait in its list. */
    texsurf_context_collect(lender->contexts[0], NULL);
    if (heap_blocks() != blocks)
        note_wrong("host memory leaked");
    if (first_free_descriptor() != descriptor)
        note_wrong("a file descriptor leaked");
    if (own.loans != 0)
        note_wrong("a loan did not end exactly once");
    return struck;
}

static void check_thread_state(void)
{
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
    cuThreadExchangeStreamCaptureMode(&mode);
    if (mode != CU_STREAM_CAPTURE_MODE_GLOBAL || current_context())
        note_wrong("the thread's context or capture mode changed");
}

static bool run_once(const path *path, unsigned skip)
{
    scene lender = {0};
    make_lender(&lender);
    const char *struck = run_with_fault(path, &lender, skip);
    release_scene(&lender);

    check_thread_state();
    if (double_mistake())
        note_wrong(double_mistake());
    /* A driver that refuses every call cannot be given its handles back. */
    if (double_handles() != 0 && !(planned->result && planned->sequel == FAIL_ON))
        note_wrong("a handle leaked");
    if (failures > 0 && !struck)
        note_wrong("the path fails by itself");
    ck_assert_msg(!*complaint, "%s, in %s, at call %u (%s): %s", planned->name, path->name, skip,
                  struck ? struck : "none", complaint);
    return struck != NULL;
}

static unsigned sweep(const path *paths)
{
    unsigned total = 0;
    for (const path *path = paths; path->name; path++) {
        unsigned skip = 0;
        while (run_once(path, skip))
            skip++;
        ck_assert_msg(skip > 0, "nothing failed in %s", path->name);
        total += skip;
    }
    return total;
}

START_TEST(every_failure_is_named_and_leaves_nothing)
{
    planned = &faults[_i];
    unsigned places = sweep(gpu_paths) + (planned->result ? 0 : sweep(host_paths));
    printf("%s: %u places\n", planned->name, places);
}
END_TEST

SUITE("sweep")
{
    tcase_add_loop_test(tests, every_failure_is_named_and_leaves_nothing, 0, COUNT_OF(faults));
}
