/* The texels of a TIFF, a strip or a tile at a time. */
#include "file/tiff/tiff.h"

#include <stdlib.h>

/* Some samples of one page, on their way to the channels of a plane, or to a plane each. */
typedef struct reading {
    texsurf_file *file;
    txs_tiff_stack *stack;
    txs_tiff_page page;
    uint64_t index; /* Of the page. */
    uint32_t first_sample, samples;
    txs_canvas canvas;  /* Of the first. */
    size_t sample_step; /* From where one goes to where the next does. */

    uint32_t block_samples;
    uint64_t row_bytes; /* Of a block. */
    unsigned char *block;
    unsigned char *row; /* Of samples that have to change on their way. */
    TIFFRGBAImage renderer;
    txs_palette palette;
} reading;

typedef struct block_place {
    uint32_t x, y, columns, rows;
    uint32_t sample; /* The first that it holds. */
} block_place;

static texsurf_status read_bare(reading *state, block_place at, void *data, texsurf_error *err)
{
    uint64_t row = state->index * state->page.kind.height + at.y, size = at.rows * state->row_bytes;
    TXS_TRY(txs_input_read(&state->file->input, state->stack->bare_offset + row * state->row_bytes,
                           data, size, "the stack", err));
    if (TIFFIsByteSwapped(state->stack->client.handle))
        txs_swap_bytes(data, size, state->page.kind.bits / 8U);
    return TEXSURF_OK;
}

static bool render(reading *state, block_place at, void *data)
{
    state->renderer.col_offset = (int)at.x;
    state->renderer.row_offset = (int)at.y;
    state->row_bytes = at.columns * sizeof(uint32_t);
    return TIFFRGBAImageGet(&state->renderer, data, at.columns, at.rows);
}

static texsurf_status decode(reading *state, block_place at, void *data, texsurf_error *err)
{
    txs_tiff_client *client = &state->stack->client;
    TIFF *handle = client->handle;
    if (state->stack->bare_offset)
        return read_bare(state, at, data, err);
    uint16_t sample = (uint16_t)at.sample;
    bool decoded;
    if (state->page.is_rendered) {
        decoded = render(state, at, data);
    } else if (state->page.is_tiled) {
        tmsize_t size = (tmsize_t)(state->page.block_height * state->row_bytes);
        uint32_t tile = TIFFComputeTile(handle, at.x, at.y, 0, sample);
        decoded = TIFFReadEncodedTile(handle, tile, data, size) == size;
    } else {
        tmsize_t size = (tmsize_t)(at.rows * state->row_bytes);
        uint32_t strip = TIFFComputeStrip(handle, at.y, sample);
        decoded = TIFFReadEncodedStrip(handle, strip, data, size) == size;
    }
    if (decoded && !client->callbacks.complaint.text[0])
        return TEXSURF_OK;
    return txs_tiff_explain(client, TEXSURF_RULE_FILE_DATA, err);
}

/* Samples that are not whole bytes start at the top bit. */
static void unpack_bits(const reading *state, const unsigned char *from, size_t count)
{
    uint32_t bits = state->page.kind.bits, bytes = state->stack->sample_bytes;
    uint32_t most = (1U << bits) - 1, wider = (1U << 8 * bytes) - 1, held = 0, spare = 0;
    for (size_t i = 0; i < count; i++, spare -= bits) {
        for (; spare < bits; spare += 8)
            held = held << 8 | *from++;
        uint32_t code = held >> (spare - bits) & most;
        if (state->stack->scales && most > 0)
            code = (code * wider + most / 2) / most;
        memcpy(state->row + i * bytes, &code, bytes);
    }
}

static texsurf_status narrow(const reading *state, const unsigned char *from, size_t count,
                             texsurf_error *err)
{
    uint16_t format = state->page.kind.sample_format;
    for (size_t i = 0; i < count; i++) {
        union {
            double real;
            int64_t integer;
        } wide;
        memcpy(&wide, from + i * sizeof wide, sizeof wide);
        uint32_t bits = (uint32_t)wide.integer;
        if (format == SAMPLEFORMAT_IEEEFP)
            bits = texsurf_float_to_bits((float)wide.real);
        else if (wide.integer != (format == SAMPLEFORMAT_INT ? (int32_t)bits : (int64_t)bits))
            return txs_fail_rule(err, TEXSURF_RULE_FILE_NARROW,
                                 "a number before byte %" PRIu64
                                 " does not fit 32 bits: save the array as float32",
                                 state->stack->client.position);
        memcpy(state->row + i * sizeof bits, &bits, sizeof bits);
    }
    return TEXSURF_OK;
}

static unsigned char *place_of(const reading *state, block_place at, uint32_t row)
{
    return txs_canvas_at(&state->canvas, at.x, at.y + row) +
           (at.sample - state->first_sample) * state->sample_step;
}

