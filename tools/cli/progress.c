#include "cli/progress.h"

#include <texsurf/image.h>

#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum {
    REDRAW_MS = 200,
    LONG_WORK_BYTES = 128 << 20,
};

static int64_t due_ms; /* When to draw next; 0 until work starts. */
static bool enabled, drawn;

/* What the library's work is a part of, and which of its passes is under way. */
static struct stage {
    const char *what;
    double start, length; /* Within the whole, from 0 to 1. */
    uint64_t done;
    unsigned passes_done;
} stage;

static void draw(const char *what, const char *state)
{
    if (!enabled)
        return;
    fprintf(stderr, "\rtexsurf: %s%s\033[K", what, state);
    fflush(stderr);
    drawn = true;
}

static void draw_amount(const char *what, uint64_t done, uint64_t total)
{
    char state[32];
    if (total)
        snprintf(state, sizeof state, ": %.0f%%", 100.0 * (double)done / (double)total);
    else
        snprintf(state, sizeof state, ": %.0f MiB", (double)done / (1 << 20));
    draw(what, state);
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
    if (started)
        draw_amount(what, done, total);
}

static void show_work(void *user, uint64_t done, uint64_t total)
{
    (void)user;
    stage.passes_done += done < stage.done && stage.length == 1;
    stage.done = done;
    char what[64];
    snprintf(what, sizeof what, stage.passes_done ? "%s, pass %u" : "%s", stage.what,
             stage.passes_done + 1);
    const uint64_t steps = 1000;
    double fraction = stage.start + stage.length * (double)done / (double)total;
    cli_show_progress(what, (uint64_t)(fraction * (double)steps), steps);
}

void cli_enable_progress(void)
{
    static const texsurf_watcher watcher = {show_work, NULL};
    stage = (struct stage){"working", .length = 1};
    enabled = isatty(STDERR_FILENO) && texsurf_watch_work(&watcher, NULL) == TEXSURF_OK;
}

void cli_show_stage(const char *what, uint64_t bytes)
{
    stage = (struct stage){what, .length = 1};
    if (bytes >= LONG_WORK_BYTES)
        draw(what, "...");
}

void cli_show_wait(const char *what)
{
    cli_show_stage(what, LONG_WORK_BYTES);
}

void cli_show_timed_step(const char *what, uint64_t done, uint64_t total)
{
    texsurf_watch_work(NULL, NULL);
    draw_amount(what, done, total);
}

void cli_show_part(const char *what, uint64_t done, uint64_t count, uint64_t total)
{
    stage = (struct stage){what, .start = (double)done / (double)total,
                           .length = (double)count / (double)total};
    cli_show_progress(what, done, total);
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
