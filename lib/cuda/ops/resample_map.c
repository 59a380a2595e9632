#include "cuda/ops/resample_map.h"

double txs_shrinking_of(const txs_tiling_problem *work)
{
    double texels = 1;
    for (unsigned axis = 0; axis < work->plan->axes; axis++) {
        const double *slopes = work->slopes[axis];
        double steepest = TXS_MAX(__builtin_fabs(slopes[0]), __builtin_fabs(slopes[1]));
        texels *= TXS_MAX(steepest, __builtin_fabs(slopes[2]));
    }
    return texels;
}

bool txs_shrinks(const txs_tiling_problem *work)
{
    return txs_shrinking_of(work) > 4;
}

/* A few samples tell well enough, since only speed depends on it. */
bool txs_lies_mostly_outside(const txs_tiling_problem *work, int (*counts)(unsigned mode))
{
    enum {
        SAMPLES = 32
    };
    /* Steps that spread the samples evenly. */
    static const double steps[] = {0.8192, 0.6710, 0.5497};
    const txs_resample_plan *plan = work->plan;
    unsigned inside = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        int at[3];
        for (int axis = 0; axis < 3; axis++) {
            double share = 0.5 + sample * steps[axis];
            at[axis] = (int)((share - (int)share) * plan->target.count[axis]);
        }
        bool is_outside = false;
        for (uint32_t axis = 0; axis < plan->axes; axis++) {
            double position = txs_map(plan->matrix[axis], at[0], at[1], at[2]);
            is_outside |=
                counts(plan->address[axis]) && (position < 0 || position > plan->size[axis]);
        }
        inside += !is_outside;
    }
    return inside < SAMPLES / 8;
}

bool txs_scatters(const txs_tiling_problem *work)
{
    double crossing = __builtin_fabs(work->slopes[1][0]) + __builtin_fabs(work->slopes[2][0]);
    return crossing >= 1 && work->sample_taps >= (txs_shrinks(work) ? 8 : 64) &&
           !txs_has_mode(work->plan, TEXSURF_ADDRESS_LAYERS) &&
           !txs_lies_mostly_outside(work, txs_keeps_to_edge);
}
