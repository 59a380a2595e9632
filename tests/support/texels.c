#include "support/texels.h"

#include <math.h>

texsurf_format_info info_of(texsurf_format format)
{
    texsurf_format_info info;
    texsurf_format_get_info(format, &info, sizeof info);
    return info;
}

texsurf_array_desc desc_of(const texsurf_image *image)
{
    texsurf_array_desc desc;
    texsurf_image_get_desc(image, &desc, sizeof desc);
    return desc;
}

texsurf_level_info level_of(const texsurf_image *image, uint32_t level)
{
    texsurf_array_desc desc = desc_of(image);
    texsurf_level_info info;
    /* No assertion: each costs Check a system call, and this runs for every texel. */
    if (texsurf_array_desc_get_level(&desc, level, &info, sizeof info, NULL) != TEXSURF_OK)
        abort();
    return info;
}

texsurf_array_desc random_desc(rng *rng, texsurf_shape shape, texsurf_format format, uint32_t most)
{
    bool line = shape == TEXSURF_SHAPE_1D || shape == TEXSURF_SHAPE_1D_LAYERED;
    bool cube = shape >= TEXSURF_SHAPE_CUBE;
    bool layered = shape > TEXSURF_SHAPE_3D && shape != TEXSURF_SHAPE_CUBE;
    texsurf_array_desc desc =
        *TEXSURF_ARRAY_DESC(.shape = shape, .format = format, .levels = TEXSURF_LEVELS_ALL);
    desc.width = random_between(rng, 1, most);
    desc.height = line || cube ? 0 : random_between(rng, 1, most);
    desc.depth = shape == TEXSURF_SHAPE_3D ? random_between(rng, 1, most) : 0;
    desc.layers = layered ? random_between(rng, 1, 3) : 0;
    return desc;
}

texsurf_image *random_image(rng *rng, const texsurf_array_desc *desc)
{
    texsurf_image *image;
    ASSERT_OK(texsurf_image_create(desc, &image, &err));
    unsigned char *bytes = texsurf_image_get_data(image, 0);
    size_t size = texsurf_image_get_size(image);
    random_fill(rng, bytes, size);

    texsurf_format_info info = info_of(desc->format);
    size_t step = info.channel_bits / 8;
    if (info.number == TEXSURF_NUMBER_FLOAT && step > 0) {
        for (size_t top = step - 1; top < size; top += step)
            bytes[top] = (bytes[top] & 0xBF) | (step == 4 ? 0x3C : 0x20);
    }
    return image;
}

texsurf_image *copy_of(const texsurf_image *image)
{
    texsurf_image *copy;
    ASSERT_OK(texsurf_image_extract(image, NULL, &copy, &err));
    return copy;
}

bool same_texels(const texsurf_image *a, const texsurf_image *b)
{
    size_t size = texsurf_image_get_size(a);
    return size == texsurf_image_get_size(b) &&
           memcmp(texsurf_image_get_data(a, 0), texsurf_image_get_data(b, 0), size) == 0;
}

unsigned char *texel_at(const texsurf_image *image, uint32_t level, uint32_t x, uint32_t y,
                        uint32_t slice)
{
    texsurf_level_info info = level_of(image, level);
    return (unsigned char *)texsurf_image_get_data(image, level) + slice * info.slice_bytes +
           y * info.row_bytes + x * info_of(desc_of(image).format).block_bytes;
}

static uint32_t bits_of(const texsurf_format_info *info, uint32_t channel)
{
    return info->channel_bits ? info->channel_bits : channel < 3 ? 10 : 2;
}

static double float_of(uint32_t code, int exponent_bits, int fraction_bits)
{
    int top = (1 << exponent_bits) - 1;
    int exponent = (int)(code >> fraction_bits) & top;
    double fraction = ldexp(code & ((1U << fraction_bits) - 1), -fraction_bits);
    double size = exponent == top ? (fraction > 0 ? NAN : INFINITY)
                  : exponent == 0 ? ldexp(fraction, 1 - top / 2)
                                  : ldexp(1 + fraction, exponent - top / 2);
    return code >> (exponent_bits + fraction_bits) ? -size : size;
}

double stored_number(texsurf_format format, const unsigned char *texel, uint32_t channel)
{
    texsurf_format_info info = info_of(format);
    uint32_t bits = bits_of(&info, channel);
    uint32_t code = 0;
    for (uint32_t i = 0, at = channel * bits_of(&info, 0); i < bits; i++, at++)
        code |= (uint32_t)(texel[at / 8] >> at % 8 & 1) << i;

    if (info.number == TEXSURF_NUMBER_FLOAT)
        return bits == 16 ? float_of(code, 5, 10) : float_of(code, 8, 23);
    double half = ldexp(1, (int)bits - 1);
    if (info.number == TEXSURF_NUMBER_UNORM || info.number == TEXSURF_NUMBER_UINT || code < half)
        return code;
    return code - 2 * half;
}

double texel_value(texsurf_format format, const unsigned char *texel, uint32_t channel)
{
    texsurf_format_info info = info_of(format);
    double number = stored_number(format, texel, channel);
    double codes = ldexp(1, (int)bits_of(&info, channel));
    if (info.srgb && channel < 3)
        return srgb_to_linear(number / 255);
    if (info.number == TEXSURF_NUMBER_SNORM)
        return fmax(number / (codes / 2 - 1), -1);
    return info.number == TEXSURF_NUMBER_UNORM ? number / (codes - 1) : number;
}

double srgb_to_linear(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double linear)
{
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}
