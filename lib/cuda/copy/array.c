/* Writing, reading, copying and clearing regions of arrays. */
#include "core/model/region.h"
#include "cuda/copy/transfer.h"
#include "cuda/resource/tiled.h"
#include "host/image/image.h"
#include "host/image/pack.h"

/* An operand, and if it is an array, the box whose slices it stands for. */
typedef struct end {
    txs_operand operand;
    txs_box box;
} end;

static end array_end(texsurf_array *array, const txs_box *box)
{
    txs_operand operand = {.array = array, .level = box->level, .owner = array->base.context};
    operand.origin[0] = box->origin[0];
    operand.origin[1] = box->origin[1];
    return (end){operand, *box};
}

/* The operand from a slice on. Shortens run to the slices that follow one another there. */
static txs_operand from_slice(const end *end, uint32_t slice, uint32_t *run)
{
    if (!end->operand.array)
        return txs_operand_advance(&end->operand, 0, 0, slice);
    *run = TXS_MIN(*run, txs_box_run(&end->box, slice));
    return txs_operand_advance(&end->operand, 0, 0, txs_box_slice(&end->box, slice));
}

/* With the context current. */
static texsurf_status move(texsurf_context *context, const end *to, const end *from,
                           const txs_texels *texels, CUstream stream, texsurf_error *err)
{
    txs_transfer transfer = {.context = context, .stream = stream, .texels = *texels};
    for (uint32_t slice = 0, run; slice < texels->count[2]; slice += run) {
        run = (uint32_t)texels->count[2] - slice;
        transfer.to = from_slice(to, slice, &run);
        transfer.from = from_slice(from, slice, &run);
        transfer.texels.count[2] = run;
        TXS_TRY(txs_transfer_run(&transfer, err));
    }
    return TEXSURF_OK;
}

texsurf_status txs_array_exchange(texsurf_array *array, const txs_box *box,
                                  const txs_operand *memory, txs_direction direction,
                                  CUstream stream, texsurf_error *err)
{
    bool into = direction == TXS_INTO_ARRAY;
    TXS_TRY(into ? txs_array_check_write(array, box, stream, err)
                 : txs_array_check_read(array, stream, err));
    txs_texels texels = txs_texels_of_format(array->desc.format, box->count);
    end inside = array_end(array, box);
    end outside = {.operand = *memory};
    return move(array->base.context, into ? &inside : &outside, into ? &outside : &inside, &texels,
                stream, err);
}

static texsurf_status exchange(texsurf_array *array, const texsurf_region *region,
                               const void *memory, txs_direction direction, CUstream stream,
                               texsurf_error *err)
{
    TXS_REQUIRE(array, err);
    texsurf_context *context = array->base.context;
    txs_box box;
    TXS_TRY(txs_region_resolve(&array->desc, region, &box, err));
    if (txs_box_is_empty(&box))
        return TEXSURF_OK;
    txs_texels texels = txs_texels_of_format(array->desc.format, box.count);

    txs_scope scope;
    TXS_TRY(txs_enter_stream(context, stream, &scope, err));
    txs_operand operand;
    const char *name = direction == TXS_INTO_ARRAY ? "source" : "target";
    texsurf_status status =
        txs_operand_locate(context, stream, memory, name, &texels, &operand, err);
    if (status == TEXSURF_OK)
        status = txs_array_exchange(array, &box, &operand, direction, stream, err);
    txs_leave(&scope);
    return status;
}

texsurf_status texsurf_array_write(texsurf_array *array, const texsurf_region *region,
                                   const texsurf_source *source, struct CUstream_st *stream,
                                   texsurf_error *err)
{
    return exchange(array, region, source, TXS_INTO_ARRAY, stream, err);
}

texsurf_status texsurf_array_read(texsurf_array *array, const texsurf_region *region,
                                  const texsurf_target *target, struct CUstream_st *stream,
                                  texsurf_error *err)
{
    return exchange(array, region, target, TXS_OUT_OF_ARRAY, stream, err);
}

static texsurf_status check_alike(const texsurf_array_desc *array, const texsurf_array_desc *image,
                                  texsurf_error *err)
{
    if (image->format != array->format)
        return txs_fail_rule(err, TEXSURF_RULE_COPY_FORMAT,
                             "the image is %s and the array %s; they must be alike: convert the "
                             "image first",
                             texsurf_format_get_name(image->format),
                             texsurf_format_get_name(array->format));
    if (txs_desc_extents_differ(image, array))
        return txs_fail_rule(err, TEXSURF_RULE_COPY_EXTENT,
                             "the image is %s %ux%ux%u with %u layers, and the array %s %ux%ux%u "
                             "with %u; they must be alike: copy a region instead",
                             texsurf_shape_get_name(image->shape), image->width, image->height,
                             image->depth, image->layers, texsurf_shape_get_name(array->shape),
                             array->width, array->height, array->depth, array->layers);
    return txs_check_level(&(txs_checker){.err = err}, array, "the image's last level",
                           image->levels - 1);
}

