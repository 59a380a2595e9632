/* An OpenEXR file as an image. Parts that are like the first become its layers. */
#include "file/exr/exr.h"
#include "file/exr/lossy.h"
#include "file/formats/colour.h"
#include "file/io/callbacks.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

enum {
    LEAST_CHUNK_BYTES = 16, /* Its place in the table, and its leader. */
};

typedef struct picture {
    exr_context_initializer_t setup;
    exr_context_t context;
    txs_exr_lossy *lossy; /* Opened for the first chunk that needs it. */
    txs_input *input;
    txs_callbacks callbacks;
    bool in_headers;
    uint64_t position; /* Past the last read. */
    txs_exr_channels channels;
} picture;

/* A level of a part, and the grid of its chunks. Chunks of scan lines are as wide as the level. */
typedef struct chunk_grid {
    int part;
    bool is_tiled;
    int32_t level_x, level_y, top;
    uint32_t width, height, chunk_width, chunk_height;
} chunk_grid;

/* OpenEXRCore reads ahead in the headers, which must take nothing from a pipe past a short file. */
static int64_t read_bytes(exr_const_context_t context, void *user, void *data, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t on_error)
{
    (void)context;
    (void)on_error;
    picture *picture = user;
    txs_input *input = picture->input;
    txs_callbacks *callbacks = &picture->callbacks;
    if (picture->in_headers && size > 1)
        size = input->size != TXS_UNKNOWN_SIZE && offset < input->size
                   ? TXS_MIN(size, input->size - offset)
                   : 1;
    picture->position = offset + size;
    uint64_t end = input->end;
    bool is_read =
        TXS_CALLBACK_TRY(callbacks, txs_input_read(input, offset, data, size, "a part of the EXR",
                                                   &callbacks->failure));
    input->end = picture->in_headers ? end : input->end;
    return is_read ? (int64_t)size : -1;
}

static int64_t get_size(exr_const_context_t context, void *user)
{
    (void)context;
    const picture *picture = user;
    return picture->input->size == TXS_UNKNOWN_SIZE ? -1 : (int64_t)picture->input->size;
}

static void on_error(exr_const_context_t context, exr_result_t code, const char *message)
{
    (void)code;
    void *user = NULL;
    if (exr_get_user_data(context, &user) == EXR_ERR_SUCCESS && user)
        txs_callbacks_complain(&((picture *)user)->callbacks, message);
}

static texsurf_status check(const picture *picture, exr_result_t result, texsurf_rule rule,
                            texsurf_error *err)
{
    const char *complaint = picture->callbacks.complaint.text;
    if (result == EXR_ERR_SUCCESS)
        return TEXSURF_OK;
    TXS_TRY(txs_callbacks_check(&picture->callbacks, err));
    if (result == EXR_ERR_OUT_OF_MEMORY && errno == ENOMEM)
        return txs_fail(err, TEXSURF_E_NOMEM, "out of host memory for OpenEXR");
    /* OpenEXRCore gives that code for a PIZ chunk that runs out of data, too. */
    if (result == EXR_ERR_OUT_OF_MEMORY)
        result = EXR_ERR_CORRUPT_CHUNK;
    return txs_fail_rule(err, rule, "the EXR is damaged or cut short near byte %" PRIu64 ": %s",
                         picture->position,
                         *complaint ? complaint : exr_get_default_error_message(result));
}

static void close_picture(void *state)
{
    picture *picture = state;
    txs_exr_lossy_close(picture->lossy);
    if (picture->context)
        exr_finish(&picture->context);
    free(picture);
}

