/* Sharing work among as many threads as the caller allows. */
#ifndef TXS_HOST_IMAGE_THREADS_H
#define TXS_HOST_IMAGE_THREADS_H

#include <stdint.h>

/* Does items first to end - 1, in the default mode of float_mode.h. */
typedef void txs_work(const void *job, uint64_t first, uint64_t end);

/*
 * Do count items, of which a thread takes share at a time: the least that is worth starting one
 * for. threads includes the calling one, and 0 is 1.
 */
void txs_share_work(txs_work *work, const void *job, uint64_t count, uint64_t share,
                    uint32_t threads);

/* Tell this thread's watcher, if texsurf_watch_work() gave it one, how far a pass has come. */
void txs_tell_watcher(uint64_t done, uint64_t total);

#endif
