/* Reading a wrapped array's descriptor back from the driver. The context must be current. */
#ifndef TXS_CUDA_RESOURCE_WRAPPED_H
#define TXS_CUDA_RESOURCE_WRAPPED_H

#include "core/raw/decode.h"
#include "cuda/runtime/driver.h"

static inline bool txs_is_bad_handle(CUresult result)
{
    return result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_INVALID_HANDLE;
}

/* A failure to look a handle up, as the rule that it breaks if the handle is at fault. */
texsurf_status txs_handle_status(CUresult result, const char *type, texsurf_error *err);

/* Several of our formats share one of the driver's. This says which is meant. */
typedef struct txs_format_hint {
    texsurf_format named; /* The caller's word, which must fit. */
    uint32_t flags;       /* Those of a texture on it. */
} txs_format_hint;

texsurf_status txs_wrapped_format(uint32_t driver_format, uint32_t channels, txs_format_hint hint,
                                  texsurf_format *out, texsurf_error *err);

texsurf_status txs_wrapped_array(CUarray handle, txs_format_hint hint, texsurf_array_desc *out,
                                 texsurf_error *err);

/* Whether its format is one of the driver's UNORM and SNORM ones. */
texsurf_status txs_wrapped_is_normalized(CUarray handle, bool *out, texsurf_error *err);

/* Also gives the handle of each level. */
texsurf_status txs_wrapped_mipmapped(CUmipmappedArray handle, txs_format_hint hint,
                                     texsurf_array_desc *out, CUarray levels[TXS_MAX_LEVELS],
                                     texsurf_error *err);

#endif
