/*
 * Radiance's pictures. stb_image is given one row at a time, under a header of our own. On a whole
 * file it would need a second copy of under 2 GiB, know one orientation, and miss a truncation.
 */
#include "file/formats/colour.h"
#include "file/io/callbacks.h"
#include "file/reader.h"

#include <stdio.h>
#include <stdlib.h>

#ifndef __clang_analyzer__ /* The analyzer would report stb_image's code as ours. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#endif
#define STBI_MAX_DIMENSIONS (1 << 24)
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

enum {
    RGBE_BYTES = 4,
    LONGEST_RUN = 127, /* It takes two bytes in each of the four channels. */
    LONGEST_RUN_CODE = 0x80 | LONGEST_RUN,
};

typedef struct rows {
    txs_callbacks callbacks;
    txs_cursor cursor;
    uint32_t width, height; /* As stored. */
    uint64_t offset;
    bool wants_header;
} rows;

typedef struct line {
    char text[128]; /* The start of a longer one. */
} line;

static texsurf_status read_line(txs_cursor *cursor, line *line, texsurf_error *err)
{
    for (size_t length = 0;;) {
        TXS_TRY(txs_cursor_need(cursor, "the header", err));
        if (txs_cursor_position(cursor) > TXS_MAX_HEADER_BYTES)
            return txs_fail_header(err, "the header has no end by byte %" PRIu64,
                                   TXS_MAX_HEADER_BYTES);
        char next = (char)*cursor->next++;
        cursor->left--;
        line->text[length] = '\0';
        if (next == '\n')
            return TEXSURF_OK;
        if (next != '\r' && length < sizeof line->text - 1)
            line->text[length++] = next;
    }
}

static bool starts_with(const line *line, const char *start)
{
    return strncmp(line->text, start, strlen(start)) == 0;
}

static texsurf_status read_variables(texsurf_file *file, txs_cursor *cursor, texsurf_error *err)
{
    line line, unapplied = {""};
    bool is_xyz = false;
    do {
        TXS_TRY(read_line(cursor, &line, err));
        is_xyz |= starts_with(&line, "FORMAT=32-bit_rle_xyze");
        if (starts_with(&line, "FORMAT=") && !strstr(line.text, "32-bit_rle_"))
            return txs_fail_header(err, "before byte %" PRIu64 ", \"%s\" names no picture",
                                   txs_cursor_position(cursor), txs_quote_text(line.text).text);
        if (starts_with(&line, "EXPOSURE=") && strtod(strchr(line.text, '=') + 1, NULL) != 1)
            unapplied = line;
    } while (line.text[0]);

    snprintf(file->stored.name, sizeof file->stored.name, is_xyz ? "XYZE" : "RGBE");
    if (is_xyz)
        TXS_TRY(txs_file_drop_colour_space(file, "its colour space of CIE XYZ", false, err));
    if (!unapplied.text[0])
        return TEXSURF_OK;
    return txs_job_note(&file->job, err, "\"%s\" is dropped; the values are left as stored",
                        txs_quote_text(unapplied.text).text);
}

/* The line is such as "-Y 480 +X 640", with the slower axis first. Y points up. */
static texsurf_status read_sizes(texsurf_file *file, rows *rows, texsurf_error *err)
{
    static const char *const orders[] = {
        [TXS_UPRIGHT] = "-Y+X",    [TXS_MIRROR_X] = "-Y-X",  [TXS_TURN_HALF] = "+Y-X",
        [TXS_MIRROR_Y] = "+Y+X",   [TXS_TRANSPOSE] = "+X-Y", [TXS_TURN_RIGHT] = "-X-Y",
        [TXS_TRANSVERSE] = "-X+Y", [TXS_TURN_LEFT] = "+X+Y",
    };
    uint64_t offset = txs_cursor_position(&rows->cursor);
    line line;
    TXS_TRY(read_line(&rows->cursor, &line, err));
    char order[5] = "", height[10] = "", width[10] = "", rest;
    int found =
        sscanf(line.text, " %2c %9[0-9] %2c %9[0-9] %c", order, height, order + 2, width, &rest);
    rows->width = (uint32_t)strtoul(width, NULL, 10);
    rows->height = (uint32_t)strtoul(height, NULL, 10);
    uint32_t turn = TXS_TURN_LEFT;
    while (turn > 0 && strcmp(order, orders[turn]) != 0)
        turn--;
    if (found != 4 || !turn || !rows->height || !rows->width || rows->width > STBI_MAX_DIMENSIONS)
        return txs_fail_header(err, "the line at byte %" PRIu64 ", \"%s\", gives no size", offset,
                               txs_quote_text(line.text).text);

    texsurf_array_desc desc = {
        .shape = TEXSURF_SHAPE_2D, .width = rows->width, .height = rows->height};
    TXS_TRY(txs_file_take_turn(file, turn, &desc, err));
    return txs_file_set_sizes(file, desc, offset, err);
}

