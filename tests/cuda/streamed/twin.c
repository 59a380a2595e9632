/*
 * The double runs no kernels, but its memory is the host's. So the linker sends the library's
 * launches here, where the CPU does their work, and a whole streamed call runs without a GPU.
 */
#include "cuda/ops/resample_kernel.h"
#include "cuda/streamed/streamed.h"
#include "host/image/strided.h"
#include "host/resample/resample.h"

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
