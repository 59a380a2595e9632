/*
 * A context's copy threads, which all its callers share. They start on first use and sleep between
 * tasks, since starting them takes longer than a video frame takes to copy.
 */
#ifndef TXS_CUDA_RUNTIME_CREW_H
#define TXS_CUDA_RUNTIME_CREW_H

#include "cuda/runtime/lanes.h"

#include <pthread.h>
#include <sys/types.h>

/* Work that several threads can do at once. `help` returns when none of it is left to begin. */
typedef struct txs_task {
    void (*help)(void *job);
    void *job;
    uint32_t wanted; /* Helpers that may still join; guarded by the crew's mutex. */
    atomic_uint helping;
    struct txs_task *next;
} txs_task;

typedef struct txs_crew {
    pthread_mutex_t mutex; /* Guards all of the crew. */
    pthread_cond_t called;
    txs_task *tasks; /* The oldest first. */
    bool ending;
    pid_t process; /* The one that started the threads, to tell a forked child. */
    uint32_t count;
    pthread_t threads[TXS_MAX_COPY_THREADS - 1];
} txs_crew;

void txs_crew_init(txs_crew *crew);

/* Let helpers join as they become free. None may come, so the caller must do the work too. */
void txs_crew_offer(txs_crew *crew, txs_task *task);

/* Let no more join, and wait for those that have. */
void txs_crew_withdraw(txs_crew *crew, txs_task *task);

void txs_crew_end(txs_crew *crew);

#endif
