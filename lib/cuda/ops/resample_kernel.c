#include "cuda/ops/resample_kernel.h"

#include "cuda/resource/kept_texture.h"
#include "resample/job.h"

#include <stdio.h>

/* What texsurf::number adds to texsurf_number. */
enum {
    KIND_SRGB = TEXSURF_NUMBER_FLOAT + 1,
    KIND_RGB10A2
};

/* A kernel, and the tiles of the target that it makes. */
typedef struct choice {
    const char *family;
    const char *kernel;
    unsigned tile[3];
    unsigned blocks; /* Rows of TXS_RESAMPLE_THREADS for each tile; 0 is a thread for each texel. */
    bool loads;      /* It is faster with a surface on the source. */
} choice;

txs_module_name txs_resampling_module(const char *family, texsurf_format texels)
{
    txs_module_name name;
    if (texels == TEXSURF_FORMAT_RGBA8_SRGB)
        snprintf(name.text, sizeof name.text, "resample/%s-srgb.ptx", family);
    else
        snprintf(name.text, sizeof name.text, "resample/%s-%u.ptx", family,
                 txs_format_of(txs_float_format_for(texels))->channels);
    return name;
}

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

static texsurf_status describe_operand(const txs_operand *operand, txs_resample_operand *out,
                                       texsurf_error *err)
{
    *out = (txs_resample_operand){.base = operand->span.address + operand->kernel_offset,
                                  .stride_channel = operand->span.stride_channel,
                                  .access = TXS_ACCESS_MEMORY};
    for (int axis = 0; axis < 3; axis++) {
        out->stride[axis] = operand->span.stride[axis];
        out->origin[axis] = (int)operand->origin[axis];
    }
    if (!operand->array)
        return TEXSURF_OK;
    out->access = txs_surface_access(operand->array->desc.shape);
    return txs_array_get_surface(operand->array, operand->level, &out->base, err);
}

static bool takes_wide_stores(const txs_resample_operand *operand)
{
    if (operand->access != TXS_ACCESS_MEMORY)
        return operand->access == TXS_ACCESS_VOLUME && operand->origin[0] % 4 == 0;
    return operand->stride[0] == sizeof(float) &&
           (operand->base | (uint64_t)(operand->stride[1] | operand->stride[2])) % 16 == 0;
}

static void describe_formats(const txs_resample_plan *plan, txs_resample_job *job)
{
    const txs_format *format = txs_format_of(plan->target.format);
    job->bits = 8 * format->block_bytes / format->channels;
    job->kind = format->srgb                               ? KIND_SRGB
                : format->encoding == TXS_ENCODING_RGB10A2 ? KIND_RGB10A2
                                                           : format->number;
    for (int channel = 0; channel < 4; channel++) {
        double border = plan->border[channel];
        job->border[channel] = txs_format_is_integer(format)
                                   ? texsurf_bits_to_float((uint32_t)(int64_t)border)
                                   : (float)border;
    }
}

static void describe_geometry(const txs_resample_plan *plan, txs_resample_job *job)
{
    job->shape = plan->texture.seen.shape - TEXSURF_SHAPE_1D;
    job->first_layer = plan->request.layer;
    job->last_layer = plan->texture.seen.layers - 1;
    for (int axis = 0; axis < 3; axis++) {
        job->size[axis] = (int)plan->size[axis];
        job->count[axis] = (int)plan->target.count[axis];
        job->address[axis] = plan->address[axis];
        job->texel_size[axis] = plan->texture.sampler.normalized ? 1 / (float)plan->size[axis] : 1;
        job->scale[axis] = plan->scale[axis];
        job->float_scale[axis] = (float)plan->scale[axis];
        for (int column = 0; column < 4; column++) {
            job->matrix[axis][column] = plan->matrix[axis][column];
            job->float_matrix[axis][column] = (float)plan->matrix[axis][column];
        }
    }
}

/* Whether the taps of every tile lie within the box that cubic_tiles keeps. */
static bool tiles_fit_box(const txs_resample_plan *plan)
{
    for (int axis = 0; axis < 3; axis++) {
        double reach = 0.01; /* For rounding. */
        for (int column = 0; column < 3; column++)
            reach += __builtin_fabs(plan->matrix[axis][column]) * (TXS_CUBIC_TILE - 1);
        if (reach > TXS_CUBIC_BOX - 4)
            return false;
    }
    return true;
}

