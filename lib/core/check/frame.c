#include "core/check/frame.h"

#include "core/base/abi.h"
#include "core/check/texture.h"

enum {
    KNOWN_FLAGS = TEXSURF_ARRAY_SURFACE | TEXSURF_ARRAY_GATHER
};

texsurf_array_desc txs_frame_plane(const texsurf_frame_desc *frame, uint32_t plane)
{
    static const texsurf_format formats[2][2] = {{TEXSURF_FORMAT_R8, TEXSURF_FORMAT_RG8},
                                                 {TEXSURF_FORMAT_R16, TEXSURF_FORMAT_RG16}};
    const txs_video_format *video = txs_video_format_of(frame->format);
    return *TEXSURF_ARRAY_DESC(.shape = frame->shape,
                               .format = formats[video->bits > 8][plane && video->planes == 2],
                               .width = frame->width / (plane ? video->chroma_step_x : 1),
                               .height = frame->height / (plane ? video->chroma_step_y : 1),
                               .depth = 1, .layers = frame->layers, .levels = 1,
                               .flags = frame->flags);
}

static void check_format(txs_checker *checker, texsurf_video_format format)
{
    const txs_video_format *video = txs_video_format_of(format);
    if (!video->name)
        txs_refuse(checker, TEXSURF_RULE_FORMAT,
                   "format is %u, which names no video format: use a TEXSURF_VIDEO_ constant",
                   format);
    else if (!video->planes)
        txs_refuse(checker, TEXSURF_RULE_VIDEO_PACKED,
                   "format is %s, which has no planes, and drops a kernel's stores: use a planar "
                   "format, or keep its bits in an ordinary array",
                   video->name);
}

texsurf_status txs_check_frame(txs_checker *checker, const texsurf_profile *profile,
                               const texsurf_frame_desc *desc, texsurf_frame_desc *out)
{
    if (!desc)
        return txs_refuse(checker, TEXSURF_RULE_NULL_ARG, "desc is NULL");
    if (!txs_checker_read(checker, out, sizeof *out, desc, "desc"))
        return txs_failed(checker->status);

    check_format(checker, out->format);
    if (out->shape != TEXSURF_SHAPE_2D_LAYERED) {
        if (out->shape && out->shape != TEXSURF_SHAPE_2D)
            txs_refuse(checker, TEXSURF_RULE_VIDEO_FORMAT,
                       "shape is %s; a frame is 2d or 2d-layered: use one of those",
                       txs_shape_of(out->shape)->name ? txs_shape_of(out->shape)->name : "unknown");
        out->shape = TEXSURF_SHAPE_2D;
    }
    if (out->width % 2 || out->height % 2)
        txs_refuse(checker, TEXSURF_RULE_VIDEO_FORMAT,
                   "the size is %ux%u; a frame needs an even width and height: round them up",
                   out->width, out->height);
    if (out->flags & ~(uint32_t)KNOWN_FLAGS)
        txs_refuse(checker, TEXSURF_RULE_UNKNOWN_VALUE,
                   "flags is 0x%x; a frame takes surface and gather: leave the others out",
                   out->flags);
    out->flags &= KNOWN_FLAGS;

    /* No other plane is larger. */
    texsurf_array_desc given = txs_frame_plane(out, 0);
    texsurf_array_desc luma;
    if (profile)
        txs_check_array(checker, profile, &given, &luma);
    else
        txs_desc_resolve(checker, &given, &luma);
    out->layers = luma.layers;
    out->flags = luma.flags;
    return checker->status;
}

texsurf_status texsurf_check_frame(const texsurf_profile *profile, const texsurf_frame_desc *desc,
                                   texsurf_report *report, texsurf_error *err)
{
    return txs_check_frame(&(txs_checker){.err = err, .report = report},
                           txs_profile_or_builtin(profile), desc, &(texsurf_frame_desc){0});
}

texsurf_status texsurf_frame_desc_get_plane(const texsurf_frame_desc *desc, uint32_t plane,
                                            texsurf_array_desc *out, size_t size,
                                            texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    texsurf_frame_desc frame;
    TXS_TRY(txs_check_frame(&(txs_checker){.err = err}, NULL, desc, &frame));
    const txs_video_format *video = txs_video_format_of(frame.format);
    if (plane >= video->planes)
        return txs_fail_rule(err, TEXSURF_RULE_VIDEO_ACCESS,
                             "plane is %u; %s has planes 0 to %d: name one of those", plane,
                             video->name, video->planes - 1);
    texsurf_array_desc ours = txs_frame_plane(&frame, plane);
    txs_struct_write(out, size, &ours, sizeof ours);
    return TEXSURF_OK;
}
