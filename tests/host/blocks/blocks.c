/* The block decoders, against a GPU's recording, the specification's formulas and worked blocks. */
#include "host/blocks/block.h"
#include "host/blocks/corpus.h"

#include <math.h>

START_TEST(hardware_decoding_gives_the_recording)
{
    texsurf_format format = (texsurf_format)_i;
    texsurf_image *blocks = create_corpus(format, RECORDED_SEED);
    texsurf_image *floats = converted(blocks, TEXSURF_FORMAT_RGBA32F, TEXSURF_DECODING_HARDWARE);
    uint32_t channels = info_of(format).channels;
    size_t count = (size_t)CORPUS_TEXELS * channels;
    float *values = malloc(sizeof(float) * count);
    ASSERT_OK(texsurf_image_read(
        floats, NULL,
        TEXSURF_TARGET(.host = values, .size = sizeof(float) * count, .channels = channels), &err));
    ck_assert_uint_eq(digest_of(values, count), recorded_digest(format));
    free(values);
    texsurf_image_release(floats);
    texsurf_image_release(blocks);
}
END_TEST

START_TEST(srgb_blocks_hold_the_codes_of_the_others)
{
    static const texsurf_format linear[] = {TEXSURF_FORMAT_BC1, TEXSURF_FORMAT_BC2,
                                            TEXSURF_FORMAT_BC3, TEXSURF_FORMAT_BC7};
    texsurf_decoding decoding = (texsurf_decoding)_i % 2;
    texsurf_image *codes[2];
    for (uint32_t srgb = 0; srgb < 2; srgb++) {
        texsurf_image *blocks =
            random_image(&(rng){7}, TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D,
                                                       .format = linear[_i / 2] + srgb, .width = 64,
                                                       .height = 64));
        codes[srgb] =
            converted(blocks, srgb ? TEXSURF_FORMAT_RGBA8_SRGB : TEXSURF_FORMAT_RGBA8, decoding);
        texsurf_image_release(blocks);
    }
    ck_assert(same_texels(codes[0], codes[1]));
    texsurf_image_release(codes[0]);
    texsurf_image_release(codes[1]);
}
END_TEST

static uint32_t field(const unsigned char *block, uint32_t first, uint32_t count)
{
    uint32_t value = 0;
    for (uint32_t bit = 0; bit < count; bit++)
        value |= (uint32_t)(block[(first + bit) / 8] >> (first + bit) % 8 & 1) << bit;
    return value;
}

static double exact_colour(const unsigned char *block, bool bc1, uint32_t texel, uint32_t channel)
{
    static const uint32_t first[] = {11, 5, 0};
    uint32_t index = field(block, 32 + 2 * texel, 2);
    bool thirds = !bc1 || field(block, 0, 16) > field(block, 16, 16);
    if (!thirds && index == 3)
        return 0;
    if (channel == 3)
        return 1;
    uint32_t bits = channel == 1 ? 6 : 5;
    double share = index < 2 ? index : (index - 1) / (thirds ? 3.0 : 2.0);
    return ((1 - share) * field(block, first[channel], bits) +
            share * field(block, 16 + first[channel], bits)) /
           ((1 << bits) - 1);
}

static double exact_ramp(const unsigned char *block, bool is_signed, uint32_t texel)
{
    texsurf_format format = is_signed ? TEXSURF_FORMAT_RG8_SNORM : TEXSURF_FORMAT_RG8;
    double a = texel_value(format, block, 0);
    double b = texel_value(format, block, 1);
    uint32_t index = field(block, 16 + 3 * texel, 3);
    if (a <= b && index >= 6)
        return index == 7 ? 1 : is_signed ? -1 : 0;
    double share = index < 2 ? index : (index - 1) / (a > b ? 7.0 : 5.0);
    return (1 - share) * a + share * b;
}

