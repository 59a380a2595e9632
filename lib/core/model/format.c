#include "core/model/format.h"

#include "core/base/abi.h"

texsurf_status txs_check_format(txs_checker *checker, const char *field, texsurf_format format)
{
    if (txs_format_of(format)->name)
        return TEXSURF_OK;
    return txs_refuse(checker, TEXSURF_RULE_FORMAT,
                      "%s is %u, which names no format: use a TEXSURF_FORMAT_ constant", field,
                      format);
}

const char *texsurf_format_get_name(texsurf_format format)
{
    return txs_format_of(format)->name;
}

void texsurf_format_get_info(texsurf_format format, texsurf_format_info *info, size_t size)
{
    const txs_format *row = txs_format_of(format);
    texsurf_format_info ours = {
        .channels = row->channels,
        .channel_bits = row->channel_bits,
        .block_bytes = row->block_bytes,
        .block_edge = row->block_edge,
        .number = row->number,
        .srgb = row->srgb,
    };
    txs_struct_write(info, size, &ours, sizeof ours);
}

texsurf_status texsurf_format_find(uint32_t channels, uint32_t channel_bits, texsurf_number number,
                                   texsurf_format *out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = TEXSURF_FORMAT_NONE;
    if (channels != 1 && channels != 2 && channels != 4)
        return txs_fail_rule(err, TEXSURF_RULE_CHANNEL_COUNT,
                             "channels is %u; an array has 1, 2 or 4: pad RGB to 4", channels);
    if (channel_bits == 32 && (number == TEXSURF_NUMBER_UNORM || number == TEXSURF_NUMBER_SNORM))
        return txs_fail_rule(err, TEXSURF_RULE_NORMALIZED_32,
                             "channel_bits is 32; the hardware normalizes 8 and 16 bits only: use "
                             "an integer or float format");

    for (texsurf_format format = 1; channel_bits && txs_format_of(format)->name; format++) {
        const txs_format *row = txs_format_of(format);
        if (row->channels == channels && row->channel_bits == channel_bits &&
            row->number == number && !row->srgb) {
            *out = format;
            return TEXSURF_OK;
        }
    }
    return txs_fail_rule(err, TEXSURF_RULE_FORMAT,
                         "channel_bits is %u and number is %u; integers have 8, 16 or 32 bits, and "
                         "floats 16 or 32",
                         channel_bits, number);
}
