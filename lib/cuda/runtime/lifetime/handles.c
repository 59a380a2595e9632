#include "cuda/runtime/lifetime/handles.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

typedef struct txs_idle_handle {
    txs_handle_desc desc;
    unsigned long long handle;
} idle_handle;

/*
 * Comparing bytes is right here: borders are equal only if their bits are, and nothing is padded.
 */
/* NOLINTBEGIN(bugprone-suspicious-memory-comparison) */
bool txs_handle_descs_are_equal(const txs_handle_desc *a, const txs_handle_desc *b)
{
    return !memcmp(&a->resource.res, &b->resource.res, sizeof a->resource.res) &&
           a->resource.resType == b->resource.resType && a->array == b->array &&
           a->is_surface == b->is_surface && a->has_view == b->has_view &&
           !memcmp(&a->sampler, &b->sampler, sizeof a->sampler) &&
           a->view.format == b->view.format &&
           !memcmp(&a->view.width, &b->view.width,
                   sizeof a->view - offsetof(CUDA_RESOURCE_VIEW_DESC, width));
}
/* NOLINTEND(bugprone-suspicious-memory-comparison) */

static void destroy(const txs_handle_desc *desc, unsigned long long handle)
{
    if (desc->is_surface)
        txs_cu.surf_destroy(handle);
    else
        txs_cu.tex_destroy(handle);
}

static unsigned long long take(txs_idle_handles *idle, uint32_t place)
{
    idle_handle **link = &idle->oldest_first[place];
    unsigned long long handle = (*link)->handle;
    free(*link);
    memmove((void *)link, (void *)(link + 1), (--idle->count - place) * sizeof(idle_handle *));
    return handle;
}

static void evict(txs_idle_handles *idle, uint32_t place)
{
    destroy(&idle->oldest_first[place]->desc, idle->oldest_first[place]->handle);
    take(idle, place);
}

texsurf_status txs_handle_obtain(txs_idle_handles *idle, const txs_handle_desc *desc,
                                 unsigned long long *out, texsurf_error *err)
{
    unsigned long long handle = 0;
    pthread_mutex_lock(&idle->lock);
    for (uint32_t place = idle->count; !handle && place-- > 0;) {
        if (txs_handle_descs_are_equal(&idle->oldest_first[place]->desc, desc))
            handle = take(idle, place);
    }
    pthread_mutex_unlock(&idle->lock);

    if (!handle && desc->is_surface)
        TXS_TRY(txs_new_handle_status(txs_cu.surf_create(&handle, &desc->resource),
                                      "create a surface", err));
    else if (!handle)
        TXS_TRY(txs_new_handle_status(txs_cu.tex_create(&handle, &desc->resource, &desc->sampler,
                                                        desc->has_view ? &desc->view : NULL),
                                      "create a texture", err));
    *out = handle;
    return TEXSURF_OK;
}

void txs_handle_end(txs_idle_handles *idle, const txs_handle_desc *desc, unsigned long long handle)
{
    idle_handle *kept = NULL;
    pthread_mutex_lock(&idle->lock);
    if (idle->ended < TXS_HANDLES_BEFORE_REUSE) {
        idle->ended++;
    } else if ((kept = malloc(sizeof *kept))) {
        *kept = (idle_handle){*desc, handle};
        if (idle->count == TXS_MOST_IDLE_HANDLES)
            evict(idle, 0);
        idle->oldest_first[idle->count++] = kept;
    }
    pthread_mutex_unlock(&idle->lock);
    if (!kept)
        destroy(desc, handle);
}

void txs_handles_destroy_on(txs_idle_handles *idle, const void *array)
{
    pthread_mutex_lock(&idle->lock);
    for (uint32_t place = idle->count; place-- > 0;) {
        if (idle->oldest_first[place]->desc.array == array)
            evict(idle, place);
    }
    pthread_mutex_unlock(&idle->lock);
}

void txs_handles_destroy_all(txs_idle_handles *idle, bool driver_is_reachable)
{
    pthread_mutex_lock(&idle->lock);
    while (idle->count > 0) {
        if (driver_is_reachable)
            evict(idle, idle->count - 1);
        else
            take(idle, idle->count - 1);
    }
    idle->ended = 0;
    pthread_mutex_unlock(&idle->lock);
}
