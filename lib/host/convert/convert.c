/* An image in another format. */
#include "core/base/abi.h"
#include "host/convert/runs.h"
#include "host/image/keys.h"

#include <string.h>

enum {
    ALPHA = 3,
    /* What a channel of the result is, if none of the source. */
    ZERO = 4,
    OPAQUE = 5,
};

typedef struct converter {
    const texsurf_image *target;
    texsurf_level_info levels[TXS_MAX_LEVELS];
    uint32_t texel_bytes;
    uint32_t channels;
    uint32_t sources[4]; /* For each of those, a channel of the source, ZERO or OPAQUE. */
    bool same_texels;    /* Decoding is all there is to do. */
    txs_channel from[4], to[4];
    double gain, shift; /* For a remapping. Without one, the gain is 0. */
    double opaque[TXS_RUN_TEXELS];
    _Atomic uint64_t clamped, nans; /* The losses of all threads. */
} converter;

/* KTX2 has a BC1 without alpha, whose spare colour is black. No CUDA array has one. */
static bool ignores_alpha(const texsurf_image *image, texsurf_decoding decoding)
{
    texsurf_format format = image->desc.format;
    return (format == TEXSURF_FORMAT_BC1 || format == TEXSURF_FORMAT_BC1_SRGB) &&
           decoding == TEXSURF_DECODING_STANDARD &&
           txs_metadata_is(image, TXS_KEY_ALPHA, TXS_ALPHA_OPAQUE);
}

/* A swizzle on four channels may use them all, so only fewer count as grey. */
static uint32_t grey_channels(const texsurf_image *image)
{
    uint32_t channels = txs_format_of(image->desc.format)->channels;
    return channels <= 2 ? TXS_MIN(txs_grey_channels(image), channels) : 0;
}

/* Grey fills every channel but the last of two or four, which is its alpha. */
static void choose_sources(converter *self, const texsurf_image *image, bool without_alpha)
{
    uint32_t channels = without_alpha ? ALPHA : txs_format_of(image->desc.format)->channels;
    uint32_t grey = grey_channels(image);
    for (uint32_t i = 0; i < self->channels; i++) {
        if (grey == 0)
            self->sources[i] = i < channels ? i : i == ALPHA ? OPAQUE : ZERO;
        else if (i > 0 && i == self->channels - 1)
            self->sources[i] = grey == 2 ? 1 : OPAQUE;
        else
            self->sources[i] = 0;
    }
}

/* A normal has no curve, even if its file calls it sRGB. */
static void set_remapping(converter *self, bool from_unsigned)
{
    self->gain = from_unsigned ? 2 : 0.5;
    self->shift = from_unsigned ? -1 : 0.5;
    txs_channel *channels = from_unsigned ? self->from : self->to;
    for (uint32_t i = 0; i < ALPHA; i++) {
        if (channels[i].storage == TXS_STORAGE_SRGB8)
            channels[i].storage = TXS_STORAGE_UNORM8;
    }
}

static void converter_init(converter *self, const texsurf_image *target, const texsurf_image *image,
                           bool without_alpha, bool remaps)
{
    texsurf_format source = image->desc.format;
    texsurf_format format = target->desc.format;
    const txs_format *to = txs_format_of(format);
    const txs_format *from = txs_format_of(source);
    bool integers = txs_format_is_integer(to) || txs_format_is_integer(from);
    txs_scale scale = integers ? TXS_AS_STORED : TXS_BY_VALUE;
    /* Values that are sRGB's codes already must not go through its curve again. */
    if (to->srgb && !from->srgb && txs_metadata_is(image, TXS_KEY_TRANSFER, TXS_TRANSFER_SRGB))
        format = TEXSURF_FORMAT_RGBA8;

    *self = (converter){
        .target = target,
        .same_texels =
            txs_block_plain_format(source) == format && !without_alpha && !grey_channels(image),
        .texel_bytes = to->block_bytes,
        .channels = to->channels,
    };
    choose_sources(self, image, without_alpha);
    for (uint32_t level = 0; level < target->desc.levels; level++)
        self->levels[level] = txs_desc_level(&target->desc, level);
    for (uint32_t i = 0; i < from->channels; i++)
        self->from[i] = txs_channel_of(source, i, scale);
    for (uint32_t i = 0; i < to->channels; i++)
        self->to[i] = txs_channel_of(format, i, scale);
    if (remaps)
        set_remapping(self, from->number == TEXSURF_NUMBER_UNORM);
    for (uint32_t x = 0; x < TXS_RUN_TEXELS; x++)
        self->opaque[x] = self->to[to->channels - 1].opaque;
}

static void convert_channel(const converter *self, uint32_t index, const txs_run *run,
                            unsigned char *texels, txs_losses *losses)
{
    uint32_t source = self->sources[index];
    const txs_channel *to = &self->to[index];
    /* A new image is all zero bits. */
    if (source == ZERO)
        return;
    if (source == OPAQUE) {
        txs_channel_write(to, texels, run->count, self->opaque, losses);
        return;
    }
    const txs_channel *from = &self->from[source];
    if (txs_channels_alike(to, from)) {
        txs_channel_copy(to, texels, from, run->texels, run->count);
        return;
    }
    double numbers[TXS_RUN_TEXELS];
    txs_channel_read(from, run->texels, run->count, numbers);
    for (uint32_t x = 0; self->gain != 0 && index < ALPHA && x < run->count; x++)
        numbers[x] = numbers[x] * self->gain + self->shift;
    txs_channel_write(to, texels, run->count, numbers, losses);
}

