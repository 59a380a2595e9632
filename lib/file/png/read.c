#include "file/png/call.h"
#include "file/png/chunks.h"
#include "file/reader.h"

#include <stdio.h>

enum {
    IHDR_SIZES_OFFSET = 16,
    LARGEST_WINDOW = 1 << 15,
};

typedef enum stage {
    IN_HEADERS,
    IN_TEXELS,
    PAST_TEXELS,
} stage;

typedef struct reading {
    txs_png_call call;
    texsurf_error failure; /* Of a callback of ours. */
    texsurf_file *file;
    uint64_t offset;
    unsigned char *texels;
    stage stage;
    uint64_t unpacked_bytes; /* Of the rows, once zlib is done with them. */
    uint32_t window;         /* As zlib's header states it, or 0 before that. */
} reading;

static void begin_chunk(reading *state, png_const_bytep header)
{
    /* libpng takes a chunk's length on trust, and fills that much memory before it reads. */
    txs_png_check(&state->call,
                  txs_input_expect(&state->file->input, state->offset, png_get_uint_32(header),
                                   "a chunk", state->call.err));
    /* Of the chunks that a reader may pass over, only this one changes texels. */
    bool is_alpha = memcmp(header + 4, "tRNS", 4) == 0;
    png_set_crc_action(state->call.png, PNG_CRC_ERROR_QUIT,
                       is_alpha ? PNG_CRC_ERROR_QUIT : PNG_CRC_WARN_DISCARD);
}

static void read_bytes(png_structp png, png_bytep data, size_t size)
{
    reading *state = png_get_io_ptr(png);
    txs_png_check(&state->call, txs_input_read(&state->file->input, state->offset, data, size,
                                               "the rest of the PNG", state->call.err));
    state->offset += size;
    if (png_get_io_state(png) & PNG_IO_CHUNK_HDR)
        begin_chunk(state, data);
    else if (state->stage == IN_TEXELS && !state->window &&
             (png_get_io_state(png) & PNG_IO_CHUNK_DATA))
        state->window = 256U << (data[0] >> 4);
}

static void read_headers(void *opaque)
{
    reading *state = opaque;
    png_structp png = state->call.png;
    png_infop info = state->call.info;
    png_set_read_fn(png, state, read_bytes);
    txs_png_choose_chunks(png, state->file);
    /* Some writers state a smaller window than their data uses. */
    png_set_option(png, PNG_MAXIMUM_INFLATE_WINDOW, PNG_OPTION_ON);
    png_read_info(png, info);
    /* A row is whole bytes, and one more for its filter. */
    state->unpacked_bytes = (png_get_rowbytes(png, info) + 1) * png_get_image_height(png, info);
}

static bool wants_indices(const reading *state)
{
    return png_get_color_type(state->call.png, state->call.info) == PNG_COLOR_TYPE_PALETTE &&
           state->file->wanted.format == TEXSURF_FORMAT_R8_UINT;
}

/* No format holds grey as sRGB, so it fills the three colours of the one that is asked for. */
static bool widens_grey(const reading *state)
{
    return !(png_get_color_type(state->call.png, state->call.info) & PNG_COLOR_MASK_COLOR) &&
           state->file->wanted.format == TEXSURF_FORMAT_RGBA8_SRGB;
}

static void read_texels(void *opaque)
{
    reading *state = opaque;
    texsurf_file *file = state->file;
    png_structp png = state->call.png;
    read_headers(state);
    state->stage = IN_TEXELS;
    state->call.warning.text[0] = '\0'; /* Opening the file has noted it. */

    if (wants_indices(state))
        png_set_packing(png);
    else
        png_set_expand(png);
    if (widens_grey(state))
        png_set_gray_to_rgb(png);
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
    /* The last row has taken the rest of the texels' chunk with it, and checked its sum. */
    state->stage = PAST_TEXELS;
    png_read_end(png, NULL);
}

static texsurf_status note_flaw(const reading *state, const char *flaw, texsurf_error *err)
{
    return txs_job_note(&state->file->job, err, "a flaw is passed over: %s%s", flaw,
                        strstr(flaw, "CRC") ? " (a wrong checksum)" : "");
}

