/* NumPy's arrays, which are read and written both as images and as tensors. */
#ifndef TXS_FILE_NPY_NPY_H
#define TXS_FILE_NPY_NPY_H

#include "file/io/input.h"
#include "file/io/output.h"

#define TXS_NPY_MAGIC "\x93NUMPY"

enum {
    TXS_NPY_MAX_CHANNELS = 4 /* The longest last axis that is taken as channels. */
};

typedef struct txs_npy_header {
    texsurf_tensor array; /* As stored, without its data. */
    bool is_bool, big_endian, fortran_order;
    uint64_t dict_offset, data_offset;
    double slope, intercept; /* For a NIfTI scan: applied on the way to float32, unless 0. */
} txs_npy_header;

/* Read the header, and check that the file has the data. */
texsurf_status txs_npy_read_header(txs_input *input, txs_npy_header *header, texsurf_error *err);

texsurf_status txs_npy_write_header(txs_output *output, const texsurf_tensor *array,
                                    texsurf_error *err);

/* The bytes before the texels, in the file that such an image is saved as. */
texsurf_status txs_npy_measure_header(const texsurf_array_desc *desc, uint64_t *bytes,
                                      texsurf_error *err);

/* Such as "float32" and "(25, 41, 33)". */
txs_quote txs_npy_type_text(const txs_npy_header *header);
txs_quote txs_npy_shape_text(const texsurf_tensor *array);

/* What numbers become on their way in. All but the first take 32 bits. */
typedef enum txs_npy_cast {
    TXS_NPY_AS_STORED,
    TXS_NPY_TO_FLOAT32,
    TXS_NPY_TO_INT32, /* From 64-bit integers that fit, as is the next. */
    TXS_NPY_TO_UINT32,
    TXS_NPY_TO_RGB10A2, /* From 64 bits that are four uint16 which fit. */
} txs_npy_cast;

/* Read the numbers into data, in C order. */
texsurf_status txs_npy_read_numbers(txs_input *input, txs_job *job, const txs_npy_header *header,
                                    txs_npy_cast cast, void *data, texsurf_error *err);

/* The bytes that the sizes need, unless they are more than 62 bits count. */
bool txs_tensor_measure(const texsurf_tensor *tensor, uint64_t *bytes);

/* One of a tensor's numbers: its bits, with any sign extended, or its value. */
uint64_t txs_tensor_bits_at(const texsurf_tensor *tensor, uint64_t index);
double txs_tensor_value_at(const texsurf_tensor *tensor, uint64_t index);

/* Copy and check the caller's tensor. The copy's size is what its sizes need. */
texsurf_status txs_tensor_resolve(const texsurf_tensor *tensor, texsurf_tensor *out,
                                  texsurf_error *err);

#endif
