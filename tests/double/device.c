/* Starting up, poses, and devices, which have the limits of an H100. */
#include "double/books.h"

#include <stdio.h>
#include <unistd.h>

static pid_t starter;

bool poses_as(const char *pose)
{
    const char *chosen = getenv("DRIVER_DOUBLE");
    return chosen && strcmp(chosen, pose) == 0;
}

int posed_version(void)
{
    if (poses_as("11.8"))
        return 11080;
    return poses_as("12.0") ? 12000 : 13000;
}

bool is_started(void)
{
    return starter == getpid();
}

CUresult cuInit(unsigned Flags)
{
    CALL(ANY_TIME);
    if (Flags)
        return mistake("flags are set");
    if (poses_as("empty"))
        return CUDA_ERROR_NO_DEVICE;
    if (!starter)
        starter = getpid();
    return is_started() ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED;
}

CUresult cuDriverGetVersion(int *driverVersion)
{
    CALL(ANY_TIME);
    *driverVersion = posed_version();
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **pStr)
{
    CALL(ANY_TIME);
    *pStr = error == CUDA_ERROR_UNKNOWN ? "CUDA_ERROR_UNKNOWN" : "CUDA_ERROR_OF_THE_DOUBLE";
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **pStr)
{
    CALL(ANY_TIME);
    *pStr = error == CUDA_ERROR_UNKNOWN ? "unknown error" : "the double refuses";
    return CUDA_SUCCESS;
}

static CUresult check_device(CUdevice device)
{
    return device >= 0 && device < DEVICES ? CUDA_SUCCESS : mistake("no device %d", device);
}

CUresult cuDeviceGetCount(int *count)
{
    CALL(STARTED);
    *count = DEVICES;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    CALL(STARTED);
    *device = ordinal;
    return check_device(ordinal);
}

/* Each byte is 0xd0 plus the device's number. */
CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice dev)
{
    CALL(STARTED);
    memset(uuid, 0xd0 + dev, sizeof *uuid);
    return check_device(dev);
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev)
{
    CALL(STARTED);
    snprintf(name, (size_t)len, "Driver double %d", dev);
    return check_device(dev);
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev)
{
    static const struct limit {
        int attribute;
        int value;
    } limits[] = {
#define LIMIT(name, key, attribute, h100) {attribute, h100},
#include "core/model/limits.def"
#undef LIMIT
    };
    CALL(STARTED);
    *pi = attrib == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT ? 132 : 0;
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        if (limits[i].attribute == (int)attrib)
            *pi = limits[i].value;
    }
    if (attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR && poses_as("kepler"))
        *pi = 3;
    return check_device(dev);
}

CUresult cuDeviceGetTexture1DLinearMaxWidth(size_t *maxWidthInElements, CUarray_format format,
                                            unsigned numChannels, CUdevice dev)
{
    CALL(STARTED);
    *maxWidthInElements = (1U << 30) / (format == CU_AD_FORMAT_UNSIGNED_INT32 ? numChannels : 1);
    return check_device(dev);
}
