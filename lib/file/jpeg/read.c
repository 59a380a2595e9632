/* JPEG photos, through libjpeg-turbo. */
#include "file/formats/colour.h"
#include "file/io/callbacks.h"
#include "file/reader.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include <jerror.h>

enum {
    MOST_SCANS = 500, /* Encoders write about ten, and each one costs a pass over the picture. */
    EXIF_MARKER = JPEG_APP0 + 1,
    ICC_MARKER = JPEG_APP0 + 2,
    EXIF_ORIENTATION = 274,
    EXIF_ENTRY_BYTES = 12,
    INKS = 4,
};

typedef struct reading {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_source_mgr source;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    txs_callbacks callbacks;
    txs_quote flaw; /* The first that leaves the texels whole. */
    bool in_texels, may_lack_end, lacks_end;
    uint64_t scan_bytes; /* What the job counts for scans that come before the first row. */
    texsurf_file *file;
    texsurf_image *image;
    txs_cursor cursor;
} reading;

static uint64_t position_of(const reading *state)
{
    return state->cursor.end - (state->lacks_end ? 0 : state->source.bytes_in_buffer);
}

static void leave_unless_ok(reading *state, texsurf_status status)
{
    state->callbacks.status = status;
    if (status != TEXSURF_OK)
        longjmp(state->escape, 1);
}

static txs_quote last_message(reading *state)
{
    char message[JMSG_LENGTH_MAX];
    state->errors.format_message((j_common_ptr)&state->jpeg, message);
    return txs_quote_text(message);
}

static texsurf_status judge_error(reading *state, texsurf_error *err)
{
    if (state->lacks_end)
        return txs_cursor_need(&state->cursor, "the picture", err);
    /* To libjpeg, the frame of JPEG-LS is only an unknown marker. */
    const int jpeg_ls_frame = 0xF7;
    int code = state->errors.msg_code;
    if (code == JERR_UNKNOWN_MARKER && state->errors.msg_parm.i[0] == jpeg_ls_frame)
        code = JERR_SOF_UNSUPPORTED;
    switch (code) {
    case JERR_OUT_OF_MEMORY:
        return txs_fail(err, TEXSURF_E_NOMEM, "out of host memory for libjpeg");
    case JERR_BAD_PRECISION:
    case JERR_SOF_UNSUPPORTED:
    case JERR_CONVERSION_NOTIMPL:
        return txs_fail_rule(err, TEXSURF_RULE_FILE_FORMAT,
                             "before byte %" PRIu64 ", libjpeg says \"%s\": run `ffmpeg -i "
                             "in.jpg out.png`",
                             position_of(state), last_message(state).text);
    default:
        return txs_fail_rule(err,
                             state->in_texels ? TEXSURF_RULE_FILE_DATA : TEXSURF_RULE_FILE_HEADER,
                             "the JPEG is damaged before byte %" PRIu64 ": %s", position_of(state),
                             last_message(state).text);
    }
}

static void on_error(j_common_ptr jpeg)
{
    reading *state = jpeg->client_data;
    leave_unless_ok(state, judge_error(state, &state->callbacks.failure));
}

/* libjpeg only warns where it makes texels up. Spare bytes among them are a sign of that too. */
static void on_message(j_common_ptr jpeg, int level)
{
    reading *state = jpeg->client_data;
    int code = state->errors.msg_code;
    if (level >= 0)
        return;
    bool is_padding = code == JWRN_EXTRANEOUS_DATA && state->errors.msg_parm.i[1] == JPEG_EOI;
    if (state->in_texels && code != JWRN_NOT_SEQUENTIAL && !is_padding)
        on_error(jpeg);
    if (!state->flaw.text[0])
        state->flaw = last_message(state);
}

static void on_progress(j_common_ptr jpeg)
{
    reading *state = jpeg->client_data;
    if (state->jpeg.input_scan_number > MOST_SCANS)
        leave_unless_ok(state, txs_fail_rule(&state->callbacks.failure, TEXSURF_RULE_FILE_DATA,
                                             "the JPEG has over %d scans by byte %" PRIu64,
                                             MOST_SCANS, position_of(state)));

    /* libjpeg guesses how many scans there are, and raises its limit if there are more. */
    const struct jpeg_progress_mgr *pass = &state->progress;
    txs_job *job = &state->file->job;
    if (state->scan_bytes == 0 || pass->completed_passes > 0)
        return;
    uint64_t done = state->scan_bytes * (uint64_t)pass->pass_counter / (uint64_t)pass->pass_limit;
    if (done > job->done)
        leave_unless_ok(state, txs_job_advance(job, done - job->done, &state->callbacks.failure));
}

