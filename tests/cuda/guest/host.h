/* On the double: a host program with a kernel that never ends, and perhaps a capture. */
#ifndef TESTS_CUDA_GUEST_HOST_H
#define TESTS_CUDA_GUEST_HOST_H

#include "cuda/runtime/audit.h"

typedef struct host {
    texsurf_context *context;
    texsurf_stream *streams[3];
    CUstream ours; /* For the library's work. */
    CUstream busy;
    CUstream captured;
    texsurf_buffer *memory; /* Of PROBE_BYTES, to lend. */
    texsurf_buffer *busy_memory;
    bool capturing;
} host;

/* Its context stays current until the end. */
host open_host(const texsurf_context_desc *desc);

void start_long_kernel(const host *host);
void start_capture(host *host);

/* Assert that no call has waited for the kernel or ruined the capture, which then ends. */
void assert_undisturbed(host *host);
void close_host(host *host);

/* The host's memory, with a loan that counts its end. Work on the library's stream uses it. */
texsurf_buffer *lend(const host *host, unsigned *returns);

void catch_up(const host *host, CUstream stream);

#endif
