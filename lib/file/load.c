/* Opening a file of any type, and reading it into an image. */
#include "core/base/abi.h"
#include "file/formats/colour.h"
#include "file/io/mapping.h"
#include "file/reader.h"

#include <stdlib.h>

static texsurf_status note_format(const texsurf_file *file, texsurf_error *err)
{
    const txs_stored_format *stored = &file->stored;
    const char *format = texsurf_format_get_name(file->desc.format);
    if (stored->typeless && !file->wanted.format)
        return txs_job_note(&file->job, err, "%s is taken as %s; name the format if it is another",
                            stored->name, format);
    if (stored->packing.bytes == 0)
        return TEXSURF_OK;
    bool adds_alpha = !file->has_palette && stored->packing.channels[3].bits == 0 &&
                      txs_format_info(file->desc.format).channels == 4;
    bool widened = stored->packing.bytes < txs_format_info(file->desc.format).block_bytes;
    return txs_job_note(&file->job, err, "%s is %s to %s%s", stored->name,
                        widened ? "widened" : "reordered", format,
                        adds_alpha ? ", with an opaque alpha" : "");
}

static texsurf_status note_view(const texsurf_file *file, texsurf_error *err)
{
    const char *orientation = texsurf_file_get_metadata(file, TXS_KEY_ORIENTATION, NULL);
    const char *swizzle = texsurf_file_get_metadata(file, TXS_KEY_SWIZZLE, NULL);
    if (orientation && strpbrk(orientation, "lu"))
        TXS_TRY(txs_job_note(&file->job, err,
                             "%s is \"%s\", so the first texel is not the top left; the texels "
                             "are left as stored",
                             TXS_KEY_ORIENTATION, txs_quote_text(orientation).text));
    if (swizzle && strcmp(swizzle, "rgba") != 0 &&
        !txs_is_plain_grey(file->metadata, file->desc.format))
        TXS_TRY(txs_job_note(&file->job, err, "%s is \"%s\"; the channels are left as stored",
                             TXS_KEY_SWIZZLE, txs_quote_text(swizzle).text));
    return TEXSURF_OK;
}

static texsurf_status read_headers(texsurf_file *file, const txs_origin *origin,
                                   const texsurf_load_options *options, texsurf_error *err)
{
    TXS_TRY(txs_file_begin(file, origin, options, TEXSURF_FILE_NONE, err));
    TXS_TRY(txs_metadata_create(&file->metadata, err));
    TXS_TRY(txs_file_types[file->type].open(file, err));
    TXS_TRY(txs_file_settle_colours(file, err));
    TXS_TRY(txs_file_reinterpret(file, err));
    file->whole_desc = file->desc;
    TXS_TRY(note_format(file, err));
    return note_view(file, err);
}

static texsurf_status open_file(const txs_origin *origin, const texsurf_load_options *options,
                                texsurf_file **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    if (origin->kind == TXS_FROM_PATH && !origin->path)
        return txs_fail_null(err, "path");
    texsurf_file *file = calloc(1, sizeof *file);
    if (!file)
        return txs_fail_nomem(err, sizeof *file);

    texsurf_status status = read_headers(file, origin, options, err);
    txs_job_finish(&file->job, status, err);
    if (status == TEXSURF_OK)
        *out = file;
    else
        texsurf_file_release(file);
    return status;
}

texsurf_status texsurf_file_open(const char *path, const texsurf_load_options *options,
                                 texsurf_file **out, texsurf_error *err)
{
    return open_file(&(txs_origin){TXS_FROM_PATH, .path = path}, options, out, err);
}

texsurf_status texsurf_file_open_memory(const void *data, size_t size,
                                        const texsurf_load_options *options, texsurf_file **out,
                                        texsurf_error *err)
{
    return open_file(&(txs_origin){TXS_FROM_MEMORY, .data = data, .size = size}, options, out, err);
}

