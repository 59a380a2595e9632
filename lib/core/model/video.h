/* The table of video formats. */
#ifndef TXS_CORE_MODEL_VIDEO_H
#define TXS_CORE_MODEL_VIDEO_H

#include <texsurf/video.h>

enum {
    TXS_MAX_PLANES = 3
};

typedef struct txs_video_format {
    const char *name;
    uint32_t driver_format; /* CUarray_format */
    uint8_t planes, bits;
    uint8_t chroma_step_x, chroma_step_y;
} txs_video_format;

/* The row of a format. For a value that is none, a row of zeros. */
const txs_video_format *txs_video_format_of(texsurf_video_format format);

/* The format that has this CUarray_format, or 0. */
texsurf_video_format txs_video_format_from_driver(uint32_t driver_format);

#endif
