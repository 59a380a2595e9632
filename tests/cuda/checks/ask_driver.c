#include "cuda/checks/ask.h"
#include "support/driver.h"
#include "support/gpu.h"

enum {
    /* Destroyed one by one, arrays would have the driver unmap and map memory for every trial. */
    SPENT_ARRAYS = 128
};

typedef struct made {
    CUarray array;
    CUmipmappedArray chain;
} made;

static CUstream stream;
/* Each side of a copy has its own. */
static CUdeviceptr device_arenas[2];
static void *host_arenas[2];
static made stocks[2][1 + STOCK_ARRAYS]; /* The first is for an array that is not from stock. */
static made spent[SPENT_ARRAYS];
static size_t spent_count;

static void destroy(made *arrays, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (arrays[i].array)
            DRIVER(cuArrayDestroy)(arrays[i].array);
        if (arrays[i].chain)
            DRIVER(cuMipmappedArrayDestroy)(arrays[i].chain);
        arrays[i] = (made){0};
    }
}

void ask_begin(void)
{
    ASSERT_DRIVER(cuCtxPushCurrent, texsurf_context_get_handle(gpu));
    ASSERT_DRIVER(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
    for (int i = 0; i < 2; i++) {
        ASSERT_DRIVER(cuMemAlloc, &device_arenas[i], ARENA_BYTES);
        host_arenas[i] = aligned_alloc(ARENA_BYTES, ARENA_BYTES);
        ck_assert_ptr_nonnull(host_arenas[i]);
    }
}

void ask_end(void)
{
    /* A copy that faulted would show here. */
    ASSERT_DRIVER(cuStreamSynchronize, stream);
    for (int i = 0; i < 2; i++) {
        ASSERT_DRIVER(cuMemFree, device_arenas[i]);
        free(host_arenas[i]);
        destroy(stocks[i], COUNT_OF(stocks[i]));
    }
    destroy(spent, SPENT_ARRAYS);
    ASSERT_DRIVER(cuStreamDestroy, stream);
    ASSERT_DRIVER(cuCtxPopCurrent, &(CUcontext){0});
}

static CUresult make(const subject *subject, bool flat, made *out)
{
    CUDA_ARRAY_DESCRIPTOR flat_desc = flat_array(&subject->desc);
    CUresult result;
    if (subject->kind != TEXSURF_STORAGE_ARRAY)
        result = DRIVER(cuMipmappedArrayCreate)(&out->chain, &subject->desc, subject->levels);
    else if (flat)
        result = DRIVER(cuArrayCreate)(&out->array, &flat_desc);
    else
        result = DRIVER(cuArray3DCreate)(&out->array, &subject->desc);
    if (result != CUDA_SUCCESS)
        *out = (made){0};
    return result;
}

/* Gives 0 if the array cannot be made. */
static uint64_t find_handle(const subject *subject, int side)
{
    if (subject->kind == TEXSURF_STORAGE_DEVICE)
        return device_arenas[side];
    if (subject->kind == TEXSURF_STORAGE_PAGEABLE || subject->kind == TEXSURF_STORAGE_UNKNOWN)
        return (uintptr_t)host_arenas[side];

    made *made = &stocks[side][subject->stock];
    if (!made->array && !made->chain)
        make(subject, false, made);
    if (subject->kind == TEXSURF_STORAGE_ARRAY)
        return (uintptr_t)made->array;
    if (subject->kind == TEXSURF_STORAGE_MIPMAPPED || !made->chain)
        return (uintptr_t)made->chain;
    CUarray level = NULL;
    DRIVER(cuMipmappedArrayGetLevel)(&level, made->chain, subject->level);
    return (uintptr_t)level;
}

static CUresult try_array(const trial *trial)
{
    if (spent_count == SPENT_ARRAYS) {
        destroy(spent, SPENT_ARRAYS);
        spent_count = 0;
    }
    CUresult result = make(&trial->subjects[0], trial->flat, &spent[spent_count]);
    spent_count += result == CUDA_SUCCESS;
    return result;
}

static CUresult try_texture(const trial *trial)
{
    CUtexObject texture;
    CUresult result = DRIVER(cuTexObjectCreate)(&texture, &trial->resource, &trial->texture,
                                                trial->has_view ? &trial->resource_view : NULL);
    if (result == CUDA_SUCCESS)
        DRIVER(cuTexObjectDestroy)(texture);
    return result;
}

static CUresult try_surface(const trial *trial)
{
    CUsurfObject surface;
    CUresult result = DRIVER(cuSurfObjectCreate)(&surface, &trial->resource);
    if (result == CUDA_SUCCESS)
        DRIVER(cuSurfObjectDestroy)(surface);
    return result;
}

static CUresult queue_copy(const trial *trial)
{
    CUDA_MEMCPY2D flat = flat_copy(&trial->copy);
    return trial->flat ? DRIVER(cuMemcpy2DAsync)(&flat, stream)
                       : DRIVER(cuMemcpy3DAsync)(&trial->copy, stream);
}

/* The driver checks the copy as it goes into the graph, so one that would fault does no harm. */
static CUresult capture_copy(const trial *trial)
{
    ASSERT_DRIVER(cuStreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_RELAXED);
    CUresult result = queue_copy(trial);
    CUgraph graph = NULL;
    if (DRIVER(cuStreamEndCapture)(stream, &graph) == CUDA_SUCCESS)
        DRIVER(cuGraphDestroy)(graph);
    return result;
}

static answer to_answer(CUresult result)
{
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return UNANSWERED;
    return result == CUDA_SUCCESS ? ACCEPTED : REFUSED;
}

static answer ask_bound(const trial *trial)
{
    switch (trial->kind) {
    case RAW_TEXTURE:
        return to_answer(try_texture(trial));
    case RAW_SURFACE:
        return to_answer(try_surface(trial));
    case RAW_COPY:
        return to_answer(trial->runs ? queue_copy(trial) : capture_copy(trial));
    default:
        return ask_library(trial);
    }
}

answer ask_driver(trial *trial, uint64_t handles[2])
{
    if (trial->kind == RAW_ARRAY) {
        handles[0] = handles[1] = 0;
        return to_answer(try_array(trial));
    }
    handles[0] = find_handle(&trial->subjects[0], 0);
    handles[1] = find_handle(&trial->subjects[1], 1);
    trial_bind(trial, handles);
    answer answer = handles[0] && handles[1] ? ask_bound(trial) : UNANSWERED;
    destroy(stocks[0], 1);
    destroy(stocks[1], 1);
    return answer;
}
