/**
 * @file
 * Conventions that every call keeps. The comment on a call adds only what is its own.
 *
 * **Failure.** A call that can fail returns a ::texsurf_status and takes a ::texsurf_error last,
 * which may be NULL and is written on failure only. A failed create stores NULL in its output, and
 * leaks nothing. Where a comment names a rule, such as `region-bounds`, the call returns the status
 * that rules.def gives for it, which for most is ::TEXSURF_E_INVALID. Comments name the likely
 * failures, and leave out these common ones:
 *
 * - Any call: `null-arg`, `struct-size`, `struct-tail`, `unknown-value` and ::TEXSURF_E_NOMEM.
 * - A call that uses the driver: ::TEXSURF_E_DRIVER, ::TEXSURF_E_DEVICE_NOMEM,
 *   ::TEXSURF_E_CONTEXT_LOST and ::TEXSURF_E_FORKED.
 * - A call that queues work: `stream-context`, `capture-pageable`, and ::TEXSURF_E_OLD_DRIVER or
 *   ::TEXSURF_E_UNSUPPORTED if it needs a kernel that this driver cannot load.
 * - A call that writes to a sparse array, or uses a deferred one: `tile-hole`, as sparse.h says.
 * - Under ::TEXSURF_CONTEXT_NEVER_STALL: `would-stall`.
 *
 * **Parameters.** The object that a call works on comes first, or the context in which it works.
 * A struct or an enum is explained at its type. These names mean the same everywhere:
 *
 * - `out` receives the result.
 * - `desc` says what to make or check. A getter fills it in.
 * - `source` is read, and `target` is written.
 * - `loan` may be NULL. It tells you when the library has done with something that you lent it.
 * - `profile` and `report` are as check.h says.
 *
 * **Structs.** A struct that starts with `struct_size` may gain fields. Zero it, set `struct_size`
 * to its `sizeof`, and name the fields you need: zero is always the safe default. In C, the macro
 * beside each struct does this and yields a pointer that lives to the end of the enclosing block.
 * Structs and strings are read during the call and not kept, unless its comment says so. A call
 * that fills in a struct takes its `sizeof` as `size`, and writes just that many bytes.
 *
 * **Objects** are counted: a create or a wrap gives one reference, `_retain` adds one and
 * `_release` drops one. Both accept NULL. A child keeps its parent and its context alive, so
 * objects can be released in any order, and while the GPU still uses them. Profiles, reports, open
 * files and drafts have one owner, and no `_retain`. A getter that returns no status needs a live
 * object. What it returns is not yours to release, and lasts as long as that object.
 *
 * **Threads.** Any thread may make any call, on shared objects too, unless the type says otherwise.
 * No call changes the thread's current CUDA context, but texsurf_context_push() and its pop.
 *
 * **Streams.** Work goes on the `CUstream` given, which must belong to the object's context. NULL
 * and the per-thread stream mean what they mean to the driver. A call returns once its work is
 * queued, so keep any device or pinned memory that you gave by its address until the stream has
 * done that work. It can be captured in a graph, which holds no references to the objects it uses.
 *
 * **Waiting.** A call waits for the GPU only where its comment says so, and in these cases:
 *
 * - Work on pageable host memory, such as that from `malloc`, may wait for its own stream, and
 *   cannot be captured. The memory can be read or reused as soon as the call returns.
 * - The first use of one of the library's kernels waits for every running kernel, unless
 *   texsurf_context_preload() has loaded it.
 * - A call that finds memory short, and a release that leaves too many objects retired, wait for
 *   the whole context: see context.h.
 * - On a device without memory pools, so does work that needs temporary memory.
 *
 * ::TEXSURF_CONTEXT_NEVER_STALL rules out all but the first.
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

/** A pointer to a temporary @p type with its size and the given fields. C++ has texsurf.hpp. */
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
     * Called once, when neither the library nor queued work will touch the thing again: within a
     * collect, a poll or a release, on that call's thread. No lock is held, so it may call the
     * library. It is not called if the wrapping call fails.
     */
    void (*done)(void *user);
    void *user; /**< Passed to `done`. */
} texsurf_loan;

#define TEXSURF_LOAN(...) TEXSURF_STRUCT(texsurf_loan, __VA_ARGS__)

#endif
