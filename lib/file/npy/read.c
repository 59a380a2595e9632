/* An NPY array as an image. Nothing in the file says what its axes mean. */
#include "file/reader.h"

#include <stdio.h>

static texsurf_status check_sizes(const txs_npy_header *header, texsurf_error *err)
{
    const texsurf_tensor *array = &header->array;
    const char *fault = NULL;
    if (array->axes == 0)
        fault = "the array has no axes";
    else if (array->size == 0)
        fault = "the array is empty";
    for (uint32_t axis = 0; axis < array->axes; axis++) {
        if (array->sizes[axis] > UINT32_MAX)
            fault = "an axis is longer than 32 bits count";
    }
    if (!fault)
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_FILE_SHAPE,
                         "the header at byte %" PRIu64 " has the shape %s; %s, so it is no image",
                         header->dict_offset, txs_npy_shape_text(array).text, fault);
}

/* Cubes may have an axis for their layers and another for their faces. */
static void merge_cube_axes(texsurf_tensor *array)
{
    uint64_t *sizes = array->sizes;
    if (array->axes < 4 || sizes[1] != TXS_CUBE_FACES || sizes[2] != sizes[3] ||
        sizes[0] > UINT32_MAX / TXS_CUBE_FACES)
        return;
    sizes[1] *= sizes[0];
    memmove(sizes, sizes + 1, --array->axes * sizeof *sizes);
}

/* Frameworks put a batch of one in front, which makes more axes than an image can have. */
static void drop_leading_ones(texsurf_tensor *array)
{
    uint32_t most = array->sizes[array->axes - 1] <= TXS_NPY_MAX_CHANNELS ? 4 : 3;
    while (array->axes > most && array->sizes[0] == 1)
        memmove(array->sizes, array->sizes + 1, --array->axes * sizeof *array->sizes);
}

static uint32_t count_axes(texsurf_shape shape)
{
    if (shape == TEXSURF_SHAPE_1D)
        return 1;
    return shape == TEXSURF_SHAPE_2D || shape == TEXSURF_SHAPE_1D_LAYERED ? 2 : 3;
}

static bool ends_in_channels(const texsurf_tensor *array, const texsurf_array_desc *wanted)
{
    uint64_t last = array->sizes[array->axes - 1];
    bool packed = wanted->format == TEXSURF_FORMAT_RGB10A2 && array->bits == 32;
    uint32_t channels = packed ? 1 : txs_format_info(wanted->format).channels;
    if (last > TXS_NPY_MAX_CHANNELS || array->axes == 1)
        return false;
    if (channels > 1 || array->axes > 3)
        return true;
    if (wanted->shape)
        return array->axes > count_axes(wanted->shape);
    return array->axes == 3 && (channels == 0 || last == 1);
}

static txs_npy_cast choose_cast(const texsurf_file *file)
{
    const texsurf_tensor *array = &file->npy.array;
    texsurf_format wanted = file->wanted.format;
    if (wanted == TEXSURF_FORMAT_RGB10A2 && array->bits == 16 && array->axes > 1 &&
        array->number == TEXSURF_NUMBER_UINT && array->sizes[array->axes - 1] == 4 &&
        !file->npy.fortran_order)
        return TXS_NPY_TO_RGB10A2;
    if (array->bits < 64)
        return TXS_NPY_AS_STORED;
    if (array->number == TEXSURF_NUMBER_FLOAT)
        return TXS_NPY_TO_FLOAT32;
    texsurf_number number = wanted ? txs_format_info(wanted).number : array->number;
    return number == TEXSURF_NUMBER_SINT ? TXS_NPY_TO_INT32 : TXS_NPY_TO_UINT32;
}

static texsurf_status choose_format(texsurf_file *file, uint32_t channels, texsurf_error *err)
{
    const txs_npy_header *header = &file->npy;
    txs_stored_format *stored = &file->stored;
    txs_npy_cast cast = choose_cast(file);
    uint32_t bits = (uint32_t)TXS_MIN(header->array.bits, 32);
    texsurf_number number = header->array.number;
    if (cast == TXS_NPY_TO_INT32 || cast == TXS_NPY_TO_UINT32)
        number = cast == TXS_NPY_TO_INT32 ? TEXSURF_NUMBER_SINT : TEXSURF_NUMBER_UINT;
    else if (bits < 32 && number != TEXSURF_NUMBER_FLOAT)
        number = number == TEXSURF_NUMBER_SINT ? TEXSURF_NUMBER_SNORM : TEXSURF_NUMBER_UNORM;

    stored->format = cast == TXS_NPY_TO_RGB10A2 ? TEXSURF_FORMAT_RGB10A2
                                                : txs_plain_format(channels, bits, number);
    if (channels == 3)
        stored->packing = txs_packing_rgb(bits);
    snprintf(stored->name, sizeof stored->name, "%s%.8s%s%s",
             header->big_endian ? "big-endian " : "", txs_npy_type_text(header).text,
             (const char *[]){"", " RG", " RGB", " RGBA"}[channels - 1],
             header->fortran_order ? " in Fortran order" : "");

    if (header->array.bits < 64)
        return TEXSURF_OK;
    return txs_job_note(&file->job, err, "%s is narrowed to 32 bits, as %s",
                        txs_npy_type_text(header).text, texsurf_format_get_name(stored->format));
}

