#include "cuda/runtime/pointer.h"

#include <sys/uio.h>
#include <unistd.h>

/* The driver leaves zeros for an address that it does not know. */
typedef struct attributes {
    unsigned type;
    unsigned managed;
    int device;
    CUcontext context;
    void *pool;
    CUdeviceptr device_pointer; /* 0 if this device has no access. */
    void *host_pointer;
    CUdeviceptr start; /* Of the allocation; for mapped virtual memory, of the reservation. */
    size_t size;
    CUdeviceptr chunk_start;
    size_t chunk_size;
} attributes;

static texsurf_status query(uint64_t address, attributes *out, texsurf_error *err)
{
    CUpointer_attribute names[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE,    CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_CONTEXT,
        CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
        CU_POINTER_ATTRIBUTE_HOST_POINTER,   CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
        CU_POINTER_ATTRIBUTE_RANGE_SIZE,     CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR,
        CU_POINTER_ATTRIBUTE_MAPPING_SIZE,
    };
    void *values[] = {&out->type, &out->managed,        &out->device,       &out->context,
                      &out->pool, &out->device_pointer, &out->host_pointer, &out->start,
                      &out->size, &out->chunk_start,    &out->chunk_size};
    *out = (attributes){0};
    return txs_driver_status(
        txs_cu.pointer_get_attributes(TXS_COUNT(names), names, values, address),
        "look up an address", err);
}

static txs_residence residence_of(const texsurf_context *context, const attributes *found)
{
    if (found->managed)
        return TXS_MANAGED;
    if (found->type == CU_MEMORYTYPE_HOST)
        return TXS_PINNED;
    if (found->type == 0)
        return TXS_PAGEABLE;
    return found->device == context->device ? TXS_THIS_DEVICE : TXS_OTHER_DEVICE;
}

/* Mapped virtual memory is the one kind that no context or pool owns. */
static bool is_chunk(const attributes *found)
{
    return found->type != 0 && !found->context && !found->pool && !found->managed;
}

/* What its owner calls one allocation is as many chunks as adjoin and can be reached alike. */
static texsurf_status walk_chunks(uint64_t address, attributes chunk, uint64_t *bytes,
                                  texsurf_error *err)
{
    bool reachable = chunk.device_pointer != 0;
    for (uint64_t at = address; at - chunk.chunk_start < chunk.chunk_size;) {
        at = chunk.chunk_start + chunk.chunk_size;
        if (at - address >= *bytes)
            break;
        TXS_TRY(query(at, &chunk, err));
        if (!is_chunk(&chunk) || (reachable && !chunk.device_pointer)) {
            *bytes = at - address;
            break;
        }
    }
    return TEXSURF_OK;
}

texsurf_status txs_pointer_find(const texsurf_context *context, uint64_t address, uint64_t wanted,
                                txs_pointer *out, texsurf_error *err)
{
    attributes first;
    TXS_TRY(query(address, &first, err));
    *out = (txs_pointer){
        .residence = residence_of(context, &first),
        .for_kernels = first.device_pointer,
        .for_host = first.host_pointer,
        .available = wanted,
    };
    if (is_chunk(&first))
        return walk_chunks(address, first, &out->available, err);

    /* Registered memory may have one address for the host and another for kernels. */
    if (out->residence != TXS_PAGEABLE && address - first.start < first.size)
        out->available = first.size - (address - first.start);
    return TEXSURF_OK;
}

static texsurf_status judge(const char *name, uint64_t address, uint64_t wanted,
                            const txs_pointer *found, texsurf_error *err)
{
    if (found->residence == TXS_PAGEABLE)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_KIND,
                             "%s is at 0x%" PRIx64 ", which is pageable host memory, or freed; the "
                             "GPU cannot reach it: use a buffer, or for a copy the host field",
                             name, address);
    if (found->residence == TXS_THIS_DEVICE && !found->for_kernels)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_KIND,
                             "%s is at 0x%" PRIx64 ", which is mapped, but closed to this GPU: "
                             "call cuMemSetAccess",
                             name, address);
    if (found->available < wanted)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_BOUNDS,
                             "%s needs %" PRIu64 " bytes from 0x%" PRIx64 "; its allocation has "
                             "%" PRIu64 " there: allocate more, or use fewer",
                             name, wanted, address, found->available);
    return TEXSURF_OK;
}

texsurf_status txs_pointer_require(const texsurf_context *context, const char *name,
                                   uint64_t address, uint64_t wanted, txs_pointer *out,
                                   texsurf_error *err)
{
    TXS_TRY(txs_pointer_find(context, address, wanted, out, err));
    return judge(name, address, wanted, out, err);
}

static bool host_can_read(uint64_t address)
{
    char byte;
    struct iovec to = {&byte, 1};
    struct iovec from = {(void *)(uintptr_t)address, 1};
    return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1;
}

texsurf_status txs_pointer_require_on(const texsurf_context *context, CUstream stream,
                                      const char *name, uint64_t address, uint64_t wanted,
                                      txs_pointer *out, texsurf_error *err)
{
    TXS_TRY(txs_pointer_find(context, address, wanted, out, err));
    bool capturing = false;
    if (out->residence == TXS_PAGEABLE)
        TXS_TRY(txs_is_capturing(stream, &capturing, err));
    if (capturing && !host_can_read(address))
        *out = (txs_pointer){TXS_THIS_DEVICE, .for_kernels = address, .available = wanted};
    return judge(name, address, wanted, out, err);
}
