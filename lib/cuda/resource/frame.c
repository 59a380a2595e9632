/*
 * Frames of video. A frame is the parent of its planes, and they alone hold it: a caller's
 * reference to the frame is one to each plane. So neither side keeps the other alive for good.
 */
#include "core/check/frame.h"
#include "core/base/abi.h"
#include "cuda/resource/kept_texture.h"
#include "cuda/resource/wrapped.h"

#include <string.h>

struct texsurf_frame {
    txs_object base;
    texsurf_frame_desc desc;
    CUarray handle;
    texsurf_array *planes[TXS_MAX_PLANES]; /* Those that the format lacks are NULL. */
};

static uint32_t count_planes(const texsurf_frame *frame)
{
    return txs_video_format_of(frame->desc.format)->planes;
}

static void destroy(txs_object *object)
{
    texsurf_frame *frame = (texsurf_frame *)object;
    if (frame->handle && !object->borrowed)
        txs_cu.array_destroy(frame->handle);
}

static bool reuse(txs_object *spare, const void *input)
{
    return memcmp(&((texsurf_frame *)spare)->desc, input, sizeof(texsurf_frame_desc)) == 0;
}

static const txs_object_class frame_class = {
    .size = sizeof(texsurf_frame), .destroy = destroy, .waits_to_end = true, .reuse = reuse};

typedef struct plane_key {
    const texsurf_frame *frame;
    uint32_t index;
} plane_key;

typedef struct frame_plane {
    texsurf_array array;
    plane_key key;
} frame_plane;

/* A frame that is reused gets its own planes back, and with them their idle textures. */
static bool reuse_plane(txs_object *spare, const void *input)
{
    const plane_key *wanted = input;
    frame_plane *plane = (frame_plane *)spare;
    return plane->key.frame == wanted->frame && plane->key.index == wanted->index &&
           txs_array_reuse(spare, &plane->array.desc);
}

static const txs_object_class plane_class = {.size = sizeof(frame_plane),
                                             .destroy = txs_array_destroy,
                                             .dispose = txs_array_dispose,
                                             .waits_to_end = true,
                                             .reuse = reuse_plane};

static void describe(texsurf_frame *frame, const texsurf_frame_desc *desc)
{
    frame->desc = *desc;
    for (uint32_t index = 0; index < count_planes(frame); index++) {
        texsurf_array_desc plane = txs_frame_plane(desc, index);
        frame->base.bytes += txs_desc_bytes(&plane);
    }
}

static texsurf_status build(txs_object *object, const void *input, texsurf_error *err)
{
    texsurf_frame *frame = (texsurf_frame *)object;
    describe(frame, input);
    texsurf_driver_array fields = txs_frame_driver_array(&frame->desc);
    CUDA_ARRAY3D_DESCRIPTOR driver = {fields.width,    fields.height,
                                      fields.depth,    (CUarray_format)fields.format,
                                      fields.channels, fields.flags};
    CUarray handle;
    TXS_TRY(txs_allocation_status(txs_cu.array_create(&handle, &driver), "a frame", object->bytes,
                                  err));
    frame->handle = handle;
    return TEXSURF_OK;
}

static texsurf_status build_wrapped(txs_object *object, const void *input, texsurf_error *err)
{
    texsurf_frame *frame = (texsurf_frame *)object;
    frame->handle = *(const CUarray *)input;
    txs_cu_array3d driver;
    TXS_TRY(txs_handle_status(txs_cu.array_get_descriptor((void *)&driver, frame->handle),
                              "CUarray", err));
    texsurf_video_format format = txs_video_format_from_driver(driver.format);
    if (!format)
        return txs_fail_rule(err, TEXSURF_RULE_FORMAT,
                             "the driver's format is 0x%x, which is no video format of texsurf's: "
                             "wrap the array, or each of its planes, with texsurf_array_wrap",
                             driver.format);
    if (driver.flags & TXS_CU_ARRAY_SPARSE)
        return txs_fail_rule(err, TEXSURF_RULE_ARRAY_FLAGS,
                             "the frame is sparse, and would drop writes to its holes: create it "
                             "without CUDA_ARRAY3D_SPARSE");

    texsurf_array_desc array = txs_decode_array(&driver);
    texsurf_frame_desc desc;
    TXS_TRY(txs_check_frame(&(txs_checker){.err = err}, NULL,
                            TEXSURF_FRAME_DESC(.format = format, .width = array.width,
                                               .height = array.height, .shape = array.shape,
                                               .layers = array.layers, .flags = array.flags),
                            &desc));
    describe(frame, &desc);
    return TEXSURF_OK;
}

