/* Reading a DLTensor: its memory, and the meaning of each axis. */
#include "core/base/abi.h"
#include "core/dlpack/dlpack.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_DIMENSIONS = 16
};

typedef struct letters {
    char text[MAX_DIMENSIONS + 1];
} letters;

static const char *const axis_names[TXS_DLPACK_AXES] = {"channel", "x", "y", "face", "z or layer"};

/* -1 for a letter that names none. */
static int axis_of(char letter)
{
    static const char in_order[] = "cxyfz";
    const char *found = strchr(in_order, letter == 'l' ? 'z' : letter);
    return found ? (int)(found - in_order) : -1;
}

static texsurf_status check_header(const txs_dl_tensor *given, texsurf_error *err)
{
    if (given->device_type != TXS_DL_CPU && given->device_type != TXS_DL_CUDA &&
        given->device_type != TXS_DL_CUDA_HOST && given->device_type != TXS_DL_CUDA_MANAGED)
        return txs_fail_rule(err, TEXSURF_RULE_TENSOR_DEVICE,
                             "the tensor's device_type is %d; it can be kDLCPU, kDLCUDA, "
                             "kDLCUDAHost or kDLCUDAManaged: move it there, and of a "
                             "DLManagedTensorVersioned pass the dl_tensor",
                             given->device_type);
    if (given->ndim < 1 || given->ndim > MAX_DIMENSIONS)
        return txs_fail_rule(err, TEXSURF_RULE_TENSOR_AXES,
                             "the tensor's ndim is %d; it can be 1 to %d: reshape it", given->ndim,
                             MAX_DIMENSIONS);
    if (!given->shape)
        return txs_fail_null(err, "the tensor's shape");
    for (int i = 0; i < given->ndim; i++) {
        if (given->shape[i] < 1)
            return txs_fail_rule(err, TEXSURF_RULE_SIZE_ZERO,
                                 "the tensor's shape[%d] is %" PRId64 "; every axis needs a "
                                 "length of at least 1: leave empty tensors out",
                                 i, given->shape[i]);
        if (given->shape[i] > UINT32_MAX)
            return txs_fail_rule(err, TEXSURF_RULE_SIZE_OVERFLOW,
                                 "the tensor's shape[%d] is %" PRId64 "; an axis can be %u long: "
                                 "split the tensor",
                                 i, given->shape[i], UINT32_MAX);
    }
    if (given->lanes == 0 || given->bits == 0 ||
        given->bits % (given->code == TXS_DL_COMPLEX ? 16 : 8))
        return txs_fail_rule(err, TEXSURF_RULE_TENSOR_TYPE,
                             "the tensor's dtype has %u lanes of %u bits; a channel is made of "
                             "whole bytes: convert it",
                             given->lanes, given->bits);
    return given->data ? TEXSURF_OK : txs_fail_null(err, "the tensor's data");
}

static letters spell(const char *axes, bool with_channels)
{
    letters result;
    snprintf(result.text, sizeof result.text, "%s%s", axes, with_channels ? "c" : "");
    return result;
}

/* As in NPY files. Empty if there are too many. */
static letters guess_alone(const txs_dl_tensor *given)
{
    static const char *const by_count[] = {"", "x", "yx", "zyx"};
    bool channels = given->ndim > 3 || (given->ndim == 3 && given->shape[2] <= 4);
    size_t count = (size_t)given->ndim - channels;
    return count < TXS_COUNT(by_count) ? spell(by_count[count], channels) : (letters){""};
}

static bool has_lengths(const txs_dl_tensor *given, const char *axes,
                        const txs_dlpack_expected *expected)
{
    for (size_t i = 0; axes[i]; i++) {
        if ((uint64_t)given->shape[i] != expected->counts[axis_of(axes[i])])
            return false;
    }
    return true;
}

/* The reading that fits the region; or else the first of the right length, to name the fault by. */
static letters guess_for_copy(const txs_dl_tensor *given, const txs_dlpack_expected *expected)
{
    static const char *const by_shape[] = {
        [TEXSURF_SHAPE_1D] = "x",
        [TEXSURF_SHAPE_2D] = "yx",
        [TEXSURF_SHAPE_3D] = "zyx",
        [TEXSURF_SHAPE_1D_LAYERED] = "lx",
        [TEXSURF_SHAPE_2D_LAYERED] = "lyx",
        [TEXSURF_SHAPE_CUBE] = "fyx",
        [TEXSURF_SHAPE_CUBE_LAYERED] = "lfyx",
    };
    letters nearest = {""};
    for (const char *axes = by_shape[expected->shape]; *axes; axes++) {
        int spare = given->ndim - (int)strlen(axes);
        if (spare == 0 || spare == 1) {
            if (has_lengths(given, axes, expected))
                return spell(axes, spare);
            nearest = *nearest.text ? nearest : spell(axes, spare);
        }
        if (expected->counts[axis_of(*axes)] != 1)
            break;
    }
    return nearest;
}

static texsurf_status refuse_overflow(texsurf_error *err)
{
    return txs_fail_rule(err, TEXSURF_RULE_SIZE_OVERFLOW,
                         "the tensor reaches past an end of the address space: check its strides, "
                         "which count elements, and its byte_offset");
}

/*
 * False if the bytes that the whole axis steps over overflow. The stride itself wraps as addresses
 * do: CuPy divides a negative one by the element's size as if it were unsigned.
 */
