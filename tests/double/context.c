/* Contexts, and each thread's stack of them. */
#include "double/books.h"

enum {
    MAX_DEPTH = 16
};

static _Thread_local CUcontext stack[MAX_DEPTH];
static _Thread_local unsigned depth;

/* A primary context keeps its address through a reset, and gets a new id. */
static CUcontext primaries[DEVICES];
static unsigned long long last_id;

CUcontext current_context(void)
{
    return depth ? stack[depth - 1] : NULL;
}

static void start(CUcontext context)
{
    context->base.context = context;
    context->id = ++last_id;
    context->lost = false;
    context->default_stream = open_part(KIND_STREAM, sizeof(struct CUstream_st), &context->base);
}

static CUcontext create(CUdevice device)
{
    CUcontext context = open_record(KIND_CONTEXT, sizeof *context);
    context->device = device;
    start(context);
    return context;
}

static void end(CUcontext context, bool leaked)
{
    finish_work(context);
    close_contents(context, leaked);
}

static CUresult push(CUcontext context)
{
    if (depth == MAX_DEPTH)
        return mistake("the stack of contexts keeps growing");
    stack[depth++] = context;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev)
{
    CALL(STARTED);
    if (!primaries[dev])
        primaries[dev] = create(dev);
    if (!primaries[dev]->base.alive) {
        reopen_record(&primaries[dev]->base);
        start(primaries[dev]);
    }
    primaries[dev]->retains++;
    *pctx = primaries[dev];
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice dev)
{
    CALL(STARTED | UNDOES);
    if (!primaries[dev] || primaries[dev]->retains == 0)
        return mistake("the primary context is not retained");
    if (--primaries[dev]->retains == 0)
        end(primaries[dev], true);
    return this_call.outcome;
}

CUresult cuDevicePrimaryCtxReset_v2(CUdevice dev)
{
    CALL(STARTED);
    if (primaries[dev])
        end(primaries[dev], false);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice dev, unsigned *flags, int *active)
{
    CALL(STARTED);
    *flags = 0;
    *active = primaries[dev] && primaries[dev]->base.alive;
    return CUDA_SUCCESS;
}

CUresult cuCtxCreate_v2(CUcontext *pctx, unsigned flags, CUdevice dev)
{
    CALL(STARTED);
    (void)flags;
    *pctx = create(dev);
    return push(*pctx);
}

CUresult cuCtxDestroy_v2(CUcontext ctx)
{
    CALL(STARTED | UNDOES);
    if (!is_usable(ctx, KIND_CONTEXT))
        return CUDA_ERROR_INVALID_CONTEXT;
    if (ctx == primaries[ctx->device])
        return mistake("the context is a primary one");
    depth -= ctx == current_context();
    end(ctx, true);
    return this_call.outcome;
}

CUresult cuCtxPushCurrent_v2(CUcontext ctx)
{
    CALL(STARTED);
    if (ctx && ctx == primaries[ctx->device])
        return push(ctx);
    return is_usable(ctx, KIND_CONTEXT) ? push(ctx) : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuCtxPopCurrent_v2(CUcontext *pctx)
{
    CALL(STARTED | UNDOES);
    if (depth == 0)
        return mistake("no context is current");
    if (pctx)
        *pctx = current_context();
    depth--;
    return this_call.outcome;
}

CUresult cuCtxGetCurrent(CUcontext *pctx)
{
    CALL(STARTED);
    *pctx = current_context();
    return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device)
{
    CALL(CONTEXT);
    *device = current_context()->device;
    return CUDA_SUCCESS;
}

static CUresult get_context_id(CUcontext ctx, unsigned long long *ctxId)
{
    CALL_AS("cuCtxGetId", STARTED);
    if (!ctx->base.alive)
        return CUDA_ERROR_CONTEXT_IS_DESTROYED;
    *ctxId = ctx->id;
    return CUDA_SUCCESS;
}

EXPORT_IF(!poses_as("damaged"), cuCtxGetId, get_context_id);
