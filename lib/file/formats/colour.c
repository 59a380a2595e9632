#include "file/formats/colour.h"

#include "file/reader.h"

/* Offsets in an ICC profile, and in one of its curves. */
enum {
    ICC_TAG_COUNT = 128,
    ICC_FIRST_TAG = 132,
    ICC_TAG_BYTES = 12,
    CURVE_COUNT = 8,
    CURVE_NUMBERS = 12,
};

typedef struct icc_profile {
    const unsigned char *bytes;
    size_t size;
} icc_profile;

/* A big-endian number, or 0 past the end. */
static uint32_t icc_number(icc_profile icc, uint64_t offset, uint32_t bytes)
{
    uint32_t number = 0;
    for (uint32_t i = 0; i < bytes && offset + bytes <= icc.size; i++)
        number = number << 8 | icc.bytes[offset + i];
    return number;
}

static bool icc_says(icc_profile icc, uint64_t offset, const char *signature)
{
    return offset + 4 <= icc.size && memcmp(icc.bytes + offset, signature, 4) == 0;
}

/* Whether the number, with 16 bits of fraction, is that close to the value. */
static bool is_about(uint32_t number, double value, double tolerance)
{
    return __builtin_fabs(number / 65536.0 - value) <= tolerance;
}

/* A plain power of 2.2 counts too: it is how writers without sRGB's curve describe that. */
static bool is_srgb_curve(icc_profile icc, uint64_t curve)
{
    uint64_t numbers = curve + CURVE_NUMBERS;
    if (icc_says(icc, curve, "para")) {
        bool plain_power = icc_number(icc, curve + CURVE_COUNT, 2) == 0;
        return is_about(icc_number(icc, numbers, 4), plain_power ? 2.2 : 2.4, 0.02);
    }
    uint32_t count = icc_says(icc, curve, "curv") ? icc_number(icc, curve + CURVE_COUNT, 4) : 0;
    if (count <= 1)
        return count == 1 && is_about(icc_number(icc, numbers, 2) << 8, 2.2, 0.02);
    /* In a table, the middle tells sRGB's 0.214 from the other curves in use. */
    uint32_t below = icc_number(icc, numbers + (count - 1) / 2 * UINT64_C(2), 2);
    uint32_t above = icc_number(icc, numbers + count / 2 * UINT64_C(2), 2);
    return is_about((below + above) / 2, 0.214, 0.006);
}

static bool has_srgb_curve(icc_profile icc)
{
    uint64_t end = ICC_FIRST_TAG + (uint64_t)icc_number(icc, ICC_TAG_COUNT, 4) * ICC_TAG_BYTES;
    for (uint64_t tag = ICC_FIRST_TAG; tag < TXS_MIN(end, icc.size); tag += ICC_TAG_BYTES) {
        if (icc_says(icc, tag, "gTRC") || icc_says(icc, tag, "kTRC"))
            return is_srgb_curve(icc, icc_number(icc, tag + 4, 4));
    }
    return false;
}

texsurf_status txs_file_drop_colour_space(texsurf_file *file, const char *what, bool is_srgb,
                                          texsurf_error *err)
{
    if (is_srgb)
        TXS_TRY(txs_file_set_text(file, TXS_KEY_TRANSFER, TXS_TRANSFER_SRGB, err));
    return txs_job_note(&file->job, err, "%s is dropped; the values are left as stored%s", what,
                        is_srgb ? ", and count as sRGB" : "");
}

texsurf_status txs_file_take_icc_profile(texsurf_file *file, const void *profile, size_t size,
                                         texsurf_error *err)
{
    return txs_file_drop_colour_space(file, "its ICC profile",
                                      has_srgb_curve((icc_profile){profile, size}), err);
}

static texsurf_status spread_grey(texsurf_file *file, texsurf_error *err)
{
    txs_stored_format *stored = &file->stored;
    uint32_t grey_channels = txs_grey_channels(file->metadata);
    if (grey_channels == 0 || txs_block_family(stored->format))
        return TEXSURF_OK;
    texsurf_format_info own = txs_format_info(stored->format);
    texsurf_format_info wanted = txs_format_info(file->wanted.format);
    bool widens = wanted.channels == 4 && wanted.channel_bits == own.channel_bits;
    txs_packing packing = stored->packing.bytes ? stored->packing : txs_packing_of(stored->format);
    txs_field *fields = packing.channels;
    if ((own.channels < 4 && !widens) || fields[2].bits > 0 || fields[3].bits > 0)
        return TEXSURF_OK;

    fields[3] = grey_channels == 2 ? fields[1] : fields[3];
    fields[1] = fields[2] = fields[0];
    stored->packing = packing;
    if (own.channels < 4)
        stored->format = txs_plain_format(4, own.channel_bits, own.number);
    file->stored_desc.format = stored->format;
    return texsurf_image_set_metadata(file->metadata, TXS_KEY_SWIZZLE, NULL, 0, err);
}

texsurf_status txs_file_settle_colours(texsurf_file *file, texsurf_error *err)
{
    TXS_TRY(spread_grey(file, err));
    if (!txs_format_info(file->wanted.format ? file->wanted.format : file->stored.format).srgb)
        return TEXSURF_OK;
    return texsurf_image_set_metadata(file->metadata, TXS_KEY_TRANSFER, NULL, 0, err);
}
