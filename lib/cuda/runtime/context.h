/* A context's insides, and making it current for the length of a call. */
#ifndef TXS_CUDA_RUNTIME_CONTEXT_H
#define TXS_CUDA_RUNTIME_CONTEXT_H

#include "core/model/profile.h"
#include "cuda/runtime/builtin.h"
#include "cuda/runtime/crew.h"
#include "cuda/runtime/driver.h"
#include "cuda/runtime/lanes.h"
#include "cuda/runtime/lifetime/collect.h"
#include "cuda/runtime/lifetime/handles.h"
#include "cuda/runtime/lifetime/retired.h"
#include "cuda/runtime/lifetime/temporary.h"

#include <texsurf/context.h>

#include <pthread.h>
#include <stdatomic.h>

typedef enum txs_context_kind {
    TXS_CONTEXT_PRIMARY,
    TXS_CONTEXT_PRIVATE,
    TXS_CONTEXT_BORROWED,
} txs_context_kind;

struct texsurf_context {
    atomic_uint references; /* The caller's, and one for each live object. */
    txs_context_kind kind;
    CUcontext handle;
    unsigned long long id; /* The driver's, which a reset changes. */
    CUdevice device;
    texsurf_context_desc desc;
    texsurf_loan loan;
    texsurf_profile profile;
    txs_retired retired;
    txs_collector collector;
    txs_idle_handles idle_handles;
    txs_temporaries temporaries;
    txs_builtins builtins;
    txs_lanes lanes;
    txs_crew crew;
    texsurf_context *next_postponed;
};

/* A call of texsurf_context_preload that is under way. */
typedef struct txs_preload {
    texsurf_context *context;
    CUstream stream;
    txs_builtin *wanted;
    struct txs_preload *outer;
} txs_preload;

/* This thread's innermost, or NULL. */
extern _Thread_local txs_preload *txs_preloading;

/* The preload that only rehearses the work on this stream, so that none may be queued; or NULL. */
txs_preload *txs_rehearsal_of(CUstream stream);

/* Whether the context forbids loading code just now. */
bool txs_load_would_stall(const texsurf_context *context);

/* What txs_leave must undo. */
typedef struct txs_scope {
    bool pushed;
    CUstreamCaptureMode mode;
} txs_scope;

/*
 * Make the context current on this thread, and relax the thread's capture mode: otherwise most of
 * the driver's calls would ruin a capture on any stream. After success, call txs_leave.
 */
texsurf_status txs_enter(const texsurf_context *context, txs_scope *scope, texsurf_error *err);

/* The same, with the driver's own result. */
CUresult txs_push(const texsurf_context *context, txs_scope *scope);

/* The same for queuing work: also refuses a stream of another context. */
texsurf_status txs_enter_stream(const texsurf_context *context, CUstream stream, txs_scope *scope,
                                texsurf_error *err);

void txs_leave(const txs_scope *scope);

/* Whether this thread has entered a context, and not yet left it. */
bool txs_is_within_scope(void);

/* Whether work on the stream is being recorded in a graph. The context must be current. */
texsurf_status txs_is_capturing(CUstream stream, bool *out, texsurf_error *err);

#endif