static bool stride_in_bytes(const txs_dl_tensor *given, int dimension, int64_t *out)
{
    int64_t whole;
    bool overflow = false;
    *out = given->bits / 8 * given->lanes;
    if (given->strides && given->shape[dimension] > 1)
        *out = (int64_t)((uint64_t)*out * (uint64_t)given->strides[dimension]);
    for (int i = dimension + 1; !given->strides && i < given->ndim; i++)
        overflow |= __builtin_mul_overflow(*out, given->shape[i], out);
    return !overflow && !__builtin_mul_overflow(*out, given->shape[dimension], &whole);
}

static texsurf_status assign_axes(txs_dlpack *tensor, const char *axes, texsurf_error *err)
{
    const txs_dl_tensor *given = &tensor->given;
    if (strlen(axes) != (size_t)given->ndim)
        return txs_fail_rule(err, TEXSURF_RULE_TENSOR_AXES,
                             "axes has %zu letters; the tensor has %d axes: give one for each",
                             strlen(axes), given->ndim);
    for (int i = 0; i < given->ndim; i++) {
        if (axes[i] == '1' && given->shape[i] == 1)
            continue;
        int axis = axis_of(axes[i]);
        if (axis < 0 || tensor->letters[axis])
            return txs_fail_rule(err, TEXSURF_RULE_TENSOR_AXES,
                                 "axes[%d], for an axis of length %" PRId64 ", %s: use x, y, z or "
                                 "l, f and c once each, and 1 for other axes of length 1",
                                 i, given->shape[i], axis < 0 ? "names none" : "names one again");
        tensor->letters[axis] = axes[i];
        tensor->axes[axis].count = (uint64_t)given->shape[i];
        if (!stride_in_bytes(given, i, &tensor->axes[axis].stride))
            return refuse_overflow(err);
    }
    return TEXSURF_OK;
}

static texsurf_status take_lanes(txs_dlpack *tensor, texsurf_error *err)
{
    uint32_t parts = tensor->given.code == TXS_DL_COMPLEX ? 2 : 1;
    uint32_t lanes = tensor->given.lanes * parts;
    txs_axis *channels = &tensor->axes[TXS_DLPACK_CHANNEL];
    tensor->channel_bytes = tensor->given.bits / 8U / parts;
    if (lanes > 1 && channels->count > 1)
        return txs_fail_rule(err, TEXSURF_RULE_TENSOR_AXES,
                             "the tensor's elements hold %u channels each, and an axis %" PRIu64
                             " more; only one can be the channels: name that axis otherwise",
                             lanes, channels->count);
    if (channels->count == 1)
        *channels = (txs_axis){channels->name, lanes, tensor->channel_bytes};
    return TEXSURF_OK;
}

static texsurf_status check_lengths(const txs_dlpack *tensor, const char *axes,
                                    txs_dlpack_expected expected, texsurf_error *err)
{
    if (!tensor->letters[TXS_DLPACK_FACE]) {
        expected.counts[TXS_DLPACK_SLICE] *= expected.counts[TXS_DLPACK_FACE];
        expected.counts[TXS_DLPACK_FACE] = 1;
    }
    for (int axis = TXS_DLPACK_X; axis < TXS_DLPACK_AXES; axis++) {
        if (tensor->axes[axis].count != expected.counts[axis])
            return txs_fail_rule(err, TEXSURF_RULE_TENSOR_SHAPE,
                                 "read as \"%s\", the tensor's %s axis has length %" PRIu64 "; the "
                                 "region's has %" PRIu64 ": slice it, give a region, or name its "
                                 "axes",
                                 axes, axis_names[axis], tensor->axes[axis].count,
                                 expected.counts[axis]);
    }
    return TEXSURF_OK;
}

static texsurf_status find_extent(txs_dlpack *tensor, texsurf_error *err)
{
    int64_t before;
    int64_t after;
    if (!txs_axes_measure(tensor->axes, TXS_DLPACK_AXES, tensor->channel_bytes, &before, &after) ||
        __builtin_add_overflow((uintptr_t)tensor->given.data, tensor->given.byte_offset,
                               &tensor->address) ||
        __builtin_sub_overflow(tensor->address, before, &tensor->low) ||
        __builtin_add_overflow(tensor->address, after, &tensor->high))
        return refuse_overflow(err);
    return TEXSURF_OK;
}

texsurf_status txs_dlpack_read(const texsurf_dlpack *dlpack, const txs_dlpack_expected *expected,
                               txs_dlpack *out, texsurf_error *err)
{
    TXS_REQUIRE(dlpack, err);
    texsurf_dlpack given;
    TXS_TRY(TXS_STRUCT_READ(&given, dlpack, err));
    if (!given.tensor)
        return txs_fail_null(err, "dlpack.tensor");
    if (given.format)
        TXS_TRY(txs_check_format(&(txs_checker){.err = err}, "dlpack.format", given.format));

    *out = (txs_dlpack){.format = given.format};
    memcpy(&out->given, given.tensor, sizeof out->given);
    TXS_TRY(check_header(&out->given, err));
    for (int axis = 0; axis < TXS_DLPACK_AXES; axis++)
        out->axes[axis] = (txs_axis){axis_names[axis], 1, 0};

    letters guess = expected ? guess_for_copy(&out->given, expected) : guess_alone(&out->given);
    if (!given.axes && !*guess.text)
        return txs_fail_rule(err, TEXSURF_RULE_TENSOR_AXES,
                             "the tensor has %d axes, which have no usual meaning here: name them "
                             "in axes, with 1 for each spare one of length 1",
                             out->given.ndim);
    const char *axes = given.axes ? given.axes : guess.text;
    TXS_TRY(assign_axes(out, axes, err));
    TXS_TRY(take_lanes(out, err));
    if (expected)
        TXS_TRY(check_lengths(out, axes, *expected, err));
    return find_extent(out, err);
}
