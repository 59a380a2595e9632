/*
 * Mip chains on the CPU, in the arithmetic of texel.h. A row is made in short runs, each through
 * buffers on the stack, so that the memory needed does not grow with the image.
 */
#include "core/base/arithmetic.h"
#include "core/check/meaning.h"
#include "core/model/region.h"
#include "host/image/image.h"
#include "host/image/stored.h"
#include "host/image/threads.h"
#include "host/resample/levels.h"

#include <texsurf/texel.h>

enum {
    GROUP = 16,       /* Compilers vectorize loops of a fixed length at -O2. */
    RUN_VALUES = 256, /* A value is one channel of one texel. */
    VALUES_ABOVE = 2 * RUN_VALUES + GROUP,
    SHARE_BYTES = 128 << 10, /* Of the level that is written: worth a thread. */
};

typedef struct level_job {
    const texsurf_image *image;
    texsurf_level_info above;
    texsurf_level_info below;
    uint32_t first_slice;
    texsurf_reduction reduction;
} level_job;

/* Neighbouring texels of a row, and the rows of the level above that they come from. */
typedef struct run {
    unsigned char *out;
    const unsigned char *above; /* The first footprint's first texel. */
    const level_job *job;
    uint32_t x;
    uint32_t texels;
    uint32_t channels;
    uint32_t values_above; /* In each row. */
    texsurf_mip_taps y;
    texsurf_mip_taps z;
} run;

static const unsigned char *row_above(const run *run, unsigned y, unsigned z)
{
    return run->above + z * run->job->above.slice_bytes + y * run->job->above.row_bytes;
}

static texsurf_mip_taps taps_of(const run *run, uint32_t texel)
{
    return texsurf_mip_footprint(run->job->above.width, run->x + texel);
}

static uint64_t total_of(const run *run)
{
    return (uint64_t)taps_of(run, 0).total * run->y.total * run->z.total;
}

/* What makes a signed code unsigned. It is even, so ties still go the same way. */
TXS_INLINE uint32_t bias_of(txs_storage storage)
{
    return txs_storage_is_signed(storage) ? 1U << (txs_storage_bits(storage) - 1) : 0;
}

/* Floats as integers in the same order, with -0 below +0, and the reverse. */
TXS_INLINE uint32_t float_to_order(uint32_t bits, uint32_t sign)
{
    return bits & sign ? ~bits & (sign - 1) : bits | sign;
}

TXS_INLINE uint32_t order_to_float(uint32_t order, uint32_t sign)
{
    return order & sign ? order ^ sign : sign | (~order & (sign - 1));
}

TXS_INLINE uint32_t code_at(txs_storage storage, const unsigned char *row, size_t index)
{
    bool packed = storage == TXS_STORAGE_RGB10A2;
    return (uint32_t)txs_load_code(storage, row, packed ? index / 4 : index, 1,
                                   packed ? index % 4 : 0);
}

/* What a mean sums: an unsigned integer, or a float's bits. */
TXS_INLINE uint32_t term_at(txs_storage storage, const unsigned char *row, size_t index)
{
    uint32_t code = code_at(storage, row, index);
    if (storage == TXS_STORAGE_HALF)
        return texsurf_float_to_bits(texsurf_half_to_float(code));
    if (storage == TXS_STORAGE_SRGB8)
        return index % 4 < 3 ? texsurf_srgb_light[code] : code;
    if (storage == TXS_STORAGE_SNORM8 || storage == TXS_STORAGE_SNORM16)
        code = (uint32_t)texsurf_snorm_clamp((int)code, txs_storage_bits(storage));
    return code + bias_of(storage);
}

/* A value's rank, which is greatest for the one that is to be kept, and 0 for a NaN. */
TXS_INLINE uint32_t rank_at(txs_storage storage, const unsigned char *row, size_t index,
                            uint32_t flip)
{
    uint32_t code = code_at(storage, row, index);
    if (!txs_storage_is_float(storage))
        return (code + bias_of(storage)) ^ flip;
    uint32_t sign = 1U << (txs_storage_bits(storage) - 1);
    uint32_t infinity = storage == TXS_STORAGE_HALF ? 0x7C00 : 0x7F800000;
    return (code & ~sign) > infinity ? 0 : float_to_order(code, sign) ^ flip;
}