/* True is 1 as a value, so in a normalized format it is the greatest code. */
static unsigned char code_of_true(texsurf_format format)
{
    texsurf_number number = txs_format_info(format).number;
    if (number == TEXSURF_NUMBER_UNORM)
        return UINT8_MAX;
    return number == TEXSURF_NUMBER_SNORM ? INT8_MAX : 1;
}

static texsurf_status note_guess(const texsurf_file *file, bool has_channels, texsurf_error *err)
{
    const texsurf_array_desc *wanted = &file->wanted;
    bool guessed_axes = !wanted->shape && ((has_channels && !wanted->format) ||
                                           file->stored_desc.shape == TEXSURF_SHAPE_3D);
    bool guessed_number = !wanted->format && file->npy.array.bits < 32 &&
                          file->npy.array.number != TEXSURF_NUMBER_FLOAT;
    if (!guessed_axes && !guessed_number)
        return TEXSURF_OK;
    if (!guessed_axes)
        return txs_job_note(&file->job, err, "%s is taken as %s; name the format if it is another",
                            txs_npy_type_text(&file->npy).text,
                            texsurf_format_get_name(file->stored.format));
    texsurf_array_desc desc = file->stored_desc;
    desc.format = wanted->format ? wanted->format : desc.format;
    return txs_job_note(
        &file->job, err, "%s %s is taken as %s%s; name the shape%s if it is another",
        txs_npy_type_text(&file->npy).text, txs_npy_shape_text(&file->npy.array).text,
        txs_desc_text(&desc).text, has_channels ? ", with channels on the last axis" : "",
        guessed_number ? " or format" : "");
}

texsurf_status txs_npy_open(texsurf_file *file, texsurf_error *err)
{
    static const texsurf_shape shapes[] = {0, TEXSURF_SHAPE_1D, TEXSURF_SHAPE_2D, TEXSURF_SHAPE_3D};
    TXS_TRY(txs_npy_read_header(&file->input, &file->npy, err));
    TXS_TRY(check_sizes(&file->npy, err));

    texsurf_tensor array = file->npy.array;
    if (txs_is_cube(file->wanted.shape))
        merge_cube_axes(&array);
    drop_leading_ones(&array);
    bool has_channels = ends_in_channels(&array, &file->wanted);
    uint32_t axes = array.axes - has_channels;
    if (axes > 3)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_SHAPE,
                             "the header at byte %" PRIu64
                             " has the shape %s; an image has at most "
                             "3 axes and then 4 channels: reshape it, or name the shape "
                             "cube-layered if it has layers of 6 faces",
                             file->npy.dict_offset, txs_npy_shape_text(&file->npy.array).text);

    TXS_TRY(choose_format(file, has_channels ? (uint32_t)array.sizes[axes] : 1, err));
    texsurf_array_desc desc = {
        .shape = shapes[axes],
        .width = (uint32_t)array.sizes[axes - 1],
        .height = axes >= 2 ? (uint32_t)array.sizes[axes - 2] : 0,
        .depth = axes == 3 ? (uint32_t)array.sizes[0] : 0,
    };
    TXS_TRY(txs_file_set_sizes(file, desc, file->npy.dict_offset, err));
    if (file->npy.is_bool && !file->wanted.format)
        TXS_TRY(txs_job_note(&file->job, err, "True becomes 255; a -uint format keeps it as 1"));
    file->reads_parts = !file->npy.fortran_order;
    file->data_offset = file->npy.data_offset;
    file->is_verbatim = file->reads_parts && !file->npy.is_bool && !file->npy.big_endian &&
                        choose_cast(file) == TXS_NPY_AS_STORED;
    return note_guess(file, has_channels, err);
}

texsurf_status txs_npy_read(texsurf_file *file, texsurf_image *image, texsurf_error *err)
{
    txs_npy_header part = file->npy;
    part.array.size /= txs_image_bytes(&file->whole_desc) / texsurf_image_get_size(image);
    part.data_offset += file->part.piece * part.array.size;
    unsigned char *data = texsurf_image_get_data(image, 0);
    TXS_TRY(txs_npy_read_numbers(&file->input, &file->job, &part, choose_cast(file), data, err));
    unsigned char true_code = code_of_true(file->desc.format);
    uint64_t booleans = part.is_bool ? part.array.size : 0;
    for (uint64_t i = 0; i < booleans; i++)
        data[i] = data[i] ? true_code : 0;
    return TEXSURF_OK;
}
