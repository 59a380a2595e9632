/*
 * The launch that a kernel's checks passed last. Most loops repeat it with other numbers, and the
 * checks would then add a tenth to the host's time only to say the same.
 */
#ifndef TXS_CUDA_MODULE_LAST_LAUNCH_H
#define TXS_CUDA_MODULE_LAST_LAUNCH_H

#include "core/launch/launch.h"

#include <stdatomic.h>

enum {
    TXS_LAST_LAUNCH_ARGS = 16
};

typedef struct txs_last_launch {
    atomic_bool busy; /* A try-lock: a thread that finds it held runs the full checks. */
    texsurf_launch given;
    texsurf_launch resolved;
    size_t count;
    texsurf_arg args[TXS_LAST_LAUNCH_ARGS];
    uint64_t serials[TXS_LAST_LAUNCH_ARGS]; /* A new object may have an old one's address. */
} txs_last_launch;

/* Whether the checks would pass this launch as they did the last. If so, `resolved` is set. */
bool txs_last_launch_recall(txs_last_launch *last, const texsurf_launch *launch,
                            const texsurf_arg *args, size_t count, texsurf_launch *resolved);

/* After the checks passed. Nothing is kept if their verdict rests on a number's value. */
void txs_last_launch_keep(txs_last_launch *last, const texsurf_signature *signature,
                          const texsurf_launch *launch, const texsurf_arg *args, size_t count,
                          const texsurf_launch *resolved);

#endif
