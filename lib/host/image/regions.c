/* Writing, reading, copying and clearing regions of an image. */
#include "core/dlpack/dlpack.h"
#include "core/model/region.h"
#include "host/image/image.h"
#include "host/image/pack.h"
#include "host/image/strided.h"

#include <stdlib.h>
#include <string.h>

/* The box's index-th slice, where it lies in the image. */
static txs_span slice_of_box(const texsurf_image *image, const txs_box *box, uint32_t index)
{
    texsurf_level_info level = txs_desc_level(&image->desc, box->level);
    txs_texels texels = txs_texels_of_format(image->desc.format, box->count);
    txs_span span = txs_span_tight((uintptr_t)txs_image_slice(image, &level, 0), &texels);
    span.stride[1] = (int64_t)level.row_bytes;
    span.stride[2] = (int64_t)level.slice_bytes;
    span.address = txs_span_at(&span, box->origin[0], box->origin[1], txs_box_slice(box, index));
    return span;
}

typedef enum direction {
    INTO_IMAGE,
    OUT_OF_IMAGE
} direction;

static void copy_runs(const texsurf_image *image, const txs_box *box, const txs_span *memory,
                      direction way)
{
    txs_texels texels = txs_texels_of_format(image->desc.format, box->count);
    texels.count[2] = box->run;
    for (uint32_t index = 0; index < box->count[2]; index += box->run) {
        txs_span inside = slice_of_box(image, box, index);
        txs_span outside = *memory;
        outside.address = txs_span_at(memory, 0, 0, index);
        if (way == INTO_IMAGE)
            txs_copy_strided(&inside, &outside, &texels);
        else
            txs_copy_strided(&outside, &inside, &texels);
    }
}

/* For memory within the level itself, as when an image is flipped in place. */
static texsurf_status copy_through_scratch(const texsurf_image *image, const txs_box *box,
                                           const txs_span *memory, direction way,
                                           texsurf_error *err)
{
    txs_texels texels = txs_texels_of_format(image->desc.format, box->count);
    uint64_t bytes = txs_span_tight(0, &texels).high;
    void *data = malloc(bytes);
    if (!data)
        return txs_fail_nomem(err, bytes);

    txs_span scratch = txs_span_tight((uintptr_t)data, &texels);
    if (way == INTO_IMAGE)
        txs_copy_strided(&scratch, memory, &texels);
    copy_runs(image, box, &scratch, way);
    if (way == OUT_OF_IMAGE)
        txs_copy_strided(memory, &scratch, &texels);
    free(data);
    return TEXSURF_OK;
}

static texsurf_status copy_box(const texsurf_image *image, const txs_box *box,
                               const txs_span *memory, direction way, texsurf_error *err)
{
    texsurf_level_info level = txs_desc_level(&image->desc, box->level);
    uint64_t start = (uintptr_t)txs_image_slice(image, &level, 0);
    if (memory->low < start + level.bytes && start < memory->high)
        return copy_through_scratch(image, box, memory, way, err);
    copy_runs(image, box, memory, way);
    return TEXSURF_OK;
}

static texsurf_status transfer(const texsurf_image *image, const texsurf_region *region,
                               const void *memory, direction way, texsurf_error *err)
{
    TXS_REQUIRE(image, err);
    txs_box box;
    TXS_TRY(txs_region_resolve(&image->desc, region, &box, err));
    if (txs_box_is_empty(&box))
        return TEXSURF_OK;
    txs_texels texels = txs_texels_of_format(image->desc.format, box.count);
    txs_span span;
    TXS_TRY(txs_span_resolve_host(memory, way == INTO_IMAGE ? "source" : "target", &texels, &span,
                                  err));
    return copy_box(image, &box, &span, way, err);
}

