/* Our verdict on each trial, held against the driver's. */
#ifndef TESTS_VERDICTS_TALLY_H
#define TESTS_VERDICTS_TALLY_H

#include "core/verdicts/trial.h"

/*
 * Own descriptors reach the driver only through the library's create calls, so for those "the
 * driver accepts" means that the call succeeded.
 */
typedef enum outcome {
    BOTH_ACCEPT,
    BOTH_REFUSE,
    STRICTER, /* The driver accepts, and each rule that we refuse by is marked so. */
    DISAGREE,
    NO_VERDICT, /* The driver could not be asked. */
    OUTCOMES
} outcome;

typedef struct tally {
    uint32_t counts[TRIAL_KINDS][OUTCOMES];
} tally;

/* Check a trial that was bound to these handles, and count it. Prints the first disagreements. */
void tally_add(tally *tally, const texsurf_profile *profile, uint32_t index, const trial *trial,
               const uint64_t handles[2], bool driver_accepts);

uint32_t tally_total(const tally *tally, outcome outcome);

/* Print the counts, and fail the test on a disagreement or if a kind of trial says too little. */
void tally_assert(const tally *tally);

#endif