/* Of a rip map, the levels that shrink on both axes. */
static chunk_grid grid_of(exr_const_context_t context, int part, uint32_t level)
{
    exr_attr_box2i_t window = {0};
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    exr_get_data_window(context, part, &window);
    exr_get_storage(context, part, &storage);
    int32_t width = window.max.x - window.min.x + 1, height = window.max.y - window.min.y + 1;
    chunk_grid grid = {.part = part, .is_tiled = storage == EXR_STORAGE_TILED, .top = window.min.y};
    if (grid.is_tiled) {
        int32_t levels_x = 1, levels_y = 1;
        exr_get_tile_levels(context, part, &levels_x, &levels_y);
        grid.level_x = TXS_MIN((int32_t)level, levels_x - 1);
        grid.level_y = TXS_MIN((int32_t)level, levels_y - 1);
        exr_get_level_sizes(context, part, grid.level_x, grid.level_y, &width, &height);
        exr_get_tile_descriptor(context, part, &grid.chunk_width, &grid.chunk_height, NULL, NULL);
    } else {
        int32_t lines = 1;
        exr_get_scanlines_per_chunk(context, part, &lines);
        grid.chunk_width = (uint32_t)width;
        grid.chunk_height = (uint32_t)lines;
    }
    grid.width = (uint32_t)width;
    grid.height = (uint32_t)height;
    return grid;
}

/* DWA may bring 64 floats down to a half before it uses zlib. The rest gain little on zlib. */
static bool can_unpack(const exr_chunk_info_t *chunk)
{
    if (chunk->compression == EXR_COMPRESSION_NONE)
        return chunk->packed_size == chunk->unpacked_size;
    uint64_t gain = chunk->compression >= EXR_COMPRESSION_DWAA ? 256 : 2;
    return txs_compression_can_reach(TEXSURF_COMPRESSION_ZLIB, chunk->packed_size,
                                     chunk->unpacked_size / gain);
}

/* Find the chunk that holds a texel, and check that the file holds the chunk. */
static texsurf_status find_chunk(texsurf_file *file, const chunk_grid *grid, uint32_t x, uint32_t y,
                                 exr_chunk_info_t *chunk, texsurf_error *err)
{
    picture *picture = file->state;
    exr_result_t result =
        grid->is_tiled
            ? exr_read_tile_chunk_info(picture->context, grid->part, (int)(x / grid->chunk_width),
                                       (int)(y / grid->chunk_height), grid->level_x, grid->level_y,
                                       chunk)
            : exr_read_scanline_chunk_info(picture->context, grid->part, grid->top + (int)y, chunk);
    TXS_TRY(check(picture, result, TEXSURF_RULE_FILE_DATA, err));
    TXS_TRY(txs_input_expect(&file->input, chunk->data_offset, chunk->packed_size, "a chunk", err));
    if (can_unpack(chunk))
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_FILE_DATA,
                         "the chunk at byte %" PRIu64 " has %" PRIu64
                         " bytes, which cannot unpack to %" PRIu64,
                         chunk->data_offset, chunk->packed_size, chunk->unpacked_size);
}

/* Where sizes are rounded up, the levels that still have ours. */
static uint32_t count_levels(exr_const_context_t context, int part, uint32_t *stored)
{
    chunk_grid top = grid_of(context, part, 0), last = grid_of(context, part, TXS_MAX_LEVELS);
    *stored = 1 + (uint32_t)TXS_MAX(last.level_x, last.level_y);
    uint32_t levels = 1;
    for (; levels < *stored && TXS_MAX(top.width, top.height) >> levels; levels++) {
        chunk_grid grid = grid_of(context, part, levels);
        if (grid.width != txs_level_size(top.width, levels) ||
            grid.height != txs_level_size(top.height, levels))
            break;
    }
    return levels;
}

static const exr_attr_chlist_t *channels_of(exr_const_context_t context, int part)
{
    const exr_attr_chlist_t *list = NULL;
    exr_get_channels(context, part, &list);
    return list;
}

static texsurf_status check_part(texsurf_file *file, int part, texsurf_error *err)
{
    picture *picture = file->state;
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    exr_get_storage(picture->context, part, &storage);
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_FORMAT,
                             "the header at byte 0 has deep pixels: run `oiiotool in.exr --flatten "
                             "-o out.exr`");
    const exr_attr_chlist_t *list = channels_of(picture->context, part);
    if (!list || list->num_channels < 1)
        return txs_fail_header(err, "the header at byte 0 has no channels");
    for (int i = 0; i < list->num_channels; i++) {
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1)
            return txs_fail_rule(err, TEXSURF_RULE_FILE_FORMAT,
                                 "in the header at byte 0, channel %s is subsampled: run "
                                 "`oiiotool --oiioattrib openexr:core 0 in.exr -o out.exr`, of "
                                 "OpenImageIO 3 or later",
                                 txs_quote_text(list->entries[i].name.str).text);
    }
    int32_t chunks = 0;
    exr_get_chunk_count(picture->context, part, &chunks);
    return txs_input_expect(&file->input, 0, (uint64_t)chunks * LEAST_CHUNK_BYTES,
                            "the chunks that its header counts", err);
}