static boolean fill_buffer(j_decompress_ptr jpeg)
{
    static const JOCTET end_marker[] = {0xFF, JPEG_EOI};
    reading *state = jpeg->client_data;
    txs_cursor *cursor = &state->cursor;
    texsurf_error *err = &state->callbacks.failure;
    cursor->left = 0;
    leave_unless_ok(state, state->may_lack_end && !state->lacks_end
                               ? txs_cursor_fill(cursor, err)
                               : txs_cursor_need(cursor, "the picture", err));
    /* Given its end, libjpeg warns if any texel is missing. */
    state->lacks_end = cursor->left == 0;
    state->source.next_input_byte = state->lacks_end ? end_marker : cursor->next;
    state->source.bytes_in_buffer = state->lacks_end ? sizeof end_marker : cursor->left;
    return TRUE;
}

static void skip_bytes(j_decompress_ptr jpeg, long count)
{
    struct jpeg_source_mgr *source = jpeg->src;
    size_t left = (size_t)TXS_MAX(count, 0);
    for (; left > source->bytes_in_buffer; fill_buffer(jpeg))
        left -= source->bytes_in_buffer;
    source->next_input_byte += left;
    source->bytes_in_buffer -= left;
}

static void do_nothing(j_decompress_ptr jpeg)
{
    (void)jpeg;
}

static void read_headers(reading *state)
{
    j_decompress_ptr jpeg = &state->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->src = &state->source;
    jpeg->progress = &state->progress;
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_save_markers(jpeg, ICC_MARKER, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
}

/* Exif is laid out as a TIFF file, after a name. A number past its end is 0. */
static uint32_t exif_number(jpeg_saved_marker_ptr exif, uint64_t offset, uint32_t bytes)
{
    const size_t start = sizeof "Exif\0";
    uint32_t number = 0;
    for (uint32_t i = 0; i < bytes && start + offset + bytes <= exif->data_length; i++)
        number = number << 8 |
                 exif->data[start + offset + (exif->data[start] == 'M' ? i : bytes - 1 - i)];
    return number;
}

static uint32_t find_orientation(j_decompress_ptr jpeg)
{
    for (jpeg_saved_marker_ptr exif = jpeg->marker_list; exif; exif = exif->next) {
        if (exif->marker != EXIF_MARKER || exif->data_length < sizeof "Exif" ||
            memcmp(exif->data, "Exif", sizeof "Exif") != 0)
            continue;
        uint64_t directory = exif_number(exif, 4, 4);
        for (uint64_t i = 0; i < exif_number(exif, directory, 2); i++) {
            uint64_t entry = directory + 2 + i * EXIF_ENTRY_BYTES;
            if (exif_number(exif, entry, 2) == EXIF_ORIENTATION)
                return exif_number(exif, entry + 8, 2);
        }
    }
    return TXS_UPRIGHT;
}

static texsurf_status describe_colours(reading *state, texsurf_error *err)
{
    texsurf_file *file = state->file;
    int components = state->jpeg.num_components;
    snprintf(file->stored.name, sizeof file->stored.name, "8-bit %s",
             components == 1      ? "grey"
             : components == INKS ? "CMYK"
                                  : "RGB");
    TXS_TRY(txs_file_set_numbers(file, components == 1 ? 1 : 3, 8, TEXSURF_NUMBER_UINT, err));
    if (components == 1)
        TXS_TRY(txs_file_set_text(file, TXS_KEY_SWIZZLE, TXS_SWIZZLE_GREY, err));
    if (components == INKS)
        TXS_TRY(txs_job_note(&file->job, err, "its inks are converted to RGB without a profile"));

    JOCTET *profile;
    unsigned size;
    if (!jpeg_read_icc_profile(&state->jpeg, &profile, &size))
        return txs_file_set_text(file, TXS_KEY_TRANSFER, TXS_TRANSFER_SRGB, err);
    texsurf_status status = txs_file_take_icc_profile(file, profile, size, err);
    free(profile);
    return status;
}

static texsurf_status describe(reading *state, texsurf_error *err)
{
    texsurf_file *file = state->file;
    j_decompress_ptr jpeg = &state->jpeg;
    read_headers(state);
    TXS_TRY(describe_colours(state, err));
    texsurf_array_desc desc = {
        .shape = TEXSURF_SHAPE_2D, .width = jpeg->image_width, .height = jpeg->image_height};
    TXS_TRY(txs_file_take_turn(file, find_orientation(jpeg), &desc, err));
    TXS_TRY(txs_file_set_sizes(file, desc, position_of(state), err));

    /* Huffman's codes take at least a bit for each block. */
    const jpeg_component_info *first = &jpeg->comp_info[0];
    uint64_t blocks = (uint64_t)first->width_in_blocks * first->height_in_blocks;
    return txs_input_expect(&file->input, position_of(state), jpeg->arith_code ? 0 : blocks / 8,
                            "even the shortest packing of its texels", err);
}

/* Adobe's programs store 255 for no ink, and readers expect that of every file. */
static void mix_inks(JSAMPLE *row, uint32_t width)
{
    for (size_t x = 0; x < width; x++) {
        unsigned black = row[INKS * x + 3];
        for (size_t c = 0; c < 3; c++)
            row[3 * x + c] = (JSAMPLE)((row[INKS * x + c] * black + 127) / 255);
    }
}

static texsurf_status read_texels(reading *state, texsurf_error *err)
{
    texsurf_file *file = state->file;
    j_decompress_ptr jpeg = &state->jpeg;
    read_headers(state);
    uint32_t width = jpeg->image_width, height = jpeg->image_height;
    size_t texel_bytes = jpeg->num_components == 1 ? 1 : 3;
    if ((uint64_t)width * height * texel_bytes !=
        txs_file_stored_bytes(file, texsurf_image_get_size(state->image)))
        return txs_fail_header(err, "the header before byte %" PRIu64 " has changed",
                               position_of(state));
    if (jpeg->num_components != 1 && jpeg->num_components != INKS)
        jpeg->out_color_space = JCS_RGB;

    state->in_texels = true;
    state->may_lack_end = !jpeg_has_multiple_scans(jpeg) && !jpeg->arith_code;
    state->scan_bytes = jpeg_has_multiple_scans(jpeg) ? file->job.total : 0;
    file->job.total += state->scan_bytes;
    jpeg_start_decompress(jpeg);
    file->job.done = state->scan_bytes;
    JSAMPARRAY row = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, width * INKS, 1);
    txs_canvas canvas = txs_canvas_of(texsurf_image_get_data(state->image, 0), width, height,
                                      texel_bytes, file->turn);
    for (uint32_t y = 0; y < height; y++) {
        jpeg_read_scanlines(jpeg, row, 1);
        if (jpeg->num_components == INKS)
            mix_inks(*row, width);
        txs_canvas_put(&canvas, 0, y, width, *row);
        TXS_TRY(txs_job_advance(&file->job, width * texel_bytes, err));
    }
    jpeg_finish_decompress(jpeg);

    if (state->lacks_end)
        state->flaw = txs_quote_text("it ends after the pixels, without an end marker");
    if (state->flaw.text[0])
        TXS_TRY(txs_job_note(&file->job, err, "a flaw is passed over: %s", state->flaw.text));
    return txs_input_expect(&file->input, 0, position_of(state), "the picture", err);
}

