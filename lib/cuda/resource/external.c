#include "cuda/resource/external.h"

#include "core/base/arithmetic.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    GRANULE_BYTES = 2 << 20
};

texsurf_status txs_external_allocate(CUdevice device, uint64_t bytes, texsurf_vulkan_memory *out,
                                     texsurf_error *err)
{
    const CUmemAllocationHandleType type = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    CUmemAllocationProp wanted = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                  .requestedHandleTypes = type,
                                  .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device}};
    uint64_t size = txs_divide_up(bytes, GRANULE_BYTES) * GRANULE_BYTES;
    CUmemGenericAllocationHandle memory;
    TXS_TRY(txs_allocation_status(txs_cu.mem_create(&memory, size, &wanted, 0), "shared memory",
                                  size, err));
    int fd;
    CUresult result = txs_cu.mem_export(&fd, memory, type, 0);
    txs_cu.mem_release(memory);
    TXS_TRY(txs_driver_status(result, "export memory", err));
    *out = *TEXSURF_VULKAN_MEMORY(.fd = fd, .size = size);
    return TEXSURF_OK;
}

/* The driver closes what it has imported, so it gets a copy. */
static texsurf_status copy_descriptor(int fd, int *out, texsurf_error *err)
{
    *out = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    if (*out >= 0)
        return TEXSURF_OK;
    if (errno == EBADF)
        return txs_fail_rule(err, TEXSURF_RULE_SHARED_DESCRIPTOR,
                             "fd is %d, which is not open: get one from Vulkan", fd);
    return txs_fail(err, TEXSURF_E_IO, "cannot copy descriptor %d: %s", fd, strerror(errno));
}

/* To the driver, a descriptor that is not its own is an unknown error. */
static texsurf_status import_status(CUresult result, int fd, const char *what, texsurf_error *err)
{
    if (result != CUDA_ERROR_UNKNOWN)
        return txs_driver_status(result, "import a descriptor", err);
    texsurf_status status = txs_fail_rule(
        err, TEXSURF_RULE_SHARED_DESCRIPTOR,
        "fd is %d, which the driver does not take for %s: export one as OPAQUE_FD, from the "
        "device that has this context's UUID",
        fd, what);
    if (err)
        err->driver_result = (int32_t)result;
    return status;
}

texsurf_status txs_external_import_memory(const texsurf_vulkan_memory *memory,
                                          CUexternalMemory *out, texsurf_error *err)
{
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC desc = {
        .type = CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD,
        .size = memory->size,
        .flags = memory->dedicated ? CUDA_EXTERNAL_MEMORY_DEDICATED : 0,
    };
    TXS_TRY(copy_descriptor(memory->fd, &desc.handle.fd, err));
    CUexternalMemory handle;
    CUresult result = txs_cu.external_import(&handle, &desc);
    /* Against its documentation, the driver also closes one that it finds to be no memory. */
    if (result != CUDA_SUCCESS && result != CUDA_ERROR_UNKNOWN)
        close(desc.handle.fd);
    TXS_TRY(import_status(result, memory->fd, "memory", err));
    *out = handle;
    return TEXSURF_OK;
}

texsurf_status txs_external_import_semaphore(int fd, texsurf_semaphore_type type,
                                             CUexternalSemaphore *out, texsurf_error *err)
{
    CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC desc = {
        .type = type == TEXSURF_SEMAPHORE_TIMELINE
                    ? CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD
                    : CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD,
    };
    TXS_TRY(copy_descriptor(fd, &desc.handle.fd, err));
    CUexternalSemaphore handle;
    CUresult result = txs_cu.semaphore_import(&handle, &desc);
    if (result != CUDA_SUCCESS)
        close(desc.handle.fd);
    TXS_TRY(import_status(result, fd, "a semaphore", err));
    *out = handle;
    return TEXSURF_OK;
}
