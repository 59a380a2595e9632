/* A tensor as texels: its format, and the memory of a copy or a texture. */
#include "core/dlpack/dlpack.h"

#include "core/base/abi.h"

#include <stdio.h>

typedef struct type_name {
    char text[32];
} type_name;

static type_name name_type(unsigned code, unsigned bits)
{
    static const char *const names[] = {
        [TXS_DL_INT] = "int",       [TXS_DL_UINT] = "uint",       [TXS_DL_FLOAT] = "float",
        [TXS_DL_BFLOAT] = "bfloat", [TXS_DL_COMPLEX] = "complex", [TXS_DL_BOOL] = "bool",
    };
    type_name name;
    if (code < TXS_COUNT(names) && names[code])
        snprintf(name.text, sizeof name.text, "%s%u", names[code], bits);
    else
        snprintf(name.text, sizeof name.text, "code %u with %u bits", code, bits);
    return name;
}

static unsigned code_of_channel(const txs_dlpack *tensor)
{
    if (tensor->given.code == TXS_DL_BOOL)
        return TXS_DL_UINT;
    return tensor->given.code == TXS_DL_COMPLEX ? TXS_DL_FLOAT : tensor->given.code;
}

static unsigned code_of_format(const txs_format *format)
{
    if (format->number == TEXSURF_NUMBER_FLOAT)
        return TXS_DL_FLOAT;
    bool is_signed =
        format->number == TEXSURF_NUMBER_SNORM || format->number == TEXSURF_NUMBER_SINT;
    return is_signed ? TXS_DL_INT : TXS_DL_UINT;
}

/* The table has each normalized format before the integer one of its size. */
static texsurf_status suggest_format(txs_dlpack *tensor, texsurf_error *err)
{
    uint64_t channels = tensor->axes[TXS_DLPACK_CHANNEL].count;
    for (tensor->format = 1; texsurf_format_get_name(tensor->format); tensor->format++) {
        const txs_format *format = txs_format_of(tensor->format);
        if (code_of_format(format) == code_of_channel(tensor) &&
            format->channel_bits == 8 * tensor->channel_bytes &&
            format->channels == (channels > 2 ? 4 : channels))
            return TEXSURF_OK;
    }
    return txs_fail_rule(err, TEXSURF_RULE_TENSOR_TYPE,
                         "the tensor's dtype is %s; arrays hold integers of 8, 16 or 32 bits, "
                         "float16 and float32: convert it",
                         name_type(tensor->given.code, tensor->given.bits).text);
}

static texsurf_status take_packed(txs_dlpack *tensor, const txs_format *format, texsurf_error *err)
{
    txs_axis *channels = &tensor->axes[TXS_DLPACK_CHANNEL];
    if (code_of_channel(tensor) > TXS_DL_UINT || channels->stride != tensor->channel_bytes ||
        channels->count * tensor->channel_bytes != format->block_bytes)
        return txs_fail_rule(
            err, TEXSURF_RULE_TENSOR_TYPE,
            "the tensor's channels are %" PRIu64 " of %s, %" PRId64 " bytes apart; "
            "%s needs %u bytes of integers side by side: make those its c axis",
            channels->count, name_type(tensor->given.code, tensor->given.bits).text,
            channels->stride, format->name, format->block_bytes);
    tensor->channel_bytes = format->block_bytes;
    *channels = (txs_axis){channels->name, 1, format->block_bytes};
    return TEXSURF_OK;
}

texsurf_status txs_dlpack_take_format(txs_dlpack *tensor, texsurf_format wanted, texsurf_error *err)
{
    if (wanted && tensor->format && tensor->format != wanted)
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "dlpack.format is %s; the array's is %s: leave it at 0",
                             texsurf_format_get_name(tensor->format),
                             texsurf_format_get_name(wanted));
    tensor->format = wanted ? wanted : tensor->format;
    if (!tensor->format)
        TXS_TRY(suggest_format(tensor, err));

    const txs_format *format = txs_format_of(tensor->format);
    if (!txs_format_has_separate_channels(format))
        return take_packed(tensor, format, err);
    if (code_of_channel(tensor) != code_of_format(format) ||
        8 * tensor->channel_bytes != format->channel_bits)
        return txs_fail_rule(err, TEXSURF_RULE_TENSOR_TYPE,
                             "the tensor's dtype is %s; %s holds %s: convert the tensor, or view "
                             "it as that",
                             name_type(tensor->given.code, tensor->given.bits).text, format->name,
                             name_type(code_of_format(format), format->channel_bits).text);
    if (tensor->axes[TXS_DLPACK_CHANNEL].count > 4)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_CHANNELS,
                             "the tensor has %" PRIu64 " channels; it can have 1 to 4: slice it, "
                             "or name that axis l, for layers",
                             tensor->axes[TXS_DLPACK_CHANNEL].count);
    return TEXSURF_OK;
}

