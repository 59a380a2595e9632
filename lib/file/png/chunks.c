#include "file/png/chunks.h"

#include "file/formats/colour.h"
#include "file/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

enum {
    MAX_KEPT_CHUNKS = 64,
    PROFILE_START_BYTES = 64 << 10, /* Enough to hold a profile's curves. */
    SRGB_GAMMA = 45455,             /* What the specification has writers state for sRGB. */
    CICP_PRIMARIES_BT709 = 1,
    CICP_TRANSFER_SRGB = 13,
};

void txs_png_choose_chunks(png_structp png, const texsurf_file *file)
{
    /* Compressed chunks could unpack to far more than the file's size, so libpng unpacks none. */
    static const png_byte skipped[] = "zTXt\0iTXt\0sPLT";
    static const png_byte kept_as_stored[] = "acTL\0cICP\0iCCP";
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, skipped, sizeof skipped / 5);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, kept_as_stored,
                                sizeof kept_as_stored / 5);
    png_set_chunk_malloc_max(png, txs_file_max_metadata(file));
    png_set_chunk_cache_max(png, MAX_KEPT_CHUNKS);
}

static const png_unknown_chunk *find_chunk(png_structp png, png_infop info, const char *name)
{
    png_unknown_chunkp chunks;
    int count = png_get_unknown_chunks(png, info, &chunks);
    for (int i = 0; i < count; i++) {
        if (memcmp(chunks[i].name, name, 4) == 0 && chunks[i].size >= 2)
            return &chunks[i];
    }
    return NULL;
}

static texsurf_status read_texts(texsurf_file *file, png_structp png, png_infop info,
                                 texsurf_error *err)
{
    uint32_t channels = txs_format_info(file->stored.format).channels;
    if (channels <= 2 && !(png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR))
        TXS_TRY(txs_file_set_text(file, TXS_KEY_SWIZZLE,
                                  channels == 2 ? TXS_SWIZZLE_GREY_ALPHA : TXS_SWIZZLE_GREY, err));
    png_textp texts;
    int count = png_get_text(png, info, &texts, NULL);
    for (int i = 0; i < count; i++) {
        if (txs_is_view_key(texts[i].key))
            TXS_TRY(txs_file_set_text(file, texts[i].key, texts[i].text, err));
    }
    /* This is how we mark two channels that are red and green. */
    if (txs_metadata_is(file->metadata, TXS_KEY_SWIZZLE, TXS_SWIZZLE_RED_GREEN))
        return texsurf_image_set_metadata(file->metadata, TXS_KEY_SWIZZLE, NULL, 0, err);
    return TEXSURF_OK;
}

/* The chunk holds a name, a NUL, a byte for the method and then the zlib stream. */
static texsurf_status read_profile(texsurf_file *file, const png_unknown_chunk *chunk,
                                   texsurf_error *err)
{
    size_t start = TXS_MIN(strnlen((const char *)chunk->data, chunk->size) + 2, chunk->size);
    uLongf size = PROFILE_START_BYTES;
    unsigned char *profile = malloc(size);
    if (!profile)
        return txs_fail_nomem(err, size);
    /* Whatever stops this, size says how far it came. */
    uncompress(profile, &size, chunk->data + start, chunk->size - start);
    texsurf_status status = txs_file_take_icc_profile(file, profile, size, err);
    free(profile);
    return status;
}

static texsurf_status mark_as_srgb(texsurf_file *file, texsurf_error *err)
{
    TXS_TRY(txs_file_set_text(file, TXS_KEY_TRANSFER, TXS_TRANSFER_SRGB, err));
    if (file->wanted.format || txs_format_info(file->stored.format).channel_bits != 8)
        return TEXSURF_OK;
    return txs_job_note(
        &file->job, err,
        "it is marked as sRGB; the format rgba8-srgb would filter it in linear light");
}

/* In the specification's order of precedence. */
static texsurf_status read_colour_space(texsurf_file *file, png_structp png, png_infop info,
                                        texsurf_error *err)
{
    const png_unknown_chunk *cicp = find_chunk(png, info, "cICP");
    bool has_srgb_curve = cicp && cicp->data[1] == CICP_TRANSFER_SRGB;
    if (has_srgb_curve && cicp->data[0] == CICP_PRIMARIES_BT709)
        return mark_as_srgb(file, err);
    if (cicp)
        return txs_file_drop_colour_space(file, "its cICP colour space", has_srgb_curve, err);
    const png_unknown_chunk *profile = find_chunk(png, info, "iCCP");
    if (profile)
        return read_profile(file, profile, err);
    if (png_get_valid(png, info, PNG_INFO_sRGB))
        return mark_as_srgb(file, err);

    png_fixed_point gamma;
    if (png_get_gAMA_fixed(png, info, &gamma)) {
        char what[48];
        snprintf(what, sizeof what, "its gamma of %d.%05d", gamma / PNG_FP_1, gamma % PNG_FP_1);
        TXS_TRY(txs_file_drop_colour_space(file, what, abs(gamma - SRGB_GAMMA) <= 100, err));
    }
    if (png_get_valid(png, info, PNG_INFO_cHRM))
        return txs_file_drop_colour_space(file, "its cHRM chunk of primaries", false, err);
    return TEXSURF_OK;
}

texsurf_status txs_png_read_chunks(texsurf_file *file, png_structp png, png_infop info,
                                   texsurf_error *err)
{
    TXS_TRY(read_texts(file, png, info, err));
    TXS_TRY(read_colour_space(file, png, info, err));
    if (find_chunk(png, info, "acTL"))
        return txs_job_note(&file->job, err, "it is animated; only its still image is read");
    return TEXSURF_OK;
}
