#include "host/convert/sheet_shading.h"

#include "host/image/keys.h"

#include <string.h>

enum {
    ALPHA = 3,
    MAX_COLOUR_BITS = 10,
    TYPICAL_STOP = -3, /* Typical light is exposed to between 1/8 and 1/4, around middle grey. */
};

static const char channel_letters[] = "rgba";

/* The channel that a letter of a swizzle names, or -1 for a constant. */
static int channel_named(char letter)
{
    const char *found = strchr(channel_letters, letter);
    return found ? (int)(found - channel_letters) : -1;
}

/* The image's own swizzle, such as "rrrg" for grey with alpha, or else one for its channels. */
static void choose_swizzle(const texsurf_image *image, char swizzle[5])
{
    static const char by_channels[][5] = {"", "rrr1", "rg01", "rgb1", "rgba"};
    int channels = (int)txs_format_of(image->desc.format)->channels;
    if (channels == 4 && txs_metadata_is(image, TXS_KEY_ALPHA, TXS_ALPHA_OPAQUE))
        channels = 3;
    const char *own = texsurf_image_get_metadata(image, TXS_KEY_SWIZZLE, NULL);
    bool valid = own && strlen(own) == 4 && strspn(own, "rgba01") == 4;
    memcpy(swizzle, valid ? own : by_channels[channels], 5);
    for (int i = 0; i < 4; i++) {
        if (channel_named(swizzle[i]) >= channels)
            swizzle[i] = swizzle[i] == 'a' ? '1' : '0';
    }
}

/* Narrow codes are colours already, and are shown over their whole range. */
static bool has_colour_codes(const txs_shading *shading)
{
    return shading->channels[0].high < 1 << MAX_COLOUR_BITS;
}

/* The extremes of some finite numbers. Without any, least is above greatest. */
typedef struct extremes {
    double least, greatest;
} extremes;

/* The same, as threads gather them. */
typedef struct shared_extremes {
    _Atomic double least, greatest;
} shared_extremes;

typedef struct survey {
    const txs_shading *shading;
    bool meters;
    shared_extremes colour, alpha;
    _Atomic uint64_t not_finite;
    /* Of the positive colours, if they may be light. Integers add up alike in any order. */
    _Atomic int64_t lit, exponents;
    atomic_bool beyond_codes; /* One of them is no whole number up to 255. */
} survey;

static bool may_be_light(const txs_format *format)
{
    return format->number == TEXSURF_NUMBER_FLOAT && format->channels >= 3;
}

static void meter_light(survey *self, const txs_channel *channel, const txs_run *run)
{
    double numbers[TXS_RUN_TEXELS];
    txs_channel_read(channel, run->texels, run->count, numbers);
    int64_t lit = 0, exponents = 0;
    bool beyond_codes = false;
    for (uint32_t i = 0; i < run->count; i++) {
        if (!txs_is_finite(numbers[i]) || numbers[i] <= 0)
            continue;
        lit++;
        exponents += (int64_t)(txs_magnitude_bits(numbers[i]) >> (DBL_MANT_DIG - 1));
        beyond_codes |= numbers[i] > UINT8_MAX || numbers[i] != (int)numbers[i];
    }
    self->lit += lit;
    self->exponents += exponents;
    if (beyond_codes)
        self->beyond_codes = true;
}

/* Returns how many of the numbers are not finite. */
static uint32_t widen_extremes(shared_extremes *seen, const txs_channel *channel,
                               const txs_run *run)
{
    double numbers[TXS_RUN_TEXELS];
    txs_channel_read(channel, run->texels, run->count, numbers);
    extremes before = {seen->least, seen->greatest};
    extremes now = before;
    uint32_t not_finite = 0;
    for (uint32_t i = 0; i < run->count; i++) {
        if (txs_is_finite(numbers[i])) {
            now.least = TXS_MIN(numbers[i], now.least);
            now.greatest = TXS_MAX(numbers[i], now.greatest);
        } else {
            not_finite++;
        }
    }
    /* Adding 0 drops the sign of a zero, which would depend on the threads' order. */
    while (now.least < before.least &&
           !atomic_compare_exchange_weak(&seen->least, &before.least, now.least + 0.0))
        continue;
    while (now.greatest > before.greatest &&
           !atomic_compare_exchange_weak(&seen->greatest, &before.greatest, now.greatest + 0.0))
        continue;
    return not_finite;
}

