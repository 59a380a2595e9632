/* What the rows of `texsurf bench` share. */
#ifndef TOOLS_BENCH_H
#define TOOLS_BENCH_H

#include "bench/row.h"
#include "core/base/embedded.h"

#include <cuda.h>

/* The benchmark's own kernels, in the order of BENCH_PTX in the makefile. */
extern const txs_embedded bench_ptx[];
typedef enum bench_module {
    BENCH_BASELINES_PTX,
    BENCH_DATA_PTX,
    BENCH_MODULES
} bench_module;

/* The driver's own calls, for clocks, data and baselines. The context is current while rows run. */
typedef struct bench_driver {
#define DRIVER(member, symbol, ...) CUresult (*member)(__VA_ARGS__);
#include "bench/driver.def"
#undef DRIVER
} bench_driver;

extern bench_driver bench_cu;

/* The outcome of one of those calls. */
cli_status bench_check(CUresult result, const char *action);

/* Memory that rows take turns at. Its addresses are unified: the host's are pointers too. */
typedef enum bench_area {
    BENCH_INPUT, /* On the device, like the next four. */
    BENCH_OUTPUT,
    BENCH_COORDS,
    BENCH_SPLINE,
    BENCH_EVICTOR,
    BENCH_EXPECTED, /* Pinned, like the next. */
    BENCH_GOT,
    BENCH_PAGEABLE,
    BENCH_AREAS
} bench_area;

enum {
    BENCH_MOST_CALLERS = 16,
    BENCH_MOST_ARRAYS = BENCH_MOST_CALLERS,
    BENCH_LAUNCH_TEXELS = 32,
};

typedef struct bench {
    texsurf_context *owner; /* Of the stream and the areas. It has copy threads. */
    texsurf_stream *own_stream;
    CUstream stream;
    CUmodule modules[BENCH_MODULES];
    struct {
        texsurf_buffer *buffer;
        uint64_t address;
        uint64_t size;
    } areas[BENCH_AREAS];
    texsurf_context *unthreaded;
    bool first_calls; /* Each row gets a new context, and times its first call alone. */
    uint64_t random;
    texsurf_error err; /* For BENCH_TRY. */

    /* The row in hand. Its arrays are released when it ends. */
    const bench_row *row;
    texsurf_context *context;
    texsurf_array *arrays[BENCH_MOST_ARRAYS];
    unsigned array_count;
} bench;

/* Leave the function if a library call, which reports to &bench->err, fails. */
#define BENCH_TRY(bench, call) CLI_TRY(cli_check(call, &(bench)->err))

/* device.c: the driver, and what rows keep on the GPU. */

/* It takes over `owner`, which is set beforehand. Close it after a failure too. */
cli_status bench_open(bench *bench);
void bench_close(bench *bench);
cli_status bench_run_row(bench *bench, bench_row *row);

cli_status bench_find_kernel(bench *bench, bench_module module, const char *name, CUfunction *out);

/* Queue a kernel of data.cu on so many threads. The first argument points to that count. */
cli_status bench_launch(bench *bench, const char *name, void **args);

cli_status bench_wait(bench *bench);

/* At least so many bytes. Growing an area loses its content, and moves it. */
cli_status bench_reserve(bench *bench, bench_area area, uint64_t bytes, uint64_t *address);

/* A plain copy between any two kinds of memory, in stream order. */
cli_status bench_move(bench *bench, uint64_t to, uint64_t from, uint64_t bytes);

/* data.c: random texels, and reading them back without the library's copies. */

/* Fill the start of an area with new random values of a format. Floats lie between 0 and 1. */
cli_status bench_randomize(bench *bench, bench_area area, texsurf_format format, uint64_t bytes,
                           uint64_t *address);

/* An array that lasts as long as the row, with random texels in every level. */
cli_status bench_random_array(bench *bench, const texsurf_array_desc *desc, texsurf_array **out);

/* One end of a copy: an array, or else memory that holds its levels tightly or at a pitch. */
typedef struct bench_end {
    texsurf_array *array;
    uint64_t address;
    bool host;
    uint64_t pitch;
} bench_end;

/* The driver's copy of one level. */
cli_status bench_copy_level(bench *bench, const texsurf_level_info *info, uint32_t level,
                            const bench_end *to, const bench_end *from);

/* Bring every level into a pinned area, and wait for them. */
cli_status bench_download(bench *bench, bench_area area, const texsurf_array_desc *desc,
                          const bench_end *from, unsigned char **out);

/* Facts of valid descriptors. */
texsurf_format_info bench_format(texsurf_format format);
texsurf_level_info bench_level(const texsurf_array_desc *desc, uint32_t level);
uint64_t bench_bytes(const texsurf_array_desc *desc);
unsigned bench_axes(texsurf_shape shape);

/* A random index below `count`. The first and the last, where faults gather, come up often. */
uint32_t bench_pick(bench *bench, uint32_t count);

/* A channel of a plain texel as a sample would give it, and the widest gap between such values. */
double bench_value(const texsurf_format_info *format, const unsigned char *texel, unsigned channel);
double bench_gap(const texsurf_format_info *format, unsigned channel);

/* measure.c: clocks and limits. */

/* Queues the work once on bench->stream. `round` counts the calls, to take turns among inputs. */
typedef cli_status bench_work(bench *bench, void *job, unsigned round);

/* The time of the work, by the method of the row in hand. */
cli_status bench_time(bench *bench, bench_work *work, void *job, double *us);

/* The time of a plain copy that reads and writes so many bytes, or moves them over the bus. */
cli_status bench_time_limit(bench *bench, uint64_t bytes, double *us);

double bench_now_us(void);

/* It sorts the values. */
double bench_median(float *values, size_t count);

/* callers.c: several threads at once. */

/* Queues the work once on bench->stream, and prints nothing. */
typedef texsurf_status bench_call(bench *bench, const void *job);

/* The time for each call when every job has a thread. The baseline is the first job's alone. */
cli_status bench_time_callers(bench *bench, bench_call *call, const void *const *jobs,
                              unsigned count, unsigned repeats, bench_result *result);

/* The kinds of rows. */
cli_status bench_calls(bench *bench, bench_result *result);
cli_status bench_copy(bench *bench, bench_result *result);
cli_status bench_frames(bench *bench, bench_result *result);
cli_status bench_mips(bench *bench, bench_result *result);
cli_status bench_prefilter(bench *bench, bench_result *result);
cli_status bench_resample(bench *bench, bench_result *result);
cli_status bench_streamed(bench *bench, bench_result *result);
cli_status bench_tiles(bench *bench, bench_result *result);

texsurf_sampler bench_sampler(const bench_row *row);

/* From the size of the larger of a resampling's source and target, their own sizes and its map. */
void bench_shape_resampling(const bench_words *is, texsurf_array_desc *from, texsurf_array_desc *to,
                            double matrix[3][4]);

#endif
