/**
 * @file
 * Frames of planar video, as the hardware's decoder and encoder take them. Each plane is an
 * ordinary array. texsurf/device/video.cuh converts their colours.
 */
#ifndef TEXSURF_VIDEO_H
#define TEXSURF_VIDEO_H

#include <texsurf/array.h>
#include <texsurf/check.h>

TEXSURF_BEGIN_DECLS

/** Codes of 10 bits lie in the high bits of 16. @since 0.2 */
typedef uint32_t texsurf_video_format;
enum {
    TEXSURF_VIDEO_NONE = 0,
    TEXSURF_VIDEO_NV12 = 1, /**< This and the next two are 4:2:0: luma, and pairs of Cb and Cr. */
    TEXSURF_VIDEO_P010 = 2,
    TEXSURF_VIDEO_P016 = 3,
    TEXSURF_VIDEO_NV16 = 4, /**< This and the next two are 4:2:2, in the same two planes. */
    TEXSURF_VIDEO_P210 = 5,
    TEXSURF_VIDEO_P216 = 6,
    TEXSURF_VIDEO_NV24 = 7, /**< This and the next are 4:4:4, in the same two planes. */
    TEXSURF_VIDEO_P416 = 8,
    TEXSURF_VIDEO_YUV444P = 9, /**< This and the next are 4:4:4 in three planes. */
    TEXSURF_VIDEO_YUV444P10MSB = 10,
    TEXSURF_VIDEO_YUY2 = 11, /**< The rest are packed: they have no planes, and make no frames. */
    TEXSURF_VIDEO_Y210 = 12,
    TEXSURF_VIDEO_Y216 = 13,
    TEXSURF_VIDEO_AYUV = 14,
    TEXSURF_VIDEO_Y410 = 15,
    TEXSURF_VIDEO_Y416 = 16,
};

/** Returns a static name such as "nv12", or NULL for an unknown format. @since 0.2 */
TEXSURF_API const char *texsurf_video_format_get_name(texsurf_video_format format);

/**
 * Look up a format by the library's name or the driver's, in upper or lower case.
 *
 * @return ::TEXSURF_OK or `format`
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_video_format_from_name(const char *name,
                                                          texsurf_video_format *out,
                                                          texsurf_error *err);

/** How a video format lays out its pixels. @since 0.2 */
typedef struct texsurf_video_format_info {
    uint32_t struct_size;
    uint32_t planes; /**< 0 for a packed format. */
    uint32_t bits;   /**< Of a code. */
    /** How many pixels across, and down, share a sample of chroma: 1 or 2. */
    uint32_t chroma_step_x, chroma_step_y;
    uint32_t driver_format; /**< A `CUarray_format`. */
} texsurf_video_format_info;

/** Fill in @p info with a format's layout, or with zeros for an unknown format. @since 0.2 */
TEXSURF_API void texsurf_video_format_get_info(texsurf_video_format format,
                                               texsurf_video_format_info *info, size_t size);

/** Sizes count pixels, and are even in every format. @since 0.2 */
typedef struct texsurf_frame_desc {
    uint32_t struct_size;
    texsurf_video_format format; /**< Required. */
    uint32_t width;              /**< Required. */
    uint32_t height;             /**< Required. */
    texsurf_shape shape;         /**< 2D or 2D layered; 0 is 2D. */
    uint32_t layers;             /**< 0 is 1. */
    uint32_t flags;              /**< ::TEXSURF_ARRAY_SURFACE and ::TEXSURF_ARRAY_GATHER. */
} texsurf_frame_desc;

#define TEXSURF_FRAME_DESC(...) TEXSURF_STRUCT(texsurf_frame_desc, __VA_ARGS__)

/**
 * Check a descriptor as texsurf_frame_create() does, in the manner of check.h.
 *
 * @return ::TEXSURF_OK, or a failure such as `video-format`, `video-packed` or `size-limit`
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_check_frame(const texsurf_profile *profile,
                                               const texsurf_frame_desc *desc,
                                               texsurf_report *report, texsurf_error *err);

/**
 * Fill in @p out with the descriptor of one plane. Plane 0 is luma.
 *
 * @return ::TEXSURF_OK; a failure of texsurf_check_frame() that holds on any device; or
 *         `video-access` past the last plane
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_frame_desc_get_plane(const texsurf_frame_desc *desc,
                                                        uint32_t plane, texsurf_array_desc *out,
                                                        size_t size, texsurf_error *err);

/**
 * Fill in @p out with what texsurf_frame_create() would ask of the driver.
 *
 * @return ::TEXSURF_OK, or a failure of texsurf_check_frame()
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_frame_desc_to_driver(const texsurf_profile *profile,
                                                        const texsurf_frame_desc *desc,
                                                        texsurf_driver_array *out, size_t size,
                                                        texsurf_error *err);

/** One picture of video: a `CUarray` of a planar format, and its planes. @since 0.2 */
typedef struct texsurf_frame texsurf_frame;

/**
 * Allocate a frame, or reuse an idle one. Its content is undefined.
 *
 * @param out  receives the frame; drop it with texsurf_frame_release()
 * @return ::TEXSURF_OK, a failure of texsurf_check_frame(), or ::TEXSURF_E_DEVICE_NOMEM
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_frame_create(texsurf_context *context,
                                                const texsurf_frame_desc *desc, texsurf_frame **out,
                                                texsurf_error *err);

/**
 * Borrow a `CUarray` of @p context that has a planar format. Its descriptor is read from the
 * driver. The loan lasts as long as any plane.
 *
 * @param out  receives the frame; drop it with texsurf_frame_release()
 * @return ::TEXSURF_OK; `foreign-handle` if the driver does not know @p handle; `format` if it
 *         holds no video; or `video-packed` if it has no planes
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_frame_wrap(texsurf_context *context, struct CUarray_st *handle,
                                              const texsurf_loan *loan, texsurf_frame **out,
                                              texsurf_error *err);

/** Add a reference. Returns @p frame. @since 0.2 */
TEXSURF_API texsurf_frame *texsurf_frame_retain(texsurf_frame *frame);

/** Drop a reference. Queued work may go on using the frame: see context.h. @since 0.2 */
TEXSURF_API void texsurf_frame_release(texsurf_frame *frame);

/**
 * Drop a reference, which only the work now queued on @p stream still uses: see context.h.
 *
 * @return ::TEXSURF_OK; or `stream-context` or `capture-order`, after a plain release
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_frame_release_after(texsurf_frame *frame,
                                                       struct CUstream_st *stream,
                                                       texsurf_error *err);

/** Returns the context that the frame belongs to. @since 0.2 */
TEXSURF_API texsurf_context *texsurf_frame_get_context(const texsurf_frame *frame);

/** Fill in @p desc, with its defaults spelled out. @since 0.2 */
TEXSURF_API void texsurf_frame_get_desc(const texsurf_frame *frame, texsurf_frame_desc *desc,
                                        size_t size);

/** Returns the `CUarray` of the whole frame, for a decoder or an encoder. @since 0.2 */
TEXSURF_API struct CUarray_st *texsurf_frame_get_handle(const texsurf_frame *frame);

/**
 * Returns one plane, which the frame holds, or NULL past the last. If you retain it, or make a
 * texture on it, it outlives the frame's release.
 *
 * @since 0.2
 */
TEXSURF_API texsurf_array *texsurf_frame_get_plane(const texsurf_frame *frame, uint32_t plane);

TEXSURF_END_DECLS

#endif
