/* The driver's copies, which really move the bytes. */
#include "double/books.h"

/* One side, as CUDA_MEMCPY3D and CUDA_MEMCPY3D_PEER both describe it. */
typedef struct side {
    CUmemorytype type;
    CUarray array;
    CUdeviceptr address;
    size_t origin[3];
    size_t pitch;
    size_t height;
} side;

#define SIDE(copy, prefix)                                                                         \
    (side)                                                                                         \
    {                                                                                              \
        (copy)->prefix##MemoryType, (copy)->prefix##Array,                                         \
            (copy)->prefix##MemoryType == CU_MEMORYTYPE_HOST ? (uintptr_t)(copy)->prefix##Host     \
                                                             : (copy)->prefix##Device,             \
            {(copy)->prefix##XInBytes, (copy)->prefix##Y, (copy)->prefix##Z},                      \
            (copy)->prefix##Pitch, (copy)->prefix##Height                                          \
    }

#define EXTENT(copy) ((size_t[]){(copy)->WidthInBytes, (copy)->Height, (copy)->Depth})

static char *row_at(const side *side, size_t y, size_t z)
{
    size_t row = (side->origin[2] + z) * side->height + side->origin[1] + y;
    return (char *)(uintptr_t)side->address + row * side->pitch + side->origin[0];
}

/* Pageable memory is done with on return; all else stays in use. */
static CUresult use_memory(CUstream stream, CUdeviceptr start, CUdeviceptr end)
{
    for (memory *found = find_memory(start); found;) {
        queue_use(stream, &found->base);
        if (end <= found->start + found->size)
            return CUDA_SUCCESS;
        found = found->kind == MEMORY_MAPPED ? find_memory(found->start + found->size) : NULL;
        if (!found)
            return mistake("the copy runs past an allocation");
    }
    return stream->capture ? mistake("a graph would keep pageable memory") : CUDA_SUCCESS;
}

static CUresult use_array(CUstream stream, side *side, const size_t extent[3])
{
    CUarray array = side->array;
    if (!array || !array->base.alive)
        return mistake("no live array");
    const size_t size[3] = {array->row_bytes, array->rows, array->slices};
    for (int axis = 0; axis < 3; axis++) {
        if (side->origin[axis] + extent[axis] > size[axis])
            return mistake("the copy leaves the array on axis %d", axis);
    }
    side->address = (uintptr_t)array->base.data;
    side->pitch = array->row_bytes;
    side->height = array->rows;
    queue_use(stream, &array->base);
    return CUDA_SUCCESS;
}

static CUresult use_side(CUstream stream, side *side, const size_t extent[3])
{
    if (side->type == CU_MEMORYTYPE_ARRAY)
        return use_array(stream, side, extent);
    if (side->pitch < extent[0] || side->height < extent[1])
        return mistake("the pitch or the height is less than the copy's");
    return use_memory(stream, (uintptr_t)row_at(side, 0, 0),
                      (uintptr_t)row_at(side, extent[1] - 1, extent[2] - 1) + extent[0]);
}

static CUresult copy(side to, side from, const size_t extent[3], CUstream handle)
{
    CUstream stream = find_stream(handle);
    if (!stream || !extent[0] || !extent[1] || !extent[2])
        return mistake("the copy is empty");
    if (use_side(stream, &to, extent) || use_side(stream, &from, extent))
        return CUDA_ERROR_INVALID_VALUE;
    for (size_t z = 0; z < extent[2] && !stream->capture; z++) {
        for (size_t y = 0; y < extent[1]; y++)
            memcpy(row_at(&to, y, z), row_at(&from, y, z), extent[0]);
    }
    return CUDA_SUCCESS;
}

CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t ByteCount, CUstream hStream)
{
    CALL(CONTEXT);
    return copy((side){.address = dst, .pitch = ByteCount, .height = 1},
                (side){.address = src, .pitch = ByteCount, .height = 1},
                (size_t[]){ByteCount, 1, 1}, hStream);
}

CUresult cuMemcpy3DAsync_v2(const CUDA_MEMCPY3D *pCopy, CUstream hStream)
{
    CALL(CONTEXT);
    return copy(SIDE(pCopy, dst), SIDE(pCopy, src), EXTENT(pCopy), hStream);
}

CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *pCopy, CUstream hStream)
{
    CALL(CONTEXT);
    if ((pCopy->srcArray && pCopy->srcArray->base.context != pCopy->srcContext) ||
        (pCopy->dstArray && pCopy->dstArray->base.context != pCopy->dstContext))
        return mistake("an array is not of the context named");
    return copy(SIDE(pCopy, dst), SIDE(pCopy, src), EXTENT(pCopy), hStream);
}

CUresult cuMemsetD8Async(CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream hStream)
{
    CALL(CONTEXT);
    CUstream stream = find_stream(hStream);
    if (!stream || !find_memory(dstDevice) || use_memory(stream, dstDevice, dstDevice + N))
        return mistake("the memory is not the driver's");
    if (!stream->capture)
        memset((void *)(uintptr_t)dstDevice, uc, N);
    return CUDA_SUCCESS;
}
