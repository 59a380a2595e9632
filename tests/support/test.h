/* What every suite needs: registration, assertions on our errors, and seeded random data. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include "support/skip.h"

#include <texsurf/texsurf.h>

#include <check.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A launch's arguments, and their count. */
#define ARGS(...) (texsurf_arg[]){__VA_ARGS__}, COUNT_OF(((texsurf_arg[]){__VA_ARGS__}))

/* Formats and shapes run from 1 to these. */
enum {
    LAST_FORMAT = TEXSURF_FORMAT_BC7_SRGB,
    LAST_SHAPE = TEXSURF_SHAPE_CUBE_LAYERED
};

void register_suite(const char *name, void (*add_tests)(TCase *));

/* Defines a suite of whichever program links this file. The body adds tests to `tests`. */
#define SUITE(name)                                                                                \
    static void add_tests(TCase *tests);                                                           \
    __attribute__((constructor)) static void register_this_suite(void)                             \
    {                                                                                              \
        register_suite(name, add_tests);                                                           \
    }                                                                                              \
    static void add_tests(TCase *tests)

/* Runs the registered suites, or the one that CK_RUN_SUITE names. Returns main's status. */
int run_suites(enum fork_status forking);

/* The error record that the assertions below read. */
extern _Thread_local texsurf_error err;

#define ASSERT_OK(call)                                                                            \
    do {                                                                                           \
        if ((call) != TEXSURF_OK)                                                                  \
            ck_abort_msg("%s: %s", #call, err.message);                                            \
    } while (0)

/* The call fails by the rule TEXSURF_RULE_<name>, and says so itself. */
#define ASSERT_RULE(call, name)                                                                    \
    do {                                                                                           \
        err = (texsurf_error){0};                                                                  \
        ck_assert_msg((call) != TEXSURF_OK, "%s was accepted", #call);                             \
        ck_assert_msg(err.rule == TEXSURF_RULE_##name, "expected %s: %s", #name, err.message);     \
    } while (0)

#define ASSERT_SAYS(text)                                                                          \
    ck_assert_msg(strstr(err.message, text), "\"%s\" is not in: %s", text, err.message)

/* A generator's whole state. Any number seeds it. */
typedef struct rng {
    uint64_t state;
} rng;

uint64_t random_u64(rng *rng);
uint32_t random_between(rng *rng, uint32_t low, uint32_t high); /* Both included. */
double random_real(rng *rng, double low, double high);
void random_fill(rng *rng, void *data, size_t size);

/* Allocated; the caller frees them. */
void *random_bytes(rng *rng, size_t size);

#endif
