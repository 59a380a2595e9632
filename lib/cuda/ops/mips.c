/* Splitting a mip chain into launches of the kernels in ptx/mips/mips.cu. */
#include "core/model/region.h"
#include "cuda/resource/resources.h"
#include "jobs.h"

#include <texsurf/texel.h>

#include <stdio.h>

enum {
    /* Levels this small wait on latency: more blocks or levels are worth the rims that they add. */
    MOST_DEEP_TEXELS = 1 << 20,
    MOST_SPREAD_TEXELS = 1 << 17,
};

/* Levels for one launch of mips_general, by the number of axes: each doubles a tile's rim. */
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
    else if (row->encoding == TXS_ENCODING_RGB10A2)
        kind = "packed";

    module_name name;
    snprintf(name.text, sizeof name.text, "mips/mips-%s-%u-%u.ptx", kind,
             8 * row->block_bytes / row->channels, row->channels);
    return name;
}

/* How many levels an even kernel can write from the job's level `top`, if it takes `most`. */
static unsigned even_levels(const txs_mips_job *job, unsigned top, unsigned run, unsigned most)
{
    unsigned sides = job->size[0] | job->size[1];
    if (job->access == TXS_ACCESS_VOLUME)
        sides |= job->size[2];
    unsigned levels = TXS_MIN((unsigned)__builtin_ctz(sides), job->levels) - top;
    return (job->size[0] >> top) % run == 0 ? TXS_MIN(levels, most) : 0;
}

/* Each plan takes job->levels as the most to write, and leaves there what the launch writes. */
static bool plan_even_volume(txs_mips_job *job, unsigned run, txs_builtin_launch *launch)
{
    unsigned levels = even_levels(job, 0, run, TXS_MIPS_VOLUME_LEVELS);
    if (levels == 0)
        return false;

    job->levels = levels;
    launch->kernel = "mips_even_volume";
    for (int axis = 0; axis < 3; axis++) {
        launch->block[axis] = axis == 0 ? TXS_MIPS_VOLUME_ACROSS : TXS_MIPS_VOLUME_SIDE;
        launch->grid[axis] = (unsigned)txs_divide_up(
            job->size[axis], (uint64_t)launch->block[axis] * (axis == 0 ? run : 2));
    }
    return true;
}

static bool plan_even_planes(txs_mips_job *job, unsigned run, txs_builtin_launch *launch)
{
    unsigned levels = even_levels(job, 0, run, TXS_MIPS_PLANE_LEVELS);
    if (levels < 2)
        return false;
    launch->kernel = "mips_even_planes";
    launch->grid[0] = (unsigned)txs_divide_up(job->size[0] / run, TXS_MIPS_PLANE_SIDE);
    launch->grid[1] = (unsigned)txs_divide_up(job->size[1] / 4, TXS_MIPS_PLANE_SIDE);
    launch->block[0] = launch->block[1] = TXS_MIPS_PLANE_SIDE;

    /*
     * The last block can go on, if one tile is left. It needs a counter that no other launch is
     * using: the handle of the level in between is unique, and as a rule a small number. Layers
     * share that handle, and other streams may be building them.
     */
    bool one_tile_left = job->access == TXS_ACCESS_PLANE &&
                         job->size[0] >> levels <= TXS_MIPS_PLANE_SIDE * run &&
                         job->size[1] >> levels <= TXS_MIPS_PLANE_SIDE * 4;
    if (levels == TXS_MIPS_PLANE_LEVELS && one_tile_left &&
        job->surfaces[levels] < TXS_MIPS_COUNTERS) {
        unsigned more = even_levels(job, levels, run, TXS_MIPS_PLANE_LEVELS);
        job->counter = (unsigned)job->surfaces[levels];
        levels += more < 2 ? 0 : more;
    }
    job->levels = levels;
    return true;
}

static void cover_with_tiles(const txs_mips_job *job, const char *kernel,
                             txs_builtin_launch *launch)
{
    launch->kernel = kernel;
    for (int axis = 0; axis < (job->access == TXS_ACCESS_VOLUME ? 3 : 2); axis++)
        launch->grid[axis] =
            (unsigned)txs_divide_up(txs_level_size(job->size[axis], job->levels), job->tile[axis]);
    launch->block[0] = TXS_MIPS_THREADS;
}

static bool plan_odd_planes(txs_mips_job *job, unsigned texel_bytes, txs_builtin_launch *launch)
{
    const unsigned room[] = {TXS_MIPS_ODD_WIDTH(texel_bytes), TXS_MIPS_ODD_HEIGHT(texel_bytes)};
    const unsigned *size = job->size;
    if (job->reduction != TXS_MIPS_MEAN || job->access == TXS_ACCESS_LINE ||
        job->access == TXS_ACCESS_LINE_LAYERS)
        return false;

    bool small = (uint64_t)size[0] * size[1] * launch->grid[2] <= MOST_DEEP_TEXELS;
    if (size[0] > room[0] || size[1] > room[1])
        job->levels = TXS_MIN(job->levels, small ? 4 : 3);
    for (int axis = 0; axis < 2; axis++) {
        unsigned rim = size[axis] & ((1U << job->levels) - 1);
        job->tile[axis] = txs_level_size(room[axis] - rim, job->levels);
    }
    /* Every tile must start at a multiple of 16 bytes. */
    while (size[0] > room[0] && (job->tile[0] << job->levels) * texel_bytes % 16 != 0)
        job->tile[0]--;
    cover_with_tiles(job, "mips_odd_planes", launch);
    return true;
}

