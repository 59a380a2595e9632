/* Drawing the texels of a case. Levels are unrelated, so that a wrong one always shows. */
#include "verify/case.h"

#include "cli/descriptor.h"
#include "core/base/arithmetic.h"

#include <string.h>

/* How the channels of one image are drawn. */
typedef struct palette {
    uint32_t bits;
    uint32_t fraction_bits; /* 0 for integers. */
    uint32_t least_exponent, most_exponent;
    uint32_t specials; /* One channel in so many is special; 0 is none. */
    bool positive;
} palette;

static uint32_t special_float(dice *dice, uint32_t bits, uint32_t fraction_bits)
{
    uint32_t sign = 1U << (bits - 1);
    uint32_t least_normal = 1U << fraction_bits;
    uint32_t infinity = sign - least_normal;
    uint32_t fraction = draw_between(dice, 1, least_normal - 1);
    const uint32_t sizes[] = {
        0,
        0,
        1,
        fraction,
        least_normal - 1,
        least_normal,
        least_normal + fraction,
        infinity - fraction,
        infinity - 1,
        infinity,
        infinity + fraction,
    };
    uint32_t size = DRAW_FROM(dice, sizes);
    return one_in(dice, 2) ? sign | size : size;
}

float verify_draw_special(dice *dice)
{
    uint32_t bits = special_float(dice, 32, 23);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The ends of the range, with and without a sign, and their neighbours. */
static uint32_t special_code(dice *dice, uint32_t bits)
{
    uint32_t end = one_in(dice, 2) ? 1U << (bits - 1) : 0;
    return end + draw_between(dice, 0, 2) - 1;
}

static uint32_t draw_channel(dice *dice, const palette *palette)
{
    bool special = palette->specials && one_in(dice, palette->specials);
    if (!palette->fraction_bits)
        return special ? special_code(dice, palette->bits) : (uint32_t)draw_bits(dice);
    if (special)
        return special_float(dice, palette->bits, palette->fraction_bits);

    uint32_t exponent = draw_between(dice, palette->least_exponent, palette->most_exponent);
    uint32_t sign = palette->positive ? 0 : 1U << (palette->bits - 1);
    uint32_t noise = (uint32_t)draw_bits(dice) & (sign | ((1U << palette->fraction_bits) - 1));
    return exponent << palette->fraction_bits | noise;
}

static void draw_exponents(dice *dice, bool wide, palette *palette)
{
    static const uint32_t spreads[] = {0, 1, 3, 8, 30, 70, 254};
    uint32_t last = palette->bits == 32 ? 254 : 30;
    uint32_t spread = wide ? DRAW_FROM(dice, spreads) : draw_between(dice, 0, 8);
    spread = TXS_MIN(spread, last);

    uint32_t least = last / 2 - spread / 2;
    if (wide && one_in(dice, 2))
        least = one_in(dice, 3) ? last - spread : 0;
    else if (wide)
        least = draw_between(dice, 0, last - spread);
    palette->least_exponent = least;
    palette->most_exponent = least + spread;
}

static void fill_with_noise(dice *dice, unsigned char *data, uint64_t size)
{
    for (uint64_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t bits = draw_bits(dice);
        memcpy(data + done, &bits, TXS_MIN(size - done, sizeof bits));
    }
}

void verify_draw_texels(dice *dice, const verify_case *test)
{
    static const uint32_t rarities[] = {1, 2, 5, 20};
    texsurf_format_info format = cli_format_info(test->seen.format);
    unsigned char *data = texsurf_image_get_data(test->image, 0);
    uint64_t size = texsurf_image_get_size(test->image);

    palette palette = {.bits = format.channel_bits, .positive = one_in(dice, 3)};
    if (test->traits & TRAIT_SPECIAL_TEXELS)
        palette.specials = DRAW_FROM(dice, rarities);
    if (palette.bits && format.number == TEXSURF_NUMBER_FLOAT) {
        palette.fraction_bits = palette.bits == 32 ? 23 : 10;
        draw_exponents(dice, test->traits & TRAIT_WIDE, &palette);
    }
    if (!palette.bits || !(palette.fraction_bits || palette.specials)) {
        fill_with_noise(dice, data, size);
        return;
    }
    for (uint64_t done = 0; done < size; done += palette.bits / 8) {
        uint32_t channel = draw_channel(dice, &palette);
        memcpy(data + done, &channel, palette.bits / 8);
    }
}
