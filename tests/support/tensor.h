/* DLPack tensors in one expression: TENSOR(data, CPU, FLOAT, 32, SHAPE(4, 3), STRIDES(1, 4)). */
#ifndef TESTS_SUPPORT_TENSOR_H
#define TESTS_SUPPORT_TENSOR_H

#include "core/dlpack/terms.h"
#include "support/test.h"

#define STRIDES(...) .strides = ((const int64_t[]){__VA_ARGS__})
#define SHAPE(...)                                                                                 \
    .shape = ((const int64_t[]){__VA_ARGS__}), .ndim = COUNT_OF(((int64_t[]){__VA_ARGS__}))

#define TENSOR(address, device, type, width, ...)                                                  \
    (&(txs_dl_tensor){.data = (void *)(address),                                                   \
                      .device_type = TXS_DL_##device,                                              \
                      .code = TXS_DL_##type,                                                       \
                      .bits = (width),                                                             \
                      .lanes = 1,                                                                  \
                      __VA_ARGS__})

#endif
