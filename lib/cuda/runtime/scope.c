/* Borrowing the calling thread's CUDA state, and giving it back. */
#include "cuda/runtime/context.h"

static _Thread_local unsigned open_scopes;
_Thread_local txs_preload *txs_preloading;

/* After a reset a primary context has its old address, where our handles name others' objects. */
static CUresult check_identity(const texsurf_context *context)
{
    unsigned long long id = 0;
    CUresult result = txs_cu.ctx_get_id(context->handle, &id);
    return result == CUDA_SUCCESS && id != context->id ? CUDA_ERROR_CONTEXT_IS_DESTROYED : result;
}

CUresult txs_push(const texsurf_context *context, txs_scope *scope)
{
    CUcontext current = NULL;
    CUresult result = txs_cu.ctx_get_current(&current);
    if (result == CUDA_SUCCESS)
        result = check_identity(context);
    scope->pushed = current != context->handle;
    if (result == CUDA_SUCCESS && scope->pushed)
        result = txs_cu.ctx_push(context->handle);
    if (result != CUDA_SUCCESS)
        return result;
    scope->mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    txs_cu.exchange_capture_mode(&scope->mode);
    open_scopes++;
    return CUDA_SUCCESS;
}

texsurf_status txs_enter(const texsurf_context *context, txs_scope *scope, texsurf_error *err)
{
    return txs_driver_status(txs_push(context, scope), "enter the context", err);
}

void txs_leave(const txs_scope *scope)
{
    open_scopes--;
    CUstreamCaptureMode mode = scope->mode;
    if (mode != CU_STREAM_CAPTURE_MODE_RELAXED)
        txs_cu.exchange_capture_mode(&mode);
    CUcontext popped;
    if (scope->pushed)
        txs_cu.ctx_pop(&popped);
}

bool txs_is_within_scope(void)
{
    return open_scopes > 0;
}

/* A green context's streams report a context of their own, but share the primary one's objects. */
static bool is_green(CUstream stream)
{
    void *green = NULL;
    return txs_cu.stream_get_green_ctx &&
           txs_cu.stream_get_green_ctx(stream, &green) == CUDA_SUCCESS && green;
}

static texsurf_status check_stream(const texsurf_context *context, CUstream stream,
                                   texsurf_error *err)
{
    /* Work on the NULL stream ruins the capture of a blocking stream, but this question only fails.
     */
    bool is_null = !stream || stream == CU_STREAM_LEGACY;
    if (is_null && context->desc.flags & TEXSURF_CONTEXT_NEVER_STALL)
        return txs_is_capturing(stream, &(bool){false}, err);
    if (is_null || stream == CU_STREAM_PER_THREAD)
        return TEXSURF_OK;

    CUcontext owner;
    TXS_TRY(txs_driver_status(txs_cu.stream_get_ctx(stream, &owner), "use the stream", err));
    if (owner == context->handle || (context->kind != TXS_CONTEXT_PRIVATE && is_green(stream)))
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_STREAM_CONTEXT,
                         "stream belongs to context %p; this work runs in %p: use a stream of that "
                         "one",
                         (void *)owner, (void *)context->handle);
}

texsurf_status txs_enter_stream(const texsurf_context *context, CUstream stream, txs_scope *scope,
                                texsurf_error *err)
{
    TXS_TRY(txs_enter(context, scope, err));
    texsurf_status status = check_stream(context, stream, err);
    if (status != TEXSURF_OK)
        txs_leave(scope);
    return status;
}

texsurf_status txs_is_capturing(CUstream stream, bool *out, texsurf_error *err)
{
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    CUresult result = txs_cu.stream_is_capturing(stream, &capture);
    *out = capture != CU_STREAM_CAPTURE_STATUS_NONE;
    return txs_driver_status(result, "use the stream", err);
}

txs_preload *txs_rehearsal_of(CUstream stream)
{
    txs_preload *preload = txs_preloading;
    while (preload && preload->stream != stream)
        preload = preload->outer;
    return preload;
}

bool txs_load_would_stall(const texsurf_context *context)
{
    return context->desc.flags & TEXSURF_CONTEXT_NEVER_STALL && !txs_preloading;
}

texsurf_status texsurf_context_push(texsurf_context *context, texsurf_error *err)
{
    TXS_REQUIRE(context, err);
    CUresult result = check_identity(context);
    if (result == CUDA_SUCCESS)
        result = txs_cu.ctx_push(context->handle);
    return txs_driver_status(result, "enter the context", err);
}

texsurf_status texsurf_context_pop(texsurf_context *context, texsurf_error *err)
{
    TXS_REQUIRE(context, err);
    /* If the driver cannot tell, the caller's word counts: its context must not stay pushed. */
    CUcontext current = context->handle;
    CUresult result = txs_cu.ctx_get_current(&current);
    if (result == CUDA_ERROR_NOT_INITIALIZED)
        return txs_driver_status(result, "leave the context", err);
    if (current != context->handle)
        return txs_fail_rule(err, TEXSURF_RULE_CONTEXT_STACK,
                             "context is %p; this thread's current one is %p: pop in the reverse "
                             "order of the pushes, and on the same thread",
                             (void *)context->handle, (void *)current);
    txs_cu.ctx_pop(&current);
    return TEXSURF_OK;
}
