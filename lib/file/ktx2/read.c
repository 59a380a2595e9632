#include "file/io/output.h"
#include "file/reader.h"

#include <stdio.h>
#include <stdlib.h>

#define AT(field) offsetof(txs_ktx2_header, field)

/* All but the samples, which repeat what vkFormat says. */
static texsurf_status read_dfd(texsurf_file *file, const txs_ktx2_header *header, txs_dfd *dfd,
                               texsurf_error *err)
{
    static const char what[] = "the data format descriptor";
    if (header->dfd_length < offsetof(txs_dfd, samples))
        return txs_fail_header(err, "dfdByteLength at byte %zu is %u, too short for %s",
                               AT(dfd_length), header->dfd_length, what);
    TXS_TRY(txs_input_expect(&file->input, header->dfd_offset, header->dfd_length, what, err));
    return txs_input_read(&file->input, header->dfd_offset, dfd, offsetof(txs_dfd, samples), what,
                          err);
}

static txs_stored_format find_format(const txs_ktx2_header *header, const txs_dfd *dfd)
{
    bool undefined = header->vk_format == 0;
    if (header->supercompression_scheme == TXS_KTX2_BASIS_LZ ||
        (undefined && dfd->model == TXS_DFD_MODEL_ETC1S))
        return txs_api_format_named("BasisLZ/ETC1S", TXS_BASIS);
    if (undefined && dfd->model >= TXS_DFD_MODEL_UASTC && dfd->model <= TXS_DFD_MODEL_UASTC_HDR_6X6)
        return txs_api_format_named("UASTC", TXS_BASIS);
    if (undefined)
        return txs_api_format_named("UNDEFINED", TXS_OTHER);
    return txs_api_format(TXS_VULKAN, header->vk_format);
}

static texsurf_status choose_format(texsurf_file *file, const txs_ktx2_header *header,
                                    const txs_dfd *dfd, texsurf_error *err)
{
    file->stored = find_format(header, dfd);
    if (!file->stored.format)
        return txs_api_refuse(TXS_VULKAN, &file->stored, AT(vk_format), err);

    uint32_t scheme = header->supercompression_scheme;
    if (scheme == TXS_KTX2_ZSTD)
        file->compression = TEXSURF_COMPRESSION_ZSTD;
    else if (scheme == TXS_KTX2_ZLIB)
        file->compression = TEXSURF_COMPRESSION_ZLIB;
    else if (scheme != 0)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_FORMAT,
                             "supercompressionScheme at byte %zu is %u; 2 (zstd) and 3 (zlib) are "
                             "read: export the file with one of those, or with none",
                             AT(supercompression_scheme), scheme);
    return TEXSURF_OK;
}

static texsurf_status read_colour(texsurf_file *file, const txs_dfd *dfd, texsurf_error *err)
{
    const char *format = texsurf_format_get_name(file->stored.format);
    bool curve_is_ours =
        dfd->transfer <= TXS_DFD_TRANSFER_LINEAR || txs_format_info(file->stored.format).srgb;
    if (!curve_is_ours && dfd->transfer == TXS_DFD_TRANSFER_SRGB)
        TXS_TRY(txs_file_set_text(file, TXS_KEY_TRANSFER, TXS_TRANSFER_SRGB, err));
    if (!curve_is_ours || dfd->primaries > TXS_DFD_PRIMARIES_BT709)
        TXS_TRY(txs_job_note(&file->job, err,
                             "its colours have transfer function %u and primaries %u, which %s "
                             "does not record; the values are left as stored",
                             dfd->transfer, dfd->primaries, format));
    if (file->stored.opaque) {
        TXS_TRY(txs_file_set_text(file, TXS_KEY_ALPHA, TXS_ALPHA_OPAQUE, err));
        return txs_job_note(&file->job, err,
                            "%s is read as %s, where a block's spare black samples as transparent",
                            file->stored.name, format);
    }
    if (dfd->flags & TXS_DFD_PREMULTIPLIED)
        return txs_file_set_text(file, TXS_KEY_ALPHA, TXS_ALPHA_PREMULTIPLIED, err);
    return TEXSURF_OK;
}

/* Append a pointer to each key. The length of the key and its value stands before it. */
static texsurf_status find_keys(const txs_ktx2_header *header, const char *data, txs_output *keys,
                                texsurf_error *err)
{
    uint64_t end = header->kvd_length;
    uint32_t length;
    for (uint64_t at = 0; at + sizeof length <= end; at = txs_round_up(at + length, 4)) {
        uint64_t place = header->kvd_offset + at;
        memcpy(&length, data + at, sizeof length);
        at += sizeof length;
        if (length > end - at)
            return txs_fail_header(err,
                                   "keyAndValueByteLength at byte %" PRIu64 " is %u; %" PRIu64
                                   " bytes of metadata are left",
                                   place, length, end - at);
        size_t key_size = strnlen(data + at, length) + 1;
        if (key_size == 1 || key_size > length)
            return txs_fail_header(
                err, "the metadata at byte %" PRIu64 " has no key that ends in a NUL", place);
        const char *key = data + at;
        TXS_TRY(txs_output_write(keys, &key, sizeof key, err));
    }
    return TEXSURF_OK;
}