static void take_steps(reading *state)
{
    if (!setjmp(state->escape))
        state->callbacks.status =
            (state->image ? read_texels : describe)(state, &state->callbacks.failure);
}

/* Without an image, only the headers are read. */
static texsurf_status run(texsurf_file *file, texsurf_image *image, texsurf_error *err)
{
    reading *state = calloc(1, sizeof *state);
    if (!state)
        return txs_fail_nomem(err, sizeof *state);
    state->file = file;
    state->image = image;
    state->cursor.input = &file->input;
    state->jpeg.client_data = state;
    state->jpeg.err = jpeg_std_error(&state->errors);
    state->errors.error_exit = on_error;
    state->errors.emit_message = on_message;
    state->progress.progress_monitor = on_progress;
    state->source = (struct jpeg_source_mgr){.init_source = do_nothing,
                                             .fill_input_buffer = fill_buffer,
                                             .skip_input_data = skip_bytes,
                                             .resync_to_restart = jpeg_resync_to_restart,
                                             .term_source = do_nothing};
    take_steps(state);
    texsurf_status status = txs_callbacks_check(&state->callbacks, err);
    jpeg_destroy_decompress(&state->jpeg);
    free(state);
    return status;
}

texsurf_status txs_jpeg_open(texsurf_file *file, texsurf_error *err)
{
    return run(file, NULL, err);
}

texsurf_status txs_jpeg_read(texsurf_file *file, texsurf_image *image, texsurf_error *err)
{
    return run(file, image, err);
}
