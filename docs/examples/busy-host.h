/*
 * The program around video-filter.c, which keeps the GPU busy: a kernel that runs until the end,
 * and a capture in the strictest mode. Only that capture needs the driver's own calls.
 */
#ifndef BUSY_HOST_H
#define BUSY_HOST_H

#include "example.h"

#include <dlfcn.h>

typedef struct busy_host {
    texsurf_context *context;
    texsurf_kernel *linger;
    texsurf_buffer *flags;
    texsurf_stream *streams[2]; /* For the kernel, and for the capture. */
} busy_host;

static inline void find_in_driver(const char *name, void *function)
{
    void *address = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
    memcpy(function, &address, sizeof address);
}

static inline busy_host open_host(void)
{
    busy_host host = {.context = open_gpu()};
    host.linger = load_kernel(host.context, "video-filter.ptx", "linger");
    must(texsurf_buffer_create(host.context,
                               TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PINNED, .size = 8),
                               &host.flags, &err));
    memset(texsurf_buffer_get_host(host.flags), 0, 8);
    for (size_t i = 0; i < COUNT_OF(host.streams); i++)
        must(texsurf_stream_create(host.context, TEXSURF_STREAM_DESC(.non_blocking = 1),
                                   &host.streams[i], &err));
    return host;
}

static inline void start_host(const busy_host *host)
{
    const int64_t minutes_of_cycles = 300000000000;
    texsurf_arg args[] = {texsurf_arg_buffer(host->flags), texsurf_arg_i64(minutes_of_cycles)};
    must(texsurf_kernel_launch(host->linger, TEXSURF_LAUNCH(.extent = {1}), args, COUNT_OF(args),
                               texsurf_stream_get_handle(host->streams[0]), &err));

    int (*begin_capture)(struct CUstream_st *, int global_mode);
    find_in_driver("cuStreamBeginCapture_v2", &begin_capture);
    must(texsurf_context_push(host->context, &err));
    expect_near("the capture's start",
                begin_capture(texsurf_stream_get_handle(host->streams[1]), 0), 0, 0);
}

/* It fails unless the kernel is still running, and the capture is whole. */
static inline void stop_host(const busy_host *host)
{
    volatile uint32_t *flags = texsurf_buffer_get_host(host->flags);
    expect_near("the long kernel's flag of its end", flags[1], 0, 0);
    flags[0] = 1;

    int (*end_capture)(struct CUstream_st *, void **graph);
    int (*destroy_graph)(void *graph);
    find_in_driver("cuStreamEndCapture", &end_capture);
    find_in_driver("cuGraphDestroy", &destroy_graph);
    void *graph;
    expect_near("the capture's result",
                end_capture(texsurf_stream_get_handle(host->streams[1]), &graph), 0, 0);
    destroy_graph(graph);
    must(texsurf_context_pop(host->context, &err));
}

static inline void close_host(const busy_host *host)
{
    for (size_t i = 0; i < COUNT_OF(host->streams); i++)
        texsurf_stream_release(host->streams[i]);
    texsurf_buffer_release(host->flags);
    texsurf_kernel_release(host->linger);
    texsurf_context_release(host->context);
}

#endif
