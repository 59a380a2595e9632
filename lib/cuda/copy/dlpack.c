/* Copies between arrays and DLPack tensors, and textures on tensors. */
#include "core/dlpack/dlpack.h"
#include "cuda/copy/transfer.h"

/* With the context current. */
static texsurf_status move_tensor(texsurf_array *array, const txs_box *box,
                                  const txs_dlpack *tensor, txs_direction direction,
                                  CUstream stream, texsurf_error *err)
{
    txs_operand operand = {.span = txs_dlpack_span(tensor)};
    TXS_TRY(txs_operand_place(array->base.context, stream, txs_dlpack_is_on_host(tensor),
                              "the tensor", &operand, err));
    if (txs_dlpack_has_even_slices(tensor))
        return txs_array_exchange(array, box, &operand, direction, stream, err);

    txs_box cube = *box;
    cube.count[2] = cube.run = (uint32_t)tensor->axes[TXS_DLPACK_FACE].count;
    for (uint32_t slice = 0; slice < box->count[2]; slice += cube.run) {
        cube.origin[2] = txs_box_slice(box, slice);
        TXS_TRY(txs_array_exchange(array, &cube, &operand, direction, stream, err));
        operand.span.address += (uint64_t)tensor->axes[TXS_DLPACK_SLICE].stride;
    }
    return TEXSURF_OK;
}

static texsurf_status exchange(texsurf_array *array, const texsurf_region *region,
                               const texsurf_dlpack *dlpack, txs_direction direction,
                               CUstream stream, texsurf_error *err)
{
    TXS_REQUIRE(array, err);
    txs_box box;
    txs_dlpack tensor;
    TXS_TRY(txs_dlpack_read_for_region(dlpack, &array->desc, region, direction == TXS_OUT_OF_ARRAY,
                                       &box, &tensor, err));
    if (txs_box_is_empty(&box))
        return TEXSURF_OK;

    txs_scope scope;
    TXS_TRY(txs_enter_stream(array->base.context, stream, &scope, err));
    texsurf_status status = move_tensor(array, &box, &tensor, direction, stream, err);
    txs_leave(&scope);
    return status;
}

texsurf_status texsurf_array_write_dlpack(texsurf_array *array, const texsurf_region *region,
                                          const texsurf_dlpack *source, struct CUstream_st *stream,
                                          texsurf_error *err)
{
    return exchange(array, region, source, TXS_INTO_ARRAY, stream, err);
}

texsurf_status texsurf_array_read_dlpack(texsurf_array *array, const texsurf_region *region,
                                         const texsurf_dlpack *target, struct CUstream_st *stream,
                                         texsurf_error *err)
{
    return exchange(array, region, target, TXS_OUT_OF_ARRAY, stream, err);
}

texsurf_status texsurf_texture_create_dlpack(texsurf_context *context, const texsurf_dlpack *dlpack,
                                             uint32_t slice, const texsurf_sampler *sampler,
                                             const texsurf_loan *loan, texsurf_texture **out,
                                             texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    txs_dlpack tensor;
    texsurf_pitched_desc rows;
    TXS_TRY(txs_dlpack_read(dlpack, NULL, &tensor, err));
    TXS_TRY(txs_dlpack_take_format(&tensor, TEXSURF_FORMAT_NONE, err));
    TXS_TRY(txs_dlpack_get_rows(&tensor, slice, &rows, err));

    if (!tensor.letters[TXS_DLPACK_Y]) {
        if (sampler)
            return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                                 "sampler is set; a tensor with no y axis makes a linear texture, "
                                 "which has none: pass NULL, or give it a y axis of length 1");
        return txs_texture_create_linear(
            context,
            TEXSURF_LINEAR_DESC(.format = rows.format, .device = rows.device, .width = rows.width),
            loan, out, err);
    }
    if (rows.pitch == 0) {
        uint64_t row = (uint64_t)rows.width * txs_format_of(rows.format)->block_bytes;
        rows.pitch = row + (0 - row) % context->profile.limits[TEXSURF_LIMIT_PITCH_ALIGNMENT];
    }
    return txs_texture_create_pitched(context, &rows, sampler, loan, out, err);
}
