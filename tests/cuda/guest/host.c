#include "cuda/guest/host.h"

host open_host(const texsurf_context_desc *desc)
{
    host made = {.context = make_context(desc)};
    CUstream *handles[] = {&made.ours, &made.busy, &made.captured};
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        made.streams[i] = make_stream(made.context, true);
        *handles[i] = texsurf_stream_get_handle(made.streams[i]);
    }
    made.memory = make_buffer(made.context, TEXSURF_BUFFER_DEVICE, PROBE_BYTES);
    made.busy_memory = make_buffer(made.context, TEXSURF_BUFFER_DEVICE, 4);
    cuCtxPushCurrent(texsurf_context_get_handle(made.context));
    return made;
}

/* On the double, work lasts until something waits for it. */
void start_long_kernel(const host *host)
{
    ASSERT_OK(texsurf_buffer_clear(host->busy_memory, 0, 0, 4, host->busy, &err));
}

void start_capture(host *host)
{
    cuStreamBeginCapture(host->captured, CU_STREAM_CAPTURE_MODE_GLOBAL);
    host->capturing = true;
}

void assert_undisturbed(host *host)
{
    ck_assert_uint_eq(double_stalls(), 0);
    if (host->capturing)
        ck_assert_int_eq(cuStreamEndCapture(host->captured, &(CUgraph){NULL}), CUDA_SUCCESS);
    host->capturing = false;
}

void close_host(host *host)
{
    cuCtxPopCurrent(NULL);
    for (size_t i = 0; i < COUNT_OF(host->streams); i++)
        texsurf_stream_release(host->streams[i]);
    texsurf_buffer_release(host->memory);
    texsurf_buffer_release(host->busy_memory);
    texsurf_context_release(host->context);
}

texsurf_buffer *lend(const host *host, unsigned *returns)
{
    texsurf_buffer *buffer;
    ASSERT_OK(texsurf_buffer_wrap(host->context, texsurf_buffer_get_address(host->memory),
                                  PROBE_BYTES, TEXSURF_LOAN(.done = count_call, .user = returns),
                                  &buffer, &err));
    ASSERT_OK(texsurf_buffer_clear(buffer, 0, 0, 1, host->ours, &err));
    return buffer;
}

void catch_up(const host *host, CUstream stream)
{
    ASSERT_OK(texsurf_stream_synchronize(host->context, stream, &err));
    ASSERT_OK(texsurf_context_poll(host->context, &err));
}
