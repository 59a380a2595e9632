/* Splitting a mip chain into launches of the kernels in ptx/mips.cu. */
#include "core/region.h"
#include "cuda/resources.h"
#include "jobs.h"

#include <stdio.h>

/* Levels for one launch of mips_any, by the number of axes: each doubles a tile's rim. */
static const unsigned tiled_levels[] = {[1] = 6, [2] = 3, [3] = 2};

typedef struct module_name {
    char text[32];
} module_name;

static module_name module_for(texsurf_format format)
{
    const txs_format *row = txs_format_of(format);
    bool is_signed = row->number == TEXSURF_NUMBER_SNORM || row->number == TEXSURF_NUMBER_SINT;
    const char *kind = is_signed ? "sint" : "uint";
    if (row->number == TEXSURF_NUMBER_FLOAT)
        kind = "real";
    else if (row->srgb)
        kind = "srgb";
    else if (row->channel_bits == 0)
        kind = "packed";

    module_name name;
    snprintf(name.text, sizeof name.text, "mips-%s-%u-%u.ptx", kind,
             8 * row->block_bytes / row->channels, row->channels);
    return name;
}

/* Plan a launch of mips_even, if it can write two levels or more. job->levels is the most. */
static bool plan_even(txs_mips_job *job, uint32_t texel_bytes, txs_builtin_launch *launch)
{
    unsigned run = texel_bytes < 4 ? 16 / texel_bytes : 4;
    unsigned levels =
        (unsigned)__builtin_ctz(job->size[0] | job->size[1] | 1U << TXS_MIPS_EVEN_LEVELS);
    if (levels > job->levels)
        levels = job->levels;
    if (levels < 2 || job->access == TXS_ACCESS_VOLUME || job->size[0] % run != 0)
        return false;

    job->levels = levels;
    launch->kernel = "mips_even";
    launch->grid[0] = (unsigned)txs_groups(job->size[0], TXS_MIPS_EVEN_SIDE * run);
    launch->grid[1] = (unsigned)txs_groups(job->size[1], TXS_MIPS_EVEN_SIDE * 4);
    launch->block[0] = launch->block[1] = TXS_MIPS_EVEN_SIDE;
    return true;
}

/* The most texels of the first level written that a tile of the last one depends on. */
static uint64_t kept_texels(const txs_mips_job *job)
{
    uint64_t texels = 1;
    for (int axis = 0; axis < 3; axis++) {
        unsigned size = txs_level_size(job->size[axis], 1);
        unsigned shift = job->levels - 1;
        unsigned needed = (job->tile[axis] << shift) + (size & ((1U << shift) - 1));
        texels *= needed < size ? needed : size;
    }
    return texels;
}

static void plan_any(txs_mips_job *job, txs_builtin_launch *launch)
{
    unsigned axes = 0;
    uint64_t first_level_texels = 1;
    for (int axis = 0; axis < 3; axis++) {
        axes += job->size[axis] > 1;
        first_level_texels *= txs_level_size(job->size[axis], 1);
        job->tile[axis] = 1;
    }
    /* Once a block can keep a whole level, it finishes the chain. */
    unsigned most =
        first_level_texels > TXS_MIPS_ANY_TEXELS ? tiled_levels[axes] : TXS_MIPS_MAX_LEVELS;
    if (job->levels > most)
        job->levels = most;

    /* Grow the tile on each axis in turn, for as long as it fits. */
    for (int axis = 0, stuck = 0; stuck < 3; axis = (axis + 1) % 3) {
        unsigned before = job->tile[axis];
        job->tile[axis] *= 2;
        bool grew = before < txs_level_size(job->size[axis], job->levels) &&
                    kept_texels(job) <= TXS_MIPS_ANY_TEXELS;
        job->tile[axis] = grew ? job->tile[axis] : before;
        stuck = grew ? 0 : stuck + 1;
    }

    launch->kernel = "mips_any";
    for (int axis = 0; axis < (job->access == TXS_ACCESS_VOLUME ? 3 : 2); axis++)
        launch->grid[axis] =
            (unsigned)txs_groups(txs_level_size(job->size[axis], job->levels), job->tile[axis]);
    launch->block[0] = TXS_MIPS_THREADS;
}

static texsurf_status generate(texsurf_array *array, const texsurf_mips *mips, CUstream stream,
                               texsurf_error *err)
{
    const txs_format *format = txs_format_of(array->desc.format);
    uint32_t faces = txs_shape_of(array->desc.shape)->faces;
    module_name module = module_for(array->desc.format);

    uint32_t last = mips->from_level + mips->levels;
    for (uint32_t level = mips->from_level; level < last;) {
        texsurf_array_desc above = txs_desc_of_level(&array->desc, level);
        txs_mips_job job = {
            .size = {above.width, above.height, above.depth},
            .levels = last - level,
            .access = txs_surface_access(above.shape),
            .first_slice = mips->layer * faces,
            .snorm = format->number == TEXSURF_NUMBER_SNORM,
        };
        txs_builtin_launch launch = {
            .module = module.text, .grid = {1, 1, mips->layers * faces}, .block = {1, 1, 1}};
        if (!plan_even(&job, format->block_bytes, &launch))
            plan_any(&job, &launch);

        for (uint32_t i = 0; i <= job.levels; i++)
            TXS_TRY(txs_array_get_surface(array, level + i, &job.surfaces[i], err));
        TXS_TRY(txs_builtin_run(array->base.context, &launch, &job, stream, err));
        level += job.levels;
    }
    return TEXSURF_OK;
}

texsurf_status texsurf_array_generate_mips(texsurf_array *array, const texsurf_mips *mips,
                                           struct CUstream_st *stream, texsurf_error *err)
{
    TXS_REQUIRE(array, err);
    texsurf_mips range;
    TXS_TRY(txs_mips_resolve(&array->desc, mips, &range, err));
    if (range.levels == 0)
        return TEXSURF_OK;
    TXS_TRY(txs_check_surface(&(txs_checker){.err = err}, &array->desc, range.from_level));

    txs_scope scope;
    TXS_TRY(txs_enter_stream(array->base.context, stream, &scope, err));
    texsurf_status status = generate(array, &range, stream, err);
    txs_leave(&scope);
    return status;
}
