#include "cuda/runtime/lifetime/retired.h"

#include "cuda/runtime/object.h"

enum {
    /* The bound on objects does not cover the marks of those that have references left. */
    MOST_MARKS = 2 * TXS_MOST_AWAITING
};

static void count(txs_amount *tally, const txs_object *object)
{
    atomic_fetch_add(&tally->objects, 1);
    atomic_fetch_add(&tally->bytes, object->bytes);
}

static void uncount(txs_amount *tally, const txs_object *object)
{
    atomic_fetch_sub(&tally->objects, 1);
    atomic_fetch_sub(&tally->bytes, object->bytes);
}

static bool waits_to_end(const txs_object *object)
{
    return object->class->waits_to_end && !object->borrowed;
}

static void push(_Atomic(txs_object *) *stack, txs_object *object)
{
    txs_object *top = atomic_load(stack);
    do
        object->next_retired = top;
    while (!atomic_compare_exchange_weak(stack, &top, object));
}

static txs_object *reverse(txs_object *newest)
{
    txs_object *oldest = NULL;
    for (txs_object *object = newest, *older; object; object = older) {
        older = object->next_retired;
        object->next_retired = oldest;
        oldest = object;
    }
    return oldest;
}

static txs_object *take_oldest_first(_Atomic(txs_object *) *stack)
{
    return reverse(atomic_exchange(stack, NULL));
}

static void append(txs_object_queue *queue, txs_object *object)
{
    object->next_retired = NULL;
    *(queue->first ? &queue->last->next_retired : &queue->first) = object;
    queue->last = object;
}

void txs_retire(txs_object *object)
{
    txs_retired *retired = &object->context->retired;
    bool used_anywhere = atomic_load(&object->used_anywhere);
    count(&retired->all, object);
    if (waits_to_end(object))
        count(&retired->waiting_to_end, object);
    if (used_anywhere)
        count(&retired->unmarked, object);
    push(&retired->newest, object);
    if (!used_anywhere)
        atomic_store(&retired->is_pollable, true);
}

static void let_go(txs_retired *retired, txs_object *object)
{
    if (object && atomic_fetch_sub(&object->holds, 1) == 1)
        append(&retired->idle, object);
}

static void let_go_of_list(txs_retired *retired, txs_object *objects)
{
    for (txs_object *next; objects; objects = next) {
        next = objects->next_retired;
        let_go(retired, objects);
    }
}

static void let_go_of_marks(txs_retired *retired, txs_mark *marks, bool driver_is_reachable)
{
    for (txs_mark *next; marks; marks = next) {
        next = marks->next;
        if (marks->stream == TXS_ALL_STREAMS)
            let_go_of_list(retired, marks->held);
        else
            let_go(retired, marks->held);
        txs_marks_recycle(&retired->marks, marks, driver_is_reachable);
    }
}

static void sort_newest(txs_retired *retired)
{
    for (txs_object *object = take_oldest_first(&retired->newest), *next; object; object = next) {
        next = object->next_retired;
        if (atomic_load(&object->used_anywhere))
            append(&retired->unmarked_objects, object);
        else
            let_go(retired, object);
    }
}

static void strike_off(txs_retired *retired, const txs_object *object)
{
    uncount(&retired->all, object);
    if (waits_to_end(object))
        uncount(&retired->waiting_to_end, object);
}

static void destroy(txs_retired *retired, txs_object *object, bool driver_is_reachable)
{
    if (driver_is_reachable && object->class->destroy)
        object->class->destroy(object);
    strike_off(retired, object);
    atomic_fetch_add(&retired->destroyed, 1);
    if (object->loan.done)
        push(&retired->lent, object);
    else
        txs_object_free(object);
}

static void end_idle(txs_retired *retired, uint32_t most, bool driver_is_reachable)
{
    for (txs_object *object; most > 0 && (object = retired->idle.first); most--) {
        retired->idle.first = object->next_retired;
        txs_object *parent = object->parent;
        if (waits_to_end(object)) {
            object->parent = NULL;
            object->next_retired = retired->spares;
            retired->spares = object;
        } else {
            destroy(retired, object, driver_is_reachable);
        }
        let_go(retired, parent);
    }
}

static texsurf_status obtain_mark(txs_retired *retired, txs_mark **out, texsurf_error *err)
{
    pthread_mutex_lock(&retired->lock);
    texsurf_status status =
        retired->marks.added - retired->marks.taken < MOST_MARKS
            ? txs_marks_obtain(&retired->marks, out, err)
            : txs_fail_rule(err, TEXSURF_RULE_WOULD_STALL,
                            "%d releases await their streams, which is the limit: call "
                            "texsurf_context_poll when those have caught up",
                            MOST_MARKS);
    pthread_mutex_unlock(&retired->lock);
    return status;
}

/* The caller records with no lock held, since the driver blocks while a stream's queue is full. */
static void finish_mark(txs_retired *retired, txs_mark *mark, CUresult recorded)
{
    pthread_mutex_lock(&retired->lock);
    if (recorded == CUDA_SUCCESS)
        txs_marks_add(&retired->marks, mark);
    else
        txs_marks_recycle(&retired->marks, mark, true);
    atomic_store(&retired->is_pollable, true);
    pthread_mutex_unlock(&retired->lock);
}