static texsurf_status exchange_image(texsurf_array *array, const texsurf_image *image,
                                     txs_direction direction, CUstream stream, texsurf_error *err)
{
    TXS_REQUIRE(array, err);
    TXS_REQUIRE(image, err);
    TXS_TRY(check_alike(&array->desc, &image->desc, err));
    if (direction == TXS_INTO_ARRAY)
        TXS_TRY(txs_array_check_level_writes(array, 0, image->desc.levels, 0, 0, stream, err));
    for (uint32_t level = 0; level < image->desc.levels; level++) {
        texsurf_level_info info = txs_desc_level(&image->desc, level);
        TXS_TRY(exchange(array, TEXSURF_REGION(.level = level),
                         TEXSURF_TARGET(.host = image->data + info.offset, .size = info.bytes),
                         direction, stream, err));
    }
    return TEXSURF_OK;
}

texsurf_status texsurf_array_write_image(texsurf_array *array, const texsurf_image *image,
                                         struct CUstream_st *stream, texsurf_error *err)
{
    return exchange_image(array, image, TXS_INTO_ARRAY, stream, err);
}

texsurf_status texsurf_array_read_image(texsurf_array *array, texsurf_image *image,
                                        struct CUstream_st *stream, texsurf_error *err)
{
    return exchange_image(array, image, TXS_OUT_OF_ARRAY, stream, err);
}

texsurf_status texsurf_array_create_from_image(texsurf_context *context, const texsurf_image *image,
                                               struct CUstream_st *stream, texsurf_array **out,
                                               texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(image, err);
    texsurf_array_desc desc;
    texsurf_image_get_desc(image, &desc, sizeof desc);

    texsurf_array *array;
    TXS_TRY(texsurf_array_create(context, &desc, &array, err));
    texsurf_status status = texsurf_array_write_image(array, image, stream, err);
    if (status == TEXSURF_OK)
        *out = array;
    else
        texsurf_array_release(array);
    return status;
}

texsurf_status texsurf_image_create_from_array(texsurf_array *array, struct CUstream_st *stream,
                                               texsurf_image **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(array, err);

    texsurf_image *image;
    TXS_TRY(texsurf_image_create(&array->desc, &image, err));
    texsurf_status status = texsurf_array_read_image(array, image, stream, err);
    if (status == TEXSURF_OK)
        *out = image;
    else
        texsurf_image_release(image);
    return status;
}

static texsurf_status move_into(texsurf_array *target, const txs_box *box, const end *from,
                                CUstream stream, texsurf_error *err)
{
    TXS_TRY(txs_array_check_write(target, box, stream, err));
    txs_scope scope;
    TXS_TRY(txs_enter_stream(target->base.context, stream, &scope, err));
    end to = array_end(target, box);
    txs_texels texels = txs_texels_of_format(target->desc.format, box->count);
    texsurf_status status = move(target->base.context, &to, from, &texels, stream, err);
    txs_leave(&scope);
    return status;
}

texsurf_status texsurf_array_copy(texsurf_array *target, const texsurf_region *target_region,
                                  texsurf_array *source, const texsurf_region *source_region,
                                  struct CUstream_st *stream, texsurf_error *err)
{
    TXS_REQUIRE(target, err);
    TXS_REQUIRE(source, err);
    txs_box to;
    txs_box from;
    TXS_TRY(txs_region_resolve_copy(&target->desc, target_region, &source->desc, source_region,
                                    false, &to, &from, err));
    if (txs_box_is_empty(&to))
        return TEXSURF_OK;
    /* Two objects may share a CUarray, as a chain does with a wrapped level of it. */
    if (target->levels[to.level] == source->levels[from.level])
        TXS_TRY(txs_check_boxes_apart(&to, &from, err));
    TXS_TRY(txs_array_check_read(source, stream, err));
    end source_end = array_end(source, &from);
    return move_into(target, &to, &source_end, stream, err);
}

texsurf_status texsurf_array_clear(texsurf_array *array, const texsurf_region *region,
                                   const double value[4], struct CUstream_st *stream,
                                   texsurf_error *err)
{
    TXS_REQUIRE(array, err);
    txs_box box;
    unsigned char texel[TXS_MAX_BLOCK_BYTES];
    TXS_TRY(txs_region_resolve(&array->desc, region, &box, err));
    if (txs_box_is_empty(&box))
        return TEXSURF_OK;
    TXS_TRY(txs_pack_clear_value(array->desc.format, value, texel, err));
    return move_into(array, &box, &(end){.operand.fill = texel}, stream, err);
}
