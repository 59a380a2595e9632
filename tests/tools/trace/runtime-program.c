/*
 * A program on the CUDA runtime that knows nothing of texsurf. trace-gpu.py expects its calls.
 *
 *     runtime-program mistakes|crowd|child
 */
#include <cuda_runtime_api.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    THREADS = 8,
    ROUNDS = 50
};

static const struct cudaChannelFormatDesc floats = {32, 0, 0, 0, cudaChannelFormatKindFloat};
static char host[1 << 16];

static void bind(struct cudaResourceDesc resource, struct cudaTextureDesc sampler)
{
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &sampler, NULL);
}

static void make_bad_arrays(void)
{
    cudaArray_t array;
    cudaMallocArray(&array,
                    &(struct cudaChannelFormatDesc){8, 8, 8, 0, cudaChannelFormatKindUnsigned}, 4,
                    4, 0);
    cudaMallocArray(&array,
                    &(struct cudaChannelFormatDesc){8, 16, 0, 0, cudaChannelFormatKindUnsigned}, 4,
                    4, 0);
    cudaMalloc3DArray(&array, &floats, (struct cudaExtent){4, 5, 6}, cudaArrayCubemap);
    cudaMalloc3DArray(&array, &floats, (struct cudaExtent){4, 400000, 6}, 0);
}

static void make_copies(cudaArray_t array)
{
    cudaMemcpy2DToArray(array, 0, 0, host, 256, 256, 32, cudaMemcpyHostToDevice);
    cudaMemcpy2DToArray(array, 0, 0, host, 64, 256, 32, cudaMemcpyHostToDevice);
    cudaMemcpy2DFromArray(host, 256, array, 0, 0, 256, 33, cudaMemcpyDeviceToHost);

    struct cudaMemcpy3DParms copy = {.srcPtr = {host, 256, 64, 32},
                                     .dstArray = array,
                                     .extent = {64, 0, 1},
                                     .kind = cudaMemcpyHostToDevice};
    cudaMemcpy3D(&copy);
    copy.extent = (struct cudaExtent){256, 32, 1};
    copy.srcPtr.pitch = 1024;
    cudaMemcpy3D(&copy);
}

static void make_textures(cudaArray_t array)
{
    const struct cudaTextureDesc clamped = {
        .addressMode = {cudaAddressModeClamp, cudaAddressModeClamp}};
    struct cudaResourceDesc resource = {.res.array.array = array};
    struct cudaTextureDesc normalizing = clamped;
    normalizing.readMode = cudaReadModeNormalizedFloat;
    bind(resource, clamped);
    bind(resource, (struct cudaTextureDesc){0});
    bind(resource, normalizing);

    void *memory;
    cudaMalloc(&memory, 4096);
    resource = (struct cudaResourceDesc){.resType = cudaResourceTypePitch2D,
                                         .res.pitch2D = {memory, floats, 30, 4, 120}};
    bind(resource, clamped);
    resource.res.pitch2D.pitchInBytes = 128;
    resource.res.pitch2D.height = 33;
    bind(resource, clamped);
}

static void make_mistakes(void)
{
    cudaArray_t array;
    cudaMallocArray(&array, &floats, 64, 32, 0);
    make_bad_arrays();
    make_copies(array);
    make_textures(array);

    cudaMipmappedArray_t chain;
    cudaArray_t level;
    cudaSurfaceObject_t surface;
    cudaMallocMipmappedArray(&chain, &floats, (struct cudaExtent){16, 16, 0}, 5,
                             cudaArraySurfaceLoadStore);
    cudaGetMipmappedArrayLevel(&level, chain, 1);
    cudaCreateSurfaceObject(&surface, &(struct cudaResourceDesc){.res.array.array = level});
    cudaDestroySurfaceObject(surface);
    cudaFreeMipmappedArray(chain);

    /* The reset frees the first array, so the next does not add to the peak. */
    cudaDeviceReset();
    cudaMallocArray(&array, &floats, 64, 32, 0);
    cudaFreeArray(array);
}

/* The driver accepts each of these copies, and gets the first two wrong. */
static void meet_faults(void)
{
    const struct cudaChannelFormatDesc bytes = {8, 0, 0, 0, cudaChannelFormatKindUnsigned};
    cudaArray_t layers;
    cudaMalloc3DArray(&layers, &bytes, (struct cudaExtent){8, 8, 4}, cudaArrayLayered);
    cudaMemcpy3D(&(struct cudaMemcpy3DParms){.srcArray = layers,
                                             .dstArray = layers,
                                             .dstPos.z = 3,
                                             .extent = {8, 8, 1},
                                             .kind = cudaMemcpyDefault});

    cudaArray_t plane;
    void *device;
    void *pinned;
    cudaMallocArray(&plane, &bytes, 40001, 2, 0);
    cudaMalloc(&device, 1 << 20);
    cudaMallocHost(&pinned, 1 << 20);
    cudaMemcpy2DFromArray(device, 40001, plane, 0, 0, 40001, 2, cudaMemcpyDefault);
    cudaMemcpy2DFromArray(pinned, 40001, plane, 0, 0, 40001, 2, cudaMemcpyDefault);
    bind((struct cudaResourceDesc){.res.array.array = plane},
         (struct cudaTextureDesc){.addressMode = {cudaAddressModeClamp, cudaAddressModeClamp},
                                  .filterMode = cudaFilterModeLinear});
}

static void *churn(void *unused)
{
    for (int i = 0; i < ROUNDS; i++) {
        cudaArray_t array;
        cudaMallocArray(&array, &floats, 16, 16, 0);
        cudaFreeArray(array);
    }
    return unused;
}

int main(int argc, char **argv)
{
    const char *scene = argc > 1 ? argv[1] : "";
    if (strcmp(scene, "mistakes") == 0) {
        make_mistakes();
        puts("the program's own output");
        return 3;
    }
    if (strcmp(scene, "faults") == 0) {
        meet_faults();
        return 0;
    }
    if (strcmp(scene, "crowd") == 0 && fork() == 0)
        execl(argv[0], argv[0], "child", NULL);

    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, churn, NULL);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return strcmp(scene, "crowd") == 0 ? raise(SIGSEGV) : 0;
}
