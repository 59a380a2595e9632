/*
 * A program that has its own context, stream, memory, module and graph, and borrows texsurf for
 * one mipmapped texture.
 *
 *     cc driver-host.c $(pkg-config --cflags --libs texsurf) -lcuda -lm -o driver-host
 *     nvcc --ptx driver-host.cu && ./driver-host driver-host.ptx
 */
#include "example-driver.h"

enum {
    SIZE = 256,
    LEVEL = 2,
    STEP = 1 << LEVEL,
    SMALL = SIZE / STEP
};

static struct {
    CUcontext context;
    CUstream stream;
    CUfunction read_level;
    CUdeviceptr picture;
    CUdeviceptr result;
} host;

static void start_host(const char *ptx)
{
    CUdevice device;
    CUmodule module;
    CU(cuInit(0));
    CU(cuDeviceGet(&device, 0));
#if CUDA_VERSION >= 13000
    CU(cuCtxCreate(&host.context, NULL, 0, device));
#else
    CU(cuCtxCreate(&host.context, 0, device));
#endif
    CU(cuStreamCreate(&host.stream, CU_STREAM_NON_BLOCKING));
    CU(cuModuleLoad(&module, ptx));
    CU(cuModuleGetFunction(&host.read_level, module, "read_level"));
    CU(cuMemAlloc(&host.picture, sizeof(float[SIZE][SIZE])));
    CU(cuMemAlloc(&host.result, sizeof(float[SMALL][SMALL])));
}

/* texsurf calls this when it is done with the context. */
static void stop_host(void *stopped)
{
    CU(cuStreamDestroy(host.stream));
    CU(cuCtxDestroy(host.context));
    *(int *)stopped = 1;
}

/* Our calls and the host's own launch go into one graph. */
static CUgraphExec record_frame(texsurf_array *array, texsurf_texture *texture)
{
    CUtexObject handle = texsurf_texture_get_handle(texture);
    float level = LEVEL;
    void *args[] = {&handle, &level, &host.result};

    CUgraph graph;
    CU(cuStreamBeginCapture(host.stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    must(texsurf_array_write(array, NULL, TEXSURF_SOURCE(.device = host.picture), host.stream,
                             &err));
    must(texsurf_array_generate_mips(array, NULL, host.stream, &err));
    CU(cuLaunchKernel(host.read_level, SMALL, 1, 1, SMALL, 1, 1, 0, host.stream, args, NULL));
    CU(cuStreamEndCapture(host.stream, &graph));

    CUgraphExec frame;
    CU(cuGraphInstantiateWithFlags(&frame, graph, 0));
    CU(cuGraphDestroy(graph));
    return frame;
}

static void run_frame(CUgraphExec frame)
{
    static uint8_t noise[SIZE][SIZE];
    static float picture[SIZE][SIZE];
    float result[SMALL][SMALL];
    double means[SMALL][SMALL] = {0};
    fill_with_noise(noise, sizeof noise);
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++) {
            picture[y][x] = noise[y][x];
            means[y / STEP][x / STEP] += (double)noise[y][x] / (STEP * STEP);
        }

    CU(cuMemcpyHtoDAsync(host.picture, picture, sizeof picture, host.stream));
    CU(cuGraphLaunch(frame, host.stream));
    CU(cuMemcpyDtoHAsync(result, host.result, sizeof result, host.stream));
    CU(cuStreamSynchronize(host.stream));
    for (int y = 0; y < SMALL; y++)
        for (int x = 0; x < SMALL; x++)
            expect_near("a texel", result[y][x], means[y][x], 0);
    printf("level %d starts with %g\n", LEVEL, result[0][0]);
}

int main(int argc, char **argv)
{
    start_host(argc > 1 ? argv[1] : "driver-host.ptx");

    int stopped = 0;
    texsurf_context *context;
    texsurf_array *array;
    texsurf_texture *texture;
    must(texsurf_context_wrap(host.context, NULL, TEXSURF_LOAN(.done = stop_host, .user = &stopped),
                              &context, &err));
    must(texsurf_array_create(context,
                              TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D,
                                                 .format = TEXSURF_FORMAT_R32F, .width = SIZE,
                                                 .height = SIZE, .levels = TEXSURF_LEVELS_ALL),
                              &array, &err));
    must(texsurf_texture_create(
        array, TEXSURF_SAMPLER(.mip_filter = TEXSURF_MIP_FILTER_NEAREST, .normalized = 1), NULL,
        &texture, &err));

    CUgraphExec frame = record_frame(array, texture);
    for (int i = 0; i < 3; i++)
        run_frame(frame);
    CU(cuGraphExecDestroy(frame)); /* First: a graph does not keep our objects alive. */

    texsurf_context_release(context);
    texsurf_array_release(array);
    expect_near("the count of ended loans", stopped, 0, 0);
    texsurf_texture_release(texture);
    expect_near("the count of ended loans", stopped, 1, 0);
    return EXIT_SUCCESS;
}
