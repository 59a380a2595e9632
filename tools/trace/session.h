/* Turning the records of all traced processes into lines. */
#ifndef TRACE_SESSION_H
#define TRACE_SESSION_H

#include "ledger.h"

typedef struct trace_session {
    bool as_json;
    bool problems_only;
    const texsurf_profile *profile; /* NULL takes each call's own GPU's. */

    cli_status status; /* Whether the trace is whole. */
    struct trace_process *processes;
    struct trace_device *devices;
} trace_session;

void trace_session_take(trace_session *session, const trace_record *record);

/* Print what each process leaves behind, and free it all. */
void trace_session_finish(trace_session *session);

#endif
