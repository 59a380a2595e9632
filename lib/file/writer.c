#include "file/writer.h"

#include <texsurf/convert.h>

#include <stdlib.h>

enum {
    MOST_KEYS_NAMED = 8
};

static texsurf_status put_chunks(txs_writer *writer, const char *data, uint64_t size,
                                 uint32_t number_bytes, char *swapped, texsurf_error *err)
{
    for (uint64_t done = 0; done < size; done += TXS_CHUNK_BYTES) {
        uint64_t count = TXS_MIN(size - done, TXS_CHUNK_BYTES);
        if (swapped)
            txs_swap_bytes(memcpy(swapped, data + done, count), count, number_bytes);
        TXS_TRY(txs_output_write(&writer->output, swapped ? swapped : data + done, count, err));
        TXS_TRY(txs_job_advance(&writer->job, count, err));
    }
    return TEXSURF_OK;
}

texsurf_status txs_writer_put_numbers(txs_writer *writer, const void *data, uint64_t size,
                                      uint32_t number_bytes, texsurf_error *err)
{
    if (writer->options.byte_order == TEXSURF_BYTE_ORDER_LITTLE)
        return put_chunks(writer, data, size, number_bytes, NULL, err);
    char *swapped = malloc(TXS_CHUNK_BYTES);
    if (!swapped)
        return txs_fail_nomem(err, TXS_CHUNK_BYTES);
    texsurf_status status = put_chunks(writer, data, size, number_bytes, swapped, err);
    free(swapped);
    return status;
}

texsurf_status txs_writer_put_rgb(txs_writer *writer, const void *data, uint64_t size,
                                  uint32_t number_bytes, texsurf_error *err)
{
    const char *texel = data;
    size_t kept = 3 * (size_t)number_bytes;
    char packed[3 * sizeof(float) << 12];
    for (uint64_t done = 0; done < size; done += sizeof packed) {
        uint64_t count = TXS_MIN(size - done, sizeof packed);
        for (size_t at = 0; at < count; at += kept, texel += kept + number_bytes)
            memcpy(packed + at, texel, kept);
        TXS_TRY(txs_writer_put_numbers(writer, packed, count, number_bytes, err));
    }
    return TEXSURF_OK;
}

static bool has_even_alpha(const texsurf_image *image, size_t number_bytes)
{
    const char *alpha = (const char *)texsurf_image_get_data(image, 0) + 3 * number_bytes;
    for (uint64_t at = 0; at < texsurf_image_get_size(image); at += 4 * number_bytes) {
        if (memcmp(alpha + at, alpha, number_bytes) != 0)
            return false;
    }
    return true;
}

texsurf_status txs_writer_check_rgb(const txs_writer *writer, texsurf_error *err)
{
    if (!txs_writer_drops_alpha(writer))
        return TEXSURF_OK;
    texsurf_format_info format = txs_format_info(writer->desc.format);
    if (!txs_has_four_separate_channels(writer->desc.format))
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "RGB is written from an image with four channels of one size, which "
                             "%s is not: convert it to rgba8 or its like",
                             writer->image ? texsurf_format_get_name(writer->desc.format)
                                           : "a tensor");
    if (has_even_alpha(writer->image, format.channel_bits / 8))
        return TEXSURF_OK;
    return txs_job_note(&writer->job, err, "alpha varies, and is left out without blending");
}

/* Who wrote a file says nothing of its image, and what readers assume anyway needs no key. */
static bool is_worth_a_note(const txs_writer *writer, const char *key, const char *value)
{
    if (strcmp(key, TXS_KEY_ORIENTATION) == 0)
        return strncmp(value, "rdi", strlen(value)) != 0;
    if (strcmp(key, TXS_KEY_SWIZZLE) == 0)
        return strcmp(value, "rgba") != 0 && !txs_is_plain_grey(writer->image, writer->desc.format);
    return strcmp(key, TXS_KEY_TRANSFER) != 0 && strcmp(key, TXS_KEY_NIFTI_CODES) != 0 &&
           strncmp(key, "KTXwriter", strlen("KTXwriter")) != 0;
}

static bool is_among(const char *key, const char *const *keys, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (keys[i] && strcmp(keys[i], key) == 0)
            return true;
    }
    return false;
}

