#include "host/resample/levels.h"

#include "blend/reduce.h"
#include "core/check/meaning.h"
#include "host/image/image.h"
#include "host/image/threads.h"
#include "host/resample/reader.h"

enum {
    SHARE_TEXELS = 8192 /* Worth a thread. */
};

/* Alpha that is set beside the threshold is never on it, so both > and >= agree about it. */
static void set_threshold(txs_level_rule *rule, const txs_format *format, float threshold)
{
    double top = rule->top[rule->channels - 1];
    double steps = top != 0 ? top : format->channel_bits == 16 ? 0x1p10 : 0x1p23;
    int below = (int)(threshold * steps);
    rule->threshold = threshold;
    rule->least_passing = (float)(below + 1) / (float)steps;
    below -= (float)below / (float)steps >= threshold;
    rule->greatest_failing = (float)below / (float)steps;
}

txs_level_plan txs_plan_levels(const texsurf_array_desc *desc, const texsurf_mips *range)
{
    const txs_format *format = txs_format_of(desc->format);
    txs_level_plan plan = {desc, range,
                           .format = format->srgb ? TEXSURF_FORMAT_RGBA8 : desc->format};
    plan.rule = (txs_level_rule){
        .meaning = txs_meaning_of(txs_format_of(plan.format), range->alpha,
                                  format->srgb ? TEXSURF_TRANSFER_SRGB : range->transfer),
        .channels = (int)format->channels,
        .normals = range->reduction == TEXSURF_REDUCTION_NORMAL,
        .is_unsigned = format->number == TEXSURF_NUMBER_UNORM,
    };
    plan.reduces = plan.rule.normals || range->alpha || (range->transfer && !format->srgb);
    for (uint32_t c = 0; c < format->channels && format->number != TEXSURF_NUMBER_FLOAT; c++)
        plan.rule.top[c] = (float)txs_channel_of(plan.format, c, TXS_BY_VALUE).code_of_one;
    if (range->alpha_coverage > 0)
        set_threshold(&plan.rule, format, range->alpha_coverage);
    return plan;
}

txs_level_step txs_step_to_level(const texsurf_array_desc *desc, uint32_t level)
{
    texsurf_array_desc above = txs_desc_of_level(desc, level - (level > 0));
    texsurf_array_desc below = txs_desc_of_level(desc, level);
    return (txs_level_step){{(int)above.width, (int)above.height, (int)above.depth},
                            {(int)below.width, (int)below.height, (int)below.depth}};
}

double txs_share_of_level(const txs_level_plan *plan, uint32_t level)
{
    return (double)txs_desc_level(plan->desc, level).bytes /
           (double)txs_desc_level(plan->desc, plan->range->from_level).bytes;
}

/* One level of the layers that are built. */
typedef struct level_job {
    const txs_level_plan *plan;
    txs_level_step step;
    txs_blend_source source;
    unsigned char *target;
    int first_slice, layer_slices;
    txs_channel channels[4];
} level_job;

static level_job job_for(const txs_level_plan *plan, texsurf_image *image, uint32_t level)
{
    level_job job = {plan, txs_step_to_level(plan->desc, level),
                     .target = texsurf_image_get_data(image, level)};
    job.source = txs_open_texels(&(txs_grid){job.target, plan->format}, job.step.below, 0);
    job.layer_slices = job.step.below[2] * (int)txs_shape_of(plan->desc->shape)->faces;
    job.first_slice = (int)plan->range->layer * job.layer_slices;
    for (int c = 0; c < plan->rule.channels; c++)
        job.channels[c] = txs_channel_of(plan->format, (uint32_t)c, TXS_BY_VALUE);
    return job;
}

static void write_texel(const level_job *job, const int at[3], const float values[4])
{
    const int *size = job->step.below;
    size_t row = (size_t)at[2] * (size_t)size[1] + (size_t)at[1];
    size_t index = row * (size_t)size[0] + (size_t)at[0];
    unsigned char *texel = job->target + index * txs_format_of(job->plan->format)->block_bytes;
    for (int c = 0; c < job->plan->rule.channels; c++)
        txs_channel_write(&job->channels[c], texel, 1, &(double){values[c]}, &(txs_losses){0});
}

