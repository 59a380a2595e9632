/* An image's bytes with no header. */
#include "file/reader.h"
#include "file/writer.h"

#include <stdio.h>

static texsurf_status choose_format(texsurf_file *file, texsurf_error *err)
{
    txs_stored_format *stored = &file->stored;
    uint32_t channels = file->options.channels;
    texsurf_format_info info = txs_format_info(file->wanted.format);
    const char *name = texsurf_format_get_name(file->wanted.format);
    bool rgb = channels == 3 && txs_has_four_separate_channels(file->wanted.format);
    if (channels != 0 && channels != info.channels && !rgb)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_CHANNELS,
                             "channels is %u; %s has %u, and only RGB is padded: leave it out",
                             channels, name, info.channels);

    stored->format = file->wanted.format;
    if (rgb)
        stored->packing = txs_packing_rgb(info.channel_bits);
    snprintf(stored->name, sizeof stored->name, "%s%s%s",
             file->options.byte_order == TEXSURF_BYTE_ORDER_BIG ? "big-endian " : "",
             rgb ? "rgb" : "", rgb ? name + strlen("rgba") : name);
    return TEXSURF_OK;
}

texsurf_status txs_raw_open(texsurf_file *file, texsurf_error *err)
{
    const texsurf_array_desc *wanted = &file->wanted;
    if (!wanted->shape || !wanted->format || !wanted->width)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_DESC,
                             "the %s is missing; raw data has no header: give its shape, size and "
                             "format",
                             !wanted->shape    ? "shape"
                             : !wanted->format ? "format"
                                               : "size");
    TXS_TRY(texsurf_array_desc_resolve(wanted, &file->stored_desc, sizeof *wanted, err));
    TXS_TRY(choose_format(file, err));
    file->reads_parts = true;
    file->is_verbatim = file->options.byte_order == TEXSURF_BYTE_ORDER_LITTLE;

    uint64_t offset = file->data_offset = file->options.offset;
    uint64_t bytes = txs_file_stored_bytes(file, txs_image_bytes(&file->stored_desc));
    txs_quote texels = txs_desc_text(&file->stored_desc);
    TXS_TRY(txs_input_expect(&file->input, offset, bytes, texels.text, err));
    if (file->input.size == TXS_UNKNOWN_SIZE || file->input.size == offset + bytes)
        return TEXSURF_OK;
    return txs_job_note(&file->job, err,
                        "%s ends at byte %" PRIu64 ", and %" PRIu64 " more bytes are not read; "
                        "check the size, format and offset",
                        texels.text, offset + bytes, file->input.size - offset - bytes);
}

texsurf_status txs_raw_read(texsurf_file *file, texsurf_image *image, texsurf_error *err)
{
    for (uint32_t level = 0; level < file->stored_desc.levels; level++) {
        uint64_t start =
            txs_file_stored_bytes(file, txs_level_info(&file->stored_desc, level).offset);
        txs_share share = txs_file_share(file, image, level);
        TXS_TRY(txs_file_read_texels(file, file->options.offset + start + share.offset, share.data,
                                     share.size, err));
    }
    return TEXSURF_OK;
}

texsurf_status txs_raw_write(txs_writer *writer, texsurf_error *err)
{
    bool rgb = txs_writer_drops_alpha(writer);
    TXS_TRY(txs_job_note(&writer->job, err, "raw data has no header; read it back as %s%s",
                         txs_desc_text(&writer->desc).text, rgb ? ", with 3 channels" : ""));
    TXS_TRY(txs_writer_note_metadata(writer, NULL, 0, err));
    uint64_t size = texsurf_image_get_size(writer->image);
    txs_job_start(&writer->job, rgb ? size / 4 * 3 : size);
    return (rgb ? txs_writer_put_rgb : txs_writer_put_numbers)(
        writer, texsurf_image_get_data(writer->image, 0), writer->job.total,
        txs_format_of(writer->desc.format)->word_bytes, err);
}
