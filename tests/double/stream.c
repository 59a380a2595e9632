/* Streams, events and captures. Work is done at once, but stays queued until a wait covers it. */
#include "double/books.h"

/* All that was queued up to a time: in a stream, or else in a whole context. */
typedef struct mark {
    CUstream stream;
    uint64_t time;
    CUcontext context;
} mark;

struct CUevent_st {
    record base;
    mark mark;
    bool timed;
    CUstream captured_in;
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
static unsigned stalls;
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
    *added = (work){{stream, .time = ++now}, used, awaited, latest};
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

static bool has_work_before(mark mark)
{
    for (const work *queued = latest; queued; queued = queued->earlier) {
        CUstream stream = queued->at.stream;
        if (queued->at.time <= mark.time &&
            (stream == mark.stream || stream->base.context == mark.context))
            return true;
    }
    return false;
}

void note_wait_for_context(void)
{
    stalls += has_work_before((mark){.time = now, .context = current_context()});
}

unsigned double_stalls(void)
{
    CONTROL();
    return stalls;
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
    CALL(CONTEXT | WAITS);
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

CUresult cuStreamGetId(CUstream hStream, unsigned long long *streamId)
{
    CALL(CONTEXT);
    *streamId = (uintptr_t)find_stream(hStream);
    return *streamId ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuStreamSynchronize(CUstream hStream)
{
    CALL(CONTEXT | UNSAFE);
    CUstream stream = find_stream(hStream);
    if (!stream)
        return CUDA_ERROR_INVALID_HANDLE;
    if (stream->capture)
        return spoil_capture(stream);
    reach((mark){stream, .time = now});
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
    *phEvent = open_record(KIND_EVENT, sizeof **phEvent);
    (*phEvent)->timed = !(Flags & CU_EVENT_DISABLE_TIMING);
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent hEvent, CUstream hStream)
{
    CALL(CONTEXT);
    CUstream stream = find_stream(hStream);
    if (!stream || !is_usable(hEvent, KIND_EVENT))
        return CUDA_ERROR_INVALID_HANDLE;
    hEvent->mark = (mark){stream, .time = now};
    hEvent->captured_in = stream->capture ? stream : NULL;
    return CUDA_SUCCESS;
}

/* As on a GPU, it ruins a capture in any mode. */
static CUresult record_context(CUcontext context, CUevent event)
{
    CALL_AS("cuCtxRecordEvent", CONTEXT);
    if (!is_usable(event, KIND_EVENT))
        return CUDA_ERROR_INVALID_HANDLE;
    CUstream captured = find_capture(false);
    if (captured)
        return spoil_capture(captured);
    event->mark = (mark){.time = now, .context = context};
    event->captured_in = NULL;
    return CUDA_SUCCESS;
}

EXPORT_IF(posed_version() >= 12050, cuCtxRecordEvent, record_context);

static CUresult ask_about(CUevent event)
{
    if (!event->base.alive)
        return mistake("no live event");
    if (event->captured_in && event->captured_in->capture)
        spoil_capture(event->captured_in);
    return event->captured_in ? CUDA_ERROR_CAPTURED_EVENT : CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent hEvent)
{
    CALL(CONTEXT | UNSAFE);
    CUresult result = ask_about(hEvent);
    return !result && has_work_before(hEvent->mark) ? CUDA_ERROR_NOT_READY : result;
}

CUresult cuEventSynchronize(CUevent hEvent)
{
    CALL(CONTEXT | UNSAFE);
    CUresult result = ask_about(hEvent);
    if (result)
        return result;
    reach(hEvent->mark);
    drop_reached(NULL);
    return CUDA_SUCCESS;
}

/* Each use that is queued counts as a millisecond. Later versions of cuda.h rename the function. */
static CUresult measure(float *milliseconds, CUevent start, CUevent end)
{
    CALL_AS("cuEventElapsedTime", CONTEXT | UNSAFE);
    if (!start->timed || !end->timed || !start->mark.stream || !end->mark.stream)
        return CUDA_ERROR_INVALID_HANDLE;
    if (has_work_before(start->mark) || has_work_before(end->mark))
        return CUDA_ERROR_NOT_READY;
    *milliseconds = (float)end->mark.time - (float)start->mark.time;
    return CUDA_SUCCESS;
}

#undef cuEventElapsedTime
EXPORT_IF(posed_version() > 0, cuEventElapsedTime, measure);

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

static CUresult get_capture(CUstream handle, CUstreamCaptureStatus *status, cuuint64_t *id,
                            CUgraph *graph, const CUgraphNode **nodes, size_t *count)
{
    CALL_AS("cuStreamGetCaptureInfo_v2", CONTEXT);
    CUstream stream = find_stream(handle);
    if (!stream || nodes || count)
        return mistake("the double knows no nodes");
    *status = stream->capture;
    *id = stream->capture_id;
    *graph = stream->graph;
    return CUDA_SUCCESS;
}

EXPORT_IF(posed_version() > 0, cuStreamGetCaptureInfo_v2, get_capture);

static void begin_capture(CUstream stream)
{
    stream->capture = CU_STREAM_CAPTURE_STATUS_ACTIVE;
    stream->capture_id = ++now;
    stream->graph = open_graph();
    captures++;
}

static CUgraph end_capture(CUstream stream)
{
    stream->capture = CU_STREAM_CAPTURE_STATUS_NONE;
    captures--;
    return stream->graph;
}

void double_set_capturing(CUstream stream, bool capturing)
{
    CONTROL();
    if (capturing)
        begin_capture(stream);
    else
        close_graph(end_capture(stream));
}

/* Every capture is taken as a global one. */
CUresult cuStreamBeginCapture_v2(CUstream hStream, CUstreamCaptureMode mode)
{
    CALL(CONTEXT);
    (void)mode;
    begin_capture(hStream);
    return CUDA_SUCCESS;
}

/* It tells whether the capture survived, and gives a graph only if that needs destroying. */
CUresult cuStreamEndCapture(CUstream hStream, CUgraph *phGraph)
{
    CALL(CONTEXT);
    bool spoiled = hStream->capture == CU_STREAM_CAPTURE_STATUS_INVALIDATED;
    *phGraph = keep_graph_if_it_holds_objects(end_capture(hStream));
    return spoiled ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
}
