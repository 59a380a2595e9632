#include "support/test.h"

enum {
    TIMEOUT_SECONDS = 300
};

_Thread_local texsurf_error err;

static SRunner *runner;

void register_suite(const char *name, void (*add_tests)(TCase *))
{
    Suite *suite = suite_create(name);
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    if (runner)
        srunner_add_suite(runner, suite);
    else
        runner = srunner_create(suite);
}

int run_suites(enum fork_status forking)
{
    srunner_set_fork_status(runner, forking);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
