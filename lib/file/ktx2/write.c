#include "file/formats/api_format.h"
#include "file/io/compression.h"
#include "file/ktx2/ktx2.h"
#include "file/writer.h"

#define KEY_WRITER "KTXwriter"

enum {
    VK_BC1_RGBA_TO_RGB = 2 /* How far before each BC1 format its form without alpha is. */
};

/* What must be ready before the header can be written. */
typedef struct parts {
    texsurf_image *metadata; /* One texel, with the keys and values that the file gets. */
    txs_output packed_metadata;
    txs_output packed_levels[TXS_MAX_LEVELS];
} parts;

static const char padding[16];

static bool needs_second_axis(const texsurf_array_desc *desc)
{
    return txs_is_1d(desc->shape) && txs_block_family(desc->format);
}

static size_t count_axes(const texsurf_array_desc *desc)
{
    if (desc->shape == TEXSURF_SHAPE_3D)
        return 3;
    return txs_is_1d(desc->shape) && !needs_second_axis(desc) ? 1 : 2;
}

static bool is_opaque_bc1(const txs_writer *writer)
{
    return txs_block_family(writer->desc.format) == 1 &&
           txs_metadata_is(writer->image, TXS_KEY_ALPHA, TXS_ALPHA_OPAQUE);
}

/* These described the file that the image came from, or stand in the header of this one. */
static bool is_replaced(const txs_writer *writer, const char *key)
{
    static const char *const keys[] = {
        KEY_WRITER,        "KTXwriterScParams",   "KTXglFormat",
        "KTXdxgiFormat__", "KTXmetalPixelFormat", "KTXastcDecodeMode",
        TXS_KTX2_KEY_1D};
    for (size_t i = 0; i < TXS_COUNT(keys); i++) {
        if (strcmp(key, keys[i]) == 0)
            return true;
    }
    return strcmp(key, TXS_KEY_ALPHA) == 0 &&
           (is_opaque_bc1(writer) || txs_metadata_is(writer->image, key, TXS_ALPHA_PREMULTIPLIED));
}

/* The specification wants a letter for each axis, and the shape may have changed. */
static bool fit_orientation(const char *value, size_t axes, char *fitted)
{
    static const char *const letters[] = {"rl", "du", "io"};
    size_t given = strlen(value);
    for (size_t axis = 0; axis < axes; axis++) {
        const char *letter = axis < given ? strchr(letters[axis], value[axis]) : letters[axis];
        if (!letter)
            return false;
        fitted[axis] = *letter;
    }
    return given > 0;
}

static texsurf_status keep_key(const txs_writer *writer, const char *key, texsurf_image *kept,
                               texsurf_error *err)
{
    size_t size;
    const char *value = texsurf_image_get_metadata(writer->image, key, &size);
    char orientation[4] = "";
    bool valid = true;
    if (strcmp(key, TXS_KEY_ORIENTATION) == 0) {
        valid = fit_orientation(value, count_axes(&writer->desc), orientation);
        value = valid ? orientation : value;
        size = strlen(value) + 1;
    } else if (strcmp(key, TXS_KEY_SWIZZLE) == 0) {
        valid = strlen(value) == 4 && strspn(value, "rgba01") == 4;
        size = strlen(value) + 1;
    } else if (strcmp(key, "KTXanimData") == 0) {
        valid = txs_is_layered(writer->desc.shape);
    } else if (strcmp(key, "KTXcubemapIncomplete") == 0) {
        unsigned faces = (unsigned)__builtin_popcount((unsigned char)value[0]);
        valid = writer->desc.shape == TEXSURF_SHAPE_2D_LAYERED && faces > 0 &&
                writer->desc.layers % faces == 0;
    }
    if (valid)
        return texsurf_image_set_metadata(kept, key, value, size, err);
    return txs_job_note(&writer->job, err,
                        "the metadata %s = \"%s\" is not valid for this image, and is dropped", key,
                        txs_quote_text(value).text);
}