static texsurf_status place_row(const reading *state, block_place at, uint32_t row,
                                texsurf_error *err)
{
    const txs_tiff_stack *stack = state->stack;
    const unsigned char *samples = state->block + row * state->row_bytes;
    size_t count = (size_t)at.columns * state->block_samples, size = stack->sample_bytes;
    if (state->row && state->page.kind.bits == 64)
        TXS_TRY(narrow(state, samples, count, err));
    else if (state->row)
        unpack_bits(state, samples, count);
    samples = state->row ? state->row : samples;

    unsigned char *to = place_of(state, at, row);
    ptrdiff_t step = state->canvas.x_step;
    if (stack->looks_up) {
        for (uint32_t x = 0; x < at.columns; x++)
            memcpy(to + x * step, state->palette.colours[samples[x]], 3);
        return TEXSURF_OK;
    }
    size_t taken = TXS_MIN(state->block_samples, state->samples);
    size_t together = state->sample_step == size ? taken : 1;
    samples += state->block_samples == 1 ? 0 : state->first_sample * size;
    for (size_t i = 0; i < taken; i += together)
        txs_copy_items(to + i * state->sample_step, step, samples + i * size,
                       (ptrdiff_t)(state->block_samples * size), at.columns, together * size);
    for (uint32_t x = 0; stack->inverts && at.sample == state->first_sample && x < at.columns;
         x++) {
        for (size_t byte = 0; byte < size; byte++)
            (to + x * step)[byte] ^= UINT8_MAX;
    }
    return TEXSURF_OK;
}

static texsurf_status read_block(reading *state, block_place at, texsurf_error *err)
{
    TXS_TRY(decode(state, at, state->block ? state->block : place_of(state, at, 0), err));
    for (uint32_t row = 0; state->block && row < at.rows; row++)
        TXS_TRY(place_row(state, at, row, err));
    const txs_tiff_stack *stack = state->stack;
    uint64_t samples = stack->looks_up ? 3 : TXS_MIN(state->block_samples, state->samples);
    return txs_job_advance(&state->file->job, samples * stack->sample_bytes * at.columns * at.rows,
                           err);
}

static texsurf_status read_blocks(reading *state, texsurf_error *err)
{
    const txs_tiff_page *page = &state->page;
    uint32_t width = page->kind.width, height = page->kind.height;
    bool is_planar = page->is_planar && !page->is_rendered;
    for (uint32_t i = 0; i < (is_planar ? state->samples : 1); i++) {
        block_place at = {.sample = state->first_sample + i};
        for (at.y = 0; at.y < height; at.y += at.rows) {
            at.rows = TXS_MIN(page->block_height, height - at.y);
            for (at.x = 0; at.x < width; at.x += at.columns) {
                at.columns = TXS_MIN(page->block_width, width - at.x);
                TXS_TRY(read_block(state, at, err));
            }
        }
    }
    return TEXSURF_OK;
}

/* Some writers fill a palette with 8-bit numbers. */
static void read_palette(reading *state)
{
    uint16_t *maps[3];
    if (!TIFFGetField(state->stack->client.handle, TIFFTAG_COLORMAP, &maps[0], &maps[1], &maps[2]))
        return;
    uint32_t count = 1U << state->page.kind.bits, all = 0;
    for (uint32_t i = 0; i < 3 * count; i++)
        all |= maps[i % 3][i / 3];
    for (uint32_t i = 0; i < 3 * count; i++)
        state->palette.colours[i / 3][i % 3] =
            (unsigned char)(maps[i % 3][i / 3] >> (all > UINT8_MAX ? 8 : 0));
}

static texsurf_status allocate_block(reading *state, texsurf_error *err)
{
    const txs_tiff_page *page = &state->page;
    const txs_tiff_stack *stack = state->stack;
    bool changes = !page->is_rendered && page->kind.bits != 8 * stack->sample_bytes;
    state->block_samples = page->is_rendered ? 4 : page->is_planar ? 1 : page->kind.samples;
    uint64_t samples = (uint64_t)page->block_width * state->block_samples, bytes;
    state->row_bytes = txs_divide_up(samples * (page->is_rendered ? 8 : page->kind.bits), 8);

    /* Most strips are just what the image needs, and are decoded straight into it. */
    if (!page->is_tiled && !page->is_rendered && !changes && !stack->inverts && !stack->looks_up &&
        state->block_samples == stack->texel_samples && state->canvas.x_step > 0 &&
        state->canvas.y_step == (ptrdiff_t)state->row_bytes)
        return TEXSURF_OK;

    if (__builtin_mul_overflow(state->row_bytes, page->block_height, &bytes))
        bytes = UINT64_MAX;
    if (bytes > TXS_MAX_HEADER_BYTES)
        TXS_TRY(txs_file_check_limit(state->file, bytes, err));
    state->block = malloc(bytes);
    state->row = changes ? malloc(samples * stack->sample_bytes) : NULL;
    return state->block && (state->row || !changes) ? TEXSURF_OK : txs_fail_nomem(err, bytes);
}

