/* CUarray_format. */
#include "core/raw/raw.h"

static const txs_raw_format formats[] = {
#define DRIVER_FORMAT(name, number, family, channels, like)                                        \
    [number] = {"CU_AD_FORMAT_" #name, TXS_FAMILY_##family, channels, TEXSURF_FORMAT_##like},
#include "core/raw/driver_formats.def"
#undef DRIVER_FORMAT
};

const char *texsurf_driver_format_get_name(uint32_t format)
{
    return format < TXS_COUNT(formats) ? formats[format].name : NULL;
}

bool txs_raw_format_resolve(txs_checker *checker, uint32_t format, uint32_t channels,
                            txs_raw_format *out)
{
    *out = (txs_raw_format){0};
    if (!texsurf_driver_format_get_name(format)) {
        txs_refuse(checker, TEXSURF_RULE_FORMAT,
                   "format is 0x%x, which names no format: use a CU_AD_FORMAT_ constant", format);
        return false;
    }
    *out = formats[format];
    if (out->family == TXS_FAMILY_CLASSIC) {
        const txs_format *one = txs_format_of(out->like);
        texsurf_error failure;
        if (texsurf_format_find(channels, one->channel_bits, one->number, &out->like, &failure))
            txs_checker_add(checker, &failure);
        out->channels = channels;
        return out->like != TEXSURF_FORMAT_NONE;
    }
    if (channels != out->channels)
        txs_refuse(checker, TEXSURF_RULE_FORMAT_CHANNELS, "channels is %u; %s has %u: use that",
                   channels, out->name, out->channels);
    return channels == out->channels;
}
