#include "core/base/abi.h"
#include "cuda/runtime/object.h"

#include <texsurf/event.h>

struct texsurf_event {
    txs_object base;
    CUevent handle;
    /* Asking the driver about such an event would ruin the capture. */
    atomic_bool is_captured;
};

static void destroy(txs_object *object)
{
    texsurf_event *event = (texsurf_event *)object;
    if (event->handle && !object->borrowed)
        txs_cu.event_destroy(event->handle);
}

static const txs_object_class event_class = {.size = sizeof(texsurf_event), .destroy = destroy};

static texsurf_status build(txs_object *object, const void *input, texsurf_error *err)
{
    const texsurf_event_desc *desc = input;
    unsigned flags = (desc->timed ? 0U : CU_EVENT_DISABLE_TIMING) |
                     (desc->sleeping ? CU_EVENT_BLOCKING_SYNC : 0U);
    CUevent handle;
    TXS_TRY(txs_driver_status(txs_cu.event_create(&handle, flags), "create an event", err));
    ((texsurf_event *)object)->handle = handle;
    return TEXSURF_OK;
}

texsurf_status texsurf_event_create(texsurf_context *context, const texsurf_event_desc *desc,
                                    texsurf_event **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    texsurf_event_desc given;
    TXS_TRY(TXS_STRUCT_READ(&given, desc, err));

    texsurf_status status;
    txs_recipe recipe = {.class = &event_class, .build = build, .input = &given};
    *out = txs_object_create(context, &recipe, &status, err);
    return status;
}

static texsurf_status build_wrapped(txs_object *object, const void *input, texsurf_error *err)
{
    (void)err;
    ((texsurf_event *)object)->handle = *(const CUevent *)input;
    return TEXSURF_OK;
}

texsurf_status texsurf_event_wrap(texsurf_context *context, struct CUevent_st *handle,
                                  const texsurf_loan *loan, texsurf_event **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    TXS_REQUIRE(handle, err);

    texsurf_status status;
    txs_recipe recipe = {&event_class, build_wrapped, &handle, .borrowed = true, .loan = loan};
    *out = txs_object_create(context, &recipe, &status, err);
    return status;
}

texsurf_event *texsurf_event_retain(texsurf_event *event)
{
    return txs_object_retain(event);
}

/* The driver keeps an event for as long as queued work needs it. */
void texsurf_event_release(texsurf_event *event)
{
    txs_object_release_unused(event);
}

texsurf_context *texsurf_event_get_context(const texsurf_event *event)
{
    return event->base.context;
}

struct CUevent_st *texsurf_event_get_handle(const texsurf_event *event)
{
    return event->handle;
}

texsurf_status texsurf_event_record(texsurf_event *event, struct CUstream_st *stream,
                                    texsurf_error *err)
{
    TXS_REQUIRE(event, err);
    txs_scope scope;
    TXS_TRY(txs_enter_stream(event->base.context, stream, &scope, err));
    bool capturing;
    texsurf_status status = txs_is_capturing(stream, &capturing, err);
    if (status == TEXSURF_OK)
        status =
            txs_driver_status(txs_cu.event_record(event->handle, stream), "record an event", err);
    if (status == TEXSURF_OK)
        atomic_store(&event->is_captured, capturing);
    txs_leave(&scope);
    return status;
}

/* For the calls by which the host looks at an event. */
static texsurf_status enter_to_ask(const texsurf_event *event, txs_scope *scope, texsurf_error *err)
{
    if (atomic_load(&event->is_captured))
        return txs_fail_rule(err, TEXSURF_RULE_CAPTURE_ORDER,
                             "the event was last recorded in a capture, where it only orders "
                             "streams: record it again after the graph's launch");
    return txs_enter(event->base.context, scope, err);
}

texsurf_status texsurf_event_query(const texsurf_event *event, uint32_t *reached,
                                   texsurf_error *err)
{
    TXS_REQUIRE(reached, err);
    *reached = 0;
    TXS_REQUIRE(event, err);
    txs_scope scope;
    TXS_TRY(enter_to_ask(event, &scope, err));
    CUresult result = txs_cu.event_query(event->handle);
    txs_leave(&scope);
    *reached = result == CUDA_SUCCESS;
    return result == CUDA_ERROR_NOT_READY ? TEXSURF_OK
                                          : txs_driver_status(result, "query the event", err);
}

texsurf_status texsurf_event_synchronize(const texsurf_event *event, texsurf_error *err)
{
    TXS_REQUIRE(event, err);
    txs_scope scope;
    TXS_TRY(enter_to_ask(event, &scope, err));
    CUresult result = txs_cu.event_synchronize(event->handle);
    txs_leave(&scope);
    return txs_driver_status(result, "wait for the event", err);
}

texsurf_status texsurf_event_measure(const texsurf_event *start, const texsurf_event *end,
                                     double *seconds, texsurf_error *err)
{
    TXS_REQUIRE(seconds, err);
    *seconds = 0;
    TXS_REQUIRE(start, err);
    TXS_REQUIRE(end, err);
    if (start->base.context->handle != end->base.context->handle)
        return txs_fail_rule(err, TEXSURF_RULE_OBJECT_CONTEXT,
                             "start belongs to context %p and end to %p: create both in one",
                             (void *)start->base.context->handle,
                             (void *)end->base.context->handle);
    TXS_TRY(texsurf_event_synchronize(start, err));
    TXS_TRY(texsurf_event_synchronize(end, err));

    txs_scope scope;
    TXS_TRY(txs_enter(start->base.context, &scope, err));
    float milliseconds = 0;
    CUresult result = txs_cu.event_elapsed(&milliseconds, start->handle, end->handle);
    txs_leave(&scope);
    if (result == CUDA_ERROR_INVALID_HANDLE)
        return txs_fail_rule(err, TEXSURF_RULE_EVENT_TIMING,
                             "start or end has no time: create both with timed set, and record "
                             "them first");
    *seconds = (double)milliseconds / 1000;
    return txs_driver_status(result, "measure the time", err);
}