texsurf_status texsurf_file_open_fd(int fd, const texsurf_load_options *options, texsurf_file **out,
                                    texsurf_error *err)
{
    return open_file(&(txs_origin){TXS_FROM_FD, .fd = fd}, options, out, err);
}

void texsurf_file_release(texsurf_file *file)
{
    if (!file)
        return;
    if (file->close)
        file->close(file->state);
    txs_input_close(&file->input);
    texsurf_image_release(file->metadata);
    free(file);
}

void texsurf_file_get_info(const texsurf_file *file, texsurf_file_info *info, size_t size)
{
    const txs_input *outer = file->input.packed ? file->input.packed : &file->input;
    texsurf_file_info ours = {
        .type = file->type,
        .compression = file->input.is_deflated ? TEXSURF_COMPRESSION_ZLIB : file->compression,
        .wants_mips = file->wants_mips,
        .file_bytes = outer->size == TXS_UNKNOWN_SIZE ? 0 : outer->size,
        .image_bytes = txs_image_bytes(&file->desc),
        .stored_format = file->stored.name,
        .volumes = file->volumes,
    };
    txs_struct_write(info, size, &ours, sizeof ours);
}

void texsurf_file_get_desc(const texsurf_file *file, texsurf_array_desc *desc, size_t size)
{
    txs_struct_write(desc, size, &file->desc, sizeof file->desc);
}

const char *texsurf_file_get_metadata_key(const texsurf_file *file, size_t index)
{
    return texsurf_image_get_metadata_key(file->metadata, index);
}

const void *texsurf_file_get_metadata(const texsurf_file *file, const char *key, size_t *size)
{
    return texsurf_image_get_metadata(file->metadata, key, size);
}

static texsurf_status fill_image(texsurf_file *file, texsurf_image *image, texsurf_error *err)
{
    txs_job_start(&file->job, txs_file_stored_bytes(file, texsurf_image_get_size(image)));
    TXS_TRY(txs_file_types[file->type].read(file, image, err));
    texsurf_number number = txs_format_info(file->stored.format).number;
    for (uint32_t level = 0; level < file->desc.levels; level++)
        txs_packing_widen(&file->stored.packing, number, file->desc.format,
                          texsurf_image_get_data(image, level),
                          txs_level_info(&file->desc, level).bytes);
    if (file->has_palette)
        txs_packing_look_up(&file->stored.packing, &file->palette, texsurf_image_get_data(image, 0),
                            texsurf_image_get_size(image));
    return txs_input_finish(&file->input, err);
}

static texsurf_status read_image(texsurf_file *file, texsurf_image **image, texsurf_error *err)
{
    TXS_TRY(txs_file_create_image(file, file->metadata, image, err));
    return fill_image(file, *image, err);
}

/* For a part that the file does not store apart, such as a slice of a Fortran array. */
static texsurf_status cut_from_whole(texsurf_file *file, texsurf_image **image, texsurf_error *err)
{
    texsurf_array_desc desc = file->desc;
    struct txs_part part = file->part;
    file->desc = file->whole_desc;
    file->part = (struct txs_part){0};
    texsurf_image *whole = NULL;
    texsurf_status status = read_image(file, &whole, err);
    file->desc = desc;
    file->part = part;

    if (status == TEXSURF_OK)
        status = txs_file_create_image(file, file->metadata, image, err);
    for (uint32_t level = 0; status == TEXSURF_OK && level < desc.levels; level++) {
        uint64_t bytes = txs_level_info(&desc, level).bytes;
        const char *from = texsurf_image_get_data(whole, part.level + level);
        memcpy(texsurf_image_get_data(*image, level), from + part.piece * bytes, bytes);
    }
    texsurf_image_release(whole);
    return status;
}

static texsurf_status read_part(texsurf_file *file, texsurf_image **image, texsurf_error *err)
{
    if (file->volumes)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_SHAPE,
                             "the file holds %u volumes of %s, and an image holds one: select a "
                             "layer, or name the shape 2d-layered for all the slices",
                             file->volumes, txs_desc_text(&file->desc).text);
    return (txs_file_can_read_part(file) ? read_image : cut_from_whole)(file, image, err);
}

