#include "cuda/pointer.h"

/* The driver leaves zeros for an address that it does not know. */
typedef struct attributes {
    unsigned type;
    unsigned managed;
    unsigned plain_allocation;
    int device;
    CUdeviceptr device_pointer;
    void *host_pointer;
    CUdeviceptr start;
    size_t size;
    void *pool;
} attributes;

static texsurf_status query(uint64_t address, attributes *out, texsurf_error *err)
{
    CUpointer_attribute names[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
        CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
        CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
        CU_POINTER_ATTRIBUTE_HOST_POINTER,
        CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
        CU_POINTER_ATTRIBUTE_RANGE_SIZE,
        CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE,
    };
    void *values[] = {&out->type,   &out->managed,        &out->plain_allocation,
                      &out->device, &out->device_pointer, &out->host_pointer,
                      &out->start,  &out->size,           &out->pool};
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

/* Anything else is mapped virtual memory, where one allocation may be many chunks. */
static bool is_whole_allocation(const attributes *found)
{
    return found->plain_allocation || found->managed || found->pool ||
           found->type == CU_MEMORYTYPE_HOST;
}

/* Bisect for the end of what is mapped, given that the first byte is and the last is not. */
static texsurf_status find_mapped_end(uint64_t address, uint64_t *bytes, texsurf_error *err)
{
    for (uint64_t mapped = 1; mapped + 1 < *bytes;) {
        uint64_t middle = mapped + (*bytes - mapped) / 2;
        attributes found;
        TXS_TRY(query(address + middle - 1, &found, err));
        *(found.type ? &mapped : bytes) = middle;
    }
    --*bytes;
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
    if (out->residence == TXS_PAGEABLE || wanted == 0)
        return TEXSURF_OK;

    if (is_whole_allocation(&first)) {
        /* Registered memory may have one address for the host and another for kernels. */
        if (address - first.start < first.size)
            out->available = first.size - (address - first.start);
        return TEXSURF_OK;
    }
    attributes last;
    TXS_TRY(query(address + wanted - 1, &last, err));
    return last.type ? TEXSURF_OK : find_mapped_end(address, &out->available, err);
}

texsurf_status txs_pointer_require(const texsurf_context *context, const char *name,
                                   uint64_t address, uint64_t wanted, txs_pointer *out,
                                   texsurf_error *err)
{
    TXS_TRY(txs_pointer_find(context, address, wanted, out, err));
    if (out->residence == TXS_PAGEABLE)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_KIND,
                             "%s is at 0x%" PRIx64 ", which is pageable host memory, or freed; the "
                             "GPU cannot reach it: use a buffer, or for a copy the host field",
                             name, address);
    if (out->available < wanted)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_BOUNDS,
                             "%s needs %" PRIu64 " bytes from 0x%" PRIx64 "; its allocation has "
                             "%" PRIu64 " there: allocate more, or use fewer",
                             name, wanted, address, out->available);
    return TEXSURF_OK;
}
