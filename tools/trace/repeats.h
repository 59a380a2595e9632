/* Counting a process's problems by their kind, so that a mistake in a loop is not shown each time.
 */
#ifndef TRACE_REPEATS_H
#define TRACE_REPEATS_H

#include "cli/output.h"

/*
 * Count a call that is a problem in `kinds`, an object that starts empty. True if enough of its
 * kind have been shown already. A kind is a call, its result and its rules, whatever the values
 * were.
 */
bool trace_is_repeat(json_t *kinds, const json_t *line);

/* Say how many of each kind were left out. */
void trace_show_repeats(json_t *kinds);

#endif