static texsurf_status choose_metadata(const txs_writer *writer, texsurf_image *kept,
                                      texsurf_error *err)
{
    static const char writer_name[] = "texsurf " PACKAGE_VERSION;
    const char *key;
    for (size_t i = 0; (key = texsurf_image_get_metadata_key(writer->image, i)); i++) {
        if (!is_replaced(writer, key))
            TXS_TRY(keep_key(writer, key, kept, err));
    }
    if (needs_second_axis(&writer->desc)) {
        TXS_TRY(texsurf_image_set_metadata(kept, TXS_KTX2_KEY_1D, "", 1, err));
        TXS_TRY(txs_job_note(&writer->job, err,
                             "ktx2 has no 1D block formats; other readers will see a height of 1"));
    }
    return texsurf_image_set_metadata(kept, KEY_WRITER, writer_name, sizeof writer_name, err);
}

/* An image keeps its keys sorted, as the specification wants them. */
static texsurf_status pack_metadata(const texsurf_image *metadata, txs_output *packed,
                                    texsurf_error *err)
{
    const char *key;
    for (size_t i = 0; (key = texsurf_image_get_metadata_key(metadata, i)); i++) {
        size_t size;
        const void *value = texsurf_image_get_metadata(metadata, key, &size);
        if (packed->size + strlen(key) + size > INT32_MAX)
            return txs_fail_rule(err, TEXSURF_RULE_FILE_SHAPE,
                                 "the metadata passes 2 GiB, more than ktx2 holds: remove %s",
                                 txs_quote_text(key).text);
        uint32_t length = (uint32_t)(strlen(key) + 1 + size);
        TXS_TRY(txs_output_write(packed, &length, sizeof length, err));
        TXS_TRY(txs_output_write(packed, key, strlen(key) + 1, err));
        TXS_TRY(txs_output_write(packed, value, size, err));
        TXS_TRY(txs_output_write(packed, padding, txs_round_up(length, 4) - length, err));
    }
    return TEXSURF_OK;
}

static texsurf_status compress_level(txs_writer *writer, uint32_t level, txs_output *output,
                                     texsurf_error *err)
{
    return txs_compress(&writer->options, texsurf_image_get_data(writer->image, level),
                        txs_level_info(&writer->desc, level).bytes, output, &writer->job, err);
}

/* The index comes first. Only in a file of our own can we go back to it once sizes are known. */
static bool compresses_ahead(const txs_writer *writer)
{
    return writer->options.compression && !writer->output.path;
}

static texsurf_status prepare(txs_writer *writer, parts *parts, texsurf_error *err)
{
    TXS_TRY(txs_metadata_create(&parts->metadata, err));
    TXS_TRY(choose_metadata(writer, parts->metadata, err));
    TXS_TRY(pack_metadata(parts->metadata, &parts->packed_metadata, err));
    for (uint32_t level = 0; compresses_ahead(writer) && level < writer->desc.levels; level++)
        TXS_TRY(compress_level(writer, level, &parts->packed_levels[level], err));
    return TEXSURF_OK;
}

static txs_ktx2_header make_header(const txs_writer *writer, uint32_t dfd_length,
                                   uint32_t kvd_length)
{
    static const uint32_t schemes[] = {
        [TEXSURF_COMPRESSION_ZSTD] = TXS_KTX2_ZSTD, [TEXSURF_COMPRESSION_ZLIB] = TXS_KTX2_ZLIB};
    const texsurf_array_desc *desc = &writer->desc;
    uint32_t dfd_offset =
        (uint32_t)(sizeof(txs_ktx2_header) + desc->levels * sizeof(txs_ktx2_level));
    txs_ktx2_header header = {
        .vk_format = txs_format_of(desc->format)->vulkan_format -
                     (is_opaque_bc1(writer) ? VK_BC1_RGBA_TO_RGB : 0),
        .type_size = txs_format_of(desc->format)->word_bytes,
        .pixel_width = desc->width,
        .pixel_height = count_axes(desc) >= 2 ? desc->height : 0,
        .pixel_depth = count_axes(desc) == 3 ? desc->depth : 0,
        .layer_count = txs_is_layered(desc->shape) ? desc->layers : 0,
        .face_count = txs_shape_of(desc->shape)->faces,
        .level_count = desc->levels,
        .supercompression_scheme = schemes[writer->options.compression],
        .dfd_offset = dfd_offset,
        .dfd_length = dfd_length,
        .kvd_offset = dfd_offset + dfd_length,
        .kvd_length = kvd_length,
    };
    memcpy(header.identifier, TXS_KTX2_MAGIC, sizeof header.identifier);
    return header;
}