static double exact_value(texsurf_format format, const unsigned char *block, uint32_t texel,
                          uint32_t channel)
{
    if (format == TEXSURF_FORMAT_BC1)
        return exact_colour(block, true, texel, channel);
    if (format >= TEXSURF_FORMAT_BC4)
        return exact_ramp(block + 8 * channel, info_of(format).number == TEXSURF_NUMBER_SNORM,
                          texel);
    if (channel < 3)
        return exact_colour(block + 8, false, texel, channel);
    return format == TEXSURF_FORMAT_BC2 ? field(block, 4 * texel, 4) / 15.0
                                        : exact_ramp(block, false, texel);
}

/* The greatest distance from the specification, over a part of the corpus. */
static double worst_error(const texsurf_image *blocks, texsurf_decoding decoding)
{
    texsurf_format format = desc_of(blocks).format;
    texsurf_format_info info = info_of(format);
    txs_block_codec codec = txs_block_codec_of(format, decoding);
    size_t texel_bytes = info_of(codec.plain).block_bytes;
    const unsigned char *data = texsurf_image_get_data(blocks, 0);
    double worst = 0;
    for (size_t number = 0; number < CORPUS_TEXELS / 16; number += 51) {
        const unsigned char *block = data + number * info.block_bytes;
        unsigned char texels[TXS_MAX_DECODED_BYTES];
        codec.decode(block, texels);
        for (uint32_t i = 0; i < 16 * info.channels; i++) {
            double got = texel_value(codec.plain, texels + i % 16 * texel_bytes, i / 16);
            worst = fmax(worst, fabs(got - exact_value(format, block, i % 16, i / 16)));
        }
    }
    return worst;
}

static const struct {
    texsurf_format format;
    double standard, hardware;
} tolerances[] = {
    {TEXSURF_FORMAT_BC1, 0.5 / 255, 6.0 / 255},
    {TEXSURF_FORMAT_BC2, 0.5 / 255, 6.0 / 255},
    {TEXSURF_FORMAT_BC3, 0.5 / 255, 7.2 / 255},
    {TEXSURF_FORMAT_BC4, 0.5 / 65535, 6.8 / 255},
    {TEXSURF_FORMAT_BC4_SNORM, 0.5 / 32767, 7.1 / 127},
    {TEXSURF_FORMAT_BC5, 0.5 / 65535, 6.8 / 255},
    {TEXSURF_FORMAT_BC5_SNORM, 0.5 / 32767, 7.1 / 127},
};

START_TEST(blends_lie_near_the_exact_fractions)
{
    texsurf_image *blocks = create_corpus(tolerances[_i].format, 2);
    ck_assert_double_le(worst_error(blocks, TEXSURF_DECODING_STANDARD),
                        tolerances[_i].standard + 1e-12);
    ck_assert_double_le(worst_error(blocks, TEXSURF_DECODING_HARDWARE), tolerances[_i].hardware);
    texsurf_image_release(blocks);
}
END_TEST

/* The stored numbers of one texel, in the plain format that the texture unit decodes to. */
static const struct {
    texsurf_format format;
    unsigned char block[16];
    uint32_t texel;
    double wanted[4];
} worked[] = {
    /* A third of the way from white to black: 170, but green takes 80.25/256 of 255. */
    {TEXSURF_FORMAT_BC1, {0xFF, 0xFF, 0, 0, 0xE4}, 2, {170, 175, 170, 255}},
    /* Rising endpoints: transparent black in BC1, but two thirds in BC2. */
    {TEXSURF_FORMAT_BC1, {0, 0, 0xFF, 0xFF, 0xE4}, 3, {0, 0, 0, 0}},
    {TEXSURF_FORMAT_BC2, {0, 0x50, [10] = 0xFF, 0xFF, 0xE4}, 3, {170, 175, 170, 0x55}},
    /* One seventh from 255 to 0. */
    {TEXSURF_FORMAT_BC3, {255, 0, 2}, 0, {0, 0, 0, 219}},
    {TEXSURF_FORMAT_BC4, {255, 0, 2}, 0, {65535 - 36 * 255}},
    /* -127 and -128 are equal endpoints, so index 7 is 1. */
    {TEXSURF_FORMAT_BC4_SNORM, {0x81, 0x80, 7}, 0, {32767}},
    /* Two 10-bit endpoints, with the first red at its top. */
    {TEXSURF_FORMAT_BC6H, {0xE3, 0x7F}, 0, {65504, 0, 0, 1}},
    /* A 16-bit red of -32768, whose sign is stored first of its high bits. */
    {TEXSURF_FORMAT_BC6H_SIGNED, {0x0F, [4] = 0x80}, 0, {-INFINITY, 0, 0, 1}},
    /* Mode 6, with the first red at 127 and its low bit set. */
    {TEXSURF_FORMAT_BC7, {0xC0, 0x3F, [7] = 0x80}, 0, {255, 1, 1, 1}},
    /* Reserved modes. */
    {TEXSURF_FORMAT_BC6H, {0xFF, 0xFF, 0xFF, 0xFF}, 0, {0, 0, 0, 1}},
    {TEXSURF_FORMAT_BC7, {0, 0xFF, 0xFF, 0xFF}, 0, {0, 0, 0, 0}},
};