static void convert_run(void *user, const txs_run *run)
{
    converter *self = user;
    const texsurf_level_info *level = &self->levels[run->level];
    size_t texel_bytes = self->texel_bytes;
    unsigned char *texels = txs_image_slice(self->target, level, run->slice) +
                            run->y * level->row_bytes + run->x * texel_bytes;
    if (self->same_texels) {
        memcpy(texels, run->texels, run->count * texel_bytes);
        return;
    }
    txs_losses losses = {0};
    for (uint32_t i = 0; i < self->channels; i++)
        convert_channel(self, i, run, texels, &losses);
    if (losses.clamped)
        self->clamped += losses.clamped;
    if (losses.nans)
        self->nans += losses.nans;
}

static texsurf_status note_losses(const converter *self, texsurf_report *report, texsurf_error *err)
{
    const char *name = txs_format_of(self->target->desc.format)->name;
    txs_losses losses = {self->clamped, self->nans};
    if (losses.clamped > 0)
        TXS_TRY(txs_note(report, err,
                         "values clamped to fit %s, which holds %.10g to %.10g: %" PRIu64, name,
                         self->to[0].low, self->to[0].high, losses.clamped));
    if (losses.nans > 0)
        TXS_TRY(txs_note(report, err, "NaNs that became 0, since %s has none: %" PRIu64, name,
                         losses.nans));
    return TEXSURF_OK;
}

/* The source's metadata, less what the new format has made untrue. */
static texsurf_status carry_metadata(texsurf_image *target, const texsurf_image *source,
                                     texsurf_error *err)
{
    static const char *const grey_swizzles[5] = {[1] = TXS_SWIZZLE_GREY, TXS_SWIZZLE_GREY_ALPHA};
    const txs_format *format = txs_format_of(target->desc.format);
    TXS_TRY(texsurf_image_copy_metadata(target, source, err));
    if (grey_channels(source))
        TXS_TRY(texsurf_image_set_metadata(target, TXS_KEY_SWIZZLE, grey_swizzles[format->channels],
                                           sizeof TXS_SWIZZLE_GREY, err));
    if (format->srgb || txs_format_of(source->desc.format)->srgb)
        return texsurf_image_set_metadata(target, TXS_KEY_TRANSFER, NULL, 0, err);
    return TEXSURF_OK;
}

static texsurf_status fill(texsurf_image *target, const texsurf_image *source,
                           const texsurf_conversion *wanted, texsurf_report *report,
                           texsurf_error *err)
{
    TXS_TRY(carry_metadata(target, source, err));
    converter self;
    converter_init(&self, target, source, ignores_alpha(source, wanted->decoding),
                   wanted->remap_signed);
    txs_visit_runs(source, wanted->decoding, wanted->threads, convert_run, &self);
    return note_losses(&self, report, err);
}

static texsurf_status check_conversion(const texsurf_conversion *conversion, texsurf_format source,
                                       texsurf_error *err)
{
    TXS_TRY(txs_check_format(&(txs_checker){.err = err}, "conversion.format", conversion->format));
    const txs_format *format = txs_format_of(conversion->format);
    if (txs_format_is_block(format) && conversion->format != source)
        return txs_fail_rule(err, TEXSURF_RULE_CONVERT_BLOCKS,
                             "conversion.format is %s; blocks are decoded but never encoded: "
                             "convert to %s, and compress that with a block encoder",
                             format->name,
                             txs_format_of(txs_block_plain_format(conversion->format))->name);
    const txs_format *from = txs_format_of(source);
    bool one_unorm =
        (from->number == TEXSURF_NUMBER_UNORM) != (format->number == TEXSURF_NUMBER_UNORM);
    if (conversion->remap_signed &&
        (!one_unorm || txs_format_is_integer(from) || txs_format_is_integer(format)))
        return txs_fail_rule(err, TEXSURF_RULE_TEXEL_MEANING,
                             "conversion.remap_signed is set, from %s to %s; it goes between a "
                             "unorm format and a snorm or float one: convert to such as %s",
                             from->name, format->name,
                             from->number == TEXSURF_NUMBER_UNORM ? "rgba8-snorm" : "rgba8");
    if (conversion->decoding > TEXSURF_DECODING_HARDWARE)
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "conversion.decoding is %u: use TEXSURF_DECODING_STANDARD or "
                             "TEXSURF_DECODING_HARDWARE",
                             conversion->decoding);
    return TEXSURF_OK;
}

texsurf_status texsurf_image_convert(const texsurf_image *image,
                                     const texsurf_conversion *conversion, texsurf_report *report,
                                     texsurf_image **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(image, err);
    TXS_REQUIRE(conversion, err);
    texsurf_conversion wanted;
    TXS_TRY(TXS_STRUCT_READ(&wanted, conversion, err));
    TXS_TRY(check_conversion(&wanted, image->desc.format, err));
    if (wanted.format == image->desc.format)
        return texsurf_image_extract(image, NULL, out, err);

    texsurf_array_desc desc = image->desc;
    desc.format = wanted.format;
    texsurf_image *converted;
    TXS_TRY(texsurf_image_create(&desc, &converted, err));
    texsurf_status status = fill(converted, image, &wanted, report, err);
    if (status != TEXSURF_OK) {
        texsurf_image_release(converted);
        return status;
    }
    *out = converted;
    return TEXSURF_OK;
}
