/* The B-spline's prefilter on the GPU: a launch of ptx/resample/prefilter.cu for each axis. */
#include "cuda/ops/resample_kernel.h"
#include "host/resample/resample.h"

#include <string.h>

enum {
    TILE_LOG = 12,
    SEGMENT_LOG = 4,
    /* Floats of a row that a tile takes, where its lines run across rows. */
    ACROSS_LOG = 4,
    LEAST_BLOCKS = 32,
};

_Static_assert(1 << TILE_LOG == TXS_PREFILTER_FLOATS && 1 << SEGMENT_LOG == TXS_SPLINE_HORIZON,
               "the logarithms are those of the kernel's sizes");

static unsigned log_up(uint64_t count)
{
    return count > 1 ? 64 - (unsigned)__builtin_clzll(count - 1) : 0;
}

/* The most texels of a row that go as one element, whose floats make up to 16 bytes. */
static unsigned texels_of_element(const txs_prefilter_job *job, const unsigned choices[])
{
    unsigned from = choices[TXS_RESAMPLE_SOURCE_BYTES];
    unsigned to = choices[TXS_RESAMPLE_TARGET_BYTES];
    unsigned read = txs_widest_access(&job->source, choices[TXS_RESAMPLE_SOURCE], from) / from;
    unsigned written = txs_widest_access(&job->target, choices[TXS_RESAMPLE_TARGET], to) / to;
    return 1U << __builtin_ctz(read | written | (unsigned)job->count[0]);
}

/* A block has whole lines, so a few long ones go to more blocks, in narrower tiles. */
static unsigned across_log_of(const txs_prefilter_job *job, unsigned element_floats)
{
    uint64_t lines = (uint64_t)job->count[0] * (uint64_t)job->count[job->axis == 1 ? 2 : 1];
    return TXS_MIN(log_up(element_floats) + log_up(lines / LEAST_BLOCKS), ACROSS_LOG);
}

/* Sizes are in floats here. As much of a line as there is room for, and then more lines. */
static void shape_tile(txs_prefilter_job *job, unsigned element_floats)
{
    unsigned *size = job->size_log;
    unsigned axis = job->axis;
    unsigned channels_log = log_up(job->channels);
    unsigned inner_log = axis == 0 ? channels_log : 0;
    unsigned across_log = across_log_of(job, element_floats);
    unsigned row_log = log_up((uint64_t)job->count[0] * element_floats);
    size[0] = axis == 0 ? channels_log : TXS_MIN(row_log, across_log);
    /* A surface keeps pairs of rows together, and short rows make up for their length. */
    size[1] = axis == 2 ? TXS_MAX(across_log - size[0], 1) : 0;

    unsigned left = TILE_LOG - size[0] - size[1];
    unsigned length_log = TXS_MIN(TXS_MAX(log_up((uint64_t)job->length), SEGMENT_LOG), left);
    size[axis] += length_log;
    left -= length_log;
    job->segments_log = length_log - SEGMENT_LOG;

    for (unsigned other = 0; other < 3; other++) {
        uint64_t count = (uint64_t)job->count[other] * (other == 0 ? element_floats : 1);
        unsigned wanted = other == 2 ? left : TXS_MAX(log_up(count), size[other]) - size[other];
        unsigned more = other == axis ? 0 : TXS_MIN(wanted, left);
        size[other] += more;
        left -= more;
    }
    size[1] += left;
    job->stride_log = inner_log + (axis > 0 ? size[0] : 0) + (axis > 1 ? size[1] : 0);
    size[0] -= log_up(element_floats);
}

/* A line that is longer than the tile shows only its first and its last segment there. */
static void place_ends(txs_prefilter_job *job, texsurf_address mode)
{
    const int segment = TXS_SPLINE_HORIZON;
    bool whole = job->length <= segment << job->segments_log;
    job->ends = txs_find_line_ends((uint32_t)job->length, mode);
    for (int i = 0; i < 2 * segment; i++) {
        int *texel = &job->ends.texel[i / segment][i % segment];
        if (!whole && *texel >= segment)
            *texel -= job->length - 2 * segment;
        *texel += *texel / segment;
    }
}

