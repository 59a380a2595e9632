/* The data format descriptor of each of our formats. */
#include "file/formats/describe.h"
#include "file/ktx2/ktx2.h"

#include <texsurf/texel.h>

enum {
    VERSION_1_3 = 2,
    CHANNEL_COLOUR = 0,
    CHANNEL_GREEN = 1,
    CHANNEL_BC1_WITH_ALPHA = 1,
    CHANNEL_ALPHA = 15,
    QUALIFIER_LINEAR = 0x10,
    QUALIFIER_SIGNED = 0x40,
    QUALIFIER_FLOAT = 0x80,
};

/* The codes that mean 0, or -1 where there is a sign, and 1. */
static void set_range(txs_dfd_sample *sample, texsurf_format format, uint32_t bits)
{
    texsurf_format_info info = txs_format_info(format);
    uint32_t all_ones = bits >= 32 ? UINT32_MAX : (1U << bits) - 1;
    switch (info.number) {
    case TEXSURF_NUMBER_UNORM:
        sample->upper = all_ones;
        break;
    case TEXSURF_NUMBER_SNORM:
        sample->channel_type |= QUALIFIER_SIGNED;
        sample->upper = all_ones >> 1;
        sample->lower = info.block_edge > 1 ? ~sample->upper : 0 - sample->upper;
        break;
    case TEXSURF_NUMBER_UINT:
        sample->upper = 1;
        break;
    case TEXSURF_NUMBER_SINT:
        sample->channel_type |= QUALIFIER_SIGNED;
        sample->upper = 1;
        sample->lower = UINT32_MAX;
        break;
    default:
        sample->channel_type |= QUALIFIER_FLOAT;
        sample->upper = texsurf_float_to_bits(1);
        if (format != TEXSURF_FORMAT_BC6H) {
            sample->channel_type |= QUALIFIER_SIGNED;
            sample->lower = texsurf_float_to_bits(-1);
        }
    }
}

/* Append a sample, whose bits follow those of the last. */
static void add_sample(txs_dfd *dfd, texsurf_format format, uint32_t channel, uint32_t bits)
{
    size_t index = (dfd->total_size - offsetof(txs_dfd, samples)) / sizeof(txs_dfd_sample);
    txs_dfd_sample *sample = &dfd->samples[index];
    if (index > 0)
        sample->bit_offset = (uint16_t)(sample[-1].bit_offset + sample[-1].last_bit + 1);
    sample->last_bit = (uint8_t)(bits - 1);
    sample->channel_type = (uint8_t)channel;
    if (channel == CHANNEL_ALPHA && dfd->transfer == TXS_DFD_TRANSFER_SRGB)
        sample->channel_type |= QUALIFIER_LINEAR;
    set_range(sample, format, bits);
    dfd->total_size += sizeof *sample;
}

static void add_block_samples(txs_dfd *dfd, texsurf_format format, bool opaque)
{
    switch (txs_block_family(format)) {
    case 1:
        add_sample(dfd, format, opaque ? CHANNEL_COLOUR : CHANNEL_BC1_WITH_ALPHA, 64);
        break;
    case 2:
    case 3:
        add_sample(dfd, format, CHANNEL_ALPHA, 64);
        add_sample(dfd, format, CHANNEL_COLOUR, 64);
        break;
    case 5:
        add_sample(dfd, format, CHANNEL_COLOUR, 64);
        add_sample(dfd, format, CHANNEL_GREEN, 64);
        break;
    default:
        add_sample(dfd, format, CHANNEL_COLOUR, 8 * txs_format_info(format).block_bytes);
    }
}

txs_dfd txs_dfd_of_format(texsurf_format format, bool opaque)
{
    texsurf_format_info info = txs_format_info(format);
    txs_dfd dfd = {
        .total_size = offsetof(txs_dfd, samples),
        .version = VERSION_1_3,
        .model = TXS_DFD_MODEL_RGBSDA,
        .primaries = TXS_DFD_PRIMARIES_BT709,
        .transfer = info.srgb ? TXS_DFD_TRANSFER_SRGB : TXS_DFD_TRANSFER_LINEAR,
        .last_texel = {(uint8_t)(info.block_edge - 1), (uint8_t)(info.block_edge - 1)},
        .plane_bytes = {(uint8_t)info.block_bytes},
    };
    if (info.block_edge > 1) {
        dfd.model = (uint8_t)(TXS_DFD_MODEL_BC1 + txs_block_family(format) - 1);
        add_block_samples(&dfd, format, opaque);
    } else {
        for (uint32_t c = 0; c < info.channels; c++)
            add_sample(&dfd, format, c == 3 ? CHANNEL_ALPHA : c, txs_channel_bits(format, c));
    }
    dfd.block_size = (uint16_t)(dfd.total_size - sizeof dfd.total_size);
    return dfd;
}