/* Of keys that are equal, the file's last stays last. */
static int compare_keys(const void *left, const void *right)
{
    const char *a = *(const char *const *)left;
    const char *b = *(const char *const *)right;
    int order = strcmp(a, b);
    return order != 0 ? order : (a > b) - (a < b);
}

/* An image keeps its keys sorted, so in any other order they would take quadratic time to add. */
static texsurf_status add_keys(texsurf_file *file, const char **keys, size_t count,
                               texsurf_error *err)
{
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < count; i++) {
        uint32_t length;
        memcpy(&length, keys[i] - sizeof length, sizeof length);
        size_t key_size = strlen(keys[i]) + 1;
        TXS_TRY(texsurf_image_set_metadata(file->metadata, keys[i], keys[i] + key_size,
                                           length - key_size, err));
    }
    return TEXSURF_OK;
}

static texsurf_status read_metadata(texsurf_file *file, const txs_ktx2_header *header,
                                    texsurf_error *err)
{
    if (header->kvd_length == 0)
        return TEXSURF_OK;
    char *data;
    TXS_TRY(txs_input_read_copy(&file->input, header->kvd_offset, header->kvd_length,
                                txs_file_max_metadata(file), "the metadata", &data, err));
    txs_output keys = TXS_MEMORY_OUTPUT;
    texsurf_status status = find_keys(header, data, &keys, err);
    if (status == TEXSURF_OK && keys.size > 0)
        status = add_keys(file, (const char **)keys.memory, keys.size / sizeof(char *), err);
    txs_output_close(&keys);
    free(data);
    return status;
}

static texsurf_status check_counts(const texsurf_file *file, const txs_ktx2_header *header,
                                   texsurf_error *err)
{
    if (header->face_count != 1 && header->face_count != TXS_CUBE_FACES)
        return txs_fail_header(err, "faceCount at byte %zu is %u; it must be 1 or 6",
                               AT(face_count), header->face_count);
    if (header->face_count != 1 && header->pixel_depth != 0)
        return txs_fail_header(err, "pixelDepth at byte %zu is %u; a cube's must be 0",
                               AT(pixel_depth), header->pixel_depth);
    if (header->level_count == 0 && txs_block_family(file->stored.format))
        return txs_fail_header(err,
                               "levelCount at byte %zu is 0; a block format must store its levels",
                               AT(level_count));
    if (header->pixel_depth != 0 && header->layer_count != 0)
        return txs_fail_rule(
            err, TEXSURF_RULE_FILE_SHAPE,
            "layerCount at byte %zu is %u in a volume; CUDA has no arrays of 3D "
            "textures: run `ktx extract --raw --layer 0 in.ktx2 out.raw`, and read "
            "that as raw data",
            AT(layer_count), header->layer_count);
    return TEXSURF_OK;
}

static texsurf_status read_sizes(texsurf_file *file, const txs_ktx2_header *header,
                                 texsurf_error *err)
{
    TXS_TRY(check_counts(file, header, err));
    bool was_1d =
        header->pixel_height == 1 && texsurf_file_get_metadata(file, TXS_KTX2_KEY_1D, NULL);
    TXS_TRY(texsurf_image_set_metadata(file->metadata, TXS_KTX2_KEY_1D, NULL, 0, err));

    texsurf_shape shape = TEXSURF_SHAPE_2D;
    if (header->face_count == TXS_CUBE_FACES)
        shape = TEXSURF_SHAPE_CUBE;
    else if (header->pixel_depth != 0)
        shape = TEXSURF_SHAPE_3D;
    else if (header->pixel_height == 0 || was_1d)
        shape = TEXSURF_SHAPE_1D;
    texsurf_array_desc desc = {
        .shape = txs_shape_with_layers(shape, header->layer_count),
        .width = header->pixel_width,
        .height = header->pixel_height,
        .depth = header->pixel_depth,
        .layers = header->layer_count,
        .levels = header->level_count,
    };
    TXS_TRY(txs_file_set_sizes(file, desc, AT(pixel_width), err));

    file->wants_mips = header->level_count == 0;
    if (!file->wants_mips)
        return TEXSURF_OK;
    return txs_job_note(&file->job, err,
                        "it stores one level, and asks for the rest of the chain to be generated");
}