static texsurf_status judge_failure(const reading *state, texsurf_error *err)
{
    const char *cause = state->call.message.text;
    if (state->stage == PAST_TEXELS && state->failure.rule == TEXSURF_RULE_FILE_TRUNCATED)
        return note_flaw(state, "it ends after the pixels, without a whole IEND chunk", err);
    if (state->call.status != TEXSURF_OK && err)
        *err = state->failure;
    TXS_TRY(state->call.status);
    if (state->stage == PAST_TEXELS)
        return note_flaw(state, cause, err);
    return txs_fail_rule(
        err, state->stage == IN_TEXELS ? TEXSURF_RULE_FILE_DATA : TEXSURF_RULE_FILE_HEADER,
        "the PNG is damaged before byte %" PRIu64 ": %s%s", state->offset, cause,
        strstr(cause, "CRC") ? " (a wrong checksum)" : "");
}

static texsurf_status run(reading *state, void (*steps)(void *), texsurf_error *err)
{
    TXS_TRY(txs_png_create(&state->call, false, err));
    /* A failure past the texels is none of the caller's, so it must not reach err. */
    state->call.err = &state->failure;
    if (!txs_png_try(&state->call, steps, state))
        TXS_TRY(judge_failure(state, err));
    return state->call.warning.text[0] ? note_flaw(state, state->call.warning.text, err)
                                       : TEXSURF_OK;
}

static void choose_format(txs_stored_format *stored, const reading *state)
{
    static const char *const colour_names[] = {
        [PNG_COLOR_TYPE_GRAY] = "grey",       [PNG_COLOR_TYPE_GRAY_ALPHA] = "grey+alpha",
        [PNG_COLOR_TYPE_PALETTE] = "palette", [PNG_COLOR_TYPE_RGB] = "RGB",
        [PNG_COLOR_TYPE_RGB_ALPHA] = "RGBA",
    };
    png_structp png = state->call.png;
    png_infop info = state->call.info;
    int colour = png_get_color_type(png, info);
    uint32_t depth = png_get_bit_depth(png, info);
    bool keyed = png_get_valid(png, info, PNG_INFO_tRNS);
    uint32_t channels = (colour & PNG_COLOR_MASK_COLOR || widens_grey(state) ? 3U : 1U) +
                        (keyed || (colour & PNG_COLOR_MASK_ALPHA));
    uint32_t bits = depth == 16 ? 16 : 8;
    channels = wants_indices(state) ? 1 : channels;

    snprintf(stored->name, sizeof stored->name, "%u-bit %s%s", depth, colour_names[colour],
             keyed ? "+tRNS" : "");
    stored->format = txs_plain_format(channels, bits, TEXSURF_NUMBER_UNORM);
    if (channels == 3)
        stored->packing = txs_packing_rgb(bits);
}

static texsurf_status check_length(const reading *state, texsurf_error *err)
{
    const texsurf_file *file = state->file;
    const texsurf_array_desc *desc = &file->stored_desc;
    if (txs_compression_can_reach(TEXSURF_COMPRESSION_ZLIB, file->input.size - state->offset,
                                  state->unpacked_bytes))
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
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE &&
        txs_format_info(file->wanted.format).channels < 4 &&
        file->wanted.format != TEXSURF_FORMAT_R8_UINT)
        return txs_job_note(&file->job, err,
                            "its palette is looked up; the format r8-uint gives the indices");
    return TEXSURF_OK;
}

static texsurf_status describe(reading *state, texsurf_error *err)
{
    texsurf_file *file = state->file;
    TXS_TRY(run(state, read_headers, err));
    png_structp png = state->call.png;
    png_infop info = state->call.info;

    choose_format(&file->stored, state);
    texsurf_array_desc desc = {.shape = TEXSURF_SHAPE_2D,
                               .width = png_get_image_width(png, info),
                               .height = png_get_image_height(png, info)};
    TXS_TRY(txs_file_set_sizes(file, desc, IHDR_SIZES_OFFSET, err));
    TXS_TRY(check_length(state, err));
    TXS_TRY(txs_png_read_chunks(file, png, info, err));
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
    if (status != TEXSURF_OK || state.window >= TXS_MIN(state.unpacked_bytes, LARGEST_WINDOW))
        return status;
    return txs_job_note(&file->job, err,
                        "its zlib header states a window of %u bytes, which may be too small; "
                        "it is read with the largest",
                        state.window);
}
