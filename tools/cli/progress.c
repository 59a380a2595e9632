#include "cli/progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum {
    REDRAW_MS = 200,
    LONG_WORK_BYTES = 128 << 20,
};

static int64_t due_ms; /* When to draw next; 0 until work starts. */
static bool drawn;

static void draw(const char *what, const char *state)
{
    if (!isatty(STDERR_FILENO))
        return;
    fprintf(stderr, "\rtexsurf: %s%s\033[K", what, state);
    fflush(stderr);
    drawn = true;
}

void cli_show_progress(const char *what, uint64_t done, uint64_t total)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t now_ms = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
    if (now_ms < due_ms)
        return;

    /* The first call only starts the clock, so that short work shows nothing. */
    bool started = due_ms != 0;
    due_ms = now_ms + REDRAW_MS;
    if (!started)
        return;

    char state[32];
    if (total)
        snprintf(state, sizeof state, ": %.0f%%", 100.0 * (double)done / (double)total);
    else
        snprintf(state, sizeof state, ": %.0f MiB", (double)done / (1 << 20));
    draw(what, state);
}

void cli_show_stage(const char *what, uint64_t bytes)
{
    if (bytes >= LONG_WORK_BYTES)
        draw(what, "...");
}

void cli_clear_progress(void)
{
    if (drawn) {
        fputs("\r\033[K", stderr);
        fflush(stderr);
    }
    drawn = false;
    due_ms = 0;
}