static void survey_run(void *user, const txs_run *run)
{
    survey *self = user;
    const txs_shading *shading = self->shading;
    uint32_t not_finite = 0;
    for (int i = 0; i < 4; i++) {
        if (!has_colour_codes(shading) && memchr(shading->swizzle, channel_letters[i], ALPHA))
            not_finite += widen_extremes(&self->colour, &shading->channels[i], run);
        if (self->meters && memchr(shading->swizzle, channel_letters[i], ALPHA))
            meter_light(self, &shading->channels[i], run);
        if (shading->swizzle[ALPHA] == channel_letters[i])
            widen_extremes(&self->alpha, &shading->channels[i], run);
    }
    if (not_finite)
        self->not_finite += not_finite;
}

/* A constant is shown against 0, and an image without numbers is black. */
static txs_range range_around(extremes seen)
{
    if (seen.least < seen.greatest)
        return (txs_range){seen.least, seen.greatest};
    if (seen.least > seen.greatest || seen.least == 0)
        return (txs_range){0, 1};
    return seen.least > 0 ? (txs_range){0, seen.least} : (txs_range){seen.least, 0};
}

static texsurf_status choose_colour(txs_shading *shading, const txs_format *format,
                                    const texsurf_sheet *sheet, extremes seen,
                                    texsurf_report *report, texsurf_error *err)
{
    const txs_channel *red = &shading->channels[0];
    if (sheet->black != sheet->white) {
        shading->colour = (txs_range){sheet->black, sheet->white};
    } else if (has_colour_codes(shading)) {
        double low = format->number == TEXSURF_NUMBER_SNORM ? -red->high : red->low;
        shading->colour = (txs_range){low, red->high};
        if (low == 0)
            return TEXSURF_OK;
    } else {
        shading->colour = range_around(seen);
    }
    int digits = format->number == TEXSURF_NUMBER_FLOAT ? 7 : 10;
    return txs_note(report, err, "black is %.*g and white is %.*g", digits, shading->colour.black,
                    digits, shading->colour.white);
}

/* Vectors have large negative numbers, and pictures in floats stay below 1 or are 8-bit codes. */
static bool is_light(const survey *seen, const txs_format *format)
{
    if (!seen->meters || seen->lit == 0 || seen->colour.least < -seen->colour.greatest / 100)
        return false;
    return txs_format_is_block(format) || (seen->colour.greatest > 1 && seen->beyond_codes);
}

/* Bright scenes are dimmed by whole stops, but never so far that nothing is white. */
static texsurf_status choose_curve(txs_shading *shading, const survey *seen, texsurf_report *report,
                                   texsurf_error *err)
{
    double white = TXS_MAX(seen->colour.greatest, 1);
    int64_t typical_stop = seen->exponents / seen->lit - (DBL_MAX_EXP - 1);
    int stops = 0;
    shading->exposure = 1;
    for (; stops < typical_stop - TYPICAL_STOP && white * shading->exposure >= 2; stops++)
        shading->exposure /= 2;
    shading->colour = (txs_range){0, white};
    shading->srgb = txs_channel_of(TEXSURF_FORMAT_RGBA8_SRGB, 0, TXS_BY_VALUE);
    return txs_note(report, err,
                    "the colours are shown as light, through a display curve: the exposure is %d "
                    "stops, and white is %.7g; a range shows them linearly",
                    -stops, white);
}

/* A fourth channel often holds other data, which must not hide the picture. */
static texsurf_status choose_alpha(txs_shading *shading, extremes seen, texsurf_report *report,
                                   texsurf_error *err)
{
    int channel = channel_named(shading->swizzle[ALPHA]);
    if (channel < 0)
        return TEXSURF_OK;
    double opaque = shading->channels[channel].opaque;
    shading->alpha = (txs_range){0, opaque};
    if (seen.least >= 0 && seen.greatest <= opaque && seen.greatest * 255 >= opaque)
        return TEXSURF_OK;
    shading->swizzle[ALPHA] = '1';
    return txs_note(report, err,
                    "alpha is left out: it would hide every texel, or lies outside 0 to %.10g",
                    opaque);
}

