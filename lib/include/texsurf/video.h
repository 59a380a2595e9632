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
    TEXSURF_VIDEO_NV16 = 4, /**< This and the next two are 4:2:2, likewise. */
    TEXSURF_VIDEO_P210 = 5,
    TEXSURF_VIDEO_P216 = 6,
    TEXSURF_VIDEO_NV24 = 7, /**< This and the next are 4:4:4, likewise. */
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

/** The name, such as "nv12", or NULL if @p format is none. @since 0.2 */
TEXSURF_API const char *texsurf_video_format_get_name(texsurf_video_format format);

/** Find a format by our name or the driver's, in either case. Fails by `format`. @since 0.2 */
TEXSURF_API texsurf_status texsurf_video_format_from_name(const char *name,
                                                          texsurf_video_format *out,
                                                          texsurf_error *err);

/** @since 0.2 */
typedef struct texsurf_video_format_info {
    uint32_t struct_size;
    uint32_t planes; /**< 0 for a packed format. */
    uint32_t bits;   /**< Of a code. */
    /** How many pixels across, and down, share a sample of chroma: 1 or 2. */
    uint32_t chroma_step_x, chroma_step_y;
    uint32_t driver_format; /**< A `CUarray_format`. */
} texsurf_video_format_info;

/** Fill in @p size bytes of @p info, with zeros if @p format is none. @since 0.2 */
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

/** Check as texsurf_frame_create() does, in the manner of check.h. @since 0.2 */
TEXSURF_API texsurf_status texsurf_check_frame(const texsurf_profile *profile,
                                               const texsurf_frame_desc *desc,
                                               texsurf_report *report, texsurf_error *err);

/**
 * Check @p desc by the rules that hold on any device, and fill in @p size bytes of @p out with the
 * descriptor of one plane. Plane 0 is luma.
 *
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_frame_desc_get_plane(const texsurf_frame_desc *desc,
                                                        uint32_t plane, texsurf_array_desc *out,
                                                        size_t size, texsurf_error *err);

/** Check @p desc, and fill in @p size bytes of @p out as the driver would be asked. @since 0.2 */
TEXSURF_API texsurf_status texsurf_frame_desc_to_driver(const texsurf_profile *profile,
                                                        const texsurf_frame_desc *desc,
                                                        texsurf_driver_array *out, size_t size,
                                                        texsurf_error *err);

/** @since 0.2 */
typedef struct texsurf_frame texsurf_frame;

/**
 * Allocate a frame, or reuse an idle one. Its content is undefined. Does not wait.
 *
 * @param out  receives the frame, or NULL on failure; drop it with texsurf_frame_release()
 * @return a failure as from texsurf_check_frame(), or ::TEXSURF_E_DEVICE_NOMEM
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_frame_create(texsurf_context *context,
                                                const texsurf_frame_desc *desc, texsurf_frame **out,
                                                texsurf_error *err);

/**
 * Borrow a `CUarray` of @p context that has a planar format, likewise. Its descriptor is read from
 * the driver. The loan lasts as long as any plane.
 *
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_frame_wrap(texsurf_context *context, struct CUarray_st *handle,
                                              const texsurf_loan *loan, texsurf_frame **out,
                                              texsurf_error *err);

/** @since 0.2 */
TEXSURF_API texsurf_frame *texsurf_frame_retain(texsurf_frame *frame);

/** @since 0.2 */
TEXSURF_API void texsurf_frame_release(texsurf_frame *frame);

/** Release it after the work now queued on @p stream, as context.h describes. @since 0.2 */
TEXSURF_API texsurf_status texsurf_frame_release_after(texsurf_frame *frame,
                                                       struct CUstream_st *stream,
                                                       texsurf_error *err);

/** @since 0.2 */
TEXSURF_API texsurf_context *texsurf_frame_get_context(const texsurf_frame *frame);

/** Fill in @p size bytes of @p desc, with defaults spelled out. @since 0.2 */
TEXSURF_API void texsurf_frame_get_desc(const texsurf_frame *frame, texsurf_frame_desc *desc,
                                        size_t size);

/** The `CUarray` of the whole frame, for a decoder or an encoder. @since 0.2 */
TEXSURF_API struct CUarray_st *texsurf_frame_get_handle(const texsurf_frame *frame);

/**
 * One plane, or NULL past the last. The frame holds it. If you retain it, or make a texture on it,
 * it outlives the frame's release.
 *
 * @since 0.2
 */
TEXSURF_API texsurf_array *texsurf_frame_get_plane(const texsurf_frame *frame, uint32_t plane);

TEXSURF_END_DECLS

#endif
