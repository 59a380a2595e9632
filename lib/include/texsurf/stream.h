/**
 * @file
 * Streams. Every call that queues work takes a bare `CUstream`, so your own need no wrapping; a
 * ::texsurf_stream only owns one, for programs that have no other way to the driver.
 */
#ifndef TEXSURF_STREAM_H
#define TEXSURF_STREAM_H

#include <texsurf/context.h>

TEXSURF_BEGIN_DECLS

/** A queue of work for the GPU, which runs in order. */
typedef struct texsurf_stream texsurf_stream;

typedef struct texsurf_stream_desc {
    uint32_t struct_size;
    uint32_t non_blocking; /**< Nonzero: do not take turns with the NULL stream. */
    int32_t priority;      /**< Lower runs sooner; the driver clamps it. */
} texsurf_stream_desc;

#define TEXSURF_STREAM_DESC(...) TEXSURF_STRUCT(texsurf_stream_desc, __VA_ARGS__)

/**
 * Create a stream.
 *
 * @param desc  NULL is a stream that takes turns with the NULL stream
 * @param out   receives the stream; drop it with texsurf_stream_release()
 * @return ::TEXSURF_OK, or a failure of the driver
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_stream_create(texsurf_context *context,
                                                 const texsurf_stream_desc *desc,
                                                 texsurf_stream **out, texsurf_error *err);

/** Add a reference. Returns @p stream. @since 0.1 */
TEXSURF_API texsurf_stream *texsurf_stream_retain(texsurf_stream *stream);

/** Drop a reference. Work that is queued on the stream still runs. @since 0.1 */
TEXSURF_API void texsurf_stream_release(texsurf_stream *stream);

/** Returns the context that the stream belongs to. @since 0.1 */
TEXSURF_API texsurf_context *texsurf_stream_get_context(const texsurf_stream *stream);

/** Returns the `CUstream`, which is what the other calls take. @since 0.1 */
TEXSURF_API struct CUstream_st *texsurf_stream_get_handle(const texsurf_stream *stream);

/**
 * Wait until the work queued on @p stream is done.
 *
 * @param context  the stream's
 * @return ::TEXSURF_OK, or ::TEXSURF_E_CONTEXT_LOST after a kernel's fault
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_stream_synchronize(texsurf_context *context,
                                                      struct CUstream_st *stream,
                                                      texsurf_error *err);

/**
 * Make later work on @p stream wait for the work now queued on @p other. The host does not wait.
 *
 * @param context        the one that @p stream belongs to
 * @param other_context  the one that @p other belongs to, which may be on another device
 * @return ::TEXSURF_OK, or `stream-context` if either stream belongs elsewhere
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_stream_wait(texsurf_context *context, struct CUstream_st *stream,
                                               texsurf_context *other_context,
                                               struct CUstream_st *other, texsurf_error *err);

TEXSURF_END_DECLS

#endif
