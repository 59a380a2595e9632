/* Making, describing and releasing images. */
#include "host/image/image.h"

#include "core/base/abi.h"
#include "core/check/texture.h"
#include "core/model/affine.h"

#include <stdlib.h>
#include <string.h>

static texsurf_status adopt(const texsurf_array_desc *desc, void *data, const texsurf_loan *loan,
                            texsurf_image **out, texsurf_error *err)
{
    texsurf_image *image = calloc(1, sizeof *image);
    if (!image)
        return txs_fail_nomem(err, sizeof *image);
    atomic_init(&image->references, 1);
    image->desc = *desc;
    image->data = data;
    image->loan = *loan;
    *out = image;
    return TEXSURF_OK;
}

/* A wrapper, so that its address tells our own memory from a loan whose callback is free(). */
static void free_texels(void *data)
{
    free(data);
}

texsurf_status texsurf_image_create(const texsurf_array_desc *desc, texsurf_image **out,
                                    texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    texsurf_array_desc resolved;
    TXS_TRY(txs_desc_resolve(&(txs_checker){.err = err}, desc, &resolved));

    uint64_t bytes = txs_desc_bytes(&resolved);
    void *data = bytes <= PTRDIFF_MAX ? calloc(1, (size_t)bytes) : NULL;
    if (!data)
        return txs_fail_nomem(err, bytes);
    texsurf_status status =
        adopt(&resolved, data, TEXSURF_LOAN(.done = free_texels, .user = data), out, err);
    if (status != TEXSURF_OK)
        free(data);
    return status;
}

static texsurf_status check_borrowed(const texsurf_array_desc *desc, const void *data,
                                     uint64_t size, texsurf_error *err)
{
    const txs_format *format = txs_format_of(desc->format);
    uint64_t bytes = txs_desc_bytes(desc);
    if (size < bytes)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_BOUNDS,
                             "size is %" PRIu64 " bytes; %u levels of this %s image need %" PRIu64
                             ": give the size in bytes, or describe a smaller image",
                             size, desc->levels, format->name, bytes);

    if ((uintptr_t)data % format->word_bytes != 0)
        return txs_fail_rule(err, TEXSURF_RULE_IMAGE_ALIGNMENT,
                             "data is %p; %s needs a multiple of %u: copy the texels in with "
                             "texsurf_image_write",
                             data, format->name, format->word_bytes);
    return TEXSURF_OK;
}

texsurf_status texsurf_image_wrap(const texsurf_array_desc *desc, void *data, uint64_t size,
                                  const texsurf_loan *loan, texsurf_image **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(data, err);
    texsurf_array_desc resolved;
    texsurf_loan terms;
    TXS_TRY(txs_desc_resolve(&(txs_checker){.err = err}, desc, &resolved));
    TXS_TRY(txs_loan_read(&terms, loan, err));
    TXS_TRY(check_borrowed(&resolved, data, size, err));
    return adopt(&resolved, data, &terms, out, err);
}

/* A new image that starts as the part of another from a level and a slice on. */
static texsurf_status derive(const texsurf_image *image, const texsurf_array_desc *desc,
                             uint32_t first_level, uint64_t first_slice, texsurf_image **out,
                             texsurf_error *err)
{
    texsurf_image *copy;
    TXS_TRY(texsurf_image_create(desc, &copy, err));
    texsurf_status status = texsurf_image_copy_metadata(copy, image, err);
    double affine[TXS_AFFINE_COUNT];
    if (status == TEXSURF_OK && texsurf_image_get_affine(image, affine)) {
        txs_affine_narrow(affine, &image->desc, first_level, first_slice);
        status = texsurf_image_set_affine(copy, affine, err);
    }
    if (status != TEXSURF_OK) {
        texsurf_image_release(copy);
        return status;
    }

    for (uint32_t i = 0; i < copy->desc.levels && first_level + i < image->desc.levels; i++) {
        texsurf_level_info from = txs_desc_level(&image->desc, first_level + i);
        texsurf_level_info to = txs_desc_level(&copy->desc, i);
        memcpy(txs_image_slice(copy, &to, 0), txs_image_slice(image, &from, first_slice), to.bytes);
    }
    *out = copy;
    return TEXSURF_OK;
}

/* Have a descriptor read the same bytes as another format. */
static texsurf_status reinterpret(texsurf_array_desc *desc, texsurf_format format,
                                  texsurf_error *err)
{
    TXS_TRY(txs_check_format(&(txs_checker){.err = err}, "view.format", format));
    const txs_format *own = txs_format_of(desc->format);
    const txs_format *seen = txs_format_of(format);
    if (own->block_bytes != seen->block_bytes)
        return txs_fail_rule(err, TEXSURF_RULE_VIEW_SIZE,
                             "view.format is %s, of %u bytes; the image is %s, of %u: use a format "
                             "of that size, or convert",
                             seen->name, seen->block_bytes, own->name, own->block_bytes);

    texsurf_array_desc stored = *desc;
    desc->format = format;
    if (own->block_edge == seen->block_edge)
        return TEXSURF_OK;
    if (desc->width > UINT32_MAX / seen->block_edge || desc->height > UINT32_MAX / seen->block_edge)
        return txs_fail_rule(err, TEXSURF_RULE_SIZE_OVERFLOW,
                             "view.format is %s; %ux%u blocks are too many texels to count: copy a "
                             "region",
                             seen->name, desc->width, desc->height);
    desc->width = txs_format_blocks(own, desc->width) * seen->block_edge;
    if (txs_shape_of(desc->shape)->axes > 1)
        desc->height = txs_format_blocks(own, desc->height) * seen->block_edge;

    /* Blocks round up where levels round down, so the two chains can part. */
    for (uint32_t level = 1; level < desc->levels; level++) {
        if (level >= txs_desc_max_levels(desc) ||
            txs_desc_level(desc, level).bytes != txs_desc_level(&stored, level).bytes)
            return txs_fail_rule(err, TEXSURF_RULE_VIEW_BLOCK_LEVELS,
                                 "view.levels is %u; as %s, only the first %u keep their size: "
                                 "extract the others one by one",
                                 desc->levels, seen->name, level);
    }
    return TEXSURF_OK;
}