TXS_INLINE uint32_t code_of_rank(txs_storage storage, uint32_t rank, uint32_t flip)
{
    uint32_t sign = 1U << (txs_storage_bits(storage) - 1);
    if (!txs_storage_is_float(storage))
        return (rank ^ flip) - bias_of(storage);
    return rank == 0 ? sign - 1 : order_to_float(rank ^ flip, sign);
}

/* An expression for each `i` below count, most of them in groups. */
#define FOR_EACH_VALUE(count, expression)                                                          \
    do {                                                                                           \
        size_t done = 0;                                                                           \
        for (; done + GROUP <= (count); done += GROUP) {                                           \
            for (size_t within = 0; within < GROUP; within++) {                                    \
                size_t i = done + within;                                                          \
                (expression);                                                                      \
            }                                                                                      \
        }                                                                                          \
        for (size_t i = done; i < (count); i++)                                                    \
            (expression);                                                                          \
    } while (0)

TXS_INLINE void bound_run(txs_storage storage, const run *run)
{
    uint32_t flip = run->job->reduction == TEXSURF_REDUCTION_MINIMUM ? UINT32_MAX : 0;
    size_t count = run->values_above;
    uint32_t ranks[VALUES_ABOVE];
    memset(ranks, 0, count * sizeof *ranks);
    for (unsigned z = 0; z < run->z.count; z++) {
        for (unsigned y = 0; y < run->y.count; y++) {
            const unsigned char *row = row_above(run, y, z);
            FOR_EACH_VALUE(count, ranks[i] = TXS_MAX(ranks[i], rank_at(storage, row, i, flip)));
        }
    }

    size_t channels = run->channels;
    size_t last = (taps_of(run, 0).count - 1) * channels;
    size_t second = TXS_MIN(last, channels);
    for (uint32_t x = 0; x < run->texels; x++) {
        for (uint32_t channel = 0; channel < channels; channel++) {
            const uint32_t *first = &ranks[2 * x * channels + channel];
            uint32_t rank = TXS_MAX(first[0], TXS_MAX(first[second], first[last]));
            txs_store_code(storage, run->out, x, run->channels, channel,
                           code_of_rank(storage, rank, flip));
        }
    }
}

/* The weighted sums down the rows and slices of the terms' bits from `shift` on, within `mask`. */
TXS_INLINE void sum_columns(txs_storage storage, const run *run, unsigned shift, uint32_t mask,
                            uint64_t *restrict sums)
{
    size_t count = run->values_above;
    memset(sums, 0, (count + 8) * sizeof *sums);
    for (unsigned z = 0; z < run->z.count; z++) {
        for (unsigned y = 0; y < run->y.count; y++) {
            const unsigned char *restrict row = row_above(run, y, z);
            uint64_t weight = (uint64_t)run->y.weight[y] * run->z.weight[z];
            if (weight == 1)
                FOR_EACH_VALUE(count, sums[i] += term_at(storage, row, i) >> shift & mask);
            else
                FOR_EACH_VALUE(count,
                               sums[i] += weight * (term_at(storage, row, i) >> shift & mask));
        }
    }
}

TXS_INLINE uint64_t sum_across(const uint64_t *first, size_t channels, texsurf_mip_taps taps)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.*): sum_columns() sets all that a run reaches. */
    return taps.weight[0] * first[0] + taps.weight[1] * first[channels] +
           taps.weight[2] * first[2 * channels];
}

