/* A caller's DLPack tensor, checked, with its axes in our order and its strides in bytes. */
#ifndef TXS_CORE_TENSOR_H
#define TXS_CORE_TENSOR_H

#include "core/dlpack_terms.h"
#include "core/region.h"
#include "core/span.h"

#include <texsurf/dlpack.h>

enum {
    TXS_TENSOR_CHANNEL,
    TXS_TENSOR_X,
    TXS_TENSOR_Y,
    TXS_TENSOR_FACE,
    TXS_TENSOR_SLICE, /* z or layers. */
    TXS_TENSOR_AXES
};

typedef struct txs_tensor {
    txs_dl_tensor given;
    texsurf_format format; /* As named; may be none. */
    uint32_t channel_bytes;
    char letters[TXS_TENSOR_AXES];  /* 0 for an axis that it lacks. */
    txs_axis axes[TXS_TENSOR_AXES]; /* One that it lacks has length 1. */
    uint64_t address;               /* Of the first element. */
    uint64_t low;                   /* The elements lie in [low, high). */
    uint64_t high;
} txs_tensor;

/* The lengths that a copy needs, and the shape that names its axes by default. */
typedef struct txs_tensor_wish {
    texsurf_shape shape;
    uint64_t counts[TXS_TENSOR_AXES]; /* But for channels. */
} txs_tensor_wish;

/* The wish may be NULL. With one, the tensor has its lengths, though faces may count as slices. */
texsurf_status txs_tensor_read(const texsurf_dlpack *dlpack, const txs_tensor_wish *wish,
                               txs_tensor *out, texsurf_error *err);

/*
 * Set its format to this one, or if that is none, to the one that its type suggests. Afterwards a
 * packed texel or a block is one channel.
 */
texsurf_status txs_tensor_take_format(txs_tensor *tensor, texsurf_format format,
                                      texsurf_error *err);

/* Refuse a tensor in which two elements may share bytes. */
texsurf_status txs_tensor_check_distinct(const txs_tensor *tensor, texsurf_error *err);

/* Whether one stride leads through all faces and slices. If not, a span covers one cube. */
bool txs_tensor_has_even_slices(const txs_tensor *tensor);
txs_span txs_tensor_span(const txs_tensor *tensor);

/* One slice as the memory of a texture. The pitch is 0 if there is only one row. */
texsurf_status txs_tensor_get_rows(const txs_tensor *tensor, uint32_t slice,
                                   texsurf_pitched_desc *out, texsurf_error *err);

static inline bool txs_tensor_is_on_host(const txs_tensor *tensor)
{
    return tensor->given.device_type == TXS_DL_CPU || tensor->given.device_type == TXS_DL_CUDA_HOST;
}

#endif