/* What the launches for all axes have in common. */
typedef struct pass {
    txs_prefilter_job job;
    txs_builtin_launch launch;
} pass;

static texsurf_status describe_pass(const txs_resample_plan *plan, const txs_operand *source,
                                    const txs_operand *target, pass *out, texsurf_error *err)
{
    const uint32_t *count = plan->target.count;
    *out = (pass){.job = {.count = {(int)count[0], (int)count[1], (int)count[2]},
                          .channels = txs_format_of(plan->target.format)->channels},
                  .launch = {.kernel = "prefilter", .block = {TXS_PREFILTER_THREADS, 1, 1}}};
    txs_prefilter_job *job = &out->job;
    unsigned *choices = out->launch.choices;
    TXS_TRY(txs_describe_source(plan, source, &job->source, choices, err));
    TXS_TRY(txs_describe_target(plan, target, &job->target, choices, err));
    for (int channel = 0; channel < 4; channel++)
        job->border[channel] = (float)plan->border[channel];

    /* To the kernel, a run of texels is one texel of more channels. */
    unsigned run = texels_of_element(job, choices);
    choices[TXS_RESAMPLE_CHANNELS] *= run;
    choices[TXS_RESAMPLE_SOURCE_BYTES] *= run;
    choices[TXS_RESAMPLE_TARGET_BYTES] *= run;
    job->target.stride[0] *= run;
    job->count[0] /= (int)run;
    return TEXSURF_OK;
}

static texsurf_status filter_axis(texsurf_context *context, const txs_resample_plan *plan,
                                  pass pass, unsigned axis, CUstream stream, texsurf_error *err)
{
    txs_prefilter_job *job = &pass.job;
    job->axis = axis;
    job->length = (int)plan->target.count[axis];
    shape_tile(job, pass.launch.choices[TXS_RESAMPLE_CHANNELS]);
    place_ends(job, plan->address[axis]);
    uint64_t blocks = 1;
    for (unsigned i = 0; i < 3; i++) {
        uint64_t tiles =
            i == axis ? 1 : txs_divide_up((uint64_t)job->count[i], 1U << job->size_log[i]);
        blocks *= tiles;
        if (i < 2)
            job->tiles[i] = (unsigned)tiles;
    }
    pass.launch.grid[0] = (unsigned)blocks;
    pass.launch.grid[1] = pass.launch.grid[2] = 1;
    return txs_builtin_run(context, &pass.launch, job, stream, err);
}

texsurf_status txs_launch_prefilter(texsurf_context *context, const txs_resample_plan *plan,
                                    const txs_operand *source, const txs_operand *target,
                                    CUstream stream, texsurf_error *err)
{
    txs_resample_plan in_place = *plan;
    in_place.source_format = plan->target.format;
    pass first, later;
    TXS_TRY(describe_pass(&in_place, target, target, &later, err));
    first = later;
    /* Texels that have a meaning are first made blendable, in the target. */
    if (plan->reads)
        TXS_TRY(txs_launch_blending(context, plan, source, NULL, target, stream, err));
    else
        TXS_TRY(describe_pass(plan, source, target, &first, err));

    /* One kernel serves all axes, unless the source would narrow its accesses. */
    unsigned *choices = first.launch.choices;
    if (plan->axes > 1 && first.job.count[0] == later.job.count[0] &&
        memcmp(choices, later.launch.choices, sizeof later.launch.choices) != 0) {
        choices[TXS_PREFILTER_READS_TARGET] = true;
        later = first;
    }
    while (plan->address[first.job.first_axis] == TEXSURF_ADDRESS_LAYERS)
        first.job.first_axis++;
    later.job.first_axis = first.job.first_axis;
    for (unsigned axis = 0; axis < plan->axes; axis++) {
        if (plan->address[axis] != TEXSURF_ADDRESS_LAYERS)
            TXS_TRY(filter_axis(context, plan, axis > first.job.first_axis ? later : first, axis,
                                stream, err));
    }
    return TEXSURF_OK;
}
