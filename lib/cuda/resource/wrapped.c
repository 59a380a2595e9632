#include "cuda/resource/wrapped.h"

texsurf_status txs_handle_status(CUresult result, const char *type, texsurf_error *err)
{
    if (result != CUDA_ERROR_INVALID_VALUE && result != CUDA_ERROR_INVALID_HANDLE)
        return txs_driver_status(result, "read a descriptor", err);
    texsurf_status status = txs_fail_rule(
        err, TEXSURF_RULE_FOREIGN_HANDLE,
        "handle is no live %s of this context: wrap it in the one that made it", type);
    if (err)
        err->driver_result = (int32_t)result;
    return status;
}

/* The driver's newer UNORM_INT8X1 to SNORM_INT16X4 hold the same bits as its classic formats. */
static uint32_t classic_format(uint32_t driver_format)
{
    static const uint32_t classic[] = {CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_UNSIGNED_INT16,
                                       CU_AD_FORMAT_SIGNED_INT8, CU_AD_FORMAT_SIGNED_INT16};
    uint32_t index = (driver_format - CU_AD_FORMAT_UNORM_INT8X1) / 3;
    return index < TXS_COUNT(classic) ? classic[index] : driver_format;
}

static bool fits(const txs_format *row, uint32_t driver_format, uint32_t channels)
{
    return row->name && row->driver_format == classic_format(driver_format) &&
           row->channels == channels;
}

texsurf_status txs_wrapped_format(uint32_t driver_format, uint32_t channels, txs_format_hint hint,
                                  texsurf_format *out, texsurf_error *err)
{
    *out = TEXSURF_FORMAT_NONE;
    for (texsurf_format format = 1; texsurf_format_get_name(format); format++) {
        const txs_format *row = txs_format_of(format);
        bool alike = txs_format_is_integer(row) == hint.integer && row->srgb == hint.srgb;
        if (fits(row, driver_format, channels) && (!*out || alike))
            *out = format;
    }
    if (!*out)
        return txs_fail_rule(err, TEXSURF_RULE_FORMAT,
                             "the driver's format is 0x%x with %u channels, which texsurf lacks: "
                             "for video formats, wrap each plane",
                             driver_format, channels);
    if (!hint.named)
        return TEXSURF_OK;

    TXS_TRY(txs_check_format(&(txs_checker){.err = err}, "format", hint.named));
    if (!fits(txs_format_of(hint.named), driver_format, channels))
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "format is %s; the array holds %s: name a format with those channels, "
                             "and take others through a view",
                             texsurf_format_get_name(hint.named), texsurf_format_get_name(*out));
    *out = hint.named;
    return TEXSURF_OK;
}

static texsurf_shape shape_of(const CUDA_ARRAY3D_DESCRIPTOR *driver)
{
    bool layered = driver->Flags & CUDA_ARRAY3D_LAYERED;
    if (driver->Flags & CUDA_ARRAY3D_CUBEMAP)
        return layered ? TEXSURF_SHAPE_CUBE_LAYERED : TEXSURF_SHAPE_CUBE;
    if (driver->Height == 0)
        return layered ? TEXSURF_SHAPE_1D_LAYERED : TEXSURF_SHAPE_1D;
    if (layered)
        return TEXSURF_SHAPE_2D_LAYERED;
    return driver->Depth == 0 ? TEXSURF_SHAPE_2D : TEXSURF_SHAPE_3D;
}

texsurf_status txs_wrapped_array(CUarray handle, txs_format_hint hint, texsurf_array_desc *out,
                                 texsurf_error *err)
{
    CUDA_ARRAY3D_DESCRIPTOR driver;
    TXS_TRY(txs_handle_status(txs_cu.array_get_descriptor(&driver, handle), "CUarray", err));

    texsurf_array_desc desc = *TEXSURF_ARRAY_DESC(
            .shape = shape_of(&driver), .width = (uint32_t)driver.Width,
            .height = (uint32_t)driver.Height,
            .flags = (driver.Flags & CUDA_ARRAY3D_SURFACE_LDST ? TEXSURF_ARRAY_SURFACE : 0U) |
                     (driver.Flags & CUDA_ARRAY3D_TEXTURE_GATHER ? TEXSURF_ARRAY_GATHER : 0U));
    if (desc.shape == TEXSURF_SHAPE_3D)
        desc.depth = (uint32_t)driver.Depth;
    else
        desc.layers = (uint32_t)driver.Depth / txs_shape_of(desc.shape)->faces;
    TXS_TRY(txs_wrapped_format(driver.Format, driver.NumChannels, hint, &desc.format, err));
    return txs_desc_resolve(&(txs_checker){.err = err}, &desc, out);
}

texsurf_status txs_wrapped_mipmapped(CUmipmappedArray handle, txs_format_hint hint,
                                     texsurf_array_desc *out, CUarray levels[TXS_MAX_LEVELS],
                                     texsurf_error *err)
{
    TXS_TRY(txs_handle_status(txs_cu.mipmapped_get_level(&levels[0], handle, 0), "CUmipmappedArray",
                              err));
    TXS_TRY(txs_wrapped_array(levels[0], hint, out, err));
    out->flags |= TEXSURF_ARRAY_MIPMAPPED;

    /* No call gives the number of levels: ask for each, until one is refused. */
    for (; out->levels < txs_desc_max_levels(out); out->levels++) {
        CUresult result = txs_cu.mipmapped_get_level(&levels[out->levels], handle, out->levels);
        if (result == CUDA_ERROR_INVALID_VALUE)
            break;
        TXS_TRY(txs_driver_status(result, "find a level", err));
    }
    return TEXSURF_OK;
}