/* Tiles are compact, for the texture cache, as far as the target's shape allows. */
static choice choose_general(const txs_resample_plan *plan)
{
    static const char *const kernels[] = {
        [TEXSURF_FILTER_NEAREST] = "resample_nearest",
        [TEXSURF_FILTER_LINEAR] = "resample_linear",
        [TEXSURF_FILTER_EXACT] = "resample_exact",
        [TEXSURF_FILTER_CUBIC] = "resample_cubic",
    };
    const uint32_t *count = plan->target.count;
    bool integer = txs_format_is_integer(txs_format_of(plan->target.format));
    unsigned depth = plan->axes == 3 && count[2] >= 4 ? 4 : 1;
    unsigned height = count[1] < 4 ? 1 : depth > 1 ? 4 : 8;
    return (choice){.family = plan->filter == TEXSURF_FILTER_CUBIC ? "cubic" : "resample",
                    .kernel = integer ? "resample_integers" : kernels[plan->filter],
                    .tile = {TXS_RESAMPLE_THREADS / height / depth, height, depth}};
}

static choice choose(const txs_resample_plan *plan)
{
    const uint32_t *count = plan->target.count;
    bool plain_volume = plan->axes == 3 && !plan->request.coords && count[1] >= 4 &&
                        count[2] >= 4 && txs_format_of(plan->target.format)->channels == 1;
    if (plain_volume && plan->filter == TEXSURF_FILTER_CUBIC && tiles_fit_box(plan))
        return (choice){.family = "cubic",
                        .kernel = "cubic_tiles",
                        .tile = {TXS_CUBIC_TILE, TXS_CUBIC_TILE, TXS_CUBIC_TILE},
                        .blocks = 1,
                        .loads = true};
    if (plain_volume && plan->filter == TEXSURF_FILTER_LINEAR &&
        plan->target.format == TEXSURF_FORMAT_R32F)
        return (choice){.family = "resample",
                        .kernel = "linear_tiles",
                        .tile = {TXS_LINEAR_TILE, TXS_LINEAR_TILE, TXS_LINEAR_TILE},
                        .blocks = TXS_LINEAR_BLOCKS};
    return choose_general(plan);
}

static texsurf_status shape_launch(const choice *choice, txs_resample_job *job,
                                   txs_builtin_launch *launch, texsurf_error *err)
{
    uint64_t blocks = choice->blocks ? choice->blocks : 1;
    for (int axis = 0; axis < 3; axis++) {
        job->tiles[axis] = (unsigned)txs_divide_up((uint64_t)job->count[axis], choice->tile[axis]);
        blocks *= job->tiles[axis];
        launch->grid[axis] = 1;
        launch->block[axis] = choice->blocks ? 1 : choice->tile[axis];
    }
    if (blocks > INT32_MAX)
        return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_EXTENT,
                             "the target is %dx%dx%d, which takes %" PRIu64 " blocks of threads; a "
                             "launch has %d: work in parts",
                             job->count[0], job->count[1], job->count[2], blocks, INT32_MAX);
    launch->grid[0] = (unsigned)blocks;
    if (choice->blocks)
        launch->block[0] = TXS_RESAMPLE_THREADS;
    return TEXSURF_OK;
}

texsurf_status txs_launch_resampling(const txs_resample_plan *plan, texsurf_array *source,
                                     const txs_operand *coords, const txs_operand *target,
                                     CUstream stream, texsurf_error *err)
{
    txs_resample_job job = {0};
    describe_formats(plan, &job);
    describe_geometry(plan, &job);
    if (coords)
        TXS_TRY(describe_operand(coords, &job.coords, err));
    TXS_TRY(describe_operand(target, &job.target, err));
    job.wide = takes_wide_stores(&job.target);

    choice choice = choose(plan);
    TXS_TRY(txs_array_get_texture(source, &plan->texture, &job.texture, err));
    if (choice.loads && source->desc.format == TEXSURF_FORMAT_R32F &&
        source->desc.flags & TEXSURF_ARRAY_SURFACE)
        TXS_TRY(txs_array_get_surface(source, plan->request.level, &job.surface, err));

    txs_module_name module = txs_resampling_module(choice.family, source->desc.format);
    txs_builtin_launch launch = {.module = module.text, .kernel = choice.kernel};
    TXS_TRY(shape_launch(&choice, &job, &launch, err));
    return txs_builtin_run(source->base.context, &launch, &job, stream, err);
}