texsurf_status txs_dlpack_check_distinct(const txs_dlpack *tensor, texsurf_error *err)
{
    uint64_t covered;
    const txs_axis *axis =
        txs_axes_find_overlap(tensor->axes, TXS_DLPACK_AXES, tensor->channel_bytes, &covered);
    if (!axis)
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_STRIDE_OVERLAP,
                         "the tensor's %s axis has a stride of %" PRId64 " bytes; it must step "
                         "over %" PRIu64 ", or elements overlap: use a contiguous tensor",
                         axis->name, axis->stride, covered);
}

texsurf_status txs_dlpack_read_for_region(const texsurf_dlpack *dlpack,
                                          const texsurf_array_desc *desc,
                                          const texsurf_region *region, bool is_written,
                                          txs_box *box, txs_dlpack *out, texsurf_error *err)
{
    texsurf_region given;
    TXS_TRY(txs_region_resolve(desc, region, box, err));
    if (txs_box_is_empty(box))
        return TEXSURF_OK;
    TXS_TRY(TXS_STRUCT_READ(&given, region, err));
    uint32_t faces = given.faces ? given.faces : txs_shape_of(desc->shape)->faces - given.face;
    txs_dlpack_expected expected = {desc->shape,
                                    {[TXS_DLPACK_X] = box->count[0],
                                     [TXS_DLPACK_Y] = box->count[1],
                                     [TXS_DLPACK_FACE] = faces,
                                     [TXS_DLPACK_SLICE] = box->count[2] / faces}};
    TXS_TRY(txs_dlpack_read(dlpack, &expected, out, err));
    TXS_TRY(txs_dlpack_take_format(out, desc->format, err));
    return is_written ? txs_dlpack_check_distinct(out, err) : TEXSURF_OK;
}

bool txs_dlpack_has_even_slices(const txs_dlpack *tensor)
{
    const txs_axis *faces = &tensor->axes[TXS_DLPACK_FACE];
    const txs_axis *slices = &tensor->axes[TXS_DLPACK_SLICE];
    return faces->count == 1 || slices->count == 1 ||
           slices->stride == faces->stride * (int64_t)faces->count;
}

txs_span txs_dlpack_span(const txs_dlpack *tensor)
{
    const txs_axis *axes = tensor->axes;
    const txs_axis *outer = &axes[TXS_DLPACK_FACE];
    const txs_axis *in_order[] = {&axes[TXS_DLPACK_X], &axes[TXS_DLPACK_Y],
                                  outer->count > 1 ? outer : &axes[TXS_DLPACK_SLICE]};
    txs_span span = {
        .address = tensor->address,
        .channels = (uint32_t)axes[TXS_DLPACK_CHANNEL].count,
        .stride_channel = axes[TXS_DLPACK_CHANNEL].stride,
        .low = tensor->low,
        .high = tensor->high,
    };
    int64_t tight = (int64_t)span.channels * tensor->channel_bytes;
    for (int i = 0; i < 3; i++) {
        span.stride[i] = in_order[i]->count > 1 ? in_order[i]->stride : tight;
        tight = imaxabs(span.stride[i]) * (int64_t)in_order[i]->count;
    }
    return span;
}

static texsurf_status check_rows(const txs_dlpack *tensor, const txs_span *span, texsurf_error *err)
{
    const txs_format *format = txs_format_of(tensor->format);
    uint64_t texel = (uint64_t)span->channels * tensor->channel_bytes;
    if (texel != format->block_bytes)
        return txs_fail_rule(err, TEXSURF_RULE_TENSOR_LAYOUT,
                             "the tensor has %u channels; a texture of %s reads %u: pad or slice "
                             "it to those, or copy it into an array",
                             span->channels, format->name, format->channels);
    if (span->stride_channel != tensor->channel_bytes || span->stride[0] != (int64_t)texel ||
        span->stride[1] <= 0)
        return txs_fail_rule(err, TEXSURF_RULE_TENSOR_LAYOUT,
                             "the tensor's channels, x and y are %" PRId64 ", %" PRId64
                             " and %" PRId64 " bytes apart; a texture needs %u, %" PRIu64
                             " and more than 0: make it contiguous with its channels last, or "
                             "copy it into an array",
                             span->stride_channel, span->stride[0], span->stride[1],
                             tensor->channel_bytes, texel);
    return TEXSURF_OK;
}

texsurf_status txs_dlpack_get_rows(const txs_dlpack *tensor, uint32_t slice,
                                   texsurf_pitched_desc *out, texsurf_error *err)
{
    const txs_axis *faces = &tensor->axes[TXS_DLPACK_FACE];
    const txs_axis *slices = &tensor->axes[TXS_DLPACK_SLICE];
    if (slice / faces->count >= slices->count)
        return txs_fail_rule(err, TEXSURF_RULE_LAYER_RANGE,
                             "slice is %u; the tensor has %" PRIu64 ": count from 0", slice,
                             faces->count * slices->count);
    txs_span span = txs_dlpack_span(tensor);
    TXS_TRY(check_rows(tensor, &span, err));

    uint32_t height = (uint32_t)tensor->axes[TXS_DLPACK_Y].count;
    *out =
        *TEXSURF_PITCHED_DESC(.format = tensor->format,
                              .width = (uint32_t)tensor->axes[TXS_DLPACK_X].count, .height = height,
                              .pitch = height > 1 ? (uint64_t)span.stride[1] : 0);
    out->device = span.address + slice % faces->count * (uint64_t)faces->stride +
                  slice / faces->count * (uint64_t)slices->stride;
    return TEXSURF_OK;
}