texsurf_status txs_retired_mark_stream(txs_object *object, CUstream stream, texsurf_error *err)
{
    txs_retired *retired = &object->context->retired;
    txs_mark *mark;
    TXS_TRY(obtain_mark(retired, &mark, err));
    mark->held = object;
    CUresult result = txs_cu.stream_get_id(stream, &mark->stream);
    if (result == CUDA_SUCCESS)
        result = txs_cu.event_record(mark->event, stream);
    if (result == CUDA_SUCCESS)
        atomic_fetch_add(&object->holds, 1);
    finish_mark(retired, mark, result);
    return txs_driver_status(result, "record an event", err);
}

txs_backlog txs_retired_take_backlog(txs_retired *retired)
{
    pthread_mutex_lock(&retired->lock);
    sort_newest(retired);
    txs_backlog backlog = {retired->unmarked_objects, retired->marks.added};
    retired->unmarked_objects.first = NULL;
    pthread_mutex_unlock(&retired->lock);
    return backlog;
}

void txs_retired_put_back(txs_retired *retired, const txs_backlog *backlog)
{
    pthread_mutex_lock(&retired->lock);
    for (txs_object *object = backlog->unmarked.first, *next; object; object = next) {
        next = object->next_retired;
        append(&retired->unmarked_objects, object);
    }
    pthread_mutex_unlock(&retired->lock);
}

static void count_as_marked(txs_retired *retired, const txs_backlog *backlog)
{
    for (const txs_object *object = backlog->unmarked.first; object; object = object->next_retired)
        uncount(&retired->unmarked, object);
}

bool txs_retired_mark_backlog(txs_retired *retired, const txs_backlog *backlog, CUcontext context)
{
    txs_mark *mark;
    CUresult result = CUDA_ERROR_NOT_SUPPORTED;
    if (txs_cu.ctx_record_event && obtain_mark(retired, &mark, NULL) == TEXSURF_OK) {
        mark->stream = TXS_ALL_STREAMS;
        mark->held = backlog->unmarked.first;
        result = txs_cu.ctx_record_event(context, mark->event);
        if (result == CUDA_SUCCESS)
            count_as_marked(retired, backlog);
        finish_mark(retired, mark, result);
    }
    if (result != CUDA_SUCCESS)
        txs_retired_put_back(retired, backlog);
    return result == CUDA_SUCCESS;
}

void txs_retired_settle(txs_retired *retired, const txs_backlog *backlog, bool driver_is_reachable)
{
    count_as_marked(retired, backlog);
    pthread_mutex_lock(&retired->lock);
    let_go_of_marks(retired, txs_marks_take_first(&retired->marks, backlog->marks),
                    driver_is_reachable);
    let_go_of_list(retired, backlog->unmarked.first);
    end_idle(retired, UINT32_MAX, driver_is_reachable);
    txs_marks_free_unused(&retired->marks, driver_is_reachable);
    pthread_mutex_unlock(&retired->lock);
}

CUresult txs_retired_poll(txs_retired *retired, uint32_t most)
{
    CUresult result = CUDA_SUCCESS;
    pthread_mutex_lock(&retired->lock);
    atomic_store(&retired->is_pollable, false);
    sort_newest(retired);
    let_go_of_marks(retired, txs_marks_take_reached(&retired->marks, most, &result), true);
    end_idle(retired, most, true);
    if (retired->marks.queues || retired->idle.first)
        atomic_store(&retired->is_pollable, true);
    pthread_mutex_unlock(&retired->lock);
    return result;
}

txs_object *txs_retired_take_spare(txs_retired *retired, const txs_object_class *class,
                                   const void *input)
{
    pthread_mutex_lock(&retired->lock);
    txs_object **link = &retired->spares;
    while (*link && !((*link)->class == class && class->reuse(*link, input)))
        link = &(*link)->next_retired;
    txs_object *spare = *link;
    if (spare) {
        *link = spare->next_retired;
        strike_off(retired, spare);
    }
    pthread_mutex_unlock(&retired->lock);
    return spare;
}

void txs_retired_destroy_spares(txs_retired *retired, bool driver_is_reachable)
{
    pthread_mutex_lock(&retired->lock);
    /* Oldest first, so that children end before their parents. */
    txs_object *spares = reverse(retired->spares);
    retired->spares = NULL;
    pthread_mutex_unlock(&retired->lock);
    for (txs_object *next; spares; spares = next) {
        next = spares->next_retired;
        destroy(retired, spares, driver_is_reachable);
    }
}

/*
 * Loans end under the caller's own context and with no lock held: a callback may release, collect,
 * or take a lock that another releasing thread holds, as Python's is.
 */
void txs_retired_end_loans(txs_retired *retired)
{
    if (!atomic_load(&retired->lent) || txs_is_within_scope())
        return;
    for (txs_object *object = take_oldest_first(&retired->lent), *next; object; object = next) {
        next = object->next_retired;
        txs_object_free(object);
    }
}
