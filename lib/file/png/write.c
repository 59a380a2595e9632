#include <texsurf/convert.h>

#include "file/png/call.h"
#include "file/writer.h"

#include <zlib.h>

enum {
    /* zlib's usual search takes up to a second for this much, and far too long for a sheet. */
    LARGE_PICTURE_BYTES = 4 << 20,
    /* A trial packs so many bands of rows, spread over the picture, of so many bytes each. */
    TRIAL_BANDS = 4,
    TRIAL_BAND_BYTES = 128 << 10,
};

/* How a picture is packed. */
typedef enum method {
    THOROUGH, /* libpng's choice of filter for each row, and zlib's search at the given effort. */
    RUNS,     /* One filter and no search. For photos and noise it packs about as well. */
    SHORT_SEARCH, /* One filter and zlib's least search, for what repeats: patterns, and grey as
                     RGB. */
} method;

typedef struct writing {
    txs_png_call call;
    txs_writer *writer;
    const texsurf_image *picture; /* The image, or a sheet of it. */
    texsurf_array_desc desc;
    method method;
    bool is_trial; /* Bands of the picture are packed, and their bytes only counted. */
    uint64_t bytes;
} writing;

static void write_bytes(png_structp png, png_bytep data, size_t size)
{
    writing *state = png_get_io_ptr(png);
    state->bytes += size;
    if (!state->is_trial)
        txs_png_check(&state->call,
                      txs_output_write(&state->writer->output, data, size, state->call.err));
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static void add_text(writing *state, const char *key, const char *value)
{
    png_text text = {
        .compression = PNG_TEXT_COMPRESSION_NONE, .key = (char *)key, .text = (char *)value};
    png_set_text(state->call.png, state->call.info, &text, 1);
}

static void add_metadata(writing *state, uint32_t channels)
{
    const char *key;
    for (size_t i = 0; (key = texsurf_image_get_metadata_key(state->picture, i)); i++) {
        bool implied = strcmp(key, TXS_KEY_SWIZZLE) == 0 &&
                       txs_is_plain_grey(state->picture, state->desc.format);
        if (txs_is_view_key(key) && !implied)
            add_text(state, key, texsurf_image_get_metadata(state->picture, key, NULL));
    }
    if (channels == 2 && !texsurf_image_get_metadata(state->picture, TXS_KEY_SWIZZLE, NULL))
        add_text(state, TXS_KEY_SWIZZLE, TXS_SWIZZLE_RED_GREEN);
}

static void set_method(const writing *state)
{
    png_structp png = state->call.png;
    if (state->writer->options.effort)
        png_set_compression_level(png, (int)state->writer->options.effort);
    if (state->method == THOROUGH)
        return;
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_level(png, Z_BEST_SPEED);
    png_set_compression_strategy(png, state->method == RUNS ? Z_RLE : Z_DEFAULT_STRATEGY);
}

static void write_steps(void *opaque)
{
    static const int colour_types[] = {[1] = PNG_COLOR_TYPE_GRAY,
                                       [2] = PNG_COLOR_TYPE_GRAY_ALPHA,
                                       [3] = PNG_COLOR_TYPE_RGB,
                                       [4] = PNG_COLOR_TYPE_RGB_ALPHA};
    writing *state = opaque;
    txs_writer *writer = state->writer;
    png_structp png = state->call.png;
    texsurf_format_info format = txs_format_info(state->desc.format);
    bool rgb = format.channels == 4 && txs_writer_drops_alpha(writer);

    png_set_write_fn(png, state, write_bytes, flush_nothing);
    set_method(state);
    texsurf_level_info level = txs_level_info(&state->desc, 0);
    uint32_t band_rows = (uint32_t)txs_divide_up(TRIAL_BAND_BYTES, level.row_bytes);
    uint32_t rows = state->is_trial ? TXS_MIN(TRIAL_BANDS * band_rows, level.height) : level.height;
    png_set_IHDR(png, state->call.info, level.width, rows, (int)format.channel_bits,
                 colour_types[format.channels - rgb], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (format.srgb || txs_metadata_is(state->picture, TXS_KEY_TRANSFER, TXS_TRANSFER_SRGB))
        png_set_sRGB(png, state->call.info, PNG_sRGB_INTENT_PERCEPTUAL);
    add_metadata(state, format.channels);
    png_write_info(png, state->call.info);
    png_set_swap(png);
    if (rgb)
        png_set_filler(png, 0, PNG_FILLER_AFTER);

    const unsigned char *texels = texsurf_image_get_data(state->picture, 0);
    uint32_t gap = (level.height - rows) / TRIAL_BANDS;
    txs_job_start(&writer->job, level.bytes);
    for (uint32_t row = 0; row < rows; row++) {
        png_write_row(png, texels + (row + row / band_rows * gap + gap / 2) * level.row_bytes);
        if (!state->is_trial)
            txs_png_check(&state->call,
                          txs_job_advance(&writer->job, level.row_bytes, state->call.err));
    }
    png_write_end(png, NULL);
}

static texsurf_status run(writing *state, texsurf_error *err)
{
    texsurf_status status = txs_png_create(&state->call, true, err);
    if (status == TEXSURF_OK && !txs_png_try(&state->call, write_steps, state))
        status =
            state->call.status != TEXSURF_OK
                ? state->call.status
                : txs_fail(err, TEXSURF_E_IO, "cannot write the PNG: %s", state->call.message.text);
    png_destroy_write_struct(&state->call.png, &state->call.info);
    return status;
}

static texsurf_status choose_method(writing *state, texsurf_error *err)
{
    if (state->writer->options.effort ||
        texsurf_image_get_size(state->picture) <= LARGE_PICTURE_BYTES)
        return TEXSURF_OK;
    writing runs = *state, search = *state;
    runs.is_trial = search.is_trial = true;
    runs.method = RUNS;
    search.method = SHORT_SEARCH;
    TXS_TRY(run(&runs, err));
    TXS_TRY(run(&search, err));
    /* The search is slower, so it must save an eighth. */
    state->method = search.bytes < runs.bytes - runs.bytes / 8 ? SHORT_SEARCH : RUNS;
    return TEXSURF_OK;
}

static texsurf_status write_picture(txs_writer *writer, const texsurf_image *picture,
                                    texsurf_error *err)
{
    writing state = {.writer = writer, .picture = picture};
    texsurf_image_get_desc(picture, &state.desc, sizeof state.desc);
    if (state.desc.width > PNG_UINT_31_MAX || state.desc.height > PNG_UINT_31_MAX)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_SHAPE,
                             "size is %ux%u; a PNG has at most %u texels a side: use ktx2",
                             state.desc.width, state.desc.height, PNG_UINT_31_MAX);
    TXS_TRY(choose_method(&state, err));
    return run(&state, err);
}

static bool fits_png(const texsurf_array_desc *desc)
{
    texsurf_format_info format = txs_format_info(desc->format);
    return (desc->shape == TEXSURF_SHAPE_1D || desc->shape == TEXSURF_SHAPE_2D) &&
           desc->levels == 1 && (format.channel_bits == 8 || format.channel_bits == 16) &&
           (format.number == TEXSURF_NUMBER_UNORM || format.number == TEXSURF_NUMBER_UINT);
}

static texsurf_status note_losses(const txs_writer *writer, texsurf_error *err)
{
    static const char *const held[] = {TXS_KEY_ORIENTATION, TXS_KEY_SWIZZLE, TXS_KEY_ALPHA};
    texsurf_format_info format = txs_format_info(writer->desc.format);
    if (format.channels == 2 &&
        !txs_metadata_is(writer->image, TXS_KEY_SWIZZLE, TXS_SWIZZLE_GREY_ALPHA))
        TXS_TRY(txs_job_note(&writer->job, err, "png stores two channels as grey and alpha"));
    TXS_TRY(txs_writer_note_names(writer, writer->desc.shape == TEXSURF_SHAPE_2D,
                                  format.number == TEXSURF_NUMBER_UNORM, err));
    return txs_writer_note_metadata(writer, held, TXS_COUNT(held), err);
}

texsurf_status txs_png_write(txs_writer *writer, texsurf_error *err)
{
    if (fits_png(&writer->desc)) {
        TXS_TRY(note_losses(writer, err));
        return write_picture(writer, writer->image, err);
    }
    texsurf_image *sheet;
    TXS_TRY(texsurf_image_create_sheet(writer->image,
                                       TEXSURF_SHEET(.threads = writer->options.threads),
                                       writer->job.report, &sheet, err));
    texsurf_status status = write_picture(writer, sheet, err);
    texsurf_image_release(sheet);
    return status;
}
