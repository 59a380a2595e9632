/* Linear memory of every kind, all of it on the host. */
#include "double/books.h"

enum {
    ALIGNMENT = 512
};

static uint64_t capacity = 1 << 30;

void double_set_capacity(uint64_t bytes)
{
    CONTROL();
    capacity = bytes;
}

static uint64_t free_bytes(void)
{
    uint64_t used = 0;
    for (kind kind = 0; kind < KINDS; kind++) {
        FOR_EACH(found, kind)
        {
            if (found->device_bytes && found->context->device == current_context()->device)
                used += found->device_bytes;
        }
    }
    return used < capacity ? capacity - used : 0;
}

bool has_room(uint64_t bytes)
{
    return bytes <= free_bytes();
}

memory *find_memory(CUdeviceptr address)
{
    FOR_EACH(record, KIND_MEMORY)
    {
        memory *found = (memory *)record;
        if (address - found->start < found->size)
            return found;
    }
    return NULL;
}

static memory *open_memory(memory_kind kind, void *start, size_t size)
{
    memory *opened = open_record(KIND_MEMORY, sizeof *opened);
    opened->kind = kind;
    opened->start = (uintptr_t)start;
    opened->size = size;
    return opened;
}

CUresult allocate_memory(memory_kind kind, size_t size, CUdeviceptr *out)
{
    if (size == 0)
        return mistake("the size is 0");
    void *data;
    if ((kind == MEMORY_PINNED ? size > capacity : !has_room(size)) ||
        posix_memalign(&data, ALIGNMENT, size) != 0)
        return CUDA_ERROR_OUT_OF_MEMORY;

    memory *opened = open_memory(kind, memset(data, 0xDB, size), size);
    opened->base.data = data;
    opened->base.device_bytes = kind == MEMORY_PINNED ? 0 : size;
    *out = opened->start;
    return CUDA_SUCCESS;
}

void double_map(void *address, size_t size)
{
    CONTROL();
    open_memory(MEMORY_MAPPED, address, size);
}

static CUresult free_memory(CUdeviceptr address, bool pinned, CUresult outcome)
{
    memory *found = find_memory(address);
    if (!found || found->start != address || (found->kind == MEMORY_PINNED) != pinned)
        return mistake("no allocation of that kind starts there");
    return destroy(found, KIND_MEMORY, outcome);
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice dev)
{
    CALL(STARTED);
    (void)dev;
    *bytes = capacity;
    return CUDA_SUCCESS;
}

