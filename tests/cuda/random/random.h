/*
 * Random operations against a model on the host. A theme chooses formats, shapes and a sampler,
 * which decide the kernels that must be compiled. Each of its cases then chooses sizes, and runs
 * operations on arrays of those. A case follows from the seed and its number alone.
 */
#ifndef TESTS_CUDA_RANDOM_RANDOM_H
#define TESTS_CUDA_RANDOM_RANDOM_H

#include "support/driver.h"
#include "support/texels.h"

#include <inttypes.h>
#include <setjmp.h>

#define LESSER(a, b) ((a) < (b) ? (a) : (b))

enum {
    MOST_LEVELS = 18,
    MOST_LEVEL_BYTES = 13 << 20, /* Enough for the library's ways for large copies. */
    WINDOW_BYTES = 20 << 20,
};

#define DRIVER_FUNCTIONS(ROW)                                                                      \
    ROW(cuCtxPushCurrent)                                                                          \
    ROW(cuCtxPopCurrent)                                                                           \
    ROW(cuArray3DCreate)                                                                           \
    ROW(cuArrayDestroy)                                                                            \
    ROW(cuMipmappedArrayCreate)                                                                    \
    ROW(cuMipmappedArrayDestroy)                                                                   \
    ROW(cuMemAllocManaged)                                                                         \
    ROW(cuMemFree)                                                                                 \
    ROW(cuMemcpyAsync)                                                                             \
    ROW(cuMemcpy3DAsync)                                                                           \
    ROW(cuStreamSynchronize)                                                                       \
    ROW(cuStreamBeginCapture)                                                                      \
    ROW(cuStreamEndCapture)

/* The test fills and reads back by the driver itself, so that no fault can undo its own work. */
extern struct driver {
#define ROW(name) __typeof__(name) *(name);
    DRIVER_FUNCTIONS(ROW)
#undef ROW
} driver;

/* Where the texels of a box lie in some bytes. A block, or a packed texel, is one channel. */
typedef struct grid {
    texsurf_format format;
    uint32_t count[3];
    uint32_t channels;
    uint32_t channel_bytes;
    int64_t first;
    int64_t stride_channel;
    int64_t stride[3];
    uint32_t faces; /* If not 0, so many slices are taken from each six. */
} grid;

/* An array, and the image that holds what it should. */
typedef struct pair {
    texsurf_array *array;
    texsurf_image *image;
    texsurf_array_desc desc;
} pair;

/* A region of an array, as the library is told it and as it lies in the image's level. */
typedef struct box {
    pair *of;
    texsurf_region region;
    grid grid;
    unsigned char *model;
} box;

typedef enum memory_kind {
    DEVICE,
    PITCHED,
    MANAGED,
    PINNED,
    PAGEABLE,
    MEMORY_KINDS
} memory_kind;

/* Texels in memory, with random bytes between and around them. */
typedef struct window {
    memory_kind kind;
    size_t start; /* In the worker's memory of that kind. */
    size_t size;
    grid grid;
    unsigned char *model;
    texsurf_source source;
    texsurf_target target;
} window;

/* How far a channel may be from the model's. NULL asks for the same bits. */
typedef struct tolerance {
    double value; /* If not 0, one more step of the format is allowed, and any NaN for infinity. */
    bool step;    /* One step of the format. */
} tolerance;

typedef enum size_class {
    SMALL,
    MEDIUM,
    LONG,
    LARGE
} size_class;

/* The format and shape are those of a case's first array. */
typedef struct theme {
    bool resamples;
    texsurf_format format;
    texsurf_shape shape;
    rng rng;
} theme;

typedef struct worker {
    rng rng;
    uint64_t case_number;
    texsurf_context *context;
    CUstream stream;
    pair pairs[3];
    size_class size;
    bool captured;    /* The running operation goes through a graph. */
    bool carried_out; /* The last one really ran. */
    texsurf_buffer *buffers[PAGEABLE];
    unsigned char *pageable;
    unsigned char *models[3];  /* For the windows of an operation. */
    unsigned char *scratch[2]; /* Of WINDOW_BYTES each. */
    unsigned windows;
    unsigned columns; /* Of the coordinates in the first scratch, if the operation has some. */
    unsigned operation;
    char story[4096]; /* The case's arrays, and then the running operation. */
    size_t story_length;
    jmp_buf abandon;
} worker;

