/* The objects of one traced process, by their handles. */
#ifndef TRACE_LEDGER_H
#define TRACE_LEDGER_H

#include "cli/descriptor.h"
#include "trace/wire.h"

#include <sys/queue.h>

typedef enum trace_fate {
    TRACE_ALIVE,
    TRACE_DESTROYED,
    TRACE_ABANDONED, /* It was still alive when its context ended. */
} trace_fate;

typedef struct trace_object {
    trace_event made_by;
    uint64_t handle;
    uint64_t context;
    uint64_t number; /* Counts from 1 in each process: each kind apart. */
    trace_fate fate;
    trace_array array; /* For a level, its chain's. */
    uint32_t level;
    struct trace_object *chain;
    uint8_t *resident; /* Of a sparse or deferred array: a byte for each tile. */
    uint32_t tile_count;
    uint64_t array_number; /* Of the array that a texture or a surface is on, or 0. */
    uint64_t pool_bytes;
    trace_external memory;
    bool is_timeline;
    uint64_t signalled;
    uint64_t bytes;
    cli_text summary;

    unsigned references;
    TAILQ_ENTRY(trace_object) undestroyed;
} trace_object;

typedef struct trace_ledger {
    void *by_handle; /* A tree of search.h. It has the last object of each handle, dead or alive. */
    TAILQ_HEAD(, trace_object) undestroyed; /* Of those that the program must destroy. */
    uint64_t counts[TRACE_EVENTS];          /* Every kind of array counts under TRACE_ARRAY. */
    uint64_t bytes, peak_bytes;
} trace_ledger;

void trace_ledger_open(trace_ledger *ledger);
void trace_ledger_close(trace_ledger *ledger);

/* Add a copy of `fields`, and number it. NULL if memory is short. */
trace_object *trace_ledger_add(trace_ledger *ledger, const trace_object *fields);

/* TRACE_ARRAY finds every kind of array, in any context. NULL if the handle was never seen. */
trace_object *trace_ledger_find(trace_ledger *ledger, trace_event made_by, uint64_t context,
                                uint64_t handle);

void trace_ledger_set_fate(trace_ledger *ledger, trace_object *object, trace_fate fate);
void trace_ledger_end_context(trace_ledger *ledger, uint64_t context);

/* An object is freed once its handle means another, unless it is held. Both take NULL. */
trace_object *trace_object_hold(trace_object *object);
void trace_object_drop(trace_object *object);

/* A level shares its chain's fate. */
trace_fate trace_object_fate(const trace_object *object);

/* "texture 2", or "array 1 level 3". */
cli_text trace_object_name(const trace_object *object);

/* For arrays and levels. The first points into the object; the second fails for a bad descriptor.
 */
texsurf_storage trace_object_storage(const trace_object *object);
bool trace_object_describe(const trace_object *object, texsurf_array_desc *out);

#endif