texsurf_status texsurf_image_extract(const texsurf_image *image, const texsurf_view *view,
                                     texsurf_image **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(image, err);
    texsurf_view part;
    TXS_TRY(TXS_STRUCT_READ(&part, view, err));

    /* The format is dealt with apart: unlike a texture, a copy can show blocks as plain texels. */
    texsurf_format format = part.format;
    part.format = TEXSURF_FORMAT_NONE;
    txs_checker checker = {.err = err};
    texsurf_array_desc desc = txs_view_resolve(&checker, &part, &image->desc, true);
    TXS_TRY(checker.status);
    if (desc.levels < image->desc.levels)
        desc.flags &= ~(uint32_t)TEXSURF_ARRAY_MIPMAPPED;
    if (format != TEXSURF_FORMAT_NONE)
        TXS_TRY(reinterpret(&desc, format, err));
    return derive(image, &desc, part.level, (uint64_t)part.layer * txs_desc_level(&desc, 0).faces,
                  out, err);
}

texsurf_status texsurf_image_unstack(const texsurf_image *image, uint32_t index,
                                     texsurf_image **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(image, err);
    texsurf_array_desc desc = txs_desc_of_piece(&image->desc);
    texsurf_level_info top = txs_desc_level(&image->desc, 0);
    uint32_t slices = txs_shape_of(desc.shape)->faces;
    uint64_t count = top.bytes / top.slice_bytes / slices;
    if (index >= count)
        return txs_fail_rule(err, TEXSURF_RULE_LAYER_RANGE,
                             "index is %u; the last is %" PRIu64 ": name a piece that exists",
                             index, count - 1);
    return derive(image, &desc, 0, (uint64_t)index * slices, out, err);
}

texsurf_status texsurf_image_with_levels(const texsurf_image *image, uint32_t levels,
                                         texsurf_image **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(image, err);
    texsurf_array_desc desc = txs_desc_of_level(&image->desc, 0);
    desc.levels = levels;
    return derive(image, &desc, 0, 0, out, err);
}

static texsurf_status resize(texsurf_image *image, const texsurf_array_desc *wanted,
                             texsurf_error *err)
{
    texsurf_array_desc desc;
    TXS_TRY(txs_desc_resolve(&(txs_checker){.err = err}, wanted, &desc));
    uint64_t before = txs_desc_bytes(&image->desc), bytes = txs_desc_bytes(&desc);
    unsigned char *data = realloc(image->data, bytes);
    if (!data)
        return txs_fail_nomem(err, bytes);
    if (bytes > before)
        memset(data + before, 0, bytes - before);
    image->desc = desc;
    image->loan.user = image->data = data;
    return TEXSURF_OK;
}

texsurf_status texsurf_image_change_levels(texsurf_image **image, uint32_t levels,
                                           texsurf_error *err)
{
    TXS_REQUIRE(image, err);
    TXS_REQUIRE(*image, err);
    texsurf_array_desc desc = txs_desc_of_level(&(*image)->desc, 0);
    desc.levels = levels;
    if ((*image)->loan.done == free_texels && atomic_load(&(*image)->references) == 1)
        return resize(*image, &desc, err);
    texsurf_image *copy;
    TXS_TRY(derive(*image, &desc, 0, 0, &copy, err));
    texsurf_image_release(*image);
    *image = copy;
    return TEXSURF_OK;
}

texsurf_image *texsurf_image_retain(texsurf_image *image)
{
    if (image)
        atomic_fetch_add_explicit(&image->references, 1, memory_order_relaxed);
    return image;
}

void texsurf_image_release(texsurf_image *image)
{
    if (!image || atomic_fetch_sub_explicit(&image->references, 1, memory_order_acq_rel) != 1)
        return;
    if (image->loan.done)
        image->loan.done(image->loan.user);
    txs_image_free_metadata(image);
    free(image);
}

void texsurf_image_get_desc(const texsurf_image *image, texsurf_array_desc *desc, size_t size)
{
    txs_struct_write(desc, size, &image->desc, sizeof image->desc);
}

void *texsurf_image_get_data(const texsurf_image *image, uint32_t level)
{
    if (level >= image->desc.levels)
        return NULL;
    return image->data + txs_desc_level(&image->desc, level).offset;
}

uint64_t texsurf_image_get_size(const texsurf_image *image)
{
    return txs_desc_bytes(&image->desc);
}
