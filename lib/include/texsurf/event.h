/**
 * @file
 * Events: places in a stream that another stream or the host can wait for, and that can be timed.
 */
#ifndef TEXSURF_EVENT_H
#define TEXSURF_EVENT_H

#include <texsurf/context.h>

TEXSURF_BEGIN_DECLS

/** A `CUevent` that the library owns or borrows. @since 0.2 */
typedef struct texsurf_event texsurf_event;

/** NULL or all zeros is the cheapest kind of event. @since 0.2 */
typedef struct texsurf_event_desc {
    uint32_t struct_size;
    uint32_t timed;    /**< Nonzero: it notes the time, for texsurf_event_measure(). */
    uint32_t sleeping; /**< Nonzero: a thread that waits for it sleeps, and does not spin. */
} texsurf_event_desc;

#define TEXSURF_EVENT_DESC(...) TEXSURF_STRUCT(texsurf_event_desc, __VA_ARGS__)

/**
 * Create an event, which counts as reached until it is first recorded.
 *
 * @param desc  NULL is the cheapest kind
 * @param out   receives the event; drop it with texsurf_event_release()
 * @return ::TEXSURF_OK, or a failure of the driver
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_event_create(texsurf_context *context,
                                                const texsurf_event_desc *desc, texsurf_event **out,
                                                texsurf_error *err);

/**
 * Borrow a `CUevent` or `cudaEvent_t` of @p context.
 *
 * @param out  receives the event; drop it with texsurf_event_release()
 * @return ::TEXSURF_OK, or a failure of the driver
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_event_wrap(texsurf_context *context, struct CUevent_st *handle,
                                              const texsurf_loan *loan, texsurf_event **out,
                                              texsurf_error *err);

/** Add a reference. Returns @p event. @since 0.2 */
TEXSURF_API texsurf_event *texsurf_event_retain(texsurf_event *event);

/** Drop a reference. Records and waits that are queued still take effect. @since 0.2 */
TEXSURF_API void texsurf_event_release(texsurf_event *event);

/** Returns the context that the event belongs to. @since 0.2 */
TEXSURF_API texsurf_context *texsurf_event_get_context(const texsurf_event *event);

/** Returns the `CUevent`. @since 0.2 */
TEXSURF_API struct CUevent_st *texsurf_event_get_handle(const texsurf_event *event);

/**
 * Place the event after the work now queued on @p stream. In a capture it only orders streams: it
 * cannot be queried, waited for by the host or timed until it is recorded outside one.
 *
 * @return ::TEXSURF_OK, or `stream-context` if @p stream belongs to another context
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_event_record(texsurf_event *event, struct CUstream_st *stream,
                                                texsurf_error *err);

/**
 * Ask whether the work before the event is done. Does not wait.
 *
 * @param reached  receives 1 if so, and else 0, which is no failure
 * @return ::TEXSURF_OK; `capture-order` if it was last recorded in a capture; or
 *         ::TEXSURF_E_CONTEXT_LOST after a kernel's fault
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_event_query(const texsurf_event *event, uint32_t *reached,
                                               texsurf_error *err);

/**
 * Wait until the work before the event is done.
 *
 * @return as texsurf_event_query()
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_event_synchronize(const texsurf_event *event,
                                                     texsurf_error *err);

/**
 * Wait for two events of one context, and give the GPU's time from @p start to @p end.
 *
 * @param seconds  receives the time, to about a microsecond
 * @return as texsurf_event_query(); `object-context` for two contexts; or `event-timing` unless
 *         both are timed and have been recorded
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_event_measure(const texsurf_event *start,
                                                 const texsurf_event *end, double *seconds,
                                                 texsurf_error *err);

/**
 * Make later work on @p stream wait for @p event where it now lies. The host does not wait.
 *
 * @param context  the stream's
 * @param event    may belong to another context or device, and may be released at once
 * @return ::TEXSURF_OK, or a failure of the driver
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_stream_wait_event(texsurf_context *context,
                                                     struct CUstream_st *stream,
                                                     const texsurf_event *event,
                                                     texsurf_error *err);

TEXSURF_END_DECLS

#endif
