/* Copies that involve no array: texels between memories, and the bytes of buffers. */
#include "core/base/abi.h"
#include "core/model/region.h"
#include "cuda/copy/transfer.h"

static texsurf_status locate_and_copy(txs_transfer *transfer, const texsurf_target *target,
                                      const texsurf_source *source, texsurf_error *err)
{
    const texsurf_context *context = transfer->context;
    TXS_TRY(txs_operand_locate(context, transfer->stream, target, "target", &transfer->texels,
                               &transfer->to, err));
    TXS_TRY(txs_operand_locate(context, transfer->stream, source, "source", &transfer->texels,
                               &transfer->from, err));
    TXS_TRY(txs_check_spans_apart(&transfer->to.span, &transfer->texels, &transfer->from.span,
                                  &transfer->texels, "source", err));
    /* Channels that the format lacks are not passed on, even if the target has room for them. */
    transfer->from.span.channels = TXS_MIN(transfer->from.span.channels, transfer->texels.channels);
    return txs_transfer_run(transfer, err);
}

static texsurf_status copy(texsurf_context *context, txs_texels texels,
                           const texsurf_target *target, const texsurf_source *source,
                           CUstream stream, texsurf_error *err)
{
    txs_scope scope;
    TXS_TRY(txs_enter_stream(context, stream, &scope, err));
    txs_transfer transfer = {.context = context, .stream = stream, .texels = texels};
    texsurf_status status = locate_and_copy(&transfer, target, source, err);
    txs_leave(&scope);
    return status;
}

texsurf_status texsurf_memory_copy(struct texsurf_context *context, const texsurf_target *target,
                                   const texsurf_extent *extent, const texsurf_source *source,
                                   struct CUstream_st *stream, texsurf_error *err)
{
    TXS_REQUIRE(context, err);
    TXS_REQUIRE(extent, err);
    texsurf_extent given;
    TXS_TRY(TXS_STRUCT_READ(&given, extent, err));

    texsurf_array_desc volume;
    txs_box box;
    TXS_TRY(txs_desc_resolve(&(txs_checker){.err = err},
                             TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D, .format = given.format,
                                                .width = given.width,
                                                .height = given.height ? given.height : 1,
                                                .depth = given.depth ? given.depth : 1),
                             &volume));
    TXS_TRY(txs_region_resolve(&volume, NULL, &box, err));
    return copy(context, txs_texels_of_format(given.format, box.count), target, source, stream,
                err);
}

static texsurf_status check_range(const texsurf_buffer *buffer, uint64_t offset, uint64_t size,
                                  texsurf_error *err)
{
    TXS_REQUIRE(buffer, err);
    if (offset > buffer->desc.size || size > buffer->desc.size - offset)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_BOUNDS,
                             "size is %" PRIu64 " bytes from offset %" PRIu64
                             "; the buffer has %" PRIu64 ": stay within it",
                             size, offset, buffer->desc.size);
    return TEXSURF_OK;
}

static txs_texels plain_bytes(uint64_t size)
{
    return (txs_texels){.count = {size, 1, 1}, .channels = 1, .channel_bytes = 1};
}

texsurf_status texsurf_buffer_write(texsurf_buffer *buffer, uint64_t offset, const void *data,
                                    uint64_t size, struct CUstream_st *stream, texsurf_error *err)
{
    TXS_TRY(check_range(buffer, offset, size, err));
    if (size == 0)
        return TEXSURF_OK;
    TXS_REQUIRE(data, err);
    return copy(buffer->base.context, plain_bytes(size),
                TEXSURF_TARGET(.buffer = buffer, .offset = offset),
                TEXSURF_SOURCE(.host = data, .size = size), stream, err);
}

texsurf_status texsurf_buffer_read(texsurf_buffer *buffer, uint64_t offset, void *data,
                                   uint64_t size, struct CUstream_st *stream, texsurf_error *err)
{
    TXS_TRY(check_range(buffer, offset, size, err));
    if (size == 0)
        return TEXSURF_OK;
    TXS_REQUIRE(data, err);
    return copy(buffer->base.context, plain_bytes(size), TEXSURF_TARGET(.host = data, .size = size),
                TEXSURF_SOURCE(.buffer = buffer, .offset = offset), stream, err);
}

texsurf_status texsurf_buffer_clear(texsurf_buffer *buffer, uint64_t offset, uint8_t byte,
                                    uint64_t size, struct CUstream_st *stream, texsurf_error *err)
{
    TXS_TRY(check_range(buffer, offset, size, err));
    if (size == 0 || txs_rehearsal_of(stream))
        return TEXSURF_OK;

    txs_scope scope;
    TXS_TRY(txs_enter_stream(buffer->base.context, stream, &scope, err));
    CUresult result = txs_cu.memset_async(buffer->address + offset, byte, size, stream);
    txs_leave(&scope);
    return txs_driver_status(result, "clear a buffer", err);
}
