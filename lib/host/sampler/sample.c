/* Batches of samples: reading rows, sharing them among threads, and writing results. */
#include "core/model/span.h"
#include "host/image/threads.h"
#include "host/sampler/fetch.h"
#include "host/sampler/filter.h"
#include "host/sampler/fused.h"

enum {
    /* What a thread takes at a time, and the least that is worth starting one for. */
    SHARE_ROWS = 4096
};

typedef struct job {
    txs_sampler_state state;
    txs_filter *filter;
    txs_fused_path *fused;
    txs_span coords;
    txs_span results;
} job;

static void *value_at(const txs_span *span, uint64_t row, uint32_t column)
{
    return (unsigned char *)(uintptr_t)txs_span_at(span, row, 0, 0) + column * span->stride_channel;
}

/* Returns a bit for each sample that met a hole. */
static uint32_t sample_in_stages(const job *job, txs_block_cache *cache,
                                 uint32_t (*rows)[TXS_MAX_COLUMNS], size_t count,
                                 uint32_t (*results)[4])
{
    txs_footprint footprints[TXS_FETCH_RUN];
    txs_patch patches[TXS_MAX_PATCHES];
    for (size_t i = 0; i < count; i++)
        footprints[i] = txs_find_footprint(&job->state, rows[i], &patches[2 * i]);
    txs_fetch_texels(&job->state, cache, footprints, count);
    job->filter(&job->state, footprints, count, results);

    uint32_t holes = 0;
    for (size_t i = 0; i < count; i++)
        holes |= (uint32_t)footprints[i].meets_hole << i;
    return holes;
}

static void sample_run(const job *job, txs_block_cache *cache, uint64_t first, size_t count)
{
    const txs_sampler_state *state = &job->state;
    const txs_span coords = job->coords;
    const txs_span target = job->results;
    uint32_t rows[TXS_FETCH_RUN][TXS_MAX_COLUMNS];
    uint32_t results[TXS_FETCH_RUN][4];
    uint32_t holes = 0;

    for (uint32_t column = 0; column < state->plan.columns; column++) {
        for (size_t i = 0; i < count; i++)
            memcpy(&rows[i][column], value_at(&coords, first + i, column), sizeof(uint32_t));
    }
    if (job->fused) {
        for (uint32_t left = job->fused(state, rows, count, results); left; left &= left - 1) {
            int i = __builtin_ctz(left);
            sample_in_stages(job, cache, &rows[i], 1, &results[i]);
        }
    } else if (state->gradients.most_ratio > 0) {
        /* One anisotropic sample may take as many patches as a run of others. */
        for (size_t i = 0; i < count; i++)
            holes |= sample_in_stages(job, cache, &rows[i], 1, &results[i]) << i;
    } else {
        holes = sample_in_stages(job, cache, rows, count, results);
    }
    bool reports = state->plan.batch.report_residency;
    uint32_t values = state->plan.results - reports;
    for (size_t i = 0; reports && i < count; i++)
        memcpy(value_at(&target, first + i, values), &(uint32_t){~holes >> i & 1},
               sizeof(uint32_t));
    for (uint32_t column = 0; column < values; column++) {
        for (size_t i = 0; i < count; i++)
            memcpy(value_at(&target, first + i, column), &results[i][column], sizeof(uint32_t));
    }
}

static void sample_rows(const void *job, uint64_t first, uint64_t end)
{
    txs_block_cache cache;
    txs_block_cache_clear(&cache);
    for (uint64_t row = first; row < end; row += TXS_FETCH_RUN)
        sample_run(job, &cache, row, TXS_MIN(end - row, TXS_FETCH_RUN));
}

texsurf_status texsurf_image_sample(const texsurf_image *image, const texsurf_sampler *sampler,
                                    const texsurf_view *view, const texsurf_batch *batch,
                                    const texsurf_source *coords, const texsurf_target *results,
                                    texsurf_error *err)
{
    job job;
    TXS_TRY(txs_sampler_state_set_up(&job.state, image, sampler, view, batch, err));
    const txs_batch_plan *plan = &job.state.plan;
    if (plan->batch.count == 0)
        return TEXSURF_OK;

    txs_texels rows = txs_texels_of_rows(plan->batch.count, plan->columns);
    txs_texels samples = txs_texels_of_rows(plan->batch.count, plan->results);
    TXS_TRY(txs_span_resolve_host(coords, "coords", &rows, &job.coords, err));
    TXS_TRY(txs_span_resolve_host(results, "results", &samples, &job.results, err));
    job.filter = txs_filter_of(&job.state);
    job.fused = plan->batch.resident ? NULL : txs_fused_path_of(&job.state);
    txs_share_work(sample_rows, &job, plan->batch.count, SHARE_ROWS, plan->batch.threads);
    return TEXSURF_OK;
}
