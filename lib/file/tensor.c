/* Arrays of numbers that are not images. */
#include <texsurf/texel.h>

#include "core/base/abi.h"
#include "file/reader.h"
#include "file/text/text.h"
#include "file/writer.h"

#include <stdlib.h>

bool txs_tensor_measure(const texsurf_tensor *tensor, uint64_t *bytes)
{
    /* Counted four times over, so that no cast to 32 bits can overflow either. */
    uint64_t quadruple = tensor->bits / 2;
    for (uint32_t axis = 0; axis < tensor->axes; axis++) {
        if (__builtin_mul_overflow(quadruple, tensor->sizes[axis], &quadruple))
            return false;
    }
    *bytes = quadruple / 4;
    return true;
}

texsurf_status txs_tensor_resolve(const texsurf_tensor *tensor, texsurf_tensor *out,
                                  texsurf_error *err)
{
    TXS_REQUIRE(tensor, err);
    TXS_TRY(TXS_STRUCT_READ(out, tensor, err));
    bool integer = out->number == TEXSURF_NUMBER_UINT || out->number == TEXSURF_NUMBER_SINT;
    bool whole =
        out->bits == 16 || out->bits == 32 || out->bits == 64 || (integer && out->bits == 8);
    if (!whole || (!integer && out->number != TEXSURF_NUMBER_FLOAT))
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "tensor.number is %u and bits is %u: use integers of 8, 16, 32 or 64 "
                             "bits, or floats of 16, 32 or 64",
                             out->number, out->bits);
    if (out->axes > TEXSURF_TENSOR_MAX_AXES)
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE, "tensor.axes is %u; the most is %d",
                             out->axes, TEXSURF_TENSOR_MAX_AXES);

    uint64_t bytes;
    if (!txs_tensor_measure(out, &bytes) || bytes > out->size)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_BOUNDS,
                             "tensor.size is %" PRIu64
                             " bytes, too few for the shape %s of %u bits",
                             out->size, txs_npy_shape_text(out).text, out->bits);
    out->size = bytes;
    return bytes > 0 && !out->data ? txs_fail_null(err, "tensor.data") : TEXSURF_OK;
}

uint64_t txs_tensor_bits_at(const texsurf_tensor *tensor, uint64_t index)
{
    uint64_t bits = 0;
    memcpy(&bits, (const char *)tensor->data + index * tensor->bits / 8, tensor->bits / 8);
    uint64_t sign = tensor->number == TEXSURF_NUMBER_SINT ? (uint64_t)1 << (tensor->bits - 1) : 0;
    return (bits ^ sign) - sign;
}

