#include "core/check/wide.h"

#include "core/base/abi.h"

static const texsurf_resample_flags wide_texels =
    TEXSURF_RESAMPLE_WIDE_SOURCE | TEXSURF_RESAMPLE_WIDE_TARGET;

texsurf_status txs_check_resample_flags(const texsurf_resampling *request, texsurf_error *err)
{
    if (request->flags >= 2 * TEXSURF_RESAMPLE_FLAT_EDGES)
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "resampling.flags is 0x%" PRIx64 ": use TEXSURF_RESAMPLE_ constants",
                             request->flags);
    if (request->flags & wide_texels)
        return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_FORMAT,
                             "resampling.flags has a wide source or target; only "
                             "texsurf_memory_resample takes one: convert it to 32 bits");
    if (request->flags & TEXSURF_RESAMPLE_WIDE_COORDS && !(request->coords && request->convention))
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "resampling.flags has wide coordinates; they need coords in SciPy's "
                             "convention: set both, or give floats");
    return TEXSURF_OK;
}

static texsurf_status widen(const char *name, texsurf_format *format, texsurf_error *err)
{
    const txs_format *narrow = txs_format_of(*format);
    if (narrow->channel_bits != 32 || narrow->channels > 2)
        return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_FORMAT,
                             "the wide %s is %s; it needs one or two channels of 32 bits: use a "
                             "format such as r32f",
                             name, narrow->name);
    return texsurf_format_find(2 * narrow->channels, 32, narrow->number, format, err);
}

texsurf_status txs_plan_wide_resampling(const texsurf_array_desc *source,
                                        const texsurf_sampler *sampler,
                                        const texsurf_resampling *resampling,
                                        const txs_resample_target *target, txs_resample_plan *out,
                                        texsurf_error *err)
{
    texsurf_resampling request;
    TXS_TRY(TXS_STRUCT_READ(&request, resampling, err));
    texsurf_resample_flags wide = request.flags & wide_texels;
    request.flags ^= wide;
    TXS_TRY(txs_plan_memory_resampling(source, sampler, &request, target, out, err));
    if (wide && (out->by_windows || out->filter == TEXSURF_FILTER_NEAREST))
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "resampling.flags has a wide source or target; that is for plain "
                             "exact and cubic filters: convert it to 32 bits, or for the nearest "
                             "texel move its bits as rg32-uint");
    out->wide_source = wide & TEXSURF_RESAMPLE_WIDE_SOURCE;
    out->wide_target = wide & TEXSURF_RESAMPLE_WIDE_TARGET;
    if (out->wide_source)
        TXS_TRY(widen("source", &out->source_format, err));
    return out->wide_target ? widen("target", &out->target.format, err) : TEXSURF_OK;
}

texsurf_status txs_read_wide_memory(const void *memory, const char *name, texsurf_format format,
                                    texsurf_source *out, texsurf_error *err)
{
    TXS_TRY(txs_memory_read(memory, name, out, err));
    uint32_t channels = txs_format_of(format)->channels / 2;
    if (out->channels && out->channels != channels)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_CHANNELS,
                             "%s.channels is %u; a wide %s has its format's %u: leave it at 0",
                             name, out->channels, name, channels);
    if (channels > 1 && out->stride_channel && out->stride_channel != sizeof(uint64_t))
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_CHANNELS,
                             "%s.stride_channel is %" PRId64 " bytes; the channels of a wide %s "
                             "lie side by side: resample each plane by itself",
                             name, out->stride_channel, name);
    out->channels = 0;
    out->stride_channel = 0;
    return TEXSURF_OK;
}