static bool is_like_first(exr_const_context_t context, int part)
{
    const exr_attr_chlist_t *first = channels_of(context, 0), *list = channels_of(context, part);
    chunk_grid top = grid_of(context, 0, 0), grid = grid_of(context, part, 0);
    uint32_t stored;
    bool is_alike = list && list->num_channels == first->num_channels && grid.width == top.width &&
                    grid.height == top.height &&
                    count_levels(context, part, &stored) == count_levels(context, 0, &stored);
    for (int i = 0; is_alike && i < list->num_channels; i++)
        is_alike = strcmp(list->entries[i].name.str, first->entries[i].name.str) == 0 &&
                   list->entries[i].pixel_type == first->entries[i].pixel_type;
    return is_alike;
}

/* The first and last chunks show a file that is cut short, whichever way its lines run. */
static texsurf_status check_ends(texsurf_file *file, int part, uint32_t level, texsurf_error *err)
{
    picture *picture = file->state;
    chunk_grid grid = grid_of(picture->context, part, level);
    exr_chunk_info_t chunk;
    TXS_TRY(find_chunk(file, &grid, grid.width - 1, 0, &chunk, err));
    return find_chunk(file, &grid, grid.width - 1, grid.height - 1, &chunk, err);
}

static texsurf_status set_sizes(texsurf_file *file, texsurf_error *err)
{
    exr_const_context_t context = ((picture *)file->state)->context;
    int parts = 1, layers = 1;
    exr_get_count(context, &parts);
    for (; layers < parts && is_like_first(context, layers); layers++)
        TXS_TRY(check_part(file, layers, err));
    if (layers < parts)
        TXS_TRY(txs_job_note(&file->job, err,
                             "%d of its %d parts are passed over, as they differ from the first; "
                             "`exrmultipart -separate -i in.exr -o part` gives each a file",
                             parts - layers, parts));

    uint32_t stored, levels = count_levels(context, 0, &stored);
    if (levels < stored)
        TXS_TRY(txs_job_note(&file->job, err,
                             "its levels round their sizes up, so only %u of %u are read", levels,
                             stored));
    TXS_TRY(check_ends(file, 0, 0, err));
    TXS_TRY(check_ends(file, layers - 1, stored - 1, err));
    chunk_grid top = grid_of(context, 0, 0);
    texsurf_array_desc desc = {
        .shape = TEXSURF_SHAPE_2D, .width = top.width, .height = top.height, .levels = levels};
    return txs_file_set_volumes(file, desc, (uint64_t)layers, 0, err);
}

static const exr_attribute_t *find_attribute(exr_const_context_t context, const char *name,
                                             exr_attribute_type_t type)
{
    const exr_attribute_t *found = NULL;
    exr_get_attribute_by_name(context, 0, name, &found);
    return found && found->type == type ? found : NULL;
}

static texsurf_status read_attributes(texsurf_file *file, texsurf_error *err)
{
    const picture *picture = file->state;
    exr_const_context_t context = picture->context;
    if (picture->channels.has_alpha &&
        !find_attribute(context, TXS_EXR_STRAIGHT_ALPHA, EXR_ATTR_INT))
        TXS_TRY(txs_file_set_text(file, TXS_KEY_ALPHA, TXS_ALPHA_PREMULTIPLIED, err));

    const exr_attribute_t *found =
        find_attribute(context, "chromaticities", EXR_ATTR_CHROMATICITIES);
    if (found && (fabs(found->chromaticities->red_x - 0.64) > 0.005 ||
                  fabs(found->chromaticities->green_y - 0.6) > 0.005))
        TXS_TRY(txs_file_drop_colour_space(file, "its colour space", false, err));
    found = find_attribute(context, "envmap", EXR_ATTR_ENVMAP);
    if (found && found->uc == EXR_ENVMAP_CUBE)
        TXS_TRY(txs_job_note(&file->job, err,
                             "it is a cube whose faces lie otherwise than CUDA's, so it is read as "
                             "one tall picture"));

    exr_compression_t compression = EXR_COMPRESSION_NONE;
    exr_get_compression(context, 0, &compression);
    if (compression == EXR_COMPRESSION_ZIP || compression == EXR_COMPRESSION_ZIPS)
        file->compression = TEXSURF_COMPRESSION_ZLIB;

    exr_attr_box2i_t data = {0}, shown = {0};
    exr_get_data_window(context, 0, &data);
    exr_get_display_window(context, 0, &shown);
    if (memcmp(&data, &shown, sizeof data) == 0)
        return TEXSURF_OK;
    return txs_job_note(&file->job, err,
                        "its data window, from %d,%d to %d,%d, is read; `oiiotool in.exr "
                        "--croptofull -o out.exr` gives its display window, from %d,%d to %d,%d",
                        data.min.x, data.min.y, data.max.x, data.max.y, shown.min.x, shown.min.y,
                        shown.max.x, shown.max.y);
}