static void reduce_rows(const void *shared, uint64_t first, uint64_t end)
{
    const level_job *job = shared;
    uint64_t height = (uint64_t)job->step.below[1];
    for (uint64_t row = first; row < end; row++) {
        int at[] = {0, (int)(row % height), job->first_slice + (int)(row / height)};
        for (; at[0] < job->step.below[0]; at[0]++) {
            float means[4];
            txs_reduce_texel(&job->plan->rule, &job->step, &job->source, at, means);
            write_texel(job, at, means);
        }
    }
}

void txs_reduce_level(const txs_level_plan *plan, texsurf_image *image, uint32_t level)
{
    level_job job = job_for(plan, image, level);
    job.source =
        txs_open_texels(&(txs_grid){texsurf_image_get_data(image, level - 1), plan->format},
                        job.step.above, plan->rule.meaning & TXS_MEANS_ANY_SRGB);
    uint64_t slices = (uint64_t)plan->range->layers * (uint64_t)job.layer_slices;
    txs_share_work(reduce_rows, &job, slices * (uint64_t)job.step.below[1],
                   txs_divide_up(SHARE_TEXELS, (uint64_t)job.step.below[0]), plan->range->threads);
}

/* The search in one layer of one level. */
typedef struct search {
    level_job level;
    txs_tally tally;
    unsigned long long wanted;
    int digit;
    unsigned found;
} search;

typedef void visitor(search *state, const int at[3], float values[4], unsigned key);

static void count_texel(search *state, const int at[3], float values[4], unsigned key)
{
    (void)at;
    const txs_level_rule *rule = &state->level.plan->rule;
    int value = txs_digit_of(key, state->found, state->digit);
    if (value >= 0)
        state->tally.counts[state->digit][value]++;
    state->tally.passing += state->digit == 0 && values[rule->channels - 1] >= rule->threshold;
}

static void cover_texel(search *state, const int at[3], float values[4], unsigned key)
{
    const txs_level_rule *rule = &state->level.plan->rule;
    float *alpha = &values[rule->channels - 1];
    *alpha =
        txs_covering_alpha(rule, *alpha, state->found, state->wanted > 0 && key >= state->found);
    write_texel(&state->level, at, values);
}

static void visit_layer(search *state, uint64_t layer, visitor *visit)
{
    const level_job *job = &state->level;
    for (int slice = 0; slice < job->layer_slices; slice++) {
        int at[] = {0, 0, job->first_slice + (int)layer * job->layer_slices + slice};
        for (; at[1] < job->step.below[1]; at[1]++) {
            for (at[0] = 0; at[0] < job->step.below[0]; at[0]++) {
                float values[4];
                txs_read_values(&job->source, at, values);
                visit(state, at, values,
                      txs_rank_texel(values[job->plan->rule.channels - 1], at[0], at[1], slice));
            }
        }
    }
}

typedef struct chain_job {
    const txs_level_plan *plan;
    texsurf_image *image;
} chain_job;

static void cover_layers(const void *shared, uint64_t layer, uint64_t end)
{
    const chain_job *job = shared;
    const texsurf_mips *range = job->plan->range;
    for (; layer < end; layer++) {
        search state = {.level = job_for(job->plan, job->image, range->from_level)};
        visit_layer(&state, layer, count_texel);
        unsigned long long passing = state.tally.passing;
        for (uint32_t level = range->from_level + 1; level <= range->from_level + range->levels;
             level++) {
            state = (search){.level = job_for(job->plan, job->image, level),
                             .wanted =
                                 txs_wanted_passing(passing, txs_share_of_level(job->plan, level))};
            while (state.digit < TXS_KEY_DIGITS) {
                visit_layer(&state, layer, count_texel);
                state.found = txs_find_cut(&state.tally, state.wanted, ++state.digit);
            }
            if (state.tally.passing != state.wanted)
                visit_layer(&state, layer, cover_texel);
        }
    }
}

void txs_keep_coverage(const txs_level_plan *plan, texsurf_image *image)
{
    txs_share_work(cover_layers, &(chain_job){plan, image}, plan->range->layers, 1,
                   plan->range->threads);
}
