/* The double's insides: a record for each handle, and the gate that every call passes. */
#ifndef TESTS_DOUBLE_BOOKS_H
#define TESTS_DOUBLE_BOOKS_H

#include "double/double.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEVICES = 2,
    MAX_LEVELS = 18,
    MAX_OBJECTS = 5000, /* Textures and surfaces of a context. */
};

typedef enum kind {
    KIND_CONTEXT,
    KIND_STREAM,
    KIND_EVENT,
    KIND_MEMORY,
    KIND_ARRAY,
    KIND_MIPMAPPED,
    KIND_TEXTURE,
    KIND_SURFACE,
    KIND_MODULE,
    KIND_FUNCTION,
    KIND_SHAREABLE,
    KIND_POOL,
    KIND_LINKER,
    KIND_SEMAPHORE,
    KINDS
} kind;

/* The start of every handle's struct. It outlives the handle, so that a late use is recognized. */
typedef struct record {
    kind kind;
    bool alive;
    CUcontext context;
    struct record *owner; /* It ends with this one, as a level does with its chain. */
    struct record *reads; /* Work that uses it uses this one too. */
    void *data;           /* Freed as it ends. */
    uint64_t device_bytes;
    unsigned parts; /* Records that it owns. */
    unsigned uses;  /* By work that no wait has covered yet. */
    struct record *previous;
    struct record *next;
} record;

struct CUctx_st {
    record base;
    CUdevice device;
    unsigned long long id;
    unsigned retains; /* Of a primary context. */
    bool lost;
    CUstream default_stream;
    record *objects[MAX_OBJECTS];
};

struct CUstream_st {
    record base;
    bool blocking;
    CUstreamCaptureStatus capture;
    cuuint64_t capture_id;
    CUgraph graph;
    uint64_t reached; /* The time up to which a wait has covered its work. */
};

struct CUarray_st {
    record base;
    CUDA_ARRAY3D_DESCRIPTOR desc;
    size_t row_bytes;
    size_t rows;
    size_t slices;
    CUarray planes[3];   /* Those of a frame of video that have been asked for. */
    struct tiles *tiles; /* Of a sparse or deferred array, and then which level this is. */
    unsigned level;
};

typedef enum memory_kind {
    MEMORY_DEVICE,
    MEMORY_POOLED,
    MEMORY_PINNED,
    MEMORY_MANAGED,
    MEMORY_MAPPED
} memory_kind;

typedef struct memory {
    record base;
    memory_kind kind;
    CUdeviceptr start;
    size_t size;
    CUmemoryPool pool; /* Unless it is the device's own. */
} memory;

/* The newest record of each kind that is alive. */
extern record *living[KINDS];

/* The body may close the record that it is given. */
#define FOR_EACH(name, wanted)                                                                     \
    for (record * (name) = living[wanted], *after; (name) && (after = (name)->next, true);         \
         (name) = after)

/* Zeroed bytes. The double itself never runs out of memory. */
void *allocate(size_t size);

/* A zeroed struct that starts with a record, in the current context. */
void *open_record(kind kind, size_t size);
void *open_part(kind kind, size_t size, record *owner);
void close_record(record *record);
void reopen_record(record *record);

/* Close what a context still has as it ends. */
void close_contents(CUcontext context, bool leaked);

/* Whether the handle is alive and of the current context. If not, that is a mistake. */
bool is_usable(const void *handle, kind kind);

/* The body of a function that destroys a handle. */
CUresult destroy(void *handle, kind kind, CUresult outcome);

/* Note a misuse in the running call. Returns CUDA_ERROR_INVALID_VALUE. */
__attribute__((format(printf, 1, 2))) CUresult mistake(const char *format, ...);

/* What a call needs, and what it does. */
enum {
    ANY_TIME = 0,
    STARTED = 1 << 0,
    CONTEXT = 1 << 1 | STARTED, /* One is current, and not lost. */
    UNDOES = 1 << 2,            /* It goes ahead even if it is to fail. */
    UNSAFE = 1 << 3,            /* A capture forbids it, unless the thread's mode is relaxed. */
    WAITS = 1 << 4,             /* On a GPU, it waits for all work of the context. */
};

typedef struct call {
    CUresult outcome;
    bool refused;
} call;

call begin_call(const char *function, unsigned traits);
void end_call(const call *call);

/* Opens every function of the driver. One that UNDOES ends with `return this_call.outcome`. */
#define CALL(traits) CALL_AS(__func__, traits)
#define CALL_AS(function, traits)                                                                  \
    __attribute__((cleanup(end_call))) const call this_call = begin_call(function, traits);        \
    if (this_call.refused)                                                                         \
    return this_call.outcome

/* Opens a control, which takes its turn with the calls. */
#define CONTROL() __attribute__((cleanup(end_call), unused)) const call turn = begin_control()
call begin_control(void);

/*
 * Export a function in some poses only. dlsym asks an indirect function's resolver, and
 * passes its NULL on.
 */
#define EXPORT_IF(condition, symbol, function)                                                     \
    typedef __typeof__(function) type_of_##symbol;                                                 \
    __attribute__((used)) static type_of_##symbol *resolve_##symbol(void)                          \
    {                                                                                              \
        return (condition) ? (function) : NULL;                                                    \
    }                                                                                              \
    __attribute__((visibility("default"), ifunc("resolve_" #symbol))) type_of_##symbol(symbol)

/* gate.c */
extern double_log logged;

/* Count a call in the log, and keep what it was given if there is room. */
#define LOG(count, list, ...)                                                                      \
    do {                                                                                           \
        if (logged.count++ < DOUBLE_LOGGED)                                                        \
            logged.list[logged.count - 1] = (__VA_ARGS__);                                         \
    } while (0)

/* device.c */
bool poses_as(const char *pose);
int posed_version(void);
bool is_started(void);

/* context.c */
CUcontext current_context(void);

/* stream.c */
bool capture_forbids_unsafe_calls(void);
CUstream find_stream(CUstream handle);
void queue_use(CUstream stream, record *used);
bool is_used_elsewhere(const record *used, CUstream stream);
void finish_work(CUcontext context);
void note_wait_for_context(void);

/* graph.c */
CUgraph open_graph(void);
void close_graph(CUgraph graph);
CUgraph keep_graph_if_it_holds_objects(CUgraph graph);

/* array.c */
size_t element_bytes(const CUDA_ARRAY3D_DESCRIPTOR *desc);
size_t block_edge(const CUDA_ARRAY3D_DESCRIPTOR *desc);
CUarray first_level(const struct CUmipmappedArray_st *chain);
size_t chain_bytes(const double_array *chain);
CUresult open_chain(double_array wanted, CUmipmappedArray *out);

/* tiled.c */
CUresult open_tile_pool(CUmemGenericAllocationHandle *handle, size_t size,
                        const CUmemAllocationProp *prop);
void give_tiles(record *owner, CUarray *levels, unsigned count);
void move_tiled_row(const double_operand *operand, size_t y, size_t z, char *row, size_t bytes,
                    bool writes);

/* linker.c */
void log_jit_options(unsigned count, const CUjit_option *options, void *const *values);

/* module.c: the PTX that stands for a cubin or a fatbin, or else the code itself. */
const char *text_of_code(const char *code);

/* memory.c */
memory *find_memory(CUdeviceptr address);
bool has_room(uint64_t bytes);
CUresult allocate_memory(memory_kind kind, size_t size, CUdeviceptr *out);

/* texture.c: the texture or surface of the current context that has this number, or NULL. */
record *find_object(uint64_t number);

#endif
