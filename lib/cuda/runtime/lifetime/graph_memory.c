#include "cuda/runtime/lifetime/graph_memory.h"

#include "cuda/runtime/object.h"

#include <semaphore.h>
#include <stdlib.h>

typedef struct txs_graph_memory {
    txs_object base;
    CUdeviceptr address;
    cuuint64_t capture;
    CUstream stream;
    sem_t *graph_is_gone; /* NULL if no graph has it. */
    struct txs_graph_memory *next;
} graph_memory;

static void destroy(txs_object *object)
{
    graph_memory *memory = (graph_memory *)object;
    if (memory->address)
        txs_cu.mem_free(memory->address);
}

static bool reuse(txs_object *spare, const void *bytes)
{
    return spare->bytes == *(const uint64_t *)bytes;
}

static const txs_object_class memory_class = {sizeof(graph_memory), destroy, .waits_to_end = true,
                                              .reuse = reuse};

static texsurf_status build(txs_object *object, const void *bytes, texsurf_error *err)
{
    CUdeviceptr address;
    object->bytes = *(const uint64_t *)bytes;
    TXS_TRY(txs_allocation_status(txs_cu.mem_alloc(&address, object->bytes), "temporary memory",
                                  object->bytes, err));
    ((graph_memory *)object)->address = address;
    return TEXSURF_OK;
}

/* With four sizes to each power of two, spares are of few sizes, and soon reused. */
static uint64_t round_up(uint64_t bytes)
{
    uint64_t step = 1ULL << (61 - __builtin_clzll(bytes | 2048));
    return txs_divide_up(bytes, step) * step;
}

/*
 * The driver calls back on its own thread, perhaps after the library has been unloaded. So the
 * callback is a function of the C library.
 */
static texsurf_status tie_to_graph(graph_memory *memory, CUgraph graph, texsurf_error *err)
{
    sem_t *gone = malloc(sizeof *gone);
    if (!gone)
        return txs_fail_nomem(err, sizeof *gone);
    sem_init(gone, 0, 0);
    CUuserObject token;
    CUresult result = txs_cu.user_object_create(&token, gone, (CUhostFn)(void (*)(void))sem_post, 1,
                                                CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    if (result == CUDA_SUCCESS) {
        memory->graph_is_gone = gone;
        result = txs_cu.graph_retain_user_object(graph, token, 1, 0);
        txs_cu.user_object_release(token, 1);
    } else {
        free(gone);
    }
    return txs_driver_status(result, "give the graph temporary memory", err);
}

static graph_memory *take_resting(txs_graph_memories *memories, cuuint64_t capture, CUstream stream,
                                  uint64_t bytes)
{
    pthread_mutex_lock(&memories->lock);
    graph_memory **link = &memories->resting;
    while (*link && !((*link)->capture == capture && (*link)->stream == stream &&
                      (*link)->base.bytes >= bytes))
        link = &(*link)->next;
    graph_memory *found = *link;
    if (found)
        *link = found->next;
    pthread_mutex_unlock(&memories->lock);
    return found;
}

static void note_taken(txs_graph_memories *memories, graph_memory *memory)
{
    pthread_mutex_lock(&memories->lock);
    memory->next = atomic_load(&memories->taken);
    atomic_store(&memories->taken, memory);
    pthread_mutex_unlock(&memories->lock);
}

texsurf_status txs_graph_memory_take(texsurf_context *context, uint64_t bytes, CUstream stream,
                                     CUdeviceptr *out, texsurf_error *err)
{
    txs_graph_memories *memories = &context->temporaries.of_graphs;
    CUstreamCaptureStatus state;
    cuuint64_t capture = 0;
    CUgraph graph = NULL;
    CUresult result = txs_cu.stream_get_capture(stream, &state, &capture, &graph, NULL, NULL);
    if (result == CUDA_SUCCESS && state != CU_STREAM_CAPTURE_STATUS_ACTIVE)
        result = CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    TXS_TRY(txs_driver_status(result, "use the stream", err));

    /* The per-thread stream is a different one on each thread, so its work cannot share memory. */
    graph_memory *memory =
        stream == CU_STREAM_PER_THREAD ? NULL : take_resting(memories, capture, stream, bytes);
    texsurf_status status = TEXSURF_OK;
    if (!memory) {
        txs_graph_memories_retire(memories, false);
        bytes = round_up(bytes);
        txs_recipe recipe = {&memory_class, build, &bytes, .in_capture = true};
        if (!(memory = txs_object_create(context, &recipe, &status, err)))
            return status;
        /* The context owns it, and so must be able to end before it. */
        texsurf_context_release(context);
        status = tie_to_graph(memory, graph, err);
        memory->capture = capture;
        memory->stream = status == TEXSURF_OK ? stream : NULL;
    }
    note_taken(memories, memory);
    if (status == TEXSURF_OK)
        *out = memory->address;
    else
        txs_graph_memory_give_back(memories, memory->address);
    return status;
}

bool txs_graph_memory_give_back(txs_graph_memories *memories, CUdeviceptr address)
{
    if (!atomic_load(&memories->taken))
        return false;
    pthread_mutex_lock(&memories->lock);
    graph_memory *first = atomic_load(&memories->taken);
    graph_memory **link = &first;
    while (*link && (*link)->address != address)
        link = &(*link)->next;
    graph_memory *found = *link;
    if (found) {
        *link = found->next;
        found->next = memories->resting;
        memories->resting = found;
    }
    atomic_store(&memories->taken, first);
    pthread_mutex_unlock(&memories->lock);
    return found != NULL;
}

/* A graph that outlives the context will still post its semaphore, so that is never freed. */
void txs_graph_memories_retire(txs_graph_memories *memories, bool all)
{
    pthread_mutex_lock(&memories->lock);
    for (graph_memory **link = &memories->resting, *memory; (memory = *link);) {
        bool gone = !memory->graph_is_gone || sem_trywait(memory->graph_is_gone) == 0;
        if (!gone && !all) {
            link = &memory->next;
            continue;
        }
        if (gone)
            free(memory->graph_is_gone);
        memory->graph_is_gone = NULL;
        *link = memory->next;
        txs_retire(&memory->base);
    }
    pthread_mutex_unlock(&memories->lock);
}
