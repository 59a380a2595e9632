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

/* Bytes that each device has. The default is 1 GiB. */
void double_set_capacity(uint64_t bytes);

/* Take the caller's memory for a chunk of mapped virtual memory, which cuMemFree lets go of. */
void double_map(void *address, size_t size);

#pragma GCC visibility pop

#endif
