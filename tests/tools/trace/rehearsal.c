/*
 * Plays a traced program and its agent, so that the command can be tested with no GPU.
 *
 *     rehearsal SCENE
 */
#include "trace/wire.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    THREADS = 8,
    ROUNDS = 200
};

static const uint64_t refused = UINT64_MAX;
static _Thread_local uint64_t context = 0xC0;
static atomic_uint_fast64_t last_serial;

static uint64_t announce(trace_record record)
{
    record.serial = ++last_serial;
    record.context = context;
    trace_send(getenv(TRACE_SOCKET_VARIABLE), &record);
    return record.serial;
}

static void answer(uint64_t serial, uint64_t handle)
{
    trace_record record = {
        .event = TRACE_RETURNED, .serial = serial, .returned = {handle == refused, handle}};
    snprintf(record.call, sizeof record.call, "%s",
             handle == refused ? "CUDA_ERROR_INVALID_VALUE" : "CUDA_SUCCESS");
    trace_send(getenv(TRACE_SOCKET_VARIABLE), &record);
}

static uint64_t array(size_t width, size_t height, unsigned channels, uint32_t levels)
{
    return announce((trace_record){
        .event = TRACE_ARRAY,
        .call = "create",
        .array = {{width, height, 0, CU_AD_FORMAT_FLOAT, channels, 0}, levels > 0, levels}});
}

static uint64_t texture(uint64_t on, CUaddress_mode mode)
{
    return announce((trace_record){.event = TRACE_TEXTURE,
                                   .call = "bind",
                                   .binding = {.resource.res.array.hArray = (CUarray)on,
                                               .sampler.addressMode = {mode, mode}}});
}

static uint64_t upload(uint64_t to, size_t width, bool in_texels)
{
    CUDA_MEMCPY3D fields = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                            .srcHost = &fields,
                            .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                            .dstArray = (CUarray)to,
                            .WidthInBytes = width,
                            .Height = 1,
                            .Depth = 1};
    return announce((trace_record){
        .event = TRACE_COPY, .call = "copy", .copy = {fields, .width_in_texels = in_texels}});
}

static uint64_t destroy(trace_event made_by, uint64_t handle)
{
    return announce(
        (trace_record){.event = TRACE_DESTROY, .call = "destroy", .destroy = {made_by, handle}});
}

static void start(void)
{
    announce((trace_record){.event = TRACE_STARTED, .call = "rehearsal"});
}

static void mistakes(void)
{
    answer(array(4, 4, 3, 0), refused);
    answer(array(64, 32, 1, 0), 0xA1);
    answer(texture(0xA1, CU_TR_ADDRESS_MODE_WRAP), 1);
    answer(array(16, 16, 4, 5), 0xA2);
    answer(announce((trace_record){.event = TRACE_LEVEL, .call = "level", .level = {0xA2, 2}}),
           0xA3);
    answer(upload(0xA3, 4, true), 0);
    answer(upload(0xA3, 5, true), refused);
    answer(destroy(TRACE_ARRAY, 0xA2), 0);
    answer(upload(0xA3, 16, false), refused);
    answer(destroy(TRACE_ARRAY, 0xA2), refused);
    context = 0xC1;
    answer(destroy(TRACE_TEXTURE, 1), refused);
    answer(array(8, 0, 1, 0), 0xA2);
    answer(destroy(TRACE_ARRAY, 0xA2), refused);
}

/* What only the agent can know: where memory lies, and that it was the runtime that refused. */
static void hidden_causes(void)
{
    answer(announce((trace_record){.event = TRACE_ARRAY,
                                   .array = {{40001, 2, 0, CU_AD_FORMAT_UNSIGNED_INT8, 1, 0}}}),
           0xA1);
    trace_record read = {.event = TRACE_COPY, .copy.target.kind = TEXSURF_STORAGE_DEVICE};
    read.copy.fields = (CUDA_MEMCPY3D){.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                                       .srcArray = (CUarray)0xA1,
                                       .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                                       .dstDevice = 512,
                                       .WidthInBytes = 40001,
                                       .Height = 2,
                                       .Depth = 1};
    trace_record bind = {.event = TRACE_TEXTURE,
                         .binding.resource.res.array.hArray = (CUarray)0xA1};
    bind.binding.sampler =
        (CUDA_TEXTURE_DESC){.filterMode = CU_TR_FILTER_MODE_LINEAR,
                            .flags = CU_TRSF_READ_AS_INTEGER | CU_TRSF_NORMALIZED_COORDINATES};

    read.copy.target.type = CU_MEMORYTYPE_HOST;
    answer(announce(read), 0);
    read.copy.target.type = CU_MEMORYTYPE_DEVICE;
    answer(announce(read), 0);
    answer(announce(bind), 1);
    bind.binding.by_runtime = true;
    answer(announce(bind), refused);
}

