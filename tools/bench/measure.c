/* The benchmark's driver calls, clock, data and verification. */
#include "bench/bench.h"
#include "core/base/arithmetic.h"
#include "core/base/symbol.h"

#include <stdlib.h>
#include <string.h>

enum {
    WARM_UP_ROUNDS = 8,
    TIMED_ROUNDS = 31
};

bench_driver bench_cu;

static cli_status find(void *library, const char *name, void *function)
{
    return txs_find_function(library, name, function) ? CLI_OK
                                                      : cli_fail("the driver lacks %s", name);
}

cli_status bench_open_driver(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return cli_fail("%s", dlerror());
#define DRIVER(member, symbol, ...) CLI_TRY(find(library, #symbol, &bench_cu.member));
#include "bench/driver.def"
#undef DRIVER
    return CLI_OK;
}

cli_status bench_check(CUresult result, const char *action)
{
    if (result == CUDA_SUCCESS)
        return CLI_OK;
    const char *name = NULL;
    bench_cu.get_error_name(result, &name);
    return cli_fail("cannot %s: %s", action, name ? name : "the driver failed");
}

static int by_value(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

double bench_median(float *values, size_t count)
{
    qsort(values, count, sizeof *values, by_value);
    return values[count / 2];
}

/* The rounds are queued with no wait between them, so the GPU does not idle for the host. */
static cli_status time_rounds(bench *bench, bench_work *work, void *job, CUevent *marks, double *us)
{
    for (unsigned i = 0; i <= TIMED_ROUNDS; i++)
        CLI_TRY(bench_check(bench_cu.event_create(&marks[i], CU_EVENT_DEFAULT), "create an event"));
    for (unsigned round = 0; round < WARM_UP_ROUNDS + TIMED_ROUNDS; round++) {
        CLI_TRY(work(bench, job, round));
        if (round + 1 >= WARM_UP_ROUNDS)
            CLI_TRY(
                bench_check(bench_cu.event_record(marks[round + 1 - WARM_UP_ROUNDS], bench->stream),
                            "record an event"));
    }
    CLI_TRY(bench_check(bench_cu.stream_synchronize(bench->stream), "finish the work"));

    float ms[TIMED_ROUNDS];
    for (unsigned i = 0; i < TIMED_ROUNDS; i++)
        CLI_TRY(bench_check(bench_cu.event_elapsed(&ms[i], marks[i], marks[i + 1]), "read a time"));
    *us = 1000.0 * bench_median(ms, TIMED_ROUNDS);
    return CLI_OK;
}

cli_status bench_time(bench *bench, bench_work *work, void *job, double *us)
{
    CUevent marks[TIMED_ROUNDS + 1] = {0};
    cli_status status = time_rounds(bench, work, job, marks, us);
    for (size_t i = 0; i < CLI_COUNT(marks) && marks[i]; i++)
        bench_cu.event_destroy(marks[i]);
    return status;
}

/* A 64-bit congruential generator, whose weak low bits are mixed with the high ones. */
static void fill_random(bench *bench, unsigned char *bytes, uint64_t size)
{
    uint64_t state = bench->random;
    for (uint64_t done = 0; done + sizeof state <= size; done += sizeof state) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        uint64_t bits = state ^ state >> 32;
        memcpy(bytes + done, &bits, sizeof bits);
    }
    bench->random = state;
}

cli_status bench_random_image(bench *bench, const texsurf_array_desc *desc, texsurf_image **out)
{
    texsurf_level_info first;
    BENCH_TRY(bench, texsurf_array_desc_get_level(desc, 0, &first, sizeof first, &bench->err));
    BENCH_TRY(bench, texsurf_image_create(desc, out, &bench->err));
    fill_random(bench, texsurf_image_get_data(*out, 0), first.bytes);
    return CLI_OK;
}

cli_status bench_verify(const texsurf_image *got, const texsurf_image *expected, const char *what)
{
    if (memcmp(texsurf_image_get_data(got, 0), texsurf_image_get_data(expected, 0),
               texsurf_image_get_size(expected)) != 0)
        return cli_fail("%s gave a wrong result", what);
    return CLI_OK;
}

typedef struct plain_copy {
    texsurf_buffer *buffer; /* The source, then the target. */
    uint64_t bytes;
    uint64_t room; /* For each of the two, so that both are aligned. */
} plain_copy;

static cli_status copy_plainly(bench *bench, void *job, unsigned round)
{
    (void)round;
    const plain_copy *copy = job;
    CUdeviceptr source = texsurf_buffer_get_address(copy->buffer);
    return bench_check(
        bench_cu.memcpy_async(source + copy->room, source, copy->bytes, bench->stream), "copy");
}

/* One random megabyte, repeated: the memory system does not notice, as it would with zeros. */
static cli_status randomize(bench *bench, const plain_copy *copy)
{
    static unsigned char seed[1 << 20];
    fill_random(bench, seed, sizeof seed);
    uint64_t done = TXS_MIN(copy->bytes, sizeof seed);
    BENCH_TRY(bench, texsurf_buffer_write(copy->buffer, 0, seed, done, bench->stream, &bench->err));
    for (CUdeviceptr first = texsurf_buffer_get_address(copy->buffer); done < copy->bytes;
         done *= 2)
        CLI_TRY(
            bench_check(bench_cu.memcpy_async(first + done, first, done, bench->stream), "copy"));
    return CLI_OK;
}

cli_status bench_time_plain_copy(bench *bench, uint64_t bytes, double *us)
{
    plain_copy copy = {.bytes = bytes, .room = (bytes + 511) / 512 * 512};
    BENCH_TRY(bench,
              texsurf_buffer_create(bench->context, TEXSURF_BUFFER_DESC(.size = 2 * copy.room),
                                    &copy.buffer, &bench->err));
    cli_status status = randomize(bench, &copy);
    if (status == CLI_OK)
        status = bench_time(bench, copy_plainly, &copy, us);
    texsurf_buffer_release(copy.buffer);
    return status;
}