static texsurf_status read_rendered(reading *state, texsurf_error *err)
{
    txs_tiff_client *client = &state->stack->client;
    char why[1024];
    if (!TIFFRGBAImageBegin(&state->renderer, client->handle, true, why)) {
        txs_callbacks_complain(&client->callbacks, why);
        return txs_tiff_explain(client, TEXSURF_RULE_FILE_HEADER, err);
    }
    state->renderer.req_orientation = state->renderer.orientation = ORIENTATION_TOPLEFT;
    texsurf_status status = read_blocks(state, err);
    TIFFRGBAImageEnd(&state->renderer);
    return status;
}

static texsurf_status read_page(reading *state, uint32_t level, texsurf_error *err)
{
    txs_tiff_stack *stack = state->stack;
    txs_tiff_client *client = &stack->client;
    uint64_t directory = stack->directories[stack->bare_offset ? 0 : state->index];
    if (TIFFCurrentDirOffset(client->handle) != directory &&
        !TIFFSetSubDirectory(client->handle, directory))
        return txs_tiff_explain(client, TEXSURF_RULE_FILE_HEADER, err);
    state->page = txs_tiff_prepare_page(client->handle);
    if (!txs_tiff_is_level(stack, &state->page.kind, level) ||
        state->page.is_rendered != stack->first.is_rendered)
        return txs_fail_header(err, "the page at byte %" PRIu64 " has changed", directory);
    /* Opening the file has passed over any flaw in the tags. */
    client->callbacks.complaint.text[0] = '\0';
    if (stack->looks_up)
        read_palette(state);

    texsurf_status status = allocate_block(state, err);
    if (status == TEXSURF_OK)
        status = (state->page.is_rendered ? read_rendered : read_blocks)(state, err);
    free(state->block);
    free(state->row);
    return status;
}

/* With a volume_bytes, the same slice of all the volumes that its page holds. */
static texsurf_status read_plane(texsurf_file *file, uint32_t level, uint64_t plane,
                                 unsigned char *data, size_t volume_bytes, texsurf_error *err)
{
    txs_tiff_stack *stack = file->state;
    const txs_tiff_series *series = &stack->series;
    uint64_t volume = plane / series->slices.count, volumes = txs_tiff_frame_volumes(stack);
    uint64_t channel = volume % volumes / txs_tiff_page_volumes(stack);
    uint64_t index = level + plane % series->slices.count * series->slices.step +
                     volume / volumes * series->frames.step;
    size_t texel_bytes =
        txs_file_stored_bytes(file, txs_format_info(file->stored.format).block_bytes);
    for (size_t c = 0; c < stack->texel_pages; c++) {
        reading state = {
            .file = file,
            .stack = stack,
            .index = index + (channel + c) * series->channels.step,
            .first_sample = (uint32_t)(volume % txs_tiff_page_volumes(stack)),
            .samples = volume_bytes ? txs_tiff_page_volumes(stack) : stack->texel_samples,
            .sample_step = volume_bytes ? volume_bytes : stack->sample_bytes,
            .canvas = txs_canvas_of(
                data + c * stack->sample_bytes, txs_level_size(stack->first.kind.width, level),
                txs_level_size(stack->first.kind.height, level), texel_bytes, file->turn),
        };
        TXS_TRY(read_page(&state, level, err));
    }
    return TEXSURF_OK;
}

/* A page that holds many volumes is decoded once for all of them. */
static texsurf_status read_level(texsurf_file *file, uint32_t level, txs_share share,
                                 texsurf_error *err)
{
    const txs_tiff_stack *stack = file->state;
    uint64_t slices = stack->series.slices.count, volumes = txs_tiff_page_volumes(stack);
    bool spreads = volumes > 1 && share.planes % (volumes * slices) == 0;
    for (uint64_t i = 0; i < share.planes; i++) {
        uint64_t plane_bytes = share.size / share.planes;
        if (!spreads || i / slices % volumes == 0)
            TXS_TRY(read_plane(file, level, share.first_plane + i, share.data + i * plane_bytes,
                               spreads ? slices * plane_bytes : 0, err));
    }
    return TEXSURF_OK;
}

texsurf_status txs_tiff_read(texsurf_file *file, texsurf_image *image, texsurf_error *err)
{
    txs_tiff_stack *stack = file->state;
    stack->client.callbacks = (txs_callbacks){0};
    for (uint32_t level = 0; level < stack->levels; level++)
        TXS_TRY(read_level(file, level, txs_file_share(file, image, level), err));
    return TEXSURF_OK;
}
