/*
 * The driver's texture and surface objects, and the reuse of idle ones.
 *
 * The driver frees a destroyed handle's slot only once all work that was running then has ended.
 * When 65,536 slots are taken, its next create waits for that work. So a context that ends many
 * handles keeps them instead, and gives them out again for equal descriptors.
 */
#ifndef TXS_CUDA_RUNTIME_LIFETIME_HANDLES_H
#define TXS_CUDA_RUNTIME_LIFETIME_HANDLES_H

#include "cuda/runtime/driver.h"

#include <pthread.h>
#include <stdbool.h>

enum {
    /* Until so many have ended, each is destroyed, so that a launch with a dead one is caught. */
    TXS_HANDLES_BEFORE_REUSE = 1024,
    TXS_MOST_IDLE_HANDLES = 1024,
};

typedef struct txs_handle_desc {
    CUDA_RESOURCE_DESC resource;
    CUDA_TEXTURE_DESC sampler;
    CUDA_RESOURCE_VIEW_DESC view;
    /* The array that the handle must not outlive. On plain memory it names only an address. */
    const void *array;
    bool has_view;
    bool is_surface;
} txs_handle_desc;

typedef struct txs_idle_handles {
    pthread_mutex_t lock;
    uint32_t ended; /* Handles ended since the last wait, up to TXS_HANDLES_BEFORE_REUSE. */
    uint32_t count;
    struct txs_idle_handle *oldest_first[TXS_MOST_IDLE_HANDLES];
} txs_idle_handles;

bool txs_handle_descs_are_equal(const txs_handle_desc *a, const txs_handle_desc *b);

/* These need the context to be current. */
texsurf_status txs_handle_obtain(txs_idle_handles *idle, const txs_handle_desc *desc,
                                 unsigned long long *out, texsurf_error *err);
/* No queued work may use the handle. */
void txs_handle_end(txs_idle_handles *idle, const txs_handle_desc *desc, unsigned long long handle);
void txs_handles_destroy_on(txs_idle_handles *idle, const void *array);
void txs_handles_destroy_all(txs_idle_handles *idle, bool driver_is_reachable);

#endif