static texsurf_status transfer_tensor(const texsurf_image *image, const texsurf_region *region,
                                      const texsurf_dlpack *dlpack, direction way,
                                      texsurf_error *err)
{
    TXS_REQUIRE(image, err);
    txs_box box;
    txs_dlpack tensor;
    TXS_TRY(txs_dlpack_read_for_region(dlpack, &image->desc, region, way == OUT_OF_IMAGE, &box,
                                       &tensor, err));
    if (txs_box_is_empty(&box))
        return TEXSURF_OK;
    if (!txs_dlpack_is_on_host(&tensor))
        return txs_fail_rule(err, TEXSURF_RULE_TENSOR_DEVICE,
                             "the tensor is on a GPU; an image is copied by the CPU: move the "
                             "tensor to the host, or use an array");
    txs_span span = txs_dlpack_span(&tensor);
    if (txs_dlpack_has_even_slices(&tensor))
        return copy_box(image, &box, &span, way, err);

    txs_box cube = box;
    cube.count[2] = cube.run = (uint32_t)tensor.axes[TXS_DLPACK_FACE].count;
    for (uint32_t slice = 0; slice < box.count[2]; slice += cube.run) {
        cube.origin[2] = txs_box_slice(&box, slice);
        TXS_TRY(copy_box(image, &cube, &span, way, err));
        span.address += (uint64_t)tensor.axes[TXS_DLPACK_SLICE].stride;
    }
    return TEXSURF_OK;
}

texsurf_status texsurf_image_write_dlpack(texsurf_image *image, const texsurf_region *region,
                                          const texsurf_dlpack *source, texsurf_error *err)
{
    return transfer_tensor(image, region, source, INTO_IMAGE, err);
}

texsurf_status texsurf_image_read_dlpack(const texsurf_image *image, const texsurf_region *region,
                                         const texsurf_dlpack *target, texsurf_error *err)
{
    return transfer_tensor(image, region, target, OUT_OF_IMAGE, err);
}

texsurf_status texsurf_image_write(texsurf_image *image, const texsurf_region *region,
                                   const texsurf_source *source, texsurf_error *err)
{
    return transfer(image, region, source, INTO_IMAGE, err);
}

texsurf_status texsurf_image_read(const texsurf_image *image, const texsurf_region *region,
                                  const texsurf_target *target, texsurf_error *err)
{
    return transfer(image, region, target, OUT_OF_IMAGE, err);
}

static void *row_of(const txs_span *slice, uint32_t y)
{
    return (void *)(uintptr_t)txs_span_at(slice, 0, y, 0);
}

texsurf_status texsurf_image_copy(texsurf_image *target, const texsurf_region *target_region,
                                  const texsurf_image *source, const texsurf_region *source_region,
                                  texsurf_error *err)
{
    TXS_REQUIRE(target, err);
    TXS_REQUIRE(source, err);
    txs_box to;
    txs_box from;
    TXS_TRY(txs_region_resolve_copy(&target->desc, target_region, &source->desc, source_region,
                                    target == source, &to, &from, err));

    size_t row_bytes = (size_t)to.count[0] * txs_format_of(target->desc.format)->block_bytes;
    for (uint32_t index = 0; index < to.count[2]; index++) {
        txs_span written = slice_of_box(target, &to, index);
        txs_span read = slice_of_box(source, &from, index);
        for (uint32_t y = 0; y < to.count[1]; y++)
            memmove(row_of(&written, y), row_of(&read, y), row_bytes);
    }
    return TEXSURF_OK;
}

static void repeat_texel(unsigned char *row, size_t row_bytes, const unsigned char *texel,
                         size_t texel_bytes)
{
    memcpy(row, texel, texel_bytes);
    for (size_t done = texel_bytes; done < row_bytes; done *= 2)
        memcpy(row + done, row, TXS_MIN(done, row_bytes - done));
}

texsurf_status texsurf_image_clear(texsurf_image *image, const texsurf_region *region,
                                   const double value[4], texsurf_error *err)
{
    TXS_REQUIRE(image, err);
    txs_box box;
    unsigned char texel[TXS_MAX_BLOCK_BYTES];
    TXS_TRY(txs_region_resolve(&image->desc, region, &box, err));
    if (txs_box_is_empty(&box))
        return TEXSURF_OK;
    TXS_TRY(txs_pack_clear_value(image->desc.format, value, texel, err));

    size_t texel_bytes = txs_format_of(image->desc.format)->block_bytes;
    size_t row_bytes = box.count[0] * texel_bytes;
    txs_span first = slice_of_box(image, &box, 0);
    repeat_texel(row_of(&first, 0), row_bytes, texel, texel_bytes);
    for (uint32_t index = 0; index < box.count[2]; index++) {
        txs_span slice = slice_of_box(image, &box, index);
        for (uint32_t y = index == 0 ? 1 : 0; y < box.count[1]; y++)
            memcpy(row_of(&slice, y), row_of(&first, 0), row_bytes);
    }
    return TEXSURF_OK;
}
