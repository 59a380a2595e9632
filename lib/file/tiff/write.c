/* Level 0 of an image as a TIFF, with a page for each slice, layer or face. */
#include "file/tiff/tiff.h"
#include "file/writer.h"

#include <stdlib.h>

enum {
    STRIP_BYTES = 256 << 10,
    PAGE_OVERHEAD = 1024, /* More than a directory takes. */
};

static const uint16_t compressions[] = {
    [TEXSURF_COMPRESSION_NONE] = COMPRESSION_NONE,
    [TEXSURF_COMPRESSION_ZSTD] = COMPRESSION_ZSTD,
    [TEXSURF_COMPRESSION_ZLIB] = COMPRESSION_ADOBE_DEFLATE,
};

static bool has_alpha(const txs_writer *writer)
{
    uint32_t channels = txs_writer_channels(writer);
    return channels == 4 || (channels == 2 && txs_grey_channels(writer->image) == 2);
}

static uint32_t strip_rows(const txs_writer *writer)
{
    uint64_t rows = txs_divide_up(STRIP_BYTES, txs_level_info(&writer->desc, 0).row_bytes);
    return (uint32_t)TXS_MIN(rows, writer->desc.height);
}

static void set_compression(const txs_writer *writer, TIFF *handle)
{
    const texsurf_save_options *options = &writer->options;
    texsurf_format_info format = txs_format_info(writer->desc.format);
    TIFFSetField(handle, TIFFTAG_COMPRESSION, compressions[options->compression]);
    if (!options->compression)
        return;
    /* Many readers lack the predictor for floats. */
    if (format.number != TEXSURF_NUMBER_FLOAT && format.channel_bits <= 16)
        TIFFSetField(handle, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    if (options->effort)
        TIFFSetField(handle,
                     options->compression == TEXSURF_COMPRESSION_ZSTD ? TIFFTAG_ZSTD_LEVEL
                                                                      : TIFFTAG_ZIPQUALITY,
                     options->effort);
}

static void set_tags(const txs_writer *writer, TIFF *handle)
{
    texsurf_format_info format = txs_format_info(writer->desc.format);
    texsurf_number number = txs_stored_number(format.number);
    uint32_t channels = txs_writer_channels(writer);
    TIFFSetField(handle, TIFFTAG_IMAGEWIDTH, writer->desc.width);
    TIFFSetField(handle, TIFFTAG_IMAGELENGTH, writer->desc.height);
    TIFFSetField(handle, TIFFTAG_ROWSPERSTRIP, strip_rows(writer));
    TIFFSetField(handle, TIFFTAG_SAMPLESPERPIXEL, channels);
    TIFFSetField(handle, TIFFTAG_BITSPERSAMPLE, format.channel_bits);
    TIFFSetField(handle, TIFFTAG_SAMPLEFORMAT,
                 number == TEXSURF_NUMBER_FLOAT  ? SAMPLEFORMAT_IEEEFP
                 : number == TEXSURF_NUMBER_SINT ? SAMPLEFORMAT_INT
                                                 : SAMPLEFORMAT_UINT);
    TIFFSetField(handle, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(handle, TIFFTAG_PHOTOMETRIC,
                 channels >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    uint16_t extra = EXTRASAMPLE_UNSPECIFIED;
    if (has_alpha(writer))
        extra = txs_metadata_is(writer->image, TXS_KEY_ALPHA, TXS_ALPHA_PREMULTIPLIED)
                    ? EXTRASAMPLE_ASSOCALPHA
                    : EXTRASAMPLE_UNASSALPHA;
    if (channels % 2 == 0)
        TIFFSetField(handle, TIFFTAG_EXTRASAMPLES, 1, &extra);
    set_compression(writer, handle);
}

static texsurf_status explain(const txs_tiff_client *client, texsurf_error *err)
{
    TXS_TRY(txs_callbacks_check(&client->callbacks, err));
    return txs_fail(err, TEXSURF_E_IO, "libtiff cannot write it: %s",
                    client->callbacks.complaint.text);
}

/* libtiff's predictor changes the strip that it is given, so it gets a copy. */
static texsurf_status write_page(txs_writer *writer, txs_tiff_client *client, const char *texels,
                                 void *strip, texsurf_error *err)
{
    texsurf_format_info format = txs_format_info(writer->desc.format);
    size_t stored_bytes = txs_writer_channels(writer) * format.channel_bits / 8;
    uint64_t total = (uint64_t)writer->desc.width * writer->desc.height;
    uint64_t step = (uint64_t)writer->desc.width * strip_rows(writer);
    set_tags(writer, client->handle);
    for (uint64_t first = 0; first < total; first += step) {
        uint64_t count = TXS_MIN(step, total - first);
        txs_copy_items(strip, (ptrdiff_t)stored_bytes, texels + first * format.block_bytes,
                       format.block_bytes, count, stored_bytes);
        if (TIFFWriteEncodedStrip(client->handle, (uint32_t)(first / step), strip,
                                  (tmsize_t)(count * stored_bytes)) < 0)
            return explain(client, err);
        TXS_TRY(txs_job_advance(&writer->job, count * format.block_bytes, err));
    }
    return TIFFWriteDirectory(client->handle) ? TEXSURF_OK : explain(client, err);
}

static texsurf_status write_pages(txs_writer *writer, texsurf_error *err)
{
    texsurf_level_info level = txs_level_info(&writer->desc, 0);
    uint64_t pages = txs_planes(&writer->desc), strip_bytes = strip_rows(writer) * level.row_bytes;
    /* Noise grows a little when it is compressed. */
    bool is_big = level.bytes + level.bytes / 64 + pages * PAGE_OVERHEAD > UINT32_MAX;
    txs_tiff_client client = {.output = &writer->output};
    txs_tiff_connect(&client, is_big ? "w8" : "w", UINT64_MAX);
    if (!client.handle)
        return explain(&client, err);

    void *strip = malloc(strip_bytes);
    texsurf_status status = strip ? TEXSURF_OK : txs_fail_nomem(err, strip_bytes);
    const char *texels = texsurf_image_get_data(writer->image, 0);
    txs_job_start(&writer->job, level.bytes);
    for (uint64_t page = 0; status == TEXSURF_OK && page < pages; page++)
        status = write_page(writer, &client, texels + page * level.slice_bytes, strip, err);
    free(strip);
    TIFFClose(client.handle);
    TXS_TRY(status);
    return txs_callbacks_check(&client.callbacks, err);
}

texsurf_status txs_tiff_write(txs_writer *writer, texsurf_error *err)
{
    const texsurf_array_desc *desc = &writer->desc;
    TXS_TRY(txs_writer_convert(writer, txs_unpacked_format(desc->format), err));
    const char *const held[] = {
        has_alpha(writer) ? TXS_KEY_ALPHA : NULL,
        has_alpha(writer) && txs_writer_channels(writer) == 2 ? TXS_KEY_SWIZZLE : NULL};
    TXS_TRY(txs_writer_note_levels(writer, err));
    TXS_TRY(txs_writer_note_shape_and_numbers(
        writer, desc->shape == TEXSURF_SHAPE_2D || desc->depth > 1, err));
    TXS_TRY(txs_writer_note_metadata(writer, held, TXS_COUNT(held), err));
    return txs_writer_run_with_seeks(writer, write_pages, err);
}
