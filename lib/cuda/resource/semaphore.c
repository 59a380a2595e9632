#include "cuda/resource/external.h"
#include "cuda/runtime/object.h"

struct texsurf_semaphore {
    txs_object base;
    CUexternalSemaphore handle;
    texsurf_semaphore_type type;

    /* The driver lets a signal set a timeline back, so this is what we know of its count. */
    pthread_mutex_t lock;
    uint64_t signalled;
    uint64_t awaited;                   /* By the latest wait. */
    unsigned long long awaiting_stream; /* The id of that wait's stream. */
};

static void destroy(txs_object *object)
{
    texsurf_semaphore *semaphore = (texsurf_semaphore *)object;
    if (semaphore->handle && !object->borrowed)
        txs_cu.semaphore_destroy(semaphore->handle);
}

static const txs_object_class semaphore_class = {
    .size = sizeof(texsurf_semaphore), .destroy = destroy, .waits_to_end = true};

typedef struct origin {
    texsurf_semaphore_type type;
    int fd;
    CUexternalSemaphore wrapped;
} origin;

static texsurf_status build(txs_object *object, const void *input, texsurf_error *err)
{
    const origin *from = input;
    texsurf_semaphore *semaphore = (texsurf_semaphore *)object;
    semaphore->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    semaphore->type = from->type;
    semaphore->handle = from->wrapped;
    return from->wrapped
               ? TEXSURF_OK
               : txs_external_import_semaphore(from->fd, from->type, &semaphore->handle, err);
}

static texsurf_status create(texsurf_context *context, const origin *from, const texsurf_loan *loan,
                             texsurf_semaphore **out, texsurf_error *err)
{
    TXS_REQUIRE(context, err);
    if (from->type > TEXSURF_SEMAPHORE_TIMELINE)
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "type is %u: use a TEXSURF_SEMAPHORE_ constant", from->type);
    texsurf_status status;
    txs_recipe recipe = {&semaphore_class, build, from, .borrowed = from->wrapped != NULL,
                         .loan = loan};
    *out = txs_object_create(context, &recipe, &status, err);
    return status;
}

texsurf_status texsurf_semaphore_import(texsurf_context *context, int fd,
                                        texsurf_semaphore_type type, texsurf_semaphore **out,
                                        texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    return create(context, &(origin){type, .fd = fd}, NULL, out, err);
}

texsurf_status texsurf_semaphore_wrap(texsurf_context *context, struct CUextSemaphore_st *handle,
                                      texsurf_semaphore_type type, const texsurf_loan *loan,
                                      texsurf_semaphore **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(handle, err);
    return create(context, &(origin){type, .wrapped = handle}, loan, out, err);
}

texsurf_semaphore *texsurf_semaphore_retain(texsurf_semaphore *semaphore)
{
    return txs_object_retain(semaphore);
}

void texsurf_semaphore_release(texsurf_semaphore *semaphore)
{
    txs_object_release(semaphore);
}

texsurf_status texsurf_semaphore_release_after(texsurf_semaphore *semaphore,
                                               struct CUstream_st *stream, texsurf_error *err)
{
    return txs_object_release_after(semaphore, stream, err);
}

texsurf_context *texsurf_semaphore_get_context(const texsurf_semaphore *semaphore)
{
    return semaphore->base.context;
}

struct CUextSemaphore_st *texsurf_semaphore_get_handle(const texsurf_semaphore *semaphore)
{
    return semaphore->handle;
}

/* The count that a timeline has at least by the time this stream gets to its next work. */
static uint64_t known_count(texsurf_semaphore *semaphore, unsigned long long stream_id)
{
    pthread_mutex_lock(&semaphore->lock);
    uint64_t count = semaphore->signalled;
    if (semaphore->awaiting_stream == stream_id && semaphore->awaited > count)
        count = semaphore->awaited;
    pthread_mutex_unlock(&semaphore->lock);
    return count;
}

/* No lock is held over the driver's calls, which block while a stream's queue is full. */
static texsurf_status queue_signal(texsurf_semaphore *semaphore, uint64_t value, CUstream stream,
                                   unsigned long long stream_id, texsurf_error *err)
{
    uint64_t count = known_count(semaphore, stream_id);
    if (semaphore->type == TEXSURF_SEMAPHORE_TIMELINE && value <= count)
        return txs_fail_rule(err, TEXSURF_RULE_SEMAPHORE_VALUE,
                             "value is %" PRIu64 "; the timeline will have reached %" PRIu64
                             ", and only rises: signal more, or import a binary semaphore as one",
                             value, count);
    CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS signal = {.params.fence.value = value};
    TXS_TRY(txs_driver_status(txs_cu.semaphore_signal(&semaphore->handle, &signal, 1, stream),
                              "signal a semaphore", err));
    pthread_mutex_lock(&semaphore->lock);
    if (value > semaphore->signalled)
        semaphore->signalled = value;
    pthread_mutex_unlock(&semaphore->lock);
    return TEXSURF_OK;
}

static texsurf_status queue_wait(texsurf_semaphore *semaphore, uint64_t value, CUstream stream,
                                 unsigned long long stream_id, texsurf_error *err)
{
    CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS wait = {.params.fence.value = value};
    TXS_TRY(txs_driver_status(txs_cu.semaphore_wait(&semaphore->handle, &wait, 1, stream),
                              "wait for a semaphore", err));
    pthread_mutex_lock(&semaphore->lock);
    if (semaphore->awaiting_stream != stream_id || value > semaphore->awaited)
        semaphore->awaited = value;
    semaphore->awaiting_stream = stream_id;
    pthread_mutex_unlock(&semaphore->lock);
    return TEXSURF_OK;
}

static texsurf_status queue(texsurf_semaphore *semaphore, bool signals, uint64_t value,
                            CUstream stream, texsurf_error *err)
{
    TXS_REQUIRE(semaphore, err);
    if (semaphore->type == TEXSURF_SEMAPHORE_BINARY && value)
        return txs_fail_rule(err, TEXSURF_RULE_SEMAPHORE_VALUE,
                             "value is %" PRIu64 "; a binary semaphore has none: pass 0, or import "
                             "a timeline as one",
                             value);
    if (txs_rehearsal_of(stream))
        return TEXSURF_OK;

    txs_scope scope;
    TXS_TRY(txs_enter_stream(semaphore->base.context, stream, &scope, err));
    /* Asking for its id would ruin a capture, so all captured streams count as one. */
    unsigned long long id = 0;
    bool capturing;
    texsurf_status status = txs_is_capturing(stream, &capturing, err);
    if (status == TEXSURF_OK && !capturing)
        status = txs_driver_status(txs_cu.stream_get_id(stream, &id), "use the stream", err);
    if (status == TEXSURF_OK)
        status = (signals ? queue_signal : queue_wait)(semaphore, value, stream, id, err);
    txs_leave(&scope);
    return status;
}

texsurf_status texsurf_semaphore_signal(texsurf_semaphore *semaphore, uint64_t value,
                                        struct CUstream_st *stream, texsurf_error *err)
{
    return queue(semaphore, true, value, stream, err);
}

texsurf_status texsurf_semaphore_wait(texsurf_semaphore *semaphore, uint64_t value,
                                      struct CUstream_st *stream, texsurf_error *err)
{
    return queue(semaphore, false, value, stream, err);
}
