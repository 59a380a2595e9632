/* What the driver's results mean to a caller. */
#include "cuda/runtime/driver.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct meaning {
    texsurf_status status;
    const char *cause; /* NULL leaves it to the driver's own text. */
} meaning;

static meaning meaning_of(CUresult result)
{
    switch (result) {
    case CUDA_ERROR_OUT_OF_MEMORY:
        return (meaning){TEXSURF_E_DEVICE_NOMEM,
                         "out of device memory: release what you can, then collect the context"};
    case CUDA_ERROR_NOT_INITIALIZED:
        return (meaning){TEXSURF_E_FORKED, "CUDA was started before this process was forked: fork "
                                           "first, or exec in the child"};
    case CUDA_ERROR_STUB_LIBRARY:
        return (meaning){TEXSURF_E_STUB_DRIVER,
                         "libcuda.so.1 is the toolkit's stub for linking: take its stubs folder "
                         "out of LD_LIBRARY_PATH"};
    case CUDA_ERROR_NO_DEVICE:
        return (meaning){TEXSURF_E_NO_DEVICE,
                         getenv("CUDA_VISIBLE_DEVICES")
                             ? "no GPU is visible: check CUDA_VISIBLE_DEVICES, which is set"
                             : "no GPU is visible: see whether nvidia-smi lists one"};
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
    case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
        return (meaning){TEXSURF_E_NO_DRIVER, "libcuda.so.1 does not match the kernel's module: "
                                              "reboot after a driver upgrade"};
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
        return (meaning){TEXSURF_E_OLD_DRIVER, "the PTX is newer than the driver: upgrade the "
                                               "driver, or compile with an older NVRTC"};
    case CUDA_ERROR_NOT_SUPPORTED:
        return (meaning){TEXSURF_E_UNSUPPORTED, NULL};
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
        return (meaning){
            TEXSURF_E_CONTEXT_LOST,
            "a kernel faulted, perhaps well before this call, and the context is "
            "lost: release its objects and start a new process; compute-sanitizer finds the fault"};
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_NVLINK_UNCORRECTABLE:
    case CUDA_ERROR_EXTERNAL_DEVICE:
        return (meaning){TEXSURF_E_CONTEXT_LOST, NULL};
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
        return (meaning){TEXSURF_E_CONTEXT_LOST,
                         "the context was destroyed or reset under the library: release its "
                         "objects before that"};
    case CUDA_ERROR_DEINITIALIZED:
        return (meaning){TEXSURF_E_CONTEXT_LOST,
                         "the process is exiting, and the driver has shut down"};
    case CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED:
    case CUDA_ERROR_STREAM_CAPTURE_IMPLICIT:
        return (meaning){TEXSURF_E_DRIVER,
                         "a stream is being captured, which forbids it: end the capture first"};
    default:
        return (meaning){TEXSURF_E_DRIVER, NULL};
    }
}

/* No device is in use yet, so some results mean something else from cuInit. */
static meaning meaning_at_start(CUresult result)
{
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return (meaning){TEXSURF_E_NOMEM,
                         "out of host memory or address space: lift ulimit -v, or under "
                         "AddressSanitizer set protect_shadow_gap=0"};
    meaning usual = meaning_of(result == CUDA_ERROR_INVALID_DEVICE ? CUDA_ERROR_NO_DEVICE : result);
    if (usual.status == TEXSURF_E_DRIVER)
        usual.status = TEXSURF_E_NO_DRIVER;
    return usual;
}

static texsurf_status record(texsurf_error *err, CUresult result, meaning meaning,
                             const char *action)
{
    if (!err)
        return meaning.status;

    /* Both are missing while the driver is being opened. */
    const char *name = NULL;
    if (txs_cu.get_error_name)
        txs_cu.get_error_name(result, &name);
    if (!meaning.cause && txs_cu.get_error_string)
        txs_cu.get_error_string(result, &meaning.cause);

    txs_record_status(err, meaning.status, "cannot %s: %s (%s, %d)", action,
                      meaning.cause ? meaning.cause : "the driver failed", name ? name : "CUresult",
                      (int)result);
    err->driver_result = (int32_t)result;
    return meaning.status;
}

texsurf_status txs_record_driver(texsurf_error *err, CUresult result, const char *action)
{
    return record(err, result, meaning_of(result), action);
}

texsurf_status txs_start_status(CUresult result, texsurf_error *err)
{
    if (result == CUDA_SUCCESS)
        return TEXSURF_OK;
    return record(err, result, meaning_at_start(result), "start the CUDA driver");
}

texsurf_status txs_allocation_status(CUresult result, const char *what, uint64_t bytes,
                                     texsurf_error *err)
{
    if (result == CUDA_SUCCESS)
        return TEXSURF_OK;
    char action[96];
    snprintf(action, sizeof action, "allocate %s of %" PRIu64 " bytes", what, bytes);
    return txs_record_driver(err, result, action);
}
