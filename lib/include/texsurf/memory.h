/**
 * @file
 * Texels in ordinary memory, described in the same way for every copy.
 */
#ifndef TEXSURF_MEMORY_H
#define TEXSURF_MEMORY_H

#include <texsurf/format.h>

TEXSURF_BEGIN_DECLS

struct texsurf_buffer;
struct texsurf_context;

/**
 * Memory to read. Set exactly one of `host`, `device` and `buffer`.
 *
 * Values are copied as stored, never converted. Only the channel count may differ from the
 * format's: spare channels are dropped, and missing ones become 0, or opaque for a fourth.
 *
 * Strides count bytes and may be negative, but texels must not overlap. A stride of 0 packs its
 * axis tightly after the one before. The stride of an axis of length 1 addresses nothing, so any
 * value will do, unless a later stride is 0 and so follows from it. In block formats, x and y step
 * from block to block.
 *
 * A call fails by `memory-kind` if the address is not of the kind that its field says, by
 * `memory-bounds` if the texels reach past `size` or the allocation, by `memory-channels` or
 * `stride-overlap` for an impossible layout, and by `memory-device` for another GPU's memory that
 * it cannot reach. A framework that carves tensors from one allocation hides their bounds, so give
 * `size` there.
 */
typedef struct texsurf_source {
    uint32_t struct_size;
    uint32_t channels; /**< 1 to 4; 0 is the format's. Fixed for `rgb10a2` and block formats. */
    const void *host;  /**< Pageable or pinned. */
    uint64_t device;   /**< A `CUdeviceptr`. */
    struct texsurf_buffer *buffer;
    /** Bytes at that address. Required with `host`; else 0 is as far as the allocation goes. */
    uint64_t size;
    uint64_t offset; /**< Bytes from the address to the first channel of the first texel. */
    int64_t stride_channel;
    int64_t stride_x;
    int64_t stride_y; /**< The pitch. With a pitched buffer, 0 is its pitch. */
    int64_t stride_z; /**< Between the slices of a volume, between layers, and between faces. */
} texsurf_source;

#define TEXSURF_SOURCE(...) TEXSURF_STRUCT(texsurf_source, __VA_ARGS__)

/** Memory to write: as ::texsurf_source. Bytes between the texels are left as they are. */
typedef struct texsurf_target {
    uint32_t struct_size;
    uint32_t channels;
    void *host;
    uint64_t device;
    struct texsurf_buffer *buffer;
    uint64_t size;
    uint64_t offset;
    int64_t stride_channel;
    int64_t stride_x;
    int64_t stride_y;
    int64_t stride_z;
} texsurf_target;

#define TEXSURF_TARGET(...) TEXSURF_STRUCT(texsurf_target, __VA_ARGS__)

/** How many texels to copy where no array says so. */
typedef struct texsurf_extent {
    uint32_t struct_size;
    texsurf_format format; /**< Required. */
    uint32_t width;        /**< Required. */
    uint32_t height;       /**< 0 is 1. */
    uint32_t depth;        /**< 0 is 1. */
} texsurf_extent;

#define TEXSURF_EXTENT(...) TEXSURF_STRUCT(texsurf_extent, __VA_ARGS__)

/**
 * Queue a copy of texels from memory to memory: into a pitched buffer, for example. It waits if
 * either side is pageable.
 *
 * @return ::TEXSURF_OK; a failure that ::texsurf_source lists; or `copy-overlap` if the two share a
 *         texel
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_memory_copy(struct texsurf_context *context,
                                               const texsurf_target *target,
                                               const texsurf_extent *extent,
                                               const texsurf_source *source,
                                               struct CUstream_st *stream, texsurf_error *err);

TEXSURF_END_DECLS

#endif
