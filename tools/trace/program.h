/* Running the traced program, and hearing from the agents in it and in its descendants. */
#ifndef TRACE_PROGRAM_H
#define TRACE_PROGRAM_H

#include "cli/message.h"
#include "trace/wire.h"

#include <limits.h>
#include <sys/types.h>

typedef struct trace_program {
    char folder[PATH_MAX]; /* A private one, for the socket. */
    int socket;
    int signals;
    pid_t pid;   /* 0 once it has ended. */
    int outcome; /* As waitpid gives it. */
    bool done;   /* No process is left to wait for. */
    bool said_waiting;
} trace_program;

/* `words` ends with NULL. Call trace_program_close() after a failure too. */
cli_status trace_program_start(trace_program *program, char *const *words);

/* Wait for the next record. False once every process has ended and been heard. */
bool trace_program_listen(trace_program *program, trace_record *record);

void trace_program_close(trace_program *program);

/* End as the program did: with its exit code, or by its signal. */
_Noreturn void trace_program_imitate(const trace_program *program);

#endif
