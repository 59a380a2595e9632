/*
 * The checks behind texsurf/check.h, which also give what they resolved. Descriptors that come in
 * as "array" or "seen" are resolved already. Each returns the checker's status.
 */
#ifndef TXS_CORE_CHECK_CHECKS_H
#define TXS_CORE_CHECK_CHECKS_H

#include "core/model/layout.h"
#include "core/model/profile.h"

#include <texsurf/check.h>

static inline const texsurf_profile *txs_profile_or_builtin(const texsurf_profile *profile)
{
    return profile ? profile : texsurf_profile_get_builtin();
}

/* Resolve a caller's descriptor for a device, setting TEXSURF_ARRAY_SURFACE where it can be. */
texsurf_status txs_check_array(txs_checker *checker, const texsurf_profile *profile,
                               const texsurf_array_desc *desc, texsurf_array_desc *out);

/* The same for a chain on shared memory, whose remedy cannot be to do without mipmaps. */
texsurf_status txs_check_shared_chain(txs_checker *checker, const texsurf_profile *profile,
                                      const texsurf_array_desc *desc, texsurf_array_desc *out);

/* The driver's fields for what txs_check_array gave. */
texsurf_driver_array txs_driver_array(const texsurf_array_desc *desc);

/*
 * How many of the array's levels start less than 4 GiB into their layer's chain. The driver lays
 * the CUarray of each later one over an earlier level, so those cannot live in the same chain.
 */
uint32_t txs_chain_reachable_levels(const texsurf_array_desc *array, const txs_format *format);

texsurf_status txs_check_surface(txs_checker *checker, const texsurf_array_desc *array,
                                 uint32_t level);

/* A texture with every default spelled out. */
typedef struct txs_texture_plan {
    texsurf_resource resource;
    /*
     * address is unset, and address_x, _y and _z are set, to clamp on the axes that the shape
     * lacks; max_lod is at most the last level seen; flags are 0 or 1; cubes are normalized.
     */
    texsurf_sampler sampler;
    texsurf_view view;       /* The format, and both counts. */
    texsurf_array_desc seen; /* Format, size, layers and levels as a kernel sees them. */
} txs_texture_plan;

/* Whether the driver needs a resource view to show that part of the array in that format. */
bool txs_plan_needs_view(const txs_texture_plan *plan, const texsurf_array_desc *array);

/* A texture on one level's array loses the stride between layers, so the chain must stand in. */
bool txs_plan_needs_chain(const txs_texture_plan *plan, const texsurf_array_desc *array);

/* With a NULL profile it checks for a host image, by the rules that hold on any device. */
texsurf_status txs_check_texture(txs_checker *checker, const texsurf_profile *profile,
                                 const texsurf_array_desc *array, const texsurf_sampler *sampler,
                                 const texsurf_view *view, txs_texture_plan *out);

/*
 * Memory for a pitched or linear texture, with a buffer replaced by what it holds. Linear memory
 * has height 1 and pitch 0.
 */
typedef struct txs_texture_memory {
    texsurf_format format;
    uint64_t address; /* Of the first texel. */
    uint64_t width;
    uint32_t height;
    uint64_t pitch;     /* Not 0 for pitched memory. */
    uint64_t available; /* Bytes from address on, or UINT64_MAX if unknown. */
} txs_texture_memory;

/* What the checks need to know of a texsurf_buffer. */
typedef struct txs_buffer_facts {
    texsurf_buffer_desc desc;
    uint64_t address;
} txs_buffer_facts;

/* The memory that our copy of a descriptor names. buffer is NULL if desc->buffer is. */
texsurf_status txs_pitched_memory(txs_checker *checker, const texsurf_pitched_desc *desc,
                                  const txs_buffer_facts *buffer, txs_texture_memory *out);
texsurf_status txs_linear_memory(txs_checker *checker, const texsurf_linear_desc *desc,
                                 const txs_buffer_facts *buffer, txs_texture_memory *out);

texsurf_status txs_check_pitched(txs_checker *checker, const texsurf_profile *profile,
                                 const txs_texture_memory *memory, const texsurf_sampler *sampler,
                                 txs_texture_plan *out);

texsurf_status txs_check_linear(txs_checker *checker, const texsurf_profile *profile,
                                const txs_texture_memory *memory, txs_texture_plan *out);

/* A batch, with the 32-bit values in a row of its coordinates and of its results. */
typedef struct txs_batch_plan {
    texsurf_batch batch;
    uint32_t columns;
    uint32_t results;
} txs_batch_plan;

/* For an image, pass a plan whose seen.flags has TEXSURF_ARRAY_GATHER: images always gather. */
texsurf_status txs_check_batch(txs_checker *checker, const txs_texture_plan *texture,
                               const texsurf_batch *batch, txs_batch_plan *out);

#endif
