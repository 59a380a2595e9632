/* The insides of buffers, arrays, textures and surfaces. Nothing changes after their creation. */
#ifndef TXS_CUDA_RESOURCE_RESOURCES_H
#define TXS_CUDA_RESOURCE_RESOURCES_H

#include "core/check/checks.h"
#include "cuda/runtime/object.h"

#include <texsurf/surface.h>
#include <texsurf/texture.h>

struct texsurf_buffer {
    txs_object base;
    texsurf_buffer_desc desc;
    texsurf_buffer_desc asked; /* As the caller gave it, before the driver chose a pitch. */
    CUdeviceptr address;
    void *host;
};

struct texsurf_array {
    txs_object base;
    texsurf_array_desc desc;
    CUmipmappedArray mipmapped;
    uint32_t chained_levels; /* Those that lie in a chain. Any others are plain arrays. */
    CUarray levels[TXS_MAX_LEVELS];
    CUarray integer_levels[TXS_MAX_LEVELS]; /* Over the blocks of a block format, or NULL. */
    CUmipmappedArray
        chains[TXS_MAX_LEVELS]; /* That it owns. See aliased.h for all but the first. */
    bool normalized; /* The driver's format is UNORM or SNORM, whatever a texture's flags say. */
    /* For the library's kernels, made on first use. They live here so that graphs can use them. */
    _Atomic CUsurfObject surfaces[TXS_MAX_LEVELS];
    _Atomic(struct txs_kept_texture *) textures;
    _Atomic(texsurf_buffer *) relays; /* Where the blocks of a mip kernel meet. It is the parent. */
    _Atomic uint32_t zeroed_relays[TXS_MAX_LEVELS]; /* A bit for each slice. */
    /* The first launch that was planned from each level. Planning takes longer than small mips. */
    _Atomic(struct txs_mips_plan *) mip_plans[TXS_MAX_LEVELS];
    struct txs_tile_table *tiles; /* NULL unless it is sparse or deferred. */
};

struct texsurf_texture {
    txs_object base; /* The parent is the array or buffer, unless that is wrapped. */
    CUtexObject handle;
    txs_handle_desc made_from; /* Unless it is borrowed. */
    txs_texture_plan plan;
    const CUarray *levels; /* The plan.seen.levels arrays that it reads; NULL on plain memory. */
    CUarray wrapped_levels[TXS_MAX_LEVELS];
};

struct texsurf_surface {
    txs_object base; /* The parent is the array, unless that is wrapped. */
    CUsurfObject handle;
    CUarray level;
    texsurf_array_desc desc; /* Of that level alone. */
};

extern const txs_object_class txs_texture_class;

/* For other classes of array: the functions of txs_object_class. Reuse takes a descriptor. */
void txs_array_destroy(txs_object *object);
void txs_array_dispose(txs_object *object);
bool txs_array_reuse(txs_object *spare, const void *input);

/* Destroy the textures and surfaces that an idle array keeps. Later calls make them anew. */
void txs_array_destroy_handles(texsurf_array *array);

/* Give an array that has only its descriptor new handles, with these CUDA_ARRAY3D_ flags. */
texsurf_status txs_array_allocate(texsurf_array *array, uint32_t flags, texsurf_error *err);

/* Check our copy of a caller's descriptor. */
texsurf_status txs_check_buffer(const texsurf_profile *profile, const texsurf_buffer_desc *desc,
                                texsurf_error *err);

/* Fill in a zeroed texture or surface from what the driver says of a handle of this context. */
texsurf_status txs_texture_read(texsurf_texture *texture, uint64_t handle, texsurf_error *err);
texsurf_status txs_surface_read(texsurf_surface *surface, uint64_t handle, texsurf_error *err);

txs_handle_desc txs_texture_on_array(const texsurf_array *array, const txs_texture_plan *plan);

/* As texsurf_texture_create(), once its checks have given a plan. */
texsurf_status txs_texture_create_planned(texsurf_array *array, const txs_texture_plan *plan,
                                          texsurf_texture **out, texsurf_error *err);

/* The array's own surface on a level. The context must be current. */
texsurf_status txs_array_get_surface(texsurf_array *array, uint32_t level, CUsurfObject *out,
                                     texsurf_error *err);

/* How the library's kernels address a surface of this shape: a TXS_ACCESS_ constant. */
unsigned txs_surface_access(texsurf_shape shape);

/* As the public calls, with a loan on the memory. */
texsurf_status txs_texture_create_pitched(texsurf_context *context,
                                          const texsurf_pitched_desc *desc,
                                          const texsurf_sampler *sampler, const texsurf_loan *loan,
                                          texsurf_texture **out, texsurf_error *err);
texsurf_status txs_texture_create_linear(texsurf_context *context, const texsurf_linear_desc *desc,
                                         const texsurf_loan *loan, texsurf_texture **out,
                                         texsurf_error *err);

#endif
