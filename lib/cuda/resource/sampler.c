#include "cuda/resource/sampler.h"

#include <string.h>

static const CUaddress_mode address_modes[] = {
    [TEXSURF_ADDRESS_DEFAULT] = CU_TR_ADDRESS_MODE_CLAMP,
    [TEXSURF_ADDRESS_CLAMP] = CU_TR_ADDRESS_MODE_CLAMP,
    [TEXSURF_ADDRESS_WRAP] = CU_TR_ADDRESS_MODE_WRAP,
    [TEXSURF_ADDRESS_MIRROR] = CU_TR_ADDRESS_MODE_MIRROR,
    [TEXSURF_ADDRESS_BORDER] = CU_TR_ADDRESS_MODE_BORDER,
};

static CUfilter_mode filter_mode(bool linear)
{
    return linear ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
}

/* The driver's field is a float, but for integer formats the hardware takes its bits. */
static void set_border(float *field, double value, const txs_format *format)
{
    if (!txs_format_is_integer(format)) {
        *field = (float)value;
        return;
    }
    uint32_t bits = value >= INT32_MIN && value <= UINT32_MAX ? (uint32_t)(int64_t)value : 0;
    memcpy(field, &bits, sizeof bits);
}

CUDA_TEXTURE_DESC txs_sampler_to_driver(const txs_texture_plan *plan)
{
    const texsurf_sampler *sampler = &plan->sampler;
    const txs_format *format = txs_format_of(plan->seen.format);
    CUDA_TEXTURE_DESC driver = {
        .addressMode = {address_modes[sampler->address_x], address_modes[sampler->address_y],
                        address_modes[sampler->address_z]},
        .filterMode = filter_mode(sampler->filter == TEXSURF_FILTER_LINEAR),
        .flags = (txs_format_is_integer(format) ? CU_TRSF_READ_AS_INTEGER : 0U) |
                 (format->srgb ? CU_TRSF_SRGB : 0U) |
                 (sampler->normalized ? CU_TRSF_NORMALIZED_COORDINATES : 0U) |
                 (sampler->seamless ? CU_TRSF_SEAMLESS_CUBEMAP : 0U) |
                 (sampler->trilinear_shortcut ? 0U : CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION),
        .maxAnisotropy = sampler->max_anisotropy,
        .mipmapFilterMode = filter_mode(sampler->mip_filter == TEXSURF_MIP_FILTER_LINEAR),
        .mipmapLevelBias = sampler->lod_bias,
        .minMipmapLevelClamp = sampler->min_lod,
        .maxMipmapLevelClamp = sampler->max_lod,
    };
    for (int channel = 0; channel < 4; channel++)
        set_border(&driver.borderColor[channel], sampler->border[channel], format);
    return driver;
}
