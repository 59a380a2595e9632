/**
 * @file
 * Conventions that every other header relies on.
 *
 * **Failure.** A call that can fail returns a ::texsurf_status and takes a ::texsurf_error last,
 * which may be NULL and is written on failure only. A failed create stores NULL in its output.
 *
 * **Structs.** A struct that starts with `struct_size` may gain fields. Zero it, set `struct_size`
 * to its `sizeof`, and name the fields you need: zero is always the safe default. In C, the macro
 * beside each struct does this and yields a pointer that lives to the end of the enclosing block.
 * Structs are read during the call and never kept. A call that fills one in takes its size too.
 *
 * **Objects** are counted: a create gives one reference, `_retain` adds one and returns its
 * argument, `_release` drops one. Both accept NULL. A child keeps its parent alive, so objects can
 * be released in any order. Profiles, reports and open files have one owner, and no `_retain`.
 * Getters that return no status need a live object, and give no reference.
 * A `_release_after` drops a reference in stream order: see context.h.
 *
 * **Threads.** Any thread may make any call, on shared objects too, unless the type says otherwise.
 * No call changes the thread's current CUDA context, but texsurf_context_push() and its pop.
 *
 * **Streams.** Work goes on the `CUstream` given, which must belong to the object's context. NULL
 * and the per-thread stream mean what they mean to the driver. Such a call returns once the work
 * is queued and can be captured in a graph, unless it touches pageable host memory: then it is
 * done with that memory on return. It may also wait for the first load of the library's kernels:
 * see texsurf_context_preload(). Memory that you give by its address, pinned memory too, must last
 * until the work is done. A graph holds no references to the objects that it uses.
 */
#ifndef TEXSURF_API_H
#define TEXSURF_API_H

#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define TEXSURF_API __attribute__((visibility("default")))
#else
#define TEXSURF_API
#endif

#ifdef __cplusplus
#define TEXSURF_BEGIN_DECLS extern "C" {
#define TEXSURF_END_DECLS }
#else
#define TEXSURF_BEGIN_DECLS
#define TEXSURF_END_DECLS
#endif

/** A pointer to a temporary @p type that has its size and the given fields set. C++ has
 * texsurf.hpp. */
#define TEXSURF_STRUCT(type, ...) (&(type){.struct_size = sizeof(type), __VA_ARGS__})

/* What cuda.h calls CUcontext, CUstream and so on are pointers to these. */
struct CUctx_st;
struct CUstream_st;
struct CUevent_st;
struct CUarray_st;
struct CUmipmappedArray_st;
struct CUmod_st;
struct CUfunc_st;

/**
 * The terms on which the library borrows a handle or memory of yours. It never destroys what it
 * borrows. Where a call takes a loan, NULL means that you need no notice.
 */
typedef struct texsurf_loan {
    uint32_t struct_size;
    uint32_t reserved;
    /**
     * Called once, on any thread, when neither the library nor queued work will touch the thing
     * again. Not called if the wrapping call fails. No lock is held, so it may call the library.
     */
    void (*done)(void *user);
    void *user; /**< Passed to `done`. */
} texsurf_loan;

#define TEXSURF_LOAN(...) TEXSURF_STRUCT(texsurf_loan, __VA_ARGS__)

#endif
