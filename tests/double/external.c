/* Memory that the driver exports and imports again, and chains in it. Those share no bytes here. */
#include "double/books.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct CUextMemory_st {
    record base;
    size_t size;
} shareable;

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size,
                     const CUmemAllocationProp *prop, unsigned long long flags)
{
    CALL(CONTEXT | UNSAFE);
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

CUresult cuImportExternalMemory(CUexternalMemory *extMem_out,
                                const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *memHandleDesc)
{
    CALL(CONTEXT | UNSAFE);
    struct stat file;
    if (fstat(memHandleDesc->handle.fd, &file) != 0 || (uint64_t)file.st_size < memHandleDesc->size)
        return mistake("the descriptor has no memory of that size");
    close(memHandleDesc->handle.fd);
    *extMem_out = open_record(KIND_SHAREABLE, sizeof **extMem_out);
    (*extMem_out)->size = memHandleDesc->size;
    return CUDA_SUCCESS;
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
    return open_chain(wanted, mipmap);
}
