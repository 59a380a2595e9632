#include "host/sampler/border.h"

#include "host/sampler/filter.h"

/* The size of a float as an n-bit code: cut to n + 4 bits, scaled by 1 - 2^-n, halves down. */
static uint32_t to_code(uint32_t bits, uint32_t n)
{
    int64_t cut = txs_float_to_fixed(txs_float_magnitude(bits), n + 4);
    cut = txs_clamp(cut, 0, INT64_C(1) << (n + 4));
    return (uint32_t)((cut - (cut >> n) + 7) >> 4);
}

static uint32_t to_signed_code(uint32_t bits, uint32_t n)
{
    return bits >> 31 ? 0 - to_code(bits, n - 1) : to_code(bits, n - 1);
}

/* For 2^-9 < x <= 1, by the series of atanh and exp, well beyond a float's precision. */
static double power(double x, double exponent)
{
    const double ln2 = 0.6931471805599453;
    int doublings = 0;
    for (; x < 0.75; doublings++)
        x *= 2;
    double ratio = (x - 1) / (x + 1);
    double series = 0;
    for (int n = 25; n > 0; n -= 2)
        series = series * ratio * ratio + 2.0 / n;

    double growth = (doublings * ln2 - series * ratio) * exponent;
    double inverse = 1;
    for (int n = 30; n > 0; n--)
        inverse = 1 + inverse * growth / n;
    return 1 / inverse;
}

static double as_float(double value)
{
    return texsurf_settled((float)texsurf_settled(value));
}

/* The driver encodes in floats, with 1 / 2.4 cut to five digits, and rounds halves to even. */
static uint32_t to_srgb(uint32_t bits)
{
    if (bits >= texsurf_float_to_bits(1))
        return bits <= TXS_FLOAT_INFINITY ? 255 : 0;
    double light = texsurf_bits_to_float(bits);
    double encoded = light < 0.0031308F
                         ? as_float(light * 12.92F)
                         : as_float(as_float(as_float(power(light, 0.41666F)) * 1.055F) - 0.055F);
    return texsurf_float_to_bits((float)(as_float(encoded * 255) + 0x1p23)) & 0xFF;
}

/* Towards zero, so that a finite value stays finite. A NaN keeps its top bits. */
static uint32_t to_half(uint32_t bits)
{
    uint32_t sign = bits >> 16 & 0x8000;
    uint32_t magnitude = txs_float_magnitude(bits);
    if (magnitude >= TXS_FLOAT_INFINITY) {
        uint32_t payload = magnitude >> 13 & 0x3FF;
        return sign | 0x7C00 | payload | (txs_float_is_nan(bits) && payload == 0);
    }
    uint32_t half = texsurf_float_to_half(texsurf_bits_to_float(magnitude));
    return sign | (half - (texsurf_float_to_bits(texsurf_half_to_float(half)) > magnitude));
}

uint32_t txs_border_channel(txs_storage storage, uint32_t channel, const double *value)
{
    uint32_t bits = texsurf_float_to_bits((float)*value);
    switch (storage) {
    case TXS_STORAGE_FLOAT:
        return bits;
    case TXS_STORAGE_HALF:
        return to_half(bits);
    case TXS_STORAGE_SNORM8:
    case TXS_STORAGE_SNORM16:
        return to_signed_code(bits, txs_storage_bits(storage));
    case TXS_STORAGE_UNORM16:
    case TXS_STORAGE_RGB10A2:
        return to_code(bits, 16);
    case TXS_STORAGE_UNORM8:
    case TXS_STORAGE_SRGB8:
        if (txs_is_light(storage, channel))
            return to_srgb(bits);
        return txs_filter_input(storage, channel, to_code(bits, 8));
    default:
        /* The checks let any value through where no axis has a border. */
        return txs_float_magnitude(bits) < texsurf_float_to_bits(0x1p33F)
                   ? (uint32_t)(int64_t)*value
                   : 0;
    }
}