texsurf_status txs_shading_choose(const texsurf_image *image, const texsurf_sheet *sheet,
                                  texsurf_report *report, txs_shading *out, texsurf_error *err)
{
    const txs_format *format = txs_format_of(image->desc.format);
    *out = (txs_shading){.code = txs_channel_of(TEXSURF_FORMAT_R8, 0, TXS_AS_STORED)};
    choose_swizzle(image, out->swizzle);
    for (uint32_t i = 0; i < format->channels; i++)
        out->channels[i] = txs_channel_of(image->desc.format, i, TXS_AS_STORED);

    survey seen = {.shading = out,
                   .meters = may_be_light(format) && sheet->black == sheet->white,
                   .colour = {DBL_MAX, -DBL_MAX},
                   .alpha = {DBL_MAX, -DBL_MAX}};
    if (!has_colour_codes(out) || channel_named(out->swizzle[ALPHA]) >= 0)
        txs_visit_runs(image, TEXSURF_DECODING_STANDARD, sheet->threads, survey_run, &seen);
    extremes colour = {seen.colour.least, seen.colour.greatest};
    TXS_TRY(is_light(&seen, format) ? choose_curve(out, &seen, report, err)
                                    : choose_colour(out, format, sheet, colour, report, err));
    if (seen.not_finite > 0)
        TXS_TRY(txs_note(report, err, "values that are NaN (drawn black) or infinite: %" PRIu64,
                         (uint64_t)seen.not_finite));
    return choose_alpha(out, (extremes){seen.alpha.least, seen.alpha.greatest}, report, err);
}

bool txs_shading_is_grey(const txs_shading *shading)
{
    const char *swizzle = shading->swizzle;
    return swizzle[0] == swizzle[1] && swizzle[0] == swizzle[2] && swizzle[ALPHA] == '1';
}

/* Reinhard's curve with a white point, and then sRGB's. */
static void shade_light(const txs_shading *shading, double *numbers, uint32_t count,
                        unsigned char *codes)
{
    double white = shading->colour.white * shading->exposure;
    for (uint32_t i = 0; i < count; i++) {
        double light = numbers[i] > 0 ? TXS_MIN(numbers[i] * shading->exposure, white) : 0;
        numbers[i] = light * (1 + light / (white * white)) / (1 + light);
    }
    unsigned char texels[TXS_RUN_TEXELS][4];
    txs_channel_write(&shading->srgb, (unsigned char *)texels, count, numbers, &(txs_losses){0});
    for (uint32_t i = 0; i < count; i++)
        codes[i] = texels[i][0];
}

static void shade_channel(const txs_shading *shading, uint32_t byte, const txs_run *run,
                          unsigned char *codes)
{
    char letter = shading->swizzle[byte];
    txs_range range = byte == ALPHA ? shading->alpha : shading->colour;
    int channel = channel_named(letter);
    if (channel < 0) {
        memset(codes, letter == '1' ? 255 : 0, run->count);
        return;
    }
    const txs_channel *from = &shading->channels[channel];
    if (txs_channels_alike(from, &shading->code) && range.black == 0 && range.white == 255) {
        txs_channel_copy(&shading->code, codes, from, run->texels, run->count);
        return;
    }
    double numbers[TXS_RUN_TEXELS];
    txs_channel_read(from, run->texels, run->count, numbers);
    if (shading->exposure != 0 && byte != ALPHA) {
        shade_light(shading, numbers, run->count, codes);
        return;
    }
    for (uint32_t i = 0; i < run->count; i++) {
        double code = 255 * (numbers[i] - range.black) / (range.white - range.black) + 0.5;
        codes[i] = code >= 255 ? 255 : code > 0 ? (unsigned char)code : 0;
    }
}

void txs_shade_run(const txs_shading *shading, const txs_run *run, uint32_t pixel_bytes,
                   unsigned char *pixels)
{
    const char *swizzle = shading->swizzle;
    unsigned char codes[TXS_RUN_TEXELS];
    for (uint32_t byte = 0; byte < pixel_bytes; byte++) {
        if (byte == 0 || byte == ALPHA || swizzle[byte] != swizzle[byte - 1])
            shade_channel(shading, byte, run, codes);
        for (uint32_t i = 0; i < run->count; i++)
            pixels[i * pixel_bytes + byte] = codes[i];
    }
}
