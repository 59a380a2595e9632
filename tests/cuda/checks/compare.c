/* The checks against this machine's driver. TEXSURF_WRITE_VERDICTS names a file to record it in. */
#include "core/verdicts/known.h"
#include "core/verdicts/record.h"
#include "core/verdicts/tally.h"
#include "cuda/checks/ask.h"
#include "support/gpu.h"

#include <stdio.h>

START_TEST(the_driver_agrees)
{
    static record record;
    static tally tally;
    const texsurf_profile *profile = texsurf_context_get_profile(gpu);

    ask_begin();
    for (uint32_t index = 0; index < TRIAL_COUNT; index++) {
        trial trial;
        uint64_t handles[2];
        trial_make(index, &trial);
        record.digest = record_digest(record.digest, &trial);
        answer answer = ask_driver(&trial, handles);
        record_set(&record, index, answer == ACCEPTED);
        if (answer == UNANSWERED)
            tally.counts[trial.kind][NO_VERDICT]++;
        else
            tally_add(&tally, profile, index, &trial, handles, answer == ACCEPTED);
    }
    ask_end();

    const char *path = getenv("TEXSURF_WRITE_VERDICTS");
    if (path)
        record_write(&record, profile, path);
    tally_assert(&tally);
    for (trial_kind kind = OWN_ARRAY; kind < TRIAL_KINDS; kind++)
        ck_assert_msg(!tally.counts[kind][STRICTER], "a %s was created though its check refuses it",
                      trial_kind_name(kind));
    ck_assert_msg(!path || !tally_total(&tally, NO_VERDICT),
                  "some trials got no verdict, so the record is not to be kept");
}
END_TEST

START_TEST(the_driver_does_as_is_known)
{
    int surprises = 0;
    ask_begin();
    for (const known *row = known_trials; row < known_trials + known_count; row++) {
        trial trial = row->trial;
        uint64_t handles[2];
        answer answer = ask_driver(&trial, handles);
        if (answer == UNANSWERED) {
            printf("no verdict on: %s\n", row->what);
            surprises++;
        } else if ((answer == ACCEPTED) != row->driver_accepts) {
            printf("the driver %s: %s\n", answer == ACCEPTED ? "accepts" : "refuses", row->what);
            surprises++;
        }
    }
    ask_end();
    ck_assert_int_eq(surprises, 0);
}
END_TEST

SUITE("compare")
{
    tcase_add_test(tests, the_driver_does_as_is_known);
    tcase_add_test(tests, the_driver_agrees);
}
