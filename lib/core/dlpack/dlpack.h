/* A caller's DLPack tensor, checked, with its axes in our order and its strides in bytes. */
#ifndef TXS_CORE_DLPACK_DLPACK_H
#define TXS_CORE_DLPACK_DLPACK_H

#include "core/dlpack/terms.h"
#include "core/model/region.h"
#include "core/model/span.h"

#include <texsurf/dlpack.h>

enum {
    TXS_DLPACK_CHANNEL,
    TXS_DLPACK_X,
    TXS_DLPACK_Y,
    TXS_DLPACK_FACE,
    TXS_DLPACK_SLICE, /* z or layers. */
    TXS_DLPACK_AXES
};

typedef struct txs_dlpack {
    txs_dl_tensor given;
    texsurf_format format; /* As named; may be none. */
    uint32_t channel_bytes;
    char letters[TXS_DLPACK_AXES];  /* 0 for an axis that it lacks. */
    txs_axis axes[TXS_DLPACK_AXES]; /* One that it lacks has length 1. */
    uint64_t address;               /* Of the first element. */
    uint64_t low;                   /* The elements lie in [low, high). */
    uint64_t high;
} txs_dlpack;

/* The lengths that a copy needs, and the shape that names its axes by default. */
typedef struct txs_dlpack_expected {
    texsurf_shape shape;
    uint64_t counts[TXS_DLPACK_AXES]; /* But for channels. */
} txs_dlpack_expected;

/* Unless `expected` is NULL, the tensor must have its lengths, though faces may count as slices.
 */
texsurf_status txs_dlpack_read(const texsurf_dlpack *dlpack, const txs_dlpack_expected *expected,
                               txs_dlpack *out, texsurf_error *err);

/*
 * Set its format to this one, or if that is none, to the one that its type suggests. Afterwards a
 * packed texel or a block is one channel.
 */
texsurf_status txs_dlpack_take_format(txs_dlpack *tensor, texsurf_format format,
                                      texsurf_error *err);

/* Refuse a tensor in which two elements may share bytes. */
texsurf_status txs_dlpack_check_distinct(const txs_dlpack *tensor, texsurf_error *err);

/* All of the above, for a copy between the tensor and a region, whose box it also gives. */
texsurf_status txs_dlpack_read_for_region(const texsurf_dlpack *dlpack,
                                          const texsurf_array_desc *desc,
                                          const texsurf_region *region, bool is_written,
                                          txs_box *box, txs_dlpack *out, texsurf_error *err);

/* Whether one stride leads through all faces and slices. If not, a span covers one cube. */
bool txs_dlpack_has_even_slices(const txs_dlpack *tensor);
txs_span txs_dlpack_span(const txs_dlpack *tensor);

/* One slice as the memory of a texture. The pitch is 0 if there is only one row. */
texsurf_status txs_dlpack_get_rows(const txs_dlpack *tensor, uint32_t slice,
                                   texsurf_pitched_desc *out, texsurf_error *err);

static inline bool txs_dlpack_is_on_host(const txs_dlpack *tensor)
{
    return tensor->given.device_type == TXS_DL_CPU || tensor->given.device_type == TXS_DL_CUDA_HOST;
}

#endif
