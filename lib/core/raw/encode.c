/* Our array descriptors in the driver's terms, and the names of its flags. */
#include "core/base/abi.h"
#include "core/check/backing.h"
#include "core/check/frame.h"
#include "core/raw/terms.h"

const char *texsurf_driver_array_flag_get_name(uint32_t flag)
{
#define NAME(flag)                                                                                 \
    case TXS_CU_ARRAY_##flag:                                                                      \
        return "CUDA_ARRAY3D_" #flag

    switch (flag) {
        NAME(LAYERED);
        NAME(SURFACE_LDST);
        NAME(CUBEMAP);
        NAME(TEXTURE_GATHER);
        NAME(DEPTH_TEXTURE);
        NAME(COLOR_ATTACHMENT);
        NAME(SPARSE);
        NAME(DEFERRED_MAPPING);
        NAME(VIDEO_ENCODE_DECODE);
    default:
        return NULL;
    }
#undef NAME
}

texsurf_driver_array txs_driver_array(const texsurf_array_desc *desc)
{
    const txs_shape *shape = txs_shape_of(desc->shape);
    const txs_format *format = txs_format_of(desc->format);
    texsurf_driver_array array = {
        .struct_size = sizeof array,
        .width = desc->width,
        .height = shape->axes > 1 ? desc->height : 0,
        .depth = shape->axes > 2 ? desc->depth : 0,
        .format = format->driver_format,
        .channels = format->channels,
        .levels = desc->flags & TEXSURF_ARRAY_MIPMAPPED ? desc->levels : 0,
    };
    if (shape->layered || shape->faces > 1)
        array.depth = desc->layers * shape->faces;
    if (shape->layered)
        array.flags |= TXS_CU_ARRAY_LAYERED;
    if (shape->faces > 1)
        array.flags |= TXS_CU_ARRAY_CUBEMAP;
    if (desc->flags & TEXSURF_ARRAY_SURFACE)
        array.flags |= TXS_CU_ARRAY_SURFACE_LDST;
    if (desc->flags & TEXSURF_ARRAY_GATHER)
        array.flags |= TXS_CU_ARRAY_TEXTURE_GATHER;
    return array;
}

texsurf_driver_array txs_driver_backed_array(const texsurf_array_desc *desc,
                                             texsurf_backing backing)
{
    texsurf_driver_array array = txs_driver_array(desc);
    /* The driver refuses the surface flag on a sparse array, and makes surfaces without it. */
    if (backing == TEXSURF_BACKING_SPARSE)
        array.flags = (array.flags & ~(uint32_t)TXS_CU_ARRAY_SURFACE_LDST) | TXS_CU_ARRAY_SPARSE;
    if (backing == TEXSURF_BACKING_DEFERRED)
        array.flags |= TXS_CU_ARRAY_DEFERRED_MAPPING;
    return array;
}

texsurf_status texsurf_backing_to_driver(const texsurf_profile *profile,
                                         const texsurf_array_desc *desc, texsurf_backing backing,
                                         texsurf_driver_array *out, size_t size, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    texsurf_array_desc resolved;
    TXS_TRY(txs_check_backed_array(&(txs_checker){.err = err}, txs_profile_or_builtin(profile),
                                   desc, backing, &resolved));
    texsurf_driver_array ours = txs_driver_backed_array(&resolved, backing);
    txs_struct_write(out, size, &ours, sizeof ours);
    return TEXSURF_OK;
}

texsurf_status texsurf_array_desc_to_driver(const texsurf_profile *profile,
                                            const texsurf_array_desc *desc,
                                            texsurf_driver_array *out, size_t size,
                                            texsurf_error *err)
{
    return texsurf_backing_to_driver(profile, desc, TEXSURF_BACKING_DENSE, out, size, err);
}

texsurf_driver_array txs_frame_driver_array(const texsurf_frame_desc *frame)
{
    texsurf_array_desc luma = txs_frame_plane(frame, 0);
    texsurf_driver_array array = txs_driver_array(&luma);
    array.format = txs_video_format_of(frame->format)->driver_format;
    array.channels = 3;
    array.flags |= TXS_CU_ARRAY_VIDEO_ENCODE_DECODE;
    return array;
}

texsurf_status texsurf_frame_desc_to_driver(const texsurf_profile *profile,
                                            const texsurf_frame_desc *desc,
                                            texsurf_driver_array *out, size_t size,
                                            texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    texsurf_frame_desc frame;
    TXS_TRY(
        txs_check_frame(&(txs_checker){.err = err}, txs_profile_or_builtin(profile), desc, &frame));
    texsurf_driver_array ours = txs_frame_driver_array(&frame);
    txs_struct_write(out, size, &ours, sizeof ours);
    return TEXSURF_OK;
}
