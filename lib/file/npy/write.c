/* Level 0 of an image as an NPY array. */
#include <texsurf/convert.h>
#include <texsurf/texel.h>

#include "file/npy/npy.h"
#include "file/writer.h"

/* The axes and the type of the numbers that the file gets. */
static texsurf_tensor describe_array(const texsurf_array_desc *desc, bool rgb)
{
    texsurf_format_info format = txs_format_info(desc->format);
    texsurf_tensor array = {.number = format.number, .bits = format.channel_bits};
    if (format.block_edge > 1)
        array = (texsurf_tensor){.number = TEXSURF_NUMBER_FLOAT, .bits = 32};
    else if (desc->format == TEXSURF_FORMAT_RGB10A2)
        array = (texsurf_tensor){.number = TEXSURF_NUMBER_UINT, .bits = 16};
    else if (format.number == TEXSURF_NUMBER_UNORM || format.number == TEXSURF_NUMBER_SNORM)
        array.number =
            format.number == TEXSURF_NUMBER_UNORM ? TEXSURF_NUMBER_UINT : TEXSURF_NUMBER_SINT;

    if (desc->shape != TEXSURF_SHAPE_1D && desc->shape != TEXSURF_SHAPE_2D)
        array.sizes[array.axes++] = txs_planes(desc);
    if (!txs_is_1d(desc->shape))
        array.sizes[array.axes++] = desc->height;
    array.sizes[array.axes++] = desc->width;
    if (format.channels > 1)
        array.sizes[array.axes++] = rgb ? 3 : format.channels;
    txs_tensor_measure(&array, &array.size);
    return array;
}

texsurf_status txs_npy_measure_header(const texsurf_array_desc *desc, uint64_t *bytes,
                                      texsurf_error *err)
{
    txs_output header = TXS_MEMORY_OUTPUT;
    texsurf_tensor array = describe_array(desc, false);
    texsurf_status status = txs_npy_write_header(&header, &array, err);
    *bytes = header.size;
    txs_output_close(&header);
    return status;
}

static texsurf_status write_rgb10a2(txs_writer *writer, texsurf_error *err)
{
    TXS_TRY(txs_job_note(&writer->job, err, "rgb10a2 is written as four uint16 codes a texel"));
    const uint32_t *texels = texsurf_image_get_data(writer->image, 0);
    uint16_t codes[4096];
    uint64_t count = writer->tensor.size / sizeof *codes;
    for (uint64_t first = 0; first < count; first += TXS_COUNT(codes)) {
        uint64_t piece = TXS_MIN(TXS_COUNT(codes), count - first);
        for (uint64_t i = 0; i < piece; i++)
            codes[i] = (uint16_t)texsurf_rgb10a2_code(texels[(first + i) / 4], i % 4);
        TXS_TRY(txs_writer_put_numbers(writer, codes, piece * sizeof *codes, sizeof *codes, err));
    }
    return TEXSURF_OK;
}

static texsurf_status decode_top_level(const txs_writer *writer, uint32_t channels,
                                       texsurf_image **out, texsurf_error *err)
{
    texsurf_format format = txs_plain_format(channels, 32, TEXSURF_NUMBER_FLOAT);
    texsurf_image *top;
    TXS_TRY(texsurf_image_with_levels(writer->image, 1, &top, err));
    texsurf_status status = texsurf_image_convert(
        top, TEXSURF_CONVERSION(.format = format, .threads = writer->options.threads), NULL, out,
        err);
    texsurf_image_release(top);
    return status;
}

static texsurf_status write_decoded(txs_writer *writer, texsurf_error *err)
{
    texsurf_format_info format = txs_format_info(writer->desc.format);
    TXS_TRY(txs_job_note(&writer->job, err, "%s is decoded to float32%s",
                         texsurf_format_get_name(writer->desc.format),
                         format.srgb ? ", in linear light" : ""));
    texsurf_image *decoded;
    TXS_TRY(decode_top_level(writer, format.channels, &decoded, err));
    /* BC6H has no alpha, and no format has three channels to decode it into. */
    texsurf_status status = (format.channels == 3 ? txs_writer_put_rgb : txs_writer_put_numbers)(
        writer, texsurf_image_get_data(decoded, 0), writer->tensor.size, sizeof(float), err);
    texsurf_image_release(decoded);
    return status;
}

/* Whether a reader's guess at the axes, from their sizes alone, is right. */
static bool keeps_shape(const texsurf_array_desc *desc)
{
    bool has_channels = txs_format_info(desc->format).channels > 1;
    if (desc->shape == TEXSURF_SHAPE_1D)
        return !has_channels;
    if (desc->shape == TEXSURF_SHAPE_3D)
        return has_channels || desc->width > TXS_NPY_MAX_CHANNELS;
    return desc->shape == TEXSURF_SHAPE_2D;
}

/* Blocks are decoded, so their format is not one to read back. */
static bool keeps_format(texsurf_format format)
{
    texsurf_format_info info = txs_format_info(format);
    bool integer = info.number == TEXSURF_NUMBER_UINT || info.number == TEXSURF_NUMBER_SINT;
    return info.block_edge > 1 || (format != TEXSURF_FORMAT_RGB10A2 && !info.srgb &&
                                   (!integer || info.channel_bits == 32));
}

texsurf_status txs_npy_write(txs_writer *writer, texsurf_error *err)
{
    const texsurf_array_desc *desc = &writer->desc;
    if (desc->levels > 1)
        TXS_TRY(txs_job_note(&writer->job, err,
                             "npy holds one level, so only level 0 of %u is written",
                             desc->levels));
    TXS_TRY(txs_writer_note_names(writer, keeps_shape(desc), keeps_format(desc->format), err));
    TXS_TRY(txs_writer_note_metadata(writer, NULL, 0, err));

    bool rgb = txs_writer_drops_alpha(writer);
    writer->tensor = describe_array(desc, rgb);
    txs_job_start(&writer->job, writer->tensor.size);
    TXS_TRY(txs_npy_write_header(&writer->output, &writer->tensor, err));
    if (txs_block_family(desc->format))
        return write_decoded(writer, err);
    if (desc->format == TEXSURF_FORMAT_RGB10A2)
        return write_rgb10a2(writer, err);
    return (rgb ? txs_writer_put_rgb
                : txs_writer_put_numbers)(writer, texsurf_image_get_data(writer->image, 0),
                                          writer->tensor.size, writer->tensor.bits / 8, err);
}
