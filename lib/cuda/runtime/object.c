#include "cuda/runtime/object.h"

#include "core/base/abi.h"

#include <stdlib.h>

void txs_object_free(txs_object *object)
{
    texsurf_loan loan = object->loan;
    if (object->class->dispose)
        object->class->dispose(object);
    free(object);
    if (loan.done)
        loan.done(loan.user);
}

static texsurf_status build(texsurf_context *context, const txs_recipe *recipe, txs_object **out,
                            texsurf_error *err)
{
    txs_object *object = calloc(1, recipe->class->size);
    if (!object)
        return txs_fail_nomem(err, recipe->class->size);
    object->class = recipe->class;
    object->context = context;
    object->parent = recipe->parent;
    object->borrowed = recipe->borrowed;

    txs_scope scope;
    texsurf_status status = txs_enter(context, &scope, err);
    if (status == TEXSURF_OK) {
        status = recipe->build(object, recipe->input, err);
        if (status != TEXSURF_OK && recipe->class->destroy)
            recipe->class->destroy(object);
        txs_leave(&scope);
    }
    if (status == TEXSURF_OK)
        *out = object;
    else
        txs_object_free(object);
    return status;
}

static texsurf_status reuse_or_build(texsurf_context *context, const txs_recipe *recipe,
                                     txs_object **out, texsurf_error *err)
{
    const txs_object_class *class = recipe->class;
    bool may_reuse = class->reuse && !recipe->borrowed;
    if (may_reuse)
        txs_poll_quietly(context);
    if (may_reuse && atomic_load(&context->retired.waiting_to_end.objects)) {
        /* The spares of a context that was reset or forked are of no use. */
        txs_scope scope;
        TXS_TRY(txs_enter(context, &scope, err));
        *out = txs_retired_take_spare(&context->retired, class, recipe->input);
        txs_leave(&scope);
        if (*out)
            return TEXSURF_OK;
    }
    TXS_TRY(txs_check_bounds(context, class->waits_to_end && !recipe->borrowed,
                             recipe->borrowed || recipe->loan, err));
    return build(context, recipe, out, err);
}

void *txs_object_create(texsurf_context *context, const txs_recipe *recipe, texsurf_status *status,
                        texsurf_error *err)
{
    texsurf_loan loan;
    *status = txs_loan_read(&loan, recipe->loan, err);
    if (*status != TEXSURF_OK)
        return NULL;

    /* A first attempt that a collect makes good must leave the caller's record as it was. */
    texsurf_error failure;
    txs_object *object = NULL;
    txs_shortage shortage = txs_shortage_begin(context);
    shortage.in_capture = recipe->in_capture;
    do
        *status = reuse_or_build(context, recipe, &object, &failure);
    while ((*status == TEXSURF_E_DEVICE_NOMEM || *status == TEXSURF_E_NOMEM) &&
           txs_shortage_relieve(&shortage));
    if (!object) {
        if (err)
            *err = failure;
        return NULL;
    }

    /* Taken last, so that no failure above has anything to give back. */
    atomic_init(&object->references, 1);
    atomic_init(&object->holds, 1);
    atomic_init(&object->used_anywhere, false);
    static atomic_uint_fast64_t made;
    object->serial = atomic_fetch_add(&made, 1);
    object->loan = loan;
    if (recipe->parent)
        txs_object_set_parent(object, recipe->parent);
    texsurf_context_retain(context);
    return object;
}

void txs_object_set_parent(txs_object *object, txs_object *parent)
{
    object->parent = txs_object_retain(parent);
    /* Another context of ours keeps its own books, which know nothing of this one's marks. */
    if (parent->context == object->context)
        atomic_fetch_add(&parent->holds, 1);
    else
        atomic_store(&parent->used_anywhere, true);
}

void *txs_object_retain(void *object)
{
    if (object)
        atomic_fetch_add(&((txs_object *)object)->references, 1);
    return object;
}

static void drop(txs_object *object, bool may_collect)
{
    txs_object *next = object;
    while (next && atomic_fetch_sub(&next->references, 1) == 1) {
        /* Once retired, it may be freed by another thread at any moment. */
        texsurf_context *context = next->context;
        txs_object *parent = next->parent;
        if (parent && parent->context != context)
            next->parent = NULL;
        txs_retire(next);
        if (may_collect)
            txs_collect_if_due(context);
        texsurf_context_release(context);
        next = parent;
    }
}

void txs_object_release_unused(void *object)
{
    drop(object, true);
}

void txs_object_release(void *object)
{
    if (object)
        atomic_store(&((txs_object *)object)->used_anywhere, true);
    txs_object_release_unused(object);
}

static texsurf_status mark(txs_object *object, CUstream stream, texsurf_error *err)
{
    txs_scope scope;
    TXS_TRY(txs_enter_stream(object->context, stream, &scope, err));
    bool capturing;
    texsurf_status status = txs_is_capturing(stream, &capturing, err);
    if (status == TEXSURF_OK && capturing)
        status = txs_fail_rule(err, TEXSURF_RULE_CAPTURE_ORDER,
                               "stream is being captured, and a graph holds no references: keep "
                               "the object, and release it after the graph's last launch");
    if (status == TEXSURF_OK)
        status = txs_retired_mark_stream(object, stream, err);
    txs_leave(&scope);
    return status;
}

static texsurf_status drop_after(txs_object *object, CUstream stream, texsurf_error *err)
{
    texsurf_status status = mark(object, stream, err);
    if (status != TEXSURF_OK)
        atomic_store(&object->used_anywhere, true);
    drop(object, false);
    return status;
}

texsurf_status txs_object_release_after(void *object, CUstream stream, texsurf_error *err)
{
    if (!object)
        return TEXSURF_OK;
    texsurf_context *context = texsurf_context_retain(((txs_object *)object)->context);
    texsurf_status status = drop_after(object, stream, err);
    txs_collect_if_due(context);
    texsurf_context_release(context);
    return status;
}

void txs_object_release_quietly(void *object, CUstream stream)
{
    if (!object)
        return;
    texsurf_context *context = ((txs_object *)object)->context;
    drop_after(object, stream, NULL);
    txs_poll_quietly(context);
}
