#include "cuda/resource/wrapped.h"

texsurf_status txs_handle_status(CUresult result, const char *type, texsurf_error *err)
{
    if (!txs_is_bad_handle(result))
        return txs_driver_status(result, "read a descriptor", err);
    texsurf_status status = txs_fail_rule(
        err, TEXSURF_RULE_FOREIGN_HANDLE,
        "handle is no live %s of this context: wrap it in the one that made it", type);
    if (err)
        err->driver_result = (int32_t)result;
    return status;
}

texsurf_status txs_wrapped_format(uint32_t driver_format, uint32_t channels, txs_format_hint hint,
                                  texsurf_format *out, texsurf_error *err)
{
    txs_raw_format stored = txs_decode_format(driver_format, channels);
    if (stored.family == TXS_FAMILY_NORMALIZED)
        hint.flags &= ~(uint32_t)TXS_CU_TEXTURE_READ_AS_INTEGER;
    *out = txs_raw_format_is_video(&stored) ? 0 : txs_decode_read_mode(stored.like, hint.flags);
    if (!*out)
        return txs_fail_rule(err, TEXSURF_RULE_FORMAT,
                             "the driver's format is 0x%x with %u channels, which texsurf lacks: "
                             "for video, use texsurf_frame_wrap",
                             driver_format, channels);
    if (!hint.named)
        return TEXSURF_OK;

    TXS_TRY(txs_check_format(&(txs_checker){.err = err}, "format", hint.named));
    if (txs_decode_read_mode(hint.named, hint.flags) != *out)
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "format is %s; the array holds %s: name a format with those channels, "
                             "and take others through a view",
                             texsurf_format_get_name(hint.named), texsurf_format_get_name(*out));
    *out = hint.named;
    return TEXSURF_OK;
}

texsurf_status txs_wrapped_array(CUarray handle, txs_format_hint hint, texsurf_array_desc *out,
                                 texsurf_error *err)
{
    txs_cu_array3d driver;
    TXS_TRY(
        txs_handle_status(txs_cu.array_get_descriptor((void *)&driver, handle), "CUarray", err));
    texsurf_array_desc desc = txs_decode_array(&driver);
    TXS_TRY(txs_wrapped_format(driver.format, driver.channels, hint, &desc.format, err));
    return txs_desc_resolve(&(txs_checker){.err = err}, &desc, out);
}

texsurf_status txs_wrapped_is_normalized(CUarray handle, bool *out, texsurf_error *err)
{
    txs_cu_array3d driver;
    TXS_TRY(
        txs_handle_status(txs_cu.array_get_descriptor((void *)&driver, handle), "CUarray", err));
    *out = txs_decode_format(driver.format, driver.channels).family == TXS_FAMILY_NORMALIZED;
    return TEXSURF_OK;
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
