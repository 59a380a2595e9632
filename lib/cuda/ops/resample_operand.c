/* How the kernels that resample and prefilter reach their source and their target. */
#include "cuda/ops/resample_kernel.h"
#include "cuda/resource/kept_texture.h"

texsurf_status txs_check_shared_context(const texsurf_array *target, const texsurf_array *source,
                                        texsurf_error *err)
{
    CUcontext to = target->base.context->handle;
    CUcontext from = source->base.context->handle;
    if (to == from)
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_OBJECT_CONTEXT,
                         "target belongs to context %p and source to %p; one kernel uses both: "
                         "copy the source into the target's context",
                         (void *)to, (void *)from);
}

/* This takes integers as bits to move, and a texture gives a block's texels as floats. */
static unsigned type_of(const txs_format *format)
{
    bool narrow = format->channel_bits == 8;
    if (txs_format_is_block(format) || txs_format_is_integer(format) || format->channel_bits == 32)
        return TXS_TYPE_WORD;
    if (format->encoding == TXS_ENCODING_RGB10A2)
        return TXS_TYPE_RGB10A2;
    if (format->number == TEXSURF_NUMBER_FLOAT)
        return TXS_TYPE_HALF;
    if (format->number == TEXSURF_NUMBER_SNORM)
        return narrow ? TXS_TYPE_SNORM8 : TXS_TYPE_SNORM16;
    return format->srgb ? TXS_TYPE_SRGB : narrow ? TXS_TYPE_UNORM8 : TXS_TYPE_UNORM16;
}

/* The type of a plan's source or target. */
static unsigned type_within(const txs_resample_plan *plan, const txs_format *format, bool wide)
{
    if (wide && !txs_format_is_integer(format))
        return TXS_TYPE_DOUBLE;
    bool moved =
        plan->filter == TEXSURF_FILTER_NEAREST && plan->source_format == plan->target.format;
    if (moved || !txs_format_is_integer(format))
        return type_of(format);
    unsigned bytes_log = format->channel_bits / 16 + wide;
    return TXS_TYPE_UINT8 + 2 * bytes_log + (format->number == TEXSURF_NUMBER_SINT);
}

/* The format is that of the texture, which shows sRGB and snorm as their codes. */
static unsigned fetched_type_of(const txs_format *format)
{
    if (txs_format_is_integer(format) && format->channel_bits < 32)
        return format->channel_bits == 8 ? TXS_TYPE_BITS8 : TXS_TYPE_BITS16;
    return type_of(format) == TXS_TYPE_HALF ? TXS_TYPE_HALF_BITS : type_of(format);
}

static texsurf_status describe(const txs_operand *operand, txs_resample_operand *out,
                               unsigned *access, texsurf_error *err)
{
    *out = txs_describe_memory(operand);
    *access = TXS_ACCESS_MEMORY;
    if (!operand->array)
        return TEXSURF_OK;
    *access = txs_surface_access(operand->array->desc.shape);
    for (int axis = 0; axis < 3; axis++)
        out->origin[axis] = (int)operand->origin[axis];
    return txs_array_get_surface(operand->array, operand->level, &out->base, err);
}

txs_resample_operand txs_describe_memory(const txs_operand *operand)
{
    const txs_span *span = &operand->span;
    return (txs_resample_operand){.base = span->address + operand->kernel_offset,
                                  .stride_channel = span->stride_channel,
                                  .stride = {span->stride[0], span->stride[1], span->stride[2]}};
}

texsurf_status txs_describe_source(const txs_resample_plan *plan, const txs_operand *source,
                                   txs_resample_operand *out, unsigned choices[],
                                   texsurf_error *err)
{
    const txs_format *format = txs_format_of(plan->source_format);
    choices[TXS_RESAMPLE_SOURCE_TYPE] = type_within(plan, format, plan->wide_source);
    choices[TXS_RESAMPLE_SOURCE_BYTES] = format->block_bytes;
    choices[TXS_RESAMPLE_CHANNELS] =
        txs_format_of(plan->target.format)->channels >> plan->wide_target;

    /* A surface gives the stored bits, in accesses of any width. */
    texsurf_array *array = source->array;
    if (!array ||
        (plan->filter != TEXSURF_FILTER_LINEAR && array->desc.flags & TEXSURF_ARRAY_SURFACE))
        return describe(source, out, &choices[TXS_RESAMPLE_SOURCE], err);

    choices[TXS_RESAMPLE_SOURCE] =
        plan->faces > 1 ? TXS_THROUGH_CUBE + (unsigned)plan->layered
                        : TXS_THROUGH_TEXTURE + txs_surface_access(array->desc.shape);
    choices[TXS_RESAMPLE_SOURCE_BYTES] = TXS_MAX_BLOCK_BYTES; /* One piece serves every size. */
    choices[TXS_RESAMPLE_FETCHED_TYPE] = fetched_type_of(txs_format_of(plan->texture.seen.format));
    *out = (txs_resample_operand){0};
    for (int axis = 0; axis < 2; axis++)
        out->texel_size[axis] = plan->texture.sampler.normalized ? 1 / (float)plan->size[axis] : 1;
    if (source->texture) {
        out->base = source->texture->handle;
        return TEXSURF_OK;
    }
    return txs_array_get_texture(array, &plan->texture, &out->base, err);
}

texsurf_status txs_describe_target(const txs_resample_plan *plan, const txs_operand *target,
                                   txs_resample_operand *out, unsigned choices[],
                                   texsurf_error *err)
{
    const txs_format *format = txs_format_of(plan->target.format);
    choices[TXS_RESAMPLE_TARGET_TYPE] = type_within(plan, format, plan->wide_target);
    choices[TXS_RESAMPLE_TARGET_BYTES] = format->block_bytes;
    return describe(target, out, &choices[TXS_RESAMPLE_TARGET], err);
}

unsigned txs_widest_access(const txs_resample_operand *operand, unsigned access,
                           unsigned texel_bytes)
{
    bool memory = access == TXS_ACCESS_MEMORY;
    if (access >= TXS_THROUGH_TEXTURE || (memory && operand->stride[0] != texel_bytes))
        return texel_bytes;
    uint64_t offsets = memory ? operand->base | (uint64_t)(operand->stride[1] | operand->stride[2])
                              : (uint64_t)operand->origin[0] * texel_bytes;
    return 1U << __builtin_ctzll(offsets | 16);
}

float txs_term_scale(const txs_format *format, unsigned channel)
{
    unsigned bits = format->encoding == TXS_ENCODING_RGB10A2 ? texsurf_rgb10a2_bits(channel)
                                                             : format->channel_bits;
    double one = format->srgb && channel < 3 ? TEXSURF_SRGB_ONE : (double)((1ULL << bits) - 1);
    return bits ? (float)(1 / (TXS_TERM_ONE * one)) : 0;
}
