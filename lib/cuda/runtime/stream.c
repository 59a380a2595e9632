#include "core/base/abi.h"
#include "cuda/runtime/object.h"

#include <texsurf/event.h>
#include <texsurf/stream.h>

struct texsurf_stream {
    txs_object base;
    CUstream handle;
};

static void destroy(txs_object *object)
{
    texsurf_stream *stream = (texsurf_stream *)object;
    if (stream->handle)
        txs_cu.stream_destroy(stream->handle);
}

static const txs_object_class stream_class = {.size = sizeof(texsurf_stream), .destroy = destroy};

static texsurf_status build(txs_object *object, const void *input, texsurf_error *err)
{
    const texsurf_stream_desc *desc = input;
    unsigned flags = desc->non_blocking ? CU_STREAM_NON_BLOCKING : CU_STREAM_DEFAULT;
    CUstream handle;
    TXS_TRY(txs_driver_status(txs_cu.stream_create(&handle, flags, desc->priority),
                              "create a stream", err));
    ((texsurf_stream *)object)->handle = handle;
    return TEXSURF_OK;
}

texsurf_status texsurf_stream_create(texsurf_context *context, const texsurf_stream_desc *desc,
                                     texsurf_stream **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    texsurf_stream_desc given;
    TXS_TRY(TXS_STRUCT_READ(&given, desc, err));

    texsurf_status status;
    txs_recipe recipe = {.class = &stream_class, .build = build, .input = &given};
    *out = txs_object_create(context, &recipe, &status, err);
    return status;
}

texsurf_stream *texsurf_stream_retain(texsurf_stream *stream)
{
    return txs_object_retain(stream);
}

void texsurf_stream_release(texsurf_stream *stream)
{
    txs_object_release(stream);
}

texsurf_context *texsurf_stream_get_context(const texsurf_stream *stream)
{
    return stream->base.context;
}

struct CUstream_st *texsurf_stream_get_handle(const texsurf_stream *stream)
{
    return stream->handle;
}

texsurf_status texsurf_stream_synchronize(texsurf_context *context, struct CUstream_st *stream,
                                          texsurf_error *err)
{
    TXS_REQUIRE(context, err);
    txs_scope scope;
    TXS_TRY(txs_enter_stream(context, stream, &scope, err));
    CUresult result = txs_cu.stream_synchronize(stream);
    txs_leave(&scope);
    return txs_driver_status(result, "wait for the stream", err);
}

static texsurf_status wait_for_event(texsurf_context *context, CUstream stream, CUevent event,
                                     texsurf_error *err)
{
    txs_scope scope;
    TXS_TRY(txs_enter_stream(context, stream, &scope, err));
    CUresult result = txs_cu.stream_wait_event(stream, event, 0);
    txs_leave(&scope);
    return txs_driver_status(result, "make a stream wait", err);
}

texsurf_status texsurf_stream_wait_event(texsurf_context *context, struct CUstream_st *stream,
                                         const texsurf_event *event, texsurf_error *err)
{
    TXS_REQUIRE(context, err);
    TXS_REQUIRE(event, err);
    return wait_for_event(context, stream, texsurf_event_get_handle(event), err);
}

texsurf_status texsurf_stream_wait(texsurf_context *context, struct CUstream_st *stream,
                                   texsurf_context *other_context, struct CUstream_st *other,
                                   texsurf_error *err)
{
    TXS_REQUIRE(context, err);
    TXS_REQUIRE(other_context, err);
    txs_scope scope;
    TXS_TRY(txs_enter_stream(other_context, other, &scope, err));

    CUevent event;
    texsurf_status status = txs_driver_status(txs_cu.event_create(&event, CU_EVENT_DISABLE_TIMING),
                                              "create an event", err);
    if (status == TEXSURF_OK) {
        status = txs_driver_status(txs_cu.event_record(event, other), "record an event", err);
        if (status == TEXSURF_OK)
            status = wait_for_event(context, stream, event, err);
        /* The driver keeps it until the wait is over. */
        txs_cu.event_destroy(event);
    }
    txs_leave(&scope);
    return status;
}