texsurf_status txs_exr_open(texsurf_file *file, texsurf_error *err)
{
    picture *picture = file->state = calloc(1, sizeof *picture);
    if (!picture)
        return txs_fail_nomem(err, sizeof *picture);
    file->close = close_picture;
    file->reads_parts = true;
    TXS_TRY(txs_file_keep_input(file, err));
    picture->input = &file->input;

    picture->setup = (exr_context_initializer_t)EXR_DEFAULT_CONTEXT_INITIALIZER;
    picture->setup.error_handler_fn = on_error;
    picture->setup.user_data = picture;
    picture->setup.read_fn = read_bytes;
    picture->setup.size_fn = get_size;
    picture->in_headers = true;
    exr_result_t result = exr_start_read(&picture->context, "the file", &picture->setup);
    picture->in_headers = false;
    TXS_TRY(check(picture, result, TEXSURF_RULE_FILE_HEADER, err));
    picture->callbacks.complaint.text[0] = '\0';

    TXS_TRY(check_part(file, 0, err));
    TXS_TRY(
        txs_exr_choose_channels(file, channels_of(picture->context, 0), &picture->channels, err));
    TXS_TRY(set_sizes(file, err));
    return read_attributes(file, err);
}

static void widen_to_floats(unsigned char *to, size_t step, const unsigned char *from,
                            exr_pixel_type_t type, size_t count)
{
    size_t size = txs_exr_type_bytes(type);
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, from + i * size, size);
        float value = type == EXR_PIXEL_HALF ? texsurf_half_to_float(bits) : (float)bits;
        memcpy(to + i * step, &value, sizeof value);
    }
}

/*
 * A line has each channel in turn. OpenEXRCore could spread them out itself, but its fast ways of
 * doing so mix up some orders of channels.
 */
static void place_chunk(const txs_exr_channels *chosen, const exr_decode_pipeline_t *decoder,
                        unsigned char *to, size_t row_bytes)
{
    const unsigned char *from = decoder->unpacked_buffer;
    size_t size = txs_exr_type_bytes(chosen->type), step = size * chosen->count;
    size_t width = (size_t)decoder->chunk.width;
    for (int32_t y = 0; y < decoder->chunk.height; y++, to += row_bytes) {
        for (int i = 0; i < decoder->channel_count; i++) {
            exr_pixel_type_t type = decoder->channels[i].data_type;
            for (size_t c = 0; c < chosen->count; c++) {
                if (chosen->indices[c] == i && type == chosen->type)
                    txs_copy_items(to + c * size, (ptrdiff_t)step, from, (ptrdiff_t)size, width,
                                   size);
                else if (chosen->indices[c] == i)
                    widen_to_floats(to + c * size, step, from, type, width);
            }
            from += width * txs_exr_type_bytes(type);
        }
    }
}

static exr_result_t decode_lossless(const picture *picture, int part, const exr_chunk_info_t *chunk,
                                    exr_decode_pipeline_t *decoder, unsigned char *to,
                                    size_t row_bytes)
{
    exr_const_context_t context = picture->context;
    exr_result_t result = decoder->channels
                              ? exr_decoding_update(context, part, chunk, decoder)
                              : exr_decoding_initialize(context, part, chunk, decoder);
    if (result == EXR_ERR_SUCCESS && !decoder->read_fn)
        result = exr_decoding_choose_default_routines(context, part, decoder);
    decoder->unpack_and_convert_fn = NULL;
    if (result == EXR_ERR_SUCCESS)
        result = exr_decoding_run(context, part, decoder);
    if (result == EXR_ERR_SUCCESS)
        place_chunk(&picture->channels, decoder, to, row_bytes);
    return result;
}

