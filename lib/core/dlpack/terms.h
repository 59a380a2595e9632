/*
 * The layout of a DLTensor, which DLPack keeps stable, so that building the library needs no other
 * package. A test holds it against the upstream header.
 */
#ifndef TXS_CORE_DLPACK_TERMS_H
#define TXS_CORE_DLPACK_TERMS_H

#include <stdint.h>

enum {
    TXS_DL_CPU = 1,
    TXS_DL_CUDA = 2,
    TXS_DL_CUDA_HOST = 3,
    TXS_DL_CUDA_MANAGED = 13,
};

enum {
    TXS_DL_INT = 0,
    TXS_DL_UINT = 1,
    TXS_DL_FLOAT = 2,
    TXS_DL_BFLOAT = 4,
    TXS_DL_COMPLEX = 5,
    TXS_DL_BOOL = 6,
};

typedef struct txs_dl_tensor {
    void *data;
    int32_t device_type, device_id;
    int32_t ndim;
    uint8_t code, bits;
    uint16_t lanes;
    const int64_t *shape;
    const int64_t *strides; /* In elements. NULL is row-major. */
    uint64_t byte_offset;
} txs_dl_tensor;

#endif
