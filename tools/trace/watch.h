/* Turning the records of all traced processes into lines. */
#ifndef TRACE_WATCH_H
#define TRACE_WATCH_H

#include "trace/ledger.h"

typedef struct trace_watch {
    bool as_json;
    bool problems_only;
    bool folds_repeats;
    const texsurf_profile *profile; /* NULL takes each call's own GPU's. */

    cli_status status; /* Whether the trace is whole. */
    struct trace_process *processes;
    struct trace_device *devices;
} trace_watch;

void trace_watch_take(trace_watch *watch, const trace_record *record);

/* Print what each process leaves behind, and free it all. */
void trace_watch_finish(trace_watch *watch);

#endif
