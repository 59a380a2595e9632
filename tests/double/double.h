/*
 * The controls of the driver double, a stand-in libcuda.so.1 that keeps the driver's books and
 * runs no kernels. What passes against it says nothing of a GPU.
 *
 * It has two devices and serves CUDA 13.0, unless the variable DRIVER_DOUBLE names a pose:
 *
 *   12.0     lacks the later functions, and refuses later PTX
 *   11.8     is too old
 *   damaged  claims 13.0, and lacks a function of 12.0
 *   stub     answers as the toolkit's stub does
 *   empty    has no device
 *   poolless has no memory pools
 *   kepler   has compute capability 3.0
 */
#ifndef TESTS_DOUBLE_DOUBLE_H
#define TESTS_DOUBLE_DOUBLE_H

#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(default)

#include <cuda.h>

/* Later versions of cuda.h no longer declare it. */
CUresult cuCtxCreate_v2(CUcontext *pctx, unsigned flags, CUdevice dev);

/*
 * A failure to come. A call that gives something back, such as cuMemFree or cuCtxPopCurrent, does
 * so before it fails: no caller could make up for it otherwise.
 */
typedef struct double_fault {
    CUresult result;      /* CUDA_ERROR_ILLEGAL_ADDRESS also loses every context there is. */
    const char *function; /* The only one whose calls count; NULL is all. */
    unsigned skip;        /* Calls that pass first. */
    bool lasting;         /* Every later call that counts fails too. */
} double_fault;

/* Replace the planned fault. All zeros is none. */
void double_plan(double_fault fault);

/* The function that the planned fault struck first, or NULL. */
const char *double_struck(void);

/* Calls so far, of one function or, for NULL, of all. */
unsigned double_calls(const char *function);

/* The first misuse, such as a dead handle or the end of something that queued work uses; or NULL.
 */
const char *double_mistake(void);

/* Handles that are alive, or that were when their context ended. */
unsigned double_handles(void);

/* Whether work that no wait has covered yet uses the array, or the memory at the address. */
bool double_is_busy(const void *array_or_address);

/* Calls so far that, on a GPU, would have waited for all of a context's work while it had some. */
unsigned double_stalls(void);

/* Begin a capture, or end it and destroy its graph, in a way that no planned fault strikes. */
void double_set_capturing(CUstream stream, bool capturing);

/* Bytes that each device has. The default is 1 GiB. */
void double_set_capacity(uint64_t bytes);

/* From now on, say that tiles are so many times narrower than the standard ones. */
void double_set_tile_divisor(unsigned divisor);

/* Take the caller's memory for a chunk of mapped virtual memory, which cuMemFree lets go of. */
void double_map(void *address, size_t size);

/* An array, or with levels a mipmapped one. */
typedef struct double_array {
    const void *handle;
    CUDA_ARRAY3D_DESCRIPTOR desc;
    unsigned levels; /* 0 for a plain array. */
    bool imported;   /* It lies in imported memory, at the offset. */
    uint64_t offset;
} double_array;

/* A texture, or a surface, which has only a resource. */
typedef struct double_object {
    uint64_t handle;
    CUDA_RESOURCE_DESC resource;
    CUDA_TEXTURE_DESC sampler;
    CUDA_RESOURCE_VIEW_DESC view;
    bool viewed;
} double_object;

/* The source or the target of a copy. A copy of plain bytes has no type, and one row. */
typedef struct double_operand {
    CUmemorytype type;
    CUarray array;
    CUdeviceptr address;
    size_t origin[3]; /* x counts bytes. */
    size_t pitch;
    size_t height;
} double_operand;

typedef struct double_copy {
    const char *function;
    CUstream stream;
    double_operand to;
    double_operand from; /* Zeros for a memset. */
    size_t extent[3];    /* x counts bytes. */
} double_copy;

typedef struct double_launch {
    const char *kernel;
    const char *ptx; /* The text of the kernel's module, for as long as that is loaded. */
    CUstream stream;
    unsigned grid[3];
    unsigned block[3];
    unsigned shared_bytes;
    unsigned cluster[3];
    bool cooperative;
    size_t job_bytes;
    _Alignas(16) unsigned char job[4096]; /* The first parameter. */
} double_launch;

/* A signal or a wait. */
typedef struct double_semaphore {
    CUexternalSemaphoreHandleType type;
    bool signals;
    uint64_t value;
    CUstream stream;
} double_semaphore;

enum {
    DOUBLE_LOGGED = 64,
    DOUBLE_JIT_OPTIONS = 32,
};

/* What the driver was given, in order. It counts every call, and keeps the first of each kind. */
typedef struct double_log {
    unsigned arrays, textures, surfaces, copies, launches, mappings;
    double_array array[DOUBLE_LOGGED];
    double_object texture[DOUBLE_LOGGED];
    double_object surface[DOUBLE_LOGGED];
    double_copy copy[DOUBLE_LOGGED];
    double_launch launch[DOUBLE_LOGGED];
    CUarrayMapInfo mapping[DOUBLE_LOGGED];
    intptr_t jit_options[DOUBLE_JIT_OPTIONS]; /* The latest value of each, or -1. */
    unsigned semaphores;
    double_semaphore semaphore[DOUBLE_LOGGED];
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC import; /* The latest, like the next. */
    CUDA_EXTERNAL_MEMORY_BUFFER_DESC imported_buffer;
} double_log;

/* Empty the log and return it. Later calls add to it. */
const double_log *double_start_log(void);

/* The log's first launch, for callers that cannot read this header. */
const double_launch *double_first_launch(void);

/* A live texture or surface of a context, such as one that a job names; else zeros. */
double_object double_find_object(CUcontext context, uint64_t handle);

/* The double reads no cubin or fatbin. From now on, it takes each for this PTX, which it keeps. */
void double_set_binary_text(const char *ptx);

/* A CUkernel whose function is this one. */
CUkernel double_kernel_of(CUfunction function);

#pragma GCC visibility pop

#endif
