/* The lines of a trace, which are made as JSON, for people. */
#ifndef TRACE_SHOW_H
#define TRACE_SHOW_H

#include "cli/message.h"

/* Whether a call's line tells of a failure or a broken rule. */
bool trace_is_problem(const json_t *line);

void trace_show_call(json_t *line);
void trace_show_repeat(json_t *line);
void trace_show_summary(json_t *line);

#endif