START_TEST(worked_blocks)
{
    txs_block_codec codec = txs_block_codec_of(worked[_i].format, TEXSURF_DECODING_HARDWARE);
    texsurf_format_info plain = info_of(codec.plain);
    unsigned char texels[TXS_MAX_DECODED_BYTES];
    codec.decode(worked[_i].block, texels);
    for (uint32_t channel = 0; channel < plain.channels; channel++) {
        const unsigned char *texel = texels + worked[_i].texel * plain.block_bytes;
        ck_assert_double_eq(stored_number(codec.plain, texel, channel), worked[_i].wanted[channel]);
    }
}
END_TEST

static bool level_holds_its_blocks(const texsurf_image *plain, const texsurf_image *blocks,
                                   uint32_t level)
{
    txs_block_codec codec = txs_block_codec_of(desc_of(blocks).format, TEXSURF_DECODING_STANDARD);
    size_t bytes = info_of(codec.plain).block_bytes;
    texsurf_level_info info = level_of(plain, level);
    for (uint32_t i = 0; i < info.bytes / bytes; i++) {
        uint32_t x = i % info.width;
        uint32_t y = i / info.width % info.height;
        uint32_t slice = i / info.width / info.height;
        unsigned char texels[TXS_MAX_DECODED_BYTES];
        codec.decode(texel_at(blocks, level, x / 4, y / 4, slice), texels);
        if (memcmp(texel_at(plain, level, x, y, slice), texels + (y % 4 * 4 + x % 4) * bytes,
                   bytes) != 0)
            return false;
    }
    return true;
}

START_TEST(edges_cut_blocks_in_every_level_and_shape)
{
    texsurf_format format = (texsurf_format)_i;
    rng rng = {format};
    for (texsurf_shape shape = 1; shape <= LAST_SHAPE; shape++) {
        texsurf_array_desc desc = random_desc(&rng, shape, format, 11);
        if (shape == TEXSURF_SHAPE_2D)
            desc.width += 510;
        texsurf_image *blocks = random_image(&rng, &desc);
        texsurf_image *plain =
            converted(blocks, txs_block_plain_format(format), TEXSURF_DECODING_STANDARD);
        for (uint32_t level = 0; level < desc_of(blocks).levels; level++)
            ck_assert(level_holds_its_blocks(plain, blocks, level));
        texsurf_image_release(plain);
        texsurf_image_release(blocks);
    }
}
END_TEST

SUITE("blocks")
{
    for (int format = TEXSURF_FORMAT_BC1; format <= LAST_FORMAT; format++) {
        if (recorded_digest((texsurf_format)format))
            tcase_add_loop_test(tests, hardware_decoding_gives_the_recording, format, format + 1);
    }
    tcase_add_loop_test(tests, srgb_blocks_hold_the_codes_of_the_others, 0, 8);
    tcase_add_loop_test(tests, blends_lie_near_the_exact_fractions, 0, COUNT_OF(tolerances));
    tcase_add_loop_test(tests, worked_blocks, 0, COUNT_OF(worked));
    tcase_add_loop_test(tests, edges_cut_blocks_in_every_level_and_shape, TEXSURF_FORMAT_BC1,
                        LAST_FORMAT + 1);
}
