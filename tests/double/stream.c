/* Streams, events and captures. Work is done at once, but stays queued until a wait covers it. */
#include "double/books.h"

/* A place in a stream: all that was queued there up to a time. */
typedef struct mark {
    CUstream stream;
    uint64_t time;
} mark;

struct CUevent_st {
    record base;
    mark mark;
};

typedef struct work {
    mark at;
    record *used; /* Or NULL for a wait. */
    mark awaited;
    struct work *earlier;
} work;

static work *latest;
static uint64_t now;
static unsigned captures;
static _Thread_local CUstreamCaptureMode capture_mode;

CUstream find_stream(CUstream handle)
{
    if (!handle || handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD)
        return current_context()->default_stream;
    return is_usable(handle, KIND_STREAM) ? handle : NULL;
}

static void queue(CUstream stream, record *used, mark awaited)
{
    if (stream->capture)
        return;
    work *added = allocate(sizeof *added);
    *added = (work){{stream, ++now}, used, awaited, latest};
    latest = added;
    if (used)
        used->uses++;
}

void queue_use(CUstream stream, record *used)
{
    for (; used; used = used->reads) {
        if (!used->alive)
            mistake("work is queued on something that was destroyed");
        queue(stream, used, (mark){0});
    }
}

bool is_used_elsewhere(const record *used, CUstream stream)
{
    for (const work *queued = latest; queued; queued = queued->earlier) {
        if (queued->used == used && queued->at.stream != stream)
            return true;
    }
    return false;
}

static void reach(mark mark)
{
    if (mark.stream && mark.stream->reached < mark.time)
        mark.stream->reached = mark.time;
}

/* Work waits only for earlier work, so one walk back in time finds all that has to be done. */
static void drop_reached(CUcontext whole)
{
    for (work **link = &latest; *link;) {
        work *queued = *link;
        CUstream stream = queued->at.stream;
        if (stream->base.context != whole && queued->at.time > stream->reached) {
            link = &queued->earlier;
            continue;
        }
        reach(queued->awaited);
        if (queued->used)
            queued->used->uses--;
        *link = queued->earlier;
        free(queued);
    }
}

void finish_work(CUcontext context)
{
    drop_reached(context);
}

static CUresult spoil_capture(CUstream stream)
{
    stream->capture = CU_STREAM_CAPTURE_STATUS_INVALIDATED;
    return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
}

/* A stream of the current context that is being captured, or NULL. */
static CUstream find_capture(bool blocking_only)
{
    if (captures == 0)
        return NULL;
    FOR_EACH(found, KIND_STREAM)
    {
        CUstream stream = (CUstream)found;
        if (found->context == current_context() && stream->capture &&
            (stream->blocking || !blocking_only))
            return stream;
    }
    return NULL;
}

CUresult cuCtxSynchronize(void)
{
    CALL(CONTEXT);
    CUstream captured = find_capture(false);
    if (captured)
        return spoil_capture(captured);
    finish_work(current_context());
    return CUDA_SUCCESS;
}

CUresult cuStreamCreateWithPriority(CUstream *phStream, unsigned flags, int priority)
{
    CALL(CONTEXT);
    (void)priority;
    *phStream = open_record(KIND_STREAM, sizeof **phStream);
    (*phStream)->blocking = flags != CU_STREAM_NON_BLOCKING;
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy_v2(CUstream hStream)
{
    CALL(CONTEXT | UNDOES);
    return destroy(hStream, KIND_STREAM, this_call.outcome);
}

CUresult cuStreamGetCtx(CUstream hStream, CUcontext *pctx)
{
    CALL(CONTEXT);
    if (!hStream->base.alive)
        return mistake("no live stream");
    *pctx = hStream->base.context;
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream hStream)
{
    CALL(CONTEXT);
    CUstream stream = find_stream(hStream);
    if (!stream)
        return CUDA_ERROR_INVALID_HANDLE;
    if (stream->capture)
        return spoil_capture(stream);
    reach((mark){stream, now});
    drop_reached(NULL);
    return CUDA_SUCCESS;
}

CUresult cuStreamWaitEvent(CUstream hStream, CUevent hEvent, unsigned Flags)
{
    CALL(CONTEXT);
    CUstream stream = find_stream(hStream);
    if (!stream || !hEvent->base.alive || Flags)
        return mistake("no live event, or flags");
    queue(stream, NULL, hEvent->mark);
    return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *phEvent, unsigned Flags)
{
    CALL(CONTEXT);
    (void)Flags;
    *phEvent = open_record(KIND_EVENT, sizeof **phEvent);
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent hEvent, CUstream hStream)
{
    CALL(CONTEXT);
    CUstream stream = find_stream(hStream);
    if (!stream || !is_usable(hEvent, KIND_EVENT))
        return CUDA_ERROR_INVALID_HANDLE;
    hEvent->mark = (mark){stream, now};
    return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent hEvent)
{
    CALL(CONTEXT);
    if (!hEvent->base.alive)
        return mistake("no live event");
    reach(hEvent->mark);
    drop_reached(NULL);
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy_v2(CUevent hEvent)
{
    CALL(CONTEXT | UNDOES);
    return destroy(hEvent, KIND_EVENT, this_call.outcome);
}

bool capture_forbids_unsafe_calls(void)
{
    return captures > 0 && capture_mode != CU_STREAM_CAPTURE_MODE_RELAXED;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
    CALL(STARTED | UNDOES);
    CUstreamCaptureMode before = capture_mode;
    capture_mode = *mode;
    *mode = before;
    return this_call.outcome;
}

CUresult cuStreamIsCapturing(CUstream hStream, CUstreamCaptureStatus *captureStatus)
{
    CALL(CONTEXT);
    CUstream stream = find_stream(hStream);
    if (!stream)
        return CUDA_ERROR_INVALID_HANDLE;
    if (stream == current_context()->default_stream && find_capture(true))
        return CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
    *captureStatus = stream->capture;
    return CUDA_SUCCESS;
}

/* Every capture is taken as a global one. */
CUresult cuStreamBeginCapture_v2(CUstream hStream, CUstreamCaptureMode mode)
{
    CALL(CONTEXT);
    (void)mode;
    hStream->capture = CU_STREAM_CAPTURE_STATUS_ACTIVE;
    captures++;
    return CUDA_SUCCESS;
}

/* It tells whether the capture survived, and gives no graph. */
CUresult cuStreamEndCapture(CUstream hStream, CUgraph *phGraph)
{
    CALL(CONTEXT);
    bool spoiled = hStream->capture == CU_STREAM_CAPTURE_STATUS_INVALIDATED;
    hStream->capture = CU_STREAM_CAPTURE_STATUS_NONE;
    captures--;
    *phGraph = NULL;
    return spoiled ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
}
