/*
 * The specification blends endpoints by exact thirds, fifths and sevenths. The texture unit has no
 * divider, and takes fractions that need only a few shifts and additions.
 */
#include "host/blocks/s3tc.h"

#include <texsurf/texel.h>

enum {
    ALPHA = 3,
    RAMP_ENTRIES = 8
};

/* The quotient, with halves away from zero. */
static inline int32_t divide(int32_t dividend, int32_t divisor)
{
    return (2 * dividend + (dividend < 0 ? -divisor : divisor)) / (2 * divisor);
}

/* One channel of a colour palette: the endpoints, then what lies 1/parts from each of them. */
typedef struct shades {
    int32_t entry[4];
} shades;

static inline int32_t standard_shade(int32_t near, int32_t far, int32_t parts, int32_t top)
{
    return divide(255 * ((parts - 1) * near + far), parts * top);
}

static inline shades standard_shades(int32_t a, int32_t b, int32_t parts, int32_t top)
{
    return (shades){{divide(255 * a, top), divide(255 * b, top), standard_shade(a, b, parts, top),
                     standard_shade(b, a, parts, top)}};
}

/* Repeating the highest of five bits multiplies by 66/8, which both 2 and 3 divide. */
static inline shades hardware_red_or_blue(int32_t a, int32_t b, int32_t parts)
{
    int32_t share = 66 / parts;
    return (shades){{66 * a >> 3, 66 * b >> 3, (66 * a + share * (b - a)) >> 3,
                     (66 * b - share * (b - a)) >> 3}};
}

/* Green is widened first. A third is then 80.25/256, and a half 128.25/256. */
static inline shades hardware_green(int32_t a, int32_t b, int32_t parts)
{
    a = (int32_t)txs_repeat_bits((uint32_t)a, 6);
    b = (int32_t)txs_repeat_bits((uint32_t)b, 6);
    int32_t step = (parts == 3 ? 80 : 128) * (b - a) + (b - a) / 4;
    return (shades){{a, b, (256 * a + step + 128) >> 8, (256 * b - step + 128) >> 8}};
}

static inline void blend_colours(int32_t a, int32_t b, int32_t parts, texsurf_decoding decoding,
                                 uint32_t palette[4])
{
    bool hardware = decoding == TEXSURF_DECODING_HARDWARE;
    shades red = hardware ? hardware_red_or_blue(a >> 11, b >> 11, parts)
                          : standard_shades(a >> 11, b >> 11, parts, 31);
    shades green = hardware ? hardware_green(a >> 5 & 63, b >> 5 & 63, parts)
                            : standard_shades(a >> 5 & 63, b >> 5 & 63, parts, 63);
    shades blue = hardware ? hardware_red_or_blue(a & 31, b & 31, parts)
                           : standard_shades(a & 31, b & 31, parts, 31);
    for (int i = 0; i < 4; i++)
        palette[i] = (uint32_t)(red.entry[i] | green.entry[i] << 8 | blue.entry[i] << 16) |
                     0xFFU << 8 * ALPHA;
}

/* In BC1 alone, endpoints that do not fall select a midpoint and transparent black. */
static void decode_colours(const unsigned char *block, bool is_bc1, texsurf_decoding decoding,
                           unsigned char *texels)
{
    uint16_t ends[2];
    uint32_t indices;
    memcpy(ends, block, sizeof ends);
    memcpy(&indices, block + sizeof ends, sizeof indices);

    uint32_t palette[4];
    if (is_bc1 && ends[0] <= ends[1]) {
        blend_colours(ends[0], ends[1], 2, decoding, palette);
        palette[3] = 0;
    } else {
        blend_colours(ends[0], ends[1], 3, decoding, palette);
    }
    for (uint32_t texel = 0; texel < TXS_BLOCK_TEXELS; texel++, indices >>= 2)
        memcpy(texels + 4 * texel, &palette[indices & 3], 4);
}

/* What the palette of a single channel holds, and how the texture unit blends it. */
typedef struct ramp_kind {
    int32_t stored_one;     /* 1 as an endpoint. */
    int32_t one;            /* 1 as a texel. */
    int32_t seventh, fifth; /* The step in a texel, for endpoints that are 1 apart. */
    uint32_t fraction_bits; /* Of those steps. */
} ramp_kind;

static const ramp_kind alpha_ramp = {255, 255, 289, 385, 11};
static const ramp_kind unorm_ramp = {255, 65535, 36, 48, 0};
static const ramp_kind snorm_ramp = {127, 32767, 36, 48, 0};

