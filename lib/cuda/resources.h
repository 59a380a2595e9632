/* The insides of buffers, arrays, textures and surfaces. Nothing changes after their creation. */
#ifndef TXS_CUDA_RESOURCES_H
#define TXS_CUDA_RESOURCES_H

#include "core/checks.h"
#include "cuda/object.h"

#include <texsurf/surface.h>
#include <texsurf/texture.h>

struct texsurf_buffer {
    txs_object base;
    texsurf_buffer_desc desc;
    CUdeviceptr address;
    void *host;
};

struct texsurf_array {
    txs_object base;
    texsurf_array_desc desc;
    CUmipmappedArray mipmapped; /* Owns the levels, if there is one. */
    CUarray levels[TXS_MAX_LEVELS];
    /* For the library's kernels, made on first use. They live here so that graphs can use them. */
    _Atomic CUsurfObject surfaces[TXS_MAX_LEVELS];
};

struct texsurf_texture {
    txs_object base; /* The parent is the array or buffer, unless that is foreign. */
    CUtexObject handle;
    txs_texture_plan plan;
    const CUarray *levels; /* The plan.seen.levels arrays that it reads; NULL on plain memory. */
    CUarray foreign_levels[TXS_MAX_LEVELS];
};

struct texsurf_surface {
    txs_object base; /* The parent is the array, unless that is foreign. */
    CUsurfObject handle;
    CUarray level;
    texsurf_array_desc desc; /* Of that level alone. */
};

/* The array's own surface on a level. The context must be current. */
texsurf_status txs_array_get_surface(texsurf_array *array, uint32_t level, CUsurfObject *out,
                                     texsurf_error *err);

#endif
