#include "host/blocks/block.h"

#include "host/blocks/bptc.h"
#include "host/blocks/s3tc.h"

/* Defines name_standard and name_hardware, so that a caller chooses once for all its blocks. */
#define DEFINE_DECODERS(name, decode, ...)                                                         \
    static void name##_standard(const unsigned char *block, void *texels)                          \
    {                                                                                              \
        decode(__VA_ARGS__, TEXSURF_DECODING_STANDARD, texels);                                    \
    }                                                                                              \
    static void name##_hardware(const unsigned char *block, void *texels)                          \
    {                                                                                              \
        decode(__VA_ARGS__, TEXSURF_DECODING_HARDWARE, texels);                                    \
    }

DEFINE_DECODERS(bc1, txs_decode_bc1, block)
DEFINE_DECODERS(bc2, txs_decode_bc2, block)
DEFINE_DECODERS(bc3, txs_decode_bc3, block)
DEFINE_DECODERS(bc4, txs_decode_rgtc, block, 1, false)
DEFINE_DECODERS(bc4_snorm, txs_decode_rgtc, block, 1, true)
DEFINE_DECODERS(bc5, txs_decode_rgtc, block, 2, false)
DEFINE_DECODERS(bc5_snorm, txs_decode_rgtc, block, 2, true)

static const struct {
    texsurf_format plain;
    txs_block_decoder *standard, *hardware;
} codecs[] = {
    [TEXSURF_FORMAT_BC1] = {TEXSURF_FORMAT_RGBA8, bc1_standard, bc1_hardware},
    [TEXSURF_FORMAT_BC1_SRGB] = {TEXSURF_FORMAT_RGBA8_SRGB, bc1_standard, bc1_hardware},
    [TEXSURF_FORMAT_BC2] = {TEXSURF_FORMAT_RGBA8, bc2_standard, bc2_hardware},
    [TEXSURF_FORMAT_BC2_SRGB] = {TEXSURF_FORMAT_RGBA8_SRGB, bc2_standard, bc2_hardware},
    [TEXSURF_FORMAT_BC3] = {TEXSURF_FORMAT_RGBA8, bc3_standard, bc3_hardware},
    [TEXSURF_FORMAT_BC3_SRGB] = {TEXSURF_FORMAT_RGBA8_SRGB, bc3_standard, bc3_hardware},
    [TEXSURF_FORMAT_BC4] = {TEXSURF_FORMAT_R16, bc4_standard, bc4_hardware},
    [TEXSURF_FORMAT_BC4_SNORM] = {TEXSURF_FORMAT_R16_SNORM, bc4_snorm_standard, bc4_snorm_hardware},
    [TEXSURF_FORMAT_BC5] = {TEXSURF_FORMAT_RG16, bc5_standard, bc5_hardware},
    [TEXSURF_FORMAT_BC5_SNORM] = {TEXSURF_FORMAT_RG16_SNORM, bc5_snorm_standard,
                                  bc5_snorm_hardware},
    [TEXSURF_FORMAT_BC6H] = {TEXSURF_FORMAT_RGBA16F, txs_decode_bc6h, txs_decode_bc6h},
    [TEXSURF_FORMAT_BC6H_SIGNED] = {TEXSURF_FORMAT_RGBA16F, txs_decode_bc6h_signed,
                                    txs_decode_bc6h_signed},
    [TEXSURF_FORMAT_BC7] = {TEXSURF_FORMAT_RGBA8, txs_decode_bc7, txs_decode_bc7},
    [TEXSURF_FORMAT_BC7_SRGB] = {TEXSURF_FORMAT_RGBA8_SRGB, txs_decode_bc7, txs_decode_bc7},
};

txs_block_codec txs_block_codec_of(texsurf_format format, texsurf_decoding decoding)
{
    bool hardware = decoding == TEXSURF_DECODING_HARDWARE;
    return (txs_block_codec){codecs[format].plain,
                             hardware ? codecs[format].hardware : codecs[format].standard};
}

texsurf_format txs_block_plain_format(texsurf_format format)
{
    return txs_format_is_block(txs_format_of(format)) ? codecs[format].plain : format;
}