double txs_tensor_value_at(const texsurf_tensor *tensor, uint64_t index)
{
    uint64_t bits = txs_tensor_bits_at(tensor, index);
    if (tensor->number != TEXSURF_NUMBER_FLOAT)
        return tensor->number == TEXSURF_NUMBER_SINT ? (double)(int64_t)bits : (double)bits;
    if (tensor->bits < 64)
        return tensor->bits == 16 ? texsurf_half_to_float((unsigned)bits)
                                  : texsurf_bits_to_float((unsigned)bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

texsurf_status txs_write_tensor(txs_writer *writer, texsurf_error *err)
{
    const texsurf_tensor *tensor = &writer->tensor;
    if (writer->options.flags & TEXSURF_SAVE_CSV)
        return txs_text_write(writer, err);
    if (writer->options.type == TEXSURF_FILE_NPY)
        TXS_TRY(txs_npy_write_header(&writer->output, tensor, err));
    txs_job_start(&writer->job, tensor->size);
    return txs_writer_put_numbers(writer, tensor->data, tensor->size, tensor->bits / 8, err);
}

static texsurf_status open_tensor(texsurf_file *file, const txs_origin *origin,
                                  const texsurf_load_options *options, texsurf_error *err)
{
    TXS_TRY(txs_file_begin(file, origin, options, TEXSURF_FILE_NPY, err));
    if (file->wanted.shape || file->wanted.format || file->wanted.width)
        return txs_fail_rule(
            err, TEXSURF_RULE_CONFLICTING_FIELDS,
            "options.desc describes an image, which a tensor is not: leave it NULL");
    return file->is_text ? TEXSURF_OK : txs_npy_read_header(&file->input, &file->npy, err);
}

static texsurf_status read_npy(texsurf_file *file, uint32_t flags, texsurf_tensor *tensor,
                               texsurf_error *err)
{
    *tensor = file->npy.array;
    bool is_float32 = tensor->number == TEXSURF_NUMBER_FLOAT && tensor->bits == 32;
    bool casts = (flags & TEXSURF_TENSOR_FLOAT32) && !is_float32;
    if (casts) {
        if (tensor->bits == 64)
            TXS_TRY(txs_job_note(&file->job, err, "%s is narrowed to float32",
                                 txs_npy_type_text(&file->npy).text));
        tensor->size = tensor->size / (tensor->bits / 8) * sizeof(float);
        tensor->number = TEXSURF_NUMBER_FLOAT;
        tensor->bits = 32;
    }
    TXS_TRY(txs_file_check_limit(file, tensor->size, err));
    /* An empty tensor has an address too. */
    tensor->data = malloc(tensor->size + 1);
    if (!tensor->data)
        return txs_fail_nomem(err, tensor->size);
    txs_expect_filling(tensor->data);
    return txs_npy_read_numbers(&file->input, &file->job, &file->npy,
                                casts ? TXS_NPY_TO_FLOAT32 : TXS_NPY_AS_STORED, tensor->data, err);
}

/* In place, from the last number to the first. */
static texsurf_status widen(const texsurf_file *file, texsurf_tensor *tensor, texsurf_error *err)
{
    uint64_t count = tensor->size / (tensor->bits / 8);
    TXS_TRY(txs_file_check_limit(file, count * sizeof(double), err));
    double *values = realloc(tensor->data, count * sizeof *values + 1);
    if (!values)
        return txs_fail_nomem(err, count * sizeof *values);
    tensor->data = values;
    for (uint64_t i = count; i-- > 0;)
        values[i] = txs_tensor_value_at(tensor, i);
    tensor->number = TEXSURF_NUMBER_FLOAT;
    tensor->bits = 64;
    tensor->size = count * sizeof *values;
    return TEXSURF_OK;
}

static texsurf_status load(const txs_origin *origin, uint32_t flags,
                           const texsurf_load_options *options, texsurf_tensor *tensor, size_t size,
                           texsurf_error *err)
{
    TXS_REQUIRE(tensor, err);
    texsurf_tensor ours = {0};
    txs_struct_write(tensor, size, &ours, sizeof ours);
    if (size < sizeof ours)
        return txs_fail_rule(err, TEXSURF_RULE_STRUCT_SIZE,
                             "size is %zu: pass the tensor's size, %zu", size, sizeof ours);
    if (origin->kind == TXS_FROM_PATH && !origin->path)
        return txs_fail_null(err, "path");
    if (flags & ~(uint32_t)(TEXSURF_TENSOR_FLOAT32 | TEXSURF_TENSOR_TEXT | TEXSURF_TENSOR_XYZ |
                            TEXSURF_TENSOR_ZYX | TEXSURF_TENSOR_FLOAT64))
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "flags is 0x%x: use TEXSURF_TENSOR_ constants", flags);

    texsurf_file file = {.may_be_text = flags & TEXSURF_TENSOR_TEXT};
    texsurf_status status = open_tensor(&file, origin, options, err);
    if (status == TEXSURF_OK)
        status = (file.is_text ? txs_text_read : read_npy)(&file, flags, &ours, err);
    if (status == TEXSURF_OK && (flags & TEXSURF_TENSOR_FLOAT64))
        status = widen(&file, &ours, err);
    if (status == TEXSURF_OK)
        status = txs_input_finish(&file.input, err);
    txs_input_close(&file.input);
    if (status == TEXSURF_OK)
        txs_struct_write(tensor, size, &ours, sizeof ours);
    else
        free(ours.data);
    return txs_job_finish(&file.job, status, err);
}

texsurf_status texsurf_file_load_tensor(const char *path, uint32_t flags,
                                        const texsurf_load_options *options, texsurf_tensor *tensor,
                                        size_t size, texsurf_error *err)
{
    return load(&(txs_origin){TXS_FROM_PATH, .path = path}, flags, options, tensor, size, err);
}

texsurf_status texsurf_file_load_tensor_fd(int fd, uint32_t flags,
                                           const texsurf_load_options *options,
                                           texsurf_tensor *tensor, size_t size, texsurf_error *err)
{
    return load(&(txs_origin){TXS_FROM_FD, .fd = fd}, flags, options, tensor, size, err);
}

texsurf_status texsurf_file_load_tensor_memory(const void *data, size_t data_size, uint32_t flags,
                                               const texsurf_load_options *options,
                                               texsurf_tensor *tensor, size_t size,
                                               texsurf_error *err)
{
    return load(&(txs_origin){TXS_FROM_MEMORY, .data = data, .size = data_size}, flags, options,
                tensor, size, err);
}
