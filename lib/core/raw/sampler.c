/* CUDA_TEXTURE_DESC. */
#include "core/check/texture.h"
#include "core/raw/raw.h"

enum {
    KNOWN_FLAGS = TXS_CU_TEXTURE_READ_AS_INTEGER | TXS_CU_TEXTURE_NORMALIZED_COORDINATES |
                  TXS_CU_TEXTURE_SRGB | TXS_CU_TEXTURE_DISABLE_TRILINEAR_OPTIMIZATION |
                  TXS_CU_TEXTURE_SEAMLESS_CUBEMAP
};

static void check_filter_mode(txs_checker *checker, const char *field, uint32_t mode)
{
    if (mode > TXS_CU_FILTER_LINEAR)
        txs_refuse(checker, TEXSURF_RULE_UNKNOWN_VALUE,
                   "%s is %u; its values end at %d: use a CU_TR_FILTER_MODE_ constant", field, mode,
                   TXS_CU_FILTER_LINEAR);
}

void txs_raw_check_sampler_values(txs_checker *checker, const txs_cu_sampler *sampler)
{
    check_filter_mode(checker, "filterMode", sampler->filter);
    check_filter_mode(checker, "mipmapFilterMode", sampler->mip_filter);
    txs_raw_check_reserved(checker, "the part of flags that no CU_TRSF_ constant names",
                           sampler->flags & ~(uint32_t)KNOWN_FLAGS);
    for (size_t i = 0; i < TXS_COUNT(sampler->reserved); i++)
        txs_raw_check_reserved(checker, "CUDA_TEXTURE_DESC::reserved", sampler->reserved[i]);
}

/* The driver looks only at the axes that the resource has. */
static texsurf_address to_address(txs_checker *checker, const txs_cu_sampler *sampler,
                                  uint32_t axis, uint32_t axes)
{
    static const texsurf_address ours[] = {
        [TXS_CU_ADDRESS_WRAP] = TEXSURF_ADDRESS_WRAP,
        [TXS_CU_ADDRESS_CLAMP] = TEXSURF_ADDRESS_CLAMP,
        [TXS_CU_ADDRESS_MIRROR] = TEXSURF_ADDRESS_MIRROR,
        [TXS_CU_ADDRESS_BORDER] = TEXSURF_ADDRESS_BORDER,
    };
    uint32_t mode = sampler->address[axis];
    if (mode < TXS_COUNT(ours))
        return ours[mode];
    if (axis < axes)
        txs_refuse(checker, TEXSURF_RULE_UNKNOWN_VALUE,
                   "addressMode[%u] is %u; its values end at %d: use a CU_TR_ADDRESS_MODE_ "
                   "constant",
                   axis, mode, TXS_CU_ADDRESS_BORDER);
    return TEXSURF_ADDRESS_CLAMP;
}

/* The format that samples come back in. */
static const txs_format *apply_read_mode(const txs_raw_seen *seen, uint32_t flags)
{
    const txs_format *stored = txs_format_of(seen->desc.format);
    if (!seen->flags_pick_read || !txs_format_is_integer(stored) || stored->channel_bits == 32 ||
        flags & TXS_CU_TEXTURE_READ_AS_INTEGER)
        return stored;

    texsurf_format normalized;
    texsurf_format_find(stored->channels, stored->channel_bits,
                        stored->number == TEXSURF_NUMBER_UINT ? TEXSURF_NUMBER_UNORM
                                                              : TEXSURF_NUMBER_SNORM,
                        &normalized, NULL);
    return txs_format_of(normalized);
}

static void check_srgb(txs_checker *checker, const txs_format *format, bool asked)
{
    bool colour = txs_format_is_block(format) ? format->channels == 4
                                              : format->channel_bits == 8 && format->channels != 2;
    if (asked && !(colour && format->number == TEXSURF_NUMBER_UNORM))
        txs_refuse(checker, TEXSURF_RULE_SRGB_FORMAT,
                   "flags has CU_TRSF_SRGB and the texels are read as %s; all colour channels are "
                   "decoded only in r8, rgba8, bc1 to bc3 and bc7: leave the flag out",
                   format->name);
    if (!asked && format->srgb)
        txs_refuse(checker, TEXSURF_RULE_SRGB_FLAG,
                   "flags lacks CU_TRSF_SRGB and the format is %s, which needs it: set the flag",
                   format->name);
}

static void take_mips(txs_checker *checker, texsurf_sampler *ours, const txs_cu_sampler *sampler,
                      uint32_t levels)
{
    ours->mip_filter = sampler->mip_filter == TXS_CU_FILTER_LINEAR ? TEXSURF_MIP_FILTER_LINEAR
                                                                   : TEXSURF_MIP_FILTER_NEAREST;
    ours->lod_bias = sampler->lod_bias;
    ours->min_lod = sampler->min_lod;
    ours->max_lod = sampler->max_lod;
    if (sampler->max_lod == 0 && levels > 1)
        txs_refuse(checker, TEXSURF_RULE_LOD_CLAMP_ZERO,
                   "maxMipmapLevelClamp is 0; of the %u levels only the first would be sampled: "
                   "use %u",
                   levels, levels - 1);
}

float txs_raw_check_sampler(txs_checker *checker, const txs_cu_sampler *sampler,
                            uint32_t resource_type, const txs_raw_seen *seen)
{
    texsurf_shape shape = seen->desc.shape;
    uint32_t axes = txs_shape_of(shape)->axes;
    const txs_format *format = apply_read_mode(seen, sampler->flags);
    check_srgb(checker, format, sampler->flags & TXS_CU_TEXTURE_SRGB);

    texsurf_sampler ours = {
        .filter = sampler->filter == TXS_CU_FILTER_LINEAR,
        .normalized = sampler->flags & TXS_CU_TEXTURE_NORMALIZED_COORDINATES,
        .seamless = sampler->flags & TXS_CU_TEXTURE_SEAMLESS_CUBEMAP,
        .max_anisotropy = sampler->max_anisotropy,
    };
    ours.address_x = to_address(checker, sampler, 0, axes);
    ours.address_y = to_address(checker, sampler, 1, axes);
    ours.address_z = to_address(checker, sampler, 2, axes);
    /* For integers the colour is given as their bits, and any will do. */
    for (int channel = 0; channel < 4 && !txs_format_is_integer(format); channel++)
        ours.border[channel] = sampler->border[channel];

    if (resource_type == TXS_CU_RESOURCE_LINEAR)
        ours = (texsurf_sampler){.seamless = ours.seamless};
    if (resource_type == TXS_CU_RESOURCE_MIPMAPPED_ARRAY)
        take_mips(checker, &ours, sampler, seen->desc.levels);
    if (shape == TEXSURF_SHAPE_1D && ours.filter && ours.address_y == TEXSURF_ADDRESS_BORDER)
        txs_refuse(checker, TEXSURF_RULE_BORDER_UNUSED_AXIS,
                   "addressMode[1] is border on a 1d texture with a linear filter; every sample "
                   "would be half border: use clamp there");

    txs_sampler_resolve(checker, &ours, shape, format, seen->desc.levels);
    return ours.max_lod;
}