static exr_result_t decode_lossy(picture *picture, int part, const exr_chunk_info_t *chunk,
                                 unsigned char *to, size_t row_bytes)
{
    const txs_exr_channels *chosen = &picture->channels;
    txs_exr_target target = {
        .channel_count = chosen->count, .type = chosen->type, .data = to, .row_bytes = row_bytes};
    for (uint32_t c = 0; c < chosen->count; c++)
        target.channels[c] = channels_of(picture->context, 0)->entries[chosen->indices[c]].name.str;
    exr_result_t result = EXR_ERR_SUCCESS;
    if (!picture->lossy)
        result = txs_exr_lossy_open(picture->context, &picture->setup, &picture->lossy);
    return result ? result : txs_exr_lossy_read(picture->lossy, part, chunk, &target);
}

static texsurf_status decode(texsurf_file *file, int part, const exr_chunk_info_t *chunk,
                             exr_decode_pipeline_t *decoder, unsigned char *to, size_t row_bytes,
                             texsurf_error *err)
{
    picture *picture = file->state;
    if (chunk->unpacked_size > TXS_MAX_HEADER_BYTES)
        TXS_TRY(txs_file_check_limit(file, chunk->unpacked_size, err));
    errno = 0;
    exr_result_t result = chunk->compression >= EXR_COMPRESSION_B44
                              ? decode_lossy(picture, part, chunk, to, row_bytes)
                              : decode_lossless(picture, part, chunk, decoder, to, row_bytes);
    return check(picture, result, TEXSURF_RULE_FILE_DATA, err);
}

static texsurf_status read_chunks(texsurf_file *file, const chunk_grid *grid, unsigned char *data,
                                  exr_decode_pipeline_t *decoder, texsurf_error *err)
{
    const txs_exr_channels *chosen = &((picture *)file->state)->channels;
    size_t texel_bytes = chosen->count * txs_exr_type_bytes(chosen->type);
    size_t row_bytes = grid->width * texel_bytes;
    for (uint32_t y = 0; y < grid->height; y += grid->chunk_height) {
        for (uint32_t x = 0; x < grid->width; x += grid->chunk_width) {
            exr_chunk_info_t chunk;
            TXS_TRY(find_chunk(file, grid, x, y, &chunk, err));
            uint32_t columns = TXS_MIN(grid->chunk_width, grid->width - x);
            uint32_t rows = TXS_MIN(grid->chunk_height, grid->height - y);
            if (chunk.width != (int32_t)columns || chunk.height != (int32_t)rows)
                return txs_fail_rule(err, TEXSURF_RULE_FILE_DATA,
                                     "the chunk at byte %" PRIu64 " is %dx%d, not %ux%u",
                                     chunk.data_offset, chunk.width, chunk.height, columns, rows);
            TXS_TRY(decode(file, grid->part, &chunk, decoder,
                           data + y * row_bytes + x * texel_bytes, row_bytes, err));
            TXS_TRY(txs_job_advance(&file->job, texel_bytes * columns * rows, err));
        }
    }
    return TEXSURF_OK;
}

texsurf_status txs_exr_read(texsurf_file *file, texsurf_image *image, texsurf_error *err)
{
    picture *picture = file->state;
    picture->callbacks = (txs_callbacks){0};
    for (uint32_t level = 0; level < file->stored_desc.levels; level++) {
        txs_share share = txs_file_share(file, image, level);
        for (uint64_t i = 0; i < share.planes; i++) {
            chunk_grid grid = grid_of(picture->context, (int)(share.first_plane + i), level);
            exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
            texsurf_status status = read_chunks(
                file, &grid, share.data + i * (share.size / share.planes), &decoder, err);
            exr_decoding_destroy(picture->context, &decoder);
            TXS_TRY(status);
        }
    }
    return TEXSURF_OK;
}