/* With a constant `width_above` and `total`, the weights go and a division becomes a shift. */
TXS_INLINE void finish_integers(txs_storage storage, run run, const uint64_t *high,
                                const uint64_t *low, uint32_t width_above, uint64_t total)
{
    for (uint32_t x = 0; x < run.texels; x++) {
        texsurf_mip_taps taps = texsurf_mip_footprint(width_above, run.x + x);
        for (uint32_t channel = 0; channel < run.channels; channel++) {
            size_t first = 2 * (size_t)x * run.channels + channel;
            long long sum = (long long)(sum_across(low + first, run.channels, taps) & INT64_MAX);
            uint32_t mean;
            if (txs_storage_bits(storage) == 32)
                mean = (uint32_t)texsurf_mip_mean_wide(
                    (long long)sum_across(high + first, run.channels, taps), sum, (long long)total);
            else if (storage == TXS_STORAGE_SRGB8 && channel < 3)
                mean = texsurf_mip_mean_srgb((uint64_t)sum, total);
            else
                mean = (uint32_t)texsurf_mip_mean(sum, total);
            txs_store_code(storage, run.out, x, run.channels, channel, mean - bias_of(storage));
        }
    }
}

/* Integer sums are exact, so they may go down the columns first, where values lie side by side. */
TXS_INLINE void average_integers(txs_storage storage, const run *run)
{
    bool wide = txs_storage_bits(storage) == 32;
    uint64_t high[VALUES_ABOVE];
    uint64_t low[VALUES_ABOVE];
    if (wide)
        sum_columns(storage, run, 16, 0xFFFF, high);
    sum_columns(storage, run, 0, wide ? 0xFFFF : UINT32_MAX, low);

    uint64_t total = total_of(run);
    if (run->job->above.width % 2 == 0 && total == 4)
        finish_integers(storage, *run, high, low, 2, 4);
    else if (run->job->above.width % 2 == 0 && total == 8)
        finish_integers(storage, *run, high, low, 2, 8);
    else
        finish_integers(storage, *run, high, low, run->job->above.width, total);
}

/* Add one row's sums along x, times a weight, to the sums of its slice. */
TXS_INLINE void add_float_row(txs_storage storage, run run, const unsigned char *row,
                              uint32_t width_above, unsigned weight, double *restrict sums)
{
    for (uint32_t channel = 0; channel < run.channels; channel++) {
        for (uint32_t x = 0; x < run.texels; x++) {
            texsurf_mip_taps taps = texsurf_mip_footprint(width_above, run.x + x);
            size_t index = (size_t)x * run.channels + channel;
            size_t first = 2 * index - channel;
            double line = TEXSURF_MIP_FLOAT_ZERO;
#pragma GCC unroll 3
            for (size_t i = 0; i < 3; i++) {
                if (i < taps.count)
                    line = texsurf_mip_add(
                        line, taps.weight[i],
                        texsurf_bits_to_float(term_at(storage, row, first + i * run.channels)));
            }
            /* NOLINTNEXTLINE(clang-analyzer-core.*): the caller sets a sum for each value. */
            sums[index] = texsurf_mip_add(sums[index], weight, line);
        }
    }
}

TXS_INLINE void average_floats(txs_storage storage, const run *run)
{
    uint32_t width_above = run->job->above.width;
    size_t count = (size_t)run->texels * run->channels;
    double volume[RUN_VALUES];
    double plane[RUN_VALUES];
    for (unsigned z = 0; z < run->z.count; z++) {
        for (size_t i = 0; i < count; i++)
            plane[i] = TEXSURF_MIP_FLOAT_ZERO;
        for (unsigned y = 0; y < run->y.count; y++) {
            if (width_above % 2 == 0)
                add_float_row(storage, *run, row_above(run, y, z), 2, run->y.weight[y], plane);
            else
                add_float_row(storage, *run, row_above(run, y, z), width_above, run->y.weight[y],
                              plane);
        }
        for (size_t i = 0; i < count; i++)
            volume[i] =
                texsurf_mip_add(z ? volume[i] : TEXSURF_MIP_FLOAT_ZERO, run->z.weight[z], plane[i]);
    }

    uint64_t total = total_of(run);
    unsigned char *out = run->out;
    for (size_t i = 0; i < count; i++) {
        unsigned mean = texsurf_mip_mean_float(volume[i], total);
        if (storage == TXS_STORAGE_HALF)
            mean = texsurf_float_to_half(texsurf_bits_to_float(mean));
        txs_store_code(storage, out, i, 1, 0, mean);
    }
}