static uint64_t map(uint64_t offset, size_t depth, unsigned levels)
{
    return announce((trace_record){
        .event = TRACE_MAPPING,
        .mapping = {0xE1, {offset, {64, 64, depth, CU_AD_FORMAT_FLOAT, 1, 0}, levels, {0}}}});
}

static uint64_t signal_with(uint64_t semaphore, uint64_t value)
{
    return announce((trace_record){.event = TRACE_SIGNAL, .signal = {semaphore, value}});
}

/* The driver accepts all of it, but for the last call, in which the process aborts. */
static void sharing(void)
{
    answer(announce((trace_record){.event = TRACE_ARRAY,
                                   .array = {{64, 48, 0, CU_AD_FORMAT_NV12, 3, 0x100}}}),
           0xA1);
    answer(announce((trace_record){.event = TRACE_ARRAY,
                                   .array = {{64, 48, 0, (CUarray_format)0xa5, 4, 0x102}}}),
           0xA2);
    answer(announce((trace_record){.event = TRACE_SURFACE,
                                   .binding.resource.res.array.hArray = (CUarray)0xA2}),
           1);
    answer(announce((trace_record){.event = TRACE_MEMORY, .memory.desc.size = 1 << 16}), 0xE1);
    answer(map(1024, 0, 7), 0xA3);
    answer(map(16, 0, 1), 0xA4);
    answer(map(0, 1, 1), 0xA5);
    answer(map(60 << 10, 0, 1), refused);
    answer(announce((trace_record){.event = TRACE_SEMAPHORE, .is_timeline = true}), 0xF1);
    answer(announce((trace_record){.event = TRACE_SEMAPHORE}), 0xF2);
    answer(signal_with(0xF1, 220), 0);
    answer(signal_with(0xF1, 5), 0);
    answer(signal_with(0xF2, 0), 0);
    answer(signal_with(0xF2, 6), 0);
    map(0, 0, 0);
}

/* The same arrays on memory from Vulkan, and then on memory that the program has exported. */
static void aliases(void)
{
    trace_record short_chain = {
        .event = TRACE_MAPPING,
        .mapping = {0xE1, {0, {64, 64, 2, CU_AD_FORMAT_FLOAT, 1, CUDA_ARRAY3D_LAYERED}, 3, {0}}}};
    for (int own = 0; own < 2; own++) {
        answer(announce((trace_record){.event = TRACE_MEMORY,
                                       .memory = {.desc.size = 1 << 16, .is_own = own}}),
               0xE1);
        answer(announce(short_chain), 0xA1);
        answer(map(0, 1, 1), 0xA2);
        answer(map(16, 0, 1), 0xA3);
        answer(map(60 << 10, 0, 1), refused);
    }
}

/* A handle is given out again before its destroy has returned, and then a context ends. */
static void reuse(void)
{
    answer(array(100, 0, 1, 0), 0xA1);
    uint64_t slow = destroy(TRACE_ARRAY, 0xA1);
    answer(array(200, 0, 1, 0), 0xA1);
    answer(slow, 0);
    announce((trace_record){.event = TRACE_CONTEXT_ENDS});
    answer(array(150, 0, 1, 0), 0xA1);
    answer(destroy(TRACE_ARRAY, 0xA1), 0);
}

static uint64_t map_tile(uint64_t array, unsigned x, uint64_t pool, uint64_t slot)
{
    CUarrayMapInfo entry = {.resource.array = (CUarray)array,
                            .subresource.sparseLevel = {0, 0, x, 0, 0, 128, 128, 1},
                            .memOperationType =
                                pool ? CU_MEM_OPERATION_TYPE_MAP : CU_MEM_OPERATION_TYPE_UNMAP,
                            .memHandle.memHandle = pool,
                            .offset = slot << 16,
                            .deviceBitMask = 1};
    return announce((trace_record){.event = TRACE_TILES, .call = "map", .tiles.entry = entry});
}

