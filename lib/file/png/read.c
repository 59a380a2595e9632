#include "file/png/call.h"
#include "file/reader.h"

#include <stdio.h>

enum {
    IHDR_SIZES_OFFSET = 16,
    MAX_TEXT_CHUNKS = 64,
};

typedef struct reading {
    txs_png_call call;
    texsurf_file *file;
    uint64_t offset;
    unsigned char *texels;
    bool in_texels; /* The headers are behind us. */
} reading;

static void read_bytes(png_structp png, png_bytep data, size_t size)
{
    reading *state = png_get_io_ptr(png);
    txs_png_check(&state->call, txs_input_read(&state->file->input, state->offset, data, size,
                                               "the rest of the PNG", state->call.err));
    state->offset += size;
    /* libpng takes a chunk's length on trust, and fills that much memory before it reads. */
    if (png_get_io_state(png) & PNG_IO_CHUNK_HDR)
        txs_png_check(&state->call,
                      txs_input_expect(&state->file->input, state->offset, png_get_uint_32(data),
                                       "a chunk", state->call.err));
}

static void read_headers(void *opaque)
{
    /* These could unpack to far more than the file's size, and are of no use to us. */
    static const png_byte skipped[] = "zTXt\0iTXt\0iCCP\0sPLT";
    static const png_byte animation[] = "acTL";
    reading *state = opaque;
    png_structp png = state->call.png;
    png_set_read_fn(png, state, read_bytes);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, skipped, sizeof skipped / 5);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, animation, 1);
    png_set_chunk_malloc_max(png, txs_file_max_metadata(state->file));
    png_set_chunk_cache_max(png, MAX_TEXT_CHUNKS);
    /* By default a damaged tRNS chunk is dropped, and with it the alpha. */
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, state->call.info);
}

static void read_texels(void *opaque)
{
    reading *state = opaque;
    texsurf_file *file = state->file;
    png_structp png = state->call.png;
    read_headers(state);
    state->in_texels = true;

    png_set_expand(png);
    png_set_swap(png);
    uint64_t passes = (uint64_t)png_set_interlace_handling(png);
    png_read_update_info(png, state->call.info);
    uint64_t row_bytes =
        txs_file_stored_bytes(file, txs_level_info(&file->stored_desc, 0).row_bytes);
    uint32_t height = file->stored_desc.height;
    if (png_get_rowbytes(png, state->call.info) != row_bytes ||
        png_get_image_height(png, state->call.info) != height)
        png_error(png, "its header has changed since it was opened");

    txs_job_start(&file->job, passes * height * row_bytes);
    for (uint64_t row = 0; row < passes * height; row++) {
        png_read_row(png, state->texels + row % height * row_bytes, NULL);
        txs_png_check(&state->call, txs_job_advance(&file->job, row_bytes, state->call.err));
    }
    png_read_end(png, NULL);
}

static texsurf_status run(reading *state, void (*steps)(void *), texsurf_error *err)
{
    TXS_TRY(txs_png_create(&state->call, false, err));
    if (txs_png_try(&state->call, steps, state))
        return TEXSURF_OK;
    TXS_TRY(state->call.status);
    const char *cause = state->call.message.text;
    return txs_fail_rule(err, state->in_texels ? TEXSURF_RULE_FILE_DATA : TEXSURF_RULE_FILE_HEADER,
                         "the PNG is damaged before byte %" PRIu64 ": %s%s", state->offset, cause,
                         strstr(cause, "CRC") ? " (a wrong checksum)" : "");
}

static void choose_format(txs_stored_format *stored, png_structp png, png_infop info)
{
    static const char *const colour_names[] = {
        [PNG_COLOR_TYPE_GRAY] = "grey",       [PNG_COLOR_TYPE_GRAY_ALPHA] = "grey+alpha",
        [PNG_COLOR_TYPE_PALETTE] = "palette", [PNG_COLOR_TYPE_RGB] = "RGB",
        [PNG_COLOR_TYPE_RGB_ALPHA] = "RGBA",
    };
    int colour = png_get_color_type(png, info);
    uint32_t depth = png_get_bit_depth(png, info);
    bool keyed = png_get_valid(png, info, PNG_INFO_tRNS);
    uint32_t channels =
        (colour & PNG_COLOR_MASK_COLOR ? 3U : 1U) + (keyed || (colour & PNG_COLOR_MASK_ALPHA));
    uint32_t bits = depth == 16 ? 16 : 8;

    snprintf(stored->name, sizeof stored->name, "%u-bit %s%s", depth, colour_names[colour],
             keyed ? "+tRNS" : "");
    stored->format = txs_plain_format(channels, bits, TEXSURF_NUMBER_UNORM);
    if (channels == 3)
        stored->packing = txs_packing_rgb(bits);
}