static texsurf_shape shape_of(const txs_dlpack *tensor)
{
    char slices = tensor->letters[TXS_DLPACK_SLICE];
    bool has_y = tensor->letters[TXS_DLPACK_Y];
    if (tensor->letters[TXS_DLPACK_FACE])
        return slices ? TEXSURF_SHAPE_CUBE_LAYERED : TEXSURF_SHAPE_CUBE;
    if (slices == 'l')
        return has_y ? TEXSURF_SHAPE_2D_LAYERED : TEXSURF_SHAPE_1D_LAYERED;
    if (slices)
        return TEXSURF_SHAPE_3D;
    return has_y ? TEXSURF_SHAPE_2D : TEXSURF_SHAPE_1D;
}

texsurf_status texsurf_dlpack_get_desc(const texsurf_dlpack *dlpack, texsurf_array_desc *desc,
                                       size_t size, texsurf_error *err)
{
    TXS_REQUIRE(desc, err);
    txs_dlpack tensor;
    TXS_TRY(txs_dlpack_read(dlpack, NULL, &tensor, err));
    TXS_TRY(txs_dlpack_take_format(&tensor, TEXSURF_FORMAT_NONE, err));
    if (tensor.letters[TXS_DLPACK_FACE] && tensor.axes[TXS_DLPACK_FACE].count != 6)
        return txs_fail_rule(err, TEXSURF_RULE_CUBE_FACES,
                             "the tensor's face axis has length %" PRIu64 "; a cube has 6: name "
                             "that axis l, for layers",
                             tensor.axes[TXS_DLPACK_FACE].count);

    texsurf_array_desc held =
        *TEXSURF_ARRAY_DESC(.shape = shape_of(&tensor), .format = tensor.format);
    uint32_t edge = txs_format_of(tensor.format)->block_edge;
    if (__builtin_mul_overflow(tensor.axes[TXS_DLPACK_X].count, edge, &held.width) ||
        __builtin_mul_overflow(tensor.axes[TXS_DLPACK_Y].count,
                               txs_shape_of(held.shape)->axes > 1 ? edge : 1, &held.height))
        return txs_fail_rule(err, TEXSURF_RULE_SIZE_OVERFLOW,
                             "the tensor's blocks span more than %u texels: split it", UINT32_MAX);
    *(held.shape == TEXSURF_SHAPE_3D ? &held.depth : &held.layers) =
        (uint32_t)tensor.axes[TXS_DLPACK_SLICE].count;
    return texsurf_array_desc_resolve(&held, desc, size, err);
}

static texsurf_status get_memory(const texsurf_dlpack *dlpack, void *memory, size_t size,
                                 texsurf_error *err)
{
    txs_dlpack tensor;
    TXS_TRY(txs_dlpack_read(dlpack, NULL, &tensor, err));
    if (tensor.format)
        TXS_TRY(txs_dlpack_take_format(&tensor, tensor.format, err));
    TXS_TRY(txs_dlpack_check_distinct(&tensor, err));
    if (!txs_dlpack_has_even_slices(&tensor))
        return txs_fail_rule(err, TEXSURF_RULE_TENSOR_LAYOUT,
                             "the tensor's layers are %" PRId64 " bytes apart, and its faces "
                             "%" PRId64 "; one stride must lead through both: go cube by cube",
                             tensor.axes[TXS_DLPACK_SLICE].stride,
                             tensor.axes[TXS_DLPACK_FACE].stride);

    txs_span span = txs_dlpack_span(&tensor);
    bool packed = !txs_format_has_separate_channels(txs_format_of(tensor.format));
    bool on_host = txs_dlpack_is_on_host(&tensor);
    texsurf_source source = {
        .struct_size = sizeof source,
        .channels = packed ? 0 : span.channels,
        .host = on_host ? (const void *)(uintptr_t)span.low : NULL,
        .device = on_host ? 0 : span.low,
        .size = span.high - span.low,
        .offset = span.address - span.low,
        .stride_channel = span.stride_channel,
        .stride_x = span.stride[0],
        .stride_y = span.stride[1],
        .stride_z = span.stride[2],
    };
    txs_struct_write(memory, size, &source, sizeof source);
    return TEXSURF_OK;
}

texsurf_status texsurf_dlpack_get_source(const texsurf_dlpack *dlpack, texsurf_source *source,
                                         size_t size, texsurf_error *err)
{
    TXS_REQUIRE(source, err);
    return get_memory(dlpack, source, size, err);
}

texsurf_status texsurf_dlpack_get_target(const texsurf_dlpack *dlpack, texsurf_target *target,
                                         size_t size, texsurf_error *err)
{
    TXS_REQUIRE(target, err);
    return get_memory(dlpack, target, size, err);
}
