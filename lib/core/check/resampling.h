/* Checking a resampling, and spelling out what the CPU and the GPU then do. */
#ifndef TXS_CORE_CHECK_RESAMPLING_H
#define TXS_CORE_CHECK_RESAMPLING_H

#include "core/check/checks.h"
#include "core/model/region.h"
#include "core/model/span.h"
#include "resample/interpolation.h"

#include <texsurf/resample.h>

/* What a resampling writes. The third count is of slices, as in a txs_box. */
typedef struct txs_resample_target {
    texsurf_format format;
    uint32_t count[3];
} txs_resample_target;

typedef struct txs_resample_plan {
    texsurf_resampling request;
    txs_resample_target target;
    texsurf_format source_format;
    texsurf_filter filter;
    bool by_windows;            /* It is work for host/resample/blending.h. */
    texsurf_address address[3]; /* Or TXS_MIRROR_THEN_ROUND. */
    double border[4];           /* In the form that is blended. */

    /* What is fetched from. For every filter but linear, it gives plain texels by their centres. */
    txs_texture_plan texture;
    uint32_t size[3]; /* Of one layer. */
    uint32_t axes;
    bool layered;
    uint32_t faces;
    unsigned from, to;      /* The source's surface and the target's: see ptx/blend/map.h. */
    unsigned reads, writes; /* The meaning of their texels: see ptx/blend/meaning.h. */

    /* A position is in the texture's coordinates for the linear filter, and else in texels. */
    double matrix[3][4]; /* From a target texel's centre to its position, or between directions. */
    double scale[3];     /* From a given coordinate to a position. */
    /* The same map as it was given, but in our order of axes, for positions to the last bit. */
    double given_matrix[3][4];
    bool by_indices; /* That, or the coordinates, are in SciPy's convention. */
    /* Two channels of the source's or the target's format hold one number: see wide.h. */
    bool wide_source, wide_target;

    txs_whole_axis whole[3]; /* Only for a part under the linear filter. */
} txs_resample_plan;

/* The source is resolved. With a NULL profile it checks for a host image. */
texsurf_status txs_plan_resampling(const texsurf_profile *profile, const texsurf_array_desc *source,
                                   const texsurf_sampler *sampler,
                                   const texsurf_resampling *resampling,
                                   const txs_resample_target *target, txs_resample_plan *out,
                                   texsurf_error *err);

/* The same for texels in memory, whose descriptor comes from the first of these. */
texsurf_status txs_resolve_memory_source(const texsurf_array_desc *source_desc,
                                         texsurf_array_desc *out, texsurf_error *err);
texsurf_status txs_plan_memory_resampling(const texsurf_array_desc *source,
                                          const texsurf_sampler *sampler,
                                          const texsurf_resampling *resampling,
                                          const txs_resample_target *target, txs_resample_plan *out,
                                          texsurf_error *err);

static inline bool txs_has_mode(const txs_resample_plan *plan, texsurf_address mode)
{
    return plan->address[0] == mode || plan->address[1] == mode || plan->address[2] == mode;
}

/* From a plan's position to texels. */
static inline double txs_position_scale(const txs_resample_plan *plan, uint32_t axis)
{
    bool normalized = plan->filter == TEXSURF_FILTER_LINEAR && plan->texture.sampler.normalized;
    return normalized && axis < plan->axes ? plan->size[axis] : 1;
}

/* Keep a row as it was given, and make it count from the corners of this target and source. */
void txs_move_to_corners(txs_resample_plan *plan, uint32_t axis);

/* The two kinds of target. A level cannot be resampled into itself. */
texsurf_status txs_resample_target_of_extent(const texsurf_extent *extent, txs_resample_target *out,
                                             texsurf_error *err);
texsurf_status txs_refuse_resampling_in_place(uint32_t level, texsurf_error *err);

/* The grid of coordinates that a plan reads, if it has any. */
txs_texels txs_resample_coords(const txs_resample_plan *plan);

/* That grid's memory with x as its first channel, whatever the convention. */
txs_span txs_order_coords(const txs_resample_plan *plan, txs_span given);

/* The format of 32-bit floats that can hold the samples of a format. */
texsurf_format txs_float_format_for(texsurf_format format);

#endif