static texsurf_status build_plane(txs_object *object, const void *input, texsurf_error *err)
{
    frame_plane *plane = (frame_plane *)object;
    plane->key = *(const plane_key *)input;
    const texsurf_frame *frame = plane->key.frame;
    plane->array.desc = txs_frame_plane(&frame->desc, plane->key.index);
    /* Like a level of a chain, its CUarray ends with the whole. */
    plane->array.chained_levels = 1;
    return txs_driver_status(
        txs_cu.array_get_plane(&plane->array.levels[0], frame->handle, plane->key.index),
        "find a plane", err);
}

static texsurf_status create(texsurf_context *context, const txs_recipe *recipe,
                             texsurf_frame **out, texsurf_error *err)
{
    texsurf_status status;
    texsurf_frame *frame = txs_object_create(context, recipe, &status, err);
    if (!frame)
        return status;

    memset(frame->planes, 0, sizeof frame->planes);
    for (uint32_t index = 0; index < count_planes(frame) && status == TEXSURF_OK; index++) {
        txs_recipe plane = {&plane_class, build_plane, &(plane_key){frame, index}, &frame->base,
                            .borrowed = recipe->borrowed};
        frame->planes[index] = txs_object_create(context, &plane, &status, err);
    }
    if (status == TEXSURF_OK) {
        *out = frame;
    } else {
        frame->base.loan.done = NULL;
        for (size_t i = 0; i < TXS_MAX_PLANES; i++)
            txs_object_release_unused(frame->planes[i]);
    }
    txs_object_release_unused(frame);
    return status;
}

texsurf_status texsurf_frame_create(texsurf_context *context, const texsurf_frame_desc *desc,
                                    texsurf_frame **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    texsurf_frame_desc resolved;
    TXS_TRY(txs_check_frame(&(txs_checker){.err = err}, &context->profile, desc, &resolved));
    return create(context, &(txs_recipe){.class = &frame_class, .build = build, .input = &resolved},
                  out, err);
}

texsurf_status texsurf_frame_wrap(texsurf_context *context, struct CUarray_st *handle,
                                  const texsurf_loan *loan, texsurf_frame **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    TXS_REQUIRE(handle, err);
    txs_recipe recipe = {&frame_class, build_wrapped, &handle, .borrowed = true, .loan = loan};
    return create(context, &recipe, out, err);
}

texsurf_frame *texsurf_frame_retain(texsurf_frame *frame)
{
    for (size_t i = 0; frame && i < TXS_MAX_PLANES; i++)
        txs_object_retain(frame->planes[i]);
    return frame;
}

/* Both go backward, since the frame may be gone once its last plane is released. */
void texsurf_frame_release(texsurf_frame *frame)
{
    for (size_t i = TXS_MAX_PLANES; frame && i-- > 0;)
        txs_object_release(frame->planes[i]);
}

texsurf_status texsurf_frame_release_after(texsurf_frame *frame, struct CUstream_st *stream,
                                           texsurf_error *err)
{
    texsurf_status status = TEXSURF_OK;
    for (size_t i = TXS_MAX_PLANES; frame && i-- > 0;) {
        if (status == TEXSURF_OK)
            status = txs_object_release_after(frame->planes[i], stream, err);
        else
            txs_object_release(frame->planes[i]);
    }
    return status;
}

texsurf_context *texsurf_frame_get_context(const texsurf_frame *frame)
{
    return frame->base.context;
}

void texsurf_frame_get_desc(const texsurf_frame *frame, texsurf_frame_desc *desc, size_t size)
{
    txs_struct_write(desc, size, &frame->desc, sizeof frame->desc);
}

struct CUarray_st *texsurf_frame_get_handle(const texsurf_frame *frame)
{
    return frame->handle;
}

texsurf_array *texsurf_frame_get_plane(const texsurf_frame *frame, uint32_t plane)
{
    return plane < TXS_MAX_PLANES ? frame->planes[plane] : NULL;
}