CUresult cuMemGetInfo_v2(size_t *free, size_t *total)
{
    CALL(CONTEXT);
    *free = free_bytes();
    *total = capacity;
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc_v2(CUdeviceptr *dptr, size_t bytesize)
{
    CALL(CONTEXT | UNSAFE);
    return allocate_memory(MEMORY_DEVICE, bytesize, dptr);
}

CUresult cuMemAllocManaged(CUdeviceptr *dptr, size_t bytesize, unsigned flags)
{
    CALL(CONTEXT | UNSAFE);
    (void)flags;
    return allocate_memory(MEMORY_MANAGED, bytesize, dptr);
}

CUresult cuMemAllocPitch_v2(CUdeviceptr *dptr, size_t *pPitch, size_t WidthInBytes, size_t Height,
                            unsigned ElementSizeBytes)
{
    CALL(CONTEXT | UNSAFE);
    if (ElementSizeBytes != 4 && ElementSizeBytes != 8 && ElementSizeBytes != 16)
        return mistake("elements have %u bytes", ElementSizeBytes);
    *pPitch = (WidthInBytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return allocate_memory(MEMORY_DEVICE, *pPitch * Height, dptr);
}

CUresult cuMemFree_v2(CUdeviceptr dptr)
{
    CALL(CONTEXT | UNSAFE | WAITS | UNDOES);
    return free_memory(dptr, false, this_call.outcome);
}

CUresult cuMemAllocAsync(CUdeviceptr *dptr, size_t bytesize, CUstream hStream)
{
    CALL(CONTEXT | UNSAFE);
    if (poses_as("poolless"))
        return CUDA_ERROR_NOT_SUPPORTED;
    return find_stream(hStream) ? allocate_memory(MEMORY_POOLED, bytesize, dptr)
                                : CUDA_ERROR_INVALID_HANDLE;
}

/* It keeps what is freed, up to its threshold, and counts that as its own device_bytes. */
struct CUmemPoolHandle_st {
    record base;
    uint64_t threshold;
};

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *poolProps)
{
    CALL(CONTEXT | UNSAFE);
    if (poses_as("poolless"))
        return CUDA_ERROR_NOT_SUPPORTED;
    if (poolProps->location.id != current_context()->device)
        return mistake("the pool is for another device");
    *pool = open_record(KIND_POOL, sizeof **pool);
    return CUDA_SUCCESS;
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attr, void *value)
{
    CALL(CONTEXT | UNSAFE);
    if (attr == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD)
        pool->threshold = *(cuuint64_t *)value;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t minBytesToKeep)
{
    CALL(CONTEXT | UNSAFE | UNDOES);
    if (is_usable(pool, KIND_POOL) && pool->base.device_bytes > minBytesToKeep)
        pool->base.device_bytes = minBytesToKeep;
    return this_call.outcome;
}

CUresult cuMemPoolDestroy(CUmemoryPool pool)
{
    CALL(CONTEXT | UNSAFE | UNDOES);
    return destroy(pool, KIND_POOL, this_call.outcome);
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *dptr, size_t bytesize, CUmemoryPool pool,
                                 CUstream hStream)
{
    CALL(CONTEXT | UNSAFE);
    CUstream stream = find_stream(hStream);
    if (!stream || !is_usable(pool, KIND_POOL) || stream->capture)
        return mistake("a graph with such a node cannot be cloned");
    pool->base.device_bytes -=
        bytesize < pool->base.device_bytes ? bytesize : pool->base.device_bytes;
    CUresult result = allocate_memory(MEMORY_POOLED, bytesize, dptr);
    if (result == CUDA_SUCCESS)
        find_memory(*dptr)->pool = pool;
    return result;
}

CUresult cuMemFreeAsync(CUdeviceptr dptr, CUstream hStream)
{
    CALL(CONTEXT | UNSAFE | UNDOES);
    if (poses_as("poolless"))
        return CUDA_ERROR_NOT_SUPPORTED;
    memory *found = find_memory(dptr);
    if (!found || found->start != dptr || found->kind > MEMORY_POOLED)
        return mistake("no device allocation starts there");
    if (is_used_elsewhere(&found->base, find_stream(hStream)))
        mistake("work on another stream still uses the memory");
    if (found->pool && found->pool->base.device_bytes + found->size <= found->pool->threshold)
        found->pool->base.device_bytes += found->size;
    close_record(&found->base);
    return this_call.outcome;
}

CUresult cuMemHostAlloc(void **pp, size_t bytesize, unsigned Flags)
{
    CALL(CONTEXT | UNSAFE);
    (void)Flags;
    CUdeviceptr address = 0;
    CUresult result = allocate_memory(MEMORY_PINNED, bytesize, &address);
    *pp = (void *)(uintptr_t)address;
    return result;
}

CUresult cuMemFreeHost(void *p)
{
    CALL(CONTEXT | UNSAFE | WAITS | UNDOES);
    return free_memory((uintptr_t)p, true, this_call.outcome);
}

static CUresult get_attribute(const memory *found, CUpointer_attribute name, CUdeviceptr address,
                              void *out)
{
    bool pinned = found->kind == MEMORY_PINNED;
    bool reachable = pinned || found->base.context->device == current_context()->device;
    switch (name) {
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        *(unsigned *)out = pinned ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
        break;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
        *(unsigned *)out = found->kind == MEMORY_MANAGED;
        break;
    case CU_POINTER_ATTRIBUTE_CONTEXT:
        *(CUcontext *)out = found->kind == MEMORY_DEVICE || pinned ? found->base.context : NULL;
        break;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        *(int *)out = found->base.context->device;
        break;
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
        *(CUdeviceptr *)out = reachable ? address : 0;
        break;
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        *(void **)out = pinned ? (void *)(uintptr_t)address : NULL;
        break;
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR:
        *(CUdeviceptr *)out = found->start;
        break;
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
    case CU_POINTER_ATTRIBUTE_MAPPING_SIZE:
        *(size_t *)out = found->size;
        break;
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
        *(void **)out = found->kind == MEMORY_POOLED ? &capacity : NULL;
        break;
    default:
        return mistake("the double lacks attribute %d", name);
    }
    return CUDA_SUCCESS;
}

/* Of an address that it does not know, it writes nothing. */
CUresult cuPointerGetAttributes(unsigned numAttributes, CUpointer_attribute *attributes,
                                void **data, CUdeviceptr ptr)
{
    CALL(CONTEXT);
    const memory *found = find_memory(ptr);
    CUresult result = CUDA_SUCCESS;
    for (unsigned i = 0; found && i < numAttributes && result == CUDA_SUCCESS; i++)
        result = get_attribute(found, attributes[i], ptr, data[i]);
    return result;
}
