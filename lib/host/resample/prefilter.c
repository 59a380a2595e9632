/* The B-spline's prefilter on images: a sweep forth and a sweep back along each axis, in place. */
#include "core/check/prefilter.h"
#include "host/image/channel.h"
#include "host/image/image.h"
#include "host/image/threads.h"
#include "host/resample/resample.h"

#include <string.h>

enum {
    LANES = 64, /* Lines that are swept side by side; a multiple of any channel count. */
    RUN_TEXELS = 512,
    SHARE_FLOATS = 1 << 16
};

/* The texels as floats[outer][size][inner], to be filtered along the middle. */
typedef struct pass {
    float *floats;
    size_t size;
    size_t inner;
    txs_line_ends ends;
    float border[LANES];
} pass;

txs_line_ends txs_find_line_ends(uint32_t size, texsurf_address mode)
{
    txs_line_ends ends;
    for (int step = 0; step < TXS_SPLINE_HORIZON; step++) {
        /* The GPU sees only a horizon of texels at each end, and the furthest has no weight. */
        int out = TXS_MIN(step, TXS_SPLINE_HORIZON - 1 - txs_ends_at_centres(mode));
        ends.texel[0][step] = txs_address(-1 - out, (int)size, mode);
        ends.texel[1][step] = txs_address((int)size + out, (int)size, mode);
    }
    return ends;
}

TXS_INLINE void sum_end(const pass *pass, int end, const float *lines, size_t lanes, float *sums)
{
    for (size_t lane = 0; lane < lanes; lane++)
        sums[lane] = 0;
    for (int step = TXS_SPLINE_HORIZON - 1; step >= 0; step--) {
        int texel = pass->ends.texel[end][step];
        const float *row = texel == TXS_BEYOND ? pass->border : lines + (size_t)texel * pass->inner;
        for (size_t lane = 0; lane < lanes; lane++)
            sums[lane] = row[lane] + TXS_SPLINE_POLE * sums[lane];
    }
}

/* With P stored, the sweep back needs no Q but the last: c[k] = z (c[k + 1] - 6 P[k]). */
TXS_INLINE void sweep(const pass *pass, float *lines, size_t lanes)
{
    float carried[LANES];
    float after[LANES];
    sum_end(pass, 0, lines, lanes, carried);
    sum_end(pass, 1, lines, lanes, after);

    for (size_t k = 0; k < pass->size; k++) {
        float *row = lines + k * pass->inner;
        for (size_t lane = 0; lane < lanes; lane++)
            row[lane] = carried[lane] = row[lane] + TXS_SPLINE_POLE * carried[lane];
    }
    for (size_t lane = 0; lane < lanes; lane++)
        carried[lane] = TXS_SPLINE_GAIN * (TXS_SPLINE_POLE * carried[lane] + after[lane]);
    for (size_t k = pass->size; k-- > 0;) {
        float *row = lines + k * pass->inner;
        for (size_t lane = 0; lane < lanes; lane++)
            row[lane] = carried[lane] = TXS_SPLINE_POLE * (carried[lane] - 6 * row[lane]);
    }
}

/* A constant count of lanes lets the compiler keep them in registers and vectors. */
static void sweep_lanes(const pass *pass, float *lines, size_t lanes)
{
    if (lanes == LANES) {
        sweep(pass, lines, LANES);
        return;
    }
    /* With more than one channel, these counts keep each lane on its channel of the border. */
    for (; lanes >= 4; lanes -= 4, lines += 4)
        sweep(pass, lines, 4);
    if (lanes & 2)
        sweep(pass, lines, 2);
    if (lanes & 1)
        sweep(pass, lines + lanes - 1, 1);
}

static size_t bundles_across(const pass *pass)
{
    return txs_divide_up(pass->inner, LANES);
}

static void sweep_bundles(const void *shared, uint64_t first, uint64_t end)
{
    const pass *pass = shared;
    for (uint64_t bundle = first; bundle < end; bundle++) {
        size_t outer = bundle / bundles_across(pass);
        size_t lane = bundle % bundles_across(pass) * LANES;
        sweep_lanes(pass, pass->floats + outer * pass->size * pass->inner + lane,
                    TXS_MIN(pass->inner - lane, LANES));
    }
}

static void filter_axes(const txs_resample_plan *plan, float *floats)
{
    const uint32_t *count = plan->target.count;
    uint32_t channels = txs_format_of(plan->target.format)->channels;
    uint64_t total = (uint64_t)channels * count[0] * count[1] * count[2];
    pass pass = {.inner = channels};
    pass.floats = floats;
    for (uint32_t lane = 0; lane < LANES; lane++)
        pass.border[lane] = (float)plan->border[lane % channels];

    for (uint32_t axis = 0; axis < plan->axes; axis++) {
        pass.size = plan->size[axis];
        pass.ends = txs_find_line_ends(plan->size[axis], plan->address[axis]);
        uint64_t bundles = total / (pass.size * pass.inner) * bundles_across(&pass);
        if (plan->address[axis] != TEXSURF_ADDRESS_LAYERS)
            txs_share_work(sweep_bundles, &pass, bundles, 1 + SHARE_FLOATS / (total / bundles),
                           plan->request.threads);
        pass.inner *= pass.size;
    }
}

/* Plain texels on their way to floats of the same channels. */
typedef struct widening {
    const unsigned char *texels;
    texsurf_format format;
    float *floats;
} widening;

static void widen(const void *shared, uint64_t first, uint64_t end)
{
    const widening *job = shared;
    const txs_format *format = txs_format_of(job->format);
    size_t channels = format->channels;
    double numbers[RUN_TEXELS];
    for (; first < end; first += RUN_TEXELS) {
        uint32_t count = (uint32_t)TXS_MIN(end - first, RUN_TEXELS);
        for (uint32_t c = 0; c < channels; c++) {
            txs_channel channel = txs_channel_of(job->format, c, TXS_BY_VALUE);
            txs_channel_read(&channel, job->texels + first * format->block_bytes, count, numbers);
            for (uint32_t i = 0; i < count; i++)
                job->floats[(first + i) * channels + c] = (float)numbers[i];
        }
    }
}

texsurf_status texsurf_image_prefilter(texsurf_image *target, const texsurf_image *source,
                                       const texsurf_sampler *sampler,
                                       const texsurf_prefiltering *prefiltering, texsurf_error *err)
{
    TXS_REQUIRE(target, err);
    TXS_REQUIRE(source, err);
    txs_prefilter_plan plan;
    TXS_TRY(
        txs_plan_prefilter(NULL, &target->desc, &source->desc, sampler, prefiltering, &plan, err));

    void *floats = texsurf_image_get_data(target, plan.request.target_level);
    const void *texels = texsurf_image_get_data(source, plan.request.source_level);
    const uint32_t *count = plan.copy.target.count;
    if (plan.copy.reads || txs_format_is_block(txs_format_of(source->desc.format)))
        TXS_TRY(txs_resample_tightly(&plan.copy, source, floats, err));
    else if (source->desc.format == target->desc.format)
        memmove(floats, texels, txs_desc_level(&target->desc, plan.request.target_level).bytes);
    else
        txs_share_work(widen, &(widening){texels, source->desc.format, floats},
                       (uint64_t)count[0] * count[1] * count[2], SHARE_FLOATS,
                       plan.request.threads);
    filter_axes(&plan.copy, floats);
    return TEXSURF_OK;
}
