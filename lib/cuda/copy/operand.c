#include "cuda/copy/operand.h"

static texsurf_status replace_buffer(texsurf_source *memory, const char *name, texsurf_error *err)
{
    const texsurf_buffer *buffer = memory->buffer;
    if (memory->size > buffer->desc.size)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_BOUNDS,
                             "%s.size is %" PRIu64 " bytes; the buffer has %" PRIu64
                             ": leave it at 0",
                             name, memory->size, buffer->desc.size);
    memory->device = buffer->address;
    if (memory->size == 0)
        memory->size = buffer->desc.size;
    if (memory->stride_y == 0)
        memory->stride_y = buffer->desc.pitch;
    return TEXSURF_OK;
}

static texsurf_status find_host(const texsurf_context *context, const char *name,
                                txs_operand *operand, txs_pointer *found, texsurf_error *err)
{
    uint64_t bytes = operand->span.high - operand->span.low;
    TXS_TRY(txs_pointer_find(context, operand->span.low, bytes, found, err));
    if (found->residence == TXS_THIS_DEVICE || found->residence == TXS_OTHER_DEVICE)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_KIND,
                             "%s.host is 0x%" PRIx64 ", which is device memory: pass it as device",
                             name, operand->span.low);
    if (found->available < bytes) {
        operand->partly_pinned = true;
        *found = (txs_pointer){.residence = TXS_PAGEABLE};
    }
    return TEXSURF_OK;
}

/*
 * For such a buffer the driver need not be asked about the address, which saves a small copy a
 * tenth of its time.
 */
static bool is_own_device_buffer(const texsurf_context *context, const texsurf_buffer *buffer)
{
    return buffer && buffer->base.context == context && !buffer->base.borrowed &&
           buffer->desc.kind != TEXSURF_BUFFER_PINNED;
}

texsurf_status txs_operand_locate(const texsurf_context *context, CUstream stream,
                                  const void *memory, const char *name, const txs_texels *texels,
                                  txs_operand *out, texsurf_error *err)
{
    *out = (txs_operand){0};
    texsurf_source given;
    TXS_TRY(txs_memory_read(memory, name, &given, err));
    if (given.buffer) {
        TXS_TRY(replace_buffer(&given, name, err));
        out->owner = given.buffer->base.context;
    }
    TXS_TRY(txs_span_resolve(&given, name, texels, &out->span, err));
    if (is_own_device_buffer(context, given.buffer)) {
        out->residence = TXS_THIS_DEVICE;
        return TEXSURF_OK;
    }
    return txs_operand_place(context, stream, given.host, name, out, err);
}

texsurf_status txs_operand_place(const texsurf_context *context, CUstream stream, bool on_host,
                                 const char *name, txs_operand *operand, texsurf_error *err)
{
    txs_pointer found;
    const txs_span *span = &operand->span;
    TXS_TRY(on_host ? find_host(context, name, operand, &found, err)
                    : txs_pointer_require_on(context, stream, name, span->low,
                                             span->high - span->low, &found, err));
    operand->residence = found.residence;
    operand->kernel_offset = found.for_kernels ? found.for_kernels - span->low : 0;
    return TEXSURF_OK;
}

txs_operand txs_operand_advance(const txs_operand *operand, uint64_t x, uint64_t y, uint64_t z)
{
    txs_operand further = *operand;
    further.origin[0] += (uint32_t)x;
    further.origin[1] += (uint32_t)y;
    further.origin[2] += (uint32_t)z;
    further.span.address = txs_span_at(&operand->span, x, y, z);
    return further;
}

bool txs_operand_suits_kernels(const texsurf_context *context, const txs_operand *operand)
{
    if (operand->array)
        return (operand->array->desc.flags & TEXSURF_ARRAY_SURFACE ||
                operand->array->integer_levels[operand->level]) &&
               operand->array->base.context->handle == context->handle;
    return operand->fill ||
           (operand->residence != TXS_PAGEABLE && operand->residence != TXS_OTHER_DEVICE);
}