texsurf_status texsurf_file_read(texsurf_file *file, texsurf_image **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(file, err);
    texsurf_image *image = NULL;
    texsurf_status status = read_part(file, &image, err);
    if (status == TEXSURF_OK)
        *out = image;
    else
        texsurf_image_release(image);
    return txs_job_finish(&file->job, status, err);
}

/* The file's own length vouches for the image's size, so the default limit is not needed. */
static bool may_outgrow_memory(const texsurf_file *file)
{
    return (file->type == TEXSURF_FILE_NPY || file->type == TEXSURF_FILE_RAW) &&
           file->input.seekable && !file->input.packed &&
           (!file->has_own_limit || txs_image_bytes(&file->desc) <= file->options.max_bytes);
}

static texsurf_image *map_in_place(const texsurf_file *file)
{
    if (!file->is_verbatim || file->stored.packing.bytes || file->stored_desc.levels > 1)
        return NULL;
    uint64_t offset = file->data_offset + file->part.piece * txs_image_bytes(&file->desc);
    return txs_map_image(&file->desc, file->input.fd, file->input.base + offset, false);
}

static texsurf_status map_scratch(const texsurf_file *file, const char *beside,
                                  texsurf_image **image, texsurf_error *err)
{
    txs_output output = TXS_MEMORY_OUTPUT;
    texsurf_error cause;
    texsurf_status status = txs_map_output(&output, beside, true, &file->desc, 0, image, &cause);
    txs_output_close(&output);
    if (status == TEXSURF_OK)
        return TEXSURF_OK;
    return txs_fail(err, status,
                    "its converted texels need a temporary file of %" PRIu64 " bytes beside %s: %s",
                    txs_image_bytes(&file->desc), txs_quote_text(beside).text, cause.message);
}

static texsurf_status map_part(texsurf_file *file, const char *beside, texsurf_image **image,
                               texsurf_error *err)
{
    if (!may_outgrow_memory(file))
        return read_part(file, image, err);
    *image = map_in_place(file);
    bool is_filled = *image != NULL;
    if (!is_filled && beside && txs_file_can_read_part(file))
        TXS_TRY(map_scratch(file, beside, image, err));
    if (!*image)
        return read_part(file, image, err);
    TXS_TRY(texsurf_image_copy_metadata(*image, file->metadata, err));
    return is_filled ? txs_input_finish(&file->input, err) : fill_image(file, *image, err);
}

texsurf_status texsurf_file_map(texsurf_file *file, const char *beside, texsurf_image **out,
                                texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(file, err);
    texsurf_image *image = NULL;
    texsurf_status status = map_part(file, beside, &image, err);
    if (status == TEXSURF_OK)
        *out = image;
    else
        texsurf_image_release(image);
    return txs_job_finish(&file->job, status, err);
}

texsurf_status txs_file_load(const txs_origin *origin, const texsurf_load_options *options,
                             texsurf_image **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    texsurf_file *file;
    TXS_TRY(open_file(origin, options, &file, err));
    texsurf_status status = texsurf_file_read(file, out, err);
    texsurf_file_release(file);
    return status;
}

texsurf_status texsurf_file_load(const char *path, const texsurf_load_options *options,
                                 texsurf_image **out, texsurf_error *err)
{
    return txs_file_load(&(txs_origin){TXS_FROM_PATH, .path = path}, options, out, err);
}

texsurf_status texsurf_file_load_memory(const void *data, size_t size,
                                        const texsurf_load_options *options, texsurf_image **out,
                                        texsurf_error *err)
{
    return txs_file_load(&(txs_origin){TXS_FROM_MEMORY, .data = data, .size = size}, options, out,
                         err);
}

texsurf_status texsurf_file_load_fd(int fd, const texsurf_load_options *options,
                                    texsurf_image **out, texsurf_error *err)
{
    return txs_file_load(&(txs_origin){TXS_FROM_FD, .fd = fd}, options, out, err);
}
