#include "core/model/format.h"

static const txs_format formats[] = {
#define FORMAT(name, text, encoding, channels, bits, word, bytes, edge, number, ...)               \
    [TEXSURF_FORMAT_##name] = {text, TXS_ENCODING_##encoding, channels,   bits, word, bytes,       \
                               edge, TEXSURF_NUMBER_##number, __VA_ARGS__},
#include "core/model/formats.def"
#undef FORMAT
};

const txs_format *txs_format_of(texsurf_format format)
{
    return &formats[format < TXS_COUNT(formats) ? format : TEXSURF_FORMAT_NONE];
}
