/* The checks against the verdicts that a real driver gave, with no GPU at hand. */
#include "core/verdicts/known.h"
#include "core/verdicts/record.h"
#include "core/verdicts/tally.h"

#include <stdio.h>

START_TEST(recorded_verdicts_agree)
{
    static record recorded;
    static tally tally;
    const char *root = getenv("srcdir");
    char path[4096];
    snprintf(path, sizeof path, "%s/tests/core/verdicts/h200.txt", root ? root : "..");
    record_read(&recorded, path);

    uint64_t digest = 0;
    for (uint32_t index = 0; index < TRIAL_COUNT; index++) {
        trial trial;
        trial_make(index, &trial);
        digest = record_digest(digest, &trial);
        trial_bind(&trial, PRETEND_HANDLES);
        tally_add(&tally, NULL, index, &trial, PRETEND_HANDLES, record_accepts(&recorded, index));
    }
    ck_assert_msg(digest == recorded.digest,
                  "the trials have changed: record the driver's verdicts anew, as CONTRIBUTING.md "
                  "describes");
    tally_assert(&tally);
}
END_TEST

START_TEST(known_mistakes_are_named)
{
    const known *row = &known_trials[_i];
    trial trial = row->trial;
    trial_bind(&trial, PRETEND_HANDLES);
    err = (texsurf_error){0};
    trial_check(NULL, &trial, PRETEND_HANDLES, NULL);
    ck_assert_msg(err.rule == row->rule, "%s: expected %s, got \"%s\"", row->what,
                  row->rule ? texsurf_rule_get_id(row->rule) : "no refusal", err.message);
    ASSERT_SAYS(row->says);

    texsurf_rule_info info;
    texsurf_rule_get_info(row->rule, &info, sizeof info);
    if (row->rule && row->driver_accepts)
        ck_assert_msg(info.source == TEXSURF_RULE_SOURCE_STRICTER, "%s is not marked", info.id);
}
END_TEST

SUITE("replay")
{
    tcase_add_loop_test(tests, known_mistakes_are_named, 0, known_count);
    tcase_add_test(tests, recorded_verdicts_agree);
}
