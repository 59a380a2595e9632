#include "core/model/video.h"

#include "core/base/abi.h"

static const txs_video_format formats[] = {
    [TEXSURF_VIDEO_NV12] = {"nv12", 0xb0, 2, 8, 2, 2},
    [TEXSURF_VIDEO_P010] = {"p010", 0x9f, 2, 10, 2, 2},
    [TEXSURF_VIDEO_P016] = {"p016", 0xa1, 2, 16, 2, 2},
    [TEXSURF_VIDEO_NV16] = {"nv16", 0xa2, 2, 8, 2, 1},
    [TEXSURF_VIDEO_P210] = {"p210", 0xa3, 2, 10, 2, 1},
    [TEXSURF_VIDEO_P216] = {"p216", 0xa4, 2, 16, 2, 1},
    [TEXSURF_VIDEO_NV24] = {"nv24", 0xb4, 2, 8, 1, 1},
    [TEXSURF_VIDEO_P416] = {"p416", 0xb5, 2, 16, 1, 1},
    [TEXSURF_VIDEO_YUV444P] = {"yuv444p", 0xb2, 3, 8, 1, 1},
    [TEXSURF_VIDEO_YUV444P10MSB] = {"yuv444p10msb", 0xb3, 3, 10, 1, 1},
    [TEXSURF_VIDEO_YUY2] = {"yuy2", 0xa5, 0, 8, 2, 1},
    [TEXSURF_VIDEO_Y210] = {"y210", 0xa6, 0, 10, 2, 1},
    [TEXSURF_VIDEO_Y216] = {"y216", 0xa7, 0, 16, 2, 1},
    [TEXSURF_VIDEO_AYUV] = {"ayuv", 0xa8, 0, 8, 1, 1},
    [TEXSURF_VIDEO_Y410] = {"y410", 0xa9, 0, 10, 1, 1},
    [TEXSURF_VIDEO_Y416] = {"y416", 0xb1, 0, 16, 1, 1},
};

const txs_video_format *txs_video_format_of(texsurf_video_format format)
{
    return &formats[format < TXS_COUNT(formats) ? format : TEXSURF_VIDEO_NONE];
}

texsurf_video_format txs_video_format_from_driver(uint32_t driver_format)
{
    for (texsurf_video_format format = 1; format < TXS_COUNT(formats); format++) {
        if (formats[format].driver_format == driver_format)
            return format;
    }
    return TEXSURF_VIDEO_NONE;
}

const char *texsurf_video_format_get_name(texsurf_video_format format)
{
    return txs_video_format_of(format)->name;
}

void texsurf_video_format_get_info(texsurf_video_format format, texsurf_video_format_info *info,
                                   size_t size)
{
    const txs_video_format *row = txs_video_format_of(format);
    texsurf_video_format_info ours = {
        .struct_size = sizeof ours,
        .planes = row->planes,
        .bits = row->bits,
        .chroma_step_x = row->chroma_step_x,
        .chroma_step_y = row->chroma_step_y,
        .driver_format = row->driver_format,
    };
    txs_struct_write(info, size, &ours, sizeof ours);
}
