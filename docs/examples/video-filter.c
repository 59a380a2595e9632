/*
 * A video filter in a busy program. It borrows each frame from a decoder's pool of eight, turns it
 * into RGBA at half the size, and gives it back, while other streams run a long kernel and a
 * capture. It waits for neither, and makes no call of the driver.
 *
 *     video-filter [FRAMES]
 */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include "busy-host.h"

#include <stdbool.h>
#include <sys/resource.h>
#include <time.h>

enum {
    WIDTH = 1280,
    HEIGHT = 720,
    PITCH = 1536,
    ROWS = HEIGHT * 3 / 2,
    POOL = 8,
    WARM_FRAMES = 100,
    REPORT_FRAMES = 20000,
    BINS = 20000, /* Of a microsecond each. The last takes all longer frames too. */
};

typedef struct frame {
    texsurf_buffer *nv12; /* The decoder's memory. The filter sees only its address. */
    texsurf_buffer *rgba;
    texsurf_event *filtered;
    bool is_lent;
} frame;

typedef struct filter {
    texsurf_context *context;
    texsurf_kernel *to_rgba;
    frame pool[POOL];
} filter;

static void take_back(void *lent)
{
    ((frame *)lent)->is_lent = false;
}

static texsurf_texture *plane_of(texsurf_buffer *nv12, bool chroma)
{
    texsurf_texture *plane;
    must(texsurf_texture_create_pitched(
        texsurf_buffer_get_context(nv12),
        TEXSURF_PITCHED_DESC(.format = chroma ? TEXSURF_FORMAT_RG8 : TEXSURF_FORMAT_R8,
                             .buffer = nv12, .offset = chroma ? PITCH * HEIGHT : 0,
                             .width = WIDTH >> chroma, .height = HEIGHT >> chroma, .pitch = PITCH),
        NULL, &plane, &err));
    return plane;
}

static void filter_frame(const filter *filter, frame *frame, struct CUstream_st *stream)
{
    texsurf_buffer *nv12;
    frame->is_lent = true;
    must(texsurf_buffer_wrap(filter->context, texsurf_buffer_get_address(frame->nv12), PITCH * ROWS,
                             TEXSURF_LOAN(.done = take_back, .user = frame), &nv12, &err));
    texsurf_texture *luma = plane_of(nv12, false);
    texsurf_texture *chroma = plane_of(nv12, true);

    /* After the first few frames, this is an array that an earlier frame has finished with. */
    texsurf_array *full;
    texsurf_surface *surface;
    must(texsurf_array_create(filter->context,
                              TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D,
                                                 .format = TEXSURF_FORMAT_RGBA8, .width = WIDTH,
                                                 .height = HEIGHT),
                              &full, &err));
    must(texsurf_surface_create(full, 0, &surface, &err));

    texsurf_arg args[] = {texsurf_arg_texture(luma), texsurf_arg_texture(chroma),
                          texsurf_arg_surface(surface), texsurf_arg_i32(WIDTH),
                          texsurf_arg_i32(HEIGHT)};
    must(texsurf_kernel_launch(filter->to_rgba, TEXSURF_LAUNCH(.extent = {WIDTH, HEIGHT}), args,
                               COUNT_OF(args), stream, &err));
    must(texsurf_array_resample_to_memory(
        TEXSURF_TARGET(.buffer = frame->rgba),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_RGBA8, .width = WIDTH / 2, .height = HEIGHT / 2),
        full, TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR), NULL, stream, &err));

    /* Every reference goes in stream order. One plain release would keep the frame from the pool.
     */
    must(texsurf_surface_release_after(surface, stream, &err));
    must(texsurf_array_release_after(full, stream, &err));
    must(texsurf_texture_release_after(chroma, stream, &err));
    must(texsurf_texture_release_after(luma, stream, &err));
    must(texsurf_buffer_release_after(nv12, stream, &err));
    must(texsurf_event_record(frame->filtered, stream, &err));
}

/* The one wait there is, for the filter's own work on a frame that the decoder needs again. */
static void wait_for(const filter *filter, const frame *frame)
{
    if (frame->is_lent) {
        must(texsurf_event_synchronize(frame->filtered, &err));
        must(texsurf_context_poll(filter->context, &err));
    }
    expect_near("the count of loans on a finished frame", frame->is_lent, 0, 0);
}

/* All loading is done here, before the program gets busy. Nothing runs on this stream. */
static texsurf_status rehearse(void *user, struct CUstream_st *stream, texsurf_error *failure)
{
    filter *filter = user;
    filter->to_rgba = load_kernel(filter->context, "video-filter.ptx", "to_rgba");
    filter_frame(filter, &filter->pool[0], stream);
    return texsurf_stream_synchronize(filter->context, stream, failure);
}

static uint8_t nv12[POOL][ROWS][PITCH];