static void place_levels(const txs_writer *writer, const parts *parts, uint64_t offset,
                         txs_ktx2_level *index)
{
    bool packed = writer->options.compression != TEXSURF_COMPRESSION_NONE;
    /* The least common multiple of 4 and a block's size, which is a power of two. */
    uint64_t alignment =
        packed ? 1 : txs_round_up(txs_format_info(writer->desc.format).block_bytes, 4);
    for (uint32_t level = writer->desc.levels; level-- > 0;) {
        uint64_t bytes = txs_level_info(&writer->desc, level).bytes;
        index[level] = (txs_ktx2_level){txs_round_up(offset, alignment),
                                        packed ? parts->packed_levels[level].size : bytes, bytes};
        offset = index[level].offset + index[level].length;
    }
}

static texsurf_status compress_into_file(txs_writer *writer, txs_ktx2_level *index,
                                         texsurf_error *err)
{
    txs_output *output = &writer->output;
    for (uint32_t level = writer->desc.levels; level-- > 0;) {
        index[level].offset = output->size;
        TXS_TRY(compress_level(writer, level, output, err));
        index[level].length = output->size - index[level].offset;
    }
    TXS_TRY(txs_output_seek(output, sizeof(txs_ktx2_header), err));
    return txs_output_write(output, index, writer->desc.levels * sizeof *index, err);
}

static texsurf_status write_parts(txs_writer *writer, const parts *parts, texsurf_error *err)
{
    txs_dfd dfd = txs_dfd_of_format(writer->desc.format, is_opaque_bc1(writer));
    if (txs_metadata_is(writer->image, TXS_KEY_ALPHA, TXS_ALPHA_PREMULTIPLIED))
        dfd.flags = TXS_DFD_PREMULTIPLIED;
    txs_ktx2_header header =
        make_header(writer, dfd.total_size, (uint32_t)parts->packed_metadata.size);
    txs_ktx2_level index[TXS_MAX_LEVELS];
    place_levels(writer, parts, header.kvd_offset + header.kvd_length, index);

    txs_output *output = &writer->output;
    TXS_TRY(txs_output_write(output, &header, sizeof header, err));
    TXS_TRY(txs_output_write(output, index, header.level_count * sizeof *index, err));
    TXS_TRY(txs_output_write(output, &dfd, dfd.total_size, err));
    TXS_TRY(txs_output_write(output, parts->packed_metadata.memory, header.kvd_length, err));
    if (writer->options.compression && !compresses_ahead(writer))
        return compress_into_file(writer, index, err);
    for (uint32_t level = writer->desc.levels; level-- > 0;) {
        TXS_TRY(txs_output_write(output, padding, index[level].offset - output->size, err));
        if (writer->options.compression)
            TXS_TRY(txs_output_write(output, parts->packed_levels[level].memory,
                                     index[level].length, err));
        else
            TXS_TRY(txs_writer_put_numbers(writer, texsurf_image_get_data(writer->image, level),
                                           index[level].length, header.type_size, err));
    }
    return TEXSURF_OK;
}

texsurf_status txs_ktx2_write(txs_writer *writer, texsurf_error *err)
{
    parts parts = {.packed_metadata = TXS_MEMORY_OUTPUT};
    for (uint32_t level = 0; level < TXS_MAX_LEVELS; level++)
        parts.packed_levels[level] = TXS_MEMORY_OUTPUT;

    texsurf_status status = prepare(writer, &parts, err);
    if (status == TEXSURF_OK)
        status = write_parts(writer, &parts, err);

    for (uint32_t level = 0; level < TXS_MAX_LEVELS; level++)
        txs_output_close(&parts.packed_levels[level]);
    txs_output_close(&parts.packed_metadata);
    texsurf_image_release(parts.metadata);
    return status;
}
