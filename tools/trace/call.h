/* One call of a traced program: put to the rules when it is announced, and booked on return. */
#ifndef TRACE_CALL_H
#define TRACE_CALL_H

#include "trace/ledger.h"

typedef struct trace_call {
    trace_record record;
    json_t *line;          /* What will be printed, but for the result. NULL if memory is short. */
    trace_object made;     /* What the call adds to the ledger if it succeeds. */
    trace_object *subject; /* Held: a level's chain, or what is being mapped or destroyed. */
    struct trace_call *next;
} trace_call;

/* Fill in all but `record`, which is set, and `next`. */
void trace_call_begin(trace_call *call, trace_ledger *ledger, const texsurf_profile *profile);

/* Gives the line, or NULL if memory is short. `returned` is NULL if the process died first. */
json_t *trace_call_end(trace_call *call, trace_ledger *ledger, const trace_record *returned);

#endif