static void open_filter(filter *filter, const busy_host *host, struct CUstream_st *stream)
{
    must(texsurf_context_wrap(texsurf_context_get_handle(host->context),
                              TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_NEVER_STALL), NULL,
                              &filter->context, &err));
    fill_with_noise(nv12, sizeof nv12);
    for (int i = 0; i < POOL; i++) {
        frame *frame = &filter->pool[i];
        must(texsurf_buffer_create(host->context, TEXSURF_BUFFER_DESC(.size = sizeof nv12[i]),
                                   &frame->nv12, &err));
        must(texsurf_buffer_write(frame->nv12, 0, nv12[i], sizeof nv12[i], stream, &err));
        must(texsurf_buffer_create(filter->context, TEXSURF_BUFFER_DESC(.size = WIDTH * HEIGHT),
                                   &frame->rgba, &err));
        must(texsurf_event_create(filter->context, NULL, &frame->filtered, &err));
    }
    must(texsurf_context_preload(filter->context, rehearse, filter, &err));
}

static void close_filter(const filter *filter)
{
    for (const frame *frame = filter->pool; frame < filter->pool + POOL; frame++) {
        texsurf_event_release(frame->filtered);
        texsurf_buffer_release(frame->rgba);
        texsurf_buffer_release(frame->nv12);
    }
    texsurf_kernel_release(filter->to_rgba);
    texsurf_context_release(filter->context);
}

/* The stand-in for a decoder gives each frame a first row of its own. */
static void decode(const frame *frame, size_t number, struct CUstream_st *stream)
{
    memset(nv12[number % POOL], (uint8_t)number, WIDTH);
    must(texsurf_buffer_clear(frame->nv12, 0, (uint8_t)number, WIDTH, stream, &err));
}

static void check_frame(const frame *frame, int slot, struct CUstream_st *stream)
{
    static uint8_t rgba[HEIGHT / 2][WIDTH / 2][4];
    must(texsurf_buffer_read(frame->rgba, 0, rgba, sizeof rgba, stream, &err));
    for (int y = 0; y < HEIGHT / 2; y++) {
        for (int x = 0; x < WIDTH / 2; x++) {
            double cr = (nv12[slot][HEIGHT + y][2 * x + 1] - 128) / 224.0;
            double red = 0;
            for (int i = 0; i < 4; i++) {
                int luma = nv12[slot][2 * y + i / 2][2 * x + i % 2];
                double light = (luma - 16) / 219.0;
                red += 255 * fmin(fmax(light + 1.5748 * cr, 0), 1) / 4;
            }
            expect_near("red", rgba[y][x][0], red, 1.01);
        }
    }
}

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

typedef struct timings {
    size_t frames;
    size_t slow;
    double sum;
    double worst;
    uint32_t bins[BINS];
} timings;

static void add_frame(timings *times, double ms)
{
    times->frames++;
    times->slow += ms >= 1;
    times->sum += ms;
    times->worst = fmax(times->worst, ms);
    times->bins[(size_t)fmin(ms * 1000, BINS - 1)]++;
}

static void print_times(const timings *times)
{
    size_t bin = 0;
    for (size_t count = 0; count < times->frames - times->frames / 1000; bin++)
        count += times->bins[bin];
    double tail = bin < BINS ? fmin((double)bin / 1000, times->worst) : times->worst;
    printf("  host ms a frame: mean %.3f, 99.9th percentile %.3f, worst %.3f; %zu took 1 or more\n",
           times->sum / (double)times->frames, tail, times->worst, times->slow);
}

static void print_memory(const filter *filter, size_t frames)
{
    struct rusage process;
    texsurf_memory_usage usage;
    getrusage(RUSAGE_SELF, &process);
    must(texsurf_context_get_usage(filter->context, &usage, sizeof usage, &err));
    printf("after %zu frames: %ld KiB of host memory, %llu KiB on the device, %u retired objects\n",
           frames, process.ru_maxrss,
           (unsigned long long)(usage.total_bytes - usage.free_bytes) >> 10, usage.retired_objects);
    expect_near("the count of retired objects", usage.retired_objects, 0, 6 * POOL);
}

int main(int argc, char **argv)
{
    size_t frames = argc > 1 ? strtoul(argv[1], NULL, 10) : 100000;
    expect_near("FRAMES", fmin((double)frames, WARM_FRAMES), WARM_FRAMES, 0);
    setvbuf(stdout, NULL, _IOLBF, 0);
    busy_host host = open_host();
    texsurf_stream *own_stream;
    must(texsurf_stream_create(host.context, TEXSURF_STREAM_DESC(.non_blocking = 1), &own_stream,
                               &err));
    struct CUstream_st *stream = texsurf_stream_get_handle(own_stream);
    filter filter = {0};
    open_filter(&filter, &host, stream);

    start_host(&host);
    timings times = {0};
    for (size_t number = 0; number < frames; number++) {
        double start = now_ms();
        frame *frame = &filter.pool[number % POOL];
        wait_for(&filter, frame);
        decode(frame, number, stream);
        filter_frame(&filter, frame, stream);

        add_frame(&times, now_ms() - start);
        if (times.frames == WARM_FRAMES || times.frames % REPORT_FRAMES == 0 ||
            times.frames == frames) {
            print_memory(&filter, times.frames);
            print_times(&times);
        }
    }
    for (int slot = 0; slot < POOL; slot++) {
        wait_for(&filter, &filter.pool[slot]);
        check_frame(&filter.pool[slot], slot, stream);
    }
    stop_host(&host);
    puts("the pixels are right, the long kernel ran throughout, and the capture is whole");

    close_filter(&filter);
    texsurf_stream_release(own_stream);
    close_host(&host);
    return EXIT_SUCCESS;
}
