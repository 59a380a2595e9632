/* Putting trials to the real driver. */
#ifndef TESTS_GPU_CHECKS_ASK_H
#define TESTS_GPU_CHECKS_ASK_H

#include "core/verdicts/trial.h"

typedef enum answer {
    REFUSED,
    ACCEPTED,
    UNANSWERED /* Memory was short, or an array that the trial needs could not be made. */
} answer;

/* Between these two the shared context is current. */
void ask_begin(void);
void ask_end(void);

/* Binds the trial, and gives the handles that it used. They may be dead on return. */
answer ask_driver(trial *trial, uint64_t handles[2]);

/* Through the library's create calls, for a bound trial. */
answer ask_library(const trial *trial);

#endif
