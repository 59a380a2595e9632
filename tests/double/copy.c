/* The driver's copies, which really move the bytes. */
#include "double/books.h"

/* CUDA_MEMCPY3D and CUDA_MEMCPY3D_PEER have these fields in common. */
#define OPERAND(copy, prefix)                                                                      \
    (double_operand)                                                                               \
    {                                                                                              \
        (copy)->prefix##MemoryType, (copy)->prefix##Array,                                         \
            (copy)->prefix##MemoryType == CU_MEMORYTYPE_HOST ? (uintptr_t)(copy)->prefix##Host     \
                                                             : (copy)->prefix##Device,             \
            {(copy)->prefix##XInBytes, (copy)->prefix##Y, (copy)->prefix##Z},                      \
            (copy)->prefix##Pitch, (copy)->prefix##Height                                          \
    }

#define EXTENT(copy) ((size_t[]){(copy)->WidthInBytes, (copy)->Height, (copy)->Depth})

static char *row_at(const double_operand *operand, size_t y, size_t z)
{
    size_t row = (operand->origin[2] + z) * operand->height + operand->origin[1] + y;
    return (char *)(uintptr_t)operand->address + row * operand->pitch + operand->origin[0];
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
    if (capture_forbids_unsafe_calls())
        return mistake("pageable memory is copied during a capture, in a mode that is not relaxed");
    return stream->capture ? mistake("a graph would keep pageable memory") : CUDA_SUCCESS;
}

static CUresult use_array(CUstream stream, double_operand *operand, const size_t extent[3])
{
    CUarray array = operand->array;
    if (!array || !array->base.alive)
        return mistake("no live array");
    const size_t size[3] = {array->row_bytes, array->rows, array->slices};
    for (int axis = 0; axis < 3; axis++) {
        if (operand->origin[axis] + extent[axis] > size[axis])
            return mistake("the copy leaves the array on axis %d", axis);
    }
    operand->address = (uintptr_t)array->base.data;
    operand->pitch = array->row_bytes;
    operand->height = array->rows;
    queue_use(stream, &array->base);
    return CUDA_SUCCESS;
}

static CUresult use_operand(CUstream stream, double_operand *operand, const size_t extent[3])
{
    if (operand->type == CU_MEMORYTYPE_ARRAY)
        return use_array(stream, operand, extent);
    if (operand->pitch < extent[0] || operand->height < extent[1])
        return mistake("the pitch or the height is less than the copy's");
    return use_memory(stream, (uintptr_t)row_at(operand, 0, 0),
                      (uintptr_t)row_at(operand, extent[1] - 1, extent[2] - 1) + extent[0]);
}

static bool is_tiled(const double_operand *operand)
{
    return operand->type == CU_MEMORYTYPE_ARRAY && operand->array && operand->array->tiles;
}

static void copy_row(const double_operand *to, const double_operand *from, size_t y, size_t z,
                     size_t bytes)
{
    char *row = is_tiled(from) ? allocate(bytes) : row_at(from, y, z);
    if (is_tiled(from))
        move_tiled_row(from, y, z, row, bytes, false);
    if (is_tiled(to))
        move_tiled_row(to, y, z, row, bytes, true);
    else
        memcpy(row_at(to, y, z), row, bytes);
    if (is_tiled(from))
        free(row);
}

static CUresult copy(const char *function, double_operand to, double_operand from,
                     const size_t extent[3], CUstream handle)
{
    LOG(copies, copy, (double_copy){function, handle, to, from, {extent[0], extent[1], extent[2]}});
    CUstream stream = find_stream(handle);
    if (!stream || !extent[0] || !extent[1] || !extent[2])
        return mistake("the copy is empty");
    if (use_operand(stream, &to, extent) || use_operand(stream, &from, extent))
        return CUDA_ERROR_INVALID_VALUE;
    for (size_t z = 0; z < extent[2] && !stream->capture; z++) {
        for (size_t y = 0; y < extent[1]; y++)
            copy_row(&to, &from, y, z, extent[0]);
    }
    return CUDA_SUCCESS;
}

CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t ByteCount, CUstream hStream)
{
    CALL(CONTEXT);
    return copy(__func__, (double_operand){.address = dst, .pitch = ByteCount, .height = 1},
                (double_operand){.address = src, .pitch = ByteCount, .height = 1},
                (size_t[]){ByteCount, 1, 1}, hStream);
}

CUresult cuMemcpy3DAsync_v2(const CUDA_MEMCPY3D *pCopy, CUstream hStream)
{
    CALL(CONTEXT);
    return copy(__func__, OPERAND(pCopy, dst), OPERAND(pCopy, src), EXTENT(pCopy), hStream);
}

CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *pCopy, CUstream hStream)
{
    CALL(CONTEXT);
    if ((pCopy->srcArray && pCopy->srcArray->base.context != pCopy->srcContext) ||
        (pCopy->dstArray && pCopy->dstArray->base.context != pCopy->dstContext))
        return mistake("an array is not of the context named");
    return copy(__func__, OPERAND(pCopy, dst), OPERAND(pCopy, src), EXTENT(pCopy), hStream);
}

static CUresult fill(const char *function, CUdeviceptr start, const void *value, size_t value_bytes,
                     size_t count, CUstream handle)
{
    size_t bytes = count * value_bytes;
    LOG(copies, copy,
        (double_copy){function,
                      handle,
                      {.address = start, .pitch = bytes, .height = 1},
                      .extent = {bytes, 1, 1}});
    CUstream stream = find_stream(handle);
    if (!stream || !find_memory(start) || use_memory(stream, start, start + bytes))
        return mistake("the memory is not the driver's");
    for (size_t i = 0; i < bytes && !stream->capture; i++)
        ((char *)(uintptr_t)start)[i] = ((const char *)value)[i % value_bytes];
    return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream hStream)
{
    CALL(CONTEXT);
    return fill(__func__, dstDevice, &uc, sizeof uc, N, hStream);
}

CUresult cuMemsetD32Async(CUdeviceptr dstDevice, unsigned ui, size_t N, CUstream hStream)
{
    CALL(CONTEXT);
    return fill(__func__, dstDevice, &ui, sizeof ui, N, hStream);
}
