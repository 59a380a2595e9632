#include "host/blocks/corpus.h"

/* Both 6-bit greens, and both 5-bit reds and blues, in either order of the whole endpoints. */
static void set_colour_block(unsigned char *block, uint32_t number)
{
    uint32_t green[2] = {number & 63, number >> 6 & 63};
    uint32_t order = number >> 12 & 3;
    for (uint32_t end = 0; end < 2; end++) {
        uint32_t red = order < 2 ? order ^ end : green[order == 2 ? end : 0] >> 1;
        uint16_t colour = (uint16_t)(red << 11 | green[end] << 5 | (green[end] & 31));
        memcpy(block + 2 * end, &colour, sizeof colour);
    }
    block[4] = 0xE4; /* Indices 0 to 3. */
}

static void set_ramp_block(unsigned char *block, uint32_t number)
{
    uint64_t head = number | UINT64_C(076543210) << 16;
    memcpy(block, &head, 5);
}

/* Runs of equal bits, long in some blocks, put fields at 0, at their top and at their sign. */
static void draw_runs(rng *rng, unsigned char *block, uint32_t number)
{
    uint64_t words[2];
    for (int half = 0; half < 2; half++) {
        words[half] = random_u64(rng);
        for (uint32_t i = 0; i < number % 5; i++)
            words[half] &= random_u64(rng);
        for (int shift = 1; shift < 64 && number % 2; shift *= 2)
            words[half] ^= words[half] << shift;
    }
    memcpy(block, words, sizeof words);
}

static void set_block(rng *rng, texsurf_format format, unsigned char *block, uint32_t number)
{
    if (format <= TEXSURF_FORMAT_BC3_SRGB) {
        if (format >= TEXSURF_FORMAT_BC3)
            set_ramp_block(block, number);
        if (number < 1 << 14)
            set_colour_block(block + (format >= TEXSURF_FORMAT_BC2 ? 8 : 0), number);
    } else if (format <= TEXSURF_FORMAT_BC5_SNORM) {
        set_ramp_block(block, number);
        if (format >= TEXSURF_FORMAT_BC5)
            set_ramp_block(block + 8, 0xFFFF - number);
    } else {
        unsigned char head = block[0];
        draw_runs(rng, block, number);
        block[0] = (unsigned char)(format >= TEXSURF_FORMAT_BC7 ? (head | 1) << number % 9
                                                                : (block[0] & ~31) | (head & 31));
    }
}

texsurf_image *create_corpus(texsurf_format format, uint64_t seed)
{
    rng rng = {seed};
    texsurf_image *image =
        random_image(&rng, TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = format,
                                              .width = CORPUS_EDGE, .height = CORPUS_EDGE));
    unsigned char *blocks = texsurf_image_get_data(image, 0);
    size_t bytes = info_of(format).block_bytes;
    for (uint32_t number = 0; number < CORPUS_TEXELS / 16; number++)
        set_block(&rng, format, blocks + number * bytes, number);
    return image;
}

uint64_t digest_of(const float *values, size_t count)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        digest = (digest ^ digest >> 29 ^ bits) * 0x9E3779B97F4A7C15 + 1;
    }
    return digest;
}

uint64_t recorded_digest(texsurf_format format)
{
    /* From an H100 with driver 580. Where a GPU's differs, tests/cuda/ops/blocks.c prints it. */
    static const uint64_t digests[LAST_FORMAT + 1] = {
        [TEXSURF_FORMAT_BC1] = 0x7654053680AF8FF3,
        [TEXSURF_FORMAT_BC2] = 0x0DA9F5AB5C3CADFB,
        [TEXSURF_FORMAT_BC3] = 0x773A6CACC8BBC554,
        [TEXSURF_FORMAT_BC4] = 0x6C1AF6E8A4FD4A90,
        [TEXSURF_FORMAT_BC4_SNORM] = 0x3F345C80D18ABFC1,
        [TEXSURF_FORMAT_BC5] = 0x58455A498389FA42,
        [TEXSURF_FORMAT_BC5_SNORM] = 0x2F37EFBF640A2489,
        [TEXSURF_FORMAT_BC6H] = 0xE89B66C24B166243,
        [TEXSURF_FORMAT_BC6H_SIGNED] = 0x3B0379BFDFC6922B,
        [TEXSURF_FORMAT_BC7] = 0xA4A62739FCB9A99B,
    };
    return digests[format];
}

texsurf_image *converted(const texsurf_image *image, texsurf_format format,
                         texsurf_decoding decoding)
{
    texsurf_image *out;
    ASSERT_OK(texsurf_image_convert(
        image, TEXSURF_CONVERSION(.format = format, .decoding = decoding), NULL, &out, &err));
    return out;
}
