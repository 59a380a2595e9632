/* An image as an OpenEXR file: a part for each slice, layer or face, in tiles if it has mips. */
#include "file/exr/exr.h"
#include "file/io/callbacks.h"
#include "file/writer.h"

#include <stdio.h>

enum {
    TILE_EDGE = 64,
    DEFAULT_EFFORT = 4,
};

typedef struct writing {
    txs_writer *writer;
    exr_context_t context;
    txs_callbacks callbacks;
    const char *letters; /* The channels' names, in our order. */
    exr_pixel_type_t type;
    uint32_t levels;
    exr_result_t (*compress)(exr_encode_pipeline_t *); /* OpenEXRCore's own. */
} writing;

static int64_t write_bytes(exr_const_context_t context, void *user, const void *data, uint64_t size,
                           uint64_t offset, exr_stream_error_func_ptr_t on_error)
{
    (void)context;
    (void)on_error;
    writing *state = user;
    txs_callbacks *callbacks = &state->callbacks;
    return TXS_CALLBACK_TRY(callbacks, txs_output_write_at(&state->writer->output, offset, data,
                                                           size, &callbacks->failure))
               ? (int64_t)size
               : -1;
}

/* Without a handler, OpenEXRCore prints. */
static void keep_quiet(exr_const_context_t context, exr_result_t code, const char *message)
{
    (void)context;
    (void)code;
    (void)message;
}

static texsurf_status check(const writing *state, exr_result_t result, texsurf_error *err)
{
    TXS_TRY(txs_callbacks_check(&state->callbacks, err));
    if (result == EXR_ERR_SUCCESS)
        return TEXSURF_OK;
    return txs_fail(err, result == EXR_ERR_OUT_OF_MEMORY ? TEXSURF_E_NOMEM : TEXSURF_E_IO,
                    "OpenEXRCore cannot write it: %s", exr_get_default_error_message(result));
}

static const char *name_channels(const txs_writer *writer)
{
    uint32_t channels = txs_writer_channels(writer);
    if (channels == 2 && txs_grey_channels(writer->image) == 2)
        return "YA";
    return (const char *[]){"Y", "RG", "RGB", "RGBA"}[channels - 1];
}

/* A file has every level of a plane, or one. */
static uint32_t count_levels(const texsurf_array_desc *desc)
{
    bool is_whole = TXS_MAX(desc->width, desc->height) >> (desc->levels - 1) == 1;
    return is_whole && desc->depth == 1 ? desc->levels : 1;
}

