/* What happens to every call: it takes its turn, is counted, and may be made to fail. */
#include "double/books.h"

#include <sched.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

enum {
    MAX_FUNCTIONS = 128
};

static atomic_flag busy = ATOMIC_FLAG_INIT;

/*
 * ThreadSanitizer has these. It must not see the double's turns, or it would take them to order
 * the library's threads, and miss their races.
 */
#pragma GCC visibility push(default)
__attribute__((weak)) void AnnotateIgnoreSyncBegin(const char *file, int line);
__attribute__((weak)) void AnnotateIgnoreSyncEnd(const char *file, int line);
__attribute__((weak)) void AnnotateIgnoreWritesBegin(const char *file, int line);
__attribute__((weak)) void AnnotateIgnoreWritesEnd(const char *file, int line);
#pragma GCC visibility pop

double_log logged;

static const char *running;
static char first_mistake[256];
static double_fault planned;
static const char *struck;

static struct tally {
    const char *function;
    unsigned calls;
} tallies[MAX_FUNCTIONS];

call begin_control(void)
{
    if (AnnotateIgnoreSyncBegin) {
        AnnotateIgnoreSyncBegin(__FILE__, __LINE__);
        AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
    }
    while (atomic_flag_test_and_set(&busy))
        sched_yield();
    return (call){0};
}

void end_call(const call *call)
{
    (void)call;
    atomic_flag_clear(&busy);
    if (AnnotateIgnoreSyncEnd) {
        AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
        AnnotateIgnoreSyncEnd(__FILE__, __LINE__);
    }
}

CUresult mistake(const char *format, ...)
{
    if (!*first_mistake) {
        size_t length = (size_t)snprintf(first_mistake, sizeof first_mistake, "%s: ", running);
        va_list args;
        va_start(args, format);
        vsnprintf(first_mistake + length, sizeof first_mistake - length, format, args);
        va_end(args);
    }
    return CUDA_ERROR_INVALID_VALUE;
}

static void count(const char *function)
{
    struct tally *tally = tallies;
    while (tally->function && tally->function != function)
        tally++;
    tally->function = function;
    tally->calls++;
}

/* A kernel's fault stops all work, and takes the process's other contexts with it. */
static void lose_contexts(void)
{
    FOR_EACH(context, KIND_CONTEXT)
    {
        context->context->lost = true;
        finish_work(context->context);
    }
}

static CUresult planned_outcome(const char *function, unsigned traits)
{
    if (!planned.result || (planned.function && strcmp(planned.function, function) != 0))
        return CUDA_SUCCESS;
    if (planned.skip > 0) {
        planned.skip--;
        return CUDA_SUCCESS;
    }
    CUresult result = planned.result;
    if (!struck)
        struck = function;
    if (!planned.lasting)
        planned.result = CUDA_SUCCESS;
    if (result != CUDA_ERROR_ILLEGAL_ADDRESS)
        return result;
    lose_contexts();
    return (traits & CONTEXT) == CONTEXT ? result : CUDA_SUCCESS;
}

static CUresult check_needs(unsigned traits)
{
    if (poses_as("stub"))
        return CUDA_ERROR_STUB_LIBRARY;
    if (traits & STARTED && !is_started())
        return CUDA_ERROR_NOT_INITIALIZED;
    if ((traits & CONTEXT) != CONTEXT)
        return CUDA_SUCCESS;

    if (!current_context()) {
        mistake("no context is current");
        return CUDA_ERROR_INVALID_CONTEXT;
    }
    if (!current_context()->base.alive)
        return CUDA_ERROR_CONTEXT_IS_DESTROYED;
    if (traits & UNSAFE && capture_forbids_unsafe_calls()) {
        mistake("a stream is being captured, and the thread's mode is not relaxed");
        return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    }
    return CUDA_SUCCESS;
}

call begin_call(const char *function, unsigned traits)
{
    begin_control();
    running = function;
    count(function);
    CUresult unmet = check_needs(traits);
    if (unmet)
        return (call){unmet, true};

    if (traits & WAITS)
        note_wait_for_context();
    CUresult outcome = planned_outcome(function, traits);
    if ((traits & CONTEXT) == CONTEXT && current_context()->lost)
        outcome = CUDA_ERROR_ILLEGAL_ADDRESS;
    return (call){outcome, outcome && !(traits & UNDOES)};
}

void double_plan(double_fault fault)
{
    CONTROL();
    planned = fault;
    struck = NULL;
}

const char *double_struck(void)
{
    CONTROL();
    return struck;
}

unsigned double_calls(const char *function)
{
    CONTROL();
    unsigned calls = 0;
    for (const struct tally *tally = tallies; tally->function; tally++)
        calls += !function || strcmp(tally->function, function) == 0 ? tally->calls : 0;
    return calls;
}

const double_log *double_start_log(void)
{
    CONTROL();
    logged.arrays = logged.textures = logged.surfaces = logged.copies = logged.launches = 0;
    logged.mappings = 0;
    memset(logged.jit_options, -1, sizeof logged.jit_options);
    return &logged;
}

const double_launch *double_first_launch(void)
{
    return &logged.launch[0];
}

const char *double_mistake(void)
{
    CONTROL();
    return *first_mistake ? first_mistake : NULL;
}
