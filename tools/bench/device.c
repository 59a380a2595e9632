/* The benchmark's hold on the GPU: the driver's calls, memory, and the start and end of a row. */
#include "bench/bench.h"
#include "core/base/symbol.h"

#include <stdlib.h>

/* Pinning is slow, so areas grow in few steps. */
enum {
    AREA_STEP = 64 << 20
};

bench_driver bench_cu;

static cli_status find(void *library, const char *name, void *function)
{
    return txs_find_function(library, name, function) ? CLI_OK
                                                      : cli_fail("the driver lacks %s", name);
}

static cli_status open_driver(void)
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

cli_status bench_open(bench *bench)
{
    CLI_TRY(open_driver());
    BENCH_TRY(bench, texsurf_stream_create(bench->owner, NULL, &bench->own_stream, &bench->err));
    bench->stream = texsurf_stream_get_handle(bench->own_stream);
    CLI_TRY(bench_check(bench_cu.ctx_set_current(texsurf_context_get_handle(bench->owner)),
                        "enter the context"));

    CUfunction kernel;
    double start = bench_now_us();
    CLI_TRY(bench_find_kernel(bench, BENCH_DATA_PTX, "nothing", &kernel));
    if (bench->first_calls)
        cli_note("the driver's compiler took %.1f ms to start and to load the benchmark's own "
                 "kernels; the rows leave that out",
                 (bench_now_us() - start) / 1000);
    return CLI_OK;
}

static void free_area(bench *bench, bench_area area)
{
    if (area == BENCH_PAGEABLE)
        free((void *)(uintptr_t)bench->areas[area].address);
    texsurf_buffer_release(bench->areas[area].buffer);
    bench->areas[area].buffer = NULL;
    bench->areas[area].address = bench->areas[area].size = 0;
}

void bench_close(bench *bench)
{
    for (bench_area area = 0; area < BENCH_AREAS; area++)
        free_area(bench, area);
    for (bench_module module = 0; module < BENCH_MODULES; module++) {
        if (bench->modules[module])
            bench_cu.module_unload(bench->modules[module]);
    }
    texsurf_stream_release(bench->own_stream);
    texsurf_context_release(bench->unthreaded);
    texsurf_context_release(bench->owner);
}

/* All of the benchmark's contexts stand on the device's primary one, but share no kernels. */
static cli_status choose_context(bench *bench)
{
    if (bench->first_calls) {
        texsurf_context_release(bench->unthreaded);
        bench->unthreaded = NULL;
    }
    if (!bench->unthreaded)
        BENCH_TRY(bench,
                  texsurf_context_create(
                      TEXSURF_CONTEXT_DESC(.device = texsurf_context_get_device(bench->owner)),
                      &bench->unthreaded, &bench->err));
    bool threaded = (bench->row->steady || bench->row->is.threads) && !bench->first_calls;
    bench->context = threaded ? bench->owner : bench->unthreaded;
    return CLI_OK;
}

cli_status bench_run_row(bench *bench, bench_row *row)
{
    bench_result result = {0};
    bench->row = row;
    bench->random = 1; /* A row has the same data alone as among others. */
    CLI_TRY(choose_context(bench));
    cli_status status = row->run(bench, &result);
    while (bench->array_count > 0)
        texsurf_array_release(bench->arrays[--bench->array_count]);
    BENCH_TRY(bench, texsurf_context_collect(bench->context, &bench->err));
    if (status == CLI_OK)
        row->result = result;
    else if (result.us > 0)
        cli_note("its time, %.2f us, does not count", result.us);
    return status;
}

cli_status bench_find_kernel(bench *bench, bench_module module, const char *name, CUfunction *out)
{
    CUmodule *loaded = &bench->modules[module];
    if (!*loaded)
        CLI_TRY(bench_check(bench_cu.module_load(loaded, bench_ptx[module].text), "load a kernel"));
    return bench_check(bench_cu.module_get_function(out, *loaded, name), "find a kernel");
}

cli_status bench_launch(bench *bench, const char *name, void **args)
{
    const unsigned block = 256;
    unsigned blocks = (unsigned)txs_divide_up(*(uint64_t *)args[0], block);
    CUfunction kernel;
    CLI_TRY(bench_find_kernel(bench, BENCH_DATA_PTX, name, &kernel));
    return bench_check(
        bench_cu.launch(kernel, blocks, 1, 1, block, 1, 1, 0, bench->stream, args, NULL),
        "launch a kernel");
}

cli_status bench_wait(bench *bench)
{
    return bench_check(bench_cu.stream_synchronize(bench->stream), "finish the work");
}

static cli_status grow_area(bench *bench, bench_area area, uint64_t size)
{
    CLI_TRY(bench_wait(bench));
    free_area(bench, area);
    BENCH_TRY(bench, texsurf_context_collect(bench->owner, &bench->err));
    texsurf_buffer **buffer = &bench->areas[area].buffer;
    uint64_t *address = &bench->areas[area].address;
    if (area == BENCH_PAGEABLE) {
        *address = (uintptr_t)malloc(size);
        if (!*address)
            return cli_fail_nomem();
    } else {
        texsurf_buffer_kind kind =
            area < BENCH_EXPECTED ? TEXSURF_BUFFER_DEVICE : TEXSURF_BUFFER_PINNED;
        BENCH_TRY(bench, texsurf_buffer_create(bench->owner,
                                               TEXSURF_BUFFER_DESC(.kind = kind, .size = size),
                                               buffer, &bench->err));
        *address = texsurf_buffer_get_address(*buffer);
    }
    bench->areas[area].size = size;
    return CLI_OK;
}

cli_status bench_reserve(bench *bench, bench_area area, uint64_t bytes, uint64_t *address)
{
    if (bytes > bench->areas[area].size)
        CLI_TRY(grow_area(bench, area, txs_divide_up(bytes, AREA_STEP) * AREA_STEP));
    *address = bench->areas[area].address;
    return CLI_OK;
}

cli_status bench_move(bench *bench, uint64_t to, uint64_t from, uint64_t bytes)
{
    return bench_check(bench_cu.memcpy_async(to, from, bytes, bench->stream), "copy");
}