static inline uint32_t pick(rng *rng, uint32_t count)
{
    return random_between(rng, 0, count - 1);
}

static inline bool one_in(rng *rng, uint32_t count)
{
    return pick(rng, count) == 0;
}

/* run.c */

/* What differs between a GPU and the double. */
typedef struct platform {
    uint64_t operations; /* The defaults. */
    uint64_t threads;
    uint64_t cases_per_theme;
    /* Runs and destroys a graph. */
    CUresult (*launch)(CUgraph graph, CUstream stream);
    /* Whether the operation that just ended gave results. NULL is always. */
    bool (*carried_out)(const worker *worker);
} platform;

/* Returns main's status. */
int run_random_cases(const platform *platform);

/* A number from the environment. */
uint64_t setting(const char *name, uint64_t otherwise);

__attribute__((format(printf, 2, 3))) void tell(worker *worker, const char *format, ...);
__attribute__((format(printf, 2, 3))) _Noreturn void differ(worker *worker, const char *format,
                                                            ...);
void must(worker *worker, texsurf_status status);
void must_drive(worker *worker, CUresult result);

typedef enum operation {
    WRITE,
    READ,
    COPY,
    COPY_MEMORY,
    CLEAR,
    MIPS,
    RESAMPLE,
    RESAMPLE_MEMORY,
    PREFILTER,
    PREFILTER_MEMORY,
    SET_UP,
    OPERATIONS
} operation;

/* An operation is announced, prepares its memory, and then makes its call through RUN. */
void announce(worker *worker, operation operation);
void begin_call(worker *worker);
void end_call(worker *worker, texsurf_status status);
#define RUN(worker, function, ...)                                                                 \
    (begin_call(worker), end_call(worker, function(__VA_ARGS__, (worker)->stream, &err)))

/* model.c */

grid tight_grid(texsurf_format format, const uint32_t count[3]);
size_t tight_bytes(const grid *grid);
int64_t slice_offset(const grid *grid, uint32_t slice);
void copy_texels(unsigned char *to, const grid *to_grid, const unsigned char *from,
                 const grid *from_grid);

/* All bytes must be the model's, which first takes over the texels that are near enough. */
void compare(worker *worker, const char *what, const unsigned char *got, unsigned char *model,
             size_t size, const grid *grid, const tolerance *tolerance);

/* arrays.c */

texsurf_shape random_shape(rng *rng, texsurf_format format);
uint32_t axes_of(texsurf_shape shape);
bool is_layered(texsurf_shape shape);

/* Sizes of the worker's class, which would be no larger if a texel or block had so many bytes. */
texsurf_array_desc random_sizes(worker *worker, texsurf_shape shape, texsurf_format format,
                                uint32_t bytes);

/* Of random bits. Some are the driver's own arrays, without surfaces. */
void create_pair(worker *worker, pair *pair, const texsurf_array_desc *desc);
void upload(worker *worker, const pair *pair);

uint32_t random_level(worker *worker, const pair *pair);
void count_level(const pair *pair, uint32_t level, uint32_t count[3]);

/* Shorten each count, or leave it. */
void random_counts(worker *worker, uint32_t count[3]);

/* A box of that size somewhere in the level. False if cubes have none with so many slices. */
bool place_box(worker *worker, pair *pair, uint32_t level, const uint32_t count[3], box *out);

/* No larger than `most`, if that is given. */
box random_box(worker *worker, pair *pair, uint32_t level, const uint32_t most[3]);
void tell_box(worker *worker, const char *name, const box *box);

void check_box(worker *worker, const box *box, const tolerance *tolerance); /* And its level. */
void check_pair(worker *worker, pair *pair);

/* memory.c */

void create_memory(worker *worker);
void destroy_memory(worker *worker);

/* Any kind of memory and any layout, for texels that would be `tight`. They may be given. */
window open_window(worker *worker, const char *name, const grid *tight, const void *texels);
void check_window(worker *worker, const window *window, const tolerance *tolerance);

/* transfers.c and resampling.c: one case each. */

void run_transfers(worker *worker, theme theme, unsigned operations);
void run_resampling(worker *worker, theme theme, unsigned operations);

#endif