/* Pictures are the commonest case, and all four of their channels fit one word. */
static void halve_rgba8(unsigned char *restrict out, const unsigned char *restrict upper,
                        const unsigned char *restrict lower, size_t texels)
{
    FOR_EACH_VALUE(texels, txs_store_code(TXS_STORAGE_UINT32, out, i, 1, 0,
                                          texsurf_mip_mean_bytes(txs_load_word(upper, 2 * i),
                                                                 txs_load_word(upper, 2 * i + 1),
                                                                 txs_load_word(lower, 2 * i),
                                                                 txs_load_word(lower, 2 * i + 1))));
}

TXS_INLINE void reduce_run_of(txs_storage storage, const run *run)
{
    bool bytes = storage == TXS_STORAGE_UNORM8 || storage == TXS_STORAGE_UINT8;
    if (run->job->reduction != TEXSURF_REDUCTION_MEAN)
        bound_run(storage, run);
    else if (txs_storage_is_float(storage))
        average_floats(storage, run);
    else if (bytes && run->channels == 4 && total_of(run) == 4 && run->z.count == 1)
        halve_rgba8(run->out, run->above, row_above(run, 1, 0), run->texels);
    else
        average_integers(storage, run);
}

static void reduce_run(txs_storage storage, const run *run)
{
    switch (storage) {
#define REDUCE(name)                                                                               \
    case TXS_STORAGE_##name:                                                                       \
        reduce_run_of(TXS_STORAGE_##name, run);                                                    \
        break;
        TXS_EACH_STORAGE(REDUCE)
#undef REDUCE
    }
}

/* Rows count through all slices of the range. A volume has no layers, so its slices are its z. */
static void build_rows(const void *shared, uint64_t first, uint64_t end)
{
    const level_job *job = shared;
    const texsurf_image *image = job->image;
    const txs_format *format = txs_format_of(image->desc.format);
    txs_storage storage = txs_storage_of(format);
    bool volume = image->desc.shape == TEXSURF_SHAPE_3D;
    run run = {.job = job, .channels = format->channels};
    uint32_t most_texels = RUN_VALUES / run.channels;

    for (uint64_t row = first; row < end; row++) {
        uint64_t slice = job->first_slice + row / job->below.height;
        uint32_t y = (uint32_t)(row % job->below.height);
        run.y = texsurf_mip_footprint(job->above.height, y);
        run.z = texsurf_mip_footprint(job->above.depth, (uint32_t)slice);
        run.out = txs_image_slice(image, &job->below, slice) + job->below.row_bytes * y;
        run.above = txs_image_slice(image, &job->above, volume ? 2 * slice : slice) +
                    2 * job->above.row_bytes * y;
        for (run.x = 0; run.x < job->below.width; run.x += run.texels) {
            run.texels = TXS_MIN(job->below.width - run.x, most_texels);
            run.values_above = (2 * run.texels - 2 + taps_of(&run, 0).count) * run.channels;
            reduce_run(storage, &run);
            run.out += (size_t)run.texels * format->block_bytes;
            run.above += 2 * (size_t)run.texels * format->block_bytes;
        }
    }
}

texsurf_status texsurf_image_generate_mips(texsurf_image *image, const texsurf_mips *mips,
                                           texsurf_error *err)
{
    TXS_REQUIRE(image, err);
    texsurf_mips range;
    TXS_TRY(txs_mips_resolve(&image->desc, mips, &range, err));
    TXS_TRY(txs_check_mips_meaning(&image->desc, &range, err));

    txs_level_plan plan = txs_plan_levels(&image->desc, &range);
    for (uint32_t level = range.from_level; level < range.from_level + range.levels; level++) {
        if (plan.reduces) {
            txs_reduce_level(&plan, image, level + 1);
            continue;
        }
        level_job job = {image, txs_desc_level(&image->desc, level),
                         txs_desc_level(&image->desc, level + 1), .reduction = range.reduction};
        job.first_slice = range.layer * job.below.faces;
        uint64_t slices = (uint64_t)range.layers * job.below.faces * job.below.depth;
        txs_share_work(build_rows, &job, slices * job.below.height,
                       txs_divide_up(SHARE_BYTES, job.below.row_bytes), range.threads);
    }
    if (range.alpha_coverage > 0)
        txs_keep_coverage(&plan, image);
    return TEXSURF_OK;
}