texsurf_status txs_hdr_open(texsurf_file *file, texsurf_error *err)
{
    rows *rows = file->state = calloc(1, sizeof *rows);
    if (!rows)
        return txs_fail_nomem(err, sizeof *rows);
    file->close = free;
    rows->cursor.input = &file->input;
    TXS_TRY(read_variables(file, &rows->cursor, err));
    TXS_TRY(txs_file_set_numbers(file, 3, 32, TEXSURF_NUMBER_FLOAT, err));
    TXS_TRY(read_sizes(file, rows, err));
    rows->offset = txs_cursor_position(&rows->cursor);
    return txs_input_expect(&file->input, rows->offset,
                            rows->height * txs_divide_up(rows->width, LONGEST_RUN) * RGBE_BYTES,
                            "even the shortest packing of its rows", err);
}

/* stb_image tells nobody what it has left over, so it is given no more than it needs. */
static int read_bytes(void *user, char *data, int size)
{
    rows *rows = user;
    if (rows->wants_header) {
        rows->wants_header = false;
        return snprintf(data, (size_t)size, "#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X %u\n",
                        rows->width);
    }
    txs_cursor *cursor = &rows->cursor;
    int count = size <= RGBE_BYTES ? size : 1;
    for (int i = 0; i < count; i++) {
        /* After a failure, long runs bring the row to a quick end. */
        data[i] = (char)LONGEST_RUN_CODE;
        if (cursor->left > 0 ||
            TXS_CALLBACK_TRY(&rows->callbacks,
                             txs_cursor_need(cursor, "the rows", &rows->callbacks.failure))) {
            data[i] = (char)*cursor->next++;
            cursor->left--;
        }
    }
    return count;
}

static int is_at_end(void *user)
{
    (void)user;
    return false;
}

static texsurf_status read_row(rows *rows, const txs_canvas *canvas, uint32_t y, texsurf_error *err)
{
    static const stbi_io_callbacks source = {.read = read_bytes, .eof = is_at_end};
    int width, height;
    rows->wants_header = true;
    float *texels = stbi_loadf_from_callbacks(&source, rows, &width, &height, NULL, 3);
    bool decoded = texels != NULL;
    if (decoded)
        txs_canvas_put(canvas, 0, y, rows->width, texels);
    stbi_image_free(texels);
    TXS_TRY(txs_callbacks_check(&rows->callbacks, err));
    if (decoded)
        return TEXSURF_OK;
    if (strcmp(stbi_failure_reason(), "outofmem") == 0)
        return txs_fail_nomem(err, rows->width * canvas->texel_bytes);
    return txs_fail_rule(err, TEXSURF_RULE_FILE_DATA,
                         "row %u is damaged before byte %" PRIu64
                         ": its runs do not make %u texels",
                         y, txs_cursor_position(&rows->cursor), rows->width);
}

texsurf_status txs_hdr_read(texsurf_file *file, texsurf_image *image, texsurf_error *err)
{
    rows *rows = file->state;
    rows->callbacks.status = TEXSURF_OK;
    rows->cursor.end = rows->offset;
    rows->cursor.left = 0;
    txs_canvas canvas = txs_canvas_of(texsurf_image_get_data(image, 0), rows->width, rows->height,
                                      file->stored.packing.bytes, file->turn);
    for (uint32_t y = 0; y < rows->height; y++) {
        TXS_TRY(read_row(rows, &canvas, y, err));
        TXS_TRY(txs_job_advance(&file->job, rows->width * canvas.texel_bytes, err));
    }
    return txs_cursor_finish(&rows->cursor, err);
}
