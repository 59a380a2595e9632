/* NVRTC, opened on first use. Its few types are spelled out here, so no build needs nvrtc.h. */
#ifndef TXS_CUDA_MODULE_NVRTC_H
#define TXS_CUDA_MODULE_NVRTC_H

#include "core/base/fail.h"

#include <limits.h>

enum {
    TXS_NVRTC_SUCCESS = 0,
    TXS_NVRTC_OUT_OF_MEMORY = 1,
    TXS_NVRTC_MAX_ARCHITECTURES = 64
};

typedef struct txs_nvrtc {
    uint32_t version; /* 12040 is 12.4. */
    int architecture_count;
    int architectures[TXS_NVRTC_MAX_ARCHITECTURES]; /* Rising. */
    char include_dir[PATH_MAX];                     /* The toolkit's; empty if none was found. */
    const char *(*describe)(int result);
#define NVRTC(member, symbol, ...) int (*member)(__VA_ARGS__);
#include "cuda/module/nvrtc.def"
#undef NVRTC
} txs_nvrtc;

/*
 * The NVRTC that best suits an architecture and a driver, whose version may be 0 for any. A failure
 * is not remembered: the next call searches again.
 */
texsurf_status txs_nvrtc_open(uint32_t architecture, uint32_t driver_version, const txs_nvrtc **out,
                              texsurf_error *err);

#endif