texsurf_status txs_writer_note_metadata(const txs_writer *writer, const char *const *held,
                                        size_t count, texsurf_error *err)
{
    size_t lost = 0;
    const char *key;
    for (size_t i = 0; (key = texsurf_image_get_metadata_key(writer->image, i)); i++) {
        size_t size;
        const char *value = texsurf_image_get_metadata(writer->image, key, &size);
        size -= size > 0 && value[size - 1] == '\0';
        if (is_among(key, held, count) || !is_worth_a_note(writer, key, value) ||
            ++lost > MOST_KEYS_NAMED)
            continue;
        TXS_TRY(txs_job_note(&writer->job, err,
                             "%s cannot hold the metadata %s = \"%s\", which is dropped; ktx2 can",
                             texsurf_file_type_get_name(writer->options.type),
                             txs_quote_text(key).text, txs_quote_bytes(value, size).text));
    }
    if (lost <= MOST_KEYS_NAMED)
        return TEXSURF_OK;
    return txs_job_note(&writer->job, err, "%zu more keys of metadata are dropped",
                        lost - MOST_KEYS_NAMED);
}

texsurf_status txs_writer_note_names(const txs_writer *writer, bool keeps_shape, bool keeps_format,
                                     texsurf_error *err)
{
    if (keeps_shape && keeps_format)
        return TEXSURF_OK;
    bool both = !keeps_shape && !keeps_format;
    return txs_job_note(
        &writer->job, err, "%s does not record %s%s%s%s%s; name %s to read it back",
        texsurf_file_type_get_name(writer->options.type), keeps_shape ? "" : "the shape ",
        keeps_shape ? "" : texsurf_shape_get_name(writer->desc.shape), both ? " or " : "",
        keeps_format ? "" : "the format ",
        keeps_format ? "" : texsurf_format_get_name(writer->desc.format), both ? "both" : "it");
}

texsurf_status txs_writer_note_shape_and_numbers(const txs_writer *writer, bool keeps_shape,
                                                 texsurf_error *err)
{
    texsurf_format_info info = txs_format_info(writer->desc.format);
    texsurf_format usual =
        txs_usual_format(info.channels, info.channel_bits, txs_stored_number(info.number));
    return txs_writer_note_names(writer, keeps_shape, writer->desc.format == usual, err);
}

texsurf_status txs_writer_note_levels(const txs_writer *writer, texsurf_error *err)
{
    if (writer->desc.levels == 1)
        return TEXSURF_OK;
    return txs_job_note(&writer->job, err, "%s holds one level, so only level 0 of %u is written",
                        texsurf_file_type_get_name(writer->options.type), writer->desc.levels);
}

uint32_t txs_writer_channels(const txs_writer *writer)
{
    return txs_writer_drops_alpha(writer) ? 3 : txs_format_info(writer->desc.format).channels;
}

texsurf_format txs_unpacked_format(texsurf_format format)
{
    texsurf_format_info info = txs_format_info(format);
    if (format == TEXSURF_FORMAT_RGB10A2)
        return TEXSURF_FORMAT_RGBA16;
    if (info.block_edge == 1)
        return format;
    if (info.srgb)
        return TEXSURF_FORMAT_RGBA8_SRGB;
    return txs_plain_format(info.channels, info.number == TEXSURF_NUMBER_FLOAT ? 16 : 8,
                            info.number);
}

texsurf_status txs_writer_convert(txs_writer *writer, texsurf_format format, texsurf_error *err)
{
    if (format == writer->desc.format)
        return TEXSURF_OK;
    TXS_TRY(txs_job_note(&writer->job, err, "%s has no %s, so the values are written as %s",
                         texsurf_file_type_get_name(writer->options.type),
                         texsurf_format_get_name(writer->desc.format),
                         texsurf_format_get_name(format)));
    TXS_TRY(texsurf_image_convert(
        writer->image, TEXSURF_CONVERSION(.format = format, .threads = writer->options.threads),
        writer->job.report, &writer->converted, err));
    writer->image = writer->converted;
    writer->desc.format = format;
    return TEXSURF_OK;
}

texsurf_status txs_writer_run_with_seeks(txs_writer *writer,
                                         texsurf_status (*steps)(txs_writer *, texsurf_error *),
                                         texsurf_error *err)
{
    if (writer->output.fd < 0 || writer->output.path)
        return steps(writer, err);
    txs_output stream = writer->output;
    writer->output = TXS_MEMORY_OUTPUT;
    texsurf_status status = steps(writer, err);
    if (status == TEXSURF_OK)
        status = txs_output_write(&stream, writer->output.memory, writer->output.size, err);
    txs_output_close(&writer->output);
    writer->output = stream;
    return status;
}