static txs_quote level_name(uint32_t level)
{
    txs_quote name;
    snprintf(name.text, sizeof name.text, "level %u", level);
    return name;
}

static uint64_t level_bytes(const texsurf_file *file, uint32_t level)
{
    return txs_file_stored_bytes(file, txs_level_info(&file->stored_desc, level).bytes);
}

static texsurf_status check_level(texsurf_file *file, uint32_t level, texsurf_error *err)
{
    const txs_ktx2_level *entry = &file->ktx2_levels[level];
    size_t place = sizeof(txs_ktx2_header) + level * sizeof *entry;
    uint64_t bytes = level_bytes(file, level);
    uint64_t stated = file->compression ? entry->uncompressed_length : entry->length;
    if (stated != bytes)
        return txs_fail_header(err,
                               "the index at byte %zu gives level %u %" PRIu64 " bytes; its size "
                               "and format need %" PRIu64,
                               place, level, stated, bytes);
    if (entry->offset < file->data_offset)
        return txs_fail_header(
            err, "the index at byte %zu puts level %u at byte %" PRIu64 ", among the headers",
            place, level, entry->offset);
    TXS_TRY(
        txs_input_expect(&file->input, entry->offset, entry->length, level_name(level).text, err));
    if (file->compression && !txs_compression_can_reach(file->compression, entry->length, bytes))
        return txs_fail_header(err,
                               "the index at byte %zu gives level %u %" PRIu64 " bytes of %s, "
                               "which cannot unpack to %" PRIu64,
                               place, level, entry->length,
                               texsurf_compression_get_name(file->compression), bytes);

    for (uint32_t other = 0; other < level; other++) {
        const txs_ktx2_level *before = &file->ktx2_levels[other];
        if (entry->offset < before->offset + before->length &&
            before->offset < entry->offset + entry->length)
            return txs_fail_header(err, "the index at byte %zu lays level %u over level %u", place,
                                   level, other);
    }
    return TEXSURF_OK;
}

static texsurf_status read_index(texsurf_file *file, const txs_ktx2_header *header,
                                 texsurf_error *err)
{
    uint32_t levels = file->stored_desc.levels;
    size_t size = levels * sizeof(txs_ktx2_level);
    TXS_TRY(txs_input_read(&file->input, sizeof *header, file->ktx2_levels, size, "the level index",
                           err));
    file->data_offset = header->kvd_length ? (uint64_t)header->kvd_offset + header->kvd_length
                                           : (uint64_t)header->dfd_offset + header->dfd_length;
    if (header->dfd_offset < sizeof *header + size)
        return txs_fail_header(err,
                               "dfdByteOffset at byte %zu is %u, within the index of %u levels",
                               AT(dfd_offset), header->dfd_offset, levels);
    for (uint32_t level = 0; level < levels; level++)
        TXS_TRY(check_level(file, level, err));
    return TEXSURF_OK;
}

texsurf_status txs_ktx2_open(texsurf_file *file, texsurf_error *err)
{
    file->reads_parts = true;
    txs_ktx2_header header;
    txs_dfd dfd = {0};
    TXS_TRY(txs_input_read(&file->input, 0, &header, sizeof header, "the header", err));
    TXS_TRY(read_dfd(file, &header, &dfd, err));
    TXS_TRY(choose_format(file, &header, &dfd, err));
    TXS_TRY(read_metadata(file, &header, err));
    TXS_TRY(read_sizes(file, &header, err));
    TXS_TRY(read_index(file, &header, err));
    return read_colour(file, &dfd, err);
}

static texsurf_status read_level(texsurf_file *file, uint32_t level, txs_share share,
                                 texsurf_error *err)
{
    const txs_ktx2_level *entry = &file->ktx2_levels[level];
    if (!file->compression)
        return txs_file_read_texels(file, entry->offset + share.offset, share.data, share.size,
                                    err);
    txs_quote name = level_name(level);
    txs_packed packed = {file->compression, name.text,
                         entry->offset,     entry->length,
                         share.data,        share.size,
                         share.offset,      entry->uncompressed_length - share.offset - share.size};
    return txs_decompress(&packed, &file->input, &file->job, err);
}

texsurf_status txs_ktx2_read(texsurf_file *file, texsurf_image *image, texsurf_error *err)
{
    /* In the file's order, for the sake of pipes. It should start with the smallest level. */
    uint32_t last = file->desc.levels - 1;
    const txs_ktx2_level *levels = &file->ktx2_levels[file->part.level];
    bool smallest_first = levels[last].offset < levels[0].offset;
    for (uint32_t i = 0; i <= last; i++) {
        uint32_t level = file->part.level + (smallest_first ? last - i : i);
        TXS_TRY(read_level(file, level, txs_file_share(file, image, level), err));
    }
    return TEXSURF_OK;
}
