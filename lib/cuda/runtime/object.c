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
        CUstreamCaptureMode mode = txs_relax_capture();
        status = recipe->build(object, recipe->input, err);
        if (status != TEXSURF_OK)
            recipe->class->destroy(object);
        txs_restore_capture(mode);
        txs_leave(&scope);
    }
    if (status == TEXSURF_OK)
        *out = object;
    else
        txs_object_free(object);
    return status;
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
    unsigned collects = atomic_load(&context->retired.collects);
    *status = build(context, recipe, &object, &failure);
    if ((*status == TEXSURF_E_DEVICE_NOMEM || *status == TEXSURF_E_NOMEM) &&
        txs_collect_for_memory(context, collects))
        *status = build(context, recipe, &object, &failure);
    if (!object) {
        if (err)
            *err = failure;
        return NULL;
    }

    /* Taken last, so that no failure above has anything to give back. */
    atomic_init(&object->references, 1);
    static atomic_uint_fast64_t made;
    object->serial = atomic_fetch_add(&made, 1);
    object->loan = loan;
    txs_object_retain(object->parent);
    texsurf_context_retain(context);
    return object;
}

void *txs_object_retain(void *object)
{
    if (object)
        atomic_fetch_add(&((txs_object *)object)->references, 1);
    return object;
}

void txs_object_release(void *object)
{
    txs_object *next = object;
    while (next && atomic_fetch_sub(&next->references, 1) == 1) {
        /* Once retired, it may be freed by another thread at any moment. */
        texsurf_context *context = next->context;
        txs_object *parent = next->parent;
        txs_retire(next);
        txs_collect_if_due(context);
        texsurf_context_release(context);
        next = parent;
    }
}
