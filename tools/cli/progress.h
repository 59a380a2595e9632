/* One line that shows long work, if standard error is a terminal. The next message erases it. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdint.h>

/* Without this, nothing is shown. */
void cli_enable_progress(void);

/* Call often. With a `total` of 0, `done` counts bytes. */
void cli_show_progress(const char *what, uint64_t done, uint64_t total);

/*
 * Name the library's next work, whose percentage shows by itself on the CPU and in copies. A kernel
 * gives none, so the name is shown at once if the bytes are many.
 */
void cli_show_stage(const char *what, uint64_t bytes);

/* The same, for work that takes the whole from `done` to `done + count`. */
void cli_show_part(const char *what, uint64_t done, uint64_t count, uint64_t total);

/* Name at once a wait whose length nothing tells, such as for the driver or a compiler. */
void cli_show_wait(const char *what);

/* Draw at once, and stop following the library, so that nothing is drawn while a clock runs. */
void cli_show_timed_step(const char *what, uint64_t done, uint64_t total);

void cli_clear_progress(void);

#endif
