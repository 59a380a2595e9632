#include "cuda/runtime/lifetime/marks.h"

#include <stdlib.h>

enum {
    MOST_UNUSED = 256
};

texsurf_status txs_marks_obtain(txs_marks *marks, txs_mark **out, texsurf_error *err)
{
    if (marks->unused) {
        *out = marks->unused;
        marks->unused = marks->unused->next;
        marks->unused_count--;
        return TEXSURF_OK;
    }
    txs_mark *mark = malloc(sizeof *mark);
    if (!mark)
        return txs_fail_nomem(err, sizeof *mark);
    CUresult result = txs_cu.event_create(&mark->event, CU_EVENT_DISABLE_TIMING);
    if (result == CUDA_SUCCESS)
        *out = mark;
    else
        free(mark);
    return txs_driver_status(result, "create an event", err);
}

static void destroy(txs_mark *mark, bool driver_is_reachable)
{
    if (driver_is_reachable)
        txs_cu.event_destroy(mark->event);
    free(mark);
}

void txs_marks_recycle(txs_marks *marks, txs_mark *mark, bool driver_is_reachable)
{
    if (marks->unused_count == MOST_UNUSED) {
        destroy(mark, driver_is_reachable);
        return;
    }
    mark->next = marks->unused;
    marks->unused = mark;
    marks->unused_count++;
}

void txs_marks_free_unused(txs_marks *marks, bool driver_is_reachable)
{
    for (txs_mark *next; marks->unused; marks->unused = next) {
        next = marks->unused->next;
        destroy(marks->unused, driver_is_reachable);
    }
    marks->unused_count = 0;
}

void txs_marks_add(txs_marks *marks, txs_mark *mark)
{
    mark->serial = marks->added++;
    mark->next = mark->next_queue = NULL;
    txs_mark **queue = &marks->queues;
    while (*queue && (*queue)->stream != mark->stream)
        queue = &(*queue)->next_queue;
    *(*queue ? &(*queue)->last->next : queue) = mark;
    (*queue)->last = mark;
}

/* Move a queue's first mark to the end of a list, and return the list's new end. */
static txs_mark **take(txs_marks *marks, txs_mark **queue, txs_mark **end)
{
    txs_mark *first = *queue;
    txs_mark *second = first->next;
    if (second) {
        second->last = first->last;
        second->next_queue = first->next_queue;
    }
    *queue = second ? second : first->next_queue;
    marks->taken++;
    first->next = NULL;
    *end = first;
    return &first->next;
}

txs_mark *txs_marks_take_first(txs_marks *marks, uint64_t added)
{
    txs_mark *taken = NULL;
    for (txs_mark **queue = &marks->queues, **end = &taken; *queue;) {
        if ((*queue)->serial < added)
            end = take(marks, queue, end);
        else
            queue = &(*queue)->next_queue;
    }
    return taken;
}

txs_mark *txs_marks_take_reached(txs_marks *marks, uint32_t most, CUresult *result)
{
    txs_mark *taken = NULL;
    for (txs_mark **queue = &marks->queues, **end = &taken; *queue && most > 0;) {
        CUresult answer = txs_cu.event_query((*queue)->event);
        if (answer != CUDA_SUCCESS && answer != CUDA_ERROR_NOT_READY)
            *result = answer;
        if (txs_shows_idle(answer)) {
            end = take(marks, queue, end);
            most--;
        } else {
            queue = &(*queue)->next_queue;
        }
    }
    return taken;
}