/* The entry that lies k of 5 or 7 parts along. The GPU goes 1, 2 or 4 steps from either end. */
static inline int32_t hardware_entry(const ramp_kind *kind, const int32_t palette[2], int32_t span,
                                     int32_t k, int32_t parts)
{
    int32_t step = (parts == 7 ? kind->seventh : kind->fifth) * span;
    int32_t half = 1 << kind->fraction_bits >> 1;
    if (k <= 2 || (k == 4 && parts == 7))
        return palette[0] + ((k * step + half) >> kind->fraction_bits);
    return palette[1] + (((k - parts) * step + half) >> kind->fraction_bits);
}

static inline void blend_ramp(const ramp_kind *kind, int32_t a, int32_t b, int32_t parts,
                              texsurf_decoding decoding, int32_t palette[RAMP_ENTRIES])
{
    palette[0] = divide(a * kind->one, kind->stored_one);
    palette[1] = divide(b * kind->one, kind->stored_one);
    for (int32_t k = 1; k < parts; k++) {
        palette[k + 1] =
            decoding == TEXSURF_DECODING_HARDWARE
                ? hardware_entry(kind, palette, b - a, k, parts)
                : divide((parts * a + k * (b - a)) * kind->one, parts * kind->stored_one);
    }
}

/* Endpoints that do not fall select fewer blends, and the two extremes. */
static inline void decode_ramp(const unsigned char *block, const ramp_kind *kind,
                               texsurf_decoding decoding, int32_t values[TXS_BLOCK_TEXELS])
{
    bool is_signed = kind == &snorm_ramp;
    int32_t a = is_signed ? texsurf_snorm_clamp(txs_extend_sign(block[0], 8), 8) : block[0];
    int32_t b = is_signed ? texsurf_snorm_clamp(txs_extend_sign(block[1], 8), 8) : block[1];

    int32_t palette[RAMP_ENTRIES];
    if (a > b) {
        blend_ramp(kind, a, b, 7, decoding, palette);
    } else {
        blend_ramp(kind, a, b, 5, decoding, palette);
        palette[6] = is_signed ? -kind->one : 0;
        palette[7] = kind->one;
    }

    uint64_t indices;
    memcpy(&indices, block, sizeof indices);
    indices >>= 16;
    for (uint32_t texel = 0; texel < TXS_BLOCK_TEXELS; texel++, indices >>= 3)
        values[texel] = palette[indices & 7];
}

void txs_decode_bc1(const unsigned char *block, texsurf_decoding decoding, void *texels)
{
    decode_colours(block, true, decoding, texels);
}

void txs_decode_bc2(const unsigned char *block, texsurf_decoding decoding, void *texels)
{
    unsigned char *bytes = texels;
    uint64_t alphas;
    memcpy(&alphas, block, sizeof alphas);
    decode_colours(block + 8, false, decoding, bytes);
    for (uint32_t texel = 0; texel < TXS_BLOCK_TEXELS; texel++, alphas >>= 4)
        bytes[4 * texel + ALPHA] = (unsigned char)txs_repeat_bits(alphas & 15, 4);
}

void txs_decode_bc3(const unsigned char *block, texsurf_decoding decoding, void *texels)
{
    unsigned char *bytes = texels;
    int32_t alphas[TXS_BLOCK_TEXELS];
    decode_ramp(block, &alpha_ramp, decoding, alphas);
    decode_colours(block + 8, false, decoding, bytes);
    for (uint32_t texel = 0; texel < TXS_BLOCK_TEXELS; texel++)
        bytes[4 * texel + ALPHA] = (unsigned char)alphas[texel];
}

void txs_decode_rgtc(const unsigned char *block, uint32_t channels, bool is_signed,
                     texsurf_decoding decoding, void *texels)
{
    for (uint32_t channel = 0; channel < channels; channel++) {
        int32_t values[TXS_BLOCK_TEXELS];
        if (is_signed)
            decode_ramp(block + 8 * channel, &snorm_ramp, decoding, values);
        else
            decode_ramp(block + 8 * channel, &unorm_ramp, decoding, values);
        for (uint32_t texel = 0; texel < TXS_BLOCK_TEXELS; texel++) {
            uint16_t code = (uint16_t)values[texel];
            memcpy((unsigned char *)texels + 2 * (texel * channels + channel), &code, sizeof code);
        }
    }
}
