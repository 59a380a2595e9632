/* CUDA_TEXTURE_DESC. */
#include "core/check/texture.h"
#include "core/raw/raw.h"

#include <string.h>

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
static void check_address_modes(txs_checker *checker, const txs_cu_sampler *sampler, uint32_t axes)
{
    for (uint32_t axis = 0; axis < axes; axis++) {
        if (sampler->address[axis] > TXS_CU_ADDRESS_BORDER)
            txs_refuse(checker, TEXSURF_RULE_UNKNOWN_VALUE,
                       "addressMode[%u] is %u; its values end at %d: use a CU_TR_ADDRESS_MODE_ "
                       "constant",
                       axis, sampler->address[axis], TXS_CU_ADDRESS_BORDER);
    }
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

void txs_raw_check_sampler(txs_checker *checker, const txs_cu_sampler *sampler,
                           uint32_t resource_type, const txs_raw_seen *seen)
{
    texsurf_shape shape = seen->desc.shape;
    texsurf_format read = seen->desc.format;
    if (seen->flags_pick_read)
        read = txs_decode_read_mode(read, sampler->flags & TXS_CU_TEXTURE_READ_AS_INTEGER);
    const txs_format *format = txs_format_of(read);
    check_srgb(checker, format, sampler->flags & TXS_CU_TEXTURE_SRGB);
    check_address_modes(checker, sampler, txs_shape_of(shape)->axes);

    bool mipmapped = resource_type == TXS_CU_RESOURCE_MIPMAPPED_ARRAY;
    texsurf_sampler ours = txs_decode_sampler(sampler, format, mipmapped);
    /* The driver takes any bits as the border of integers. */
    if (txs_format_is_integer(format))
        memset(ours.border, 0, sizeof ours.border);
    if (resource_type == TXS_CU_RESOURCE_LINEAR)
        ours = (texsurf_sampler){.seamless = ours.seamless};
    if (mipmapped && sampler->max_lod == 0 && seen->desc.levels > 1)
        txs_refuse(checker, TEXSURF_RULE_LOD_CLAMP_ZERO,
                   "maxMipmapLevelClamp is 0; of the %u levels only the first would be sampled: "
                   "use %u",
                   seen->desc.levels, seen->desc.levels - 1);
    if (shape == TEXSURF_SHAPE_1D && ours.filter && ours.address_y == TEXSURF_ADDRESS_BORDER)
        txs_refuse(checker, TEXSURF_RULE_BORDER_UNUSED_AXIS,
                   "addressMode[1] is border on a 1d texture with a linear filter; every sample "
                   "would be half border: use clamp there");

    txs_sampler_resolve(checker, &ours, shape, format, seen->desc.levels);
}
