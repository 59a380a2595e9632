/* Every kind of copy that the driver has for arrays, each of 12 bytes. trace-gpu.py expects them.
 */
#include <cuda.h>

#include <stdio.h>
#include <stdlib.h>

#define CU(call)                                                                                   \
    do {                                                                                           \
        if ((call) != CUDA_SUCCESS) {                                                              \
            fprintf(stderr, "%s failed\n", #call);                                                 \
            exit(EXIT_FAILURE);                                                                    \
        }                                                                                          \
    } while (0)

static CUcontext context;
static CUstream stream;
static CUarray array;
static CUdeviceptr device;
static void *pinned;

static void copy_rows(CUarray other)
{
    CU(cuMemcpyHtoA(array, 4, pinned, 12));
    CU(cuMemcpyHtoAAsync(array, 4, pinned, 12, stream));
    CU(cuMemcpyAtoH(pinned, array, 4, 12));
    CU(cuMemcpyAtoHAsync(pinned, array, 4, 12, stream));
    CU(cuMemcpyDtoA(array, 4, device, 12));
    CU(cuMemcpyAtoD(device, array, 4, 12));
    CU(cuMemcpyAtoA(other, 8, array, 4, 12));
}

#define FIELDS                                                                                     \
    .srcMemoryType = CU_MEMORYTYPE_DEVICE, .srcDevice = device,                                    \
    .dstMemoryType = CU_MEMORYTYPE_ARRAY, .dstArray = array, .dstXInBytes = 4, .WidthInBytes = 12, \
    .Height = 1

static void copy_boxes(void)
{
    CUgraph graph;
    CUgraphNode node;
    CU(cuMemcpy2D(&(CUDA_MEMCPY2D){FIELDS}));
    CU(cuMemcpy2DUnaligned(&(CUDA_MEMCPY2D){FIELDS}));
    CU(cuMemcpy2DAsync(&(CUDA_MEMCPY2D){FIELDS}, stream));
    CU(cuMemcpy3D(&(CUDA_MEMCPY3D){FIELDS, .Depth = 1}));
    CU(cuMemcpy3DPeer(
        &(CUDA_MEMCPY3D_PEER){FIELDS, .Depth = 1, .srcContext = context, .dstContext = context}));

    CU(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    CU(cuMemcpy3DAsync(&(CUDA_MEMCPY3D){FIELDS, .Depth = 1}, stream));
    CU(cuStreamEndCapture(stream, &graph));
    CU(cuGraphAddMemcpyNode(&node, graph, NULL, 0, &(CUDA_MEMCPY3D){FIELDS, .Depth = 1}, context));
    CU(cuGraphMemcpyNodeSetParams(node, &(CUDA_MEMCPY3D){FIELDS, .Depth = 1}));
    CU(cuGraphDestroy(graph));

#if CUDA_VERSION >= 13000
    CUDA_MEMCPY3D_BATCH_OP batched = {
        .src = {CU_MEMCPY_OPERAND_TYPE_POINTER, .op.ptr.ptr = device},
        .dst = {CU_MEMCPY_OPERAND_TYPE_ARRAY, .op.array = {array, {1, 0, 0}}},
        .extent = {3, 1, 1},
        .srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM,
    };
    CU(cuMemcpy3DBatchAsync(1, &batched, 0, stream));
#endif
}

int main(void)
{
    CUarray other;
    const CUDA_ARRAY_DESCRIPTOR desc = {16, 0, CU_AD_FORMAT_FLOAT, 1};
    CU(cuInit(0));
    CU(cuDevicePrimaryCtxRetain(&context, 0));
    CU(cuCtxSetCurrent(context));
    CU(cuStreamCreate(&stream, 0));
    CU(cuMemAlloc(&device, 12));
    CU(cuMemAllocHost(&pinned, 12));
    CU(cuArrayCreate(&array, &desc));
    CU(cuArrayCreate(&other, &desc));
    copy_rows(other);
    copy_boxes();
    CU(cuCtxSynchronize());
    CU(cuArrayDestroy(array));
    CU(cuArrayDestroy(other));
    return EXIT_SUCCESS;
}
