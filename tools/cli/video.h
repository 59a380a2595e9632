/* Frames of video, which DESCRIPTOR describes when its format is a video format. */
#ifndef CLI_VIDEO_H
#define CLI_VIDEO_H

#include "cli/descriptor.h"

#include <texsurf/video.h>

/* What --format names, or 0 if that is no video format. */
texsurf_video_format cli_video_format(const cli_args *args);

/* Refuse a --format that is neither an array's nor a frame's, since it decides what else is needed.
 */
cli_status cli_require_known_format(const cli_args *args);

/* What has this CUarray_format, or 0. */
texsurf_video_format cli_video_format_of_driver(uint32_t driver_format);

/* The frame that has the shape, size and flags of an array. */
texsurf_frame_desc cli_frame_like(const texsurf_array_desc *array, texsurf_video_format format);

/* Check that frame, and refuse what only the array can say. Report may be NULL. */
texsurf_status cli_check_frame(const texsurf_profile *profile, const texsurf_array_desc *array,
                               texsurf_video_format format, texsurf_report *report,
                               texsurf_error *err);

/* One plane, and its bytes. They are 0 past the last. */
uint64_t cli_frame_plane(const texsurf_frame_desc *frame, uint32_t index, texsurf_array_desc *out);
uint64_t cli_frame_bytes(const texsurf_frame_desc *frame);

/* "2d 1920x1080 nv12". */
cli_text cli_frame_text(const texsurf_frame_desc *frame);

#endif
