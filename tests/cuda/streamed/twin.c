/*
 * The double runs no kernels, but its memory is the host's. So the linker sends the library's
 * launches here, where the CPU does their work, and a whole streamed call runs without a GPU.
 */
#include "cuda/ops/resample_kernel.h"
#include "cuda/streamed/streamed.h"
#include "host/image/channel.h"
#include "host/image/strided.h"
#include "host/resample/resample.h"
#include "host/sampler/border.h"
#include "resample/linear.h"

#include <float.h>
#include <math.h>

__attribute__((constructor)) static void announce(void)
{
    kernels_are_twins = true;
}

static texsurf_image *new_image(const txs_resample_plan *plan, texsurf_format format,
                                const uint32_t count[3], txs_texels *texels, txs_span *span)
{
    texsurf_image *image;
    ASSERT_OK(texsurf_image_create(
        TEXSURF_ARRAY_DESC(.shape = plan ? plan->texture.seen.shape : TEXSURF_SHAPE_3D,
                           .format = format, .width = count[0], .height = count[1],
                           .depth = plan && plan->layered ? 1 : count[2],
                           .layers = plan && plan->layered ? count[2] : 1),
        &image, &err));
    *texels = txs_texels_of_format(format, count);
    *span = txs_span_tight((uintptr_t)texsurf_image_get_data(image, 0), texels);
    return image;
}

/* It leaves NaN behind, so that no later brick gets by on what this one uploaded. */
static texsurf_image *take_source(const txs_resample_plan *plan, const txs_span *source)
{
    const uint32_t *size = plan->size;
    txs_texels texels;
    txs_span tight;
    texsurf_image *image = new_image(
        plan, plan->source_format,
        (uint32_t[]){size[0], size[1], size[2] * plan->texture.seen.layers}, &texels, &tight);
    txs_copy_strided(&tight, source, &texels);
    memset((void *)(uintptr_t)source->low, 0xFF, source->high - source->low);
    return image;
}

static float given_column(const txs_span *coords, const uint32_t at[3], uint32_t column)
{
    uint64_t first = txs_span_at(coords, at[0], at[1], at[2]);
    return *(const float *)((const char *)(uintptr_t)first + column * coords->stride_channel);
}

static float linear_coordinate(const txs_resample_plan *plan, const txs_operand *coords,
                               const uint32_t at[3], uint32_t axis)
{
    if (coords) {
        float given = given_column(&coords->span, at, axis);
        bool is_border = isnan(given) && plan->address[axis] == TEXSURF_ADDRESS_BORDER;
        return is_border ? -FLT_MAX : given * (float)plan->scale[axis];
    }
    const double *row = plan->matrix[axis];
    const txs_whole_axis *whole = plan->whole;
    return txs_float_map((float[]){(float)row[0], (float)row[1], (float)row[2], (float)row[3]},
                         (int)at[0] + whole[0].box_origin, (int)at[1] + whole[1].box_origin,
                         (int)at[2] + whole[2].box_origin);
}

/* The CPU's resampling has no parts for this filter, so this walks the kernel's own arithmetic. */
static void blend_linear_texel(const txs_resample_plan *plan, const texsurf_image *source,
                               const txs_operand *coords, const uint32_t at[3], unsigned char *out)
{
    txs_linear_taps along[3] = {0};
    for (uint32_t axis = 0; axis < plan->axes; axis++)
        along[axis] =
            txs_find_linear_taps(plan->whole[axis], (int)plan->size[axis], plan->address[axis],
                                 linear_coordinate(plan, coords, at, axis));
    if (plan->layered) {
        double layer = coords ? (double)given_column(&coords->span, at, plan->axes) -
                                    plan->request.source_origin[2]
                              : at[2];
        along[2].texels[0] = (int)fmin(fmax(layer, 0), plan->texture.seen.layers - 1);
    }

    const txs_format *format = txs_format_of(plan->source_format);
    txs_storage storage = txs_storage_of(format);
    for (uint32_t channel = 0; channel < format->channels; channel++) {
        uint32_t inputs[8];
        for (int tap = 0; tap < 8; tap++) {
            int x = along[0].texels[tap & 1], y = along[1].texels[tap >> 1 & 1];
            int z = along[2].texels[tap >> 2];
            size_t index = ((size_t)z * plan->size[1] + (size_t)y) * plan->size[0] + (size_t)x;
            inputs[tap] = (x | y | z) < 0
                              ? txs_border_channel(storage, channel, &plan->border[channel])
                              : txs_filter_input(storage, channel,
                                                 (uint32_t)txs_load_code(
                                                     storage, texsurf_image_get_data(source, 0),
                                                     index, format->channels, channel));
        }
        double value = texsurf_bits_to_float(txs_blend_linear_taps(
            storage, channel, inputs,
            (int32_t[]){along[0].fraction, along[1].fraction, along[2].fraction}));
        txs_channel written = txs_channel_of(plan->target.format, channel, TXS_BY_VALUE);
        txs_channel_write(&written, out, 1, &value, &(txs_losses){0});
    }
}