static texsurf_status read_metadata(texsurf_file *file, png_structp png, png_infop info,
                                    texsurf_error *err)
{
    png_textp texts;
    int count = png_get_text(png, info, &texts, NULL);
    for (int i = 0; i < count; i++) {
        if (txs_is_view_key(texts[i].key))
            TXS_TRY(txs_file_set_text(file, texts[i].key, texts[i].text, err));
    }
    if (txs_format_info(file->stored.format).channels == 2 &&
        !texsurf_file_get_metadata(file, TXS_KEY_SWIZZLE, NULL))
        return txs_file_set_text(file, TXS_KEY_SWIZZLE, TXS_SWIZZLE_GREY_ALPHA, err);
    /* This is how we mark two channels that are red and green. */
    if (txs_metadata_is(file->metadata, TXS_KEY_SWIZZLE, TXS_SWIZZLE_RED_GREEN))
        return texsurf_image_set_metadata(file->metadata, TXS_KEY_SWIZZLE, NULL, 0, err);
    return TEXSURF_OK;
}

static texsurf_status check_length(const reading *state, texsurf_error *err)
{
    const texsurf_file *file = state->file;
    const texsurf_array_desc *desc = &file->stored_desc;
    uint64_t texel_bits = (uint64_t)png_get_channels(state->call.png, state->call.info) *
                          png_get_bit_depth(state->call.png, state->call.info);
    /* A row is whole bytes, and one more for its filter. */
    uint64_t unpacked = ((desc->width * texel_bits + 7) / 8 + 1) * desc->height;
    if (txs_compression_can_reach(TEXSURF_COMPRESSION_ZLIB, file->input.size - state->offset,
                                  unpacked))
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_FILE_TRUNCATED,
                         "the file is truncated: it ends at byte %" PRIu64 ", too soon for any "
                         "compression of the %ux%u texels that its header promises",
                         file->input.size, desc->width, desc->height);
}

static texsurf_status add_notes(const texsurf_file *file, png_structp png, png_infop info,
                                texsurf_error *err)
{
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_GRAY && png_get_bit_depth(png, info) < 8)
        TXS_TRY(txs_job_note(&file->job, err, "%s is scaled to 8 bits", file->stored.name));
    if (png_get_valid(png, info, PNG_INFO_sRGB) && file->stored.format == TEXSURF_FORMAT_RGBA8 &&
        !file->wanted.format)
        TXS_TRY(txs_job_note(
            &file->job, err,
            "it is marked as sRGB; the format rgba8-srgb would filter it in linear light"));
    /* The only chunk that is kept without being known is the one that starts an animation. */
    png_unknown_chunkp chunks;
    if (png_get_unknown_chunks(png, info, &chunks) > 0)
        return txs_job_note(&file->job, err, "it is animated; only its still image is read");
    return TEXSURF_OK;
}

static texsurf_status describe(reading *state, texsurf_error *err)
{
    texsurf_file *file = state->file;
    TXS_TRY(run(state, read_headers, err));
    png_structp png = state->call.png;
    png_infop info = state->call.info;

    choose_format(&file->stored, png, info);
    texsurf_array_desc desc = {.shape = TEXSURF_SHAPE_2D,
                               .width = png_get_image_width(png, info),
                               .height = png_get_image_height(png, info)};
    TXS_TRY(txs_file_set_sizes(file, desc, IHDR_SIZES_OFFSET, err));
    TXS_TRY(check_length(state, err));
    TXS_TRY(read_metadata(file, png, info, err));
    return add_notes(file, png, info, err);
}

texsurf_status txs_png_open(texsurf_file *file, texsurf_error *err)
{
    reading state = {.file = file};
    texsurf_status status = describe(&state, err);
    png_destroy_read_struct(&state.call.png, &state.call.info, NULL);
    return status;
}

texsurf_status txs_png_read(texsurf_file *file, texsurf_image *image, texsurf_error *err)
{
    reading state = {.file = file, .texels = texsurf_image_get_data(image, 0)};
    texsurf_status status = run(&state, read_texels, err);
    png_destroy_read_struct(&state.call.png, &state.call.info, NULL);
    return status;
}
