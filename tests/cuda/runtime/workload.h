/* Threads that create, share, copy, launch and release at random in two contexts. */
#ifndef TESTS_FAULTS_WORKLOAD_H
#define TESTS_FAULTS_WORKLOAD_H

#include "support/probes.h"

enum {
    WORKLOAD_THREADS = 8,
    WORKLOAD_CONTEXTS = 2,
};

typedef struct workload {
    texsurf_context *contexts[WORKLOAD_CONTEXTS];
    bool kernels_run; /* Not so on the double, where only the driver's copies can be checked. */
    /* Each thread goes on until it has done both. */
    unsigned steps;
    double seconds;
} workload;

/* Assert every result, release all but the contexts, and collect. Returns the steps done. */
uint64_t run_workload(const workload *workload);

#endif
