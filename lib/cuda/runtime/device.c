#include "cuda/runtime/device.h"

#include <texsurf/device.h>
#include <texsurf/vulkan.h>

#include <string.h>

/* The first driver whose arrays hold 10:10:10:2. */
enum {
    RGB10A2_VERSION = 12070
};

static const int attributes[TXS_LIMIT_END] = {
#define LIMIT(name, key, attribute, h100) [TEXSURF_LIMIT_##name] = (attribute),
#include "core/model/limits.def"
#undef LIMIT
};

/* The device's attribute gives one width for all texel sizes, and is too small for most. */
static const struct linear_limit {
    texsurf_limit limit;
    CUarray_format format;
    unsigned channels;
} linear_limits[] = {
    {TEXSURF_LIMIT_LINEAR_WIDTH_1_BYTE, CU_AD_FORMAT_UNSIGNED_INT8, 1},
    {TEXSURF_LIMIT_LINEAR_WIDTH_2_BYTES, CU_AD_FORMAT_UNSIGNED_INT16, 1},
    {TEXSURF_LIMIT_LINEAR_WIDTH_4_BYTES, CU_AD_FORMAT_UNSIGNED_INT32, 1},
    {TEXSURF_LIMIT_LINEAR_WIDTH_8_BYTES, CU_AD_FORMAT_UNSIGNED_INT32, 2},
    {TEXSURF_LIMIT_LINEAR_WIDTH_16_BYTES, CU_AD_FORMAT_UNSIGNED_INT32, 4},
};

texsurf_status texsurf_driver_get_version(uint32_t *out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = 0;
    TXS_TRY(txs_driver_open(err));
    *out = txs_cu.version;
    return TEXSURF_OK;
}

texsurf_status texsurf_device_get_count(uint32_t *out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = 0;
    TXS_TRY(txs_driver_open(err));

    int count = 0;
    CUresult result = txs_cu.device_get_count(&count);
    if (result == CUDA_SUCCESS && count == 0)
        result = CUDA_ERROR_NO_DEVICE;
    TXS_TRY(txs_driver_status(result, "list the GPUs", err));
    *out = (uint32_t)count;
    return TEXSURF_OK;
}

texsurf_status txs_device_find(uint32_t index, CUdevice *out, texsurf_error *err)
{
    uint32_t count;
    TXS_TRY(texsurf_device_get_count(&count, err));
    if (index >= count)
        return txs_fail_rule(err, TEXSURF_RULE_DEVICE_INDEX,
                             "device is %u; the driver sees %u: use 0 to %u", index, count,
                             count - 1);
    return txs_driver_status(txs_cu.device_get(out, (int)index), "find the GPU", err);
}

texsurf_status texsurf_device_get_memory(uint32_t device, uint64_t *out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = 0;
    CUdevice handle;
    size_t bytes;
    TXS_TRY(txs_device_find(device, &handle, err));
    TXS_TRY(txs_driver_status(txs_cu.device_total_mem(&bytes, handle), "measure the GPU", err));
    *out = bytes;
    return TEXSURF_OK;
}

texsurf_status texsurf_device_get_uuid(uint32_t device, uint8_t uuid[16], texsurf_error *err)
{
    TXS_REQUIRE(uuid, err);
    CUdevice handle;
    CUuuid found;
    TXS_TRY(txs_device_find(device, &handle, err));
    TXS_TRY(txs_driver_status(txs_cu.device_get_uuid(&found, handle), "identify the GPU", err));
    memcpy(uuid, &found, sizeof found);
    return TEXSURF_OK;
}

texsurf_status texsurf_device_from_uuid(const uint8_t uuid[16], uint32_t *out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = 0;
    TXS_REQUIRE(uuid, err);
    uint32_t count;
    TXS_TRY(texsurf_device_get_count(&count, err));
    for (uint32_t device = 0; device < count; device++) {
        uint8_t found[16];
        TXS_TRY(texsurf_device_get_uuid(device, found, err));
        if (memcmp(found, uuid, sizeof found) == 0) {
            *out = device;
            return TEXSURF_OK;
        }
    }
    return txs_fail(err, TEXSURF_E_NOT_FOUND,
                    "no GPU that CUDA sees has the UUID that starts with %02x%02x%02x%02x: choose "
                    "another Vulkan device, or check CUDA_VISIBLE_DEVICES",
                    uuid[0], uuid[1], uuid[2], uuid[3]);
}

texsurf_status txs_device_read_profile(CUdevice device, texsurf_profile *out, texsurf_error *err)
{
    *out = (texsurf_profile){
        .limits[TEXSURF_LIMIT_DRIVER_VERSION] = txs_cu.version,
        .limits[TEXSURF_LIMIT_HAS_RGB10A2] = txs_cu.version >= RGB10A2_VERSION,
    };
    CUresult result = txs_cu.device_get_name(out->name, sizeof out->name - 1, device);

    for (size_t limit = 0; limit < TXS_LIMIT_END && result == CUDA_SUCCESS; limit++) {
        if (!attributes[limit])
            continue;
        int value = 0;
        result = txs_cu.device_get_attribute(&value, (CUdevice_attribute)attributes[limit], device);
        out->limits[limit] = (uint64_t)value;
    }
    for (size_t i = 0; i < TXS_COUNT(linear_limits) && result == CUDA_SUCCESS; i++) {
        const struct linear_limit *row = &linear_limits[i];
        size_t width = 0;
        result = txs_cu.device_get_linear_width(&width, row->format, row->channels, device);
        out->limits[row->limit] = width;
    }
    return txs_driver_status(result, "read the GPU's limits", err);
}

texsurf_status texsurf_device_create_profile(uint32_t device, texsurf_profile **out,
                                             texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    CUdevice handle;
    texsurf_profile profile;
    TXS_TRY(txs_device_find(device, &handle, err));
    TXS_TRY(txs_device_read_profile(handle, &profile, err));
    return texsurf_profile_create(&profile, out, err);
}
