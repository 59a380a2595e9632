/*
 * What the agent inside a traced program tells the command: one datagram a record, on a Unix
 * socket. A record that has been sent survives a crash, and those of threads and processes do not
 * mingle. A call is announced before the driver sees it, and again when it has returned.
 */
#ifndef TRACE_WIRE_H
#define TRACE_WIRE_H

#include <texsurf/check_raw.h>

#include <cuda.h>
#include <stdbool.h>

/* The variable that holds the socket's path. */
#define TRACE_SOCKET_VARIABLE "TEXSURF_TRACE_SOCKET"

typedef enum trace_event {
    TRACE_STARTED,
    TRACE_CONTEXT_ENDS,
    TRACE_RETURNED,
    /* Calls, of which those up to TRACE_SURFACE give a handle. */
    TRACE_ARRAY,
    TRACE_IMPORT, /* An array whose memory is another's: a graphics API's, or a plane of a frame. */
    TRACE_LEVEL,
    TRACE_MAPPING, /* An import from external memory, whose descriptor the program gives. */
    TRACE_MEMORY,
    TRACE_POOL,
    TRACE_SEMAPHORE,
    TRACE_TEXTURE,
    TRACE_SURFACE,
    TRACE_COPY,
    TRACE_SIGNAL,
    TRACE_TILES, /* One entry of a list that maps and unmaps tiles. */
    TRACE_DESTROY,
    TRACE_EVENTS
} trace_event;

typedef struct trace_memory {
    texsurf_storage_kind kind;
    uint64_t base, size;
    uint32_t type; /* Its CUmemorytype, if kernels reach it. */
} trace_memory;

typedef struct trace_array {
    CUDA_ARRAY3D_DESCRIPTOR desc;
    bool mipmapped;
    uint32_t levels;
} trace_array;

typedef struct trace_binding {
    CUDA_RESOURCE_DESC resource;
    trace_memory memory;
    CUDA_TEXTURE_DESC sampler;
    CUDA_RESOURCE_VIEW_DESC view;
    bool has_view;
    bool by_runtime;        /* The runtime refused it, so the driver never saw it. */
    bool asks_to_normalize; /* The runtime's read mode, which the driver's flags cannot tell. */
} trace_binding;

typedef struct trace_copy {
    CUDA_MEMCPY3D fields;
    trace_memory source, target;
    bool width_in_texels; /* And so are the arrays' x. Only the command knows a texel's size. */
    bool pitch_in_texels;
} trace_copy;

typedef struct trace_external {
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC desc;
    bool is_own; /* The program has just exported it itself. */
} trace_external;

typedef struct trace_record {
    trace_event event;
    int32_t pid, thread;
    uint64_t serial; /* Pairs a call, which may be several records, with its return. */
    uint64_t context;
    char call[64];
    char within[48]; /* The runtime's function that made the call, if one did. */
    char device[96];
    char trouble[256]; /* What the agent itself found wrong. */
    union {
        trace_array array;
        trace_binding binding;
        trace_copy copy;
        trace_external memory;
        struct {
            uint64_t memory;
            CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC desc;
        } mapping;
        bool is_timeline;
        struct {
            uint64_t size;
            bool on_host;
        } pool;
        struct {
            CUarrayMapInfo entry;
            uint32_t count, device;
        } tiles;
        struct {
            uint64_t semaphore, value;
        } signal;
        struct {
            uint64_t chain;
            uint32_t number;
        } level;
        struct {
            trace_event made_by;
            uint64_t handle;
        } destroy;
        struct {
            bool failed;
            uint64_t handle;
        } returned; /* The result's name is in `call`. */
    };
} trace_record;

/* Sign a record with this process and thread, and send it. Without a listener it is dropped. */
void trace_send(const char *socket_path, trace_record *record);

#endif
