/* Only given coordinates themselves tell what they read, so the host goes through them. */
#include "host/bricks/bricks.h"

#include "blend/map.h"
#include "core/check/wide.h"
#include "host/image/strided.h"
#include "host/image/threads.h"
#include "host/resample/resample.h"
#include "resample/linear.h"

#include <pthread.h>

enum {
    RUN_POINTS = 256,
    SHARE_RUNS = 256
};

/* Some points of a row: the texel that each lies in, and whether the brick keeps it. */
typedef struct run {
    uint32_t first[3], count;
    int32_t texels[3][RUN_POINTS];
    bool kept[RUN_POINTS];
} run;

/* As the kernels find it, to within the room for rounding that a reach has. */
static void find_texels(const txs_bricks *bricks, uint32_t axis, run *run)
{
    const txs_resample_plan *plan = &bricks->plan;
    const txs_span *coords = &bricks->coords;
    bool is_layer = axis == 2 && plan->layered;
    if (axis >= plan->axes && !is_layer) {
        memset(run->texels[axis], 0, sizeof run->texels[axis]);
        return;
    }
    const char *given =
        (const char *)(uintptr_t)txs_span_at(coords, run->first[0], run->first[1], run->first[2]) +
        coords->stride_channel * (is_layer ? plan->axes : axis);
    const txs_source_axis *along = &bricks->map.axes[axis];
    float scale = is_layer ? 1 : (float)plan->scale[axis];
    double far = plan->by_windows ? TXS_BLEND_FAR : TXS_FAR, least = -far, most = far - 1;
    /* Beyond an edge that does not repeat, all points out of reach read the same. */
    if (!txs_has_images(along)) {
        least = -along->reach - 2;
        most = (double)along->size + along->reach + 1;
    }
    bool linear = plan->filter == TEXSURF_FILTER_LINEAR, in_floats = linear || plan->by_windows;
    bool repeats_without_end = linear && txs_has_images(along);
    double to_texels = txs_position_scale(plan, axis);
    for (uint32_t i = 0; i < run->count; i++) {
        double exact = txs_read_coordinate(plan, given + i * coords->stride[0]);
        float value = (float)exact;
        double position = in_floats ? value * scale * to_texels : exact * scale;
        /* The texture unit goes on repeating where the other filters hold a position back. */
        if (repeats_without_end && !(__builtin_fabs(position) < TXS_FAR / 2))
            position = (double)(txs_half_steps_of(value * scale, TXS_LEAST_COORDINATE_BITS,
                                                  plan->size[axis], along->mode) >>
                                (TXS_STEP_BITS + 1));
        position =
            txs_hold_position(position + (plan->by_indices && !is_layer ? 0.5 : 0), along->mode);
        run->texels[axis][i] = (int32_t)txs_round_down(TXS_MAX(TXS_MIN(position, most), least));
    }
}

static uint64_t runs_in_row(const txs_box *box)
{
    return txs_divide_up(box->count[0], RUN_POINTS);
}

static void read_run(const txs_bricks *bricks, const txs_brick *brick, uint64_t index, run *out)
{
    const txs_box *box = &brick->box;
    uint64_t row = index / runs_in_row(box);
    uint32_t x = (uint32_t)(index % runs_in_row(box)) * RUN_POINTS;
    out->first[0] = box->origin[0] + x;
    out->first[1] = box->origin[1] + (uint32_t)(row % box->count[1]);
    out->first[2] = box->origin[2] + (uint32_t)(row / box->count[1]);
    out->count = TXS_MIN(box->count[0] - x, RUN_POINTS);
    memset(out->kept, true, sizeof out->kept);
    for (uint32_t axis = 0; axis < 3; axis++) {
        find_texels(bricks, axis, out);
        int32_t low = brick->cell.low[axis], high = brick->cell.high[axis];
        for (uint32_t i = 0; i < out->count; i++)
            out->kept[i] &= (out->texels[axis][i] >= low) & (out->texels[axis][i] <= high);
    }
}

static void share_runs(txs_work *work, const void *job, const txs_bricks *bricks,
                       const txs_box *box)
{
    txs_share_work(work, job, runs_in_row(box) * box->count[1] * box->count[2], SHARE_RUNS,
                   bricks->plan.request.threads);
}

static const txs_bounds empty = {{INT32_MAX, INT32_MAX, INT32_MAX},
                                 {INT32_MIN, INT32_MIN, INT32_MIN}};