/* The most texels of the first level written that a tile of the last one depends on. */
static uint64_t kept_texels(const txs_mips_job *job)
{
    uint64_t texels = 1;
    for (int axis = 0; axis < 3; axis++) {
        unsigned size = txs_level_size(job->size[axis], 1);
        unsigned scale = 1U << job->levels >> 1;
        unsigned needed = job->tile[axis] * scale + (size & (scale - 1));
        texels *= TXS_MIN(needed, size);
    }
    return texels;
}

static void plan_general(txs_mips_job *job, txs_builtin_launch *launch)
{
    unsigned axes = 0;
    uint64_t first_level_texels = 1;
    for (int axis = 0; axis < 3; axis++) {
        axes += job->size[axis] > 1;
        first_level_texels *= txs_level_size(job->size[axis], 1);
        job->tile[axis] = 1;
    }
    /* Once a block can keep a whole level, it finishes the chain. */
    if (first_level_texels > TXS_MIPS_GENERAL_TEXELS)
        job->levels = TXS_MIN(job->levels, tiled_levels[axes]);

    bool small = first_level_texels > TXS_MIPS_GENERAL_TEXELS &&
                 first_level_texels * launch->grid[2] <= MOST_SPREAD_TEXELS;
    unsigned room = small ? TXS_MIPS_THREADS : TXS_MIPS_GENERAL_TEXELS;

    /* Grow the tile on each axis in turn, for as long as it fits. */
    for (int axis = 0, stuck = 0; stuck < 3; axis = (axis + 1) % 3) {
        unsigned before = job->tile[axis];
        job->tile[axis] += (before + 1) / 2;
        bool grew =
            before < txs_level_size(job->size[axis], job->levels) && kept_texels(job) <= room;
        job->tile[axis] = grew ? job->tile[axis] : before;
        stuck = grew ? 0 : stuck + 1;
    }

    cover_with_tiles(job, "mips_general", launch);
}

static txs_mips_divisor divisor_at(const txs_mips_job *job, unsigned level)
{
    uint64_t total = 1;
    for (int axis = 0; axis < 3; axis++)
        total *= texsurf_mip_footprint(txs_level_size(job->size[axis], level), 0).total;
    /* So much that the dividend fits 30 bits. */
    unsigned bits = 64 - (unsigned)__builtin_clzll(total);
    unsigned shift = TXS_MIN(bits < 6 ? 0 : bits - 6, 32);
    return (txs_mips_divisor){total, shift, (unsigned)(UINT64_MAX / total >> (32 - shift))};
}

static void plan(txs_mips_job *job, unsigned texel_bytes, txs_builtin_launch *launch)
{
    unsigned run = TXS_MIPS_EVEN_RUN(texel_bytes);
    bool planned = job->access == TXS_ACCESS_VOLUME ? plan_even_volume(job, run, launch)
                                                    : plan_even_planes(job, run, launch) ||
                                                          plan_odd_planes(job, texel_bytes, launch);
    if (!planned)
        plan_general(job, launch);
    for (unsigned level = 0; level < job->levels; level++)
        job->divisors[level] = divisor_at(job, level);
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
            .levels = TXS_MIN(last - level, TXS_MIPS_MAX_LEVELS),
            .access = txs_surface_access(above.shape),
            .first_slice = mips->layer * faces,
            .reduction = mips->reduction,
            .snorm = format->number == TEXSURF_NUMBER_SNORM,
        };
        txs_builtin_launch launch = {
            .module = module.text, .grid = {1, 1, mips->layers * faces}, .block = {1, 1, 1}};
        for (uint32_t i = 0; i <= job.levels; i++)
            TXS_TRY(txs_array_get_surface(array, level + i, &job.surfaces[i], err));
        plan(&job, format->block_bytes, &launch);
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

    /* No GPU so far allows a longer side in a mipmapped array. */
    if (array->desc.width > TXS_MIPS_MAX_SIDE || array->desc.height > TXS_MIPS_MAX_SIDE)
        return txs_fail(
            err, TEXSURF_E_UNSUPPORTED,
            "the array is %ux%u; mips are built up to %d texels a side: use a host image",
            array->desc.width, array->desc.height, TXS_MIPS_MAX_SIDE);

    txs_scope scope;
    TXS_TRY(txs_enter_stream(array->base.context, stream, &scope, err));
    texsurf_status status = generate(array, &range, stream, err);
    txs_leave(&scope);
    return status;
}
