#include "cli/video.h"

texsurf_video_format cli_video_format(const cli_args *args)
{
    texsurf_video_format format;
    texsurf_video_format_from_name(cli_get(args, &cli_format_option), &format, NULL);
    return format;
}

cli_status cli_require_known_format(const cli_args *args)
{
    const char *name = cli_get(args, &cli_format_option);
    texsurf_format format;
    texsurf_error err;
    if (!name || cli_video_format(args) ||
        texsurf_format_from_name_and_channels(name, 1, &format, &err) == TEXSURF_OK ||
        err.rule != TEXSURF_RULE_FORMAT)
        return CLI_OK;
    cli_note("--format: %s", err.message);
    return cli_fail_usage("a frame of video has a format such as nv12 or p010, which hold 4:2:0");
}

texsurf_video_format cli_video_format_of_driver(uint32_t driver_format)
{
    for (texsurf_video_format format = 1; texsurf_video_format_get_name(format); format++) {
        texsurf_video_format_info info;
        texsurf_video_format_get_info(format, &info, sizeof info);
        if (info.driver_format == driver_format)
            return format;
    }
    return TEXSURF_VIDEO_NONE;
}

texsurf_frame_desc cli_frame_like(const texsurf_array_desc *array, texsurf_video_format format)
{
    return *TEXSURF_FRAME_DESC(.format = format, .width = array->width, .height = array->height,
                               .shape = array->shape ? array->shape : TEXSURF_SHAPE_2D,
                               .layers = array->layers,
                               .flags = array->flags & ~(uint32_t)TEXSURF_ARRAY_MIPMAPPED);
}

texsurf_status cli_check_frame(const texsurf_profile *profile, const texsurf_array_desc *array,
                               texsurf_video_format format, texsurf_report *report,
                               texsurf_error *err)
{
    texsurf_frame_desc frame = cli_frame_like(array, format);
    texsurf_status status = texsurf_check_frame(profile, &frame, report, err);
    if (array->levels <= 1 && (array->depth <= 1 || array->shape == TEXSURF_SHAPE_3D))
        return status;

    *err = (texsurf_error){.status = TEXSURF_E_INVALID, .rule = TEXSURF_RULE_VIDEO_FORMAT};
    snprintf(err->message, sizeof err->message,
             "format is %s; a frame has no %s: leave %s out [%s]",
             texsurf_video_format_get_name(format), array->levels > 1 ? "mip levels" : "depth",
             array->levels > 1 ? "them" : "it", texsurf_rule_get_id(err->rule));
    return report && texsurf_report_add_entry(report, err, NULL) ? TEXSURF_E_NOMEM : err->status;
}

uint64_t cli_frame_plane(const texsurf_frame_desc *frame, uint32_t index, texsurf_array_desc *out)
{
    texsurf_level_info level = {0};
    if (texsurf_frame_desc_get_plane(frame, index, out, sizeof *out, NULL) == TEXSURF_OK)
        texsurf_array_desc_get_level(out, 0, &level, sizeof level, NULL);
    return level.bytes;
}

uint64_t cli_frame_bytes(const texsurf_frame_desc *frame)
{
    texsurf_array_desc plane;
    uint64_t total = 0;
    for (uint64_t index = 0, bytes; (bytes = cli_frame_plane(frame, (uint32_t)index, &plane));
         index++)
        total += bytes;
    return total;
}

cli_text cli_frame_text(const texsurf_frame_desc *frame)
{
    char layers[24] = "";
    if (txs_is_layered(frame->shape))
        snprintf(layers, sizeof layers, ", %u layer%s", frame->layers,
                 frame->layers > 1 ? "s" : "");
    cli_text text;
    snprintf(text.text, sizeof text.text, "%s %ux%u %s%s", texsurf_shape_get_name(frame->shape),
             frame->width, frame->height, texsurf_video_format_get_name(frame->format), layers);
    return text;
}
