#include "host/image/threads.h"

#include "host/image/float_mode.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    MAX_THREADS = 256
};

typedef struct pool {
    txs_work *work;
    const void *job;
    uint64_t count;
    uint64_t share;
    atomic_uint_fast64_t next;
} pool;

static void *take_shares(void *shared)
{
    pool *pool = shared;
    txs_float_mode callers = txs_float_mode_set_default();
    for (uint64_t first; (first = atomic_fetch_add(&pool->next, pool->share)) < pool->count;)
        pool->work(pool->job, first,
                   pool->count - first < pool->share ? pool->count : first + pool->share);
    txs_float_mode_swap(callers);
    return NULL;
}

/* A thread that cannot start leaves its share to the others. */
void txs_share_work(txs_work *work, const void *job, uint64_t count, uint64_t share,
                    uint32_t threads)
{
    pool pool = {.work = work, .job = job, .count = count, .share = share};
    pthread_t helpers[MAX_THREADS];
    uint32_t started = 0;
    while (started + 1 < threads && started + 1 < MAX_THREADS && started + 1 < count / share &&
           pthread_create(&helpers[started], NULL, take_shares, &pool) == 0)
        started++;
    take_shares(&pool);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}