static texsurf_status add_part(writing *state, uint64_t plane, texsurf_error *err)
{
    const txs_writer *writer = state->writer;
    const texsurf_save_options *options = &writer->options;
    exr_context_t context = state->context;
    char name[24];
    snprintf(name, sizeof name, "%" PRIu64, plane);
    int part;
    exr_storage_t storage = state->levels > 1 ? EXR_STORAGE_TILED : EXR_STORAGE_SCANLINE;
    TXS_TRY(check(state, exr_add_part(context, name, storage, &part), err));
    exr_result_t result = exr_initialize_required_attr_simple(
        context, part, (int32_t)writer->desc.width, (int32_t)writer->desc.height,
        options->compression ? EXR_COMPRESSION_ZIP : EXR_COMPRESSION_NONE);
    for (const char *letter = state->letters; !result && *letter; letter++)
        result = exr_add_channel(context, part, (char[]){*letter, '\0'}, state->type,
                                 EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    if (!result)
        result = exr_set_zip_compression_level(
            context, part, options->effort ? (int)options->effort : DEFAULT_EFFORT);
    if (!result && state->levels > 1)
        result = exr_set_tile_descriptor(context, part, TILE_EDGE, TILE_EDGE,
                                         EXR_TILE_MIPMAP_LEVELS, EXR_TILE_ROUND_DOWN);
    if (!result && strchr(state->letters, 'A') &&
        !txs_metadata_is(writer->image, TXS_KEY_ALPHA, TXS_ALPHA_PREMULTIPLIED))
        result = exr_attr_set_int(context, part, TXS_EXR_STRAIGHT_ALPHA, 1);
    return check(state, result, err);
}

/* Readers take a chunk that did not shrink as not compressed, which OpenEXRCore 3.1 forgets. */
static exr_result_t compress_or_keep(exr_encode_pipeline_t *encoder)
{
    const writing *state = encoder->encoding_user_data;
    exr_result_t result = state->compress(encoder);
    if (result == EXR_ERR_SUCCESS && encoder->compressed_bytes == encoder->packed_bytes)
        memmove(encoder->compressed_buffer, encoder->packed_buffer, encoder->packed_bytes);
    return result;
}

static exr_result_t encode(writing *state, int part, const exr_chunk_info_t *chunk,
                           const unsigned char *texels, uint64_t row_bytes,
                           exr_encode_pipeline_t *encoder)
{
    exr_context_t context = state->context;
    bool is_first = !encoder->channels;
    exr_result_t result = is_first ? exr_encoding_initialize(context, part, chunk, encoder)
                                   : exr_encoding_update(context, part, chunk, encoder);
    for (int i = 0; !result && i < encoder->channel_count; i++) {
        exr_coding_channel_info_t *channel = &encoder->channels[i];
        ptrdiff_t c = strchr(state->letters, *channel->channel_name) - state->letters;
        channel->encode_from_ptr = texels + c * channel->bytes_per_element;
        channel->user_pixel_stride =
            (int32_t)txs_format_info(state->writer->desc.format).block_bytes;
        channel->user_line_stride = (int32_t)row_bytes;
    }
    if (!result && is_first) {
        result = exr_encoding_choose_default_routines(context, part, encoder);
        state->compress = encoder->compress_fn;
        encoder->compress_fn = state->compress ? compress_or_keep : NULL;
        encoder->encoding_user_data = state;
    }
    return result ? result : exr_encoding_run(context, part, encoder);
}

/* OpenEXRCore 3.1.5 does not cut a tile to the edge of a smaller level. */
static exr_result_t describe_tile(const writing *state, int part, uint32_t level, int32_t x,
                                  int32_t y, exr_chunk_info_t *chunk)
{
    texsurf_level_info info = txs_level_info(&state->writer->desc, level);
    exr_result_t result = exr_write_tile_chunk_info(state->context, part, x / TILE_EDGE,
                                                    y / TILE_EDGE, (int)level, (int)level, chunk);
    chunk->width = TXS_MIN(TILE_EDGE, (int32_t)info.width - x);
    chunk->height = TXS_MIN(TILE_EDGE, (int32_t)info.height - y);
    chunk->unpacked_size = (uint64_t)chunk->width * (uint64_t)chunk->height *
                           strlen(state->letters) * txs_exr_type_bytes(state->type);
    return result;
}

static texsurf_status write_level(writing *state, int part, uint32_t level,
                                  exr_encode_pipeline_t *encoder, texsurf_error *err)
{
    txs_writer *writer = state->writer;
    texsurf_level_info info = txs_level_info(&writer->desc, level);
    uint64_t texel_bytes = info.row_bytes / info.width;
    const unsigned char *texels = texsurf_image_get_data(writer->image, level);
    texels += (uint64_t)part * info.slice_bytes;
    exr_chunk_info_t chunk = {0};
    for (int32_t y = 0; y < (int32_t)info.height; y += chunk.height) {
        for (int32_t x = 0; x < (int32_t)info.width; x += chunk.width) {
            exr_result_t result =
                state->levels > 1 ? describe_tile(state, part, level, x, y, &chunk)
                                  : exr_write_scanline_chunk_info(state->context, part, y, &chunk);
            if (!result)
                result = encode(state, part, &chunk,
                                texels + (uint64_t)y * info.row_bytes + (uint64_t)x * texel_bytes,
                                info.row_bytes, encoder);
            TXS_TRY(check(state, result, err));
            TXS_TRY(txs_job_advance(
                &writer->job, texel_bytes * (uint64_t)chunk.width * (uint64_t)chunk.height, err));
        }
    }
    return TEXSURF_OK;
}

static texsurf_status write_parts(writing *state, texsurf_error *err)
{
    uint64_t planes = txs_planes(&state->writer->desc);
    for (uint64_t plane = 0; plane < planes; plane++)
        TXS_TRY(add_part(state, plane, err));
    TXS_TRY(check(state, exr_write_header(state->context), err));
    for (uint64_t i = 0; i < planes * state->levels; i++) {
        exr_encode_pipeline_t encoder = EXR_ENCODE_PIPELINE_INITIALIZER;
        texsurf_status status = write_level(state, (int)(i / state->levels),
                                            (uint32_t)(i % state->levels), &encoder, err);
        exr_encoding_destroy(state->context, &encoder);
        TXS_TRY(status);
    }
    return TEXSURF_OK;
}

static texsurf_status write_file(txs_writer *writer, texsurf_error *err)
{
    texsurf_format_info format = txs_format_info(writer->desc.format);
    writing state = {.writer = writer,
                     .letters = name_channels(writer),
                     .levels = count_levels(&writer->desc),
                     .type = format.number == TEXSURF_NUMBER_UINT ? EXR_PIXEL_UINT
                             : format.channel_bits == 16          ? EXR_PIXEL_HALF
                                                                  : EXR_PIXEL_FLOAT};
    texsurf_level_info last = txs_level_info(&writer->desc, state.levels - 1);
    txs_job_start(&writer->job, last.offset + last.bytes);

    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = keep_quiet;
    setup.user_data = &state;
    setup.write_fn = write_bytes;
    TXS_TRY(check(
        &state, exr_start_write(&state.context, "the file", EXR_WRITE_FILE_DIRECTLY, &setup), err));
    texsurf_status status = write_parts(&state, err);
    exr_result_t result = exr_finish(&state.context);
    TXS_TRY(status);
    return check(&state, result, err);
}

/* A half tells 8-bit codes apart, and a float those of 16 bits. */
static texsurf_format choose_format(texsurf_format own)
{
    texsurf_format_info format = txs_format_info(txs_unpacked_format(own));
    if (format.number == TEXSURF_NUMBER_UINT)
        return txs_plain_format(format.channels, 32, format.number);
    bool fits_half = format.channel_bits <= (format.number == TEXSURF_NUMBER_FLOAT ? 16 : 8);
    return txs_plain_format(format.channels, fits_half ? 16 : 32, TEXSURF_NUMBER_FLOAT);
}

texsurf_status txs_exr_write(txs_writer *writer, texsurf_error *err)
{
    const texsurf_array_desc *desc = &writer->desc;
    if (writer->options.compression == TEXSURF_COMPRESSION_ZSTD)
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "compression is zstd, which OpenEXR's readers lack: use zlib");
    if (txs_metadata_is(writer->image, TXS_KEY_TRANSFER, TXS_TRANSFER_SRGB))
        TXS_TRY(txs_job_note(&writer->job, err,
                             "the values are sRGB's codes, which exr's readers take for linear "
                             "light; load a picture of 8 bits as rgba8-srgb to have them decoded"));
    TXS_TRY(txs_writer_convert(writer, choose_format(desc->format), err));
    if (count_levels(desc) < desc->levels)
        TXS_TRY(txs_job_note(&writer->job, err,
                             "exr holds mips only as whole chains of planes, so only level 0 of %u "
                             "is written",
                             desc->levels));
    const char *letters = name_channels(writer);
    const char *const held[] = {strchr(letters, 'A') ? TXS_KEY_ALPHA : NULL,
                                strcmp(letters, "YA") == 0 ? TXS_KEY_SWIZZLE : NULL};
    bool keeps_shape = desc->shape == TEXSURF_SHAPE_2D ||
                       (desc->shape == TEXSURF_SHAPE_2D_LAYERED && desc->layers > 1);
    TXS_TRY(txs_writer_note_names(writer, keeps_shape, true, err));
    TXS_TRY(txs_writer_note_metadata(writer, held, TXS_COUNT(held), err));
    return txs_writer_run_with_seeks(writer, write_file, err);
}