static void tiles(void)
{
    answer(announce((trace_record){.event = TRACE_POOL, .pool.size = 2 << 20}), 0xB1);
    for (uint64_t handle = 0xA1; handle <= 0xA2; handle++) {
        unsigned flag = handle == 0xA1 ? CUDA_ARRAY3D_SPARSE : CUDA_ARRAY3D_DEFERRED_MAPPING;
        answer(announce((trace_record){.event = TRACE_ARRAY,
                                       .array = {{256, 128, 0, CU_AD_FORMAT_FLOAT, 1, flag}}}),
               handle);
        answer(map_tile(handle, 0, 0xB1, 32), refused);
        answer(upload(handle, 512, false), 0);
        answer(map_tile(handle, 0, 0xB1, 3), 0);
        answer(upload(handle, 512, false), 0);
        answer(map_tile(handle, 0, 0, 0), 0);
        answer(upload(handle, 512, false), 0);
    }
    answer(map_tile(0xA1, 64, 0xB1, 0), refused);
    answer(map_tile(0xA1, 0, 0xB2, 0), refused);
}

/* A sparse and a deferred array lose their memory under a texture, a surface, and neither. */
static void unmapping(void)
{
    answer(announce((trace_record){.event = TRACE_POOL, .pool.size = 2 << 20}), 0xB1);
    answer(array(4, 4, 1, 0), 0xA0);
    answer(texture(0xA0, CU_TR_ADDRESS_MODE_CLAMP), 9);
    for (uint64_t handle = 0xA1; handle <= 0xA2; handle++) {
        unsigned flags = CUDA_ARRAY3D_SURFACE_LDST |
                         (handle == 0xA1 ? CUDA_ARRAY3D_SPARSE : CUDA_ARRAY3D_DEFERRED_MAPPING);
        answer(announce((trace_record){.event = TRACE_ARRAY,
                                       .array = {{256, 128, 0, CU_AD_FORMAT_FLOAT, 1, flags}}}),
               handle);
        for (trace_event user = TRACE_TEXTURE; user <= TRACE_SURFACE; user++) {
            answer(map_tile(handle, 0, 0xB1, 0), 0);
            answer(announce((trace_record){.event = user,
                                           .binding.resource.res.array.hArray = (CUarray)handle}),
                   1);
            answer(map_tile(handle, 0, 0, 0), 0);
            answer(map_tile(handle, 0, 0xB1, 0), 0);
            answer(destroy(user, 1), 0);
            answer(map_tile(handle, 0, 0, 0), 0);
        }
    }
}

static void *churn(void *handle)
{
    for (int i = 0; i < ROUNDS; i++) {
        answer(array(4, 4, 1, 0), (uintptr_t)handle);
        answer(destroy(TRACE_ARRAY, (uintptr_t)handle), 0);
    }
    return NULL;
}

/* The child works only once its parent, which dies inside a call, has left it an orphan. */
static void crowd(void)
{
    pid_t parent = getpid();
    bool is_child = fork() == 0;
    while (is_child && getppid() == parent)
        usleep(10000);
    if (is_child)
        start();

    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, churn, (void *)(i + 1));
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    if (!is_child) {
        array(4, 4, 3, 0);
        raise(SIGKILL);
    }
}

int main(int argc, char **argv)
{
    const char *scene = argc > 1 ? argv[1] : "";
    if (strcmp(scene, "untraceable") == 0) {
        announce((trace_record){.event = TRACE_STARTED, .trouble = "CUPTI is taken"});
        return EXIT_SUCCESS;
    }
    start();
    if (strcmp(scene, "mistakes") == 0)
        mistakes();
    if (strcmp(scene, "hidden") == 0)
        hidden_causes();
    if (strcmp(scene, "sharing") == 0)
        sharing();
    if (strcmp(scene, "aliases") == 0)
        aliases();
    if (strcmp(scene, "tiles") == 0)
        tiles();
    if (strcmp(scene, "unmapping") == 0)
        unmapping();
    if (strcmp(scene, "reuse") == 0)
        reuse();
    for (size_t i = 0; strcmp(scene, "loop") == 0 && i < ROUNDS; i++) {
        answer(array(1 + i, 4, 3, 0), refused);
        if (i == 9)
            answer(destroy(TRACE_ARRAY, 0xA1), refused);
    }
    if (strcmp(scene, "crowd") == 0)
        crowd();
    return EXIT_SUCCESS;
}