static void blend_linear_part(const txs_resample_plan *plan, const texsurf_image *source,
                              const txs_operand *coords, const txs_span *target)
{
    const uint32_t *count = plan->target.count;
    for (uint32_t i = 0; i < count[0] * count[1] * count[2]; i++) {
        const uint32_t at[] = {i % count[0], i / count[0] % count[1], i / count[0] / count[1]};
        blend_linear_texel(plan, source, coords, at,
                           (unsigned char *)(uintptr_t)txs_span_at(target, at[0], at[1], at[2]));
    }
}

static texsurf_status resample(const txs_resample_plan *plan, const txs_operand *source,
                               const txs_operand *coords, const txs_operand *target)
{
    txs_resample_plan own = *plan;
    const txs_span *given = coords ? &coords->span : &(txs_span){0};
    texsurf_source memory =
        *TEXSURF_SOURCE(.host = (void *)(uintptr_t)given->address, .size = given->high - given->low,
                        .stride_channel = given->stride_channel, .stride_x = given->stride[0],
                        .stride_y = given->stride[1], .stride_z = given->stride[2]);
    own.request.coords = coords ? &memory : NULL;

    txs_texels texels;
    txs_span tight;
    texsurf_image *from = take_source(plan, &source->span);
    texsurf_image *to = new_image(NULL, plan->target.format, plan->target.count, &texels, &tight);
    if (plan->filter == TEXSURF_FILTER_LINEAR)
        blend_linear_part(plan, from, coords, &tight);
    else
        ASSERT_OK(txs_resample_tightly(&own, from, texsurf_image_get_data(to, 0), &err));
    txs_copy_strided(&target->span, &tight, &texels);
    texsurf_image_release(from);
    texsurf_image_release(to);
    return TEXSURF_OK;
}

/* A prefilter may launch a blending, whose work the CPU's prefilter includes. */
static bool is_prefiltering;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): the linker names them. */
__typeof__(txs_launch_resampling) __wrap_txs_launch_resampling, __real_txs_launch_resampling,
    __wrap_txs_launch_blending, __real_txs_launch_blending;
__typeof__(txs_launch_prefilter) __wrap_txs_launch_prefilter, __real_txs_launch_prefilter;

texsurf_status __wrap_txs_launch_resampling(texsurf_context *context, const txs_resample_plan *plan,
                                            const txs_operand *source, const txs_operand *coords,
                                            const txs_operand *target, CUstream stream,
                                            texsurf_error *failure)
{
    TXS_TRY(__real_txs_launch_resampling(context, plan, source, coords, target, stream, failure));
    return resample(plan, source, coords, target);
}

texsurf_status __wrap_txs_launch_blending(texsurf_context *context, const txs_resample_plan *plan,
                                          const txs_operand *source, const txs_operand *coords,
                                          const txs_operand *target, CUstream stream,
                                          texsurf_error *failure)
{
    TXS_TRY(__real_txs_launch_blending(context, plan, source, coords, target, stream, failure));
    return is_prefiltering ? TEXSURF_OK : resample(plan, source, coords, target);
}

texsurf_status __wrap_txs_launch_prefilter(texsurf_context *context, const txs_resample_plan *plan,
                                           const txs_operand *source, const txs_operand *target,
                                           CUstream stream, texsurf_error *failure)
{
    is_prefiltering = true;
    texsurf_status status =
        __real_txs_launch_prefilter(context, plan, source, target, stream, failure);
    is_prefiltering = false;
    TXS_TRY(status);
    texsurf_sampler sampler =
        *TEXSURF_SAMPLER(.address_x = plan->address[0], .address_y = plan->address[1],
                         .address_z = plan->address[2]);
    memcpy(sampler.border, given_border, sizeof sampler.border);
    txs_texels texels;
    txs_span tight;
    texsurf_image *from = take_source(plan, &source->span);
    texsurf_image *to = new_image(plan, plan->target.format, plan->target.count, &texels, &tight);
    ASSERT_OK(texsurf_image_prefilter(
        to, from, &sampler,
        TEXSURF_PREFILTERING(.alpha = plan->request.alpha, .transfer = plan->request.transfer),
        &err));
    txs_copy_strided(&target->span, &tight, &texels);
    texsurf_image_release(from);
    texsurf_image_release(to);
    return TEXSURF_OK;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */
