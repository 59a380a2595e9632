/**
 * @file
 * Resampling from host memory to host memory, where source or target is larger than the device.
 *
 * The target is cut into bricks. Each gets just the part of the source that it needs, and while one
 * is resampled, the next goes up and the last comes down.
 */
#ifndef TEXSURF_STREAMED_H
#define TEXSURF_STREAMED_H

#include <texsurf/resample.h>

TEXSURF_BEGIN_DECLS

/** Where and how a streamed call runs. @since 0.2 */
typedef struct texsurf_streaming {
    uint32_t struct_size;
    uint32_t context_count; /**< At least 1. */
    /** They take turns at the bricks. Their `copy_threads` move pageable memory. */
    texsurf_context *const *contexts;
    /** For each context. With 0, a GPU's contexts share half of what is free. */
    uint64_t max_device_bytes;
    /**
     * May be NULL. Told after each brick, in bytes of the target. It may call the library, and if
     * it asks to stop, the call fails with ::TEXSURF_E_CANCELLED.
     */
    texsurf_progress progress;
    void *user;           /**< Passed to `progress`. */
    uint32_t prefiltered; /**< Nonzero: the cubic filter's source is already its coefficients. */
    uint32_t reserved;
} texsurf_streaming;

#define TEXSURF_STREAMING(...) TEXSURF_STRUCT(texsurf_streaming, __VA_ARGS__)

/**
 * Do what texsurf_memory_resample() does, within a budget of device memory, and wait for the
 * result.
 *
 * The cubic filter takes texels, and prefilters each brick by itself. The nearest and the linear
 * filter give the bits of texsurf_array_resample(), so here the linear one has the texture unit's
 * weights. The others may differ from a call in one piece by up to 1e-4 of the values' range.
 *
 * The call uses streams of its own, so work that writes @p source must be done beforehand. Nothing
 * is in flight when it returns. After a failure, some bricks of @p target may have been written.
 *
 * @param target      `host` memory, like @p source and any `coords`, and apart from both. Pinned
 *                    memory is fastest
 * @param resampling  has no projection and no wide source or target, and the source is no cube. Its
 *                    `threads` read the `coords`
 * @return as texsurf_memory_resample(), or a failure by `resample-budget` if the budget does not
 *         hold what one texel of the target may need. The message names one that does
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_memory_resample_streamed(
    const texsurf_target *target, const texsurf_extent *extent, const texsurf_source *source,
    const texsurf_array_desc *source_desc, const texsurf_sampler *sampler,
    const texsurf_resampling *resampling, const texsurf_streaming *streaming, texsurf_error *err);

/**
 * Do what texsurf_memory_prefilter() does, in the same way, but never in place.
 *
 * @return as texsurf_memory_resample_streamed()
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_memory_prefilter_streamed(const texsurf_target *target,
                                                             const texsurf_source *source,
                                                             const texsurf_array_desc *source_desc,
                                                             const texsurf_sampler *sampler,
                                                             const texsurf_streaming *streaming,
                                                             texsurf_error *err);

/**
 * Texels of a source that, under the same sampler, stand in for all of it. On each of x, y and z
 * they are the first `head`, followed by `count` from `start` on. Only an axis that wraps has a
 * head. Layers count as z, from the resampling's `layer`. @since 0.2
 */
typedef struct texsurf_source_part {
    uint32_t struct_size;
    uint32_t all_border; /**< 1 if every texel of the target is the sampler's border. */
    uint32_t head[3], start[3], count[3];
    int32_t origin[3]; /**< Add it to texsurf_resampling::source_origin. */
} texsurf_source_part;

/**
 * Find the part of a source that a resampling reads, for work that you share out yourself. For the
 * cubic filter it includes what the prefilter reads. It needs no GPU.
 *
 * @param extent      the format and size of the part of the target that starts at `target_origin`
 * @param resampling  has no `coords`; otherwise as for texsurf_memory_resample_streamed()
 * @param part        is filled in
 * @return ::TEXSURF_OK, or the failure that the resampling itself would have
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_find_source_part(const texsurf_extent *extent,
                                                    const texsurf_array_desc *source_desc,
                                                    const texsurf_sampler *sampler,
                                                    const texsurf_resampling *resampling,
                                                    texsurf_source_part *part, size_t size,
                                                    texsurf_error *err);

TEXSURF_END_DECLS

#endif
