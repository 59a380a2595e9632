/* Mistakes that people make with the driver's descriptors, and their sound neighbours. */
#ifndef TESTS_VERDICTS_KNOWN_H
#define TESTS_VERDICTS_KNOWN_H

#include "core/verdicts/trial.h"

typedef struct known {
    const char *what;
    bool driver_accepts;
    texsurf_rule rule; /* The first that is broken, or none. */
    const char *says;  /* A part of the message. */
    trial trial;
} known;

extern const known known_trials[];
extern const int known_count;

#endif
