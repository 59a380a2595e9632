/* One line that shows long work, if standard error is a terminal. The next message erases it. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdint.h>

/* Call often. With a `total` of 0, `done` counts bytes. */
void cli_show_progress(const char *what, uint64_t done, uint64_t total);

/* For one call that works through `bytes` without a word: shown at once, if they are many. */
void cli_show_stage(const char *what, uint64_t bytes);

void cli_clear_progress(void);

#endif