static void include(txs_bounds *bounds, const int32_t low[3], const int32_t high[3])
{
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] = TXS_MIN(bounds->low[axis], low[axis]);
        bounds->high[axis] = TXS_MAX(bounds->high[axis], high[axis]);
    }
}

typedef struct findings {
    uint64_t kept;
    txs_bounds written, read;
} findings;

typedef struct survey {
    const txs_bricks *bricks;
    const txs_brick *brick;
    pthread_mutex_t *mutex;
    findings *all;
} survey;

/* Such a point gives the border from any part of the source, so it needs none. */
static bool is_plain_border(const txs_source_map *map, const int32_t texel[3])
{
    bool beyond = false;
    for (int axis = 0; axis < 3; axis++) {
        const txs_source_axis *along = &map->axes[axis];
        beyond |=
            txs_has_border(along->mode) &&
            (texel[axis] + 1 < -along->reach || (double)(texel[axis] - along->size) > along->reach);
    }
    return beyond;
}

static void survey_runs(const void *shared, uint64_t first, uint64_t end)
{
    const survey *job = shared;
    findings own = {0, empty, empty};
    run run;
    for (uint64_t index = first; index < end; index++) {
        read_run(job->bricks, job->brick, index, &run);
        for (uint32_t i = 0; i < run.count; i++) {
            if (!run.kept[i])
                continue;
            const int32_t at[] = {(int32_t)(run.first[0] + i), (int32_t)run.first[1],
                                  (int32_t)run.first[2]};
            const int32_t texel[] = {run.texels[0][i], run.texels[1][i], run.texels[2][i]};
            own.kept++;
            include(&own.written, at, at);
            if (!is_plain_border(&job->bricks->map, texel))
                include(&own.read, texel, texel);
        }
    }
    pthread_mutex_lock(job->mutex);
    job->all->kept += own.kept;
    include(&job->all->written, own.written.low, own.written.high);
    include(&job->all->read, own.read.low, own.read.high);
    pthread_mutex_unlock(job->mutex);
}

void txs_survey_points(const txs_bricks *bricks, txs_brick *brick, txs_bounds *read)
{
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    findings all = {0, empty, empty};
    share_runs(survey_runs, &(survey){bricks, brick, &mutex, &all}, bricks, &brick->box);
    pthread_mutex_destroy(&mutex);

    brick->texels = all.kept;
    *read = all.read.low[0] <= all.read.high[0] ? all.read : (txs_bounds){0};
    for (int axis = 0; axis < 3; axis++) {
        /* The points lie anywhere in their texels. */
        brick->part[axis] = txs_stretch_for_positions(&bricks->map.axes[axis], read->low[axis],
                                                      read->high[axis] + 0.999);
        if (all.kept == 0)
            continue;
        brick->box.origin[axis] = (uint32_t)all.written.low[axis];
        brick->box.count[axis] = (uint32_t)(all.written.high[axis] - all.written.low[axis] + 1);
    }
}

typedef struct keeping {
    const txs_bricks *bricks;
    const txs_brick *brick;
    const txs_span *to, *from;
} keeping;

static void keep_runs(const void *shared, uint64_t first, uint64_t end)
{
    const keeping *job = shared;
    const uint32_t *corner = job->brick->box.origin;
    txs_texels texels =
        txs_texels_of_format(job->bricks->plan.target.format, (uint32_t[]){1, 1, 1});
    txs_span to = *job->to, from = *job->from;
    run run;
    for (uint64_t index = first; index < end; index++) {
        read_run(job->bricks, job->brick, index, &run);
        uint32_t y = run.first[1] - corner[1], z = run.first[2] - corner[2];
        for (uint32_t i = 0, next; i < run.count; i = next + 1) {
            for (next = i; next < run.count && run.kept[next];)
                next++;
            texels.count[0] = next - i;
            to.address = txs_span_at(job->to, run.first[0] - corner[0] + i, y, z);
            from.address = txs_span_at(job->from, run.first[0] - corner[0] + i, y, z);
            if (next > i)
                txs_copy_strided(&to, &from, &texels);
        }
    }
}

void txs_keep_texels(const txs_bricks *bricks, const txs_brick *brick, const txs_span *to,
                     const txs_span *from)
{
    share_runs(keep_runs, &(keeping){bricks, brick, to, from}, bricks, &brick->box);
}
