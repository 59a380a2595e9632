#include "core/raw/decode.h"

#include <texsurf/check_raw.h>

#include <string.h>

static const txs_raw_format formats[] = {
#define DRIVER_FORMAT(name, number, family, channels, like, since)                                 \
    [number] = {"CU_AD_FORMAT_" #name, TXS_FAMILY_##family, channels, TEXSURF_FORMAT_##like, since},
#include "core/raw/driver_formats.def"
#undef DRIVER_FORMAT
};

const char *texsurf_driver_format_get_name(uint32_t format)
{
    return format < TXS_COUNT(formats) ? formats[format].name : NULL;
}

txs_raw_format txs_decode_format(uint32_t format, uint32_t channels)
{
    txs_raw_format row = formats[format < TXS_COUNT(formats) ? format : 0];
    const txs_format *one = txs_format_of(row.like);
    if (row.name && row.family == TXS_FAMILY_CLASSIC)
        texsurf_format_find(channels, one->channel_bits, one->number, &row.like, NULL);
    else if (channels != row.channels)
        row.like = TEXSURF_FORMAT_NONE;
    return row;
}

static bool agrees_with(const txs_format *format, uint32_t flags)
{
    bool integer = flags & TXS_CU_TEXTURE_READ_AS_INTEGER;
    bool srgb = flags & TXS_CU_TEXTURE_SRGB;
    return format->srgb == srgb &&
           (txs_format_is_block(format) || txs_format_is_integer(format) == integer);
}

texsurf_format txs_decode_view_format(uint32_t view_format, uint32_t flags)
{
    texsurf_format found = TEXSURF_FORMAT_NONE;
    for (texsurf_format format = 1; view_format && txs_format_of(format)->name; format++) {
        const txs_format *row = txs_format_of(format);
        if (row->driver_view_format == view_format && (!found || agrees_with(row, flags)))
            found = format;
    }
    return found;
}

texsurf_format txs_decode_read_mode(texsurf_format stored, uint32_t flags)
{
    /* Formats that differ only in how they are read share a view format. */
    const txs_format *row = txs_format_of(stored);
    bool fixed = txs_format_is_block(row) || !row->driver_view_format;
    return fixed ? stored : txs_decode_view_format(row->driver_view_format, flags);
}

texsurf_array_desc txs_decode_array(const txs_cu_array3d *array)
{
    texsurf_array_desc desc = *TEXSURF_ARRAY_DESC(
            .width = (uint32_t)array->width, .height = (uint32_t)array->height,
            .flags = (array->flags & TXS_CU_ARRAY_SURFACE_LDST ? TEXSURF_ARRAY_SURFACE : 0U) |
                     (array->flags & TXS_CU_ARRAY_TEXTURE_GATHER ? TEXSURF_ARRAY_GATHER : 0U));
    uint32_t depth = (uint32_t)array->depth;
    bool layered = array->flags & TXS_CU_ARRAY_LAYERED;
    if (array->flags & TXS_CU_ARRAY_CUBEMAP)
        desc.shape = TEXSURF_SHAPE_CUBE;
    else if (depth && !layered)
        desc.shape = TEXSURF_SHAPE_3D;
    else
        desc.shape = desc.height ? TEXSURF_SHAPE_2D : TEXSURF_SHAPE_1D;
    desc.shape = txs_shape_with_layers(desc.shape, layered);
    desc.depth = desc.shape == TEXSURF_SHAPE_3D ? depth : 0;
    desc.layers = layered ? depth / txs_shape_of(desc.shape)->faces : 0;
    return desc;
}

texsurf_array_desc txs_decode_memory(const txs_cu_resource *resource, texsurf_format format)
{
    bool linear = resource->type == TXS_CU_RESOURCE_LINEAR;
    size_t width = resource->width / (linear ? txs_format_of(format)->block_bytes : 1);
    return *TEXSURF_ARRAY_DESC(.shape = linear ? TEXSURF_SHAPE_1D : TEXSURF_SHAPE_2D,
                               .format = format, .width = (uint32_t)width,
                               .height = linear ? 1 : (uint32_t)resource->height, .depth = 1,
                               .layers = 1, .levels = 1);
}

/* Of layered cubes, the first layer counts faces, and the length of the range whole cubes. */
texsurf_view txs_decode_view_ranges(const txs_cu_view *view, const texsurf_array_desc *array)
{
    uint32_t level = view->first_level < array->levels ? view->first_level : 0;
    uint32_t last_level = TXS_MIN(view->last_level, array->levels - 1);
    uint32_t layer = view->first_layer / txs_shape_of(array->shape)->faces;
    layer = layer < array->layers ? layer : 0;
    uint32_t more_layers = TXS_MIN(view->last_layer - view->first_layer, array->layers - layer - 1);
    return *TEXSURF_VIEW(.level = level, .levels = last_level >= level ? last_level - level + 1 : 1,
                         .layer = layer, .layers = more_layers + 1);
}

static texsurf_address decode_address(uint32_t mode)
{
    static const texsurf_address ours[] = {
        [TXS_CU_ADDRESS_WRAP] = TEXSURF_ADDRESS_WRAP,
        [TXS_CU_ADDRESS_CLAMP] = TEXSURF_ADDRESS_CLAMP,
        [TXS_CU_ADDRESS_MIRROR] = TEXSURF_ADDRESS_MIRROR,
        [TXS_CU_ADDRESS_BORDER] = TEXSURF_ADDRESS_BORDER,
    };
    return mode < TXS_COUNT(ours) ? ours[mode] : TEXSURF_ADDRESS_CLAMP;
}

/* The driver's field is a float, but for integer formats the hardware takes its bits. */
static double decode_border(const float *field, const txs_format *format)
{
    uint32_t bits;
    memcpy(&bits, field, sizeof bits);
    if (format->number == TEXSURF_NUMBER_SINT)
        return (int32_t)bits;
    return format->number == TEXSURF_NUMBER_UINT ? (double)bits : *field;
}

texsurf_sampler txs_decode_sampler(const txs_cu_sampler *sampler, const txs_format *format,
                                   bool mipmapped)
{
    texsurf_sampler ours =
        *TEXSURF_SAMPLER(.filter = sampler->filter == TXS_CU_FILTER_LINEAR,
                         .normalized =
                             (sampler->flags & TXS_CU_TEXTURE_NORMALIZED_COORDINATES) != 0,
                         .seamless = (sampler->flags & TXS_CU_TEXTURE_SEAMLESS_CUBEMAP) != 0,
                         .max_anisotropy = sampler->max_anisotropy);
    ours.address_x = decode_address(sampler->address[0]);
    ours.address_y = decode_address(sampler->address[1]);
    ours.address_z = decode_address(sampler->address[2]);
    for (int channel = 0; channel < 4; channel++)
        ours.border[channel] = decode_border(&sampler->border[channel], format);
    if (mipmapped) {
        ours.mip_filter = sampler->mip_filter == TXS_CU_FILTER_LINEAR ? TEXSURF_MIP_FILTER_LINEAR
                                                                      : TEXSURF_MIP_FILTER_NEAREST;
        ours.trilinear_shortcut = !(sampler->flags & TXS_CU_TEXTURE_DISABLE_TRILINEAR_OPTIMIZATION);
        ours.lod_bias = sampler->lod_bias;
        ours.min_lod = sampler->min_lod;
        ours.max_lod = sampler->max_lod;
    }
    return ours;
}
