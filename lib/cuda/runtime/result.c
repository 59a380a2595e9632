/* What the driver's results mean to a caller. */
#include "cuda/runtime/driver.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct meaning {
    texsurf_status status;
    const char *cause; /* NULL leaves it to the driver's own text. */
} meaning;

/* The results that the oldest cuda.h lacks. */
enum {
    CALL_REQUIRES_NEWER_DRIVER = 36,
    CONTAINED = 226,
    INSUFFICIENT_LOADER_VERSION = 227,
    TENSOR_MEMORY_LEAK = 721,
};

#define LOST(cause, advice)                                                                        \
    ((meaning){TEXSURF_E_CONTEXT_LOST, cause                                                       \
               ", and the context is lost: release its objects and start a new process" advice})

static meaning meaning_of(CUresult result)
{
    switch ((int)result) {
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
        return (meaning){TEXSURF_E_NO_DRIVER, "libcuda.so.1 does not match the kernel's module: "
                                              "reboot after a driver upgrade"};
    case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
        return (meaning){TEXSURF_E_NO_DRIVER,
                         "libcuda.so.1 is from the forward compatibility package, which does not "
                         "support this GPU: "
                         "take its compat folder off the library path, or upgrade the driver"};
    case CUDA_ERROR_SYSTEM_NOT_READY:
        return (meaning){TEXSURF_E_DRIVER,
                         "the system is not ready for CUDA: see that the driver's daemons, such as "
                         "nvidia-fabricmanager, are running"};
    case CUDA_ERROR_DEVICE_UNAVAILABLE:
        return (meaning){TEXSURF_E_DRIVER, "the GPU is not available: see whether nvidia-smi shows "
                                           "an exclusive or prohibited compute mode"};
    case CALL_REQUIRES_NEWER_DRIVER:
    case INSUFFICIENT_LOADER_VERSION:
        return (meaning){TEXSURF_E_OLD_DRIVER, "the driver is too old for that: upgrade it"};
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
        return (meaning){TEXSURF_E_OLD_DRIVER, "the PTX is newer than the driver: upgrade the "
                                               "driver, or compile with an older NVRTC"};
    case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE:
        return (meaning){TEXSURF_E_DRIVER, "the cooperative grid does not fit this context's share "
                                           "of the GPU: launch fewer blocks"};
    case CUDA_ERROR_NOT_SUPPORTED:
        return (meaning){TEXSURF_E_UNSUPPORTED, NULL};
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_LAUNCH_FAILED:
        return LOST("a kernel faulted, perhaps well before this call",
                    "; compute-sanitizer finds the fault");
    case CUDA_ERROR_ASSERT:
        return LOST("an assertion failed in a kernel", "; the driver has printed which");
    case TENSOR_MEMORY_LEAK:
        return LOST("a kernel ended without freeing its tensor memory", "");
    case CUDA_ERROR_LAUNCH_TIMEOUT:
        return LOST("a kernel ran past this GPU's time limit",
                    "; split the work into shorter launches, or use a GPU that drives no display");
    case CONTAINED:
        return LOST("the GPU contained a hardware error or a bad access to another GPU's memory",
                    "");
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_NVLINK_UNCORRECTABLE:
        return LOST("the GPU's memory or NVLink had an uncorrectable error",
                    "; nvidia-smi -q counts these");
    case CUDA_ERROR_EXTERNAL_DEVICE:
        return LOST("a device that the GPU shares data with failed", "");
    case CUDA_ERROR_MPS_CLIENT_TERMINATED:
        return LOST("the MPS server terminated this client", "");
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

bool txs_shows_idle(CUresult result)
{
    texsurf_status status = txs_driver_status(result, "wait", NULL);
    return status == TEXSURF_OK || status == TEXSURF_E_CONTEXT_LOST || status == TEXSURF_E_FORKED;
}

texsurf_status txs_start_status(CUresult result, texsurf_error *err)
{
    if (result == CUDA_SUCCESS)
        return TEXSURF_OK;
    return record(err, result, meaning_at_start(result), "start the CUDA driver");
}

/* A context's table of handles has a fixed size, and the driver calls a full one out of memory. */
texsurf_status txs_new_handle_status(CUresult result, const char *action, texsurf_error *err)
{
    const meaning full = {
        TEXSURF_E_DEVICE_NOMEM,
        "the context has no room for another handle, of which it holds about a million: "
        "release textures and surfaces, then collect the context"};
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return record(err, result, full, action);
    return txs_driver_status(result, action, err);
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
