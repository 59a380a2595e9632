/* Memory and semaphores that go by descriptors. What lies over one memory shares no bytes here. */
#include "double/books.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct CUextMemory_st {
    record base;
    size_t size;
    bool is_dedicated;
} shareable;

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size,
                     const CUmemAllocationProp *prop, unsigned long long flags)
{
    CALL(CONTEXT | UNSAFE);
    if (prop->allocFlags.usage == CU_MEM_CREATE_USAGE_TILE_POOL)
        return open_tile_pool(handle, size, prop);
    if (flags || size % (2 << 20) != 0 || prop->location.id != current_context()->device)
        return mistake("the size is ragged, or the device is another");
    if (!has_room(size))
        return CUDA_ERROR_OUT_OF_MEMORY;
    shareable *created = open_record(KIND_SHAREABLE, sizeof *created);
    created->size = size;
    *handle = (uintptr_t)created;
    return CUDA_SUCCESS;
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle)
{
    CALL(CONTEXT | UNSAFE | UNDOES);
    return destroy((void *)(uintptr_t)handle, KIND_SHAREABLE, this_call.outcome);
}

/* The descriptor is an empty file of the memory's size. */
CUresult cuMemExportToShareableHandle(void *shareableHandle, CUmemGenericAllocationHandle handle,
                                      CUmemAllocationHandleType handleType,
                                      unsigned long long flags)
{
    CALL(CONTEXT | UNSAFE);
    const shareable *exported = (void *)(uintptr_t)handle;
    if (!is_usable(exported, KIND_SHAREABLE) || flags ||
        handleType != CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR)
        return mistake("no descriptor is asked for");
    int file = *(int *)shareableHandle = memfd_create("shareable", MFD_CLOEXEC);
    return ftruncate(file, (off_t)exported->size) == 0 ? CUDA_SUCCESS : CUDA_ERROR_OPERATING_SYSTEM;
}

static CUresult import_memory(CUexternalMemory *out, const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *desc)
{
    CALL_AS("cuImportExternalMemory", CONTEXT | UNSAFE);
    struct stat file;
    if (fstat(desc->handle.fd, &file) != 0 || file.st_size == 0)
        return CUDA_ERROR_UNKNOWN;
    *out = open_record(KIND_SHAREABLE, sizeof **out);
    (*out)->size = desc->size < (uint64_t)file.st_size ? desc->size : (uint64_t)file.st_size;
    (*out)->is_dedicated = desc->flags & CUDA_EXTERNAL_MEMORY_DEDICATED;
    logged.import = *desc;
    return CUDA_SUCCESS;
}

/* As on a GPU, it takes any size, and closes even a descriptor that it does not know. */
CUresult cuImportExternalMemory(CUexternalMemory *extMem_out,
                                const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *memHandleDesc)
{
    CUresult result = import_memory(extMem_out, memHandleDesc);
    if (result == CUDA_SUCCESS || result == CUDA_ERROR_UNKNOWN)
        close(memHandleDesc->handle.fd);
    return result;
}

CUresult cuDestroyExternalMemory(CUexternalMemory extMem)
{
    CALL(CONTEXT | UNSAFE | UNDOES);
    return destroy(extMem, KIND_SHAREABLE, this_call.outcome);
}

CUresult
cuExternalMemoryGetMappedMipmappedArray(CUmipmappedArray *mipmap, CUexternalMemory extMem,
                                        const CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC *mipmapDesc)
{
    CALL(CONTEXT | UNSAFE);
    if (!is_usable(extMem, KIND_SHAREABLE))
        return CUDA_ERROR_INVALID_HANDLE;
    double_array wanted = {NULL, mipmapDesc->arrayDesc, mipmapDesc->numLevels, true,
                           mipmapDesc->offset};
    if (wanted.offset + chain_bytes(&wanted) > extMem->size)
        return mistake("the chain runs past the memory");
    if (wanted.offset && extMem->is_dedicated)
        return mistake("the chain is at an offset in dedicated memory");
    return open_chain(wanted, mipmap);
}

CUresult cuExternalMemoryGetMappedBuffer(CUdeviceptr *devPtr, CUexternalMemory extMem,
                                         const CUDA_EXTERNAL_MEMORY_BUFFER_DESC *bufferDesc)
{
    CALL(CONTEXT | UNSAFE);
    if (!is_usable(extMem, KIND_SHAREABLE))
        return CUDA_ERROR_INVALID_HANDLE;
    if (bufferDesc->offset + bufferDesc->size > extMem->size)
        return CUDA_ERROR_INVALID_VALUE;
    logged.imported_buffer = *bufferDesc;
    return allocate_memory(MEMORY_DEVICE, bufferDesc->size, devPtr);
}

struct CUextSemaphore_st {
    record base;
    CUexternalSemaphoreHandleType type;
};

/* Any empty file stands for a semaphore. */
CUresult cuImportExternalSemaphore(CUexternalSemaphore *extSem_out,
                                   const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *semHandleDesc)
{
    CALL(CONTEXT | UNSAFE);
    struct stat file;
    if (fstat(semHandleDesc->handle.fd, &file) != 0 || file.st_size != 0)
        return CUDA_ERROR_UNKNOWN;
    close(semHandleDesc->handle.fd);
    *extSem_out = open_record(KIND_SEMAPHORE, sizeof **extSem_out);
    (*extSem_out)->type = semHandleDesc->type;
    return CUDA_SUCCESS;
}

CUresult cuDestroyExternalSemaphore(CUexternalSemaphore extSem)
{
    CALL(CONTEXT | UNSAFE | WAITS | UNDOES);
    return destroy(extSem, KIND_SEMAPHORE, this_call.outcome);
}

/* No wait holds a stream up here. */
static CUresult queue_semaphore(CUexternalSemaphore semaphore, bool signals, uint64_t value,
                                CUstream handle)
{
    CUstream stream = find_stream(handle);
    if (!stream || !is_usable(semaphore, KIND_SEMAPHORE))
        return CUDA_ERROR_INVALID_HANDLE;
    queue_use(stream, &semaphore->base);
    LOG(semaphores, semaphore, (double_semaphore){semaphore->type, signals, value, handle});
    return CUDA_SUCCESS;
}

CUresult cuSignalExternalSemaphoresAsync(const CUexternalSemaphore *extSemArray,
                                         const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS *paramsArray,
                                         unsigned numExtSems, CUstream stream)
{
    CALL(CONTEXT);
    return numExtSems == 1
               ? queue_semaphore(*extSemArray, true, paramsArray->params.fence.value, stream)
               : mistake("%u semaphores", numExtSems);
}

CUresult cuWaitExternalSemaphoresAsync(const CUexternalSemaphore *extSemArray,
                                       const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS *paramsArray,
                                       unsigned numExtSems, CUstream stream)
{
    CALL(CONTEXT);
    return numExtSems == 1
               ? queue_semaphore(*extSemArray, false, paramsArray->params.fence.value, stream)
               : mistake("%u semaphores", numExtSems);
}
