#include "host/image/threads.h"

#include "core/base/fail.h"
#include "host/image/float_mode.h"

#include <texsurf/image.h>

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

/* Thread-local variables would tie the library to the dynamic loader, so this is a key. */
static pthread_key_t watcher_key;
static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static atomic_bool has_key;

static void create_key(void)
{
    has_key = pthread_key_create(&watcher_key, NULL) == 0;
}

texsurf_status texsurf_watch_work(const texsurf_watcher *watcher, texsurf_error *err)
{
    if (watcher && !watcher->advance)
        return txs_fail_null(err, "watcher.advance");
    pthread_once(&key_once, create_key);
    if (has_key && pthread_setspecific(watcher_key, watcher) == 0)
        return TEXSURF_OK;
    return txs_fail(err, TEXSURF_E_NOMEM, "out of room for a thread's own data");
}

void txs_tell_watcher(uint64_t done, uint64_t total)
{
    const texsurf_watcher *watcher = has_key ? pthread_getspecific(watcher_key) : NULL;
    if (watcher)
        watcher->advance(watcher->user, done, total);
}

static void *take_shares(void *shared)
{
    pool *pool = shared;
    txs_float_mode callers = txs_float_mode_set_default();
    for (uint64_t first; (first = atomic_fetch_add(&pool->next, pool->share)) < pool->count;) {
        /* Work of one share is brief, and may be a step of work that is watched. */
        if (pool->count > pool->share)
            txs_tell_watcher(first, pool->count);
        pool->work(pool->job, first,
                   pool->count - first < pool->share ? pool->count : first + pool->share);
    }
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
